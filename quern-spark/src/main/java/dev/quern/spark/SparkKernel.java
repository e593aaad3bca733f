package dev.quern.spark;

import dev.quern.runtime.ArgumentException;
import dev.quern.source.BuildException;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;
import dev.quern.spark.internal.Binding;
import dev.quern.spark.internal.Code;
import dev.quern.spark.internal.Plans;
import dev.quern.spark.internal.Settings;

import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * A kernel that adds columns to a dataset. It runs on batches of rows, with a work-item for each
 * row. Every parameter is bound by its name, and each call gives a new, immutable object.
 *
 * {@snippet :
 * Dataset<Row> result = SparkKernel.of(source, "saxpy")
 *         .argument("a", 2f)
 *         .input("x", "height")
 *         .input("y", "width")
 *         .output("y", "size")
 *         .apply(data);
 * }
 *
 * <p>A row with a null in an input, or in an input's array, gets null outputs, and the kernel never
 * sees it.
 */
public final class SparkKernel {
    private final Code code;
    private final List<Binding> bindings;
    private final Settings settings;

    private SparkKernel(Code code, List<Binding> bindings, Settings settings) {
        this.code = code;
        this.bindings = bindings;
        this.settings = settings;
    }

    /**
     * A kernel in OpenCL C that needs no options.
     *
     * @throws BuildException if the source has errors
     * @throws ArgumentException if it has no kernel of this name
     */
    public static SparkKernel of(String source, String kernel) {
        return of(Source.of("<source>", source), kernel, "", IncludeResolver.files());
    }

    /** The same, with build options. Includes are read now, and travel with the source. */
    public static SparkKernel of(
            Source source, String kernel, String options, IncludeResolver includes) {
        return new SparkKernel(
                Code.of(source, kernel, options, includes), List.of(), Settings.USUAL);
    }

    /** Gives a pointer the values of a column, as {@link #input(String, Column)} does. */
    public SparkKernel input(String parameter, String column) {
        return input(parameter, functions.col(column));
    }

    /**
     * Gives a pointer the values of a column. A pointer to vectors takes arrays with an element for
     * each lane. Any other array needs {@link #offsets}, or a stated length.
     */
    public SparkKernel input(String parameter, Column column) {
        return with(new Binding.Input(parameter, column, Binding.UNSTATED));
    }

    /** Gives a pointer a column of arrays, end to end. A row of another length fails its task. */
    public SparkKernel input(String parameter, String column, int length) {
        return input(parameter, functions.col(column), length);
    }

    /** The same for any expression. */
    public SparkKernel input(String parameter, Column column, int length) {
        return with(new Binding.Input(parameter, column, positive(length, "an array's length")));
    }

    /**
     * Gives an {@code int} pointer the place of each row's array in an input, and then the end of
     * the last, so that the arrays may have any lengths.
     */
    public SparkKernel offsets(String parameter, String inputParameter) {
        return with(new Binding.Offsets(parameter, inputParameter));
    }

    /**
     * Makes a column of what the kernel stores through a pointer: one element for each row, at
     * first zero. A parameter that is an input too starts as that input, and keeps its lengths. A
     * column of the same name is replaced.
     */
    public SparkKernel output(String parameter, String column) {
        return with(new Binding.Output(parameter, column, Binding.UNSTATED, null));
    }

    /** Makes a column of arrays that all have one length, and lie end to end. */
    public SparkKernel output(String parameter, String column, int length) {
        return with(
                new Binding.Output(parameter, column, positive(length, "an array's length"), null));
    }

    /** Makes a column of arrays whose lengths are those of an input's. */
    public SparkKernel outputLike(String parameter, String column, String inputParameter) {
        return with(new Binding.Output(parameter, column, Binding.UNSTATED, inputParameter));
    }

    /** Gives a scalar or vector parameter a value, as {@code Kernel.run} takes it. */
    public SparkKernel argument(String parameter, Object value) {
        return with(new Binding.Value(parameter, value));
    }

    /** Gives an {@code int} parameter the number of rows in the batch. */
    public SparkKernel rowCount(String parameter) {
        return with(new Binding.RowCount(parameter));
    }

    /**
     * Gives a {@code const} or {@code constant} pointer a table, which is copied once to each
     * executor's device. A pointer to structs takes a {@code byte[]}.
     *
     * @param table an array of primitive numbers, which each {@link #apply} broadcasts, or a {@link
     *     Broadcast} of one
     */
    public SparkKernel table(String parameter, Object table) {
        return with(new Binding.Table(parameter, table));
    }

    /**
     * Runs on this device of each executor, as {@code Device.open} names it, in place of {@code
     * cpu}. The number of threads is Spark's to choose.
     */
    public SparkKernel onDevice(String name) {
        if (name.matches(".*[:,]\\s*threads\\s*=.*"))
            throw new ArgumentException("a task's threads are set by spark.task.cpus");
        return with(new Settings(name, settings.batchRows(), settings.timeout()));
    }

    /** Puts up to this many rows in a batch, in place of 4,096. */
    public SparkKernel withBatchRows(int rows) {
        positive(rows, "the number of rows in a batch");
        return with(new Settings(settings.device(), rows, settings.timeout()));
    }

    /** Fails a task if one batch runs for longer than this. */
    public SparkKernel withTimeout(Duration timeout) {
        if (!timeout.isPositive()) throw new ArgumentException("a timeout must be above zero");
        return with(new Settings(settings.device(), settings.batchRows(), timeout));
    }

    /**
     * The dataset's columns and then the outputs. Nothing runs until an action needs it.
     *
     * @throws ArgumentException if a parameter is unbound, or a binding does not fit it
     */
    public Dataset<Row> apply(Dataset<?> data) {
        return Plans.withOutputs(data, code, bindings, settings);
    }

    private SparkKernel with(Binding binding) {
        var more = new ArrayList<>(bindings);
        more.add(binding);
        return new SparkKernel(code, more, settings);
    }

    private SparkKernel with(Settings changed) {
        return new SparkKernel(code, bindings, changed);
    }

    private static int positive(int number, String what) {
        if (number < 1) throw new ArgumentException(what + " must be above zero, not " + number);
        return number;
    }
}
