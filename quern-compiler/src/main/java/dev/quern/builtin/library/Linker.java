package dev.quern.builtin.library;

import dev.quern.builtin.Emitter;
import dev.quern.builtin.Overload;
import dev.quern.builtin.table.Builtins;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Cloner;
import dev.quern.ir.Function;
import dev.quern.ir.Global;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Links the builtins that one module calls, and those that their bodies call in turn. */
final class Linker {
    /** Ends the name of a builtin whose own symbol the program has taken for a function. */
    private static final String ALIAS = ".builtin";

    private final Module module;
    private final Builtins builtins;
    private final Bodies bodies;
    private final @Nullable Predicate<Overload> keep;
    private final Map<Function, Overload> wanted = new LinkedHashMap<>();
    private final Deque<Function> unscanned = new ArrayDeque<>();
    private final List<Global> tables = new ArrayList<>();

    Linker(Module module, Builtins builtins, Bodies bodies, @Nullable Predicate<Overload> keep) {
        this.module = module;
        this.builtins = builtins;
        this.bodies = bodies;
        this.keep = keep;
    }

    boolean run() {
        for (Function function : module.functions()) {
            Overload overload =
                    function.isDeclaration() ? builtins.forSymbol(function.name()) : null;
            if (overload != null) want(function, overload);
            if (!function.isDeclaration()) unscanned.add(function);
        }
        if (wanted.isEmpty()) return false;
        while (!unscanned.isEmpty()) {
            for (Inst inst : unscanned.remove().instructions()) {
                if (inst.op() != Op.CALL) continue;
                relax(inst);
                link(inst);
            }
        }
        for (Function function : wanted.keySet()) {
            if (function.isDeclaration()) module.remove(function);
        }
        return true;
    }

    private void want(Function declaration, Overload overload) {
        if (overload.row().hasBody() && (keep == null || !keep.test(overload)))
            wanted.put(declaration, overload);
    }

    private void relax(Inst call) {
        Overload overload = wanted.get(call.callee());
        if (overload == null) return;
        Overload serving = builtins.serving(overload, call.flags());
        if (serving != overload) call.setCallee(declare(serving));
    }

    private void link(Inst call) {
        Function callee = call.callee();
        Overload overload = wanted.get(callee);
        if (overload == null || !callee.isDeclaration()) return;
        Adapter adapter = Adapter.of(overload, builtins);
        String forwarded = overload.row().callee();
        Emitter emitter = overload.row().emitter();
        if (adapter != null) {
            adapter.define(callee, declare(adapter.inner()));
            defined(callee);
        } else if (forwarded != null) {
            call.setCallee(
                    declare(
                            Objects.requireNonNull(
                                    builtins.exactly(forwarded, overload.parameters()))));
            relax(call);
            link(call);
        } else if (emitter != null) {
            Builder builder = Builder.before(call);
            builder.setMathFlags(call.flags());
            call.replaceWith(emitter.emit(builder, overload, call.operands()));
        } else {
            new Import().copy(bodies.of(overload), callee);
        }
    }

    private void defined(Function function) {
        function.traits().remove(Function.Trait.CONVERGENT);
        function.traits().add(Function.Trait.LIBRARY);
        unscanned.add(function);
    }

    /** The function that library code calls for an overload, which is never the program's own. */
    private Function declare(Overload overload) {
        Function function = overload.declareIn(module);
        if (!function.isDeclaration() && !function.has(Function.Trait.LIBRARY)) {
            String alias = function.name() + ALIAS;
            function = module.declare(alias, function.returnType(), function.parameterTypes());
        }
        if (function.isDeclaration()) want(function, overload);
        return function;
    }

    /** Copies one compiled body into the module, with the helpers and variables it uses. */
    private final class Import implements UnaryOperator<Function> {
        private final Map<Function, Function> helpers = new HashMap<>();
        private final Map<Global, Global> globals = new HashMap<>();

        void copy(Function original, Function target) {
            var cloner = new Cloner(target, this);
            for (Block block : original.blocks()) {
                for (Inst inst : block) {
                    for (Value operand : inst.operands()) {
                        if (operand instanceof Global global) cloner.map(global, copyOf(global));
                    }
                }
            }
            cloner.copyBody(original);
            target.traits().addAll(original.traits());
            defined(target);
        }

        @Override
        public Function apply(Function callee) {
            Overload overload = builtins.forSymbol(callee.name());
            if (overload != null) return declare(overload);
            Function copy = helpers.get(callee);
            if (copy != null) return copy;
            if (callee.isDeclaration()) {
                throw new IllegalStateException(
                        "the library calls " + callee + ", which has no body");
            }
            copy = Cloner.declareLike(callee, module, module.freeName(callee.name()));
            helpers.put(callee, copy);
            copy(callee, copy);
            return copy;
        }

        private Global copyOf(Global original) {
            Global copy = globals.get(original);
            if (copy != null) return copy;
            boolean isTable = original.isReadOnly() && original.addresses().isEmpty();
            for (Global table : tables) {
                if (isTable && isSameTable(table, original)) return table;
            }
            copy =
                    new Global(
                            module.freeName(original.name()),
                            original.sourceName(),
                            original.space(),
                            original.size(),
                            original.alignment(),
                            original.isReadOnly());
            module.addGlobal(copy);
            globals.put(original, copy);
            if (isTable) tables.add(copy);
            var addresses = new ArrayList<Global.Address>();
            for (Global.Address address : original.addresses()) {
                addresses.add(
                        new Global.Address(
                                address.at(), copyOf(address.target()), address.offset()));
            }
            copy.initialize(original.data(), addresses);
            return copy;
        }
    }

    private static boolean isSameTable(Global a, Global b) {
        return a.space() == b.space()
                && a.size() == b.size()
                && a.alignment() == b.alignment()
                && Arrays.equals(a.data(), b.data());
    }
}
