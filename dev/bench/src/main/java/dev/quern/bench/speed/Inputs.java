package dev.quern.bench.speed;

import dev.quern.abi.ImageShape;
import dev.quern.cli.host.Argument;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Random;

/** Makes a workload's arguments. Random data is the same in every process. */
final class Inputs {
    private final Random random = new Random(1);

    Argument value(int value) {
        return new Argument.Value(MemorySegment.ofArray(new int[] {value}));
    }

    Argument value(float value) {
        return new Argument.Value(MemorySegment.ofArray(new float[] {value}));
    }

    /** A buffer of 32-bit zeros. */
    Argument zeros(int count) {
        return new Argument.Buffer(MemorySegment.ofArray(new int[count]));
    }

    Argument localFloats(int count) {
        return new Argument.Unbacked((long) count * Float.BYTES);
    }

    Argument randomFloats(int count, float low, float high) {
        return new Argument.Buffer(floats(count, low, high));
    }

    Argument randomWords(int count) {
        return new Argument.Buffer(words(count));
    }

    Argument randomInts(int count, int bound) {
        return new Argument.Buffer(MemorySegment.ofArray(random.ints(count, 0, bound).toArray()));
    }

    /** Integers that rise by random steps below {@code step}. */
    Argument ascending(int count, int step) {
        int[] values = random.ints(count, 0, step).toArray();
        Arrays.parallelPrefix(values, Integer::sum);
        return new Argument.Buffer(MemorySegment.ofArray(values));
    }

    /** The weights of a square Gaussian mask. They sum to 1. */
    Argument gaussian(int radius) {
        int side = 2 * radius + 1;
        float[] weights = new float[side * side];
        float sum = 0;
        for (int i = 0; i < weights.length; i++) {
            int dx = i % side - radius;
            int dy = i / side - radius;
            weights[i] = (float) StrictMath.exp(-2.0 * (dx * dx + dy * dy) / (radius * radius));
            sum += weights[i];
        }
        for (int i = 0; i < weights.length; i++) weights[i] /= sum;
        return new Argument.Buffer(MemorySegment.ofArray(weights));
    }

    /** A square image of random floats, whose order is {@code R} or {@code RGBA}. */
    Argument floatImage(int side, String order) {
        return image(side, order, "FLOAT", floats(side * side * order.length(), 0, 1));
    }

    /** A square RGBA image of random bytes. */
    Argument byteImage(int side) {
        return image(side, "RGBA", "UNORM_INT8", words(side * side));
    }

    Argument blankFloatImage(int side) {
        return image(side, "RGBA", "FLOAT", MemorySegment.ofArray(new float[side * side * 4]));
    }

    Argument blankByteImage(int side) {
        return image(side, "RGBA", "UNORM_INT8", MemorySegment.ofArray(new int[side * side]));
    }

    private static Argument image(int side, String order, String type, MemorySegment pixels) {
        return new Argument.Image(ImageShape.IMAGE2D, side, side, 1, 1, order, type, pixels);
    }

    private MemorySegment floats(int count, float low, float high) {
        float[] values = new float[count];
        for (int i = 0; i < count; i++) values[i] = low + (high - low) * random.nextFloat();
        return MemorySegment.ofArray(values);
    }

    private MemorySegment words(int count) {
        int[] values = new int[count];
        for (int i = 0; i < count; i++) values[i] = random.nextInt();
        return MemorySegment.ofArray(values);
    }
}
