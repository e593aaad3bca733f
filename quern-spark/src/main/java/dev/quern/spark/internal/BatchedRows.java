package dev.quern.spark.internal;

import dev.quern.spark.internal.BatchLayout.Field;

import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

import java.lang.reflect.Array;
import java.util.Iterator;
import java.util.NoSuchElementException;

/** Does the work of {@link BatchCode} where Spark generates no code, as for very wide rows. */
final class BatchedRows implements Iterator<InternalRow> {
    private final BatchLayout layout;
    private final Iterator<InternalRow> source;
    private final Batch batch;
    private final UnsafeProjection pack;
    private final UnsafeProjection finish;
    private int count;
    private int next;

    BatchedRows(BatchLayout layout, Iterator<InternalRow> source) {
        this.layout = layout;
        this.source = source;
        batch = new Batch(layout);
        pack = UnsafeProjection.create(layout.packed());
        finish =
                UnsafeProjection.create(
                        layout.fields().stream().map(Field::type).toArray(DataType[]::new));
    }

    @Override
    public boolean hasNext() {
        return next < count || source.hasNext();
    }

    @Override
    public InternalRow next() {
        if (!hasNext()) throw new NoSuchElementException();
        if (next == count) {
            do add(source.next());
            while (!batch.endRow() && source.hasNext());
            count = batch.run();
            next = 0;
        }
        var row = new GenericInternalRow(layout.fields().size());
        for (int i = 0; i < row.numFields(); i++) row.update(i, value(i));
        next++;
        return finish.apply(row);
    }

    private void add(InternalRow row) {
        for (int i = 0; i < layout.incoming(); i++) {
            Field field = layout.fields().get(i);
            if (field.isPacked()) continue;
            batch.nulls(i)[batch.count()] = row.isNullAt(i);
            if (!row.isNullAt(i))
                Array.set(batch.values(i), batch.count(), row.get(i, field.type()));
        }
        batch.keep(pack.apply(row));
    }

    private @Nullable Object value(int index) {
        Field field = layout.fields().get(index);
        if (field.isPacked()) return batch.packed(next).get(field.packedAt(), field.type());
        return batch.nulls(index)[next] ? null : Array.get(batch.values(index), next);
    }
}
