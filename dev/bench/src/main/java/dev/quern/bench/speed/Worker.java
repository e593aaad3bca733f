package dev.quern.bench.speed;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.bench.peer.Peer;
import dev.quern.cli.data.FileErrors;
import dev.quern.cli.host.Host;
import dev.quern.cli.host.HostException;
import dev.quern.cli.host.QuernHost;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.StringJoiner;

/**
 * A process that runs one workload on one implementation: {@code Worker HOST WORKLOAD FOLDER
 * DEVICE}. It launches once, saves the outputs in the folder and answers. Each line of standard
 * input then asks for a burst of that many milliseconds, and is answered with each launch's
 * nanoseconds.
 */
public final class Worker {
    static final String QUERN = "quern";
    static final String QUERN_ONE_THREAD = "quern-one-thread";
    static final String VULKAN = "vulkan";
    static final String VULKAN_UNCHECKED = "vulkan-unchecked";
    static final String QUERN_UNCHECKED = "quern-unchecked";

    /** Marks an answer, since a driver may write to standard output too. */
    static final String ANSWER = "answer:";

    private static final int FEWEST_LAUNCHES = 2;

    private Worker() {}

    public static void main(String[] args) {
        Workload workload = Workloads.named(args[1]);
        try (Host host = open(args[0], args[3]);
                Host.Program program = host.build(workload.source(), workload.options());
                Host.Launch launch =
                        program.prepare(
                                workload.kernel(),
                                workload.grid(),
                                workload.arguments().apply(new Inputs()))) {
            launch.run();
            for (int output : workload.agreement().outputs()) {
                Files.write(
                        outputFile(Path.of(args[2]), args[0], output),
                        launch.read(output).toArray(JAVA_BYTE));
            }
            System.out.println(ANSWER);
            serve(launch);
        } catch (HostException e) {
            System.err.println(e.getMessage());
        } catch (IOException e) {
            System.err.println(FileErrors.describe(e));
        }
    }

    static Path outputFile(Path folder, String host, int argument) {
        return folder.resolve(host + "." + argument);
    }

    private static Host open(String name, String device) {
        return switch (name) {
            case QUERN -> new QuernHost(Device.open(device), kernel -> kernel);
            case QUERN_UNCHECKED -> new QuernHost(Device.open(device), Kernel::withoutBoundsChecks);
            case VULKAN -> new QuernHost(Device.open(VULKAN), kernel -> kernel);
            case VULKAN_UNCHECKED ->
                    new QuernHost(Device.open(VULKAN), Kernel::withoutBoundsChecks);
            case QUERN_ONE_THREAD -> new QuernHost(Device.open("cpu:threads=1"), kernel -> kernel);
            case CLoopHost.NAME -> new CLoopHost();
            case GlslHost.NAME -> new GlslHost();
            default -> Peer.named(name).open(List.of());
        };
    }

    private static void serve(Host.Launch launch) throws IOException {
        var requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line; (line = requests.readLine()) != null; ) {
            System.out.println(ANSWER + burst(launch, Duration.ofMillis(Long.parseLong(line))));
        }
    }

    private static String burst(Host.Launch launch, Duration length) {
        // The first launch after another process's turn finds cold caches and sleeping threads.
        launch.run();
        var times = new StringJoiner(" ");
        long end = System.nanoTime() + length.toNanos();
        for (int i = 0; i < FEWEST_LAUNCHES || System.nanoTime() - end < 0; i++) {
            long start = System.nanoTime();
            launch.run();
            times.add(Long.toString(System.nanoTime() - start));
        }
        return times.toString();
    }
}
