package dev.quern.bench.speed;

import dev.quern.cli.host.Timing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** One workload on every implementation. The first is Quern, and the others are its peers. */
final class Contest implements AutoCloseable {
    private static final Duration WARM_UP = Duration.ofMillis(300);
    private static final Duration BURST = Duration.ofMillis(60);

    /** The interpreter adds half a millisecond to a launch on Vulkan, a tenth of this. */
    private static final Duration SHORT = Duration.ofMillis(5);

    private static final Duration LONG_WARM_UP = Duration.ofSeconds(2);

    /** Long enough for the last contender's threads to stop spinning. */
    private static final Duration REST = Duration.ofMillis(20);

    private final Workload workload;
    private final InstructionSet isa;
    private final Path folder;
    private final List<Contender> contenders = new ArrayList<>();

    Contest(Workload workload) throws IOException {
        this(workload, InstructionSet.HOST);
    }

    Contest(Workload workload, InstructionSet isa) throws IOException {
        this.workload = workload;
        this.isa = isa;
        folder = Files.createTempDirectory("quern-bench");
    }

    /** Builds the workload on each host and launches it once. */
    void start(List<String> hosts) throws IOException {
        for (String host : hosts) {
            contenders.add(new Contender(host, workload, isa, folder));
        }
        for (Contender contender : contenders) contender.answer();
    }

    /** How Quern's results differ from each peer's. */
    List<String> disagreements() throws IOException {
        var found = new ArrayList<String>();
        Agreement agreement = workload.agreement();
        for (Contender peer : contenders.subList(1, contenders.size())) {
            for (int output : agreement.outputs()) {
                String difference =
                        agreement.difference(
                                contenders.getFirst().output(output), peer.output(output));
                if (difference == null) continue;
                found.add("argument " + output + " against " + peer.host() + ": " + difference);
            }
        }
        return found;
    }

    /** Runs each contender for a while, untimed. */
    void warmUp(Duration length) throws IOException {
        for (Contender contender : contenders) contender.burst(length);
    }

    /** Runs the contenders whose launches are short, until the JVM has compiled their path. */
    void warmUpShortLaunches() throws IOException {
        for (Contender contender : contenders) {
            if (Timing.of(contender.burst(BURST)).min() < Timing.millis(SHORT))
                contender.burst(LONG_WARM_UP);
        }
    }

    /** Times the contenders in turns. Each round starts with a different one. */
    List<Timing> time(int rounds) throws IOException, InterruptedException {
        var samples = new ArrayList<List<Duration>>();
        for (Contender _ : contenders) samples.add(new ArrayList<>());
        warmUp(WARM_UP);
        for (int round = 0; round < rounds; round++) {
            for (int turn = 0; turn < contenders.size(); turn++) {
                int index = (round + turn) % contenders.size();
                Thread.sleep(REST);
                samples.get(index).addAll(contenders.get(index).burst(BURST));
            }
        }
        return samples.stream().map(Timing::of).toList();
    }

    @Override
    public void close() throws IOException {
        for (Contender contender : contenders) contender.close();
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.toList()) Files.delete(file);
        }
        Files.delete(folder);
    }
}
