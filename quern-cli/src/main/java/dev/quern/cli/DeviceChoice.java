package dev.quern.cli;

import dev.quern.runtime.ArgumentException;
import dev.quern.runtime.Device;
import dev.quern.runtime.DeviceException;
import dev.quern.runtime.DeviceInfo;
import dev.quern.runtime.Kernel;

import org.jspecify.annotations.Nullable;

import picocli.CommandLine.Option;

import java.time.Duration;
import java.util.List;

/** The options that say where and how kernels are launched. */
final class DeviceChoice {
    @Option(names = "--device", paramLabel = "NAME", description = "cpu (the default) or debug.")
    private String name = "cpu";

    @Option(
            names = "--timeout",
            paramLabel = "SECONDS",
            description = "Stop a launch that runs longer.")
    private @Nullable Double timeout;

    @Option(
            names = "--no-bounds-checks",
            description = "Trust the kernel: a bad access may then crash or corrupt.")
    private boolean unchecked;

    Device open() {
        if (timeout != null && !(timeout > 0))
            throw new UsageException("--timeout must be above 0");
        try {
            return Device.open(name);
        } catch (ArgumentException e) {
            throw new UsageException(String.valueOf(e.getMessage()));
        } catch (DeviceException e) {
            String bare = name.split(":", -1)[0];
            List<String> known = Device.list().stream().map(DeviceInfo::name).toList();
            throw known.contains(bare) ? e : UsageException.unknown("device", bare, known);
        }
    }

    /** A kernel with the timeout and the checks that were asked for. */
    Kernel configure(Kernel kernel) {
        Kernel chosen = unchecked ? kernel.withoutBoundsChecks() : kernel;
        if (timeout == null) return chosen;
        return chosen.withTimeout(Duration.ofNanos((long) Math.ceil(timeout * 1e9)));
    }
}
