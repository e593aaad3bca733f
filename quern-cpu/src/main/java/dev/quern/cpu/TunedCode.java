package dev.quern.cpu;

import dev.quern.runtime.spi.CodeCache;
import dev.quern.runtime.spi.CodedException;
import dev.quern.runtime.spi.Launch;

import org.jspecify.annotations.Nullable;

import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** One variant's code at each lane count that has been tried for it. */
final class TunedCode implements AutoCloseable {
    // A compilation's time is estimated, since the first also paid for loading the compiler.
    private static final long COMPILATION_NANOS = 10_000_000;
    private static final long INSTRUCTION_NANOS = 30_000;

    /** How many times a compilation's time a kernel must run for, before each that only tunes. */
    private static final int PAYBACK = 4;

    final CompiledKernel first;

    /** How long this code must run for to justify another compilation of its kernel. */
    final long payback;

    private final KernelCompiler compiler;
    private final Trials trials;
    private final CodeCache.@Nullable Place verdict;
    private final Map<Integer, CompiledKernel> byLanes = new ConcurrentHashMap<>();

    /** Null while the trials go on. */
    private volatile @Nullable CompiledKernel winner;

    TunedCode(KernelCompiler compiler, KernelCompiler.Result compiled) {
        this.compiler = compiler;
        first = compiled.code();
        verdict = compiled.verdict();
        payback = PAYBACK * (COMPILATION_NANOS + INSTRUCTION_NANOS * first.instructions);
        trials = new Trials(first.variant.lanes(), compiled.rivals(), payback);
        byLanes.put(first.variant.lanes(), first);
        if (trials.isOver()) winner = first;
    }

    boolean isSettled() {
        return winner != null;
    }

    /** The winner, or until there is one, the model's choice. */
    CompiledKernel usual() {
        return Objects.requireNonNullElse(winner, first);
    }

    /** The code whose turn it is, which may have to be compiled. */
    CompiledKernel next(Launch launch) {
        int lanes = trials.next();
        if (!byLanes.containsKey(lanes)) launch.compiler().compile(() -> compile(lanes));
        return byLanes.getOrDefault(lanes, usual());
    }

    private void compile(int lanes) {
        try {
            byLanes.computeIfAbsent(
                    lanes, _ -> compiler.compile(first.wanted, lanes, first.badReads).code());
        } catch (CodedException _) {
            // These lanes pass one of the device's limits.
            trials.reject(lanes);
            if (trials.isOver()) settle();
        }
    }

    void record(CompiledKernel code, long nanos, long items) {
        if (trials.record(code.variant.lanes(), nanos, items)) settle();
    }

    private void settle() {
        int lanes = trials.next();
        winner = byLanes.get(lanes);
        if (verdict != null) verdict.put(new byte[] {(byte) lanes});
    }

    @Override
    public void close() {
        byLanes.values().forEach(CompiledKernel::close);
    }
}
