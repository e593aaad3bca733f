package dev.quern.runtime.debug;

import dev.quern.abi.Addressing;
import dev.quern.abi.Filter;
import dev.quern.abi.ImageDescriptor;
import dev.quern.abi.SamplerState;
import dev.quern.analysis.image.ImageCall;
import dev.quern.builtin.Mangler;
import dev.quern.ir.Inst;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;

/** An image read or write whose result OpenCL leaves undefined. */
record ImageMisuse(Rule rule, String function, String problem) {
    enum Rule {
        FORMAT,
        SAMPLER,
        OUTSIDE
    }

    /** What is wrong with a call, or null. The arguments have a number for each lane. */
    static @Nullable ImageMisuse of(Inst inst, ImageDescriptor image, long[] arguments) {
        String name = Mangler.baseName(inst.callee().name());
        boolean reads = name.startsWith("read_image");
        if (!reads && !name.startsWith("write_image")) return null;
        var call = new ImageCall(inst, name, reads ? ImageCall.Kind.READ : ImageCall.Kind.WRITE);
        if (call.sampledType() != image.format().type().sampledType()) {
            return new ImageMisuse(Rule.FORMAT, name, "but its texels are " + image.format());
        }
        boolean isWhole = call.coordinate().type().isInteger();
        int firstCoordinate = 1;
        if (call.samplerOperand() >= 0) {
            int bits = (int) arguments[firstCoordinate++];
            if (!SamplerState.isValid(bits)) return null;
            SamplerState sampler = SamplerState.ofBits(bits);
            String problem = samplerProblem(sampler, isWhole, image.format().type().isInteger());
            if (problem != null) return new ImageMisuse(Rule.SAMPLER, name, problem);
            if (!isWhole || sampler.addressing() != Addressing.NONE) return null;
        }
        // A read takes the nearest layer of an array, but a write must name one that exists.
        int axes = reads ? image.shape().dimensions() : image.shape().axes();
        long[] at = Arrays.copyOfRange(arguments, firstCoordinate, firstCoordinate + axes);
        boolean isOutside = false;
        for (int axis = 0; axis < axes; axis++) {
            at[axis] = (int) at[axis];
            isOutside |= at[axis] < 0 || at[axis] >= image.extent(axis, 0);
        }
        return isOutside
                ? new ImageMisuse(
                        Rule.OUTSIDE, name, "at " + Arrays.toString(at) + ", outside the " + image)
                : null;
    }

    private static @Nullable String samplerProblem(
            SamplerState sampler, boolean hasIntegerCoordinates, boolean hasIntegerTexels) {
        if (sampler.filter() == Filter.LINEAR && (hasIntegerCoordinates || hasIntegerTexels)) {
            return "but a linear filter needs float coordinates and float texels";
        }
        return sampler.normalized() && hasIntegerCoordinates
                ? "but a normalized sampler needs float coordinates"
                : null;
    }
}
