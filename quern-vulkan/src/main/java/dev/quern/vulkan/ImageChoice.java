package dev.quern.vulkan;

import static org.lwjgl.vulkan.VK10.VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_UNDEFINED;
import static org.lwjgl.vulkan.VK12.VK_DRIVER_ID_MESA_LLVMPIPE;

import dev.quern.abi.Access;
import dev.quern.abi.Addressing;
import dev.quern.abi.ChannelType;
import dev.quern.abi.Filter;
import dev.quern.abi.ImageDescriptor;
import dev.quern.abi.ImageFormat;
import dev.quern.abi.ImageShape;
import dev.quern.abi.Parameter;
import dev.quern.abi.SamplerState;
import dev.quern.abi.ScalarType;
import dev.quern.analysis.image.ImageCall;
import dev.quern.analysis.image.ImageUse;
import dev.quern.analysis.image.Origin;
import dev.quern.intel.resource.ImageAnalysis;
import dev.quern.intel.resource.ImageUses;
import dev.quern.ir.Function;
import dev.quern.runtime.spi.Argument;
import dev.quern.vulkan.driver.Adapter;
import dev.quern.vulkan.driver.Samplers;
import dev.quern.vulkan.lower.SaturateWrites;
import dev.quern.vulkan.lower.Variant;

import org.jspecify.annotations.Nullable;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Decides whether a launch gets Vulkan's images and samplers. It does if they do all that it asks
 * of them as OpenCL defines it. Otherwise all its images are sampled in software.
 */
final class ImageChoice {
    private final Adapter adapter;
    private final List<Parameter> parameters;
    private final ImageUses analysis;
    private final List<ImageUse> uses;
    private final boolean alwaysSoftware;

    ImageChoice(Adapter adapter, Function kernel, boolean alwaysSoftware) {
        this.adapter = adapter;
        this.alwaysSoftware = alwaysSoftware;
        parameters = kernel.kernelInfo().parameters();
        analysis = ImageAnalysis.uses(kernel);
        uses = analysis.all();
    }

    /** What software sampling is to be specialised on, or null if there is no need for it. */
    Variant.@Nullable Sampling softwareFor(List<Argument> arguments) {
        var formats = new HashMap<Integer, ImageFormat>();
        var samplers = new HashMap<Integer, Integer>();
        boolean fits = !alwaysSoftware;
        for (int i = 0; i < arguments.size(); i++) {
            if (arguments.get(i) instanceof Argument.Image image) {
                formats.put(i, image.descriptor().format());
                fits &=
                        fits(image, (Parameter.Image) parameters.get(i).kind())
                                && !isShared(i, arguments);
            } else if (arguments.get(i) instanceof Argument.Sampler(int bits)) {
                samplers.put(i, bits);
                fits &= Samplers.exists(SamplerState.ofBits(bits));
            }
        }
        if (formats.isEmpty() && samplers.isEmpty()) return null;
        for (ImageUse use : uses) fits = fits && fits(use, arguments);
        // A Vulkan sampler's border is for one kind of image or the other.
        fits = fits && !(readsBorder(arguments, true) && readsBorder(arguments, false));
        return fits ? null : new Variant.Sampling(formats, samplers);
    }

    /** The channel types of the written images that not every colour fits, by position. */
    Map<Integer, ChannelType> toSaturate(List<Argument> arguments) {
        var types = new HashMap<Integer, ChannelType>();
        for (ImageUse use : uses) {
            if (use.kind() != ImageCall.Kind.WRITE) continue;
            ChannelType type = imageOf(use, arguments).format().type();
            if (SaturateWrites.isNeededFor(type)) types.put(use.images().getFirst(), type);
        }
        return types;
    }

    boolean hasIntegerBorders(List<Argument> arguments) {
        return readsBorder(arguments, true);
    }

    private boolean readsBorder(List<Argument> arguments, boolean ofIntegers) {
        for (ImageUse use : uses) {
            SamplerState sampler = samplerOf(use, arguments);
            if (sampler != null
                    && sampler.addressing() == Addressing.CLAMP
                    && imageOf(use, arguments).format().type().isInteger() == ofIntegers) {
                return true;
            }
        }
        return false;
    }

