package dev.quern.runtime.core;

import dev.quern.runtime.spi.Argument;
import dev.quern.runtime.spi.HostStorage;
import dev.quern.runtime.spi.Storage;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * Stands {@link Mirror}s in for the wrapped segments of one launch that its device cannot use in
 * place. Segments that overlap become views of one mirror, so they overlap for the kernel too.
 */
final class Staging implements AutoCloseable {
    /** The widest access that a device may need to be aligned. */
    private static final int WIDEST_ACCESS = 16;

    private record Part(Mirror mirror, MemorySegment host) {}

    private final Context context;
    private final OpenDevice device;
    private final LaunchArguments held;
    private final IdentityHashMap<Storage, Storage> standIns = new IdentityHashMap<>();
    private final List<Part> parts = new ArrayList<>();
    private final List<Runnable> cleanUps = new ArrayList<>();

    Staging(Context context, OpenDevice device, LaunchArguments held) {
        this.context = context;
        this.device = device;
        this.held = held;
    }

    /** The arguments, with a stand-in for each segment that needs one. None has its data yet. */
    List<Argument> replace(List<Argument> arguments) {
        if (held.toStage().isEmpty()) return arguments;
        var rest = new ArrayList<>(held.toStage());
        rest.sort(Comparator.comparingLong(Staging::start).thenComparingLong(HostStorage::size));
        while (!rest.isEmpty()) stage(takeOverlapping(rest));
        return arguments.stream().map(this::replace).toList();
    }

    /** Removes the first of a sorted list, and all that a chain of overlaps joins to it. */
    private static List<HostStorage> takeOverlapping(List<HostStorage> sorted) {
        HostStorage first = sorted.removeFirst();
        var group = new ArrayList<>(List.of(first));
        long end = end(first);
        for (HostStorage other : sorted) {
            if (arrayOf(other) != arrayOf(first) || start(other) >= end) continue;
            group.add(other);
            end = Math.max(end, end(other));
        }
        sorted.removeAll(group);
        return group;
    }

    private void stage(List<HostStorage> group) {
        Mirror mirror = mirrorFor(group);
        HostStorage last = null;
        for (HostStorage next : group) {
            if (last != null && start(last) == start(next) && last.size() == next.size()) {
                standIns.put(next, standIns.getOrDefault(last, last));
                continue;
            }
            parts.add(new Part(mirror, next.segment()));
            standIns.put(next, mirror.viewOf(next.segment()));
            last = next;
        }
    }

    private Mirror mirrorFor(List<HostStorage> group) {
        long first = start(group.getFirst());
        // Where no shift aligns every segment, each keeps the alignment that it has on the host.
        boolean alignsAll = group.stream().allMatch(s -> (start(s) - first) % WIDEST_ACCESS == 0);
        long origin = alignsAll ? first : first & -HostStorage.ALIGNMENT;
        Object array = arrayOf(group.getFirst());
        if (array != null && device.backend().usesHostMemory()) {
            Mirror shared = ArrayMirrors.acquire(array, origin);
            cleanUps.add(() -> ArrayMirrors.release(array, origin));
            return shared;
        }
        long end = group.stream().mapToLong(Staging::end).max().orElseThrow();
        Storage copy = device.allocate(end - origin);
        // A compilation that outlasts the launch may still have the copy bound.
        Counted counted =
                new Counted(context) {
                    @Override
                    protected void free() {
                        copy.free();
                    }
                };
        cleanUps.add(counted::release);
        held.include(counted);
        var mirror = new Mirror(copy, origin);
        cleanUps.add(mirror::close);
        return mirror;
    }

    private Argument replace(Argument argument) {
        if (argument instanceof Argument.Memory memory) return replace(memory);
        if (argument instanceof Argument.Image image)
            return new Argument.Image(image.descriptor(), replace(image.texels()));
        return argument;
    }

    private Argument.Memory replace(Argument.Memory memory) {
        return new Argument.Memory(standIns.getOrDefault(memory.storage(), memory.storage()));
    }

    private static @Nullable Object arrayOf(HostStorage wrapped) {
        return wrapped.segment().heapBase().orElse(null);
    }

    private static long start(HostStorage wrapped) {
        return wrapped.segment().address();
    }

    private static long end(HostStorage wrapped) {
        return start(wrapped) + wrapped.size();
    }

    /** Gives the stand-ins the host's data. {@link StoreWidths} tells what the kernel writes. */
    void load(boolean writesWholeInts) throws InterruptedException {
        // A copy in a device's own memory serves one launch, so two at once would lose atomics.
        if (!device.backend().usesHostMemory()) {
            device.stagingTurn().lockInterruptibly();
            cleanUps.addFirst(device.stagingTurn()::unlock);
        }
        for (Part part : parts) part.mirror().load(part.host(), writesWholeInts);
    }

    /** Gives the host what the kernel has written. */
    void store() {
        for (Part part : parts) part.mirror().store(part.host());
    }

    @Override
    public void close() {
        cleanUps.forEach(Runnable::run);
    }
}
