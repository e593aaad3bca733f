package dev.quern.runtime.core;

import dev.quern.runtime.spi.HostStorage;
import dev.quern.runtime.spi.Storage;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A block of a context's memory. Commands reach it through {@link MemoryView}s. */
public final class Allocation extends Counted {
    /** Whether it is shared virtual memory. */
    enum Sharing {
        NONE,
        PLAIN,
        WITH_ATOMICS
    }

    private final Context context;

    /** The storage on the context's first device, or the wrapped segment. */
    private final Storage home;

    /** Null if the home is the only copy that there will ever be. */
    private final @Nullable Replicas replicas;

    private final boolean isWrapped;
    private final boolean isPermanent;
    private final boolean isInSharedArena;
    private final boolean isConfined;
    private final Sharing sharing;

    Allocation(Context context, Storage home, boolean isWrapped) {
        this(context, home, isWrapped, Sharing.NONE);
    }

    /**
     * A region of {@link SharedMemory}. Like a wrapped segment, it is the one home of its bytes.
     */
    static Allocation shared(Context context, HostStorage home, boolean hasAtomics) {
        return new Allocation(
                context, home, true, hasAtomics ? Sharing.WITH_ATOMICS : Sharing.PLAIN);
    }

    private Allocation(Context context, Storage home, boolean isWrapped, Sharing sharing) {
        super(context);
        this.sharing = sharing;
        this.context = context;
        this.home = home;
        this.isWrapped = isWrapped;
        replicas =
                isWrapped || context.devices().size() == 1
                        ? null
                        : new Replicas(context.devices(), home);
        MemorySegment segment = isWrapped ? ((HostStorage) home).segment() : null;
        isPermanent =
                segment != null
                        && segment.isNative()
                        && segment.scope().equals(Arena.global().scope());
        isConfined = segment != null && !isPermanent && !HostStorage.isUnconfined(segment);
        isInSharedArena = segment != null && segment.isNative() && !isPermanent && !isConfined;
    }

    public Context context() {
        return context;
    }

    public long size() {
        return home.size();
    }

    /** Whether its bytes are a segment of the user's, whatever the device. */
    boolean isWrapped() {
        return isWrapped;
    }

    /** Whether that segment is native memory in no arena, as a C program's is. */
    boolean isPermanent() {
        return isPermanent;
    }

    /** Whether that segment is in an arena which another thread might close. */
    boolean isInSharedArena() {
        return isInSharedArena;
    }

    /** Whether that segment is for one thread only. */
    boolean isConfined() {
        return isConfined;
    }

    /** Whether writing to it would crash the process. */
    boolean isReadOnly() {
        return home instanceof HostStorage host && host.segment().isReadOnly();
    }

    Sharing sharing() {
        return sharing;
    }

    /** Its address, if it is shared virtual memory; otherwise 0. */
    public long sharedAddress() {
        return sharing == Sharing.NONE ? 0 : ((HostStorage) home).segment().address();
    }

    boolean hasReplicas() {
        return replicas != null;
    }

    /** The storage that a device uses, whatever it holds now. */
    Storage storageOn(OpenDevice device) {
        return replicas == null ? home : replicas.storageOn(device);
    }

    /** The same, with a range made ready for a use. */
    Storage acquire(OpenDevice device, long offset, long size, Replicas.Use use) {
        return replicas == null ? home : replicas.acquire(device, offset, size, use);
    }

    @Override
    protected void free() {
        if (replicas == null) home.free();
        else replicas.free();
    }
}
