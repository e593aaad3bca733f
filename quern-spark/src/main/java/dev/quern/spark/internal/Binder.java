package dev.quern.spark.internal;

import dev.quern.abi.AddressSpace;
import dev.quern.abi.DataLayout;
import dev.quern.abi.Parameter;
import dev.quern.runtime.ArgumentException;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.Range;

import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

import java.io.Serializable;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Checks bindings against a kernel's parameters and a dataset's columns, on the driver. */
final class Binder {
    private final Kernel kernel;
    private final List<Binding> bindings;
    private final List<Call.Input> inputs = new ArrayList<>();
    private final List<Call.Output> outputs = new ArrayList<>();
    private final Map<String, Call.Argument> arguments = new HashMap<>();

    private Binder(Kernel kernel, List<Binding> bindings) {
        this.kernel = kernel;
        this.bindings = bindings;
    }

    /**
     * Makes a call, and broadcasts its tables.
     *
     * @param columns one for each input
     */
    static Call bind(
            Code code,
            List<Binding> bindings,
            Settings settings,
            List<Attribute> columns,
            JavaSparkContext spark) {
        try (Device device = Device.open(Code.CHECKER)) {
            var binder = new Binder(code.text().build(device).kernel(code.kernel()), bindings);
            for (Binding binding : bindings) {
                if (binding instanceof Binding.Input input)
                    binder.bind(input, columns.get(binder.inputs.size()));
            }
            for (Binding binding : bindings) binder.bind(binding, spark);
            List<Call.Argument> arguments = binder.inOrder();
            return new Call(code, settings, binder.inputs, binder.outputs, arguments);
        }
    }

    private void bind(Binding binding, JavaSparkContext spark) {
        String name = binding.parameter();
        switch (binding) {
            case Binding.Input _ -> {}
            case Binding.Output output -> bind(output);
            case Binding.Offsets(_, String input) -> {
                if (!shapeOf(name, Binding.UNSTATED).equals(scalar(Element.INT)))
                    throw refusal(name, "cannot take offsets, which need a pointer to int");
                put(name, new Call.Offsets(arrayInput(name, input)));
            }
            case Binding.RowCount _ -> put(name, new Call.RowCount());
            case Binding.Value(_, Object value) -> {
                if (!(value instanceof Serializable sent))
                    throw refusal(name, "is given neither a number nor an array");
                put(name, new Call.Value(sent));
            }
            case Binding.Table(_, Object table) -> put(name, table(name, table, spark));
        }
    }

    private void bind(Binding.Input input, Attribute column) {
        String name = input.parameter();
        DataType type = column.dataType();
        Shape shape = shapeOf(name, input.length());
        String given = "column '" + column.name() + "'";
        if (type instanceof ArrayType && shape.isScalar()) {
            if (!hasOffsets(name))
                throw refusal(
                        name,
                        "is given the arrays of "
                                + given
                                + ": state their length, or bind their offsets");
            shape = new Shape(shape.element(), Shape.RAGGED, 0);
        }
        DataType numbers = type instanceof ArrayType array ? array.elementType() : type;
        if (!numbers.equals(shape.element().type())
                || shape.isScalar() == (type instanceof ArrayType)) {
            throw refusal(
                    name,
                    "takes a column of %s, but %s is %s"
                            .formatted(shape.type().simpleString(), given, type.simpleString()));
        }
        boolean holdsNulls = type instanceof ArrayType array && array.containsNull();
        put(name, new Call.OfInput(inputs.size()));
        inputs.add(new Call.Input(column.name(), shape, column.nullable(), holdsNulls));
    }

    private boolean hasOffsets(String input) {
        return bindings.stream()
                .anyMatch(other ->
                        other instanceof Binding.Offsets(_, String of) && of.equals(input));
    }

    private void bind(Binding.Output output) {
        String name = output.parameter();
        if (isReadOnly(pointer(name))) throw refusal(name, "is read-only, so it is no output");
        Shape shape = shapeOf(name, output.length());
        int like = -1;
        if (output.like() != null) {
            if (!shape.isScalar()) throw refusal(name, "points to vectors, whose length is fixed");
            like = arrayInput(name, output.like());
            shape = inputs.get(like).shape().of(shape.element());
        }
        if (arguments.get(name) instanceof Call.OfInput(int input)) {
            Shape own = inputs.get(input).shape();
            boolean differs = !own.equals(shape) || (like >= 0 && like != input && own.isRagged());
            if (differs && !shape.isScalar())
                throw refusal(name, "is an input too, and keeps the lengths of that");
            shape = own;
            like = input;
        } else {
            put(name, new Call.OfOutput(outputs.size()));
        }
        int index = kernel.parameters().indexOf(parameter(name));
        outputs.add(new Call.Output(output.column(), index, shape, like));
    }

