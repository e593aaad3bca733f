package dev.quern.back.simd.plan;

import dev.quern.ir.Function;

import java.util.List;

/** How a function's values vary between lanes, given what one caller passes it. */
public record LaneAnalysis(
        Function fn,
        List<LaneRules.Argument> arguments,
        LinearOrder order,
        LaneRules rules,
        Divergence shapes,
        LanePatterns patterns,
        Masks masks,
        Target target) {
    public boolean hasUniformResult() {
        return shapes.hasUniformOperands(order.blocks().getLast().terminator());
    }
}
