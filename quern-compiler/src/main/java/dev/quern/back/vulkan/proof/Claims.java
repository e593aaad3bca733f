package dev.quern.back.vulkan.proof;

import dev.quern.analysis.Affine;
import dev.quern.analysis.IntRange;
import dev.quern.analysis.PointerOrigins;
import dev.quern.back.vulkan.model.BoundsChecks;
import dev.quern.back.vulkan.proof.LaunchFacts.Kind;
import dev.quern.ir.Function;
import dev.quern.ir.Global;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.Value;
import dev.quern.transform.legalize.GuardOffsets;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Decides what is claimed of an instruction: that an access is in bounds and aligned, or that a
 * {@code SCALE} needs no guard.
 */
final class Claims {
    /** No memory is this large, and sums of smaller offsets cannot overflow. */
    private static final double FAR = 0x1p48;

    /**
     * The bytes around a pointer that are sure to be its own.
     *
     * @param low the offset of the first, which is negative if the pointer is inside
     * @param high the offset past the last
     * @param zeros how many low bits of the pointer are sure to be clear
     */
    private record Room(long low, long high, int zeros, boolean isWritable) {
        static final Room NONE = new Room(0, 0, 0, false);

        static Room of(long size, boolean isWritable) {
            return new Room(0, size, Long.SIZE, isWritable);
        }

        Room movedBy(IntRange offset) {
            if (offset.magnitude() >= FAR || low >= high) return NONE;
            return new Room(
                    low - offset.min(),
                    high - offset.max(),
                    Math.min(zeros, offset.trailingZeros()),
                    isWritable);
        }

        Room meet(Room other) {
            return new Room(
                    Math.max(low, other.low),
                    Math.min(high, other.high),
                    Math.min(zeros, other.zeros),
                    isWritable && other.isWritable);
        }
    }

    private final LaunchRanges ranges;
    private final Map<Function, PointerOrigins> origins = new HashMap<>();
    private final Map<Param, Room> parameters = new HashMap<>();

    Claims(LaunchRanges ranges) {
        this.ranges = ranges;
    }

    static boolean isAccess(Inst inst) {
        return inst.is(Op.LOAD)
                || inst.is(Op.STORE)
                || inst.is(Op.ATOMIC_RMW)
                || inst.is(Op.CMPXCHG);
    }

    /** Which of these hold in a launch. */
    BitSet prove(List<Inst> claims, LaunchFacts launch) {
        ranges.assume(launch);
        parameters.clear();
        var proven = new BitSet();
        for (int i = 0; i < claims.size(); i++) proven.set(i, holds(claims.get(i)));
        return proven;
    }

    /** The facts that the last call of {@link #prove} read. */
    Premises premises() {
        return ranges.premises();
    }

    private boolean holds(Inst claim) {
        if (claim.is(Op.SCALE))
            return GuardOffsets.isInReach(
                    ranges.at(claim.operand(0), claim), Affine.factorOf(claim));
        Room room = roomAt(claim.operand(0), claim);
        return room.low <= 0
                && room.high >= sizeOf(claim)
                && room.zeros >= Integer.numberOfTrailingZeros(alignmentOf(claim))
                && (room.isWritable || claim.is(Op.LOAD));
    }

    static int sizeOf(Inst access) {
        return access.accessType().storeSize(access.parent().function().module().pointerBits());
    }

    /** The most that a check of an access could ask for. */
    static int alignmentOf(Inst access) {
        return BoundsChecks.alignment(access, sizeOf(access), BoundsChecks.WIDEST_ELEMENT);
    }

    private Room roomAt(Value pointer, Inst user) {
        Function fn = user.parent().function();
        Value origin = origins.computeIfAbsent(fn, PointerOrigins::new).of(pointer);
        Room room = roomOf(origin);
        return room.low >= room.high ? Room.NONE : room.movedBy(ranges.at(pointer, user));
    }

    private Room roomOf(Value origin) {
        if (origin instanceof Global global) return Room.of(global.size(), !global.isReadOnly());
        if (origin.is(Op.ALLOCA)) return Room.of(((Inst) origin).size(), true);
        if (!(origin instanceof Param param)) return Room.NONE;
        Room room = parameters.get(param);
        if (room != null) return room;
        room = ranges.callsOf(param).isEmpty() ? ofArgument(param) : passedTo(param);
        parameters.put(param, room);
        return room;
    }

    private Room ofArgument(Param param) {
        long start = ranges.fact(Kind.START, param.index());
        long size = ranges.fact(Kind.SIZE, param.index());
        if (start == LaunchFacts.UNKNOWN || size == LaunchFacts.UNKNOWN) return Room.NONE;
        return new Room(start, start + size, Long.SIZE, true);
    }

    private Room passedTo(Param param) {
        Room room = null;
        for (Inst call : ranges.callsOf(param)) {
            Room passed = roomAt(call.operand(param.index()), call);
            room = room == null ? passed : room.meet(passed);
            if (room.low >= room.high) break;
        }
        return Objects.requireNonNull(room);
    }
}
