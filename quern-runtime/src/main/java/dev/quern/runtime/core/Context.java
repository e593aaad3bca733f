package dev.quern.runtime.core;

import dev.quern.abi.Access;
import dev.quern.abi.ImageDescriptor;
import dev.quern.runtime.spi.CodedException;
import dev.quern.runtime.spi.ErrorCode;
import dev.quern.runtime.spi.HostStorage;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.MemorySegment;
import java.util.List;

/** Devices that share memory and events. Memory moves to whichever of them needs it. */
public final class Context extends Counted {
    private final List<OpenDevice> devices;
    private final SharedMemory shared = new SharedMemory(this);
    private volatile @Nullable Observer observer;

    public Context(List<OpenDevice> devices) {
        super(null);
        if (devices.isEmpty() || devices.size() > Replicas.MOST_DEVICES) {
            throw new CodedException(
                    ErrorCode.INVALID_VALUE,
                    "a context has 1 to "
                            + Replicas.MOST_DEVICES
                            + " devices, not "
                            + devices.size());
        }
        this.devices = List.copyOf(devices);
        retainAll(this.devices);
    }

    /** Sets who hears of its work, before it has any queue. */
    public void observe(Observer listener) {
        observer = listener;
    }

    @Nullable Observer observer() {
        return observer;
    }

    public List<OpenDevice> devices() {
        return devices;
    }

    public SharedMemory shared() {
        return shared;
    }

    /** New memory, all zero. The caller has a reference to the view's allocation. */
    public MemoryView allocate(long size) {
        if (size < 0) {
            throw new CodedException(
                    ErrorCode.INVALID_VALUE, "a buffer cannot have " + size + " bytes");
        }
        return new MemoryView(new Allocation(this, devices.getFirst().allocate(size), false));
    }

    /**
     * The same over a writable segment, which stays the one home of its bytes. A launch on a device
     * that cannot use it in place copies it in and out.
     */
    public MemoryView wrap(MemorySegment segment) {
        if (segment.isReadOnly()) {
            throw new CodedException(ErrorCode.INVALID_HOST_MEMORY, "the segment is read-only");
        }
        devices.getFirst().requireAllocatable(segment.byteSize());
        return new MemoryView(new Allocation(this, HostStorage.wrap(segment), true));
    }

    /**
     * Memory over a read-only mapped segment, in a context of one device that uses host memory.
     * Nothing can write to it. Where the system allows, it outlasts the segment's arena.
     */
    public MemoryView wrapFile(MemorySegment mapped) {
        devices.getFirst().requireAllocatable(mapped.byteSize());
        HostStorage own = HostStorage.mapAgain(mapped);
        // Asked afterwards, since another thread may close it at any time.
        if (!mapped.scope().isAlive()) {
            if (own != null) own.free();
            throw new CodedException(
                    ErrorCode.INVALID_HOST_MEMORY, "the segment's arena is closed");
        }
        var allocation =
                own == null
                        ? new Allocation(this, HostStorage.wrap(mapped), true)
                        : new Allocation(this, own, false);
        return new MemoryView(allocation).forKernels(Access.READ_ONLY);
    }

    /** Refuses an image that is larger than every device allows. */
    public void requireWithinLimits(ImageDescriptor image) {
        if (devices.stream().allMatch(device -> device.excessOf(image) != null))
            devices.getFirst().requireWithinLimits(image);
    }

    void requireHas(OpenDevice device) {
        if (devices.contains(device)) return;
        throw new CodedException(
                ErrorCode.INVALID_DEVICE,
                "device '" + device.info().name() + "' is not one of the context's");
    }

    /** Refuses something, such as "an event", whose context is not this one. */
    void requireSame(Context other, String what) {
        if (other == this) return;
        throw new CodedException(ErrorCode.INVALID_CONTEXT, what + " belongs to another context");
    }

    @Override
    protected void free() {
        releaseAll(devices);
    }
}
