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
    private volatile @Nullable Claim claim;

    Resource(Device device, String what) {
        this.device = device;
        this.lifetime = new Lifetime(what);
    }

    /** The device that made this. */
    public final Device device() {
        return device;
    }

    /** Takes over a reference to something that has this many bytes outside the heap. */
    final void claim(long bytes, Counted counted) {
        claim = new Claim(this, device.claim(), bytes, counted::release);
    }

    /** Keeps this and its device open until {@link #leave}. */
    final void enter() {
        device.lifetime().enter();
        try {
            lifetime.enter();
        } catch (IllegalStateException closed) {
            device.lifetime().leave();
            throw closed;
        }
    }

    @SuppressWarnings("ReachabilityFenceUsage") // Callers have this in their finally blocks.
    final void leave() {
        lifetime.leave();
        device.lifetime().leave();
        Reference.reachabilityFence(this);
    }

    /**
     * Frees what this holds. Closing again does nothing.
     *
     * @throws IllegalStateException if a launch or another operation is using it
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
