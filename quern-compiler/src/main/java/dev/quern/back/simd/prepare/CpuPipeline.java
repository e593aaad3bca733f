package dev.quern.back.simd.prepare;

import static dev.quern.transform.Form.*;

import dev.quern.analysis.Ranges;
import dev.quern.back.simd.plan.BadReads;
import dev.quern.back.simd.plan.Variant;
import dev.quern.transform.Repeat;
import dev.quern.transform.Steps;
import dev.quern.transform.WhileChanging;
import dev.quern.transform.flow.SimplifyCfg;
import dev.quern.transform.legalize.DropOffsetGuards;
import dev.quern.transform.legalize.GuardDivisions;
import dev.quern.transform.legalize.Scalarize;
import dev.quern.transform.loop.HoistInvariants;
import dev.quern.transform.loop.NormalizeLoops;
import dev.quern.transform.loop.UnrollTrees;
import dev.quern.transform.memory.PromoteLocals;
import dev.quern.transform.pipeline.Pipeline;
import dev.quern.transform.scalar.NumberValues;
import dev.quern.transform.scalar.RemoveDeadCode;
import dev.quern.transform.scalar.Simplify;

import java.util.ArrayList;

/** The scalar steps between a linked kernel and the vectorizer. */
public final class CpuPipeline {
    private CpuPipeline() {}

    /** Appends the steps for one variant. */
    public static void addTo(
            Steps steps,
            Variant variant,
            int subGroupSize,
            boolean fusedFma,
            boolean boundsChecks,
            BadReads badReads) {
        steps.add(new BindArguments(variant)).needs(ONE_KERNEL);
        steps.optimise(new DropPrivateVolatile());
        var groupSize = new ArrayList<Integer>();
        for (int d = 0; d < variant.groupSize().size(); d++)
            groupSize.add(variant.groupSize().get(variant.turned(d)));
        long largestId = variant.hasOffset() ? -1 : Variant.LARGEST_PLAIN_RANGE;
        var launch = new Ranges.Launch(largestId, groupSize);
        steps.add(new DropOffsetGuards(launch));
        steps.optimise(new NarrowByRanges(launch));
        steps.add(new ExpandWorkItems(variant, subGroupSize)).needs(LINKED).ensures(LANE_IDS);
        steps.optimise(Pipeline.afterLinking());
        steps.optimise(new UnrollTrees(Pipeline.cleanUp()));
        steps.add(new LowerBlockMemory()).ensures(NO_BLOCK_MEMORY);
        steps.then(Pipeline.toScalarLoops());
        var cleanUp =
                new Repeat(
                        2,
                        new PromoteLocals(),
                        new Scalarize(),
                        new Simplify(),
                        new SimplifyCfg(),
                        new NumberValues(),
                        new RemoveDeadCode(),
                        new HoistInvariants());
        steps.optimise(new WhileChanging(1, new SingleOutLanes(), cleanUp));
        steps.optimise(new WhileChanging(3, new HoistMemory(variant), cleanUp))
                .needs(ONE_KERNEL, NO_BLOCK_MEMORY, REDUCIBLE);
        steps.add(new GuardDivisions()).ensures(GUARDED_DIVISIONS);
        steps.add(new LowerArithmetic(fusedFma)).needs(SCALAR_ARITHMETIC).ensures(LEGAL_OPERATIONS);
        steps.add(new LowerSwitches()).undoes(SIMPLE_LOOPS).ensures(NO_SWITCHES);
        steps.add(new UnifyExits()).needs(REDUCIBLE).undoes(SIMPLE_LOOPS).ensures(ONE_EXIT);
        steps.add(new NormalizeLoops()).needs(REDUCIBLE).ensures(SIMPLE_LOOPS);
        steps.add(new ProveParameters()).when(boundsChecks).needs(ONE_KERNEL, NO_BLOCK_MEMORY);
        steps.add(new RebasePointers(boundsChecks))
                .needs(SCALAR_ARITHMETIC, NO_BLOCK_MEMORY)
                .ensures(REBASED_POINTERS);
        steps.add(new DropBarriers(variant))
                .when(!variant.groupSize().isEmpty())
                .needs(ONE_KERNEL, ONE_EXIT, REBASED_POINTERS);
        steps.add(new ForwardStores(variant, badReads))
                .when(variant.smallBuffers())
                .needs(ONE_KERNEL, SIMPLE_LOOPS, REBASED_POINTERS);
        steps.add(new ProveAccesses(variant))
                .when(boundsChecks)
                .needs(ONE_KERNEL, REBASED_POINTERS);
        steps.add(new MarkRecoveringReads(variant, badReads))
                .when(badReads != BadReads.FAIL)
                .needs(ONE_KERNEL, ONE_EXIT, SIMPLE_LOOPS, REBASED_POINTERS);
    }
}
