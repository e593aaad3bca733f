package dev.quern.runtime;

import dev.quern.runtime.core.Counted;
import dev.quern.runtime.spi.CodedException;

import org.jspecify.annotations.Nullable;

import java.lang.ref.Reference;

/**
 * Something that a device has made, and that closes on its own or with the device. One that is
 * never closed is freed some time after it becomes unreachable.
 */
public abstract class Resource implements AutoCloseable {
    private final Device device;
    private final Lifetime lifetime;
    private final @Nullable Resource whole;
    private volatile @Nullable Claim claim;

    Resource(Device device, String what) {
        this.device = device;
        this.lifetime = new Lifetime(what);
        whole = null;
    }

    /** A part of another resource, which closes with it. */
    Resource(Resource whole, String what) {
        this.device = whole.device;
        this.lifetime = new Lifetime(what);
        this.whole = whole;
    }

    /** The device that made this. */
    public final Device device() {
        return device;
    }

    /** Takes over a reference to something that has this many bytes outside the heap. */
    final void claim(long bytes, Counted counted) {
        claim = new Claim(this, device.claim(), bytes, counted::release);
    }

    /** Keeps this, what it is a part of and its device open until {@link #leave}. */
    final void enter() {
        if (whole == null) device.lifetime().enter();
        else whole.enter();
        try {
            lifetime.enter();
        } catch (IllegalStateException closed) {
            leaveOwner();
            throw closed;
        }
    }

    private void leaveOwner() {
        if (whole == null) device.lifetime().leave();
        else whole.leave();
    }

    @SuppressWarnings("ReachabilityFenceUsage") // Callers have this in their finally blocks.
    final void leave() {
        lifetime.leave();
        leaveOwner();
        Reference.reachabilityFence(this);
    }

    /**
     * Frees what this holds, once the queued commands that use it have ended. Closing again does
     * nothing.
     *
     * @throws IllegalStateException if another thread is in a call that uses it
     */
    @Override
    public final void close() {
        if (!device.lifetime().tryEnter()) return;
        try {
            dispose();
        } catch (CodedException e) {
            throw Reports.of(e);
        } finally {
            device.lifetime().leave();
        }
    }

    final void dispose() {
        if (lifetime.end()) free();
    }

    /** Gives the memory back. Called once, when nothing uses it. */
    void free() {
        Claim own = claim;
        if (own != null) own.close();
    }
}
