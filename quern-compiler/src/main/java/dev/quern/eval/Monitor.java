package dev.quern.eval;

import dev.quern.ir.InnerArray;
import dev.quern.ir.Inst;

import org.jspecify.annotations.Nullable;

/**
 * Observes what one work-item is about to do, so that it can look for bugs. During each call, the
 * work-item's {@link Interpreter} stands at the instruction concerned.
 */
public interface Monitor {
    /** What an access does. */
    enum Access {
        READ,
        WRITE,
        /** A write of the bytes that are there already. */
        REWRITE,
        ATOMIC_READ,
        ATOMIC_WRITE;

        public boolean isWrite() {
            return this != READ && this != ATOMIC_READ;
        }

        public boolean isAtomic() {
            return this == ATOMIC_READ || this == ATOMIC_WRITE;
        }
    }

    /** Where an undefined value does harm. */
    enum Use {
        BRANCH,
        ADDRESS
    }

    /**
     * An access that is not allowed. It is left out, unless this throws; a read then gives zero.
     */
    void badAccess(MemoryFault fault);

    /** An access is about to leave a row or a member, but not its allocation. It is still made. */
    void badIndex(Allocation allocation, InnerArray array, long index);

    /** A vector's subscript is out of range, and is about to wrap round. */
    void badLane(long subscript, int lanes);

    void misaligned(Allocation allocation, long pointer, int alignment, boolean isWrite);

    /** An access to memory that work-items share and may write. */
    void sharedAccess(Allocation allocation, long pointer, long size, Access access, Inst source);

    /** Which bits are undefined in the local memory that a pointer leads to. */
    UndefinedBytes localState(Allocation allocation, long pointer);

    /** An undefined value is used. Its origin is the variable that was never set, if known. */
    void undefinedUse(Use use, @Nullable String origin);

    /** A write to global memory, with the undefined bits of each of its bytes, and not all zero. */
    void undefinedResult(
            Allocation allocation,
            long pointer,
            byte[] undefined,
            boolean isCopy,
            @Nullable String origin);

    /** The program calls a builtin on an image. The arguments have a number for each lane. */
    void imageCall(Inst call, Allocation image, long[] arguments);

    /** The program starts a copy that its whole group makes. */
    void asyncCopy(long[] arguments);

    /** The program waits for such copies. */
    void asyncWait();
}
