package dev.quern.spark.internal;

import static dev.quern.spark.internal.Seqs.list;
import static dev.quern.spark.internal.Seqs.seq;

import dev.quern.runtime.ArgumentException;

import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.ExperimentalMethods;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.Metadata;

import scala.Option;
import scala.collection.immutable.Seq;

import java.util.ArrayList;
import java.util.List;

/** Puts a kernel into a query. */
public final class Plans {
    private static final SparkStrategy STRATEGY =
            new SparkStrategy() {
                @Override
                public Seq<SparkPlan> apply(LogicalPlan plan) {
                    if (!(plan instanceof ApplyKernel node)) return seq();
                    SparkPlan child = planLater(node.child);
                    return seq(new ApplyKernelExec(node.call, node.inputs, node.outputs, child));
                }
            };

    private Plans() {}

    public static Dataset<Row> withOutputs(
            Dataset<?> data, Code code, List<Binding> bindings, Settings settings) {
        if (!(data.sparkSession() instanceof SparkSession session))
            throw new ArgumentException("kernels cannot be applied through Spark Connect");
        var selected = new ArrayList<>(List.of(functions.col("*")));
        for (Binding binding : bindings) {
            if (binding instanceof Binding.Input input) selected.add(input.column());
        }
        LogicalPlan source =
                data.select(selected.toArray(Column[]::new)).queryExecution().analyzed();
        List<Attribute> all = list(source.output());
        int kept = data.columns().length;
        if (all.size() != kept + selected.size() - 1)
            throw new ArgumentException("each input must be a single column");
        List<Attribute> inputs = all.subList(kept, all.size());
        var spark = JavaSparkContext.fromSparkContext(session.sparkContext());
        Call call = Binder.bind(code, bindings, settings, inputs, spark);

        var sameName = session.sessionState().conf().resolver();
        var outputs = new ArrayList<Attribute>();
        var columns = new ArrayList<NamedExpression>(all.subList(0, kept));
        for (Call.Output output : call.outputs()) {
            outputs.add(attributeOf(output, call.meetsNulls()));
            NamedExpression column = named(outputs.getLast(), output.column());
            columns.replaceAll(
                    old -> (Boolean) sameName.apply(old.name(), column.name()) ? column : old);
            if (!columns.contains(column)) columns.add(column);
        }
        // An input that is one of the dataset's columns is carried only once.
        var distinct = new Project(seq(all.stream().distinct().toList()), source);
        var applied = new ApplyKernel(call, seq(inputs), seq(outputs), distinct);
        teach(session.experimental());
        return org.apache.spark.sql.classic.Dataset.ofRows(
                session, new Project(seq(columns), applied));
    }

    /** A self-join renews only aliases, and one that changes no name would be optimised away. */
    private static Attribute attributeOf(Call.Output output, boolean isNullable) {
        return new AttributeReference(
                "_" + output.column(),
                output.shape().type(),
                isNullable,
                Metadata.empty(),
                NamedExpression.newExprId(),
                seq());
    }

    private static NamedExpression named(Attribute value, String name) {
        return new Alias(value, name, NamedExpression.newExprId(), seq(), Option.empty(), seq());
    }

    /** Unlike an extension, a strategy can be added to a session that has started. */
    private static synchronized void teach(ExperimentalMethods planner) {
        var strategies = new ArrayList<>(list(planner.extraStrategies()));
        if (strategies.contains(STRATEGY)) return;
        strategies.add(STRATEGY);
        planner.extraStrategies_$eq(seq(strategies));
    }
}
