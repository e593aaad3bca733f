package dev.quern.spark.internal;

import dev.quern.spark.internal.BatchLayout.Field;

import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.jspecify.annotations.Nullable;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Objects;

/** Rows that wait for one launch, and then have its outputs. A task fills it again and again. */
public final class Batch {
    /** Wide rows end a batch early, since Spark does not count this memory. */
    private static final int MOST_BYTES = 32 << 20;

    final BatchLayout layout;

    private final int capacity;
    private final Object[] values;
    private final boolean[][] nulls;
    private final UnsafeRow[] packed;

    /** The rows with a null among their inputs, which are the nulls of every output. */
    private final boolean[] skipped;

    private @Nullable Launcher launcher;
    private int count;
    private long packedBytes;

    public Batch(BatchLayout layout) {
        this.layout = layout;
        int fields = layout.fields().size();
        long rowBytes = (long) Long.BYTES * fields;
        for (Call.Output output : layout.call().outputs())
            rowBytes += (long) output.shape().room() * output.shape().element().size;
        capacity = Math.clamp(MOST_BYTES / rowBytes, 1, layout.call().settings().batchRows());
        values = new Object[fields];
        nulls = new boolean[fields][];
        packed = new UnsafeRow[capacity];
        skipped = new boolean[capacity];
        for (int i = 0; i < fields; i++) {
            Field field = layout.fields().get(i);
            if (field.isPacked()) continue;
            Class<?> primitive = Class.forPrimitiveName(field.javaType());
            values[i] =
                    Array.newInstance(primitive == null ? ArrayData.class : primitive, capacity);
            nulls[i] = i < layout.incoming() ? new boolean[capacity] : skipped;
        }
    }

    /** The array of a field that is not packed. */
    public Object values(int field) {
        return values[field];
    }

    public boolean[] nulls(int field) {
        return nulls[field];
    }

    public UnsafeRow packed(int row) {
        return packed[row];
    }

    /** The number of rows so far, which is the place of the next. */
    public int count() {
        return count;
    }

    /** Takes a copy of the next row's packed fields, since Spark writes each row over the last. */
    public void keep(UnsafeRow fields) {
        packed[count] = fields.copy();
        packedBytes += fields.getSizeInBytes();
    }

    /** Counts the row that has been put in, and says whether the batch is full. */
    public boolean endRow() {
        return ++count == capacity || packedBytes >= MOST_BYTES;
    }

    /** Computes the outputs. The rows, whose number it gives, stay until another is put in. */
    public int run() {
        TaskContext task = TaskContext.get();
        task.killTaskIfInterrupted();
        int rows = count;
        if (rows == 0) return 0;
        Arrays.fill(packed, rows, capacity, null);
        Selection selection = select();
        if (selection.count() > 0) {
            if (launcher == null) launcher = new Launcher(this, task);
            launcher.run(selection);
        }
        count = 0;
        packedBytes = 0;
        return rows;
    }

    private Selection select() {
        if (!layout.call().meetsNulls()) return Selection.all(count);
        Arrays.fill(skipped, false);
        for (int input = 0; input < layout.inputs().size(); input++) {
            int field = layout.inputs().get(input);
            if (layout.fields().get(field).isPacked()) {
                for (int row = 0; row < count; row++) skipped[row] |= lacksValues(input, row);
            } else {
                boolean[] own = nulls[field];
                for (int row = 0; row < count; row++) skipped[row] |= own[row];
            }
        }
        return Selection.without(skipped, count);
    }

    private boolean lacksValues(int input, int row) {
        if (packed[row].isNullAt(placeOf(input))) return true;
        if (!layout.call().inputs().get(input).holdsNulls()) return false;
        UnsafeArrayData array = array(input, row);
        for (int i = 0; i < array.numElements(); i++) {
            if (array.isNullAt(i)) return true;
        }
        return false;
    }

    /** A row's value of an input of arrays. */
    UnsafeArrayData array(int input, int row) {
        return Objects.requireNonNull(packed[row].getArray(placeOf(input)));
    }

    private int placeOf(int input) {
        return layout.fields().get(layout.inputs().get(input)).packedAt();
    }
}
