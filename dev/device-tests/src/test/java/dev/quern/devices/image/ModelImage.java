package dev.quern.devices.image;

import dev.quern.abi.Addressing;
import dev.quern.abi.ChannelOrder;
import dev.quern.abi.ChannelType;
import dev.quern.abi.Filter;
import dev.quern.abi.ImageDescriptor;
import dev.quern.abi.SamplerState;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Random;

/**
 * An image that is read by the formulas of the OpenCL specification's section on image addressing
 * and filtering. It shares no code or method with the library: coordinates are worked out in float
 * as the formulas say, and colours in double.
 */
final class ModelImage {
    final ImageDescriptor descriptor;
    final ByteBuffer bytes;
    private final ChannelOrder order;
    private final ChannelType type;
    private final int dimensions;

    ModelImage(ImageDescriptor descriptor, byte[] texels) {
        this.descriptor = descriptor;
        this.bytes = ByteBuffer.wrap(texels).order(ByteOrder.LITTLE_ENDIAN);
        this.order = descriptor.format().order();
        this.type = descriptor.format().type();
        this.dimensions = descriptor.shape().dimensions();
    }

    /** Any bits for integer channels, and numbers from -2 to 2 for float ones. */
    static ModelImage random(ImageDescriptor descriptor, Random random) {
        var texels = new byte[(int) descriptor.byteSize()];
        random.nextBytes(texels);
        var image = new ModelImage(descriptor, texels);
        for (int at = 0; at < texels.length; at += image.type.size()) {
            float value = random.nextFloat(-2, 2);
            if (image.type == ChannelType.FLOAT) image.bytes.putFloat(at, value);
            if (image.type == ChannelType.HALF_FLOAT) {
                image.bytes.putShort(at, Float.floatToFloat16(value));
            }
        }
        return image;
    }

    private int size(int axis, int level) {
        if (axis >= dimensions) return axis == dimensions ? descriptor.layers() : 1;
        int[] full = {descriptor.width(), descriptor.height(), descriptor.depth()};
        return Math.max(1, full[axis] / (1 << level));
    }

    /** The colour of a texel, or the border's if it is outside. */
    double[] texel(int level, long[] at) {
        long index = 0;
        for (int axis = 2; axis >= 0; axis--) {
            if (at[axis] < 0 || at[axis] >= size(axis, level)) return border();
            index = index * size(axis, level) + at[axis];
        }
        for (int l = 0; l < level; l++) index += (long) size(0, l) * size(1, l) * size(2, l);
        var c = new double[order.channels()];
        for (int i = 0; i < c.length; i++) c[i] = channel((int) index * c.length + i);
        return switch (order) {
            case R, DEPTH -> new double[] {c[0], 0, 0, 1};
            case A -> new double[] {0, 0, 0, c[0]};
            case RG -> new double[] {c[0], c[1], 0, 1};
            case RGBA -> c;
            case BGRA -> new double[] {c[2], c[1], c[0], c[3]};
            case INTENSITY -> new double[] {c[0], c[0], c[0], c[0]};
            case LUMINANCE -> new double[] {c[0], c[0], c[0], 1};
            case SRGBA -> new double[] {linear(c[0]), linear(c[1]), linear(c[2]), c[3]};
            case SBGRA -> new double[] {linear(c[2]), linear(c[1]), linear(c[0]), c[3]};
        };
    }

    private double[] border() {
        return switch (order) {
            case R, RG, LUMINANCE, DEPTH -> new double[] {0, 0, 0, 1};
            default -> new double[4];
        };
    }

    static double linear(double c) {
        return c <= 0.04045 ? c / 12.92 : Math.pow((c + 0.055) / 1.055, 2.4);
    }

    private double channel(int index) {
        int at = index * type.size();
        return switch (type) {
            case SNORM_INT8 -> Math.max(-1, bytes.get(at) / 127.0);
            case SNORM_INT16 -> Math.max(-1, bytes.getShort(at) / 32767.0);
            case UNORM_INT8 -> Byte.toUnsignedInt(bytes.get(at)) / 255.0;
            case UNORM_INT16 -> bytes.getChar(at) / 65535.0;
            case SIGNED_INT8 -> bytes.get(at);
            case SIGNED_INT16 -> bytes.getShort(at);
            case SIGNED_INT32 -> bytes.getInt(at);
            case UNSIGNED_INT8 -> Byte.toUnsignedInt(bytes.get(at));
            case UNSIGNED_INT16 -> bytes.getChar(at);
            case UNSIGNED_INT32 -> (double) Integer.toUnsignedLong(bytes.getInt(at));
            case HALF_FLOAT -> Float.float16ToFloat(bytes.getShort(at));
            case FLOAT -> bytes.getFloat(at);
        };
    }

