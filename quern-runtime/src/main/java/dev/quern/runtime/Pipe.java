package dev.quern.runtime;

import dev.quern.runtime.spi.Storage;
import dev.quern.transform.lower.pipe.Ring;

import java.lang.foreign.MemorySegment;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.ToIntFunction;

/**
 * A queue of packets of one size, which kernels take as a {@code pipe} parameter.
 *
 * <p>A launch uses one end of a pipe, and has the pipe to itself: other launches and this class's
 * methods wait for it. So a consumer sees the packets of the producers that have finished.
 */
public final class Pipe extends Resource {
    private final Storage storage;
    private final int packetSize;
    private final int capacity;
    private final long serial;
    private final ReentrantLock turn = new ReentrantLock();

    Pipe(Device device, Storage storage, int packetSize, int capacity, long serial) {
        super(device, "pipe");
        this.storage = storage;
        this.packetSize = packetSize;
        this.capacity = capacity;
        this.serial = serial;
        claim(storage.size() + MemoryPressure.BLOCK, storage::free);
        store(new Ring(0, 0, capacity));
    }

    /** The bytes of one packet. */
    public int packetSize() {
        return packetSize;
    }

    /** The most packets that the pipe can hold. */
    public int capacity() {
        return capacity;
    }

    /** The packets that it holds now. */
    public int count() {
        return inTurn(Ring::count);
    }

    /** Appends as many of the segment's packets as there is room for, and returns how many. */
    public int write(MemorySegment packets) {
        long offered = packetsIn(packets);
        return inTurn(ring -> {
            int count = (int) Math.min(offered, capacity - ring.count());
            transfer(ring.tail(), count, packets, storage::write);
            store(new Ring(ring.head(), ring.tail() + count, capacity));
            return count;
        });
    }

    /** Removes the oldest packets, as many as the segment has room for, and returns how many. */
    public int read(MemorySegment packets) {
        long wanted = packetsIn(packets);
        return inTurn(ring -> {
            int count = (int) Math.min(wanted, ring.count());
            transfer(ring.head(), count, packets, storage::read);
            store(new Ring(ring.head() + count, ring.tail(), capacity));
            return count;
        });
    }

    private long packetsIn(MemorySegment segment) {
        if (segment.byteSize() % packetSize == 0) return segment.byteSize() / packetSize;
        throw new ArgumentException(
                segment.byteSize()
                        + " bytes are no whole number of "
                        + packetSize
                        + "-byte packets");
    }

    private interface Transfer {
        void at(long offset, MemorySegment host);
    }

    /** Copies a run of packets, in two pieces if it wraps round. */
    private void transfer(int number, int count, MemorySegment host, Transfer copy) {
        long slot = number % capacity;
        long straight = Math.min(count, capacity - slot) * packetSize;
        copy.at(Ring.HEADER_BYTES + slot * packetSize, host.asSlice(0, straight));
        copy.at(Ring.HEADER_BYTES, host.asSlice(straight, (long) count * packetSize - straight));
    }

    private int inTurn(ToIntFunction<Ring> action) {
        enter();
        turn.lock();
        try {
            return action.applyAsInt(load());
        } finally {
            turn.unlock();
            leave();
        }
    }

    /** Waits for the pipe and readies it for a launch, which {@link #endLaunch} must follow. */
    void beginLaunch() throws InterruptedException {
        turn.lockInterruptibly();
        store(load());
    }

    void endLaunch() {
        turn.unlock();
    }

    /** Launches take their pipes in this order, so that no two wait for each other. */
    long serial() {
        return serial;
    }

    private Ring load() {
        var words = new int[2];
        storage.read(0, MemorySegment.ofArray(words));
        return Ring.of(words, capacity);
    }

    private void store(Ring ring) {
        storage.write(0, MemorySegment.ofArray(ring.words()));
    }

    Storage storage() {
        return storage;
    }

    @Override
    public String toString() {
        return "Pipe[" + capacity + " packets of " + packetSize + " bytes]";
    }
}
