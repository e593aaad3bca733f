package dev.quern.fuzz;

import dev.quern.bench.peer.Peer;
import dev.quern.cli.host.Host;
import dev.quern.cli.host.HostException;
import dev.quern.cli.host.QuernHost;
import dev.quern.fuzz.kernel.Sample;
import dev.quern.fuzz.kernel.Sample.Results;
import dev.quern.runtime.Device;

import org.jspecify.annotations.Nullable;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Compares devices with {@code debug}, whose checks also show that a kernel is well defined. */
final class Judge implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Host reference =
            new QuernHost(
                    Device.open("debug"), kernel -> kernel.withBugChecks().withTimeout(PATIENCE));
    private final Map<String, Host> hosts = new HashMap<>();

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
        return sample.run(reference);
    }

    /** Runs a kernel on a Quern device or a peer, and gives null if it agrees. */
    @Nullable Fault check(Sample sample, Results expected, String device) {
        Host host = hosts.computeIfAbsent(device, Judge::open);
        try {
            return compare(expected, sample.run(host));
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

    private static Host open(String device) {
        if (isPeer(device)) return Peer.named(device).open(List.of("-cl-std=CL3.0", "-w"));
        // A timeout changes the code that vulkan makes, and the usual code is the one to test.
        boolean timed = !device.startsWith("vulkan");
        return new QuernHost(
                Device.open(device), kernel -> timed ? kernel.withTimeout(PATIENCE) : kernel);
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
        return null;
    }

    @Override
    public void close() {
        hosts.values().forEach(Host::close);
        reference.close();
    }
}
