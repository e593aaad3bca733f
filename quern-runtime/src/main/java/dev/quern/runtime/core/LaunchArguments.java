package dev.quern.runtime.core;

import dev.quern.abi.Access;
import dev.quern.abi.AddressSpace;
import dev.quern.abi.KernelInfo;
import dev.quern.abi.Parameter;
import dev.quern.runtime.spi.Argument;
import dev.quern.runtime.spi.Backend;
import dev.quern.runtime.spi.CodedException;
import dev.quern.runtime.spi.ErrorCode;
import dev.quern.runtime.spi.HostStorage;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** One launch's arguments as its device takes them, and what the host must do for their sake. */
final class LaunchArguments {
    private final DeviceKernel kernel;
    private final List<KernelArgument> given;
    private List<PacketPipe> pipes = List.of();
    private int pipesTaken;
    private List<HostStorage> toStage = List.of();
    private List<MemorySegment> closable = List.of();
    private List<Counted> uses;
    private boolean needOnlyTheDevice = true;
    private boolean stayInPlace = true;

    /** The arguments that point into shared memory; null unless the kernel is to have addresses. */
    private final @Nullable BitSet shared;

    LaunchArguments(DeviceKernel kernel, List<KernelArgument> given) {
        this.kernel = kernel;
        this.given = given;
        uses = new ArrayList<>(given.size() + 1);
        uses.add(kernel.program());
        for (int i = 0; i < given.size(); i++) {
            KernelArgument argument = given.get(i);
            MemoryView view = memoryOf(argument);
            if (view == null) continue;
            Allocation allocation = view.allocation();
            kernel.program().context().requireSame(allocation.context(), "the memory");
            uses.add(allocation);
            stayInPlace &= !allocation.hasReplicas();
            if (argument instanceof PacketPipe
                    || (allocation.isWrapped()
                            && !(allocation.isPermanent()
                                    && kernel.device().backend().usesHostMemory())))
                needOnlyTheDevice = false;
        }
        shared = kernel.program().context().shared().hasBeenUsed() ? findShared() : null;
        needOnlyTheDevice &= shared == null;
    }

    /**
     * Most kernels can take a region as a buffer, which is faster. But a buffer ends at its
     * pointer, and its atomics may be put off until the launch ends.
     */
    private @Nullable BitSet findShared() {
        boolean canShare = kernel.device().sharesMemory();
        boolean needsAddresses = canShare && kernel.seesAddresses();
        var found = new BitSet();
        for (int i = 0; i < given.size(); i++) {
            KernelArgument argument = given.get(i);
            MemoryView view = argument instanceof KernelArgument.Image ? null : memoryOf(argument);
            if (view == null || view.allocation().sharing() == Allocation.Sharing.NONE) continue;
            found.set(i);
            needsAddresses |=
                    canShare && view.allocation().sharing() == Allocation.Sharing.WITH_ATOMICS;
            if (!(argument instanceof KernelArgument.Shared pointer)) continue;
            if (!canShare)
                throw new CodedException(
                        ErrorCode.NO_SUCH_FEATURE, "the device has no shared virtual memory");
            needsAddresses |= pointer.offset() != 0;
        }
        return needsAddresses ? found : null;
    }

    /** The kernel that takes these arguments. */
    DeviceKernel kernel() {
        return shared == null ? kernel : kernel.withAddresses(shared);
    }

    /** What {@link #resolve} needs, if anything. The caller has a reference. */
    SharedMemory.@Nullable Snapshot takeRegions() {
        return shared == null ? null : kernel.program().context().shared().take();
    }

    /** Null for an argument that has no memory. */
    static @Nullable MemoryView memoryOf(KernelArgument argument) {
        if (argument instanceof MemoryView view) return view;
        if (argument instanceof KernelArgument.Plain) return null;
        if (argument instanceof KernelArgument.Shared pointer) return pointer.region();
        return argument instanceof KernelArgument.Image image
                ? image.texels()
                : ((PacketPipe) argument).memory();
    }

    /** Whether the launch can run with no part for the host: no pipes, and no segments to mind. */
    boolean needOnlyTheDevice() {
        return needOnlyTheDevice;
    }

    /** Whether what {@link #resolve} gives would do for any later launch too. */
    boolean stayInPlace() {
        return stayInPlace;
    }

