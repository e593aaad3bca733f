package dev.quern.runtime.core;

import dev.quern.runtime.spi.Cancellation;
import dev.quern.runtime.spi.CodedException;
import dev.quern.runtime.spi.ErrorCode;
import dev.quern.runtime.spi.HostStorage;
import dev.quern.runtime.spi.OffCarrier;
import dev.quern.runtime.spi.Storage;
import dev.quern.runtime.spi.Work;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;

/**
 * A read, a write, a copy or a fill. The host's segment must stay as it is until the command has
 * finished, and unless the command is blocking, any thread must be able to reach it.
 */
public abstract sealed class Transfer extends Command {
    /** The bytes from the first to the last of those that it reads, or else writes. */
    final MemoryView view;

    final Rect rect;

    private Transfer(MemoryView whole, Rect rect) {
        view = whole.slice(rect.offset(), rect.span());
        this.rect = rect;
    }

    /** Fills a segment with the bytes from an offset on. */
    public static Transfer read(MemoryView from, long offset, MemorySegment to) {
        return read(from, Rect.of(offset, to.byteSize()), to, Rect.of(0, to.byteSize()));
    }

    public static Transfer read(MemoryView from, Rect rect, MemorySegment to, Rect hostRect) {

        return new WithHost(from, rect, to, hostRect, false);
    }

    /** Copies all of a segment to an offset. */
    public static Transfer write(MemoryView to, long offset, MemorySegment from) {
        return write(to, Rect.of(offset, from.byteSize()), from, Rect.of(0, from.byteSize()));
    }

    public static Transfer write(MemoryView to, Rect rect, MemorySegment from, Rect hostRect) {

        return new WithHost(to, rect, from, hostRect, true);
    }

    /** Copies a range. The two may overlap. */
    public static Transfer copy(
            MemoryView from, long offset, MemoryView to, long toOffset, long size) {
        from.requireInside(offset, size);
        return copy(from, Rect.of(offset, size), to, Rect.of(toOffset, size));
    }

    /** Copies a rectangle. The two may overlap. */
    public static Transfer copy(MemoryView from, Rect rect, MemoryView to, Rect toRect) {
        return new Copy(from, rect, to, toRect);
    }

    /** Repeats a pattern over a range. */
    public static Transfer fill(MemoryView to, long offset, long size, MemorySegment pattern) {
        to.requireInside(offset, size);
        return fill(to, Rect.of(offset, size), pattern);
    }

    /** Repeats a pattern, as it is now, along each row of a rectangle. */
    public static Transfer fill(MemoryView to, Rect rect, MemorySegment pattern) {
        return new Fill(to, rect, pattern);
    }

    @Override
    List<Counted> uses() {
        return List.of(view.allocation());
    }

    @Override
    void requireRunsOn(Queue queue) {
        queue.requireReaches(view);
        if (changesView()) view.requireWritable();
    }

    abstract boolean changesView();

    abstract String verb();

    @Override
    void report(Observer observer, Queue queue, long start, long end, boolean hasFailed) {
        observer.ran(queue, new Observer.Moved(verb(), rect.bytes()), start, end, hasFailed);
    }

    @Override
    boolean isBrief(OpenDevice device) {
        return isInstant(device);
    }

    @Override
    final boolean isInstant(OpenDevice device) {
        return rect.bytes() <= OffCarrier.MOST_BRIEF_BYTES && device.backend().usesHostMemory();
    }

    @Override
    final void run(OpenDevice device) {
        if (OffCarrier.isNeeded() && !isInstant(device) && !isConfined())
            OffCarrier.run(() -> move(device));
        else move(device);
    }

    /** Does the work on this thread. With a confined segment, the storage hands over its parts. */
    abstract void move(OpenDevice device);

    /** Whether the memory is a GPU's own, where a step of a batch saves a submission. */
    final boolean joinsBatch(OpenDevice device) {
        return !device.backend().usesHostMemory() && !view.allocation().isWrapped();
    }

    private static final class WithHost extends Transfer {
        private final MemorySegment host;
        private final Rect hostRect;
        private final boolean isWrite;

        WithHost(MemoryView whole, Rect rect, MemorySegment host, Rect hostRect, boolean isWrite) {
            super(whole, rect);
            rect.requireShapeOf(hostRect);
            if (hostRect.offset() < 0 || hostRect.span() > host.byteSize() - hostRect.offset()) {
                throw new CodedException(
                        ErrorCode.INVALID_VALUE,
                        "the rectangle does not fit the host's " + host.byteSize() + " bytes");
            }
            this.host = host;
            this.hostRect = hostRect;
            this.isWrite = isWrite;
        }

