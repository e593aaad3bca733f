package dev.quern.back.opencl;

import static org.lwjgl.util.spvc.Spv.*;

import dev.quern.abi.Addressing;
import dev.quern.abi.Filter;
import dev.quern.abi.ImageShape;
import dev.quern.abi.SamplerState;
import dev.quern.back.spirv.Section;
import dev.quern.builtin.Overload;
import dev.quern.builtin.type.ImageType;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.TargetException;
import dev.quern.ir.Type;
import dev.quern.spirv.Opcodes;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;

/** Image reads, writes and queries, literal samplers, and Intel's block reads and writes. */
final class ImageCalls {
    private ImageCalls() {}

    static @Nullable CallWriter find(Overload overload) {
        String name = overload.name();
        if (name.startsWith("intel_sub_group_media_block_")) return ImageCalls::mediaBlock;
        if (overload.parameters().isEmpty()
                || !(overload.parameters().getFirst() instanceof ImageType)) return null;
        if (name.startsWith("read_image")) return ImageCalls::read;
        if (name.startsWith("write_image")) return ImageCalls::write;
        if (name.startsWith("intel_sub_group_block_")) {
            int opcode =
                    overload.result().isVoid()
                            ? SpvOpSubgroupImageBlockWriteINTEL
                            : SpvOpSubgroupImageBlockReadINTEL;
            return GroupCalls.intel(opcode, SpvCapabilitySubgroupImageBlockIOINTEL);
        }
        return switch (name) {
            case "get_image_width" -> call -> extent(call, 0);
            case "get_image_height" -> call -> extent(call, 1);
            case "get_image_depth" -> call -> extent(call, 2);
            case "get_image_array_size" -> call -> extent(call, shape(call).axes() - 1);
            case "get_image_dim" -> ImageCalls::dimensions;
            case "get_image_channel_order" ->
                    call -> code(call, SpvOpImageQueryOrder, Opcodes.FIRST_CHANNEL_ORDER);
            case "get_image_channel_data_type" ->
                    call -> code(call, SpvOpImageQueryFormat, Opcodes.FIRST_CHANNEL_TYPE);
            case "get_image_num_mip_levels" ->
                    call -> {
                        call.code().out.capability(SpvCapabilityImageMipmap);
                        return call.emit(SpvOpImageQueryLevels, call.id(0));
                    };
            default -> null;
        };
    }

    static int literalSampler(Code code, Inst inst) {
        if (!(inst.operand(0) instanceof Constant.Scalar bits)
                || !SamplerState.isValid((int) bits.bits())) {
            throw new TargetException(inst, "a sampler must be a constant set of CLK_ flags");
        }
        SamplerState state = SamplerState.ofBits((int) bits.bits());
        if (state.addressing() == Addressing.MIRRORED_REPEAT_101
                || state.mipFilter() == Filter.LINEAR) {
            throw new TargetException(
                    inst, "OpenCL's SPIR-V has no literal for the sampler " + state);
        }
        code.out.capability(SpvCapabilityLiteralSampler);
        return code.out.constant(
                SpvOpConstantSampler,
                code.types.of(inst.type()),
                state.addressing().ordinal(),
                state.normalized() ? 1 : 0,
                state.filter() == Filter.LINEAR
                        ? SpvSamplerFilterModeLinear
                        : SpvSamplerFilterModeNearest);
    }

    private static ImageShape shape(Call call) {
        return ((Type.Image) call.value(0).type()).shape();
    }

    private static int read(Call call) {
        if (call.count() == 2) return call.emit(SpvOpImageRead, call.ids());
        Code code = call.code();
        int pair = code.out.type(SpvOpTypeSampledImage, code.types.of(call.value(0).type()));
        int[] head = {code.emit(SpvOpSampledImage, pair, call.id(0), call.id(1)), call.id(2)};

        int[] operands = Section.concat(head, level(call));
        int texel = code.emit(SpvOpImageSampleExplicitLod, call.type().withLanes(4), operands);
        return shape(call).isDepth() ? call.emit(SpvOpCompositeExtract, texel, 0) : texel;
    }

