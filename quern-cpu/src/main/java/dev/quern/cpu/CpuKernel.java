package dev.quern.cpu;

import dev.quern.back.simd.plan.Variant;
import dev.quern.runtime.spi.KernelCode;
import dev.quern.runtime.spi.Launch;
import dev.quern.runtime.spi.NdRange;
import dev.quern.support.LargeStack;

import org.jspecify.annotations.Nullable;

import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** A kernel with the variants that have been compiled for it. */
final class CpuKernel implements KernelCode {
    /** After this many variants, a new kind of launch gets general code, which others can share. */
    private static final int MOST_SPECIAL_VARIANTS = 6;

    /** With no more steps than this, a launch ends before another thread could be of use. */
    private static final long MOST_BRIEF_STEPS = 1 << 16;

    /** How a launch was planned. Most are like the one before. */
    private record Choice(NdRange range, Variant wanted, Invocation.Shape shape) {}

    private final CpuBackend backend;
    private final KernelCompiler compiler;
    private final LaunchPlanner planner;
    private final Map<Variant, CompiledKernel> variants = new ConcurrentHashMap<>();
    private final long mostBriefItems;
    private volatile @Nullable Choice latest;

    CpuKernel(CpuBackend backend, KernelCompiler compiler) {
        this.backend = backend;
        this.compiler = compiler;
        planner =
                new LaunchPlanner(
                        backend,
                        KernelTraits.of(compiler.linked()),
                        new ArgumentFacts(compiler.linked(), backend.workers.count()),
                        new LaneDimension(compiler.linked()));
        mostBriefItems = MOST_BRIEF_STEPS / Steps.mostOf(compiler.linked());
    }

    @Override
    public boolean isBrief(NdRange range) {
        return range.size() <= mostBriefItems;
    }

    @Override
    public void run(Launch launch) {
        bind(launch).run();
    }

    @Override
    public Runnable bind(Launch launch) {
        return new Bound(new Invocation(shapeFor(launch), launch), isBrief(launch.range()));
    }

    private final class Bound implements Runnable {
        private final Invocation invocation;
        private final boolean isBrief;

        Bound(Invocation invocation, boolean isBrief) {
            this.invocation = invocation;
            this.isBrief = isBrief;
        }

        @Override
        public void run() {
            if (invocation.kernel.needsLargeStack) runOnLargeStack();
            else Job.run(invocation, backend.workers, isBrief);
        }

        private void runOnLargeStack() {
            LargeStack.join(
                    backend.largeStacks.submit(() -> Job.run(invocation, backend.workers, isBrief)),
                    invocation.launch.cancellation()::cancel);
        }
    }

    @Override
    public void prepare(Launch launch) {
        var _ = shapeFor(launch);
    }

    private Invocation.Shape shapeFor(Launch launch) {
        Choice choice = latest;
        if (choice == null
                || !choice.range().equals(launch.range())
                || !planner.suitsArguments(choice.wanted(), launch)) {
            choice = choose(launch);
            latest = choice;
        }
        return choice.shape();
    }

    private Choice choose(Launch launch) {
        LaunchPlanner.Plan plan = planner.plan(launch, false);
        Variant wanted = plan.variant();
        CompiledKernel code = variants.get(wanted);
        if (code == null) {
            if (variants.size() >= MOST_SPECIAL_VARIANTS) plan = planner.plan(launch, true);
            code = compiled(plan.variant(), launch);
        }
        return new Choice(
                launch.range(), wanted, new Invocation.Shape(code, planner.groups(plan, code)));
    }

    private CompiledKernel compiled(Variant variant, Launch launch) {
        if (!variants.containsKey(variant))
            launch.compiler().compile(() -> variants.computeIfAbsent(variant, this::compile));
        return Objects.requireNonNull(variants.get(variant));
    }

    private CompiledKernel compile(Variant variant) {
        return compiler.compile(variant, planner.lanesAreFree());
    }

    void close() {
        variants.values().forEach(CompiledKernel::close);
    }
}
