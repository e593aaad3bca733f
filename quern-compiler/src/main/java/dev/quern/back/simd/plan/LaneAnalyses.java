package dev.quern.back.simd.plan;

import dev.quern.abi.AddressSpace;
import dev.quern.analysis.Address;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Param;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Analyses each function once for each distinct set of facts about its arguments. */
public final class LaneAnalyses {
    private record Use(Function fn, List<LaneRules.Argument> arguments) {
        // A record's own equals and hashCode take milliseconds to link.
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Use that && fn == that.fn && arguments.equals(that.arguments);
        }

        @Override
        public int hashCode() {
            return 31 * fn.hashCode() + arguments.hashCode();
        }
    }

    /** From this many instructions, a second copy of a function is slow to compile. */
    private static final int LARGE = 2000;

    private static final int INSTRUCTIONS_A_DIFFERENCE = 200;

    private final Target target;
    private final Variant variant;
    private final Map<Function, LinearOrder> orders = new HashMap<>();
    private final Map<Use, LaneAnalysis> analyses = new HashMap<>();
    private final Map<Use, LaneAnalysis> called = new HashMap<>();

    public LaneAnalyses(Target target) {
        this.target = target;
        variant = target.variant();
    }

    public LaneAnalysis ofKernel(Function kernel) {
        var arguments = new ArrayList<LaneRules.Argument>();
        for (Param param : kernel.params()) {
            AddressSpace space =
                    param.byValue() != null ? AddressSpace.CONSTANT : Address.spaceOf(param);
            arguments.add(new LaneRules.Argument(true, space));
        }
        return exact(kernel, arguments);
    }

    /**
     * The analysis for a call. Each is vectorized apart, so a large function that gains next to
     * nothing from its uniform numbers takes them as varying, and its calls share their code.
     */
    public LaneAnalysis of(Function fn, List<LaneRules.Argument> arguments) {
        var use = new Use(fn, arguments);
        LaneAnalysis chosen = called.get(use);
        if (chosen == null) {
            chosen = exact(fn, arguments);
            if (variant.lanes() > 1 && fn.instructions().size() > LARGE) {
                LaneAnalysis general = exact(fn, withVaryingNumbers(fn, arguments));
                if (general != chosen && isAsGood(general, chosen)) chosen = general;
            }
            called.put(use, chosen);
        }
        return chosen;
    }

    private static List<LaneRules.Argument> withVaryingNumbers(
            Function fn, List<LaneRules.Argument> arguments) {
        var general = new ArrayList<>(arguments);
        for (Param param : fn.params()) {
            int i = param.index();
            if (!param.type().isPointer())
                general.set(i, new LaneRules.Argument(false, arguments.get(i).space()));
        }
        return general;
    }

    /** Whether few operands differ, and none in a loop, a call, an address or the result. */
    private static boolean isAsGood(LaneAnalysis general, LaneAnalysis exact) {
        List<Inst> instructions = exact.fn().instructions();
        int differences = 0;
        for (Inst inst : instructions) {
            for (int i = 0; i < inst.operandCount(); i++) {
                if (general.shapes().operand(inst, i).equals(exact.shapes().operand(inst, i)))
                    continue;
                if (inst.op() == Op.RET
                        || inst.op() == Op.CALL
                        || inst.operand(i).type().isPointer()
                        || inst.type().isPointer()
                        || exact.order().loops().of(inst.parent()) != null) return false;
                differences++;
            }
        }
        return differences <= instructions.size() / INSTRUCTIONS_A_DIFFERENCE;
    }

    private LaneAnalysis exact(Function fn, List<LaneRules.Argument> arguments) {
        var use = new Use(fn, arguments);
        LaneAnalysis analysis = analyses.get(use);
        if (analysis == null) {
            LinearOrder order = orders.computeIfAbsent(fn, LinearOrder::new);
            var rules = new LaneRules(this, variant, arguments);
            var shapes = new Divergence(fn, order, rules);
            var patterns = new LanePatterns(order.loops(), shapes, variant.lanes());
            boolean entersFull = variant.lanes() == 1 || (fn.isKernel() && variant.fullChunks());
            var masks = new Masks(order, shapes, entersFull);
            analysis =
                    new LaneAnalysis(fn, arguments, order, rules, shapes, patterns, masks, target);
            analyses.put(use, analysis);
        }
        return analysis;
    }

    /** Forgets all results, as is needed after an edit. */
    public void clear() {
        orders.clear();
        analyses.clear();
        called.clear();
    }
}
