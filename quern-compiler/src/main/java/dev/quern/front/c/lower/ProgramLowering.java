package dev.quern.front.c.lower;

import dev.quern.abi.AddressSpace;
import dev.quern.builtin.IrTypes;
import dev.quern.builtin.Overload;
import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.DataModel;
import dev.quern.builtin.type.OpaqueType;
import dev.quern.front.c.check.Dialect;
import dev.quern.front.c.tree.CheckedProgram;
import dev.quern.front.c.tree.FunctionSymbol;
import dev.quern.front.c.tree.FunctionSymbol.Property;
import dev.quern.front.c.tree.StaticData;
import dev.quern.front.c.tree.Variable;
import dev.quern.ir.Flags;
import dev.quern.ir.Function;
import dev.quern.ir.Global;
import dev.quern.ir.Linkage;
import dev.quern.ir.Module;
import dev.quern.ir.Param;
import dev.quern.ir.Type;
import dev.quern.options.BuildOptions;
import dev.quern.options.Flag;
import dev.quern.source.Diagnostic;
import dev.quern.source.Diagnostics;
import dev.quern.source.InternalCompilerException;
import dev.quern.source.Span;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Makes a module of a checked program: its functions and globals, each when it is first needed. */
public final class ProgramLowering {
    final DataModel model;
    final Diagnostics diagnostics;

    /** Whether this is a builtin's body, which gets no locations and no fast math. */
    final boolean library;

    final int mathFlags;

    private final Module module;

    /** Whether other sources will be linked with this one. */
    private final boolean isPartial;

    private final Map<FunctionSymbol, Function> functions = new HashMap<>();
    private final Map<Variable, Global> globals = new HashMap<>();
    private final Set<FunctionSymbol> needed = new HashSet<>();
    private final Deque<FunctionSymbol> pending = new ArrayDeque<>();

    private ProgramLowering(CheckedProgram program, Dialect dialect, Diagnostics diagnostics) {
        this.diagnostics = diagnostics;
        model = dialect.model();
        library = dialect.library();
        mathFlags = library ? 0 : mathFlags(program, dialect.options());
        isPartial = dialect.options().has(Flag.COMPILE_ONLY);
        module = new Module(model.pointerBits());
    }

    /** Lowers a program that has no errors. Anything it uses and never defines is reported. */
    public static Module lower(CheckedProgram program, Dialect dialect, Diagnostics diagnostics) {
        var lowering = new ProgramLowering(program, dialect, diagnostics);
        for (FunctionSymbol symbol : program.functions()) {
            boolean isRoot =
                    (lowering.library || lowering.isPartial)
                            ? !symbol.is(Property.STATIC)
                            : symbol.is(Property.KERNEL);
            if (isRoot && symbol.definition() != null) lowering.require(symbol, symbol.span());
        }
        while (!lowering.pending.isEmpty()) {
            FunctionSymbol symbol = lowering.pending.remove();
            try {
                new FunctionLowering(lowering, symbol, lowering.function(symbol)).run();
            } catch (RuntimeException | AssertionError | StackOverflowError e) {
                throw InternalCompilerException.blame("lowering", symbol.name(), e);
            }
        }
        lowering.dropUnneededDeclarations(program);
        if (lowering.isPartial) lowering.shareSymbols(program);
        return lowering.module;
    }

    private static int mathFlags(CheckedProgram program, BuildOptions options) {
        int flags = 0;
        if (options.has(Flag.MAD_ENABLE)) flags |= Flags.CONTRACT;
        if (options.has(Flag.NO_SIGNED_ZEROS)) flags |= Flags.NO_SIGNED_ZEROS;
        if (options.has(Flag.UNSAFE_MATH)) flags |= Flags.UNSAFE;
        if (options.has(Flag.FINITE_MATH_ONLY)) flags |= Flags.FINITE;
        // No target has a fence for one value, so nothing is regrouped or fused across any.
        return program.fencesFloats() ? flags & ~(Flags.REASSOCIATE | Flags.CONTRACT) : flags;
    }

    /** Queues a function that reachable code calls, to be lowered. */
    void require(FunctionSymbol symbol, Span use) {
        if (!needed.add(symbol)) return;
        if (symbol.definition() == null) {
            if (!isPartial || symbol.is(Property.STATIC))
                undefined(symbol.name(), use, symbol.span());
        } else {
            function(symbol);
            pending.add(symbol);
        }
    }

