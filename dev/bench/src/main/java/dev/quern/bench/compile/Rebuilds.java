package dev.quern.bench.compile;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import dev.quern.bench.peer.Peer;
import dev.quern.cli.host.Argument;
import dev.quern.cli.host.Grid;
import dev.quern.cli.host.Host;
import dev.quern.cli.host.QuernHost;
import dev.quern.runtime.Device;
import dev.quern.source.Source;

import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * A process that builds and launches one small kernel again and again, each time with a macro that
 * no cache has seen: {@code Rebuilds HOST}. It prints the median in nanoseconds.
 */
public final class Rebuilds {
    private static final Source SOURCE =
            Source.of(
                    "fill.cl",
                    """
                    kernel void fill(global int *out)
                    {
                        int i = get_global_id(0), sum = BASE;
                        for (int k = 0; k < TAPS; k++) sum += (i + k) * (k + 1);
                        out[i] = sum;
                    }
                    """);
    private static final int LENGTH = 1024;
    private static final Duration WARM_UP = Duration.ofSeconds(5);
    private static final int TIMED = 9;

    private Rebuilds() {}

    public static void main(String[] args) {
        boolean isQuern = args[0].equals(Race.QUERN);
        try (Host host =
                isQuern
                        ? new QuernHost(Device.open(), kernel -> kernel)
                        : Peer.named(args[0]).open(List.of())) {
            var random = new SplittableRandom();
            for (long start = System.nanoTime(); System.nanoTime() - start < WARM_UP.toNanos(); ) {
                rebuild(host, random.nextInt(1 << 30));
            }
            var times = new ArrayList<Duration>();
            for (int i = 0; i < TIMED; i++)
                times.add(Race.time(() -> rebuild(host, random.nextInt(1 << 30))));
            times.sort(null);
            System.out.println(times.get(TIMED / 2).toNanos());
        }
    }

    private static void rebuild(Host host, int base) {
        var out = new Argument.Buffer(MemorySegment.ofArray(new int[LENGTH]));
        try (Host.Program program = host.build(SOURCE, List.of("-DBASE=" + base, "-DTAPS=4"));
                Host.Launch launch = program.prepare("fill", Grid.of(LENGTH), List.of(out))) {
            launch.run();
            int second = launch.read(0).getAtIndex(JAVA_INT_UNALIGNED, 1);
            if (second != base + 30) throw new AssertionError("wrong result: " + second);
        }
    }
}
