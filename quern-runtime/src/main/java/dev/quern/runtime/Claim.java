package dev.quern.runtime;

import org.jspecify.annotations.Nullable;

import java.lang.ref.Cleaner;
import java.lang.ref.PhantomReference;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The references that a device or a resource has to objects of the core. They are released once the
 * owner is closed or unreachable, and closing a device releases those of its resources.
 */
final class Claim {
    private static final Cleaner CLEANER = Cleaner.create();
    private static final Set<Claim> DEVICES = ConcurrentHashMap.newKeySet();

    private final @Nullable Claim parent;
    private final Set<Claim> children = ConcurrentHashMap.newKeySet();

    private final PhantomReference<Object> owner;
    private final long bytes;
    private final Runnable release;
    private final Cleaner.Cleanable ownersHold;

    /**
     * Takes over references.
     *
     * @param parent the device's claim, or null for a device
     * @param release must not refer to the owner or its device, or they would stay reachable
     */
    Claim(Object owner, @Nullable Claim parent, long bytes, Runnable release) {
        this.owner = new PhantomReference<>(owner, null);
        this.parent = parent;
        this.bytes = bytes;
        this.release = release;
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

    /** Only the first call counts. */
    void close() {
        ownersHold.clean();
    }

    private void disown() {
        siblings().remove(this);
        try {
            for (Claim child : List.copyOf(children)) child.close();
        } finally {
            MemoryPressure.add(-bytes);
            release.run();
        }
    }
}
