package dev.quern.analysis.image;

import dev.quern.ir.Location;

import org.jspecify.annotations.Nullable;

import java.util.List;

/**
 * An image call with its operands traced.
 *
 * @param images for each image operand, the position of the kernel argument that it is
 */
public record ImageUse(ImageCall call, List<Integer> images, @Nullable Origin sampler) {
    public ImageUse {
        images = List.copyOf(images);
    }

    public ImageCall.Kind kind() {
        return call.kind();
    }

    /** Whether this image argument, sampler argument or literal sampler is an operand. */
    public boolean takes(Origin origin) {
        return origin.equals(sampler)
                || (origin instanceof Origin.Argument argument
                        && images.contains(argument.index()));
    }

    public @Nullable Location location() {
        return call.inst().location();
    }
}
