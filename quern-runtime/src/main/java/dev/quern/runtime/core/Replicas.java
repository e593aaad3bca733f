package dev.quern.runtime.core;

import dev.quern.runtime.spi.HostStorage;
import dev.quern.runtime.spi.Storage;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;

/**
 * The copies of one allocation on the devices of a context. Devices that work in host memory share
 * a copy. Validity is kept by range, so that devices can write different parts at the same time.
 */
final class Replicas {
    static final int MOST_DEVICES = Long.SIZE;

    private static final int CHUNK = 1 << 20;

    /** What a command does to a range. */
    enum Use {
        READ,
        /** It may write, so the other copies go out of date. */
        UPDATE,
        /** It does not need the present contents either. */
        REPLACE
    }

    private final List<OpenDevice> devices;
    private final @Nullable Storage[] copies;

    /** By the start of each range: a bit for each copy that is up to date there. */
    private final TreeMap<Long, Long> valid = new TreeMap<>();

    Replicas(List<OpenDevice> devices, Storage first) {
        this.devices = devices;
        copies = new Storage[devices.size()];
        copies[0] = first;
        // Every copy starts as zeros, so all agree until the first write.
        valid.put(0L, -1L);
    }

    private int indexOf(OpenDevice device) {
        if (!device.backend().usesHostMemory()) return devices.indexOf(device);
        int first = 0;
        while (!devices.get(first).backend().usesHostMemory()) first++;
        return first;
    }

    private Storage copy(int index) {
        Storage copy = copies[index];
        if (copy == null) {
            copy = devices.get(index).allocate(copy(0).size());
            copies[index] = copy;
        }
        return copy;
    }

    synchronized Storage storageOn(OpenDevice device) {
        return copy(indexOf(device));
    }

    synchronized Storage acquire(OpenDevice device, long offset, long size, Use use) {
        int index = indexOf(device);
        Storage target = copy(index);
        if (size == 0) return target;
        long bit = 1L << index;
        long end = offset + size;
        splitAt(offset);
        splitAt(end);
        for (long at = offset; at < end && use != Use.REPLACE; ) {
            long next = Objects.requireNonNull(valid.higherKey(at));
            long holders = holdersAt(at);
            if ((holders & bit) == 0)
                move(copy(Long.numberOfTrailingZeros(holders)), target, at, next - at);
            valid.put(at, holders | bit);
            at = next;
        }
        if (use != Use.READ) {
            valid.subMap(offset, end).clear();
            valid.put(offset, bit);
        }
        joinAt(end);
        joinAt(offset);
        return target;
    }

    private long holdersAt(long offset) {
        return Objects.requireNonNull(valid.floorEntry(offset)).getValue();
    }

    private void splitAt(long offset) {
        valid.put(offset, holdersAt(offset));
    }

    private void joinAt(long offset) {
        if (offset > 0 && holdersAt(offset - 1) == holdersAt(offset)) valid.remove(offset);
    }

    private static void move(Storage from, Storage to, long offset, long size) {
        if (from instanceof HostStorage || to instanceof HostStorage) {
            from.copyTo(offset, to, offset, size);
            return;
        }
        MemorySegment chunk = MemorySegment.ofArray(new byte[(int) Math.min(size, CHUNK)]);
        for (long done = 0; done < size; done += CHUNK) {
            MemorySegment part = chunk.asSlice(0, Math.min(CHUNK, size - done));
            from.read(offset + done, part);
            to.write(offset + done, part);
        }
    }

    synchronized void free() {
        for (Storage copy : copies) {
            if (copy != null) copy.free();
        }
    }
}
