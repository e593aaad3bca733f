package example;

import dev.quern.runtime.Device;
import dev.quern.runtime.KernelSource;
import dev.quern.runtime.Range;
import dev.quern.runtime.TypedBuffer;

import java.util.Arrays;

/** Computes y = a * x + b * y on the device that the argument names, or on all cores. */
@KernelSource("saxpy.cl")
public final class Saxpy {
    private Saxpy() {}

    public static void main(String[] args) {
        try (Device device = Device.open(args.length > 0 ? args[0] : "cpu")) {
            TypedBuffer<Float> x = TypedBuffer.of(device, new float[] {1, 2, 3, 4});
            TypedBuffer<Float> y = TypedBuffer.of(device, new float[] {10, 20, 30, 40});
            var weights = new SaxpyKernels.Weights(2, 1);
            new SaxpyKernels(device).saxpy(Range.of(4), weights, x, y);
            System.out.println(device.info().name() + ": " + Arrays.toString(y.toFloatArray()));
        }
    }
}
