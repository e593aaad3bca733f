package dev.quern.front.llvm;

import dev.quern.abi.AddressSpace;
import dev.quern.builtin.Signature;
import dev.quern.builtin.table.Builtins;
import dev.quern.intel.igc.IgcCalls;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.TargetException;
import dev.quern.ir.Type;
import dev.quern.ir.syntax.FunctionSyntax;
import dev.quern.ir.syntax.GlobalSyntax;
import dev.quern.ir.syntax.ModuleSyntax;
import dev.quern.ir.text.Handles;
import dev.quern.options.Features;
import dev.quern.source.Diagnostic;
import dev.quern.source.Diagnostics;
import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

import java.util.LinkedHashMap;

/** Refuses an imported module that is valid IR, but not a program that a target could take. */
final class ProgramCheck {
    private ProgramCheck() {}

    static void run(ModuleSyntax syntax, Module module, Builtins builtins, Features features) {
        var undefined = new LinkedHashMap<Function, Inst>();
        for (Function fn : module.functions()) {
            for (Inst inst : fn.instructions()) {
                checkOperation(inst);
                if (inst.op() == Op.CALL && !isKnown(inst.callee(), builtins))
                    undefined.putIfAbsent(inst.callee(), inst);
            }
            for (Type type : fn.parameterTypes()) {
                if (type instanceof Type.Pipe && !features.has("__opencl_c_pipes")) {
                    throw new TargetException(fn.location(), "this target has no pipes");
                }
            }
        }
        var errors = new Diagnostics();
        for (FunctionSyntax declared : syntax.functions()) {
            Inst call = undefined.remove(module.function(declared.name()));
            if (call != null) errors.add(undefined(syntax.span(declared.offset()), call, builtins));
        }
        for (Inst call : undefined.values()) errors.add(undefined(null, call, builtins));
        for (GlobalSyntax global : syntax.globals()) {
            boolean isPlaced =
                    global.space() != AddressSpace.PRIVATE.number()
                            && global.space() != AddressSpace.GENERIC.number();
            if (isPlaced || module.global(global.name()) == null) continue;
            errors.error(
                    syntax.span(global.offset()),
                    "a variable outside functions must be in global, constant or local memory");
        }
        errors.throwIfErrors();
    }

    private static boolean isKnown(Function callee, Builtins builtins) {
        return !callee.isDeclaration()
                || callee.module().linkage().containsKey(callee.name())
                || builtins.forSymbol(callee.name()) != null
                || IgcCalls.staysACall(callee);
    }

    private static void checkOperation(Inst inst) {
        switch (inst.op()) {
            case MASKED_LOAD, MASKED_STORE, GATHER, SCATTER ->
                    throw new TargetException(
                            inst, "the intrinsic " + inst.op().text() + " is not supported");
            case ATOMIC_RMW, CMPXCHG -> {
                if (inst.type().bits() < Integer.SIZE)
                    throw new TargetException(
                            inst, "an atomic operation on " + inst.type() + " is not supported");
            }
            default -> {}
        }
    }

    private static Diagnostic undefined(@Nullable Span declaration, Inst call, Builtins builtins) {
        String symbol = call.callee().name();
        Signature signature = Signature.of(symbol);
        String name = signature == null ? symbol : signature.name();
        String message =
                "'" + (signature == null ? symbol : signature) + "' is used but never defined";
        if (symbol.startsWith("llvm.")) message = "the intrinsic " + symbol + " is not supported";
        if (symbol.startsWith(Handles.BITS_OF))
            message = "an image or a sampler is used as a number or a pointer";
        Diagnostic error =
                Diagnostic.error(declaration, message).note("it is called at " + call.location());
        String unavailable = builtins.whyUnavailable(name);
        if (unavailable != null) return error.note(unavailable);
        if (builtins.has(name))
            return error.note("the builtin '" + name + "' has no overload with these parameters");
        return signature != null || symbol.contains(".") || symbol.startsWith("__")
                ? error
                : error.help("if it is an inline function, give clang -fgnu89-inline");
    }
}
