package dev.quern.eval;

import dev.quern.ir.Global;
import dev.quern.ir.Module;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;

/**
 * The tagged pointers of the cpu and debug devices: an allocation's number in the top 16 bits, plus
 * a signed byte offset. Number 0 is the null pointer's, and the module's globals have the numbers
 * from 1, in order.
 */
public final class Pointers {
    public static final int OFFSET_BITS = 48;

    /** The highest allocation number. */
    public static final int MAX_NUMBER = 0xFFFF;

    /** A pointer's offset is below this in magnitude. */
    public static final long REACH = 1L << (OFFSET_BITS - 1);

    /** The sticky offset of a pointer whose arithmetic has overflowed {@link #REACH}. */
    public static final long LOST = -REACH;

    /**
     * Stands for any scaled index beyond {@link #REACH}. It is 2^64 / phi^2, for the golden ratio
     * phi: its small multiples stay far from 0 modulo 2^64, so sums of it do not wrap back into
     * range.
     */
    public static final long FAR = 0x61C8_8647L << 32;

    private Pointers() {}

    /** The offset of an element, or {@link #FAR}. */
    public static long scale(long index, long size) {
        long limit = indexLimit(size);
        return index >= -limit && index < limit ? index * size : FAR;
    }

    /** How many elements of a size, which is not 0, are within reach in each direction. */
    public static long indexLimit(long size) {
        return Math.abs(REACH / size);
    }

    /** Moves a pointer. No offset takes it to another allocation. */
    static long advance(long pointer, long offset) {
        long moved = offset(pointer) + offset;
        return offset(pointer) != LOST && isInReach(moved)
                ? pointer + offset
                : of(number(pointer), LOST);
    }

    /** An offset as a report gives it: {@code Long.MAX_VALUE} if its true value is lost. */
    public static long reported(long offset) {
        return isInReach(offset) ? offset : Long.MAX_VALUE;
    }

    private static boolean isInReach(long offset) {
        return offset > -REACH && offset < REACH;
    }

    public static long of(int number, long offset) {
        return ((long) number << OFFSET_BITS) + offset;
    }

    /** The allocation's number. This undoes the borrow of a negative offset. */
    public static int number(long pointer) {
        return (int) ((pointer - offset(pointer)) >>> OFFSET_BITS);
    }

    public static long offset(long pointer) {
        return Arithmetic.signed(OFFSET_BITS, pointer);
    }

    /** The number of each of the module's globals. */
    public static Map<Global, Integer> numberGlobals(Module module) {
        var numbers = new IdentityHashMap<Global, Integer>();
        for (Global global : module.globals()) numbers.put(global, numbers.size() + 1);
        return numbers;
    }

    /** Writes a global's initial value into zeroed memory. */
    public static void initialize(
            Global global, MemorySegment memory, Map<Global, Integer> numbers) {
        memory.copyFrom(MemorySegment.ofArray(global.data()));
        for (Global.Address address : global.addresses()) {
            int number = Objects.requireNonNull(numbers.get(address.target()));
            memory.set(
                    ValueLayout.JAVA_LONG_UNALIGNED,
                    address.at(),
                    advance(of(number, 0), address.offset()));
        }
    }
}
