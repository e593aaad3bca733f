package dev.quern.cpu;

import dev.quern.abi.AddressSpace;
import dev.quern.back.simd.plan.Variant;
import dev.quern.ir.AtomicOp;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.Type;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.util.ArrayDeque;

/**
 * Buffers that a kernel only adds to, such as a histogram. No work-item can see their contents, so
 * each thread updates a copy of its own without atomics, and merges that when it is done.
 */
final class PrivatisedCounters {
    private static final VarHandle INTS = ValueLayout.JAVA_INT.varHandle();
    private static final VarHandle LONGS = ValueLayout.JAVA_LONG.varHandle();

    private PrivatisedCounters() {}

    /** How a kernel updates the counters at a parameter; null if it does anything else with it. */
    static Variant.@Nullable Counters of(Param param) {
        if (!param.type().equals(Type.pointer(AddressSpace.GLOBAL))) return null;
        Variant.Counters found = null;
        var pending = new ArrayDeque<>(param.users());
        while (!pending.isEmpty()) {
            Inst inst = pending.pop();
            if (inst.op() == Op.PTRADD || inst.op() == Op.ADDRSPACECAST) {
                pending.addAll(inst.users());
                continue;
            }
            if (inst.op() != Op.ATOMIC_RMW
                    || inst.useCount() > 0
                    || !inst.type().isInteger()
                    || inst.type().bits() < 32
                    || inst.atomicOp() == AtomicOp.XCHG) return null;
            var counters =
                    new Variant.Counters(
                            inst.atomicOp() == AtomicOp.SUB ? AtomicOp.ADD : inst.atomicOp(),
                            inst.type().bits() / 8);
            if (found != null && !found.equals(counters)) return null;
            found = counters;
        }
        return found;
    }

    /** Fills a thread's copy with the value that changes nothing. */
    static void clear(Variant.Counters counters, MemorySegment copy) {
        long identity = identity(counters);
        copy.fill((byte) identity);
        if (identity == 0 || identity == -1) return;
        for (long at = 0;
                at + counters.elementSize() <= copy.byteSize();
                at += counters.elementSize()) {
            if (counters.elementSize() == Integer.BYTES)
                copy.set(ValueLayout.JAVA_INT, at, (int) identity);
            else copy.set(ValueLayout.JAVA_LONG, at, identity);
        }
    }

    private static long identity(Variant.Counters counters) {
        long least = -1L << (8 * counters.elementSize() - 1);
        return switch (counters.operation()) {
            case AND, UMIN -> -1;
            case MIN -> ~least;
            case MAX -> least;
            default -> 0;
        };
    }

    /**
     * Updates the buffer with a thread's copy. Other threads and launches may be doing the same.
     */
    static void merge(Variant.Counters counters, MemorySegment copy, MemorySegment buffer) {
        long identity = identity(counters);
        boolean narrow = counters.elementSize() == Integer.BYTES;
        for (long at = 0;
                at + counters.elementSize() <= copy.byteSize();
                at += counters.elementSize()) {
            long value = read(copy, at, narrow);
            for (boolean done = value == identity; !done; ) {
                long old = read(buffer, at, narrow);
                long updated = combine(counters.operation(), old, value);
                done =
                        updated == old
                                || (narrow
                                        ? INTS.compareAndSet(buffer, at, (int) old, (int) updated)
                                        : LONGS.compareAndSet(buffer, at, old, updated));
            }
        }
    }

    /** Extending the sign keeps both the signed and the unsigned order. */
    private static long read(MemorySegment memory, long at, boolean narrow) {
        return narrow
                ? memory.get(ValueLayout.JAVA_INT, at)
                : memory.get(ValueLayout.JAVA_LONG, at);
    }

    private static long combine(AtomicOp operation, long a, long b) {
        return switch (operation) {
            case AND -> a & b;
            case OR -> a | b;
            case XOR -> a ^ b;
            case MIN -> Math.min(a, b);
            case MAX -> Math.max(a, b);
            case UMIN -> Long.compareUnsigned(a, b) < 0 ? a : b;
            case UMAX -> Long.compareUnsigned(a, b) > 0 ? a : b;
            default -> a + b;
        };
    }
}
