package dev.quern.cpu;

import dev.quern.back.simd.isa.Processor;
import dev.quern.back.simd.plan.Variant;
import dev.quern.cpu.jit.CodeGenerator;
import dev.quern.cpu.jit.Linkers;
import dev.quern.cpu.jit.Llvm;
import dev.quern.cpu.profile.PerfMap;
import dev.quern.options.Features;
import dev.quern.runtime.spi.Backend;
import dev.quern.runtime.spi.BackendInfo;
import dev.quern.runtime.spi.BackendLimits;
import dev.quern.runtime.spi.CacheKeys;
import dev.quern.runtime.spi.CodeCache;
import dev.quern.runtime.spi.DeviceOptions;
import dev.quern.runtime.spi.Executable;
import dev.quern.runtime.spi.Partition;
import dev.quern.runtime.spi.ProgramCode;
import dev.quern.runtime.spi.Storage;
import dev.quern.support.LargeStack;

import org.jspecify.annotations.Nullable;

import java.nio.file.Path;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** An open {@code cpu} device: LLVM, the options and the threads. */
final class CpuBackend implements Backend {
    static final long PRIVATE_MEMORY = 8 << 20;

    final Llvm llvm = new Llvm();
    final Linkers linkers = new Linkers(llvm);
    final Processor processor;

    /** The option that chose the processor, if any did. */
    final @Nullable String isa;

    final Workers workers;
    final CodeGenerator generator;
    final CodeCache cache;

    /** See {@link CacheKeys#ofBuild}. */
    final CodeCache.@Nullable Place build;

    final ExecutorService largeStacks =
            Executors.newCachedThreadPool(LargeStack.threads("quern-cpu").factory());

    /** The lane count that the user insists on, or 0. */
    final int forcedLanes;

    /** Whether launches are timed to choose between lane counts. */
    final boolean tunes;

    /** The same for the rows of a chunk. */
    final int forcedRows;

    final ForcedPlan forcedPlan;

    /** Where each kernel's IR and assembly are written, or null. */
    final @Nullable Path dump;

    /** Where code is named for Linux's perf, or null. */
    final @Nullable PerfMap perfMap;

    /** Applies to the kernels that are prepared while it is set. */
    volatile @Nullable Profiler profiler;

    private final BackendInfo info;
    private final BufferMemory memory;

    CpuBackend(DeviceOptions options) {
        int threads =
                options.integer("threads", Runtime.getRuntime().availableProcessors(), 1, 1024);
        forcedLanes = options.integer("lanes", 0, 1, Variant.MOST_LANES);
        if (Integer.bitCount(forcedLanes) > 1)
            throw options.refusal("lanes is a power of two, not " + forcedLanes);
        tunes = options.flag("tune", true);
        forcedRows = options.integer("rows", Variant.ANY_ROWS, 1, Variant.MOST_ROWS);
        if (Integer.bitCount(forcedRows) > 1)
            throw options.refusal("rows is a power of two, not " + forcedRows);
        forcedPlan = ForcedPlan.of(options);
        isa = options.text("isa");
        Processor host = llvm.host();
        Processor chosen = isa == null ? host : host.limitedTo(isa);
        if (chosen == null)
            throw options.refusal(
                    "isa is sse4, avx2, znver3, skylake, znver4, cascadelake or sapphirerapids, on a CPU that has its vectors, not '"
                            + isa
                            + "'");
        processor = chosen;
        String directory = options.text("dump");
        dump = directory == null ? null : Path.of(directory);
        perfMap =
                options.flag("perf", "1".equals(System.getenv("QUERN_PERF")))
                        ? new PerfMap()
                        : null;
        Features features = options.features(Features.ALL.withFusedFma(processor.hasFusedFma()));
        String description =
                processor.name()
                        + ", "
                        + threads
                        + (threads == 1 ? " thread, " : " threads, ")
                        + processor.lanes()
                        + " lanes";
        info =
                new BackendInfo(
                        "cpu", description, features, BackendLimits.host(threads, PRIVATE_MEMORY));
        cache = CodeCache.open(options);
        build = CacheKeys.ofBuild(cache, CpuBackend.class);
        generator = new CodeGenerator(llvm, processor);
        workers = new Workers(threads);
        memory = new BufferMemory(workers);
    }

    @Override
    public BackendInfo info() {
        return info;
    }

    @Override
    public boolean hasPartitions() {
        return true;
    }

    @Override
    public Partition partition(int units) {
        return new Workers(units);
    }

    @Override
    public Storage allocate(long size) {
        return memory.allocate(size);
    }

    @Override
    public Executable load(ProgramCode program) {
        return new CpuExecutable(this, program);
    }

    @Override
    public void close() {
        workers.close();
        largeStacks.shutdown();
        generator.close();
        linkers.close();
    }
}