    private int arrayInput(String name, String of) {
        if (arguments.get(of) instanceof Call.OfInput(int input)
                && !inputs.get(input).shape().isScalar()) return input;
        throw refusal(name, "follows '" + of + "', which is not an input of arrays");
    }

    private Call.Table table(String name, Object table, JavaSparkContext spark) {
        Parameter.Pointer pointer = pointer(name);
        if (!isReadOnly(pointer))
            throw refusal(name, "is given a table, which tasks share, so it must point to const");
        Element element = Objects.requireNonNullElse(elementOf(pointer), Element.BYTE);
        Class<?> wanted = element.primitive.arrayType();
        Object array = table instanceof Broadcast<?> sent ? sent.value() : table;
        if (array.getClass() != wanted) {
            throw refusal(
                    name,
                    "takes a table that is a %s, not a %s"
                            .formatted(wanted.getSimpleName(), array.getClass().getSimpleName()));
        }
        if (table instanceof Broadcast<?> sent) return new Call.Table(sent);
        // An executor in this JVM gets the very array, and knows tables by their identity.
        int length = Array.getLength(array);
        Object copy = element.newArray(length);
        System.arraycopy(array, 0, copy, 0, length);
        return new Call.Table(spark.broadcast(copy));
    }

    /** The arguments, after a trial that leaves the checks of values to the runtime. */
    private List<Call.Argument> inOrder() {
        var ordered = new ArrayList<Call.Argument>();
        var trial = new ArrayList<@Nullable Object>();
        for (Parameter parameter : kernel.parameters()) {
            Call.Argument argument = arguments.get(parameter.name());
            if (argument == null) throw refusal(parameter.name(), "is not bound");
            ordered.add(argument);
            trial.add(
                    switch (argument) {
                        case Call.Value(Serializable value) -> value;
                        case Call.RowCount _ -> 1;
                        default -> null;
                    });
        }
        if (outputs.isEmpty())
            throw new ArgumentException("kernel '" + kernel.name() + "' is given no output");
        List<Integer> group = kernel.info().requiredGroupSize();
        kernel.prepare(Range.of(group.isEmpty() ? 1 : group.getFirst()), trial.toArray());
        return ordered;
    }

    /** The shape of a row behind a pointer, unless its arrays turn out to be ragged. */
    private Shape shapeOf(String name, int length) {
        Element element = elementOf(pointer(name));
        if (element == null) throw refusal(name, "points to a type that no column has");
        var numeric = (DataLayout.Numeric) pointer(name).element();
        if (numeric.lanes() == 1)
            return length == Binding.UNSTATED
                    ? scalar(element)
                    : new Shape(element, length, length);
        if (length == Binding.UNSTATED || length == numeric.lanes())
            return new Shape(element, numeric.lanes(), (int) numeric.size() / element.size);
        if (length % numeric.lanes() == 0 && numeric.lanes() != 3)
            return new Shape(element, length, length);
        throw refusal(name, "points to vectors that arrays of " + length + " do not fill");
    }

    private static @Nullable Element elementOf(Parameter.Pointer pointer) {
        return pointer.element() instanceof DataLayout.Numeric numeric
                ? Element.of(numeric.scalar())
                : null;
    }

    private static Shape scalar(Element element) {
        return new Shape(element, Shape.SCALAR, 1);
    }

    private static boolean isReadOnly(Parameter.Pointer pointer) {
        return pointer.isConst() || pointer.space() == AddressSpace.CONSTANT;
    }

    private Parameter.Pointer pointer(String name) {
        if (parameter(name).kind() instanceof Parameter.Pointer pointer
                && pointer.space() != AddressSpace.LOCAL) return pointer;
        throw refusal(name, "is not a global or constant pointer");
    }

    private Parameter parameter(String name) {
        for (Parameter parameter : kernel.parameters()) {
            if (parameter.name().equals(name)) return parameter;
        }
        throw new ArgumentException(
                "kernel '" + kernel.name() + "' has no parameter '" + name + "'");
    }

    private void put(String name, Call.Argument argument) {
        if (arguments.put(parameter(name).name(), argument) != null)
            throw refusal(name, "is bound twice");
    }

    private ArgumentException refusal(String name, String problem) {
        return new ArgumentException(
                "kernel '%s': parameter '%s' (%s) %s"
                        .formatted(kernel.name(), name, parameter(name).typeName(), problem));
    }
}
