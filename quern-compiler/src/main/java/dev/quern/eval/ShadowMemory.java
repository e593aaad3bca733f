package dev.quern.eval;

import dev.quern.abi.AddressSpace;
import dev.quern.eval.InterpreterMemory.Part;
import dev.quern.eval.Monitor.Access;
import dev.quern.eval.Monitor.Use;
import dev.quern.ir.AtomicOp;
import dev.quern.ir.Flags;

import org.jspecify.annotations.Nullable;

/**
 * The part of a {@link Shadow} that looks at memory accesses, and moves undefined bits with them.
 */
final class ShadowMemory {
    private final Shadow shadow;
    private final long[] r;
    private final InterpreterMemory values;
    private final UndefinedBytes privateState;
    private final Monitor monitor;

    ShadowMemory(
            Shadow shadow,
            long[] registers,
            InterpreterMemory values,
            long privateSize,
            Monitor monitor) {
        this.shadow = shadow;
        this.r = registers;
        this.values = values;
        this.privateState = new UndefinedBytes(privateSize);
        this.monitor = monitor;
    }

    void forgetPrivate(long start, long end) {
        if (start < end) privateState.forget(start, end);
    }

    /** Looks at an access that is about to happen, and tells whether it may. */
    boolean admits(Step s) {
        try {
            switch (s.kind) {
                case LOAD -> load(s);
                case STORE -> store(s);
                case MEMCPY -> copy(s);
                case MEMSET -> fill(s);
                default -> update(s);
            }
            return true;
        } catch (MemoryFault fault) {
            monitor.badAccess(fault);
            int results = s.kind == Step.Kind.MEMCPY || s.source.type().isVoid() ? 0 : s.lanes;
            for (int lane = 0; lane < results; lane++) {
                r[s.to + lane] = 0;
                shadow.set(s.to + lane, 0, null);
            }
            return false;
        }
    }

    private void load(Step s) {
        int size = laneSize(s);
        Part part = values.toleratedPart(s, r[s.a], (long) size * s.lanes, size);
        if (part == null) {
            load(s, reach(s, s.a, (long) size * s.lanes, false), 0, s.lanes);
            return;
        }
        shadow.use(s.a, Use.ADDRESS);
        for (int lane = 0; lane < s.lanes; lane++) shadow.set(s.to + lane, 0, null);
        if (part.size() == 0) return;
        Allocation allocation = values.check(r[s.a] + part.skipped(), part.size(), false);
        load(s, allocation, (int) part.skipped() / size, (int) part.size() / size);
    }

    private void load(Step s, Allocation allocation, int firstLane, int lanes) {
        int size = laneSize(s);
        long pointer = r[s.a] + (long) firstLane * size;
        if (isShared(allocation)) {
            Access access = s.source.has(Flags.ATOMIC) ? Access.ATOMIC_READ : Access.READ;
            monitor.sharedAccess(allocation, pointer, (long) size * lanes, access, s.source);
        }
        UndefinedBytes state = stateOf(allocation, pointer);
        long at = place(allocation, pointer);
        for (int lane = firstLane; lane < firstLane + lanes; lane++, at += size) {
            long bits = state == null ? 0 : state.get(at, size) & Arithmetic.mask(s.bits);
            String origin =
                    state == null || bits == 0 ? null : state.origin(at, size, allocation.name());
            shadow.set(s.to + lane, bits, origin);
        }
    }

    private void store(Step s) {
        int size = laneSize(s);
        long pointer = r[s.a];
        Allocation allocation = reach(s, s.a, (long) size * s.lanes, true);
        if (isShared(allocation)) {
            Access access =
                    s.source.has(Flags.ATOMIC)
                            ? Access.ATOMIC_WRITE
                            : write(values.holds(pointer, s.bits, s.lanes, r, s.b));
            monitor.sharedAccess(allocation, pointer, (long) size * s.lanes, access, s.source);
        }
        put(s, allocation, s.b);
    }