    /** A read at an integer coordinate. */
    double[] load(Addressing addressing, int[] at) {
        var place = new long[3];
        for (int axis = 0; axis < dimensions; axis++) {
            place[axis] = address(at[axis], size(axis, 0), addressing);
        }
        if (descriptor.shape().isArray()) {
            place[dimensions] = Math.clamp(at[dimensions], 0, descriptor.layers() - 1);
        }
        return texel(0, place);
    }

    /** A read at a float coordinate and a level of detail. */
    double[] sample(SamplerState sampler, float[] at, double lod) {
        int last = descriptor.mipLevels() - 1;
        double level = Math.clamp(lod, 0, last);
        int finer = (int) level;
        double part = level - finer;
        if (sampler.mipFilter() == Filter.NEAREST || type.isInteger()) part = part > 0.5 ? 1 : 0;
        double[] color = new double[4];
        addTo(color, 1 - part, sampleLevel(sampler, at, finer));
        addTo(color, part, sampleLevel(sampler, at, Math.min(finer + 1, last)));
        return color;
    }

    private double[] sampleLevel(SamplerState sampler, float[] at, int level) {
        var taps = new Taps[dimensions];
        for (int axis = 0; axis < dimensions; axis++) {
            taps[axis] = taps(at[axis], size(axis, level), sampler);
        }
        var place = new long[3];
        if (descriptor.shape().isArray()) {
            place[dimensions] =
                    (long) Math.clamp(Math.rint(at[dimensions]), 0, size(dimensions, 0) - 1);
        }
        var color = new double[4];
        for (int corner = 0; corner < 1 << dimensions; corner++) {
            double weight = 1;
            for (int axis = 0; axis < dimensions; axis++) {
                boolean second = (corner >> axis & 1) != 0;
                place[axis] = second ? taps[axis].second : taps[axis].first;
                weight *= second ? taps[axis].weight : 1 - taps[axis].weight;
            }
            addTo(color, weight, texel(level, place));
        }
        return color;
    }

    private static void addTo(double[] sum, double weight, double[] color) {
        for (int c = 0; c < 4; c++) sum[c] += weight * color[c];
    }

    /** The two texels along one axis, and the weight of the second. */
    private record Taps(long first, long second, double weight) {}

    private Taps taps(float s, int size, SamplerState sampler) {
        Addressing mode = sampler.addressing();
        float u = sampler.normalized() ? s * size : s;
        if (sampler.normalized() && mode == Addressing.REPEAT) {
            u = (s - (float) Math.floor(s)) * size;
        } else if (sampler.normalized() && mode == Addressing.MIRRORED_REPEAT) {
            u = Math.abs(s - 2 * (float) Math.rint(0.5f * s)) * size;
            mode = Addressing.CLAMP_TO_EDGE;
        }
        boolean blends = sampler.filter() == Filter.LINEAR && !type.isInteger();
        double from = blends ? u - 0.5f : u;
        long first = (long) Math.floor(from);
        double weight = blends ? from - Math.floor(from) : 0;
        return new Taps(address(first, size, mode), address(first + 1, size, mode), weight);
    }

    private static long address(long i, int size, Addressing mode) {
        long mirrored = Math.floorMod(i, 2L * size);
        long period = 2L * (size - 1);
        return switch (mode) {
            case NONE, CLAMP_TO_EDGE -> Math.clamp(i, 0, size - 1);
            case CLAMP -> Math.clamp(i, -1, size);
            case REPEAT -> Math.floorMod(i, size);
            case MIRRORED_REPEAT -> mirrored < size ? mirrored : 2L * size - 1 - mirrored;
            case MIRRORED_REPEAT_101 -> {
                long m = size == 1 ? 0 : Math.floorMod(i, period);
                yield m < size ? m : period - m;
            }
        };
    }
}
