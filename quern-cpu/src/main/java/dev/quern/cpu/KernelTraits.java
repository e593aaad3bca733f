package dev.quern.cpu;

import dev.quern.analysis.KernelSummary;
import dev.quern.back.simd.plan.Waiting;
import dev.quern.ir.Function;

import java.util.List;

/**
 * What a kernel does that bears on how its launches are planned.
 *
 * @param seesGroups whether it can tell how the range is cut into work-groups, if only by the order
 *     that they run in
 * @param subGroupSize the size of its sub-groups if it can see them, otherwise 0
 * @param waiting whether its work-items may wait for each other
 * @param privateSize the bytes of one work-item's variables in memory
 * @param mostSteps see {@link Steps}
 */
record KernelTraits(
        boolean seesGroups,
        int subGroupSize,
        Waiting waiting,
        long privateSize,
        long mostSteps,
        List<ArgumentFacts.Use> arguments,
        LaneDimension laneDimension) {
    static KernelTraits of(Function kernel) {
        var summary = KernelSummary.of(kernel);
        Waiting waiting = Waiting.in(kernel);
        return new KernelTraits(
                summary.seesGroups() || waiting != Waiting.NEVER,
                summary.seesSubGroups() ? kernel.kernelInfo().subGroupSize() : 0,
                waiting,
                summary.totalPrivateMemory(),
                Steps.mostOf(kernel),
                ArgumentFacts.usesIn(kernel),
                LaneDimension.in(kernel));
    }
}