    private boolean fits(Argument.Image image, Parameter.Image parameter) {
        ImageDescriptor descriptor = image.descriptor();
        if (descriptor.mipLevels() > 1 || parameter.access() == Access.READ_WRITE) return false;
        boolean writes = parameter.access() == Access.WRITE_ONLY;
        boolean isBuffer = descriptor.shape() == ImageShape.IMAGE1D_BUFFER;
        if (writes && !adapter.writesWithoutFormat(ImageFormats.of(descriptor.format()), isBuffer))
            return false;
        // Below -1, OpenCL stores the least integer, and Vulkan the one above it.
        ChannelType type = descriptor.format().type();
        if (writes && type.isNormalized() && type.storage().isSigned()) return false;
        // Every buffer is made for both uses, so a view of it must suit both.
        if (isBuffer) {
            return has(
                    descriptor,
                    VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT
                            | VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT);
        }
        return has(
                descriptor,
                writes ? VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT : VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT);
    }

    private boolean has(ImageDescriptor image, int features) {
        int format = ImageFormats.of(image.format());
        boolean isBuffer = image.shape() == ImageShape.IMAGE1D_BUFFER;
        return format != VK_FORMAT_UNDEFINED
                && (adapter.formatFeatures(format, isBuffer) & features) == features;
    }

    /** Whether another argument has an image's memory, and could miss a write to a twin of it. */
    private boolean isShared(int index, List<Argument> arguments) {
        VulkanStorage texels = Objects.requireNonNull(VulkanStorage.of(arguments.get(index)));
        if (texels.isView()) return true;
        for (int i = 0; i < arguments.size(); i++) {
            boolean overlaps = texels.sharesBufferWith(VulkanStorage.of(arguments.get(i)));
            if (i != index && overlaps && !(isReadOnly(i) && isReadOnly(index))) return true;
        }
        return false;
    }

    private boolean isReadOnly(int index) {
        return parameters.get(index).kind() instanceof Parameter.Image image
                && image.access() == Access.READ_ONLY;
    }

    private boolean fits(ImageUse use, List<Argument> arguments) {
        if (use.kind() == ImageCall.Kind.QUERY) {
            // A module declares an image as one of floats unless it reads or writes integers.
            ScalarType type = imageOf(use, arguments).format().type().sampledType();
            return type == ScalarType.FLOAT || analysis.isUsedAs(use.images().getFirst(), type);
        }
        if (use.kind() != ImageCall.Kind.READ && use.kind() != ImageCall.Kind.WRITE) return false;
        ImageDescriptor image = imageOf(use, arguments);
        boolean takesLevel = use.call().inst().operandCount() > 3;
        if (takesLevel || use.call().sampledType() != image.format().type().sampledType())
            return false;
        if (use.sampler() == null) return true;
        SamplerState sampler = samplerOf(use, arguments);
        if (sampler == null || !Samplers.exists(sampler)) return false;
        boolean isLinear = sampler.filter() == Filter.LINEAR;
        // An integer coordinate names a texel, whatever the sampler's filter and units.
        if (use.call().coordinate().type().isInteger()) return !isLinear && !sampler.normalized();
        return !isLinear || filters(image, sampler);
    }

    /**
     * lavapipe rounds a blend of 8-bit texels to 8 bits. Its weights have all of a float's bits, so
     * a texel's centre that was divided by the size takes in a little of the next texel.
     */
    private boolean filters(ImageDescriptor image, SamplerState sampler) {
        boolean isDivided =
                !sampler.normalized()
                        && (image.shape().isArray() || image.shape() == ImageShape.IMAGE3D);
        boolean isCoarse =
                adapter.properties12().driverID() == VK_DRIVER_ID_MESA_LLVMPIPE
                        && (isDivided || image.format().type() == ChannelType.UNORM_INT8);
        return !isCoarse && has(image, VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT);
    }

    private static ImageDescriptor imageOf(ImageUse use, List<Argument> arguments) {
        return ((Argument.Image) arguments.get(use.images().getFirst())).descriptor();
    }

    private static @Nullable SamplerState samplerOf(ImageUse use, List<Argument> arguments) {
        int bits =
                switch (use.sampler()) {
                    case Origin.Argument(int index) ->
                            ((Argument.Sampler) arguments.get(index)).bits();
                    case Origin.Literal(int literal) -> literal;
                    case null, default -> -1;
                };
        return SamplerState.isValid(bits) ? SamplerState.ofBits(bits) : null;
    }
}
