package dev.quern.front.link;

import dev.quern.analysis.CallGraph;
import dev.quern.analysis.KernelSummary;
import dev.quern.ir.Cloner;
import dev.quern.ir.Function;
import dev.quern.ir.Global;
import dev.quern.ir.Inst;
import dev.quern.ir.Linkage;
import dev.quern.ir.Module;
import dev.quern.ir.Param;
import dev.quern.ir.Value;
import dev.quern.source.BuildException;

import org.jspecify.annotations.Nullable;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Joins modules, so that what one declares is what another defines. */
public final class ModuleLinker {
    /** A function or a variable of one of the objects. Exactly one of the two is there. */
    private record Symbol(
            ObjectFile object,
            @Nullable Function function,
            @Nullable Global variable,
            @Nullable Linkage linkage) {
        boolean is(Linkage.Kind kind) {
            return linkage != null && linkage.kind() == kind;
        }
    }

    private final Module module;
    private final List<Symbol> symbols = new ArrayList<>();

    /** For each shared name, the symbol that other objects get. */
    private final Map<String, Symbol> chosen = new LinkedHashMap<>();

    private final Map<Function, Function> functions = new LinkedHashMap<>();
    private final Map<Global, Global> variables = new LinkedHashMap<>();

    private ModuleLinker(List<ObjectFile> objects) {
        ObjectFile first = objects.getFirst();
        module = new Module(first.module().pointerBits());
        for (ObjectFile object : objects) {
            if (object.module().pointerBits() != module.pointerBits()) {
                throw failure(
                        "%s and %s have pointers of different widths", first.name(), object.name());
            }
            for (Global variable : object.module().globals()) {
                Linkage linkage = object.module().linkage().get(variable.name());
                symbols.add(new Symbol(object, null, variable, linkage));
            }
            for (Function fn : object.module().functions()) {
                symbols.add(new Symbol(object, fn, null, linkageOf(fn)));
            }
        }
    }

    /** Kernels and builtins are shared even where the module says nothing. */
    private static @Nullable Linkage linkageOf(Function fn) {
        Linkage stated = fn.module().linkage().get(fn.name());
        if (stated != null) return stated;
        if (fn.isKernel()) return new Linkage(Linkage.Kind.EXPORTED, fn.name());
        return fn.isDeclaration() ? new Linkage(Linkage.Kind.INLINE, fn.name()) : null;
    }

    /**
     * A module that can be linked again, and so may leave symbols undefined.
     *
     * @throws BuildException if the objects disagree about a symbol
     */
    public static Module library(List<ObjectFile> objects) {
        return new ModuleLinker(objects).join();
    }

    /**
     * A module of the objects' kernels and all that they use.
     *
     * @throws BuildException if the objects disagree about a symbol, or none defines one in use
     */
    public static Module program(List<ObjectFile> objects) {
        Module all = library(objects);
        Module program = Cloner.extract(all, all.kernels());
        Set<Global> used = usedVariables(program);
        for (Global variable : program.globals()) {
            if (!used.contains(variable)) program.remove(variable);
        }
        all.linkage()
                .forEach((name, linkage) -> {
                    boolean isUsed = program.function(name) != null || program.global(name) != null;
                    if (isUsed && linkage.kind() == Linkage.Kind.IMPORTED) {
                        throw failure("'%s' is used but never defined", linkage.symbol());
                    }
                });
        requireNoRecursion(program);
        return program;
    }

    private static Set<Global> usedVariables(Module program) {
        var pending = new ArrayDeque<Global>();
        for (Function kernel : program.kernels())
            pending.addAll(KernelSummary.of(kernel).globals());
        var used = new HashSet<Global>();
        while (!pending.isEmpty()) {
            Global variable = pending.remove();
            if (!used.add(variable)) continue;
            for (Global.Address address : variable.addresses()) pending.add(address.target());
        }
        return used;
    }

    private static void requireNoRecursion(Module program) {
        var finished = new HashSet<Function>();
        for (Function fn : CallGraph.calleesFirst(program.kernels())) {
            for (Inst call : CallGraph.calls(fn)) {
                if (call.callee().isDeclaration() || finished.contains(call.callee())) continue;
                throw failure(
                        "'%s' leads to a call of itself, and OpenCL C has no recursion", fn.name());
            }
            finished.add(fn);
        }
    }

    private Module join() {
        for (Symbol symbol : symbols) choose(symbol);
        // Shared symbols go first, so that a private one never takes their names.
        chosen.forEach((name, symbol) -> {
            declare(symbol, name);
            Linkage linkage = Objects.requireNonNull(symbol.linkage);
            if (!isBuiltin(symbol)) module.linkage().put(name, linkage);
        });
        for (Symbol symbol : symbols) resolve(symbol);
        for (Symbol symbol : symbols) {
            if (target(symbol) == symbol) define(symbol);
        }
        return module;
    }

