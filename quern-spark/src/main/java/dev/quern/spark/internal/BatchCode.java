package dev.quern.spark.internal;

import static dev.quern.spark.internal.Seqs.seq;

import dev.quern.spark.internal.BatchLayout.Field;

import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeBlock;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.expressions.codegen.GenerateUnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.codegen.JavaCode;

import scala.collection.immutable.Seq;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Writes the Java that fills a {@link Batch}, and that hands its rows to the next operator. */
final class BatchCode {
    private final CodegenContext context;
    private final BatchLayout layout;

    // The names of what the generated class has.
    private final String batch;
    private final List<String> values = new ArrayList<>();
    private final List<String> nulls = new ArrayList<>();
    private final String flush;

    /** The next operator gives the code with which it takes a row's values. */
    BatchCode(CodegenContext context, BatchLayout layout, Function<Seq<ExprCode>, String> next) {
        this.context = context;
        this.layout = layout;
        String type = Batch.class.getName();
        String shipped = context.addReferenceObj("layout", layout, BatchLayout.class.getName());
        batch = state(type, "new %s(%s)".formatted(type, shipped));
        for (int i = 0; i < layout.fields().size(); i++) {
            Field field = layout.fields().get(i);
            String array = field.javaType() + "[]";
            values.add(
                    field.isPacked()
                            ? ""
                            : state(array, "(%s) %s.values(%s)".formatted(array, batch, i)));
            nulls.add(
                    field.isPacked() ? "" : state("boolean[]", "%s.nulls(%s)".formatted(batch, i)));
        }
        String count = context.freshName("count");
        String row = context.freshName("row");
        var read = new ArrayList<ExprCode>();
        for (int i = 0; i < layout.fields().size(); i++) read.add(read(i, row));
        flush =
                function(
                        """
                        int %1$s = %2$s.run();
                        for (int %3$s = 0; %3$s < %1$s; %3$s++) {
                        %4$s
                        }
                        """
                                .formatted(count, batch, row, next.apply(seq(read))));
    }

    private ExprCode read(int index, String row) {
        Field field = layout.fields().get(index);
        if (field.isPacked()) {
            context.INPUT_ROW_$eq("%s.packed(%s)".formatted(batch, row));
            context.currentVars_$eq(null);
            return new BoundReference(field.packedAt(), field.type(), field.isNullable())
                    .genCode(context);
        }
        String value = context.freshName("value");
        String code = "%s %s = %s[%s];".formatted(field.javaType(), value, values.get(index), row);
        ExprCode result = ExprCode.forNonNullValue(JavaCode.variable(value, field.type()));
        if (field.isNullable()) {
            String isNull = context.freshName("isNull");
            code += "\nboolean %s = %s[%s];".formatted(isNull, nulls.get(index), row);
            result.isNull_$eq(JavaCode.isNullVariable(isNull));
        }
        result.code_$eq(new CodeBlock(seq(code), seq()));
        return result;
    }

    /** Takes one row, whose values have been computed. */
    String consume(Seq<ExprCode> incoming) {
        String row = context.freshName("row");
        var code = new StringBuilder("\nint %s = %s.count();\n".formatted(row, batch));
        for (int i = 0; i < layout.incoming(); i++) {
            Field field = layout.fields().get(i);
            if (field.isPacked()) continue;
            ExprCode value = incoming.apply(i);
            code.append("%s[%s] = %s;\n".formatted(values.get(i), row, value.value()));
            if (field.isNullable())
                code.append("%s[%s] = %s;\n".formatted(nulls.get(i), row, value.isNull()));
        }
        if (!layout.packed().isEmpty()) {
            context.currentVars_$eq(incoming);
            ExprCode packed = GenerateUnsafeProjection.createCode(context, layout.packed(), false);
            code.append("%s\n%s.keep(%s);\n".formatted(packed.code(), batch, packed.value()));
        }
        return code.append("if (%s.endRow()) %s();\n".formatted(batch, flush)).toString();
    }

    /** Runs the code that gives rows. That returns when it has no more, or results are waiting. */
    String produce(String source) {
        return "%s();\nif (!shouldStop()) %s();\n".formatted(function(source), flush);
    }

    private String state(String type, String value) {
        return context.addMutableState(
                type, "batch", name -> name + " = " + value + ";", true, true);
    }

    private String function(String body) {
        String name = context.freshName("step");
        String code = "private void %s() throws java.io.IOException {\n%s\n}".formatted(name, body);
        return context.addNewFunction(name, code, true);
    }
}
