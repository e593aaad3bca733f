import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.KernelSource;
import dev.quern.runtime.Range;
import dev.quern.runtime.TypedBuffer;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * The program behind {@code scripts/bench --typed}: generated methods against {@link Kernel#run},
 * and records into and out of a buffer. It lies outside Maven's sources, so that the other
 * benchmarks build without the annotation processor.
 */
@KernelSource("launches.cl")
final class TypedCommand {
    private static final int ROUNDS = 41;
    private static final int LAUNCHES = 50_000;
    private static final Range ONE = Range.of(1);

    private TypedCommand() {}

    public static void main(String[] args) {
        try (Device device = Device.open();
                var kernels = new LaunchesKernels(device)) {
            Kernel scale = kernels.program().kernel("scale");
            Buffer x = device.buffer(new float[1]);
            Buffer y = device.buffer(new float[1]);
            TypedBuffer<Float> typedX = TypedBuffer.of(device, new float[1]);
            TypedBuffer<Float> typedY = TypedBuffer.of(device, new float[1]);
            compare(
                    "a float and two buffers: generated %.3f us, Kernel.run %.3f us%n",
                    LAUNCHES,
                    () -> kernels.scale(ONE, 2f, typedX, typedY),
                    () -> scale.run(ONE, 2f, x, y));

            Kernel push = kernels.program().kernel("push");
            LaunchesKernels.Particle by = particle(1);
            TypedBuffer<LaunchesKernels.Particle> one = device.buffer(List.of(by));
            MemorySegment bytes = MemorySegment.ofArray(one.toByteArray());
            Buffer plain = device.allocate(one.size());
            compare(
                    "a struct and a buffer of them: generated %.3f us, Kernel.run %.3f us%n",
                    LAUNCHES, () -> kernels.push(ONE, by, one), () -> push.run(ONE, bytes, plain));

            var million = IntStream.range(0, 1_000_000).mapToObj(TypedCommand::particle).toList();
            TypedBuffer<LaunchesKernels.Particle> many = device.buffer(million);
            compare(
                    "a million records: in %.0f us, out %.0f us%n",
                    1, () -> many.setAll(0, million), many::toList);
        }
    }

    private static LaunchesKernels.Particle particle(int id) {
        return new LaunchesKernels.Particle(new LaunchesKernels.Float3(id, 0, 0), 1, id);
    }

    /** Prints the medians of rounds in which the two take turns, after as many to warm up. */
    private static void compare(String format, int calls, Runnable first, Runnable second) {
        var times = new double[2][ROUNDS];
        for (int round = -ROUNDS; round < ROUNDS; round++) {
            times[0][Math.max(0, round)] = microseconds(first, calls);
            times[1][Math.max(0, round)] = microseconds(second, calls);
        }
        for (double[] each : times) Arrays.sort(each);
        System.out.printf(Locale.ROOT, format, times[0][ROUNDS / 2], times[1][ROUNDS / 2]);
    }

    private static double microseconds(Runnable call, int calls) {
        long start = System.nanoTime();
        for (int i = 0; i < calls; i++) call.run();
        return (System.nanoTime() - start) / 1e3 / calls;
    }
}
