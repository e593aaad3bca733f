package dev.quern.runtime.core;

import dev.quern.abi.Access;
import dev.quern.runtime.spi.HostStorage;
import dev.quern.runtime.spi.Storage;
import dev.quern.runtime.spi.Work;

import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * A view as host memory. Its segment is known at once, and has the view's bytes from the end of the
 * {@link #map} command until {@link #unmap} starts. Memory that is on the host is not copied.
 */
public final class Mapping extends Counted {
    /** From the first byte of {@link #rect} to its last. */
    private final MemoryView view;

    private final Rect rect;
    private final OpenDevice device;
    private final Access access;
    private final HostStorage host;
    private final boolean isInPlace;

    private Mapping(
            MemoryView view,
            Rect rect,
            OpenDevice device,
            Access access,
            HostStorage host,
            boolean isInPlace) {
        super(view.allocation());
        this.view = view;
        this.rect = rect;
        this.device = device;
        this.access = access;
        this.host = host;
        this.isInPlace = isInPlace;
    }

    /**
     * A mapping that suits a queue's device. With {@code WRITE_ONLY} the segment starts with
     * anything, and the host is to write all of it.
     */
    public static Mapping of(Queue queue, MemoryView view, Access access) {
        return of(queue, view, Rect.of(0, view.size()), access);
    }

    /** The same for a rectangle. The segment starts at its first byte, and keeps its pitches. */
    public static Mapping of(Queue queue, MemoryView whole, Rect rect, Access wanted) {
        queue.requireReaches(whole);
        MemoryView view = whole.slice(rect.offset(), rect.span());
        // The bytes between the rows must stay valid.
        Access access = wanted == Access.WRITE_ONLY && rect.hasGaps() ? Access.READ_WRITE : wanted;
        OpenDevice device = queue.device();
        if (view.allocation().storageOn(device) instanceof HostStorage home) {
            return new Mapping(
                    view, rect, device, access, home.slice(view.offset(), view.size()), true);
        }
        return new Mapping(view, rect, device, access, HostStorage.allocate(view.size()), false);
    }

    /** Lasts until the mapping is freed. */
    public MemorySegment segment() {
        return access == Access.READ_ONLY ? host.segment().asReadOnly() : host.segment();
    }

    public Command map() {
        return new Step(true);
    }

    public Command unmap() {
        return new Step(false);
    }

    @Override
    protected void free() {
        host.free();
    }

    /**
     * Either of the two commands. Both work on the mapping's device, whichever their queue's is.
     */
    final class Step extends Command {
        private final boolean isMap;

        private Step(boolean isMap) {
            this.isMap = isMap;
        }

        @Override
        List<Counted> uses() {
            return List.of(Mapping.this);
        }

        @Override
        List<Touch> touches() {
            return List.of(new Touch(view, access != Access.READ_ONLY));
        }

        @Override
        void requireRunsOn(Queue queue) {
            queue.requireReaches(view);
        }

        @Override
        boolean isBrief(OpenDevice ofQueue) {
            return isInPlace;
        }

        @Override
        void report(Observer observer, Queue queue, long start, long end, boolean hasFailed) {
            var job = new Observer.Moved(isMap ? "map" : "unmap", rect.bytes());
            observer.ran(queue, job, start, end, hasFailed);
        }

        @Override
        void run(OpenDevice ofQueue) {
            if (access == (isMap ? Access.WRITE_ONLY : Access.READ_ONLY)) return;
            Replicas.Use writing = rect.hasGaps() ? Replicas.Use.UPDATE : Replicas.Use.REPLACE;
            Storage storage = view.acquire(device, isMap ? Replicas.Use.READ : writing);
            if (isInPlace) return;
            if (isMap) storage.read(view.offset(), host.segment());
            else new Work.Copy(host, storage, rect.runsTo(rect, 0, view.offset())).run();
        }
    }
}
