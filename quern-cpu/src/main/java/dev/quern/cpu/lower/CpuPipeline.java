package dev.quern.cpu.lower;

import dev.quern.cpu.plan.Variant;
import dev.quern.pass.GuardDivisions;
import dev.quern.pass.HoistInvariants;
import dev.quern.pass.NumberValues;
import dev.quern.pass.Pass;
import dev.quern.pass.Pipeline;
import dev.quern.pass.PromoteLocals;
import dev.quern.pass.RemoveDeadCode;
import dev.quern.pass.Repeat;
import dev.quern.pass.Scalarize;
import dev.quern.pass.Simplify;
import dev.quern.pass.SimplifyCfg;
import dev.quern.pass.WhileChanging;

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
