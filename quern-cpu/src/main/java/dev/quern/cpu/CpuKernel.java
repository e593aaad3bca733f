package dev.quern.cpu;

import dev.quern.back.simd.plan.Variant;
import dev.quern.runtime.spi.KernelCode;
import dev.quern.runtime.spi.Launch;
import dev.quern.support.LargeStack;

import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** A kernel with the variants that have been compiled for it. */
final class CpuKernel implements KernelCode {
    /** After this many variants, a new kind of launch gets general code, which others can share. */
    private static final int MOST_SPECIAL_VARIANTS = 6;

    private final CpuBackend backend;
    private final KernelCompiler compiler;
    private final LaunchPlanner planner;
    private final Map<Variant, CompiledKernel> variants = new ConcurrentHashMap<>();

    CpuKernel(CpuBackend backend, KernelCompiler compiler) {
        this.backend = backend;
        this.compiler = compiler;
        planner =
                new LaunchPlanner(
                        backend,
                        KernelTraits.of(compiler.linked()),
                        new ArgumentFacts(compiler.linked(), backend.workers.count()),
                        new LaneDimension(compiler.linked()));
    }

    @Override
    public void run(Launch launch) {
        Job job = jobFor(launch);
        if (!job.needsLargeStack()) job.runOn(backend.workers);
        else
            LargeStack.join(
                    backend.largeStacks.submit(() -> job.runOn(backend.workers)),
                    launch.cancellation()::cancel);
    }

    @Override
    public void prepare(Launch launch) {
        var _ = jobFor(launch);
    }

    private Job jobFor(Launch launch) {
        LaunchPlanner.Plan plan = planner.plan(launch, false);
        CompiledKernel code = variants.get(plan.variant());
        if (code == null) {
            if (variants.size() >= MOST_SPECIAL_VARIANTS) plan = planner.plan(launch, true);
            code = compiled(plan.variant(), launch);
        }
        return new Job(code, planner.groups(plan, code), launch);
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
