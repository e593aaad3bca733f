package dev.quern.driver.api;

import dev.quern.driver.abi.Pointers;
import dev.quern.driver.abi.Refusal;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.Arena;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Predicate;

/**
 * The addresses that stand for objects. The loader reads the dispatch table through any handle,
 * even a released one, so their memory is never freed. Nothing is read through an unknown address.
 */
final class Handles {
    /** The dispatch table, and the loader's own pointer of ICD 2. */
    private static final int SLOT_BYTES = 2 * Long.BYTES;

    /** How many released handles wait before one is used again, so that a stale one is noticed. */
    private static final int RESTING = 1024;

    private static final int FIRST_CHUNK = 2 * RESTING;

    /** One address, and the object that has it now. */
    static final class Slot {
        final long address;
        private volatile @Nullable ClObject object;

        private Slot(long address) {
            this.address = address;
        }
    }

    /** Neighbouring slots. Each chunk is twice the one before, so a search is short. */
    private static final class Chunk {
        final long start;
        final @Nullable Slot[] slots;
        int used;

        Chunk(int size) {
            start = Arena.global().allocate((long) size * SLOT_BYTES, SLOT_BYTES).address();
            slots = new Slot[size];
        }
    }

    private static volatile Chunk[] chunks = {new Chunk(FIRST_CHUNK)};
    private static final Deque<Slot> RELEASED = new ArrayDeque<>();

    private Handles() {}

    static synchronized Slot add(ClObject object) {
        Slot slot = RELEASED.size() > RESTING ? RELEASED.removeFirst() : newSlot();
        slot.object = object;
        return slot;
    }

    private static Slot newSlot() {
        Chunk last = chunks[chunks.length - 1];
        if (last.used == last.slots.length) {
            last = new Chunk(2 * last.slots.length);
            var more = new Chunk[chunks.length + 1];
            System.arraycopy(chunks, 0, more, 0, chunks.length);
            more[chunks.length] = last;
            chunks = more;
        }
        var slot = new Slot(last.start + (long) last.used * SLOT_BYTES);
        Pointers.putWord(slot.address, Pointers.getWord(Platform.handle(), 0));
        Pointers.putWord(slot.address + Long.BYTES, Pointers.getWord(Platform.handle(), 1));
        last.slots[last.used++] = slot;
        return slot;
    }

    static synchronized void remove(Slot slot) {
        slot.object = null;
        RELEASED.addLast(slot);
    }

    /** The live object that has this handle, or null. */
    static @Nullable ClObject find(long handle) {
        if (handle % SLOT_BYTES != 0) return null;
        for (Chunk chunk : chunks) {
            long index = (handle - chunk.start) / SLOT_BYTES;
            if (index < 0 || index >= chunk.slots.length) continue;
            Slot slot = chunk.slots[(int) index];
            return slot == null ? null : slot.object;
        }
        return null;
    }

    /** The refusal of a handle that is no live object of the kind that is wanted. */
    static Refusal invalid(int status, long handle, String kind) {
        return new Refusal(status, "0x" + Long.toHexString(handle) + " is no live " + kind);
    }

    /** Whether any live object meets a condition. This looks at all of them. */
    static synchronized boolean any(Predicate<ClObject> condition) {
        for (Chunk chunk : chunks) {
            for (Slot slot : chunk.slots) {
                ClObject object = slot == null ? null : slot.object;
                if (object != null && condition.test(object)) return true;
            }
        }
        return false;
    }
}
