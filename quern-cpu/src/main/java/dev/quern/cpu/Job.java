package dev.quern.cpu;

import dev.quern.abi.DataLayout;
import dev.quern.abi.ImageDescriptor;
import dev.quern.abi.ImageField;
import dev.quern.abi.Parameter;
import dev.quern.back.simd.plan.Allocation;
import dev.quern.back.simd.plan.Grouping;
import dev.quern.back.simd.plan.LaunchBlock;
import dev.quern.back.simd.plan.MemoryPlan;
import dev.quern.back.simd.plan.Variant;
import dev.quern.back.simd.plan.WorkerBlock;
import dev.quern.eval.Pointers;
import dev.quern.runtime.spi.Argument;
import dev.quern.runtime.spi.Faults;
import dev.quern.runtime.spi.Launch;
import dev.quern.runtime.spi.NdRange;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * One launch. Each thread has a share of the groups, which keeps its data in its own cache from one
 * launch to the next, and helps with the others' shares once that is done.
 */
final class Job implements Workers.Task {
    private static final ValueLayout.OfLong LONG = ValueLayout.JAVA_LONG;

    /** Counters lie this many longs apart, so that each has its own cache line. */
    private static final int SPACING = 16;

    private static final long LARGEST_GROUP = 256 << 20;
    static final int BATCHES_A_SHARE = 32;

    /** The most work-items between two looks for a request to stop. */
    private static final long LARGEST_BATCH = 1 << 18;

    private final CompiledKernel kernel;
    private final NdRange range;
    private final Launch launch;
    private final long groups;
    private MemorySegment block = MemorySegment.NULL;
    private long workerSize;
    private int shares = 1;
    private AtomicLongArray taken = new AtomicLongArray(0);
    private volatile boolean stopped;
    private @Nullable RuntimeException failure;

    Job(CompiledKernel kernel, NdRange range, Launch launch) {
        this.kernel = kernel;
        this.range = range;
        this.launch = launch;
        groups = range.groups(0) * range.groups(1) * range.groups(2);
    }

    boolean needsLargeStack() {
        return kernel.needsLargeStack;
    }

    void runOn(Workers workers) {
        Scratch launchMemory = workers.borrow();
        try {
            block = launchMemory.reserve(kernel.launchTemplate.length, kernel.program);
            describe();
            shares = (int) Math.min(groups, workers.count());
            taken = new AtomicLongArray(shares * SPACING);
            launch.cancellation().onCancel(this::stop);
            workers.run(this, shares);
        } finally {
            launch.cancellation().onCancel(null);
            workers.giveBack(launchMemory);
        }
        synchronized (this) {
            if (failure != null) throw failure;
        }
    }

    private void stop() {
        stopped = true;
        block.set(LONG, LaunchBlock.STOP, 1);
    }

    private void describe() {
        MemorySegment.copy(
                kernel.launchTemplate,
                0,
                block,
                ValueLayout.JAVA_BYTE,
                0,
                kernel.launchTemplate.length);
        if (kernel.printfPlace >= 0)
            block.set(LONG, kernel.printfPlace + LaunchBlock.BASE, launch.printfMemory().address());
        for (int d = 0; d < 3; d++) {
            block.set(LONG, LaunchBlock.GLOBAL_SIZE + 8L * d, range.global(d));
            block.set(LONG, LaunchBlock.GROUP_SIZE + 8L * d, range.local(d));
            block.set(LONG, LaunchBlock.GROUP_COUNT + 8L * d, range.groups(d));
            block.set(LONG, LaunchBlock.GLOBAL_OFFSET + 8L * d, range.offset(d));
        }
        long rows = range.local(1) * range.local(2);
        int lanes = kernel.variant.lanes();
        long chunks =
                kernel.variant.grouping() == Grouping.LINEAR
                        ? Math.ceilDiv(range.local(0) * rows, lanes)
                        : Math.ceilDiv(range.local(0), lanes) * rows;
        workerSize = kernel.framesStart + kernel.framesSize(chunks);
        for (int i = 0; i < kernel.slots.length; i++) pass(i, launch.arguments().get(i));
        block.set(LONG, LaunchBlock.SAVED_AREA, workerSize);
        workerSize += kernel.savedSize(chunks);
        if (workerSize > LARGEST_GROUP)
            throw Faults.limit(
                    kernel.info.name(),
                    "bytes for the private memory and registers of one work-group",
                    workerSize,
                    LARGEST_GROUP);
    }