    /** The image operands that choose the mip level of a read with a sampler. */
    private static int[] level(Call call) {
        if (call.count() == 3)
            return new int[] {SpvImageOperandsLodMask, call.code().types.constant(Type.F32, 0)};
        call.code().out.capability(SpvCapabilityImageMipmap);
        if (call.count() == 4) return new int[] {SpvImageOperandsLodMask, call.id(3)};
        if (shape(call) == ImageShape.IMAGE3D)
            return new int[] {SpvImageOperandsLodMask, levelInVolume(call)};
        return new int[] {SpvImageOperandsGradMask, call.id(3), call.id(4)};
    }

    /**
     * Computes a 3D read's level of detail from its normalized gradients. They cannot be passed on:
     * SPIR-V requires three lanes in each, and Intel's compiler four.
     */
    private static int levelInVolume(Call call) {
        Code code = call.code();
        Type triple = Type.F32.withLanes(3);
        int sizes = code.emit(SpvOpConvertUToF, triple, sizes(call, Type.I32));
        var steps = new int[2];
        for (int i = 0; i < steps.length; i++) {
            int gradient =
                    code.emit(SpvOpVectorShuffle, triple, call.id(3 + i), call.id(3 + i), 0, 1, 2);
            steps[i] = code.std("length", Type.F32, code.emit(SpvOpFMul, triple, gradient, sizes));
        }
        return code.std("log2", Type.F32, code.std("fmax", Type.F32, steps));
    }

    private static int write(Call call) {
        int[] head = {call.id(0), call.id(1), call.id(call.count() - 1)};
        if (call.count() == 3) return call.emit(SpvOpImageWrite, head);
        call.code().out.capability(SpvCapabilityImageMipmap);
        return call.emit(
                SpvOpImageWrite, Section.concat(head, SpvImageOperandsLodMask, call.id(2)));
    }

    private static int sizes(Call call, Type element) {
        Code code = call.code();
        Type type = element.withLanes(shape(call).axes());
        if (shape(call) == ImageShape.IMAGE1D_BUFFER)
            return code.emit(SpvOpImageQuerySize, type, call.id(0));
        return code.emit(SpvOpImageQuerySizeLod, type, call.id(0), code.uint(0));
    }

    private static int extent(Call call, int axis) {
        int sizes = sizes(call, call.type());
        return shape(call).axes() == 1 ? sizes : call.emit(SpvOpCompositeExtract, sizes, axis);
    }

    private static int dimensions(Call call) {
        int sizes = sizes(call, call.type());
        if (shape(call).axes() == 2) return sizes;
        if (shape(call).isArray()) return call.emit(SpvOpVectorShuffle, sizes, sizes, 0, 1);
        int zeros = call.code().types.constant(Type.I32.withLanes(3), 0);
        return call.emit(SpvOpVectorShuffle, sizes, zeros, 0, 1, 2, 3);
    }

    private static int code(Call call, int query, int first) {
        return call.emit(SpvOpIAdd, call.emit(query, call.id(0)), call.code().uint(first));
    }

    /** OpenCL C has the image last, and SPIR-V has it first. */
    private static int mediaBlock(Call call) {
        call.code()
                .require(SpvCapabilitySubgroupImageMediaBlockIOINTEL, "SPV_INTEL_media_block_io");
        int last = call.count() - 1;
        int opcode =
                call.type().isVoid()
                        ? SpvOpSubgroupImageMediaBlockWriteINTEL
                        : SpvOpSubgroupImageMediaBlockReadINTEL;
        return call.emit(
                opcode, Section.concat(new int[] {call.id(last)}, Arrays.copyOf(call.ids(), last)));
    }
}
