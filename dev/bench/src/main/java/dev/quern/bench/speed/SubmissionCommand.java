package dev.quern.bench.speed;

import dev.quern.bench.peer.ScratchFolder;
import dev.quern.cli.host.Host;
import dev.quern.cli.host.QuernHost;
import dev.quern.cli.host.Timing;
import dev.quern.options.BuildOptions;
import dev.quern.runtime.Buffer;
import dev.quern.runtime.CommandQueue;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.Range;
import dev.quern.runtime.core.Binary;
import dev.quern.runtime.core.Context;
import dev.quern.runtime.core.Counted;
import dev.quern.runtime.core.DeviceProgram;
import dev.quern.runtime.core.KernelLaunch;
import dev.quern.runtime.core.LaunchOptions;
import dev.quern.runtime.core.MemoryView;
import dev.quern.runtime.core.OpenDevice;
import dev.quern.runtime.core.Queue;
import dev.quern.runtime.core.Transfer;
import dev.quern.runtime.spi.NdRange;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;
import dev.quern.testing.Tool;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * The program behind {@code scripts/bench --submissions [DEVICE [NAME...]]}: what the {@code
 * vulkan} device saves by chaining launches, and by its cache.
 */
public final class SubmissionCommand {
    private static final int CHAIN = 1000;
    private static final int ITEMS = 64;
    private static final String COUNT =
            "kernel void count(global int *a) { a[get_global_id(0)]++; }";
    private static final int WARM_UP_ROUNDS = 20;
    private static final int ROUNDS = 15;
    private static final int PROCESS_ROUNDS = 3;

    /** Small launches of large kernels, so that compiling is nearly all of the time. */
    private static final List<String> LARGE = List.of("out_of_line", "vignette", "splittoning");

    private SubmissionCommand() {}

    public static void main(String[] args) throws IOException {
        String device = args.length == 0 ? Worker.VULKAN : args[0];
        chains(device);
        futures(device);
        for (String name : args.length > 1 ? List.of(args).subList(1, args.length) : LARGE)
            processes(device, name);
    }

    /** Each launch adds to what the one before it wrote, so all have barriers between them. */
    private static void chains(String name) {
        OpenDevice device = OpenDevice.open(name, () -> {});
        System.out.println(device.info().description());
        var context = new Context(List.of(device));
        Queue queue = Queue.inOrder(context, device);
        queue.keepTimes(false);
        Binary binary =
                Binary.build(
                        List.of(Source.of("count.cl", COUNT)),
                        BuildOptions.NONE,
                        IncludeResolver.none(),
                        device.info().features());
        DeviceProgram program = DeviceProgram.load(context, device, binary);
        MemoryView counts = context.allocate((long) Integer.BYTES * ITEMS);
        var launch =
                new KernelLaunch(
                        program.kernel("count"),
                        NdRange.of(ITEMS),
                        List.of(counts),
                        LaunchOptions.printingTo(_ -> {}));

        var waited = new ArrayList<Duration>();
        var chained = new ArrayList<Duration>();
        long submissions = 0;
        for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
            long start = System.nanoTime();
            for (int i = 0; i < CHAIN; i++) queue.run(launch);
            long before = device.submissions();
            long middle = System.nanoTime();
            for (int i = 0; i < CHAIN; i++) queue.enqueue(launch);
            queue.finish();
            if (round < 0) continue;
            chained.add(Duration.ofNanos(System.nanoTime() - middle));
            waited.add(Duration.ofNanos(middle - start));
            submissions = Math.max(submissions, device.submissions() - before);
        }

        var result = new int[ITEMS];
        queue.run(Transfer.read(counts, 0, MemorySegment.ofArray(result)));
        if (Arrays.stream(result).anyMatch(count -> count != 2 * CHAIN * (WARM_UP_ROUNDS + ROUNDS)))
            throw new AssertionError("wrong result: " + Arrays.toString(result));
        List.of(counts.allocation(), program, queue, context, device).forEach(Counted::release);
        print("1,000 launches, waited for and in " + submissions + " submissions", waited, chained);
    }

    /** The same through the Java API, whose queue times each launch. */
    @SuppressWarnings("FutureReturnValueIgnored") // finish throws what they would.
    private static void futures(String name) {
        var waited = new ArrayList<Duration>();
        var chained = new ArrayList<Duration>();
        try (Device device = Device.open(name);
                CommandQueue queue = device.queue()) {
            Kernel count = device.build(COUNT).kernel("count");
            Buffer counts = device.allocate((long) Integer.BYTES * ITEMS);
            Range range = Range.of(ITEMS);
            for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
                long start = System.nanoTime();
                for (int i = 0; i < CHAIN; i++) count.run(range, counts);
                long middle = System.nanoTime();
                for (int i = 0; i < CHAIN; i++) queue.run(count, range, counts);
                queue.finish();
                if (round < 0) continue;
                chained.add(Duration.ofNanos(System.nanoTime() - middle));
                waited.add(Duration.ofNanos(middle - start));
            }
        }
        print("1,000 launches, by Kernel.run and on a CommandQueue", waited, chained);
    }

    private static void processes(String device, String workload) throws IOException {
        var jvm = ManagementFactory.getRuntimeMXBean();
        Tool process =
                Tool.of(
                        System.getProperty("java.home") + "/bin/java",
                        jvm.getInputArguments(),
                        // Classes that are not in jars have no build to be known by.
                        "-Dquern.build=bench",
                        "-cp",
                        jvm.getClassPath(),
                        FirstLaunch.class.getName(),
                        device,
                        workload);
        var first = new ArrayList<Duration>();
        var second = new ArrayList<Duration>();
        for (int round = 0; round < PROCESS_ROUNDS; round++) {
            try (var scratch = new ScratchFolder()) {
                // Drivers keep caches of their own there.
                process.environment(Map.of("XDG_CACHE_HOME", scratch.resolve("driver").toString()));
                process.environment(scratch.caches());
                for (List<Duration> times : List.of(first, second)) {
                    String nanos = process.run().output().lines().toList().getLast();
                    times.add(Duration.ofNanos(Long.parseLong(nanos)));
                }
            }
        }
        print(workload + ", in a first and a second process", first, second);
    }

    private static void print(String what, List<Duration> slow, List<Duration> fast) {
        double before = Timing.of(slow).median();
        double after = Timing.of(fast).median();
        System.out.printf(
                Locale.ROOT,
                "%-52s %8.1f ms %8.1f ms %6.2f%n",
                what,
                before,
                after,
                after / before);
    }

    /**
     * {@code FirstLaunch DEVICE WORKLOAD} prints the nanoseconds of a built kernel's first launch.
     */
    public static final class FirstLaunch {
        private FirstLaunch() {}

        public static void main(String[] args) throws IOException {
            Workload workload = Workloads.named(args[1]);
            try (Host host = new QuernHost(Device.open(args[0]), kernel -> kernel);
                    Host.Program program = host.build(workload.source(), workload.options())) {
                var arguments = workload.arguments().apply(new Inputs());
                long start = System.nanoTime();
                try (Host.Launch launch =
                        program.prepare(workload.kernel(), workload.grid(), arguments)) {
                    launch.run();
                    System.out.println(System.nanoTime() - start);
                }
            }
        }
    }
}
