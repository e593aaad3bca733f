package dev.quern.runtime;

import org.jspecify.annotations.Nullable;

import java.lang.ref.Cleaner;
import java.lang.ref.PhantomReference;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * What a device or a resource has outside the Java heap. It is freed once its owner is closed or
 * unreachable, and nothing else holds it. A resource's claim holds its device's, and a compilation
 * holds those of its launch.
 */
final class Claim {
    private static final Cleaner CLEANER = Cleaner.create();
    private static final Set<Claim> DEVICES = ConcurrentHashMap.newKeySet();

    private final @Nullable Claim parent;
    private final Set<Claim> children = ConcurrentHashMap.newKeySet();
    private final AtomicInteger holds = new AtomicInteger(1);
    private final PhantomReference<Object> owner;
    private final long bytes;
    private final Runnable free;
    private final Cleaner.Cleanable ownersHold;

    /**
     * Starts with the owner's hold.
     *
     * @param parent the device's claim, or null for a device
     * @param free must not refer to the owner or its device, or they would stay reachable
     */
    Claim(Object owner, @Nullable Claim parent, long bytes, Runnable free) {
        this.owner = new PhantomReference<>(owner, null);
        this.parent = parent;
        this.bytes = bytes;
        this.free = free;
        if (parent != null) parent.hold();
        MemoryPressure.add(bytes);
        ownersHold = CLEANER.register(owner, this::disown);
        siblings().add(this);
    }

    /** Frees what the collector has found unreachable, without waiting for the cleaner's thread. */
    static void closeUnreachable() {
        closeUnreachable(DEVICES);
    }

    private static void closeUnreachable(Set<Claim> claims) {
        for (Claim claim : claims) {
            if (claim.owner.refersTo(null)) claim.close();
            else closeUnreachable(claim.children);
        }
    }

    private Set<Claim> siblings() {
        return parent == null ? DEVICES : parent.children;
    }

    /**
     * Ends the owner's hold, and for a device those of its resources. Only the first call counts.
     */
    void close() {
        ownersHold.clean();
    }

    private void disown() {
        siblings().remove(this);
        try {
            for (Claim child : List.copyOf(children)) child.close();
        } finally {
            release();
        }
    }

    /** Puts off the freeing until {@link #release}. The owner must be open. */
    void hold() {
        holds.incrementAndGet();
    }

    void release() {
        if (holds.decrementAndGet() > 0) return;
        MemoryPressure.add(-bytes);
        try {
            free.run();
        } finally {
            if (parent != null) parent.release();
        }
    }
}
