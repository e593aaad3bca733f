package dev.quern.runtime;

import dev.quern.runtime.core.PacketPipe;
import dev.quern.runtime.spi.CodedException;

import java.lang.foreign.MemorySegment;
import java.util.function.ToIntFunction;

/**
 * A queue of packets of one size, which kernels take as a {@code pipe} parameter.
 *
 * <p>A launch uses one end of a pipe, and has the pipe to itself: other launches and this class's
 * methods wait for it. So a consumer sees the packets of the producers that have finished.
 */
public final class Pipe extends Resource {
    private final PacketPipe pipe;

    Pipe(Device device, PacketPipe pipe) {
        super(device, "pipe");
        this.pipe = pipe;
        claim(pipe.allocation().size() + MemoryPressure.BLOCK, pipe.allocation());
    }

    /** The bytes of one packet. */
    public int packetSize() {
        return pipe.packetSize();
    }

    /** The most packets that the pipe can hold. */
    public int capacity() {
        return pipe.capacity();
    }

    /** The packets that it holds now. */
    public int count() {
        return whileOpen(PacketPipe::count);
    }

    /** Appends as many of the segment's packets as there is room for, and returns how many. */
    public int write(MemorySegment packets) {
        return whileOpen(open -> open.write(packets));
    }

    /** Removes the oldest packets, as many as the segment has room for, and returns how many. */
    public int read(MemorySegment packets) {
        return whileOpen(open -> open.read(packets));
    }

    private int whileOpen(ToIntFunction<PacketPipe> action) {
        enter();
        try {
            return action.applyAsInt(pipe);
        } catch (CodedException e) {
            throw Reports.of(e);
        } finally {
            leave();
        }
    }

    PacketPipe core() {
        return pipe;
    }

    @Override
    public String toString() {
        return "Pipe[" + capacity() + " packets of " + packetSize() + " bytes]";
    }
}
