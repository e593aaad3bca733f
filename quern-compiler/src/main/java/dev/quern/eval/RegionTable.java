package dev.quern.eval;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * The regions of shared virtual memory that a launch can reach, as kernels read them. There is an
 * entry for each, in order of address, and an empty one at either end for all other addresses. An
 * entry's allocation number is {@link #FIRST_NUMBER} plus its index.
 */
public record RegionTable(MemorySegment memory) {
    public static final int FIRST_NUMBER = 1 << 12;
    public static final int MOST_REGIONS = 60_000;

    // An entry starts as one of the SIMD back end's table does, with a size for reads and writes.
    private static final long BASE = 0;
    private static final long READ_SIZE = 8;
    private static final long WRITE_SIZE = 16;

    /** What to add to a tagged pointer for its address; 0 in an empty entry. */
    public static final long SHIFT = 32;

    /** The lowest address that is nearer to this region than to the one before. */
    public static final long THRESHOLD = 40;

    /** In the first entry: the index of the last. */
    public static final long LAST = 48;

    public static final long ENTRY_SIZE = 64;

    /** How far beyond the outermost regions an address is still taken for one of theirs. */
    private static final long MARGIN = 1L << 31;

    public static long sizeFor(int regions) {
        return (regions + 2) * ENTRY_SIZE;
    }

    /** Writes the table into zeroed memory. No two regions may touch. */
    public static RegionTable write(List<MemorySegment> regions, MemorySegment memory) {
        long end = 0;
        for (int i = 1; i <= regions.size(); i++) {
            MemorySegment region = regions.get(i - 1);
            long start = region.address();
            MemorySegment entry = memory.asSlice(i * ENTRY_SIZE);
            entry.set(JAVA_LONG, BASE, start);
            entry.set(JAVA_LONG, READ_SIZE, region.byteSize());
            entry.set(JAVA_LONG, WRITE_SIZE, region.byteSize());
            entry.set(JAVA_LONG, SHIFT, start - Pointers.of(FIRST_NUMBER + i, 0));
            entry.set(JAVA_LONG, THRESHOLD, start - Math.min((start - end) / 2, MARGIN));
            end = start + region.byteSize();
        }
        long last = regions.size() + 1L;
        memory.set(JAVA_LONG, last * ENTRY_SIZE + THRESHOLD, end + MARGIN);
        memory.set(JAVA_LONG, LAST, last);
        return new RegionTable(memory);
    }

    /** The tagged pointer to the region at this position in {@link #write}'s list. */
    public static long pointer(int position, long offset) {
        return Pointers.of(FIRST_NUMBER + 1 + position, offset);
    }

    /** What messages call a region. */
    public static String nameOf(long address) {
        return "0x" + Long.toHexString(address);
    }

    /** The address of the region with this allocation number; 0 if there is none. */
    public long address(long number) {
        return field(number, BASE);
    }

    public long size(long number) {
        return field(number, READ_SIZE);
    }

    private long field(long number, long field) {
        long at = (number - FIRST_NUMBER) * ENTRY_SIZE;
        return at >= 0 && at < memory.byteSize() ? memory.get(JAVA_LONG, at + field) : 0;
    }
}
