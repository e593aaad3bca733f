package dev.quern.vulkan;

import dev.quern.abi.AddressSpace;
import dev.quern.analysis.Address;
import dev.quern.back.vulkan.model.DeviceClock;
import dev.quern.builtin.library.Library;
import dev.quern.ir.Builder;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.vulkan.lower.ControlBlock;
import dev.quern.vulkan.lower.Variant;

import org.jspecify.annotations.Nullable;

import java.util.function.IntSupplier;

/** What only running a kernel can tell of the driver. Each is found out when it is first needed. */
final class Probes {
    /** Well past the one cap that is known, and a few milliseconds on any device. */
    private static final int ITERATIONS = 1 << 18;

    /** The hash keeps a compiler from replacing the loop by its count. */
    private static final String LOOP =
            """
            kernel void probe(global uint *state) {
                uint wanted = state[0], done = 0, hash = 1;
                do hash = hash * hash + done++; while (done < wanted);
                state[0] = done;
                state[1] = hash;
            }
            """;

    /** No processor runs more iterations of a loop that counts and tests them. */
    private static final double MOST_ITERATIONS_PER_NANO = 4;

    private static final long CLOCK_NANOS = 10_000_000;

    /** Vulkan does not promise that the clock keeps its rate. */
    private static final double CLOCK_MARGIN = 1.5;

    private final VulkanBackend backend;
    private @Nullable Integer loopCap;

    /**
     * The most units that pass in a nanosecond; 0 if there is no clock, and NaN until it is timed.
     */
    private volatile double clockRate = Double.NaN;

    Probes(VulkanBackend backend) {
        this.backend = backend;
    }

    /**
     * After how many iterations the driver silently ends a work-item's loops, or 0 if it never
     * does.
     */
    synchronized int loopCap(Library library) {
        if (loopCap == null) loopCap = remembered("loop cap", () -> findLoopCap(library));
        return loopCap;
    }

    /**
     * An answer that is the same whenever this build asks this driver, from the cache if it can.
     */
    int remembered(String question, IntSupplier probe) {
        if (backend.build == null || backend.driverPlace == null) return probe.getAsInt();
        byte[] name =
                new ModuleFormat.Writer().bytes(backend.driverPlace.key()).text(question).toBytes();
        byte[] answer =
                backend.build
                        .beside(name)
                        .get(() -> new ModuleFormat.Writer().number(probe.getAsInt()).toBytes());
        return new ModuleFormat.Reader(answer).integer();
    }

    private int findLoopCap(Library library) {
        try (var probe = new Probe(backend, library, Probe.parse(LOOP, library))) {
            int done = probe.run(ITERATIONS, 0)[0];
            return done == ITERATIONS ? 0 : done;
        }
    }

    boolean knowsClock() {
        return !Double.isNaN(clockRate);
    }

    synchronized void timeClock(Library library) {
        if (knowsClock()) return;
        boolean hasClock = backend.settings.usesClock() && backend.gpu.adapter().hasDeviceClock();
        clockRate = hasClock ? CLOCK_MARGIN * findClockRate(library) : 0;
    }

    /**
     * Vulkan gives the clock no unit. Two readings lie outside the time that the host measures
     * between them, so a delay can only make the rate too high, and a timeout late.
     */
    private double findClockRate(Library library) {
        Function kernel = Probe.parse("kernel void probe(global uint *now) { *now = 0; }", library);
        for (Inst inst : kernel.instructions()) {
            if (inst.op() == Op.STORE && Address.spaceOf(inst.operand(0)) == AddressSpace.GLOBAL)
                inst.setOperand(1, DeviceClock.read(Builder.before(inst), ControlBlock.UNIT_BITS));
        }
        try (var probe = new Probe(backend, library, kernel)) {
            int first = probe.run(0)[0];
            long start = System.nanoTime();
            long nanos;
            int passed;
            // A device that went to sleep might stop its clock.
            do {
                nanos = System.nanoTime() - start;
                passed = probe.run(0)[0] - first;
            } while (nanos < CLOCK_NANOS);
            return passed > 0 ? (passed + 1.0) / nanos : 0;
        }
    }

    /** Once it {@link #knowsClock}. */
    Variant.Polling polling() {
        return clockRate > 0 ? Variant.Polling.BY_CLOCK : Variant.Polling.BY_COUNT;
    }

    /** A {@link ControlBlock#ALLOWANCE} that no dispatch uses up in less than this time. */
    int allowance(long nanos) {
        double rate =
                clockRate > 0
                        ? clockRate
                        : MOST_ITERATIONS_PER_NANO / (1 << ControlBlock.UNIT_BITS);
        // The cast saturates, at an allowance that is never exceeded.
        return (int) (Math.ceil(rate * Math.max(0, nanos)) + 1);
    }
}
