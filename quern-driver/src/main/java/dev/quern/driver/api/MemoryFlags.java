package dev.quern.driver.api;

import static dev.quern.driver.abi.Refusal.require;

import static org.lwjgl.opencl.CL30.*;

import dev.quern.abi.Access;
import dev.quern.driver.abi.Answer;
import dev.quern.driver.abi.Refusal;

/** A {@code cl_mem_flags}. */
record MemoryFlags(long bits) {
    private static final long KERNEL = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
    private static final long POINTER =
            CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;
    private static final long HOST =
            CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;

    /** Refuses flags that are unknown, or that exclude each other. */
    static MemoryFlags of(long bits) {
        if ((bits & ~(KERNEL | POINTER | HOST)) != 0)
            throw Refusal.unknown(CL_INVALID_VALUE, "flags", bits);
        require(
                Long.bitCount(bits & KERNEL) <= 1
                        && Long.bitCount(bits & HOST) <= 1
                        && ((bits & CL_MEM_USE_HOST_PTR) == 0
                                || (bits & POINTER) == CL_MEM_USE_HOST_PTR),
                CL_INVALID_VALUE,
                "the flags exclude each other");
        return new MemoryFlags(bits);
    }

    private boolean has(long flags) {
        return (bits & flags) != 0;
    }

    boolean usesHostPointer() {
        return has(CL_MEM_USE_HOST_PTR);
    }

    void requireFits(long hostPointer) {
        require(
                has(CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR) == (hostPointer != 0),
                CL_INVALID_HOST_PTR,
                "there is a host_ptr exactly if the flags use or copy one");
    }

    /** The flags of an object that is made over this one's memory, and allows no more. */
    MemoryFlags narrowedTo(MemoryFlags wanted) {
        require(!wanted.has(POINTER), CL_INVALID_VALUE, "flags for a host pointer are inherited");
        long kernel = wanted.has(KERNEL) ? wanted.bits & KERNEL : bits & KERNEL;
        long host = wanted.has(HOST) ? wanted.bits & HOST : bits & HOST;
        require(
                (kernelAccess() == Access.READ_WRITE || has(kernel))
                        && (!has(HOST) || has(host) || host == CL_MEM_HOST_NO_ACCESS),
                CL_INVALID_VALUE,
                "the flags allow more than the buffer's");
        return new MemoryFlags(kernel | host | (bits & POINTER));
    }

    Access kernelAccess() {
        if (has(CL_MEM_READ_ONLY)) return Access.READ_ONLY;
        return has(CL_MEM_WRITE_ONLY) ? Access.WRITE_ONLY : Access.READ_WRITE;
    }

    void requireHostReads() {
        require(
                !has(CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS),
                CL_INVALID_OPERATION,
                "the flags forbid the host to read");
    }

    void requireHostWrites() {
        require(
                !has(CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS),
                CL_INVALID_OPERATION,
                "the flags forbid the host to write");
    }

    /** No flags at all stand for {@code CL_MEM_READ_WRITE}. */
    byte[] answer() {
        return Answer.words(bits == 0 ? CL_MEM_READ_WRITE : bits);
    }
}
