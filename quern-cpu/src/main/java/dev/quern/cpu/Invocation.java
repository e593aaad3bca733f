package dev.quern.cpu;

import dev.quern.abi.DataLayout;
import dev.quern.abi.ImageField;
import dev.quern.abi.Parameter;
import dev.quern.back.simd.plan.Allocation;
import dev.quern.back.simd.plan.BadReads;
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

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;

/**
 * All that machine code is told about a launch. It does not change, so it may be run many times.
 * The {@link LaunchBlock} is put together on the heap, since each access to a segment is slow until
 * the JVM has compiled it.
 */
final class Invocation {
    private static final ValueLayout.OfLong LONG = ValueLayout.JAVA_LONG;
    private static final long LARGEST_GROUP = 256 << 20;

    /** The part that depends only on the code and the range. */
    static final class Shape {
        final Pace pace = new Pace();
        private final CompiledKernel kernel;
        private final NdRange range;
        private final long groups;
        private final long chunks;
        private final long[] block;

        Shape(CompiledKernel kernel, NdRange range) {
            this.kernel = kernel;
            this.range = range;
            groups = range.groups(0) * range.groups(1) * range.groups(2);
            block = kernel.launchTemplate.clone();
            for (int d = 0; d < 3; d++) {
                block[word(LaunchBlock.GLOBAL_SIZE) + d] = range.global(d);
                block[word(LaunchBlock.GROUP_SIZE) + d] = range.local(d);
                block[word(LaunchBlock.GROUP_COUNT) + d] = range.groups(d);
                block[word(LaunchBlock.GLOBAL_OFFSET) + d] = range.offset(d);
            }
            long rows = Math.ceilDiv(range.local(1), kernel.variant.rows()) * range.local(2);
            int lanes = kernel.variant.lanes();
            chunks =
                    kernel.variant.grouping() == Grouping.LINEAR
                            ? Math.ceilDiv(range.local(0) * rows, lanes)
                            : Math.ceilDiv(range.local(0), lanes) * rows;
        }
    }

    final CompiledKernel kernel;
    final NdRange range;
    final Launch launch;
    final Pace pace;
    final long groups;

    /** The launch block, but for the addresses of the structs that lie in it. */
    final long[] block;

    private long workerSize;
    private boolean hasStructs;

    Invocation(Shape shape, Launch launch) {
        this.launch = launch;
        kernel = shape.kernel;
        range = shape.range;
        pace = shape.pace;
        groups = shape.groups;
        block = shape.block.clone();
        if (kernel.printfPlace >= 0)
            block[word(kernel.printfPlace + LaunchBlock.BASE)] = launch.printfMemory().address();
        workerSize = kernel.framesStart + kernel.framesSize(shape.chunks);
        List<Argument> arguments = launch.arguments();
        for (int i = 0; i < kernel.slots.length; i++) pass(i, arguments.get(i));
        workerSize += kernel.recoveredReads.size();
        block[word(LaunchBlock.SAVED_AREA)] = workerSize;
        workerSize += kernel.savedSize(shape.chunks);
        if (workerSize > LARGEST_GROUP)
            throw Faults.limit(
                    kernel.info.name(),
                    "bytes for the private memory and registers of one work-group",
                    workerSize,
                    LARGEST_GROUP);
    }

    /** The index of the word at a byte offset in the block. */
    static int word(long offset) {
        return (int) (offset >> 3);
    }

    private void pass(int index, Argument argument) {
        long slot = kernel.slots[index];
        if (argument instanceof Argument.Bytes value) {
            byte[] bytes = value.bytes();
            boolean isStruct = isStruct(index);
            int start = word(isStruct ? slot + LaunchBlock.CONTENT : slot);
            for (int i = 0; i < bytes.length; i++)
                block[start + (i >> 3)] |= (bytes[i] & 0xFFL) << (i << 3);
            if (isStruct) point(slot, index, 0, bytes.length);
            hasStructs |= isStruct;
        } else if (argument instanceof Argument.LocalMemory local) {
            passLocal(index, local.size());
        } else if (argument instanceof Argument.Memory memory) {
            MemorySegment segment = memory.segment();
            if (hasCounters(index)) passLocal(index, segment.byteSize());
            else point(slot, firstWith(memory, index), segment.address(), segment.byteSize());
        } else if (argument instanceof Argument.Regions shared) {
            MemorySegment table = shared.table().memory();
            point(slot, index, table.address(), table.byteSize());
        } else if (argument instanceof Argument.Image image) {
            MemorySegment texels = image.texels().segment();
            point(slot, index, texels.address(), texels.byteSize());
            for (ImageField field : ImageField.values()) {
                long at = slot + LaunchBlock.CONTENT + 4L * field.number();
                block[word(at)] |=
                        Integer.toUnsignedLong(image.descriptor().field(field)) << (at % 8 * 8);
            }
        }
    }