        @Override
        List<Touch> touches() {
            return List.of(new Touch(view, isWrite));
        }

        @Override
        String verb() {
            return isWrite ? "write" : "read";
        }

        @Override
        boolean changesView() {
            return isWrite;
        }

        @Override
        boolean isConfined() {
            return super.isConfined() || !HostStorage.isUnconfined(host);
        }

        /** At any size, since many programs use their memory again without waiting. */
        @Override
        boolean isBrief(OpenDevice device) {
            return true;
        }

        @Override
        void move(OpenDevice device) {
            work(device).run();
        }

        @Override
        @Nullable Work asStep(OpenDevice device, Cancellation cancellation) {
            return joinsBatch(device) ? work(device) : null;
        }

        private Work work(OpenDevice device) {
            Storage storage =
                    view.acquire(device, isWrite ? Replicas.Use.UPDATE : Replicas.Use.READ);
            return isWrite
                    ? new Work.Write(
                            host, storage, hostRect.runsTo(rect, hostRect.offset(), view.offset()))
                    : new Work.Read(
                            storage, host, rect.runsTo(hostRect, view.offset(), hostRect.offset()));
        }
    }

    private static final class Fill extends Transfer {
        private final MemorySegment pattern;

        Fill(MemoryView whole, Rect rect, MemorySegment pattern) {
            super(whole, rect);
            if (pattern.byteSize() == 0 || rect.width() % pattern.byteSize() != 0) {
                throw new CodedException(
                        ErrorCode.INVALID_VALUE,
                        "cannot fill "
                                + rect.width()
                                + " bytes with a pattern of "
                                + pattern.byteSize());
            }
            this.pattern = MemorySegment.ofArray(pattern.toArray(ValueLayout.JAVA_BYTE));
        }

        @Override
        List<Touch> touches() {
            return List.of(new Touch(view, true));
        }

        @Override
        String verb() {
            return "fill";
        }

        @Override
        boolean changesView() {
            return true;
        }

        @Override
        void move(OpenDevice device) {
            work(device).run();
        }

        @Override
        @Nullable Work asStep(OpenDevice device, Cancellation cancellation) {
            return joinsBatch(device) ? work(device) : null;
        }

        private Work work(OpenDevice device) {
            Storage storage = view.acquire(device, Replicas.Use.UPDATE);
            return new Work.Fill(storage, pattern, rect.runsTo(rect, view.offset(), view.offset()));
        }
    }

    private static final class Copy extends Transfer {
        private final MemoryView target;
        private final Rect targetRect;

        Copy(MemoryView from, Rect rect, MemoryView to, Rect toRect) {
            super(from, rect);
            rect.requireShapeOf(toRect);
            target = to.slice(toRect.offset(), toRect.span());
            targetRect = toRect;
        }

        @Override
        List<Counted> uses() {
            return List.of(view.allocation(), target.allocation());
        }

        @Override
        List<Touch> touches() {
            return List.of(new Touch(view, false), new Touch(target, true));
        }

        @Override
        void requireRunsOn(Queue queue) {
            queue.requireReaches(view);
            queue.requireReaches(target);
            target.requireWritable();
        }

        @Override
        String verb() {
            return "copy";
        }

        @Override
        boolean changesView() {
            return false;
        }

        /** Whether copying one row might overwrite another that has yet to be copied. */
        private boolean rowsMayClash() {
            return view.overlaps(target) && Math.max(view.size(), target.size()) > rect.bytes();
        }

        @Override
        void move(OpenDevice device) {
            Storage from = view.acquire(device, Replicas.Use.READ);
            Storage to = target.acquire(device, Replicas.Use.UPDATE);
            if (!rowsMayClash()) {
                direct(from, to).run();
                return;
            }
            Rect packed = rect.packedAt(0);
            Storage between = device.allocate(rect.bytes());
            try {
                new Work.Copy(from, between, rect.runsTo(packed, view.offset(), 0)).run();
                new Work.Copy(between, to, packed.runsTo(targetRect, 0, target.offset())).run();
            } finally {
                between.free();
            }
        }

        @Override
        @Nullable Work asStep(OpenDevice device, Cancellation cancellation) {
            if (rowsMayClash() || view.allocation().isWrapped() || target.allocation().isWrapped())
                return null;
            return direct(
                    view.acquire(device, Replicas.Use.READ),
                    target.acquire(device, Replicas.Use.UPDATE));
        }

        private Work direct(Storage from, Storage to) {
            return new Work.Copy(from, to, rect.runsTo(targetRect, view.offset(), target.offset()));
        }
    }
}
