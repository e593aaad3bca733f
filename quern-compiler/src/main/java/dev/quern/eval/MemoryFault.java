package dev.quern.eval;

import org.jspecify.annotations.Nullable;

/** An access outside its allocation, or a write to one that is read-only. */
public final class MemoryFault extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient @Nullable Allocation allocation;
    private final long pointer;
    private final long size;
    private final boolean isWrite;

    MemoryFault(@Nullable Allocation allocation, long pointer, long size, boolean isWrite) {
        super(null, null, false, false);
        this.allocation = allocation;
        this.pointer = pointer;
        this.size = size;
        this.isWrite = isWrite;
    }

    /** What the pointer belongs to; null if it is null or wild. */
    public @Nullable Allocation allocation() {
        return allocation;
    }

    public long pointer() {
        return pointer;
    }

    public long size() {
        return size;
    }

    public boolean isWrite() {
        return isWrite;
    }
}
