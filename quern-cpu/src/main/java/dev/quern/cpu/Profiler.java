package dev.quern.cpu;

import dev.quern.back.simd.SimdCompiler;
import dev.quern.back.simd.emit.CountWork;
import dev.quern.cpu.profile.Instruction;
import dev.quern.cpu.profile.Listing;
import dev.quern.cpu.profile.Sampler;
import dev.quern.cpu.profile.SourceLine;
import dev.quern.cpu.profile.Work;
import dev.quern.ir.Location;
import dev.quern.runtime.spi.Backend;
import dev.quern.runtime.spi.Launch;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.Arena;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Profiles one launch on the {@code cpu} device, which the caller repeats. The first is sampled,
 * the second runs code that counts its work, and the rest are sampled again. Each starts from the
 * memory that the first did.
 *
 * <p>This is for Quern's own tools. Attach it before the program is built, and close it before that
 * is closed.
 */
public final class Profiler implements AutoCloseable {
    /** What is needed to compile a variant again. */
    private record Origin(KernelCompiler compiler, SimdCompiler.Result vectorized) {}

    private final Sampler sampler;
    private final CpuBackend backend;
    private final Arena arena = Arena.ofShared();
    private final Map<CompiledKernel, Origin> origins = new ConcurrentHashMap<>();
    private final List<Listing> listings = new CopyOnWriteArrayList<>();
    private final List<CompiledKernel> counting = new CopyOnWriteArrayList<>();
    private final List<Duration> times = new ArrayList<>();
    private @Nullable LaunchMemory memory;
    private @Nullable Work work;

    private Profiler(CpuBackend backend) {
        this.backend = backend;
        sampler = new Sampler(backend.llvm);
    }

    /** Null if this is another kind of device. */
    public static @Nullable Profiler attach(Backend device) {
        if (!(device instanceof CpuBackend cpu)) return null;
        cpu.profiler = new Profiler(cpu);
        return cpu.profiler;
    }

    /** Takes a variant that has just been linked from objects with line tables. */
    void watch(
            CompiledKernel kernel,
            List<byte[]> objects,
            KernelCompiler compiler,
            SimdCompiler.Result vectorized) {
        kernel.sampler = sampler;
        origins.put(kernel, new Origin(compiler, vectorized));
        Location start = KernelCompiler.locationOf(vectorized.scalar());
        var line = new SourceLine(start.file(), start.line());
        for (byte[] object : objects) {
            var listing = new Listing(object, kernel.code, line, Shares.ENTRY, backend.llvm);
            listings.add(listing);
            sampler.watch(listing.region());
        }
    }

    /**
     * Runs a launch.
     *
     * @param usual what the device would run, whose code may change as it does
     * @param other runs the launch with other code
     */
    void run(Runnable usual, Supplier<Invocation> current, Consumer<Invocation> other) {
        Invocation invocation = current.get();
        if (memory == null) {
            Origin origin = Objects.requireNonNull(origins.get(invocation.kernel));
            memory = new LaunchMemory(invocation, origin.compiler(), arena);
        } else {
            memory.restore();
            if (work == null) {
                work = count(invocation, memory, other);
                return;
            }
        }
        long start = System.nanoTime();
        usual.run();
        times.add(Duration.ofNanos(System.nanoTime() - start));
    }

    private Work count(Invocation invocation, LaunchMemory memory, Consumer<Invocation> runner) {
        sampler.pause();
        Origin origin = Objects.requireNonNull(origins.get(invocation.kernel));
        SimdCompiler.Result vectorized = origin.vectorized();
        // A compilation that has timed out goes on, so its memory cannot be closed.
        var counts = new CountWork(vectorized.code(), vectorized.plan(), Arena.global());
        Launch launch = invocation.launch;
        launch.compiler()
                .compile(() ->
                        counting.add(
                                origin.compiler()
                                        .withCounts(invocation.kernel, vectorized, counts)));
        runner.accept(
                new Invocation(new Invocation.Shape(counting.getLast(), invocation.range), launch));
        return memory.weigh(counts);
    }

    /** Stops interrupting threads until the next launch. */
    public void pause() {
        sampler.pause();
    }

    /** The device's threads, the caller's included. */
    public int threads() {
        return backend.workers.count();
    }

    /** The lanes of 32 bits in a vector register. */
    public int lanes() {
        return backend.processor.lanes();
    }

    /**
     * The name of a device with the same threads and instructions, on which a vector is a register.
     */
    public String plainDevice() {
        return "cpu:threads="
                + threads()
                + ",lanes="
                + lanes()
                + (backend.isa == null ? "" : ",isa=" + backend.isa)
                + (backend.cache.isOff() ? ",cache=0" : "");
    }

    /** How many samples have found a thread in the kernel. */
    public long samples() {
        return listings.stream().mapToLong(listing -> listing.region().samples()).sum();
    }

    /** How long each sampled launch took. */
    public List<Duration> times() {
        return List.copyOf(times);
    }

    /** All the code, with its samples so far. */
    public List<Instruction> instructions() {
        return listings.stream().flatMap(listing -> listing.instructions().stream()).toList();
    }

    /** Only after the second launch. */
    public Work work() {
        return Objects.requireNonNull(work);
    }

    @Override
    public void close() {
        backend.profiler = null;
        sampler.close();
        counting.forEach(CompiledKernel::close);
        arena.close();
    }
}
