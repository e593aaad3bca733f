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
import dev.quern.ir.syntax.FunctionSyntax;
import dev.quern.ir.syntax.FunctionSyntax.Formal;
import dev.quern.ir.syntax.Metadata;
import dev.quern.ir.syntax.MetadataTable;
import dev.quern.ir.syntax.Name;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;

/** Finds kernels' interfaces in their types and metadata. */
final class KernelReader {
    private final IrReader reader;
    private final MetadataTable metadata;
    private final ArgumentLayouts layouts;

    /** The debug variables of each subprogram's parameters, by position. Made on first use. */
    private @Nullable IdentityHashMap<Metadata, Map<Integer, Metadata>> variables;

    KernelReader(IrReader reader) {
        this.reader = reader;
        metadata = reader.metadata;
        layouts = new ArgumentLayouts(reader.syntax);
    }

    /** A parameter's type: a handle, where older IR has a pointer or an integer in place of one. */
    Type parameterType(FunctionSyntax kernel, int index) {
        Formal formal = kernel.parameters().get(index);
        Type type = Part.whole(formal.type(), formal.name().offset());
        if (!(type instanceof Type.Pointer) && !(type instanceof Type.Int)) return type;
        String name = baseType(kernel, index);
        if (name.equals("sampler_t")) return Type.Handle.SAMPLER;
        for (ImageShape shape : ImageShape.values()) {
            if (!name.equals(shape.keyword())) continue;
            for (Access access : Access.values()) {
                if (argument(kernel, "access_qual", index).equals(access.keyword()))
                    return new Type.Image(shape, access);
            }
            return new Type.Image(shape, Access.READ_ONLY);
        }
        return type;
    }

    private String argument(FunctionSyntax kernel, String list, int index) {
        return metadata.text(kernel.attachments().get("kernel_arg_" + list), index);
    }

    private String baseType(FunctionSyntax kernel, int index) {
        String name = argument(kernel, "base_type", index);
        return name.isEmpty() ? argument(kernel, "type", index) : name;
    }

    KernelInfo read(FunctionSyntax kernel, Function fn) {
        if (fn.params().size() != kernel.parameters().size())
            throw new Unsupported(kernel.offset(), "a kernel with a result");
        var parameters = new ArrayList<Parameter>();
        var names = new HashSet<String>();
        for (Param param : fn.params()) {
            String name = name(kernel, param.index());
            while (!names.add(name)) name += "_";
            String type = argument(kernel, "type", param.index());
            if (type.isEmpty()) type = param.type().toString();
            parameters.add(new Parameter(name, type, kind(kernel, param)));
        }
        Metadata description = kernel.attachments().get("quern.kernel");
        try {
            return description == null
                    ? withAttributes(kernel, parameters)
                    : described(description, parameters);
        } catch (IllegalArgumentException e) {
            throw reader.error(
                    kernel.offset(), "this kernel has no valid interface: " + e.getMessage());
        }
    }

    private String name(FunctionSyntax kernel, int index) {
        String name = argument(kernel, "name", index);
        if (name.isEmpty()) name = metadata.text(variable(kernel, index), "name");
        if (!name.isEmpty()) return name;
        Name written = kernel.parameters().get(index).name();
        return written.isNumber() ? "arg" + index : written.text();
    }

    private @Nullable Metadata variable(FunctionSyntax kernel, int index) {
        if (variables == null) {
            variables = new IdentityHashMap<>();
            for (Metadata node : metadata.nodes()) {
                int position = metadata.count(metadata.field(node, "arg"));
                if (position == 0) continue;
                Metadata scope = metadata.resolve(metadata.field(node, "scope"));
                variables.computeIfAbsent(scope, _ -> new HashMap<>()).put(position - 1, node);
            }
        }
        return variables
                .getOrDefault(metadata.resolve(kernel.attachments().get("dbg")), Map.of())
                .get(index);
    }

    private Parameter.Kind kind(FunctionSyntax kernel, Param param) {
        int index = param.index();
        Type type = param.type();
        if (type instanceof Type.Image image)
            return new Parameter.Image(image.shape(), image.access());
        if (type.equals(Type.Handle.SAMPLER)) return new Parameter.Sampler();
        String name = baseType(kernel, index);
        if (type instanceof Type.Pipe pipe)
            return new Parameter.Pipe(pipe.access(), layouts.named(name));
        Metadata debug = metadata.field(variable(kernel, index), "type");
        Formal formal = kernel.parameters().get(index);
        if (formal.byValue() != null) {
            DataLayout described = layouts.described(debug);
            boolean agrees = described != null && described.size() == formal.byValue().size();
            return new Parameter.ByValue(
                    described != null && agrees ? described : layouts.of(formal.byValue()));
        }
        if (type instanceof Type.Pointer(AddressSpace space)
                && space != AddressSpace.PRIVATE
                && space != AddressSpace.GENERIC) {
            DataLayout element =
                    layouts.named(name.endsWith("*") ? name.substring(0, name.length() - 1) : "");
            DataLayout described =
                    element instanceof DataLayout.Numeric ? null : layouts.describedTarget(debug);
            List<String> qualifiers = List.of(argument(kernel, "type_qual", index).split(" "));
            return new Parameter.Pointer(
                    space,
                    described != null ? described : element,
                    qualifiers.contains("const"),
                    qualifiers.contains("restrict"),
                    qualifiers.contains("volatile"));
        }
        if (layouts.of(formal.type()) instanceof DataLayout.Numeric(ScalarType scalar, int lanes)) {
            boolean agrees =
                    layouts.named(name) instanceof DataLayout.Numeric named
                            && named.lanes() == lanes
                            && named.scalar().size() == scalar.size()
                            && named.scalar().isFloat() == scalar.isFloat();
            return new Parameter.ByValue(
                    agrees ? layouts.named(name) : new DataLayout.Numeric(scalar, lanes));
        }
        throw new Unsupported(
                formal.name().offset(), "a kernel parameter of type " + formal.type());
    }