    private boolean isStruct(int index) {
        return kernel.info.parameters().get(index).kind() instanceof Parameter.ByValue value
                && !(value.layout() instanceof DataLayout.Numeric);
    }

    private boolean hasCounters(int index) {
        return kernel.hasCounters
                && kernel.variant.arguments().get(index) instanceof Variant.Counters;
    }

    private void passLocal(int index, long size) {
        point(kernel.slots[index], index, workerSize + MemoryPlan.LOCAL_SLACK, size);
        workerSize = MemoryPlan.afterLocal(workerSize, size);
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
        block[word(slot + LaunchBlock.POINTER)] =
                Pointers.of(kernel.firstArgumentNumber + argument, 0);
        block[word(slot + LaunchBlock.BASE)] = base;
        block[word(slot + LaunchBlock.SIZE)] = size;
    }

    long savedArea() {
        return block[word(LaunchBlock.SAVED_AREA)];
    }

    /** Writes the launch block. */
    MemorySegment describeIn(Scratch scratch) {
        MemorySegment memory = scratch.reserve(8L * block.length, kernel.program);
        MemorySegment.copy(MemorySegment.ofArray(block), 0, memory, 0, 8L * block.length);
        for (int i = 0; hasStructs && i < kernel.slots.length; i++) {
            long slot = kernel.slots[i];
            if (isStruct(i))
                memory.set(
                        LONG,
                        slot + LaunchBlock.BASE,
                        memory.address() + slot + LaunchBlock.CONTENT);
        }
        return memory;
    }

    /** Makes one thread's {@link WorkerBlock} ready, given what {@link #describeIn} wrote. */
    MemorySegment workerIn(Scratch scratch, MemorySegment described) {
        MemorySegment worker = scratch.reserve(workerSize, kernel.program);
        worker.set(LONG, WorkerBlock.FAULT, 0);
        worker.set(LONG, WorkerBlock.RECOVERIES, 0);
        if (kernel.badReads == BadReads.RECOVER) worker.set(LONG, WorkerBlock.FIRST_CHUNK, 0);
        if (!kernel.recoveredReads.isEmpty()) kernel.recoveredReads.clear(worker, savedArea());
        if (kernel.usesTable) fillTable(worker, described);
        return worker;
    }

    private void fillTable(MemorySegment worker, MemorySegment described) {
        worker.asSlice(WorkerBlock.TABLE, (kernel.numberLimit + 1) * WorkerBlock.ENTRY_SIZE)
                .fill((byte) 0);
        for (Allocation allocation : kernel.allocations) {
            long entry = WorkerBlock.TABLE + allocation.number() * WorkerBlock.ENTRY_SIZE;
            long place = allocation.place();
            worker.set(
                    LONG,
                    entry + WorkerBlock.BASE,
                    switch (allocation.kind()) {
                        case ARGUMENT, GLOBAL -> described.get(LONG, place + LaunchBlock.BASE);
                        case LOCAL_ARGUMENT, PRIVATISED ->
                                worker.address() + described.get(LONG, place + LaunchBlock.BASE);
                        case LOCAL -> worker.address() + place;
                        case PRIVATE -> place;
                    });
            long size = allocation.sizeIn(described);
            if (allocation.kind() != Allocation.Kind.PRIVATE) {
                worker.set(LONG, entry + WorkerBlock.READ_SIZE, size);
                worker.set(LONG, entry + WorkerBlock.WRITE_SIZE, allocation.readOnly() ? 0 : size);
            } else if (allocation.granule() == WorkerBlock.COMMON_GRANULE) {
                worker.set(LONG, entry + WorkerBlock.PRIVATE_SIZE, size);
            }
        }
    }
}
