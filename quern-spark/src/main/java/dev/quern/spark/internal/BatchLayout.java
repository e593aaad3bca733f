package dev.quern.spark.internal;

import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator;
import org.apache.spark.sql.types.DataType;

import scala.collection.immutable.Seq;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/**
 * Where a {@link Batch} keeps each field. A primitive or an output has an array of its own, and the
 * rest of a row are packed together in Spark's binary form, which holds any type.
 *
 * @param fields the incoming ones, and then the outputs
 * @param inputs the field of each of the call's inputs
 */
public record BatchLayout(Call call, List<Field> fields, List<Integer> inputs)
        implements Serializable {
    /** A column, with its place among the packed ones, or else -1. */
    public record Field(DataType type, boolean isNullable, int packedAt) implements Serializable {
        boolean isPacked() {
            return packedAt >= 0;
        }

        String javaType() {
            return CodeGenerator.javaType(type);
        }
    }

    static BatchLayout of(Call call, List<Attribute> incoming, List<Attribute> inputs) {
        var fields = new ArrayList<Field>();
        int packed = 0;
        for (Attribute column : incoming) {
            int place = CodeGenerator.isPrimitiveType(column.dataType()) ? -1 : packed++;
            fields.add(new Field(column.dataType(), column.nullable(), place));
        }
        for (Call.Output output : call.outputs())
            fields.add(new Field(output.shape().type(), call.meetsNulls(), -1));
        List<ExprId> ids = incoming.stream().map(Attribute::exprId).toList();
        return new BatchLayout(
                call, fields, inputs.stream().map(input -> ids.indexOf(input.exprId())).toList());
    }

    int incoming() {
        return fields.size() - call.outputs().size();
    }

    /** The fields of an incoming row that are packed. */
    Seq<Expression> packed() {
        var packed = new ArrayList<Expression>();
        for (int i = 0; i < incoming(); i++) {
            Field field = fields.get(i);
            if (field.isPacked()) packed.add(new BoundReference(i, field.type, field.isNullable));
        }
        return Seqs.seq(packed);
    }
}
