package dev.quern.back.vulkan.write;

import static org.lwjgl.util.spvc.Spv.SpvOpExtInst;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.abi.AddressSpace;
import dev.quern.abi.KernelInfo;
import dev.quern.abi.Parameter;
import dev.quern.back.spirv.Section;
import dev.quern.back.spirv.SpirvModule;
import dev.quern.back.vulkan.model.Descriptor;
import dev.quern.back.vulkan.model.EntryPoint;
import dev.quern.back.vulkan.model.HostValue;
import dev.quern.back.vulkan.model.Lanes;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.back.vulkan.model.ShaderArgument;
import dev.quern.back.vulkan.model.ShaderMemory;
import dev.quern.ir.Type;
import dev.quern.options.VulkanFeature;
import dev.quern.spirv.reflect.ReflectionOp;
import dev.quern.transform.lower.printf.PrintfTable;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;

/** Tells the host how to call each kernel, in clspv's non-semantic instructions. */
final class ReflectionWriter {
    private static final int MAY_USE_PRINTF = 1;

    // OpenCL's CL_KERNEL_ARG_ constants.
    private static final int ADDRESS_GLOBAL = 0x119B;
    private static final int ADDRESS_LOCAL = 0x119C;
    private static final int ADDRESS_CONSTANT = 0x119D;
    private static final int ADDRESS_PRIVATE = 0x119E;
    private static final int ACCESS_READ_ONLY = 0x11A0;
    private static final int ACCESS_NONE = 0x11A3;
    private static final int TYPE_CONST = 1;
    private static final int TYPE_RESTRICT = 2;
    private static final int TYPE_VOLATILE = 4;

    private final Shader shader;
    private final SpirvModule out;

    ReflectionWriter(Shader shader, SpirvModule out) {
        this.shader = shader;
        this.out = out;
    }

    /** Takes the id of each kernel's function, and the size of each local variable by its id. */
    void write(Map<EntryPoint, Integer> kernels, Map<Integer, Integer> localSizes) {
        for (var pushed : shader.pushConstants().entrySet()) {
            // A buffer's address has a third field, and is reported with the buffer.
            if (pushed.getKey().fields().size() == 2)
                report(pushed.getKey(), range(pushed.getValue()));
        }
        if (!shader.hasFixedGroupSizes())
            report(ReflectionOp.SPEC_CONSTANT_WORKGROUP_SIZE, numbers(0, 1, 2));
        for (var spec : shader.specIds().entrySet()) {
            var ids = new int[spec.getKey().fields().size()];
            Arrays.setAll(ids, i -> out.uint(spec.getValue() + i));
            report(spec.getKey(), ids);
        }
        for (var sampler : shader.literalSamplers().entrySet()) {
            reportWith(ReflectionOp.LITERAL_SAMPLER, binding(sampler.getValue()), sampler.getKey());
        }
        for (Shader.SharedBuffer buffer : shader.sharedBuffers()) sharedBuffer(buffer);
        PrintfTable printf = shader.printf();
        if (printf != null) messages(printf);
        kernels.forEach(this::kernel);
        localSizes.forEach(
                (id, size) -> report(ReflectionOp.WORKGROUP_VARIABLE_SIZE, id, out.uint(size)));
    }

    private int report(ReflectionOp op, int... operands) {
        out.extension("SPV_KHR_non_semantic_info", 6);
        String set =
                op.isQuerns() ? "NonSemantic.Quern.Reflection.1" : "NonSemantic.ClspvReflection.5";
        int[] head = {out.instructionSet(set), op.number()};
        return out.value(out.code(), SpvOpExtInst, out.voidType(), Section.concat(head, operands));
    }

    /** Reports some ids, and then some numbers. */
    private void reportWith(ReflectionOp op, int[] ids, int... values) {
        report(op, Section.concat(ids, numbers(values)));
    }

    private int[] binding(Descriptor descriptor) {
        return numbers(descriptor.set(), descriptor.binding());
    }

    private int[] range(HostValue pushed) {
        return numbers(pushed.offset(), pushed.size());
    }

    private int[] numbers(int... values) {
        var ids = new int[values.length];
        Arrays.setAll(ids, i -> out.uint(values[i]));
        return ids;
    }

    private void sharedBuffer(Shader.SharedBuffer buffer) {
        ShaderMemory memory = buffer.memory();
        HostValue address = shader.pushConstants().get(buffer.report());
        int[] place = address != null ? range(address) : binding(memory.descriptor());
        byte[] data = memory.data();
        if (data == null) {
            reportWith(buffer.report(), place, (int) memory.size());
            return;
        }
        for (int at = 0; at < data.length; at += Shader.MAX_DATA_BYTES) {
            int end = Math.min(data.length, at + Shader.MAX_DATA_BYTES);
            int text = out.string(HexFormat.of().formatHex(data, at, end));
            if (at == 0) report(buffer.report(), Section.concat(place, text));
            else report(ReflectionOp.MORE_DATA, text);
        }
    }

