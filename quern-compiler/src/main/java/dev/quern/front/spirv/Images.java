package dev.quern.front.spirv;

import static org.lwjgl.util.spvc.Spv.*;

import dev.quern.abi.Addressing;
import dev.quern.abi.Filter;
import dev.quern.abi.ImageShape;
import dev.quern.abi.SamplerState;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.syntax.LlvmType;
import dev.quern.ir.syntax.Operand;
import dev.quern.spirv.Instruction;
import dev.quern.spirv.Opcodes;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/** Samplers, and the reads, writes and queries of images. */
final class Images {
    private static final int HINTS =
            SpvImageOperandsSignExtendMask
                    | SpvImageOperandsZeroExtendMask
                    | SpvImageOperandsNontemporalMask;

    private Images() {}

    static @Nullable Operand translate(Code code) {
        return switch (code.in.opcode()) {
            case SpvOpSampledImage -> code.compose(code.type(), code.values(3, 5));
            case SpvOpImage -> code.extract(code.value(3), 0);
            case SpvOpImageRead -> read(code, List.of(code.value(3)));
            case SpvOpImageSampleExplicitLod ->
                    read(
                            code,
                            List.of(
                                    code.extract(code.value(3), 0),
                                    code.extract(code.value(3), 1)));
            case SpvOpImageWrite -> write(code);
            case SpvOpImageQuerySize -> sizes(code);
            case SpvOpImageQuerySizeLod -> {
                if (!Constants.is(code.value(4), 0))
                    throw code.unsupported("the size of a mip level");
                yield sizes(code);
            }
            case SpvOpImageQueryOrder ->
                    code(code, "get_image_channel_order", Opcodes.FIRST_CHANNEL_ORDER);
            case SpvOpImageQueryFormat ->
                    code(code, "get_image_channel_data_type", Opcodes.FIRST_CHANNEL_TYPE);
            case SpvOpImageQueryLevels -> query(code, "get_image_num_mip_levels");
            default -> null;
        };
    }

    static Operand sampler(Code code) {
        Instruction in = code.in;
        if (in.word(3) < 0 || in.word(3) > SpvSamplerAddressingModeRepeatMirrored)
            throw in.malformed("has an unknown addressing mode");
        Filter filter = in.word(5) == SpvSamplerFilterModeLinear ? Filter.LINEAR : Filter.NEAREST;
        var state = new SamplerState(in.word(4) != 0, Addressing.values()[in.word(3)], filter);
        return code.call(
                Op.MAKE_SAMPLER.text(),
                List.of(),
                code.types.of(Type.Handle.SAMPLER),
                0,
                List.of(code.i32(state.bits())));
    }

    private static ImageShape shape(Code code, Operand image) {
        if (code.types.handle(image.type()) instanceof Type.Image type) return type.shape();
        throw code.in.malformed("has " + image.type() + " where an image belongs");
    }

    /** A vector cut, or padded with zeros, to a number of lanes. OpenCL C has four for three. */
    private static Operand fit(Code code, Operand value, int lanes) {
        return exactly(code, value, lanes == 3 ? 4 : lanes);
    }

    private static Operand exactly(Code code, Operand value, int count) {
        if (Types.lanes(value.type()) == count) return value;
        var lanes = new ArrayList<>(code.lanes(value));
        while (lanes.size() < count) lanes.add(code.zero(value.type().scalar()));
        return code.compose(Types.withLanes(value.type(), count), lanes.subList(0, count));
    }

    /**
     * The letters that end a builtin's name. Before SPIR-V 1.4 an integer texel has no sign, and
     * the image's format decides.
     */
    private static String channel(LlvmType texel, int mask) {
        if (Types.isFloat(texel)) return Types.bits(texel) == 16 ? "h" : "f";
        return (mask & SpvImageOperandsZeroExtendMask) != 0 ? "ui" : "i";
    }

    /** The arguments that choose a mip level, from the image operands at a position. */
    private static List<Operand> level(Code code, ImageShape shape, int position) {
        return switch (code.in.word(position, 0) & ~HINTS) {
            case 0 -> List.of();
            case SpvImageOperandsLodMask ->
                    Constants.is(code.value(position + 1), 0)
                            ? List.of()
                            : List.of(code.value(position + 1));
            case SpvImageOperandsGradMask ->
                    List.of(
                            fit(code, code.number(position + 1), shape.dimensions()),
                            fit(code, code.number(position + 2), shape.dimensions()));
            default -> throw code.unsupported("an image operand other than Lod and Grad");
        };
    }

    /** The handles are the image and, if there is one, the sampler. */
    private static Operand read(Code code, List<Operand> handles) {
        ImageShape shape = shape(code, handles.getFirst());
        LlvmType texel = code.numberType();
        var arguments = new ArrayList<>(handles);
        arguments.add(fit(code, code.number(4), shape.axes()));
        arguments.addAll(level(code, shape, 5));
        Operand color =
                code.builtin(
                        "read_image" + channel(texel, code.in.word(5, 0)), _ -> true, arguments);
        return exactly(code, color, Types.lanes(texel));
    }

    private static Operand write(Code code) {
        ImageShape shape = shape(code, code.value(1));
        Operand color = code.number(3);
        var arguments =
                new ArrayList<>(List.of(code.value(1), fit(code, code.number(2), shape.axes())));
        arguments.addAll(level(code, shape, 4));
        arguments.add(exactly(code, color, shape.isDepth() ? 1 : 4));
        return code.builtin(
                "write_image" + channel(color.type(), code.in.word(4, 0)), _ -> true, arguments);
    }

    private static Operand query(Code code, String builtin) {
        return code.resize(code.builtin(builtin, code.value(3)), code.numberType(), false);
    }

    private static Operand code(Code code, String builtin, int first) {
        return code.op("sub", query(code, builtin), code.constant(code.numberType(), first));
    }

    private static Operand sizes(Code code) {
        ImageShape shape = shape(code, code.value(3));
        var sizes = new ArrayList<Operand>();
        for (String side : List.of("width", "height", "depth").subList(0, shape.dimensions()))
            sizes.add(query(code, "get_image_" + side));
        if (shape.isArray()) sizes.add(query(code, "get_image_array_size"));
        return exactly(
                code,
                code.compose(Types.withLanes(code.type(), sizes.size()), sizes),
                Types.lanes(code.type()));
    }
}
