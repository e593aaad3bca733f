package dev.quern.ir.text;

import dev.quern.abi.Access;
import dev.quern.abi.AddressSpace;
import dev.quern.abi.DataLayout;
import dev.quern.abi.ImageShape;
import dev.quern.abi.KernelInfo;
import dev.quern.abi.Parameter;
import dev.quern.abi.ScalarType;
import dev.quern.ir.Function;
import dev.quern.ir.Param;
import dev.quern.ir.Type;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;

/**
 * Finds a kernel's interface. Each method throws {@link IllegalArgumentException} where there is no
 * valid one.
 */
final class KernelReader {
    private final Lexer in;
    private final MetadataReader metadata;

    /** Layouts by their tuple's items, so that one that is shared is read once. */
    private final IdentityHashMap<List<Metadata>, DataLayout> layouts = new IdentityHashMap<>();

    KernelReader(Lexer in, MetadataReader metadata) {
        this.in = in;
        this.metadata = metadata;
    }

    /** The interface that {@code !quern.kernel} describes. */
    KernelInfo described(Function fn, Metadata node) {
        var parameters = new ArrayList<Parameter>();
        for (Metadata parameter : metadata.items(metadata.item(node, 1))) {
            parameters.add(
                    new Parameter(
                            text(parameter, 0),
                            text(parameter, 1),
                            kind(metadata.item(parameter, 2))));
        }
        for (int i = 0; i < Math.min(parameters.size(), fn.params().size()); i++) {
            if (!agree(parameters.get(i).kind(), inferred(fn.param(i)))) {
                throw new IllegalArgumentException(fn.param(i) + " is not of the kind described");
            }
        }
        var groupSize = new ArrayList<Integer>();
        for (Metadata size : metadata.items(metadata.item(node, 2)))
            groupSize.add(metadata.count(size));
        if (!groupSize.isEmpty() && (groupSize.size() != 3 || groupSize.contains(0))) {
            throw new IllegalArgumentException("a work-group size is three positive numbers");
        }
        int subGroupSize = metadata.count(metadata.item(node, 3));
        return new KernelInfo(text(node, 0), parameters, groupSize, subGroupSize, text(node, 4));
    }

    private static boolean agree(Parameter.Kind described, Parameter.Kind actual) {
        if (described instanceof Parameter.Pointer pointer) {
            return actual instanceof Parameter.Pointer other && pointer.space() == other.space();
        }
        if (described instanceof Parameter.ByValue(DataLayout layout)) {
            return actual instanceof Parameter.ByValue(DataLayout other)
                    && layout.size() == other.size();
        }
        if (described instanceof Parameter.Pipe pipe) {
            return actual instanceof Parameter.Pipe other && pipe.access() == other.access();
        }
        return described.equals(actual);
    }

    /** The interface that the types alone give: integers are signed, and buffers hold anything. */
    static KernelInfo inferred(Function fn) {
        var parameters = new ArrayList<Parameter>();
        for (Param param : fn.params()) {
            String name = param.name() == null ? "arg" + param.index() : param.name();
            parameters.add(new Parameter(name, param.type().toString(), inferred(param)));
        }
        return new KernelInfo(fn.name(), parameters, List.of(), 0, "");
    }

    private static Parameter.Kind inferred(Param param) {
        Type type = param.type();
        Param.ByValue byValue = param.byValue();
        if (byValue != null) return new Parameter.ByValue(new DataLayout.Opaque(byValue.size()));
        if (type instanceof Type.Image image)
            return new Parameter.Image(image.shape(), image.access());
        if (type.equals(Type.Handle.SAMPLER)) return new Parameter.Sampler();
        if (type instanceof Type.Pipe pipe) {
            return new Parameter.Pipe(pipe.access(), new DataLayout.Opaque(1));
        }
        if (type instanceof Type.Pointer(AddressSpace space)
                && space != AddressSpace.PRIVATE
                && space != AddressSpace.GENERIC) {
            return new Parameter.Pointer(space, new DataLayout.Opaque(1), false, false, false);
        }
        for (ScalarType scalar : ScalarType.values()) {
            boolean sameKind = type.isFloat() ? scalar.isFloat() : scalar.isSigned();
            if (sameKind && 8 * scalar.size() == type.bits()) {
                return new Parameter.ByValue(new DataLayout.Numeric(scalar, type.lanes()));
            }
        }
        throw new IllegalArgumentException("a kernel cannot take " + type);
    }

    private String text(Metadata tuple, int index) {
        return metadata.text(metadata.item(tuple, index));
    }

    private String constantName(Metadata tuple, int index) {
        return text(tuple, index).toUpperCase(Locale.ROOT);
    }

    private long number(Metadata tuple, int index) {
        return Long.parseUnsignedLong(text(tuple, index));
    }

    private Parameter.Kind kind(Metadata node) {
        return switch (text(node, 0)) {
            case "value" -> new Parameter.ByValue(layout(metadata.item(node, 1)));
            case "pointer" ->
                    new Parameter.Pointer(
                            AddressSpace.valueOf(constantName(node, 1)),
                            layout(metadata.item(node, 2)),
                            Boolean.parseBoolean(text(node, 3)),
                            Boolean.parseBoolean(text(node, 4)),
                            Boolean.parseBoolean(text(node, 5)));
            case "image" ->
                    new Parameter.Image(
                            ImageShape.valueOf(constantName(node, 1).replace("_T", "")),
                            Access.valueOf(constantName(node, 2)));
            case "sampler" -> new Parameter.Sampler();
            case "pipe" ->
                    new Parameter.Pipe(
                            Access.valueOf(constantName(node, 1)), layout(metadata.item(node, 2)));
            default -> throw new IllegalArgumentException("a parameter's kind is unknown");
        };
    }

    private DataLayout layout(Metadata node) {
        DataLayout known = layouts.get(metadata.items(node));
        if (known != null) return known;
        in.enter();
        DataLayout layout =
                switch (text(node, 0)) {
                    case "array" ->
                            new DataLayout.Array(layout(metadata.item(node, 1)), number(node, 2));
                    case "opaque" -> new DataLayout.Opaque(number(node, 1));
                    case "struct", "union" -> struct(node);
                    default ->
                            new DataLayout.Numeric(
                                    ScalarType.valueOf(constantName(node, 0)),
                                    (int) number(node, 1));
                };
        in.leave();
        layouts.put(metadata.items(node), layout);
        return layout;
    }

    private DataLayout struct(Metadata node) {
        var fields = new ArrayList<DataLayout.Field>();
        for (Metadata field : metadata.items(metadata.item(node, 2))) {
            fields.add(
                    new DataLayout.Field(
                            text(field, 0), number(field, 1), layout(metadata.item(field, 2))));
        }
        return new DataLayout.Struct(
                text(node, 1), text(node, 0).equals("union"), fields, number(node, 3));
    }
}