    /** Moves the undefined bits of the registers from {@code first} to where a step writes. */
    private void put(Step s, Allocation allocation, int first) {
        int size = laneSize(s);
        UndefinedBytes state = stateOf(allocation, r[s.a]);
        long any = 0;
        for (int lane = 0; lane < s.lanes; lane++) {
            long bits = shadow.undefined(first + lane);
            any |= bits;
            if (state == null) continue;
            long at = place(allocation, r[s.a]) + (long) lane * size;
            state.set(at, size, bits, shadow.origin(first + lane, 1));
        }
        if (state != null || any == 0) return;
        var bytes = new byte[size * s.lanes];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) (shadow.undefined(first + i / size) >> (8 * (i % size)));
        }
        monitor.undefinedResult(
                allocation, r[s.a], bytes, false, Shadow.named(shadow.origin(first, s.lanes)));
    }

    private void update(Step s) {
        int size = laneSize(s);
        long pointer = r[s.a];
        Allocation allocation = reach(s, s.a, size, true);
        if (isShared(allocation))
            monitor.sharedAccess(allocation, pointer, size, Access.ATOMIC_WRITE, s.source);
        UndefinedBytes state = stateOf(allocation, pointer);
        long at = place(allocation, pointer);
        long old = state == null ? 0 : state.get(at, size);
        String origin =
                state == null || old == 0 ? null : state.origin(at, size, allocation.name());
        boolean compares = s.kind == Step.Kind.CMPXCHG;
        if (compares) shadow.use(s.b, Use.BRANCH);
        boolean replaces = !compares && s.source.atomicOp() == AtomicOp.XCHG;
        if (old == 0 || replaces) put(s, allocation, compares ? s.c : s.b);
        shadow.set(s.to, old, origin);
    }

    private void copy(Step s) {
        long to = r[s.a];
        long from = r[s.b];
        long size = r[s.c];
        if (size == 0) return;
        Part part = values.toleratedPart(s, from, size, 1);
        if (part == null) {
            copy(s, reach(s, s.b, size, false), reach(s, s.a, size, true), new Part(0, size));
            return;
        }
        shadow.use(s.b, Use.ADDRESS);
        Allocation target = reach(s, s.a, size, true);
        long end = part.skipped() + part.size();
        if (part.size() > 0)
            copy(s, values.check(from + part.skipped(), part.size(), false), target, part);
        if (part.skipped() > 0) fill(s, target, to, (byte) 0, part.skipped());
        if (end < size) fill(s, target, to + end, (byte) 0, size - end);
    }

    private void copy(Step s, Allocation source, Allocation target, Part part) {
        long to = r[s.a] + part.skipped();
        long from = r[s.b] + part.skipped();
        long size = part.size();
        if (isShared(source)) monitor.sharedAccess(source, from, size, Access.READ, s.source);
        if (isShared(target))
            monitor.sharedAccess(
                    target, to, size, write(values.areEqual(to, from, size)), s.source);
        UndefinedBytes sourceState = stateOf(source, from);
        UndefinedBytes targetState = stateOf(target, to);
        byte[] bits = sourceState == null ? null : sourceState.copy(place(source, from), size);
        if (sourceState == null || bits == null) {
            if (targetState != null) targetState.define(place(target, to), size);
            return;
        }
        String origin = sourceState.origin(place(source, from), size, source.name());
        if (targetState != null) targetState.paste(place(target, to), bits, origin);
        else monitor.undefinedResult(target, to, bits, true, Shadow.named(origin));
    }

    private void fill(Step s) {
        long size = r[s.c];
        if (size != 0) fill(s, reach(s, s.a, size, true), r[s.a], (byte) r[s.b], size);
    }

    private void fill(Step s, Allocation target, long to, byte value, long size) {
        if (isShared(target)) {
            monitor.sharedAccess(
                    target, to, size, write(values.isFilled(to, value, size)), s.source);
        }
        UndefinedBytes state = stateOf(target, to);
        if (state != null) state.define(place(target, to), size);
    }

    /** The allocation that a register points into, once the address has been checked. */
    private Allocation reach(Step s, int register, long size, boolean isWrite) {
        long pointer = r[register];
        shadow.use(register, Use.ADDRESS);
        Allocation allocation = values.check(pointer, size, isWrite);
        if (s.alignment > 1 && (pointer & (s.alignment - 1)) != 0) {
            monitor.misaligned(allocation, pointer, s.alignment, isWrite);
        }
        return allocation;
    }

    /** Null for global and constant memory, which is always defined. */
    private @Nullable UndefinedBytes stateOf(Allocation allocation, long pointer) {
        if (allocation.space() == AddressSpace.PRIVATE) return privateState;
        return allocation.space() == AddressSpace.LOCAL
                ? monitor.localState(allocation, pointer)
                : null;
    }

    private static boolean isShared(Allocation allocation) {
        return allocation.space() != AddressSpace.PRIVATE && !allocation.isReadOnly();
    }

    private static Access write(boolean changesNothing) {
        return changesNothing ? Access.REWRITE : Access.WRITE;
    }

    private static long place(Allocation allocation, long pointer) {
        return allocation.start() + Pointers.offset(pointer);
    }

    private static int laneSize(Step s) {
        return (s.bits + 7) >> 3;
    }
}
