package dev.quern.fuzz;

import dev.quern.bench.peer.Peer;
import dev.quern.cli.host.Host;
import dev.quern.cli.host.HostException;
import dev.quern.cli.host.QuernHost;
import dev.quern.fuzz.kernel.Sample;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.internal.Internals;

import org.jspecify.annotations.Nullable;

import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Compares devices with {@code debug}, whose checks also show that a kernel is well defined. */
final class Judge implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(100);

    /** Words that may come before a device's name, and say how its kernels are launched. */
    static final String TOLERANT = "tolerant ";

    static final String UNCHECKED = "unchecked ";

    private final Map<String, Host> hosts = new HashMap<>();
    private final StringBuilder printed = new StringBuilder();

    /**
     * What a launch leaves.
     *
     * @param buffers the numbers in each output, by the argument's index
     * @param lines what it printed, sorted
     */
    record Results(Map<Integer, List<String>> buffers, List<String> lines) {}

    /**
     * How a device went wrong.
     *
     * @param kind what stays the same while the kernel shrinks
     */
    record Fault(String kind, String detail) {}

    /**
     * The right results.
     *
     * @throws HostException if the kernel does not build, or has a bug
     */
    Results expected(Sample sample) {
        return run(sample, host(sample.readsOutside() ? TOLERANT + "debug" : "debug"));
    }

    private Results run(Sample sample, Host host) {
        printed.setLength(0);
        return new Results(sample.run(host), printed.toString().lines().sorted().toList());
    }

    /** A device of a {@link Lineup}, which stays open until this is closed. */
    Host host(String device) {
        return hosts.computeIfAbsent(device, this::open);
    }

    /** Runs a kernel on a Quern device or a peer, and gives null if it agrees. */
    @Nullable Fault check(Sample sample, Results expected, String device) {
        Host host = host(device);
        try {
            return compare(expected, run(sample, host));
        } catch (RuntimeException | AssertionError | StackOverflowError e) {
            String message = e.toString();
            StackTraceElement[] trace = e.getStackTrace();
            String origin =
                    e instanceof HostException || trace.length == 0 ? "" : " at " + trace[0];
            return new Fault(e.getClass().getName() + origin, message + origin);
        }
    }

    /** The smallest kernel found that is still well defined, and fails in the same way. */
    Sample shrink(Sample sample, String device, Fault fault) {
        return Shrinker.shrink(
                sample,
                candidate -> {
                    try {
                        Fault found = check(candidate, expected(candidate), device);
                        return found != null && found.kind.equals(fault.kind);
                    } catch (HostException _) {
                        return false;
                    }
                });
    }

    static boolean isPeer(String device) {
        return device.equals(Peer.POCL.label()) || device.equals(Peer.INTEL.label());
    }

    private Host open(String name) {
        if (isPeer(name)) return Peer.named(name).open(List.of("-cl-std=CL3.0", "-w"));
        Device device = Device.open(name.replace(TOLERANT, "").replace(UNCHECKED, ""));
        device.setPrintfOutput(printed);
        return new QuernHost(device, kernel -> configure(kernel, name, device));
    }

    private static Kernel configure(Kernel kernel, String name, Device device) {
        // The checks would report a bad read, tolerated or not.
        if (name.startsWith(TOLERANT)) kernel = Internals.toleratingBadReads(kernel);
        else if (device.findsBugs()) kernel = kernel.withBugChecks();
        if (name.startsWith(UNCHECKED)) kernel = kernel.withoutBoundsChecks();
        // A timeout changes the code that vulkan makes, and the usual code is the one to test.
        return name.contains("vulkan") ? kernel : kernel.withTimeout(PATIENCE);
    }

    private static @Nullable Fault compare(Results expected, Results actual) {
        for (Map.Entry<Integer, List<String>> buffer : expected.buffers().entrySet()) {
            List<String> right = buffer.getValue();
            List<String> found = actual.buffers().getOrDefault(buffer.getKey(), List.of());
            for (int i = 0; i < right.size(); i++) {
                if (right.get(i).equals(found.get(i))) continue;
                return new Fault(
                        "wrong result",
                        "element %d of argument %d is %s, not %s"
                                .formatted(i, buffer.getKey(), found.get(i), right.get(i)));
            }
        }
        if (expected.lines().equals(actual.lines())) return null;
        int at = Arrays.mismatch(expected.lines().toArray(), actual.lines().toArray());
        return new Fault(
                "wrong text",
                "line %d of the sorted output is %s, not %s"
                        .formatted(at, line(actual, at), line(expected, at)));
    }

    private static String line(Results results, int index) {
        return index < results.lines().size() ? "'" + results.lines().get(index) + "'" : "missing";
    }

    @Override
    public void close() {
        hosts.values().forEach(Host::close);
    }
}
