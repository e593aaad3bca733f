package dev.quern.spark.internal;

import org.apache.spark.broadcast.Broadcast;

import java.io.Serializable;
import java.util.List;

/**
 * A kernel whose bindings have been checked against a dataset: what a task is sent.
 *
 * @param arguments one for each parameter
 */
public record Call(
        Code code,
        Settings settings,
        List<Input> inputs,
        List<Output> outputs,
        List<Argument> arguments)
        implements Serializable {

    /** A column that the kernel reads, which messages call {@code name}. */
    public record Input(String name, Shape shape, boolean isNullable, boolean holdsNulls)
            implements Serializable {}

    /**
     * A new column.
     *
     * @param parameter the index of the one that it is read from
     * @param like the index of the input with the same lengths, if the arrays are ragged
     */
    public record Output(String column, int parameter, Shape shape, int like)
            implements Serializable {}

    /** Where a parameter's value comes from. Inputs and outputs go by their indices. */
    public sealed interface Argument extends Serializable {}

    public record OfInput(int input) implements Argument {}

    public record OfOutput(int output) implements Argument {}

    public record Offsets(int input) implements Argument {}

    public record Value(Serializable value) implements Argument {}

    public record RowCount() implements Argument {}

    public record Table(Broadcast<?> table) implements Argument {}

    boolean meetsNulls() {
        return inputs.stream().anyMatch(input -> input.isNullable || input.holdsNulls);
    }

    /** For {@code explain}. */
    @Override
    public String toString() {
        return code.kernel() + " on " + settings.device();
    }
}