    private void undefined(String name, Span use, Span declaration) {
        diagnostics.add(
                Diagnostic.error(use, "'" + name + "' is used but never defined")
                        .note(declaration, "declared here"));
    }

    private void shareSymbols(CheckedProgram program) {
        for (FunctionSymbol symbol : program.functions()) {
            if (!needed.contains(symbol) || symbol.is(Property.STATIC)) continue;
            Linkage.Kind kind =
                    symbol.is(Property.INLINE) ? Linkage.Kind.INLINE : Linkage.Kind.EXPORTED;
            if (symbol.definition() == null) kind = Linkage.Kind.IMPORTED;
            module.linkage().put(function(symbol).name(), new Linkage(kind, symbol.linkName()));
        }
        for (Variable variable : program.sharedVariables()) {
            Linkage.Kind kind =
                    variable.isDefined() ? Linkage.Kind.EXPORTED : Linkage.Kind.IMPORTED;
            module.linkage()
                    .put(
                            global(variable, variable.span()).name(),
                            new Linkage(kind, variable.name()));
        }
    }

    /** Removes the functions that only unreachable code called. */
    private void dropUnneededDeclarations(CheckedProgram program) {
        for (FunctionSymbol symbol : program.functions()) {
            Function function = functions.get(symbol);
            if (function != null
                    && !needed.contains(symbol)
                    && !(library && symbol.builtin() != null)) module.remove(function);
        }
    }

    /** The IR function for one of the program's, declared if it is not there yet. */
    Function function(FunctionSymbol symbol) {
        Function function = functions.get(symbol);
        if (function == null) {
            Overload builtin = symbol.builtin();
            function = library && builtin != null ? builtin.declareIn(module) : declare(symbol);
            if (symbol.is(Property.NO_INLINE)) {
                function.traits().add(Function.Trait.NO_INLINE);
            } else if (symbol.is(Property.ALWAYS_INLINE)) {
                function.traits().add(Function.Trait.ALWAYS_INLINE);
            }
            functions.put(symbol, function);
        }
        return function;
    }

    Function function(Overload builtin) {
        return builtin.declareIn(module);
    }

    private Function declare(FunctionSymbol symbol) {
        CType result = symbol.type().result();
        Type address = Type.pointer(AddressSpace.PRIVATE);
        var types = new ArrayList<Type>();
        if (result.isAggregate()) types.add(address);
        int first = types.size();
        List<CType> parameters = symbol.parameters();
        for (CType parameter : parameters)
            types.add(parameter.isAggregate() ? address : IrTypes.of(parameter));
        Function function =
                module.addFunction(
                        module.freeName(symbol.linkName()),
                        result.isAggregate() ? Type.VOID : IrTypes.of(result),
                        types);
        for (int i = 0; i < parameters.size(); i++) {
            CType type = parameters.get(i);
            if (type.isAggregate())
                function.param(first + i)
                        .setByValue(new Param.ByValue(model.sizeOf(type), model.alignOf(type)));
        }
        function.setKernelInfo(symbol.kernelInfo());
        return function;
    }

    /** The global that holds a variable, or for a private one, its initial data. */
    Global global(Variable variable, Span use) {
        Global global = globals.get(variable);
        if (global != null) return global;
        boolean isImported = isPartial && !(variable.type().type() instanceof OpaqueType);
        if (!variable.isDefined() && !isImported) undefined(variable.name(), use, variable.span());
        boolean isTable = variable.space() == AddressSpace.PRIVATE;
        global =
                new Global(
                        module.freeName(variable.name()),
                        variable.name(),
                        isTable ? AddressSpace.CONSTANT : variable.space(),
                        variable.size(model),
                        variable.alignment(model),
                        isTable
                                || (variable.isReadOnly()
                                        && variable.space() != AddressSpace.LOCAL));
        globals.put(variable, global);
        module.addGlobal(global);
        StaticData data = variable.data();
        if (data != null) {
            var addresses = new ArrayList<Global.Address>();
            for (StaticData.Address address : data.addresses()) {
                addresses.add(
                        new Global.Address(
                                address.at(),
                                global(address.target(), variable.span()),
                                address.offset()));
            }
            global.initialize(data.bytes(), addresses);
        }
        return global;
    }
}
