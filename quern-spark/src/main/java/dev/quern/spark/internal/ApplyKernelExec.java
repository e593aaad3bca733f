package dev.quern.spark.internal;

import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.CodegenSupport;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;

import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

import java.util.List;
import java.util.Objects;

/**
 * Runs an {@link ApplyKernel}. It is part of its stage's generated code, so numbers pass between
 * the neighbouring operators and the batch's arrays with no row made of them.
 */
public final class ApplyKernelExec extends SparkPlan implements CodegenSupport {
    private final Call call;
    private final Seq<Attribute> inputs;
    private final Seq<Attribute> outputs;
    private final SparkPlan child;

    private transient @Nullable CodegenSupport parent;
    private transient @Nullable BatchCode code;

    public ApplyKernelExec(
            Call call, Seq<Attribute> inputs, Seq<Attribute> outputs, SparkPlan child) {
        this.call = call;
        this.inputs = inputs;
        this.outputs = outputs;
        this.child = child;
    }

    private BatchLayout layout() {
        return BatchLayout.of(call, Seqs.list(child.output()), Seqs.list(inputs));
    }

    @Override
    public RDD<InternalRow> doExecute() {
        BatchLayout layout = layout();
        return child.execute()
                .toJavaRDD()
                .mapPartitions(rows -> new BatchedRows(layout, rows), true)
                .rdd();
    }

    @Override
    public Seq<RDD<InternalRow>> inputRDDs() {
        return ((CodegenSupport) child).inputRDDs();
    }

    @Override
    public String doProduce(CodegenContext context) {
        var made = new BatchCode(context, layout(), row -> consume(context, row, null));
        code = made;
        return made.produce(((CodegenSupport) child).produce(context, this));
    }

    @Override
    public String doConsume(CodegenContext context, Seq<ExprCode> values, ExprCode row) {
        return evaluateVariables(values) + Objects.requireNonNull(code).consume(values);
    }

    /** A whole batch comes out at once. */
    @Override
    public boolean needCopyResult() {
        return true;
    }

    @Override
    public @Nullable CodegenSupport parent() {
        return parent;
    }

    @Override
    public void parent_$eq(CodegenSupport consumer) {
        parent = consumer;
    }

    @Override
    public Partitioning outputPartitioning() {
        return child.outputPartitioning();
    }

    @Override
    public Seq<SortOrder> outputOrdering() {
        return child.outputOrdering();
    }

    @Override
    public Seq<Attribute> output() {
        return Seqs.joined(child.output(), outputs);
    }

    @Override
    public AttributeSet producedAttributes() {
        return AttributeSet.apply(Seqs.<Expression>seq(Seqs.list(outputs)));
    }

    @Override
    public Seq<SparkPlan> children() {
        return Seqs.seq(child);
    }

    @Override
    public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
        return new ApplyKernelExec(call, inputs, outputs, children.head());
    }

    // Spark walks, compares and copies a node as a case class: by its constructor's arguments.

    private List<Object> parts() {
        return List.of(call, inputs, outputs, child);
    }

    @Override
    public int productArity() {
        return parts().size();
    }

    @Override
    public Object productElement(int index) {
        return parts().get(index);
    }

    @Override
    public boolean canEqual(Object other) {
        return other instanceof ApplyKernelExec;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ApplyKernelExec node && parts().equals(node.parts());
    }

    @Override
    public int hashCode() {
        return parts().hashCode();
    }
}
