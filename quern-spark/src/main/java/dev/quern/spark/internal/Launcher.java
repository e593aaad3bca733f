package dev.quern.spark.internal;

import static org.apache.spark.unsafe.Platform.BYTE_ARRAY_OFFSET;

import dev.quern.runtime.ArgumentException;
import dev.quern.runtime.Buffer;
import dev.quern.runtime.Cores;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.Range;

import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.util.TaskCompletionListener;

import java.io.Serializable;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs one task's batches. Buffers last for one launch and have exactly its size, so a kernel that
 * strays past the last row is caught, and a task that is killed leaves none behind.
 */
final class Launcher {
    private final Batch batch;
    private final Call call;
    private final SharedDevice shared;
    private final Kernel kernel;
    private final List<Buffer> buffers = new ArrayList<>();

    /** For each input of arrays, where each starts, and then where the last ends. */
    private final int[][] offsets;

    private byte[] scratch = {};

    @SuppressWarnings("deprecation") // What replaces cpus() is new in Spark 4.3.
    Launcher(Batch batch, TaskContext task) {
        this.batch = batch;
        call = batch.layout.call();
        offsets = new int[call.inputs().size()][];
        int count = Math.max(1, task.cpus());
        shared = SharedDevice.of(call.settings().device(), count);
        Cores cores = shared.device.cores(count);
        task.addTaskCompletionListener((TaskCompletionListener) _ -> cores.close());
        Kernel own = shared.kernel(call.code()).on(cores);
        Duration timeout = call.settings().timeout();
        kernel = timeout == null ? own : own.withTimeout(timeout);
    }

    void run(Selection selection) {
        try {
            // The inputs are the first buffers, since other arguments take their lengths.
            for (int i = 0; i < offsets.length; i++) copyOf(input(i, selection));
            var values = new Object[call.arguments().size()];
            for (int i = 0; i < values.length; i++)
                values[i] = valueOf(call.arguments().get(i), selection.count());
            kernel.run(Range.of(selection.count()), values);
            for (int i = 0; i < call.outputs().size(); i++) {
                Call.Output output = call.outputs().get(i);
                Object column = batch.values(batch.layout.incoming() + i);
                read(output, (Buffer) values[output.parameter()], column, selection.count());
                selection.scatter(column);
            }
        } finally {
            buffers.forEach(Buffer::close);
            buffers.clear();
        }
    }

    private MemorySegment input(int index, Selection selection) {
        Shape shape = call.inputs().get(index).shape();
        if (!shape.isScalar()) return arrays(index, selection.rows());
        Object column = batch.values(batch.layout.inputs().get(index));
        return shape.element()
                .segment(selection.gather(column, shape.element()), selection.count());
    }

    private MemorySegment arrays(int index, int[] rows) {
        Call.Input input = call.inputs().get(index);
        Shape shape = input.shape();
        var starts = new int[rows.length + 1];
        for (int i = 0; i < rows.length; i++) {
            int length = batch.array(index, rows[i]).numElements();
            if (!shape.isRagged() && length != shape.length()) {
                throw new ArgumentException(
                        "column '%s' has an array of %s elements, not %s"
                                .formatted(input.name(), length, shape.length()));
            }
            starts[i + 1] = starts[i] + (shape.isRagged() ? length : shape.room());
        }
        offsets[index] = starts;
        long size = shape.element().size;
        MemorySegment all = scratch(starts[rows.length] * size);
        for (int i = 0; i < rows.length; i++) {
            UnsafeArrayData array = batch.array(index, rows[i]);
            int length = array.numElements();
            Platform.copyMemory(
                    array.getBaseObject(),
                    array.getBaseOffset() + UnsafeArrayData.calculateHeaderPortionInBytes(length),
                    scratch,
                    BYTE_ARRAY_OFFSET + starts[i] * size,
                    length * size);
        }
        return all;
    }

    private Object valueOf(Call.Argument argument, int count) {
        return switch (argument) {
            case Call.OfInput(int input) -> buffers.get(input);
            case Call.OfOutput(int index) -> {
                Call.Output output = call.outputs().get(index);
                yield allocate(start(output, count) * output.shape().element().size);
            }
            case Call.Offsets(int input) -> copyOf(MemorySegment.ofArray(offsets[input]));
            case Call.Value(Serializable value) -> value;
            case Call.RowCount _ -> count;
            case Call.Table table -> shared.table(table.table().value());
        };
    }

    /** The number of an output's elements before those of a work-item. */
    private long start(Call.Output output, int item) {
        Shape shape = output.shape();
        return shape.isRagged() ? offsets[output.like()][item] : (long) item * shape.room();
    }

    private void read(Call.Output output, Buffer buffer, Object column, int count) {
        Shape shape = output.shape();
        if (!(column instanceof ArrayData[] arrays)) {
            buffer.read(0, shape.element().segment(column, count));
            return;
        }
        buffer.read(0, scratch(buffer.size()));
        int size = shape.element().size;
        for (int i = 0; i < count; i++) {
            int start = (int) start(output, i);
            int length = shape.isRagged() ? (int) start(output, i + 1) - start : shape.length();
            arrays[i] =
                    UnsafeArrayData.fromPrimitiveArray(
                            scratch, BYTE_ARRAY_OFFSET + start * size, length, size);
        }
    }

    private MemorySegment scratch(long size) {
        if (size > scratch.length) scratch = new byte[Math.toIntExact(size)];
        return MemorySegment.ofArray(scratch).asSlice(0, size);
    }

    private Buffer copyOf(MemorySegment data) {
        Buffer buffer = allocate(data.byteSize());
        buffer.write(0, data);
        return buffer;
    }

    private Buffer allocate(long size) {
        buffers.add(shared.device.allocate(size));
        return buffers.getLast();
    }
}
