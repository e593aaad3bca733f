package example;

import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Program;
import dev.quern.runtime.Range;

import java.util.Arrays;

/** Computes y = a * x + y on all cores. */
public final class Saxpy {
    private static final String SOURCE =
            """
            kernel void saxpy(float a, global const float *x, global float *y)
            {
                size_t i = get_global_id(0);
                y[i] = a * x[i] + y[i];
            }
            """;

    private Saxpy() {}

    public static void main(String[] args) {
        try (Device device = Device.open()) {
            Program program = device.build(SOURCE);
            Buffer x = device.buffer(new float[] {1, 2, 3, 4});
            Buffer y = device.buffer(new float[] {10, 20, 30, 40});
            program.kernel("saxpy").run(Range.of(4), 2f, x, y);
            System.out.println(device.info().name() + ": " + Arrays.toString(y.toFloatArray()));
        }
    }
}