    private KernelInfo withAttributes(FunctionSyntax kernel, List<Parameter> parameters) {
        var attributes = new StringJoiner(" ");
        for (String name :
                List.of(
                        "reqd_work_group_size",
                        "work_group_size_hint",
                        "intel_reqd_sub_group_size")) {
            var numbers = new StringJoiner(",", name + "(", ")");
            for (Metadata item : metadata.items(kernel.attachments().get(name)))
                numbers.add(metadata.text(item));
            if (kernel.attachments().containsKey(name)) attributes.add(numbers.toString());
        }
        return new KernelInfo(
                kernel.name(),
                parameters,
                groupSize(kernel.attachments().get("reqd_work_group_size")),
                subGroupSize(
                        metadata.item(kernel.attachments().get("intel_reqd_sub_group_size"), 0)),
                attributes.toString());
    }

    private List<Integer> groupSize(@Nullable Metadata node) {
        var sizes = new ArrayList<Integer>();
        for (Metadata size : metadata.items(node)) sizes.add(metadata.count(size));
        if (sizes.isEmpty() || (sizes.size() == 3 && !sizes.contains(0))) return sizes;
        throw new IllegalArgumentException("a work-group size is three positive numbers");
    }

    private int subGroupSize(Metadata node) {
        int size = metadata.count(node);
        if (List.of(0, 8, 16, 32).contains(size)) return size;
        throw new IllegalArgumentException("a sub-group size is 8, 16 or 32");
    }

    /** The interface in {@code !quern.kernel}, which must fit the one that the types give. */
    private KernelInfo described(Metadata node, List<Parameter> inferred) {
        var parameters = new ArrayList<Parameter>();
        for (Metadata parameter : metadata.items(metadata.item(node, 1))) {
            Parameter.Kind kind = describedKind(metadata.item(parameter, 2));
            parameters.add(
                    new Parameter(metadata.text(parameter, 0), metadata.text(parameter, 1), kind));
        }
        for (int i = 0; i < Math.min(parameters.size(), inferred.size()); i++) {
            if (!agree(parameters.get(i).kind(), inferred.get(i).kind())) {
                throw new IllegalArgumentException(
                        "'" + parameters.get(i).name() + "' is not of the kind described");
            }
        }
        return new KernelInfo(
                metadata.text(node, 0),
                parameters,
                groupSize(metadata.item(node, 2)),
                subGroupSize(metadata.item(node, 3)),
                metadata.text(node, 4));
    }

    private static boolean agree(Parameter.Kind described, Parameter.Kind actual) {
        return switch (described) {
            case Parameter.Pointer pointer ->
                    actual instanceof Parameter.Pointer other && pointer.space() == other.space();
            case Parameter.ByValue(DataLayout layout) ->
                    actual instanceof Parameter.ByValue(DataLayout other)
                            && layout.size() == other.size();
            case Parameter.Pipe pipe ->
                    actual instanceof Parameter.Pipe other && pipe.access() == other.access();
            default -> described.equals(actual);
        };
    }

    private String constantName(Metadata tuple, int index) {
        return metadata.text(tuple, index).toUpperCase(Locale.ROOT);
    }

    private Parameter.Kind describedKind(Metadata node) {
        return switch (metadata.text(node, 0)) {
            case "value" -> new Parameter.ByValue(layouts.own(metadata.item(node, 1)));
            case "pointer" ->
                    new Parameter.Pointer(
                            AddressSpace.valueOf(constantName(node, 1)),
                            layouts.own(metadata.item(node, 2)),
                            Boolean.parseBoolean(metadata.text(node, 3)),
                            Boolean.parseBoolean(metadata.text(node, 4)),
                            Boolean.parseBoolean(metadata.text(node, 5)));
            case "image" ->
                    new Parameter.Image(
                            ImageShape.valueOf(constantName(node, 1).replace("_T", "")),
                            Access.valueOf(constantName(node, 2)));
            case "pipe" ->
                    new Parameter.Pipe(
                            Access.valueOf(constantName(node, 1)),
                            layouts.own(metadata.item(node, 2)));
            case "sampler" -> new Parameter.Sampler();
            default -> throw new IllegalArgumentException("a parameter's kind is unknown");
        };
    }
}
