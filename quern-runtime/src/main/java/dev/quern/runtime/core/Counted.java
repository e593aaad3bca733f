package dev.quern.runtime.core;

import dev.quern.runtime.spi.CodedException;
import dev.quern.runtime.spi.ErrorCode;

import org.jspecify.annotations.Nullable;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Something that is freed when its last reference is released. Its maker has the first. It holds
 * its parent, and commands and compilations hold what they use, so a release is safe at any time.
 */
public abstract class Counted {
    private final AtomicInteger references = new AtomicInteger(1);
    private final @Nullable Counted parent;
    private volatile @Nullable Deque<Runnable> whenFreed;

    /** A subclass's constructor must not fail, since this has retained the parent. */
    protected Counted(@Nullable Counted parent) {
        this.parent = parent;
        if (parent != null) parent.retain();
    }

    /** Adds a reference. The caller must have one already. */
    public final void retain() {
        add(1);
    }

    public final void release() {
        if (add(-1) > 0) return;
        try {
            free();
            Deque<Runnable> actions = whenFreed;
            if (actions != null) actions.forEach(Runnable::run);
        } finally {
            if (parent != null) parent.release();
        }
    }

    /**
     * Adds an action for after it is freed. The last added runs first. The caller has a reference.
     */
    public final synchronized void whenFreed(Runnable action) {
        Deque<Runnable> actions = whenFreed;
        if (actions == null) actions = new ArrayDeque<>();
        actions.push(action);
        whenFreed = actions;
    }

    /** How many references there are: 0 once it is freed. */
    public final int references() {
        return references.get();
    }

    /** Retains all of these, or none. */
    static void retainAll(List<? extends Counted> all) {
        for (int i = 0; i < all.size(); i++) {
            try {
                all.get(i).retain();
            } catch (CodedException e) {
                releaseAll(all.subList(0, i));
                throw e;
            }
        }
    }

    static boolean areAlive(List<Counted> all) {
        for (int i = 0; i < all.size(); i++) {
            if (all.get(i).references() == 0) return false;
        }
        return true;
    }

    static void releaseAll(List<? extends Counted> all) {
        for (Counted each : all) each.release();
    }

    private int add(int change) {
        for (int count = references.get(); count > 0; count = references.get()) {
            if (references.compareAndSet(count, count + change)) return count + change;
        }
        throw new CodedException(ErrorCode.INVALID_OPERATION, "the object has been freed");
    }

    /** Gives back what it has outside the heap. Called once, on any thread. */
    protected abstract void free();
}
