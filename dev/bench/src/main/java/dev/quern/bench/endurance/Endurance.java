package dev.quern.bench.endurance;

import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.Program;
import dev.quern.runtime.Range;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.IntConsumer;

/**
 * The program behind {@code scripts/bench --endurance [DEVICE]}. It prints resident memory, as
 * Linux gives it, while it builds many programs and then launches one kernel many times. The Java
 * heap should be fixed and touched at the start, so that what changes is native memory.
 */
public final class Endurance {
    private static final int PROGRAMS = 5_000;
    private static final int LAUNCHES = 1_000_000;
    private static final int SAMPLES = 10;

    private static final String SOURCE =
            """
            kernel void scale(global float *x) {
                size_t i = get_global_id(0);
                x[i] = x[i] * FACTOR + i;
            }
            """;

    private Endurance() {}

    public static void main(String[] args) throws IOException {
        try (Device device = Device.open(args.length == 0 ? "cpu" : args[0])) {
            measure("programs", PROGRAMS, i -> buildRunAndClose(device, i));
            Kernel kernel = device.build(SOURCE, "-DFACTOR=0.5f").kernel("scale");
            Buffer x = device.buffer(new float[64]);
            measure("launches", LAUNCHES, _ -> kernel.run(Range.of(64), x));
        }
    }

    private static void buildRunAndClose(Device device, int factor) {
        try (Program program = device.build(SOURCE, "-DFACTOR=" + factor);
                Buffer x = device.buffer(new float[] {1, 1})) {
            program.kernel("scale").run(Range.of(2), x);
            if (x.toFloatArray()[1] != factor + 1)
                throw new IllegalStateException("program " + factor + " is wrong");
        }
    }

    private static void measure(String what, int count, IntConsumer action) throws IOException {
        System.out.printf(
                Locale.ROOT,
                "%10s %14s %10s %12s%n",
                what,
                "resident MiB",
                "heap MiB",
                "us for each");
        int batch = count / SAMPLES;
        for (int done = 0; done < count; done += batch) {
            long start = System.nanoTime();
            for (int i = done; i < done + batch; i++) action.accept(i);
            double micros = (double) (System.nanoTime() - start) / 1e3 / batch;
            System.out.printf(
                    Locale.ROOT,
                    "%10d %14.1f %10.1f %12.2f%n",
                    done + batch,
                    residentMebibytes(),
                    liveMebibytes(),
                    micros);
        }
    }

    private static double residentMebibytes() throws IOException {
        for (String line : Files.readAllLines(Path.of("/proc/self/status"))) {
            if (line.startsWith("VmRSS:"))
                return Double.parseDouble(line.replaceAll("\\D", "")) / 1024;
        }
        throw new IOException("the system does not give the resident size");
    }

    private static double liveMebibytes() {
        System.gc();
        return (double) ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed()
                / (1 << 20);
    }
}
