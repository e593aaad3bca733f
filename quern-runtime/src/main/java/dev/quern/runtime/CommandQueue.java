package dev.quern.runtime;

import dev.quern.runtime.core.Command;
import dev.quern.runtime.core.Queue;
import dev.quern.runtime.core.Rect;
import dev.quern.runtime.core.Transfer;
import dev.quern.runtime.spi.CodedException;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * Runs launches and copies one after another, while the caller goes on. Queues run side by side.
 *
 * {@snippet :
 * try (CommandQueue queue = device.queue()) {
 *     queue.write(x, 0, input);
 *     queue.run(kernel, Range.of(input.length), x);
 *     CompletableFuture<Duration> done = queue.read(x, 0, output);
 *     otherWork();
 *     done.join();
 * }
 * }
 *
 * <p>Each call checks its arguments and throws as the blocking call does. Its future gives the time
 * that the command ran for, without waiting and compiling. Values are taken at the call, but the
 * array or segment of a read or a write is the command's until it has ended. Buffers and programs
 * may be closed meanwhile.
 *
 * <p>Once a command fails, later ones are skipped and fail in the same way, until {@code join},
 * {@code get} or {@link #finish} has shown the failure, or {@link #resume} is called. Cancelling a
 * future, or completing it as {@code orTimeout} does, stops its command.
 */
@SuppressWarnings("CanIgnoreReturnValueSuggester")
public final class CommandQueue implements AutoCloseable {
    private final Device device;
    private final Chain chain;
    private final Claim claim;
    private volatile boolean isClosed;

    /** Takes over the reference to an in-order queue. */
    CommandQueue(Device device, Queue queue) {
        this.device = device;
        chain = new Chain(this, queue);
        claim = new Claim(this, device.claim(), 0, queue::close);
    }

    /** The device that runs the commands. */
    public Device device() {
        return device;
    }

    /** Queues {@link Kernel#run(Range, Object...)}. */
    public CompletableFuture<Duration> run(
            Kernel kernel, Range range, @Nullable Object @Nullable ... arguments) {
        requireOwn(kernel.program(), "kernel");
        return kernel.withLaunch(range, arguments, this::enqueue);
    }

    /** Queues {@link Kernel#run(Range, Map)}. */
    public CompletableFuture<Duration> run(
            Kernel kernel, Range range, Map<String, ? extends @Nullable Object> arguments) {
        return run(kernel, range, Arguments.inOrder(kernel.info(), arguments));
    }

    /** Queues {@link Buffer#read(long, MemorySegment)}. The segment must not be confined. */
    public CompletableFuture<Duration> read(Buffer from, long offset, MemorySegment to) {
        return using(from, () -> enqueue(from.reading(offset, to)));
    }

    /** Queues {@link Buffer#read(long, byte[])}. */
    public CompletableFuture<Duration> read(Buffer from, long offset, byte[] to) {
        return read(from, offset, MemorySegment.ofArray(to));
    }

    /** Queues {@link Buffer#read(long, short[])}. */
    public CompletableFuture<Duration> read(Buffer from, long offset, short[] to) {
        return read(from, offset, MemorySegment.ofArray(to));
    }

    /** Queues {@link Buffer#read(long, int[])}. */
    public CompletableFuture<Duration> read(Buffer from, long offset, int[] to) {
        return read(from, offset, MemorySegment.ofArray(to));
    }

    /** Queues {@link Buffer#read(long, long[])}. */
    public CompletableFuture<Duration> read(Buffer from, long offset, long[] to) {
        return read(from, offset, MemorySegment.ofArray(to));
    }

    /** Queues {@link Buffer#read(long, float[])}. */
    public CompletableFuture<Duration> read(Buffer from, long offset, float[] to) {
        return read(from, offset, MemorySegment.ofArray(to));
    }

    /** Queues {@link Buffer#read(long, double[])}. */
    public CompletableFuture<Duration> read(Buffer from, long offset, double[] to) {
        return read(from, offset, MemorySegment.ofArray(to));
    }

    /** Queues {@link Buffer#write(long, MemorySegment)}. The segment must not be confined. */
    public CompletableFuture<Duration> write(Buffer to, long offset, MemorySegment from) {
        return using(to, () -> enqueue(to.writing(offset, from)));
    }

    /** Queues {@link Buffer#write(long, byte[])}. */
    public CompletableFuture<Duration> write(Buffer to, long offset, byte[] from) {
        return write(to, offset, MemorySegment.ofArray(from));
    }

    /** Queues {@link Buffer#write(long, short[])}. */
    public CompletableFuture<Duration> write(Buffer to, long offset, short[] from) {
        return write(to, offset, MemorySegment.ofArray(from));
    }

    /** Queues {@link Buffer#write(long, int[])}. */
    public CompletableFuture<Duration> write(Buffer to, long offset, int[] from) {
        return write(to, offset, MemorySegment.ofArray(from));
    }

    /** Queues {@link Buffer#write(long, long[])}. */
    public CompletableFuture<Duration> write(Buffer to, long offset, long[] from) {
        return write(to, offset, MemorySegment.ofArray(from));
    }

    /** Queues {@link Buffer#write(long, float[])}. */
    public CompletableFuture<Duration> write(Buffer to, long offset, float[] from) {
        return write(to, offset, MemorySegment.ofArray(from));
    }

    /** Queues {@link Buffer#write(long, double[])}. */
    public CompletableFuture<Duration> write(Buffer to, long offset, double[] from) {
        return write(to, offset, MemorySegment.ofArray(from));
    }

    /** Queues {@link Buffer#fill(long, long, MemorySegment)}. */
    public CompletableFuture<Duration> fill(
            Buffer buffer, long offset, long size, MemorySegment pattern) {
        return using(buffer, () -> enqueue(buffer.filling(offset, size, pattern)));
    }

    /** Queues {@link Buffer#fill(byte)}. */
    public CompletableFuture<Duration> fill(Buffer buffer, byte value) {
        return fill(buffer, 0, buffer.size(), MemorySegment.ofArray(new byte[] {value}));
    }

    /** Queues {@link Buffer#fill(short)}. */
    public CompletableFuture<Duration> fill(Buffer buffer, short value) {
        return fill(buffer, 0, buffer.size(), MemorySegment.ofArray(new short[] {value}));
    }

    /** Queues {@link Buffer#fill(int)}. */
    public CompletableFuture<Duration> fill(Buffer buffer, int value) {
        return fill(buffer, 0, buffer.size(), MemorySegment.ofArray(new int[] {value}));
    }

    /** Queues {@link Buffer#fill(long)}. */
    public CompletableFuture<Duration> fill(Buffer buffer, long value) {
        return fill(buffer, 0, buffer.size(), MemorySegment.ofArray(new long[] {value}));
    }

    /** Queues {@link Buffer#fill(float)}. */
    public CompletableFuture<Duration> fill(Buffer buffer, float value) {
        return fill(buffer, 0, buffer.size(), MemorySegment.ofArray(new float[] {value}));
    }

    /** Queues {@link Buffer#fill(double)}. */
    public CompletableFuture<Duration> fill(Buffer buffer, double value) {
        return fill(buffer, 0, buffer.size(), MemorySegment.ofArray(new double[] {value}));
    }

    /** Queues {@link Buffer#copyTo(Buffer)}. */
    public CompletableFuture<Duration> copy(Buffer from, Buffer to) {
        return copy(from, 0, to, 0, from.size());
    }

    /** Queues {@link Buffer#copyTo(long, Buffer, long, long)}. */
    public CompletableFuture<Duration> copy(
            Buffer from, long offset, Buffer to, long toOffset, long size) {
        return using(
                from, () -> using(to, () -> enqueue(from.copying(offset, to, toOffset, size))));
    }

    /** Queues {@link Image#read(Region, MemorySegment)}. The segment must not be confined. */
    public CompletableFuture<Duration> read(Image from, Region region, MemorySegment to) {
        Rect rect = from.rectOf(region, to.byteSize());
        return usingTexels(from, Transfer.read(from.texels().view(), rect, to, rect.packedAt(0)));
    }

    /** Queues {@link Image#write(Region, MemorySegment)}. The segment must not be confined. */
    public CompletableFuture<Duration> write(Image to, Region region, MemorySegment from) {
        Rect rect = to.rectOf(region, from.byteSize());
        return usingTexels(to, Transfer.write(to.texels().view(), rect, from, rect.packedAt(0)));
    }

    private CompletableFuture<Duration> usingTexels(Image image, Transfer transfer) {
        return using(image, () -> using(image.texels(), () -> enqueue(transfer)));
    }

    private CompletableFuture<Duration> using(
            Resource memory, Supplier<CompletableFuture<Duration>> submission) {
        requireOwn(memory, memory instanceof Image ? "image" : "buffer");
        memory.enter();
        try {
            return submission.get();
        } catch (CodedException e) {
            throw Reports.of(e);
        } finally {
            memory.leave();
        }
    }

    private void requireOwn(Resource resource, String what) {
        if (resource.device() != device)
            throw new ArgumentException(
                    "the " + what + " belongs to another device than the queue");
    }

    private CompletableFuture<Duration> enqueue(Command command) {
        if (isClosed) throw new IllegalStateException("the queue is closed");
        return chain.add(command);
    }

    /** Lets the commands that are submitted from now on run even if an earlier one has failed. */
    public void resume() {
        chain.resume();
    }

    /**
     * Waits until all commands so far have ended. An interrupt cancels them, and leaves the
     * interrupt status set.
     *
     * @throws RuntimeException the failure that later commands would have been skipped for
     */
    public void finish() {
        RuntimeException failure = chain.finish();
        if (failure != null) throw failure;
    }

    /** Waits as {@link #finish} does, but leaves failures in their futures. */
    void drain() {
        var _ = chain.finish();
    }

    /**
     * Refuses further commands, and waits as {@link #finish} does, but leaves failures in their
     * futures. Closing again does nothing.
     */
    @Override
    public void close() {
        isClosed = true;
        drain();
        claim.close();
    }

    @Override
    public String toString() {
        return "CommandQueue[" + device.info().name() + "]";
    }
}