    private void messages(PrintfTable printf) {
        int id = 1;
        for (PrintfTable.Message message : printf.messages()) {
            String text = new String(message.text().getBytes(ISO_8859_1), UTF_8);
            int[] operands = {out.uint(id++), out.string(text)};
            for (Type type : message.arguments()) {
                int words = Math.ceilDiv(Lanes.bytes(type), Integer.BYTES);
                operands = Section.concat(operands, out.uint(words * Integer.BYTES));
            }
            report(ReflectionOp.PRINTF_INFO, operands);
        }
    }

    private void kernel(EntryPoint entry, int function) {
        KernelInfo info = entry.info();
        int name = out.string(info.name());
        // clvk binds the buffer for every kernel, but makes its set only for those with the flag.
        int flags = out.uint(shader.printf() != null ? MAY_USE_PRINTF : 0);
        int count = out.uint(info.parameters().size());
        int attributes = out.string(info.attributes());
        int kernel = report(ReflectionOp.KERNEL, function, name, count, flags, attributes);
        int[] size = info.requiredGroupSize().stream().mapToInt(side -> side).toArray();
        if (size.length > 0)
            reportWith(ReflectionOp.PROPERTY_REQUIRED_WORKGROUP_SIZE, new int[] {kernel}, size);
        for (var argument : entry.arguments().entrySet()) {
            int ordinal = argument.getKey();
            argument(
                    kernel, ordinal, argument.getValue(), describe(info.parameters().get(ordinal)));
        }
        for (EntryPoint.Fact fact : entry.facts()) {
            int[] head = {kernel, out.uint(fact.ordinal())};
            report(fact.report(), Section.concat(head, range(fact.value())));
        }
        for (var id : entry.identityIds().entrySet())
            report(
                    ReflectionOp.BUFFER_IDENTITY,
                    name,
                    out.uint(id.getKey()),
                    out.uint(id.getValue()));
    }

    private void argument(int kernel, int ordinal, ShaderArgument argument, int info) {
        ReflectionOp op;
        int[] place;
        switch (argument) {
            case ShaderArgument.Bound bound -> {
                op = bound.report();
                place = binding(bound.descriptor());
            }
            case ShaderArgument.Sized sized -> {
                op = ReflectionOp.ARGUMENT_WORKGROUP;
                place = numbers(sized.memory().lengthId(), sized.memory().granule());
            }
            case ShaderArgument.ByValue value -> {
                HostValue holder = value.holder();
                op = report(value);
                boolean isPushed = holder.place() == HostValue.Place.PUSH_CONSTANTS;
                place = isPushed ? new int[0] : binding(holder.descriptor());
                place =
                        Section.concat(
                                place, numbers(holder.offset() + value.offset(), value.size()));
            }
        }
        int[] head = {kernel, out.uint(ordinal)};
        report(op, Section.concat(Section.concat(head, place), info));
    }

    private static ReflectionOp report(ShaderArgument.ByValue value) {
        return switch (value.holder().place()) {
            case PUSH_CONSTANTS ->
                    value.isAddress()
                            ? ReflectionOp.ARGUMENT_POINTER_PUSH_CONSTANT
                            : ReflectionOp.ARGUMENT_POD_PUSH_CONSTANT;
            case UNIFORM_BUFFER ->
                    value.isAddress()
                            ? ReflectionOp.ARGUMENT_POINTER_UNIFORM
                            : ReflectionOp.ARGUMENT_POD_UNIFORM;
            case STORAGE_BUFFER -> ReflectionOp.ARGUMENT_POD_STORAGE_BUFFER;
        };
    }

    private int describe(Parameter parameter) {
        int name = out.string(parameter.name());
        if (!shader.has(VulkanFeature.ARGUMENT_INFO))
            return report(ReflectionOp.ARGUMENT_INFO, name);
        int[] qualifiers =
                switch (parameter.kind()) {
                    case Parameter.Pointer pointer ->
                            numbers(
                                    addressQualifier(pointer.space()),
                                    ACCESS_NONE,
                                    typeQualifiers(pointer));
                    case Parameter.Image image ->
                            numbers(ADDRESS_GLOBAL, ACCESS_READ_ONLY + image.access().ordinal(), 0);
                    default -> numbers(ADDRESS_PRIVATE, ACCESS_NONE, 0);
                };
        return report(
                ReflectionOp.ARGUMENT_INFO,
                Section.concat(new int[] {name, out.string(parameter.typeName())}, qualifiers));
    }

    private static int addressQualifier(AddressSpace space) {
        return space == AddressSpace.LOCAL
                ? ADDRESS_LOCAL
                : space == AddressSpace.CONSTANT ? ADDRESS_CONSTANT : ADDRESS_GLOBAL;
    }

    private static int typeQualifiers(Parameter.Pointer pointer) {
        return (pointer.isConst() || pointer.space() == AddressSpace.CONSTANT ? TYPE_CONST : 0)
                | (pointer.isRestrict() ? TYPE_RESTRICT : 0)
                | (pointer.isVolatile() ? TYPE_VOLATILE : 0);
    }
}
