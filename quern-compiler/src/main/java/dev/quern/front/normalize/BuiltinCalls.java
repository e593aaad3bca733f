package dev.quern.front.normalize;

import dev.quern.analysis.CallGraph;
import dev.quern.builtin.IrTypes;
import dev.quern.builtin.Overload;
import dev.quern.builtin.Signature;
import dev.quern.builtin.table.Builtins;
import dev.quern.ir.Builder;
import dev.quern.ir.Cloner;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.TargetException;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;

/** Redirects calls of builtins, in any of their manglings, to the table's own declarations. */
public final class BuiltinCalls {
    private final Module module;
    private final Builtins builtins;

    public BuiltinCalls(Module module, Builtins builtins) {
        this.module = module;
        this.builtins = builtins;
    }

    /** Every call in a module of a function that is chosen. */
    public static List<Inst> calls(Module module, Predicate<Function> chosen) {
        var calls = new ArrayList<Inst>();
        for (Function fn : module.functions()) {
            for (Inst call : CallGraph.calls(fn)) {
                if (chosen.test(call.callee())) calls.add(call);
            }
        }
        return calls;
    }

    /** Renames a program's own definitions of builtins, so that no pass mistakes them for those. */
    public void renameLookalikes() {
        var renamed = new HashMap<Function, Function>();
        for (Function fn : module.definitions()) {
            if (fn.isKernel()
                    || fn.has(Function.Trait.LIBRARY)
                    || builtins.forSymbol(fn.name()) == null) continue;
            Function copy = Cloner.declareLike(fn, module, module.freeName(fn.name() + ".own"));
            new Cloner(copy).copyBody(fn);
            module.remove(fn);
            renamed.put(fn, copy);
        }
        if (renamed.isEmpty()) return;
        for (Inst call : calls(module, renamed::containsKey))
            call.setCallee(Objects.requireNonNull(renamed.get(call.callee())));
    }

    public void resolve() {
        var strays = new HashMap<Function, List<Overload>>();
        var disguised = new HashSet<Function>();
        for (Function fn : module.functions()) {
            if (!fn.isDeclaration()) continue;
            List<Overload> candidates = candidates(fn.name());
            Overload match =
                    candidates.stream()
                            .filter(overload -> fits(fn, overload))
                            .findFirst()
                            .orElse(null);
            if (match != null && match.mangledName().equals(fn.name())) {
                fn.traits().clear();
                fn.traits().addAll(match.declareIn(new Module(module.pointerBits())).traits());
            } else if (!candidates.isEmpty()) {
                strays.put(fn, candidates);
                if (match == null) disguised.add(fn);
            }
        }
        makeSamplers();
        if (strays.isEmpty()) return;
        Inlined.intoKernels(module, disguised::contains);
        List<Inst> calls = calls(module, strays::containsKey);
        strays.keySet().forEach(module::remove);
        for (Inst call : calls) redirect(call, Objects.requireNonNull(strays.get(call.callee())));
        HandleOrigins.removeConversions(module);
    }

    private List<Overload> candidates(String symbol) {
        Overload exact = builtins.forSymbol(symbol);
        if (exact != null) return List.of(exact);
        Signature signature = Signature.of(symbol);
        return signature == null
                ? List.of()
                : builtins.overloads(signature.name()).stream().filter(signature::names).toList();
    }

    private static boolean fits(Function fn, Overload overload) {
        return fn.returnType().equals(IrTypes.of(overload.result()))
                && fn.has(Function.Trait.VARIADIC) == overload.variadic()
                && takes(overload, fn.parameterTypes());
    }

    private static boolean takes(Overload overload, List<Type> types) {
        return overload.parameters().stream().map(IrTypes::of).toList().equals(types);
    }

    /** The first overload of a builtin whose parameters have these types in the IR, or null. */
    public static @Nullable Overload overload(Builtins builtins, String name, List<Type> types) {
        for (Overload overload : builtins.overloads(name)) {
            if (takes(overload, types)) return overload;
        }
        return null;
    }

    private void makeSamplers() {
        Function maker = module.function(HandleOrigins.MAKE_SAMPLER);
        if (maker == null
                || !maker.isDeclaration()
                || !maker.returnType().equals(Type.Handle.SAMPLER)
                || !maker.parameterTypes().equals(List.of(Type.I32))) return;
        for (Inst call : calls(module, callee -> callee == maker)) {
            call.replaceWith(
                    Builder.before(call).emit(Op.MAKE_SAMPLER, call.type(), call.operand(0)));
        }
        module.remove(maker);
    }

    private void redirect(Inst call, List<Overload> candidates) {
        for (Overload overload : candidates) {
            Value[] arguments = arguments(call, overload);
            Type result = IrTypes.of(overload.result());
            boolean givesOldEvent = result.equals(Type.Handle.EVENT) && call.type().isPointer();
            if (arguments == null || !(givesOldEvent || result.equals(call.type()))) continue;
            Inst redirected = Builder.before(call).call(overload.declareIn(module), arguments);
            redirected.setFlags(call.flags());
            redirected.setName(call.name());
            call.replaceWith(givesOldEvent ? Constant.zero(call.type()) : redirected);
            return;
        }
        throw new TargetException(
                call, "this call does not have the types of '" + candidates.getFirst() + "'");
    }

    /** The call's arguments with its handles traced; null if they do not suit the overload. */
    private static Value @Nullable [] arguments(Inst call, Overload overload) {
        Value[] arguments = call.operands();
        int count = overload.parameters().size();
        if (overload.variadic() ? arguments.length < count : arguments.length != count) return null;
        for (int i = 0; i < count; i++) {
            Type wanted = IrTypes.of(overload.parameters().get(i));
            if (arguments[i].type().equals(wanted)) continue;
            if (wanted instanceof Type.Image) arguments[i] = HandleOrigins.image(call, i);
            if (wanted.equals(Type.Handle.SAMPLER)) arguments[i] = HandleOrigins.sampler(call, i);
            // An async copy is complete after the wait's barrier, so an event holds no state.
            if (wanted.equals(Type.Handle.EVENT)) arguments[i] = Constant.zero(wanted);
            if (!arguments[i].type().equals(wanted)) return null;
        }
        return arguments;
    }
}
