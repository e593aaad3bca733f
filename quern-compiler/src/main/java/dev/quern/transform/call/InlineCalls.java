package dev.quern.transform.call;

import dev.quern.analysis.Address;
import dev.quern.analysis.CallGraph;
import dev.quern.analysis.Dominators;
import dev.quern.analysis.Loops;
import dev.quern.ir.Function;
import dev.quern.ir.Function.Trait;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.Type;
import dev.quern.source.BuildException;
import dev.quern.source.Diagnostic;
import dev.quern.transform.Costs;
import dev.quern.transform.FunctionPass;
import dev.quern.transform.Pass;
import dev.quern.transform.PassDriver;
import dev.quern.transform.Repeat;
import dev.quern.transform.scalar.RemoveUnusedSymbols;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Replaces calls with the bodies of their callees. It works bottom-up and simplifies each callee
 * first, so their sizes are known when their callers decide.
 *
 * <p>A callee is always inlined if it reaches a barrier or a sub-group operation, takes an image or
 * a sampler, or is a library function that takes a pointer. Otherwise {@code noinline} is honoured;
 * a small callee, or one that is called once, is inlined; and the rest share a budget for growth.
 */
public final class InlineCalls implements Pass {
    /** The size past which a function that cannot do without more inlining is refused. */
    public static final long MAX_FUNCTION_SIZE = 1_000_000;

    /** The most operations that such inlining may copy in one program. */
    public static final long MAX_COPIED = 4_000_000;

    /** Each level copies and simplifies all below it, so unlimited depth would be quadratic. */
    private static final int MAX_DEPTH = 24;

    private static final int SMALL = 32;
    private static final int MEDIUM = 100;

    // What inlining all calls of a larger callee may add.
    private static final int ALLOWANCE = 1000;
    private static final int ALLOWANCE_IN_LOOP = 2500;
    private static final int ALLOWANCE_WITH_PRIVATE_DATA = 5000;

    private static final int BUDGET_PER_ENTRY_POINT = 10_000;

    private final FunctionPass cleanUp;
    private final boolean programIsTidy;

    public InlineCalls() {
        this(Repeat.NOTHING);
    }

    /** An inliner that runs {@code cleanUp} on every function before that is itself inlined. */
    public InlineCalls(FunctionPass cleanUp) {
        this(cleanUp, false);
    }

    private InlineCalls(FunctionPass cleanUp, boolean programIsTidy) {
        this.cleanUp = cleanUp;
        this.programIsTidy = programIsTidy;
    }

    /** The same, where only the library's functions need tidying before their calls are weighed. */
    public static InlineCalls intoTidyProgram(FunctionPass cleanUp) {
        return new InlineCalls(cleanUp, true);
    }

    @Override
    public boolean run(Module module) {
        return run(module, new PassDriver());
    }

    @Override
    public boolean run(Module module, PassDriver driver) {
        boolean changed = false;
        List<Function> entryPoints = RemoveUnusedSymbols.entryPoints(module);
        List<Function> order = CallGraph.calleesFirst(entryPoints);
        var inliner = new Inliner(order, entryPoints);
        for (Function fn : order) {
            if (!fn.isDeclaration()) changed |= driver.run(inliner, fn);
        }
        return new RemoveUnusedSymbols().run(module) || changed;
    }

    /**
     * What callers need to know about a finished function.
     *
     * @param depth how many levels of callees that are not small it has taken in
     */
    private record Summary(long size, boolean isConvergent, int depth) {}

    /** Inlines into one function after another. */
    private final class Inliner implements FunctionPass {
        private final Map<Function, Summary> finished = new HashMap<>();
        private final Map<Function, Integer> callCounts = new HashMap<>();
        private final Set<Function> entryPoints;
        private long budget;
        private long copied;

        Inliner(List<Function> functions, List<Function> entryPoints) {
            this.entryPoints = new HashSet<>(entryPoints);
            budget = (long) BUDGET_PER_ENTRY_POINT * entryPoints.size();
            for (Function fn : functions) countCalls(fn, 1);
        }

        @Override
        public String name() {
            return InlineCalls.this.name();
        }

        @Override
        public boolean run(Function fn) {
            return run(fn, new PassDriver());
        }

