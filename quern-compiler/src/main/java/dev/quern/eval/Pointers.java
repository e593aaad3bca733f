package dev.quern.eval;

import dev.quern.ir.Global;
import dev.quern.ir.Module;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;

/**
 * Pointers as they are stored on the devices that run on the host: an allocation's number in the
 * top 16 bits, plus a signed byte offset. Number 0 is the null pointer's, and the module's globals
 * have the numbers from 1, in order.
 */
public final class Pointers {
    public static final int OFFSET_BITS = 48;

    /** The highest allocation number. */
    public static final int MAX_NUMBER = 0xFFFF;

    private Pointers() {}

    public static long of(int number, long offset) {
        return ((long) number << OFFSET_BITS) + offset;
    }

    /** The allocation's number. A negative offset has borrowed from it. */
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
            memory.set(ValueLayout.JAVA_LONG_UNALIGNED, address.at(), of(number, address.offset()));
        }
    }
}
