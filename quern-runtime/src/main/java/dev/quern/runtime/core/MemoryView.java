package dev.quern.runtime.core;

import dev.quern.abi.Access;
import dev.quern.runtime.spi.CodedException;
import dev.quern.runtime.spi.ErrorCode;
import dev.quern.runtime.spi.Storage;

import java.util.IdentityHashMap;

/**
 * A range of an allocation, with what kernels may do to it. A command's offsets count from the
 * view's start, and its bounds are the view's, in a kernel too.
 */
public final class MemoryView implements KernelArgument {
    private final Allocation allocation;
    private final long offset;
    private final long size;
    private final Access kernelAccess;

    /** Devices tell by a storage's identity that two arguments are one buffer. */
    private final IdentityHashMap<Storage, Storage> slices = new IdentityHashMap<>(1);

    MemoryView(Allocation whole) {
        this(whole, 0, whole.size(), Access.READ_WRITE);
    }

    private MemoryView(Allocation allocation, long offset, long size, Access kernelAccess) {
        this.allocation = allocation;
        this.offset = offset;
        this.size = size;
        this.kernelAccess = kernelAccess;
    }

    /** What to retain for as long as the view is used. */
    public Allocation allocation() {
        return allocation;
    }

    /** Where it starts in the allocation. */
    public long offset() {
        return offset;
    }

    public long size() {
        return size;
    }

    /** A part of this view, with the same access. */
    public MemoryView slice(long start, long length) {
        requireInside(start, length);
        return new MemoryView(allocation, offset + start, length, kernelAccess);
    }

    /**
     * This view with less access for kernels. An image parameter that needs more is refused. For a
     * pointer it is a promise, as in OpenCL: a read-only view stays valid on the other devices.
     */
    public MemoryView forKernels(Access access) {
        if (!allowsKernels(access)) {
            throw new CodedException(
                    ErrorCode.INVALID_VALUE,
                    "a view cannot allow more than the one that it is made from");
        }
        return new MemoryView(allocation, offset, size, access);
    }

    public boolean allowsKernels(Access access) {
        return kernelAccess == Access.READ_WRITE || kernelAccess == access;
    }

    boolean overlaps(MemoryView other) {
        return allocation == other.allocation
                && offset < other.offset + other.size
                && other.offset < offset + size;
    }

    /** Refuses a range that does not lie inside the view. */
    public void requireInside(long start, long length) {
        if (start >= 0 && length >= 0 && length <= size - start) return;
        throw new CodedException(
                ErrorCode.INVALID_VALUE,
                length + " bytes at offset " + start + " do not fit a buffer of " + size);
    }

    /** Refuses a write by the host to a mapped file. */
    void requireWritable() {
        if (allocation.isReadOnly())
            throw new CodedException(
                    ErrorCode.INVALID_VALUE, "cannot write to a read-only mapped file");
    }

    /** The whole allocation's storage on a device, with this view's range ready for a use. */
    Storage acquire(OpenDevice device, Replicas.Use use) {
        return allocation.acquire(device, offset, size, use);
    }

    /** Storage of just this range, ready for a kernel. */
    Storage forKernelOn(OpenDevice device) {
        Storage whole =
                acquire(
                        device,
                        kernelAccess == Access.READ_ONLY ? Replicas.Use.READ : Replicas.Use.UPDATE);
        if (size == whole.size()) return whole;
        synchronized (slices) {
            return slices.computeIfAbsent(whole, _ -> whole.slice(offset, size));
        }
    }
}
