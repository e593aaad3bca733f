package dev.quern.back.simd.prepare;

import dev.quern.back.simd.plan.Variant;
import dev.quern.transform.Pass;
import dev.quern.transform.Repeat;
import dev.quern.transform.WhileChanging;
import dev.quern.transform.flow.SimplifyCfg;
import dev.quern.transform.legalize.GuardDivisions;
import dev.quern.transform.legalize.Scalarize;
import dev.quern.transform.loop.HoistInvariants;
import dev.quern.transform.memory.PromoteLocals;
import dev.quern.transform.pipeline.Pipeline;
import dev.quern.transform.scalar.NumberValues;
import dev.quern.transform.scalar.RemoveDeadCode;
import dev.quern.transform.scalar.Simplify;

import java.util.ArrayList;
import java.util.List;

/** The scalar passes between a linked kernel and the vectorizer. */
public final class CpuPipeline {
    private CpuPipeline() {}

    /** The passes for one variant. */
    public static List<Pass> passes(
            Variant variant, int subGroupSize, boolean fusedFma, boolean boundsChecks) {
        var passes = new ArrayList<Pass>();
        passes.add(new BindArguments(variant));
        passes.add(new DropOffsetGuards(variant));
        passes.add(new ExpandWorkItems(variant, subGroupSize));
        passes.addAll(Pipeline.afterLinking());
        passes.add(new LowerBlockMemory());
        passes.addAll(Pipeline.toScalarLoops());
        passes.add(
                new WhileChanging(
                        3,
                        new HoistMemory(variant),
                        new Repeat(
                                2,
                                new PromoteLocals(),
                                new Scalarize(),
                                new Simplify(),
                                new SimplifyCfg(),
                                new NumberValues(),
                                new RemoveDeadCode(),
                                new HoistInvariants())));
        // From here on, no pass may tidy up: each sets a form that the vectorizer relies on.
        passes.add(new GuardDivisions());
        passes.add(new LowerArithmetic(fusedFma));
        passes.add(new LowerSwitches());
        passes.add(new UnifyExits());
        passes.add(new NormalizeLoops());
        passes.add(new RebasePointers(boundsChecks));
        if (variant.smallBuffers()) passes.add(new ForwardStores(variant));
        if (variant.lanes() == 1 && variant.smallBuffers()) passes.add(new HoistChecks());
        return passes;
    }
}
