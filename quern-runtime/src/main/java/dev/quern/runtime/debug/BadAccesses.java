package dev.quern.runtime.debug;

import dev.quern.abi.KernelInfo;
import dev.quern.eval.Interpreter;
import dev.quern.eval.MemoryFault;
import dev.quern.runtime.spi.Faults;
import dev.quern.runtime.spi.KernelFault;

import org.jspecify.annotations.Nullable;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

/** The bad accesses that one launch goes on after. */
final class BadAccesses {
    /** A work-item with this many is taken to be running away, and ends the launch. */
    private static final int MOST = 100_000;

    private final KernelInfo kernel;
    private final @Nullable Consumer<KernelFault> report;

    /** The first tolerated read at each site. */
    private final Map<Integer, KernelFault> reads = new LinkedHashMap<>();

    private @Nullable KernelFault firstRefused;

    /** Reads are tolerated if there is someone to report them to. */
    BadAccesses(KernelInfo kernel, @Nullable Consumer<KernelFault> report) {
        this.kernel = kernel;
        this.report = report;
    }

    boolean toleratesReads() {
        return report != null;
    }

    void tolerate(Item item, MemoryFault read) {
        Interpreter at = item.interpreter();
        if (item.countBadAccess() >= MOST)
            throw Faults.runawayRead(
                    kernel.name(), at.locationWithCalls(), FaultReport.access(kernel, item, read));
        reads.computeIfAbsent(
                at.site(),
                _ ->
                        Faults.toleratedRead(
                                kernel.name(),
                                at.locationWithCalls(),
                                FaultReport.access(kernel, item, read)));
    }

    /** Notes an access that the bug checks leave out. */
    void refuse(Item item, MemoryFault fault) {
        if (item.countBadAccess() >= MOST) throw fault;
        if (firstRefused == null) firstRefused = FaultReport.of(kernel, item, fault);
    }

    @Nullable KernelFault firstRefused() {
        return firstRefused;
    }

    void reportReads() {
        if (report != null) reads.values().forEach(report);
    }
}
