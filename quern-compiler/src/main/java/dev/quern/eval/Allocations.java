package dev.quern.eval;

import dev.quern.abi.AddressSpace;
import dev.quern.ir.Global;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** The allocations of a launch, by number. */
public final class Allocations {
    private @Nullable Allocation[] table;
    private int count;

    /** A table that keeps number 0 for null and the next ones for the globals. */
    Allocations(int globals) {
        count = 1 + globals;
        table = new Allocation[count];
    }

    Allocations copy() {
        var copy = new Allocations(count - 1);
        copy.table = table.clone();
        return copy;
    }

    /** Gives an allocation the next number, and returns a pointer to its start. */
    public long add(Allocation allocation) {
        if (count == table.length) table = Arrays.copyOf(table, 2 * count);
        table[count] = allocation;
        return Pointers.of(count++, 0);
    }

    /** Gives an allocation a number beyond all that are taken. */
    public void add(int number, Allocation allocation) {
        if (number < count) throw new IllegalArgumentException("number " + number + " is taken");
        if (number >= table.length) table = Arrays.copyOf(table, 2 * number);
        table[number] = allocation;
        count = number + 1;
    }

    /** How many numbers are taken. */
    public int count() {
        return count;
    }

    void place(Global global, int number, MemorySegment memory) {
        boolean readOnly = global.isReadOnly() || global.space() == AddressSpace.CONSTANT;
        String name = global.sourceName();
        table[number] =
                new Allocation(
                        name, false, global.space(), readOnly, memory, 0, global.size(), null);
    }

    /** The allocation that a pointer belongs to, or null. */
    @Nullable Allocation of(long pointer) {
        int number = Pointers.number(pointer);
        return number < table.length ? table[number] : null;
    }
}