    private static boolean isBuiltin(Symbol symbol) {
        return symbol.function != null
                && symbol.function.isDeclaration()
                && symbol.is(Linkage.Kind.INLINE);
    }

    private void choose(Symbol symbol) {
        if (symbol.linkage == null) return;
        String name = symbol.linkage.symbol();
        Symbol other = chosen.putIfAbsent(name, symbol);
        if (other == null) return;
        if (symbol.is(Linkage.Kind.EXPORTED)
                && other.is(Linkage.Kind.EXPORTED)
                && !areEqualConstants(symbol, other)) {
            throw failure(
                    "'%s' is defined in both %s and %s",
                    name, other.object.name(), symbol.object.name());
        }
        if (symbol.linkage.kind().compareTo(Objects.requireNonNull(other.linkage).kind()) < 0)
            chosen.put(name, symbol);
    }

    /** A table or a sampler that two sources take from one header. */
    private static boolean areEqualConstants(Symbol first, Symbol second) {
        Global a = first.variable;
        Global b = second.variable;
        if (a == null || b == null || !a.isReadOnly() || !b.isReadOnly()) return false;
        return a.size() == b.size()
                && Arrays.equals(a.data(), b.data())
                && a.addresses().isEmpty()
                && b.addresses().isEmpty();
    }

    /** The symbol that its object's uses of this one end up with. */
    private Symbol target(Symbol symbol) {
        if (symbol.linkage == null || (symbol.is(Linkage.Kind.INLINE) && !isBuiltin(symbol)))
            return symbol;
        return Objects.requireNonNull(chosen.get(symbol.linkage.symbol()));
    }

    private void declare(Symbol symbol, String name) {
        if (symbol.function != null) {
            functions.put(symbol.function, Cloner.declareLike(symbol.function, module, name));
        } else if (symbol.variable != null) {
            Global old = symbol.variable;
            var copy =
                    new Global(
                            name,
                            old.sourceName(),
                            old.space(),
                            old.size(),
                            old.alignment(),
                            old.isReadOnly());
            module.addGlobal(copy);
            variables.put(old, copy);
        }
    }

    private void resolve(Symbol symbol) {
        Symbol target = target(symbol);
        Function fn = symbol.function;
        Global variable = symbol.variable;
        if (target == symbol) {
            if (fn != null && !functions.containsKey(fn))
                declare(symbol, module.freeName(fn.name()));
            if (variable != null && !variables.containsKey(variable))
                declare(symbol, module.freeName(variable.name()));
        } else if (fn != null && target.function != null && haveOneType(fn, target.function)) {
            functions.put(fn, copyOf(target.function));
        } else if (variable != null
                && target.variable != null
                && variable.space() == target.variable.space()) {
            variables.put(variable, copyOf(target.variable));
        } else {
            String name = Objects.requireNonNull(symbol.linkage).symbol();
            throw failure(
                    "'%s' has one type in %s and another in %s",
                    name, symbol.object.name(), target.object.name());
        }
    }

    private static boolean haveOneType(Function a, Function b) {
        if (!a.returnType().equals(b.returnType())
                || !a.parameterTypes().equals(b.parameterTypes())) return false;
        for (Param param : a.params()) {
            if (!Objects.equals(param.byValue(), b.param(param.index()).byValue())) return false;
        }
        return true;
    }

    private void define(Symbol symbol) {
        if (symbol.variable != null) {
            var addresses = new ArrayList<Global.Address>();
            for (Global.Address old : symbol.variable.addresses()) {
                addresses.add(new Global.Address(old.at(), copyOf(old.target()), old.offset()));
            }
            copyOf(symbol.variable).initialize(symbol.variable.data(), addresses);
        } else if (symbol.function != null) {
            var cloner = new Cloner(copyOf(symbol.function), this::copyOf);
            for (Inst inst : symbol.function.instructions()) {
                for (Value operand : inst.operands()) {
                    if (operand instanceof Global variable) cloner.map(variable, copyOf(variable));
                }
            }
            cloner.copyBody(symbol.function);
        }
    }

    private Function copyOf(Function original) {
        return Objects.requireNonNull(functions.get(original));
    }

    private Global copyOf(Global original) {
        return Objects.requireNonNull(variables.get(original));
    }

    private static BuildException failure(String format, String... values) {
        return new BuildException(format.formatted((Object[]) values));
    }
}
