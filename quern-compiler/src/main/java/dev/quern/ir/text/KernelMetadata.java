package dev.quern.ir.text;

import dev.quern.abi.AddressSpace;
import dev.quern.abi.DataLayout;
import dev.quern.abi.KernelInfo;
import dev.quern.abi.Parameter;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** Writes a kernel's interface as the metadata that SPIR defines, which other tools read. */
final class KernelMetadata {
    private KernelMetadata() {}

    static void print(StringBuilder out, KernelInfo kernel, MetadataPrinter metadata) {
        for (String list :
                List.of("addr_space", "access_qual", "type", "base_type", "type_qual", "name")) {
            var items = new ArrayList<String>();
            for (Parameter parameter : kernel.parameters()) items.add(item(list, parameter));
            out.append(" !kernel_arg_").append(list).append(' ').append(metadata.tuple(items));
        }
        var sizes = new ArrayList<String>();
        for (int size : kernel.requiredGroupSize()) sizes.add("i32 " + size);
        if (!sizes.isEmpty()) out.append(" !reqd_work_group_size ").append(metadata.tuple(sizes));
        if (kernel.requiredSubGroupSize() == 0) return;
        out.append(" !intel_reqd_sub_group_size ")
                .append(metadata.tuple(List.of("i32 " + kernel.requiredSubGroupSize())));
    }

    private static String item(String list, Parameter parameter) {
        Parameter.Kind kind = parameter.kind();
        if (list.equals("addr_space")) return "i32 " + space(kind).number();
        return MetadataPrinter.text(
                switch (list) {
                    case "access_qual" -> access(kind);
                    case "type" ->
                            kind instanceof Parameter.Pipe
                                    ? parameter.typeName().replaceFirst("^pipe ", "")
                                    : parameter.typeName();
                    case "base_type" -> baseType(parameter);
                    case "type_qual" -> qualifiers(kind);
                    default -> parameter.name();
                });
    }

    private static AddressSpace space(Parameter.Kind kind) {
        if (kind instanceof Parameter.Pointer pointer) return pointer.space();
        return kind instanceof Parameter.Image || kind instanceof Parameter.Pipe
                ? AddressSpace.GLOBAL
                : AddressSpace.PRIVATE;
    }

    private static String access(Parameter.Kind kind) {
        if (kind instanceof Parameter.Image image) return image.access().keyword();
        return kind instanceof Parameter.Pipe pipe ? pipe.access().keyword() : "none";
    }

    /** The type without typedefs, as far as its layout tells. */
    private static String baseType(Parameter parameter) {
        return switch (parameter.kind()) {
            case Parameter.ByValue(DataLayout.Numeric numeric) -> name(numeric);
            case Parameter.Pointer pointer
                    when pointer.element() instanceof DataLayout.Numeric numeric ->
                    name(numeric) + "*";
            case Parameter.Pipe pipe when pipe.packet() instanceof DataLayout.Numeric numeric ->
                    name(numeric);
            case Parameter.Image image -> image.shape().keyword();
            case Parameter.Sampler _ -> "sampler_t";
            default -> parameter.typeName();
        };
    }

    private static String name(DataLayout.Numeric numeric) {
        return numeric.scalar().keyword() + (numeric.lanes() == 1 ? "" : numeric.lanes());
    }

    private static String qualifiers(Parameter.Kind kind) {
        if (!(kind instanceof Parameter.Pointer pointer))
            return kind instanceof Parameter.Pipe ? "pipe" : "";
        var words = new StringJoiner(" ");
        if (pointer.isRestrict()) words.add("restrict");
        if (pointer.isConst()) words.add("const");
        if (pointer.isVolatile()) words.add("volatile");
        return words.toString();
    }
}
