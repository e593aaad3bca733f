package dev.quern.runtime.core;

import dev.quern.runtime.spi.BackendInfo;
import dev.quern.runtime.spi.CodedException;
import dev.quern.runtime.spi.ErrorCode;
import dev.quern.runtime.spi.Storage;
import dev.quern.transform.lower.pipe.Ring;

import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.ToIntFunction;

/** An OpenCL pipe. A launch has it to itself: other launches and the host wait for their turn. */
public final class PacketPipe implements KernelArgument {
    private static final AtomicLong MADE = new AtomicLong();

    private final MemoryView memory;
    private final int packetSize;
    private final int capacity;
    private final long serial = MADE.incrementAndGet();
    private final Lock turn = new ReentrantLock();

    /** An empty pipe. The caller has a reference to its {@link #allocation}. */
    public PacketPipe(Context context, int packetSize, int capacity) {
        BackendInfo info = context.devices().getFirst().info();
        if (context.devices().stream().noneMatch(each -> each.info().features().hasPipes())) {
            throw new CodedException(
                    ErrorCode.NO_SUCH_FEATURE, "device '" + info.name() + "' has no pipes");
        }
        if (packetSize < 1 || capacity < 1 || capacity > Ring.MAX_CAPACITY) {
            throw new CodedException(
                    ErrorCode.INVALID_PIPE_SIZE,
                    "a pipe holds 1 to %s packets of at least a byte, not %s of %s bytes"
                            .formatted(Ring.MAX_CAPACITY, capacity, packetSize));
        }
        this.packetSize = packetSize;
        this.capacity = capacity;
        memory = context.allocate(Ring.HEADER_BYTES + (long) packetSize * capacity);
        store(storage(), new Ring(0, 0, capacity));
    }

    public Allocation allocation() {
        return memory.allocation();
    }

    public int packetSize() {
        return packetSize;
    }

    public int capacity() {
        return capacity;
    }

    /** The packets that it holds now. */
    public int count() {
        return inTurn(storage -> load(storage).count());
    }

    /** Appends as many of the segment's packets as there is room for, and returns how many. */
    public int write(MemorySegment packets) {
        long offered = packetsIn(packets);
        return inTurn(storage -> {
            Ring ring = load(storage);
            int count = (int) Math.min(offered, capacity - ring.count());
            transfer(ring.tail(), count, packets, storage::write);
            store(storage, new Ring(ring.head(), ring.tail() + count, capacity));
            return count;
        });
    }

    /** Removes the oldest packets, as many as the segment has room for, and returns how many. */
    public int read(MemorySegment packets) {
        long wanted = packetsIn(packets);
        return inTurn(storage -> {
            Ring ring = load(storage);
            int count = (int) Math.min(wanted, ring.count());
            transfer(ring.head(), count, packets, storage::read);
            store(storage, new Ring(ring.head() + count, ring.tail(), capacity));
            return count;
        });
    }

    private long packetsIn(MemorySegment segment) {
        if (segment.byteSize() % packetSize == 0) return segment.byteSize() / packetSize;
        throw new CodedException(
                ErrorCode.INVALID_VALUE,
                segment.byteSize()
                        + " bytes are no whole number of "
                        + packetSize
                        + "-byte packets");
    }

    private interface Mover {
        void at(long offset, MemorySegment host);
    }

    /** Copies a run of packets, in two pieces if it wraps round. */
    private void transfer(int number, int count, MemorySegment host, Mover copy) {
        long slot = number % capacity;
        long straight = Math.min(count, capacity - slot) * packetSize;
        copy.at(Ring.HEADER_BYTES + slot * packetSize, host.asSlice(0, straight));
        copy.at(Ring.HEADER_BYTES, host.asSlice(straight, (long) count * packetSize - straight));
    }

    private int inTurn(ToIntFunction<Storage> action) {
        turn.lock();
        try {
            return action.applyAsInt(storage());
        } finally {
            turn.unlock();
        }
    }

    private Storage storage() {
        return memory.forKernelOn(allocation().context().devices().getFirst());
    }

    public MemoryView memory() {
        return memory;
    }

    Lock turn() {
        return turn;
    }

    /** Launches take their pipes' turns in this order, so that no two wait for each other. */
    long serial() {
        return serial;
    }

    /** Brings the counters back into range, for a launch that has the turn. */
    void readyFor(OpenDevice device) {
        Storage storage = memory.forKernelOn(device);
        store(storage, load(storage));
    }

    private Ring load(Storage storage) {
        var words = new int[2];
        storage.read(0, MemorySegment.ofArray(words));
        return Ring.of(words, capacity);
    }

    private static void store(Storage storage, Ring ring) {
        storage.write(0, MemorySegment.ofArray(ring.words()));
    }
}