    /** Moves the arguments' memory to the device. Called once, unless they need only that. */
    List<Argument> resolve(SharedMemory.@Nullable Snapshot regions) {
        var resolved = new ArrayList<Argument>(given.size());
        for (int i = 0; i < given.size(); i++) {
            KernelArgument argument = given.get(i);
            MemoryView view = memoryOf(argument);
            if (view == null) {
                resolved.add(((KernelArgument.Plain) argument).value());
                continue;
            }
            if (shared != null && shared.get(i)) {
                resolved.add(new Argument.Null());
                continue;
            }
            var memory = new Argument.Memory(view.forKernelOn(kernel.device()));
            if (view.allocation().isWrapped())
                share(i, view.allocation(), (HostStorage) memory.storage());
            if (argument instanceof PacketPipe pipe) pipes = with(pipes, pipe);
            resolved.add(
                    argument instanceof KernelArgument.Image image
                            ? new Argument.Image(image.descriptor(), memory)
                            : memory);
        }
        if (shared != null) addAddresses(resolved, shared, Objects.requireNonNull(regions));
        return resolved;
    }

    private void addAddresses(
            List<Argument> resolved, BitSet positions, SharedMemory.Snapshot regions) {
        for (int i : positions.stream().toArray()) {
            KernelArgument argument = given.get(i);
            long offset = argument instanceof KernelArgument.Shared pointer ? pointer.offset() : 0;
            long tagged = regions.pointerTo(Objects.requireNonNull(memoryOf(argument)), offset);
            resolved.add(
                    new Argument.Bytes(
                            ByteBuffer.allocate(Long.BYTES)
                                    .order(ByteOrder.LITTLE_ENDIAN)
                                    .putLong(tagged)
                                    .array()));
        }
        resolved.add(regions.argument());
    }

    private void share(int index, Allocation allocation, HostStorage storage) {
        MemorySegment segment = storage.segment();
        if (!segment.scope().isAlive())
            throw unusable(index, "the arena of the buffer's segment is closed");
        if (!segment.isAccessibleBy(Thread.currentThread()))
            throw unusable(index, "the buffer's segment is confined to another thread");
        Backend backend = kernel.device().backend();
        if (!segment.isNative() || !backend.usesHostMemory()) {
            toStage = with(toStage, storage);
        } else if (allocation.isInSharedArena() && backend.usesAddresses()) {
            if (closable.stream().noneMatch(other -> other.scope().equals(segment.scope())))
                closable = with(closable, segment);
        }
    }

    private CodedException unusable(int index, String problem) {
        KernelInfo info = kernel.info();
        return new CodedException(
                ErrorCode.INVALID_HOST_MEMORY,
                ArgumentCheck.subject(info, info.parameters().get(index)) + ": " + problem);
    }

    /** Most launches leave these lists empty, and so need not make them. */
    private static <T> List<T> with(List<T> list, T element) {
        List<T> longer = list.isEmpty() ? new ArrayList<>() : list;
        longer.add(element);
        return longer;
    }

    /** One segment from each arena that must be held open while the kernel runs. */
    List<MemorySegment> closableSegments() {
        return closable;
    }

    /** The wrapped segments that the device cannot use in place. */
    List<HostStorage> toStage() {
        return toStage;
    }

    /** Adds memory that stands in for an argument to {@link #uses}. */
    void include(Counted standIn) {
        // Whoever holds the earlier list will release just that.
        uses = new ArrayList<>(uses);
        uses.add(standIn);
    }

    /** What the launch, or a compilation for it, may use. */
    List<Counted> uses() {
        return uses;
    }

    List<Touch> touches() {
        var touches = new ArrayList<Touch>();
        for (int i = 0; i < given.size(); i++) {
            MemoryView view = memoryOf(given.get(i));
            if (view == null) continue;
            touches.add(new Touch(view, mayWrite(view, kernel.info().parameters().get(i))));
        }
        return touches;
    }

    static boolean mayWrite(MemoryView view, Parameter parameter) {
        return view.allowsKernels(Access.WRITE_ONLY) && !isForReading(parameter.kind());
    }

    private static boolean isForReading(Parameter.Kind kind) {
        if (kind instanceof Parameter.Pointer pointer)
            return pointer.isConst() || pointer.space() == AddressSpace.CONSTANT;
        return kind instanceof Parameter.Image image && image.access() == Access.READ_ONLY;
    }

    /** Waits until no other launch uses the pipes. {@link #releasePipes} must follow. */
    void takePipes() throws InterruptedException {
        if (pipes.size() > 1) pipes.sort(Comparator.comparingLong(PacketPipe::serial));
        while (pipesTaken < pipes.size()) {
            pipes.get(pipesTaken).turn().lockInterruptibly();
            pipes.get(pipesTaken++).readyFor(kernel.device());
        }
    }

    void releasePipes() {
        while (pipesTaken > 0) pipes.get(--pipesTaken).turn().unlock();
    }
}
