package dev.quern.spirv.reflect;

import static dev.quern.spirv.reflect.Field.BINDING;
import static dev.quern.spirv.reflect.Field.OFFSET;
import static dev.quern.spirv.reflect.Field.SET;
import static dev.quern.spirv.reflect.Field.SIZE;
import static dev.quern.spirv.reflect.Field.SPEC_ID;

import dev.quern.abi.SamplerState;

import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;

/** Reflection as clspv's descriptor map: a line of comma-separated values for each entry. */
public final class DescriptorMap {
    private final StringBuilder out = new StringBuilder();

    private final Reflection reflection;

    private DescriptorMap(Reflection reflection) {
        this.reflection = reflection;
    }

    /** The map's text. Its format has no lines for the instructions from number 24 on. */
    public static String of(Reflection reflection) {
        var map = new DescriptorMap(reflection);
        for (Entry entry : reflection.entries()) map.add(entry);
        return map.out.toString();
    }

    private void add(Entry entry) {
        switch (entry.op()) {
            case KERNEL -> line("kernel_decl", entry.text(Field.KERNEL));
            case ARGUMENT_STORAGE_BUFFER -> resource(entry, "buffer");
            case ARGUMENT_UNIFORM -> resource(entry, "buffer_ubo");
            case ARGUMENT_SAMPLED_IMAGE -> resource(entry, "ro_image");
            case ARGUMENT_STORAGE_IMAGE -> resource(entry, "wo_image");
            case ARGUMENT_SAMPLER -> resource(entry, "sampler");
            case ARGUMENT_POD_STORAGE_BUFFER -> line(argument(entry), slot(entry), pod(entry, ""));
            case ARGUMENT_POD_UNIFORM -> line(argument(entry), slot(entry), pod(entry, "_ubo"));
            case ARGUMENT_POD_PUSH_CONSTANT -> line(argument(entry), pod(entry, "_pushconstant"));
            case ARGUMENT_WORKGROUP ->
                    line(
                            argument(entry),
                            "argKind,local,arrayElemSize," + entry.number(Field.ELEMENT_SIZE),
                            "arrayNumElemSpecId," + entry.number(SPEC_ID));
            case SPEC_CONSTANT_WORKGROUP_SIZE -> specConstants(entry, "workgroup_size_");
            case SPEC_CONSTANT_GLOBAL_OFFSET -> specConstants(entry, "global_offset_");
            case SPEC_CONSTANT_WORK_DIM ->
                    line("spec_constant,work_dim,spec_id", entry.number(SPEC_ID));
            case PUSH_CONSTANT_GLOBAL_OFFSET,
                    PUSH_CONSTANT_ENQUEUED_LOCAL_SIZE,
                    PUSH_CONSTANT_GLOBAL_SIZE,
                    PUSH_CONSTANT_REGION_OFFSET,
                    PUSH_CONSTANT_NUM_WORKGROUPS,
                    PUSH_CONSTANT_REGION_GROUP_OFFSET ->
                    line(
                            "pushconstant,name," + entry.op().label().replace("push_constant_", ""),
                            "offset," + entry.number(OFFSET),
                            "size," + entry.number(SIZE));
            case CONSTANT_DATA_STORAGE_BUFFER -> constants(entry, "buffer");
            case CONSTANT_DATA_UNIFORM -> constants(entry, "buffer_ubo");
            case LITERAL_SAMPLER -> {
                long mask = entry.number(Field.MASK);
                line("sampler", mask, "samplerExpr", expression((int) mask), slot(entry));
            }
            default -> {}
        }
    }

    private void resource(Entry entry, String kind) {
        line(argument(entry), slot(entry), "offset,0,argKind", kind);
    }

    private void constants(Entry entry, String kind) {
        line(
                "constant",
                slot(entry),
                "kind",
                kind,
                "hexbytes",
                HexFormat.of().formatHex(reflection.data(entry)));
    }

    private void specConstants(Entry entry, String prefix) {
        for (Field axis : List.of(Field.X, Field.Y, Field.Z)) {
            line("spec_constant", prefix + axis.label(), "spec_id", entry.number(axis));
        }
    }

    private static String argument(Entry entry) {
        return "kernel,%s,arg,%s,argOrdinal,%s"
                .formatted(
                        entry.text(Field.KERNEL),
                        entry.text(Field.NAME),
                        entry.number(Field.ORDINAL));
    }

    private static String slot(Entry entry) {
        return "descriptorSet," + entry.number(SET) + ",binding," + entry.number(BINDING);
    }

    private static String pod(Entry entry, String suffix) {
        return "offset,%s,argKind,pod%s,argSize,%s"
                .formatted(entry.number(OFFSET), suffix, entry.number(SIZE));
    }

    private static String expression(int mask) {
        if (!SamplerState.isValid(mask)) return "\"\"";
        SamplerState sampler = SamplerState.ofBits(mask);
        return "\"CLK_NORMALIZED_COORDS_%s|CLK_ADDRESS_%s|CLK_FILTER_%s\""
                .formatted(
                        sampler.normalized() ? "TRUE" : "FALSE",
                        sampler.addressing(),
                        sampler.filter());
    }

    private void line(Object... values) {
        var line = new StringJoiner(",", "", "\n");
        for (Object value : values) line.add(value.toString());
        out.append(line);
    }
}
