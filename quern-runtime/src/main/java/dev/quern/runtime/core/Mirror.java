package dev.quern.runtime.core;

import dev.quern.runtime.spi.HostStorage;
import dev.quern.runtime.spi.Storage;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.TreeMap;

/**
 * A copy of host memory for kernels that cannot work on the memory itself.
 *
 * <p>A snapshot tells which side has changed a byte since the two last agreed, and only changed
 * bytes cross. So nothing undoes what the host or another device writes to the bytes between them.
 */
final class Mirror {
    private static final long CHUNK = 1 << 20;
    private static final ValueLayout.OfInt INT = ValueLayout.JAVA_INT_UNALIGNED;
    private static final ValueLayout.OfLong WORD =
            ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

    private final Storage copy;
    private final HostStorage snapshot;
    private final long origin;

    /** The end of each loaded range by its start. They are disjoint; the rest holds anything. */
    private final TreeMap<Long, Long> loaded = new TreeMap<>();

    /** Whether a changed byte shows that all of its int was written, which is quicker to store. */
    private boolean changesByInts = true;

    /** {@code origin} is the address, or the offset in an array, of the copy's first byte. */
    Mirror(Storage copy, long origin) {
        this.copy = copy;
        this.origin = origin;
        snapshot = HostStorage.allocateUnset(copy.size());
    }

    /** The part of the copy that stands for a segment. */
    Storage viewOf(MemorySegment host) {
        if (host.byteSize() == copy.size()) return copy;
        return copy.slice(host.address() - origin, host.byteSize());
    }

    /**
     * Brings in what the host has changed. Kernels may be at work on what is loaded already.
     *
     * @param writesWholeInts what {@link StoreWidths} says of the kernel that is to run
     */
    synchronized void load(MemorySegment host, boolean writesWholeInts) {
        long start = host.address() - origin;
        changesByInts &= writesWholeInts && (start | host.byteSize()) % Integer.BYTES == 0;
        long end = start + host.byteSize();
        for (long at = start; at < end; ) {
            Map.Entry<Long, Long> before = loaded.floorEntry(at);
            boolean isLoaded = before != null && before.getValue() > at;
            Long edge = before != null && isLoaded ? before.getValue() : loaded.higherKey(at);
            long size = (edge == null ? end : Math.min(edge, end)) - at;
            MemorySegment part = host.asSlice(at - start, size);
            if (isLoaded) refresh(at, part);
            else fill(at, part);
            at += size;
        }
    }

    private void fill(long at, MemorySegment host) {
        copy.write(at, snapshot.segment().asSlice(at, host.byteSize()).copyFrom(host));
        loaded.put(at, at + host.byteSize());
    }

    private void refresh(long at, MemorySegment host) {
        long size = host.byteSize();
        MemorySegment known = snapshot.segment().asSlice(at, size);
        for (long start = nextChange(host, known, 0); start < size; ) {
            long end = start;
            for (byte now; end < size && (now = byteAt(host, end)) != byteAt(known, end); end++) {
                known.set(ValueLayout.JAVA_BYTE, end, now);
            }
            copy.write(at + start, known.asSlice(start, end - start));
            start = nextChange(host, known, end);
        }
    }

    /** Gives the host what kernels have changed in a loaded segment. */
    synchronized void store(MemorySegment host) {
        long start = host.address() - origin;
        MemorySegment chunk =
                MemorySegment.ofArray(new byte[(int) Math.min(CHUNK, host.byteSize())]);
        for (long done = 0; done < host.byteSize(); done += CHUNK) {
            long size = Math.min(CHUNK, host.byteSize() - done);
            MemorySegment now = chunk.asSlice(0, size);
            MemorySegment known = snapshot.segment().asSlice(start + done, size);
            copy.read(start + done, now);
            long first = nextChange(now, known, 0);
            if (first == size) continue;
            if (changesByInts)
                storeInts(now, known, host.asSlice(done, size), first & -Integer.BYTES);
            else storeBytes(now, known, host.asSlice(done, size), first);
            known.copyFrom(now);
        }
    }

    private static void storeInts(
            MemorySegment now, MemorySegment known, MemorySegment host, long first) {
        for (long at = first; at < now.byteSize(); at += Integer.BYTES) {
            int value = now.get(INT, at);
            if (value != known.get(INT, at)) host.set(INT, at, value);
        }
    }

    private static void storeBytes(
            MemorySegment now, MemorySegment known, MemorySegment host, long first) {
        long at = first;
        for (; at <= now.byteSize() - Long.BYTES; at += Long.BYTES) {
            long word = now.get(WORD, at);
            long changes = word ^ known.get(WORD, at);
            if (!hasZeroByte(changes)) {
                host.set(WORD, at, word);
                continue;
            }
            while (changes != 0) {
                int shift = Long.numberOfTrailingZeros(changes) & -Byte.SIZE;
                host.set(ValueLayout.JAVA_BYTE, at + shift / Byte.SIZE, (byte) (word >>> shift));
                changes &= ~(0xffL << shift);
            }
        }
        for (; at < now.byteSize(); at++) {
            if (byteAt(now, at) != byteAt(known, at))
                host.set(ValueLayout.JAVA_BYTE, at, byteAt(now, at));
        }
    }

    private static boolean hasZeroByte(long word) {
        return ((word - 0x0101010101010101L) & ~word & 0x8080808080808080L) != 0;
    }

    /** The first offset from {@code start} on at which two segments differ, or else their size. */
    private static long nextChange(MemorySegment one, MemorySegment other, long start) {
        long size = one.byteSize();
        long distance = MemorySegment.mismatch(one, start, size, other, start, size);
        return distance < 0 ? size : start + distance;
    }

    private static byte byteAt(MemorySegment segment, long offset) {
        return segment.get(ValueLayout.JAVA_BYTE, offset);
    }

    /** Frees the snapshot. The copy is its maker's to free. */
    void close() {
        snapshot.free();
    }
}
