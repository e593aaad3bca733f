package dev.quern.cli;

import dev.quern.analysis.KernelSummary;
import dev.quern.back.simd.SimdCompiler;
import dev.quern.back.simd.isa.Processor;
import dev.quern.back.simd.plan.Grouping;
import dev.quern.back.simd.plan.Variant;
import dev.quern.back.simd.plan.Waiting;
import dev.quern.builtin.library.Library;
import dev.quern.cli.syntax.Option;
import dev.quern.cli.syntax.UsageException;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.options.BuildOptions;
import dev.quern.options.Features;
import dev.quern.runtime.spi.BackendLimits;
import dev.quern.transform.Remarks;
import dev.quern.transform.Steps;
import dev.quern.transform.lower.pipe.LowerPipes;

import java.util.Collections;
import java.util.List;
import java.util.Objects;

/**
 * What the cpu device does for a launch of any size, with no offset, on small buffers that do not
 * overlap.
 */
record TypicalLaunch(
        Processor processor, BuildOptions options, boolean boundsChecks, Remarks remarks) {
    /** The processor that an {@code --isa} option names. */
    static Processor processor(Option isa) {
        Processor processor = Processor.named(isa.text("avx2"));
        if (processor == null)
            throw UsageException.unknown("instruction set", isa.text(""), Processor.NAMED);
        return processor;
    }

    /** The steps, for so many lanes or for {@link SimdCompiler#ANY_LANES}. */
    Steps steps(Function kernel, int lanes) {
        int count = lanes == SimdCompiler.ANY_LANES ? processor.lanes() : lanes;
        var library = new Library(Features.ALL.withFusedFma(processor.hasFusedFma()));

        // What a kernel can see of its launch shows only once its builtins have bodies.
        Module withoutPipes = LowerPipes.run(kernel.module(), library.builtins());
        Function probe = Objects.requireNonNull(withoutPipes.function(kernel.name()));
        Function linked =
                new SimdCompiler(probe, processor, library, options, false, Remarks.NONE).link();
        var summary = KernelSummary.of(linked);
        Waiting waiting = Waiting.in(linked);
        if (waiting == Waiting.ALONE) count = 1;
        if (summary.seesSubGroups()) count = kernel.kernelInfo().subGroupSize();
        int dimensions = dimensions(summary);
        Grouping grouping = dimensions == 1 ? Grouping.ROWS : Grouping.LINEAR;
        if (!summary.seesGroups() && waiting == Waiting.NEVER) grouping = Grouping.FREE;
        boolean inTurns = count > 1 && waiting == Waiting.ALONE;
        List<Variant.Fact> facts = Collections.nCopies(kernel.params().size(), Variant.Fact.NONE);
        var variant =
                new Variant(
                        count,
                        1,
                        true,
                        dimensions,
                        0,
                        1,
                        grouping,
                        List.of(),
                        false,
                        inTurns,
                        false,
                        true,
                        true,
                        false,
                        facts);

        boolean mayNarrow = lanes == SimdCompiler.ANY_LANES && !summary.seesSubGroups();
        return new SimdCompiler(kernel, processor, library, options, boundsChecks, remarks)
                .steps(variant, mayNarrow, BackendLimits.host(1, 0).printfBuffer());
    }

    /** As many dimensions as the kernel asks about. */
    private static int dimensions(KernelSummary summary) {
        long last = 0;
        for (Function fn : summary.functions()) {
            for (Inst inst : fn.instructions()) {
                if (inst.op().kind() == Op.Kind.WORK_ITEM && inst.operandCount() > 0)
                    last = Math.max(last, ((Constant.Scalar) inst.operand(0)).bits());
            }
        }
        return (int) last + 1;
    }
}
