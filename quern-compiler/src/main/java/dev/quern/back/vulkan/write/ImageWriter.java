package dev.quern.back.vulkan.write;

import static org.lwjgl.util.spvc.Spv.SpvCapabilityImage1D;
import static org.lwjgl.util.spvc.Spv.SpvCapabilityImageBuffer;
import static org.lwjgl.util.spvc.Spv.SpvCapabilityImageQuery;
import static org.lwjgl.util.spvc.Spv.SpvCapabilitySampled1D;
import static org.lwjgl.util.spvc.Spv.SpvCapabilitySampledBuffer;
import static org.lwjgl.util.spvc.Spv.SpvCapabilityStorageImageReadWithoutFormat;
import static org.lwjgl.util.spvc.Spv.SpvCapabilityStorageImageWriteWithoutFormat;
import static org.lwjgl.util.spvc.Spv.SpvDecorationCoherent;
import static org.lwjgl.util.spvc.Spv.SpvDecorationNonReadable;
import static org.lwjgl.util.spvc.Spv.SpvDim1D;
import static org.lwjgl.util.spvc.Spv.SpvDim2D;
import static org.lwjgl.util.spvc.Spv.SpvDim3D;
import static org.lwjgl.util.spvc.Spv.SpvDimBuffer;
import static org.lwjgl.util.spvc.Spv.SpvImageFormatRgba32f;
import static org.lwjgl.util.spvc.Spv.SpvImageFormatRgba32i;
import static org.lwjgl.util.spvc.Spv.SpvImageFormatRgba32ui;
import static org.lwjgl.util.spvc.Spv.SpvImageFormatUnknown;
import static org.lwjgl.util.spvc.Spv.SpvImageOperandsGradMask;
import static org.lwjgl.util.spvc.Spv.SpvImageOperandsLodMask;
import static org.lwjgl.util.spvc.Spv.SpvOpBitcast;
import static org.lwjgl.util.spvc.Spv.SpvOpImageFetch;
import static org.lwjgl.util.spvc.Spv.SpvOpImageQuerySizeLod;
import static org.lwjgl.util.spvc.Spv.SpvOpImageRead;
import static org.lwjgl.util.spvc.Spv.SpvOpImageSampleExplicitLod;
import static org.lwjgl.util.spvc.Spv.SpvOpImageWrite;
import static org.lwjgl.util.spvc.Spv.SpvOpSampledImage;
import static org.lwjgl.util.spvc.Spv.SpvOpTypeImage;
import static org.lwjgl.util.spvc.Spv.SpvOpTypeInt;
import static org.lwjgl.util.spvc.Spv.SpvOpTypeSampledImage;
import static org.lwjgl.util.spvc.Spv.SpvOpTypeSampler;

import dev.quern.abi.Access;
import dev.quern.abi.ImageShape;
import dev.quern.abi.ScalarType;
import dev.quern.back.spirv.SpirvModule;
import dev.quern.back.vulkan.model.Descriptor;
import dev.quern.back.vulkan.model.Intrinsic;
import dev.quern.ir.Inst;
import dev.quern.ir.Type;

/** Writes the image instructions of one function. */
final class ImageWriter {
    private static final int SAMPLED = 1;
    private static final int STORAGE = 2;

    private final Body body;
    private final SpirvModule out;
    private final boolean declaresFormat;

    ImageWriter(Body body, boolean declaresFormat) {
        this.body = body;
        this.declaresFormat = declaresFormat;
        out = body.out;
    }

    void write(Inst call, Intrinsic.ImageAccess access) {
        int channel =
                switch (access.channel()) {
                    case INT -> out.type(SpvOpTypeInt, 32, 1);
                    case UINT -> body.types.of(Type.I32);
                    default -> body.types.of(Type.F32);
                };
        int type = imageType(access.type(), channel, format(access));
        int variable = body.variables.handle(access.image(), type, decorations(access.type()));
        int image = body.load(type, variable);
        int texel = out.vectorType(channel, 4);
        int[] operands = body.operands(call);
        switch (access.opcode()) {
            case SpvOpImageWrite -> {
                if (!declaresFormat) out.capability(SpvCapabilityStorageImageWriteWithoutFormat);
                if (access.channel() == ScalarType.INT)
                    operands[1] = body.step(SpvOpBitcast, texel, operands[1]);
                body.code.add(SpvOpImageWrite, image, operands[0], operands[1]);
            }
            case SpvOpImageRead, SpvOpImageFetch, SpvOpImageSampleExplicitLod -> {
                int[] read = readOperands(access, type, image, operands);
                int value = body.step(access.opcode(), texel, read);
                if (access.channel() == ScalarType.INT) body.define(call, SpvOpBitcast, value);
                else body.alias(call, value);
            }
            default -> {
                out.capability(SpvCapabilityImageQuery);
                if (access.opcode() == SpvOpImageQuerySizeLod)
                    body.define(call, access.opcode(), image, out.uint(0));
                else body.define(call, access.opcode(), image);
            }
        }
    }

    private static int[] decorations(Type.Image image) {
        return switch (image.access()) {
            case READ_ONLY -> new int[0];
            case WRITE_ONLY -> new int[] {SpvDecorationNonReadable};
            case READ_WRITE -> new int[] {SpvDecorationCoherent};
        };
    }

    private int[] readOperands(Intrinsic.ImageAccess access, int type, int image, int[] operands) {
        Descriptor descriptor = access.sampler();
        if (descriptor == null) {
            boolean isStorage = access.opcode() == SpvOpImageRead;
            if (isStorage && !declaresFormat)
                out.capability(SpvCapabilityStorageImageReadWithoutFormat);
            if (isStorage || access.type().shape() == ImageShape.IMAGE1D_BUFFER)
                return new int[] {image, operands[0]};
            return new int[] {image, operands[0], SpvImageOperandsLodMask, out.uint(0)};
        }
        int samplerType = out.type(SpvOpTypeSampler);
        int sampler = body.load(samplerType, body.variables.handle(descriptor, samplerType));
        int pair =
                body.step(SpvOpSampledImage, out.type(SpvOpTypeSampledImage, type), image, sampler);
        return operands.length == 2
                ? new int[] {pair, operands[0], SpvImageOperandsLodMask, operands[1]}
                : new int[] {pair, operands[0], SpvImageOperandsGradMask, operands[1], operands[2]};
    }

    private int format(Intrinsic.ImageAccess access) {
        if (!declaresFormat || access.type().access() == Access.READ_ONLY)
            return SpvImageFormatUnknown;
        return switch (access.channel()) {
            case INT -> SpvImageFormatRgba32i;
            case UINT -> SpvImageFormatRgba32ui;
            default -> SpvImageFormatRgba32f;
        };
    }

    private int imageType(Type.Image image, int channel, int format) {
        boolean isSampled = image.access() == Access.READ_ONLY;
        ImageShape shape = image.shape();
        int dimension = shape.dimensions() == 2 ? SpvDim2D : SpvDim3D;
        if (shape == ImageShape.IMAGE1D_BUFFER) {
            dimension = SpvDimBuffer;
            out.capability(isSampled ? SpvCapabilitySampledBuffer : SpvCapabilityImageBuffer);
        } else if (shape.dimensions() == 1) {
            dimension = SpvDim1D;
            out.capability(isSampled ? SpvCapabilitySampled1D : SpvCapabilityImage1D);
        }
        int arrayed = shape.isArray() ? 1 : 0;
        int use = isSampled ? SAMPLED : STORAGE;
        return out.type(SpvOpTypeImage, channel, dimension, 0, arrayed, 0, use, format);
    }
}