        @Override
        public boolean run(Function fn, PassDriver driver) {
            boolean tidyFirst = !programIsTidy || fn.has(Trait.LIBRARY);
            boolean changed = tidyFirst && tidy(fn, driver);
            List<Inst> chosen = choose(fn);
            if (chosen.isEmpty() && !tidyFirst) changed = tidy(fn, driver);
            if (!chosen.isEmpty()) {
                changed = true;
                countCalls(fn, -1);
                // Last first, so that splitting a block at a call never moves much of it.
                for (Inst call : chosen.reversed()) Inlining.inline(call);
                countCalls(fn, 1);
                tidy(fn, driver);
            }
            int depth = 0;
            for (Inst call : chosen) {
                Summary callee = finished.get(call.callee());
                if (callee != null && callee.size() > SMALL)
                    depth = Math.max(depth, callee.depth() + 1);
                retireIfUnused(call.callee());
            }
            finished.put(fn, new Summary(Costs.of(fn), isConvergent(fn), depth));
            return changed;
        }

        private boolean tidy(Function fn, PassDriver driver) {
            countCalls(fn, -1);
            boolean changed = driver.run(cleanUp, fn);
            countCalls(fn, 1);
            return changed;
        }

        private void countCalls(Function caller, int change) {
            for (Inst call : CallGraph.calls(caller)) {
                callCounts.put(call.callee(), callCount(call.callee()) + change);
            }
        }

        private int callCount(Function callee) {
            return callCounts.getOrDefault(callee, 0);
        }

        private void retireIfUnused(Function callee) {
            if (callCount(callee) > 0 || entryPoints.contains(callee)) return;
            if (finished.remove(callee) != null) countCalls(callee, -1);
        }

        private boolean isConvergent(Function fn) {
            for (Inst inst : fn.instructions()) {
                if (inst.isConvergent()) return true;
            }
            return false;
        }

        private List<Inst> choose(Function fn) {
            var chosen = new ArrayList<Inst>();
            Loops loops = null;
            long added = 0;
            for (Inst call : CallGraph.calls(fn)) {
                Summary callee = finished.get(call.callee());
                if (callee == null) continue;
                if (callee.isConvergent() || needsItsArguments(call.callee())) {
                    copied += callee.size();
                } else {
                    if (call.callee().has(Trait.NO_INLINE) || callee.depth() >= MAX_DEPTH) continue;
                    if (added + callee.size() > MAX_FUNCTION_SIZE / 2) continue;
                    if (!isFree(call.callee(), callee.size())) {
                        if (loops == null) loops = new Loops(fn, new Dominators(fn));
                        if (!isWorthwhile(call, callee.size(), loops)) continue;
                        budget -= callee.size();
                    }
                }
                added += Math.max(callee.size(), 1);
                if (added > MAX_FUNCTION_SIZE)
                    throw tooLarge(
                            fn, "grows past the limit of " + MAX_FUNCTION_SIZE + " operations");
                if (copied > MAX_COPIED)
                    throw tooLarge(
                            fn,
                            "takes the program past the limit of "
                                    + MAX_COPIED
                                    + " inlined operations");
                chosen.add(call);
            }
            return chosen;
        }

        private boolean isFree(Function callee, long size) {
            return size <= SMALL || (callCount(callee) == 1 && !entryPoints.contains(callee));
        }

        private boolean isWorthwhile(Inst call, long size, Loops loops) {
            if (size > budget) return false;
            if (size <= MEDIUM || call.callee().has(Trait.ALWAYS_INLINE)) return true;
            long growth = size * Math.max(callCount(call.callee()) - 1, 1);
            if (passesPrivateData(call)) return growth <= ALLOWANCE_WITH_PRIVATE_DATA;
            return growth <= (loops.of(call.parent()) != null ? ALLOWANCE_IN_LOOP : ALLOWANCE);
        }
    }

    /** Inlining such a call may let the caller keep the variable in registers. */
    private static boolean passesPrivateData(Inst call) {
        for (int i = 0; i < call.operandCount(); i++) {
            if (Address.of(call.operand(i)).root().is(Op.ALLOCA)) return true;
        }
        return false;
    }

    /** Whether the callee must be inlined, so that back ends can trace its handles and pointers. */
    private static boolean needsItsArguments(Function callee) {
        for (Param param : callee.params()) {
            Type type = param.type();
            if (type instanceof Type.Image || Type.Handle.SAMPLER.equals(type)) return true;
            if (type.isPointer() && callee.has(Trait.LIBRARY)) return true;
        }
        return Type.Handle.SAMPLER.equals(callee.returnType());
    }

    private static BuildException tooLarge(Function fn, String fault) {
        String place = fn.location() == null ? "" : " (" + fn.location() + ")";
        String message = "function '" + fn.name() + "'" + place + " " + fault;
        return new BuildException(
                Diagnostic.error(null, message)
                        .note(
                                "every call that reaches a barrier or takes an image must be inlined"));
    }
}