    private void pass(int index, Argument argument) {
        long slot = kernel.slots[index];
        if (argument instanceof Argument.Bytes(byte[] bytes)) {
            boolean isStruct =
                    !(kernel.info.parameters().get(index).kind()
                            instanceof Parameter.ByValue(DataLayout.Numeric _));
            MemorySegment.copy(
                    bytes,
                    0,
                    block,
                    ValueLayout.JAVA_BYTE,
                    slot + (isStruct ? LaunchBlock.CONTENT : 0),
                    bytes.length);
            if (isStruct)
                point(slot, index, block.address() + slot + LaunchBlock.CONTENT, bytes.length);
        } else if (argument instanceof Argument.LocalMemory(long size)) {
            point(slot, index, workerSize, size);
            workerSize = MemoryPlan.align(workerSize + size);
        } else if (kernel.variant.arguments().get(index) instanceof Variant.Counters) {
            pass(index, new Argument.LocalMemory(LaunchPlanner.memoryOf(argument).byteSize()));
        } else if (argument instanceof Argument.Memory memory) {
            point(
                    slot,
                    firstWith(memory, index),
                    memory.segment().address(),
                    memory.segment().byteSize());
        } else if (argument
                instanceof Argument.Image(ImageDescriptor descriptor, Argument.Memory texels)) {
            point(slot, index, texels.segment().address(), texels.segment().byteSize());
            for (ImageField field : ImageField.values())
                block.set(
                        ValueLayout.JAVA_INT,
                        slot + LaunchBlock.CONTENT + 4L * field.number(),
                        descriptor.field(field));
        }
    }

    /** Pointers into one buffer must compare equal, whichever argument they came from. */
    private int firstWith(Argument.Memory memory, int index) {
        for (int i = 0; i < index; i++) {
            if (launch.arguments().get(i) instanceof Argument.Memory other
                    && other.storage() == memory.storage()) return i;
        }
        return index;
    }

    private void point(long slot, int argument, long base, long size) {
        block.set(
                LONG,
                slot + LaunchBlock.POINTER,
                Pointers.of(kernel.firstArgumentNumber + argument, 0));
        block.set(LONG, slot + LaunchBlock.BASE, base);
        block.set(LONG, slot + LaunchBlock.SIZE, size);
    }

    @Override
    public void run(int participant, Scratch scratch) {
        try {
            MemorySegment worker = scratch.reserve(workerSize, kernel.program);
            worker.set(LONG, WorkerBlock.FAULT, 0);
            if (kernel.usesTable) fillTable(worker);
            if (kernel.hasCounters) forEachCopyOfCounters(worker, false);
            for (int i = 0; i < shares; i++) runShare((participant + i) % shares, worker);
            if (kernel.hasCounters) forEachCopyOfCounters(worker, true);
        } catch (RuntimeException e) {
            fail(e);
        }
    }

    private void forEachCopyOfCounters(MemorySegment worker, boolean finished) {
        for (int i = 0; i < kernel.slots.length; i++) {
            if (!(kernel.variant.arguments().get(i) instanceof Variant.Counters counters)) continue;
            MemorySegment buffer = LaunchPlanner.memoryOf(launch.arguments().get(i));
            MemorySegment copy =
                    worker.asSlice(
                            block.get(LONG, kernel.slots[i] + LaunchBlock.BASE), buffer.byteSize());
            // The buffer's own segment may be confined to the caller's thread.
            if (finished)
                PrivatisedCounters.merge(
                        counters,
                        copy,
                        MemorySegment.ofAddress(buffer.address()).reinterpret(buffer.byteSize()));
            else PrivatisedCounters.clear(counters, copy);
        }
    }

    private void runShare(int share, MemorySegment worker) {
        long size = Math.ceilDiv(groups, shares);
        long items = range.local(0) * range.local(1) * range.local(2);
        long batch = Math.max(1, Math.min(size / BATCHES_A_SHARE, LARGEST_BATCH / items));
        long end = Math.min(groups, (share + 1) * size);
        while (!stopped) {
            long first = share * size + taken.getAndAdd(share * SPACING, batch);
            if (first >= end) return;
            kernel.code.call(
                    block.address(), worker.address(), first, Math.min(end, first + batch));
            if (worker.get(LONG, WorkerBlock.FAULT) != 0)
                fail(new FaultReport(kernel, range, block, worker).exception());
        }
    }

    private synchronized void fail(@Nullable RuntimeException reason) {
        if (failure == null) failure = reason;
        stop();
    }

    private void fillTable(MemorySegment worker) {
        worker.asSlice(WorkerBlock.TABLE, (kernel.numberLimit + 1) * WorkerBlock.ENTRY_SIZE)
                .fill((byte) 0);
        for (Allocation allocation : kernel.allocations) {
            long entry = WorkerBlock.TABLE + allocation.number() * WorkerBlock.ENTRY_SIZE;
            long place = allocation.place();
            worker.set(
                    LONG,
                    entry + WorkerBlock.BASE,
                    switch (allocation.kind()) {
                        case ARGUMENT, GLOBAL -> block.get(LONG, place + LaunchBlock.BASE);
                        case LOCAL_ARGUMENT, PRIVATISED ->
                                worker.address() + block.get(LONG, place + LaunchBlock.BASE);
                        case LOCAL -> worker.address() + place;
                        case PRIVATE -> place;
                    });
            long size = allocation.sizeIn(block);
            if (allocation.kind() != Allocation.Kind.PRIVATE) {
                worker.set(LONG, entry + WorkerBlock.READ_SIZE, size);
                worker.set(LONG, entry + WorkerBlock.WRITE_SIZE, allocation.readOnly() ? 0 : size);
            } else if (allocation.granule() == WorkerBlock.COMMON_GRANULE) {
                worker.set(LONG, entry + WorkerBlock.PRIVATE_SIZE, size);
            }
        }
    }
}
