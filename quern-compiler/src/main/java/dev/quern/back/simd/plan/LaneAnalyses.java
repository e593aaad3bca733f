package dev.quern.back.simd.plan;

import dev.quern.abi.AddressSpace;
import dev.quern.analysis.Address;
import dev.quern.ir.Function;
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

    private final Variant variant;
    private final Map<Function, LinearOrder> orders = new HashMap<>();
    private final Map<Use, LaneAnalysis> analyses = new HashMap<>();

    public LaneAnalyses(Variant variant) {
        this.variant = variant;
    }

    public LaneAnalysis ofKernel(Function kernel) {
        var arguments = new ArrayList<LaneRules.Argument>();
        for (Param param : kernel.params()) {
            AddressSpace space =
                    param.byValue() != null ? AddressSpace.CONSTANT : Address.spaceOf(param);
            arguments.add(new LaneRules.Argument(true, space));
        }
        return of(kernel, arguments);
    }

    public LaneAnalysis of(Function fn, List<LaneRules.Argument> arguments) {
        var use = new Use(fn, arguments);
        LaneAnalysis analysis = analyses.get(use);
        if (analysis == null) {
            LinearOrder order = orders.computeIfAbsent(fn, LinearOrder::new);
            var rules = new LaneRules(this, variant, arguments);
            var shapes = new Divergence(fn, order, rules);
            var patterns = new LanePatterns(order.loops(), shapes, variant.lanes());
            analysis = new LaneAnalysis(fn, arguments, order, rules, shapes, patterns);
            analyses.put(use, analysis);
        }
        return analysis;
    }

    /** Forgets all results, as is needed after an edit. */
    public void clear() {
        orders.clear();
        analyses.clear();
    }
}
