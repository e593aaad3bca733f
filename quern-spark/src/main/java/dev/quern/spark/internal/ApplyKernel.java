package dev.quern.spark.internal;

import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

import java.util.List;

/** The child's columns, and then a kernel's outputs. The optimiser prunes those not used. */
public final class ApplyKernel extends LogicalPlan {
    final Call call;
    final Seq<Attribute> inputs;
    final Seq<Attribute> outputs;
    final LogicalPlan child;

    public ApplyKernel(
            Call call, Seq<Attribute> inputs, Seq<Attribute> outputs, LogicalPlan child) {
        this.call = call;
        this.inputs = inputs;
        this.outputs = outputs;
        this.child = child;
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
    public Seq<LogicalPlan> children() {
        return Seqs.seq(child);
    }

    @Override
    public LogicalPlan withNewChildrenInternal(IndexedSeq<LogicalPlan> children) {
        return new ApplyKernel(call, inputs, outputs, children.head());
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
        return other instanceof ApplyKernel;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ApplyKernel node && parts().equals(node.parts());
    }

    @Override
    public int hashCode() {
        return parts().hashCode();
    }
}
