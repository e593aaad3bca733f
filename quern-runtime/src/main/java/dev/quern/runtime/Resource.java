package dev.quern.runtime;

/** Something that a device has made, and that closes on its own or with the device. */
public abstract class Resource implements AutoCloseable {
    private final Device device;
    private final Lifetime lifetime;

    Resource(Device device, String what) {
        this.device = device;
        this.lifetime = new Lifetime(what);
    }

    /** The device that made this. */
    public final Device device() {
        return device;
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

    final void leave() {
        lifetime.leave();
        device.lifetime().leave();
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
        } finally {
            device.lifetime().leave();
        }
    }

    final void dispose() {
        if (!lifetime.end()) return;
        device.forget(this);
        free();
    }

    /** Gives the memory back. Called once, when nothing uses it. */
    abstract void free();
}
