package dev.quern.cli;

import dev.quern.cli.syntax.Option;
import dev.quern.cli.syntax.Syntax;
import dev.quern.cli.syntax.UsageException;
import dev.quern.runtime.ArgumentException;
import dev.quern.runtime.Device;
import dev.quern.runtime.DeviceException;
import dev.quern.runtime.DeviceInfo;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.internal.Internals;

import org.jspecify.annotations.Nullable;

import java.time.Duration;
import java.util.List;

/** The options that say where and how kernels are launched. */
final class DeviceChoice {
    private final Option device;
    private final Option timeout;
    private final Option unchecked;
    private final Option tolerant;

    DeviceChoice(Syntax syntax) {
        device =
                syntax.value("--device", "NAME", "cpu (the default), vulkan or debug.")
                        .suggesting("cpu", "vulkan", "debug");
        timeout =
                syntax.value(
                        "--timeout",
                        "SECONDS",
                        "Stop a launch that runs, or compiles, for longer.");
        unchecked =
                syntax.flag(
                        "--no-bounds-checks",
                        "Trust the kernel: a bad access may then crash or corrupt.");
        tolerant =
                syntax.flag(
                        "--tolerate-reads",
                        "Let a read out of bounds give zero, as the OpenCL driver does.");
    }

    Device open() {
        if (timeout.isSet()) timeout.positive();
        return open(device.text("cpu"));
    }

    /** Opens a device that the user named, or says what else there is. */
    static Device open(String name) {
        try {
            return Device.open(name);
        } catch (ArgumentException e) {
            throw new UsageException(String.valueOf(e.getMessage()));
        } catch (DeviceException e) {
            String bare = name.split(":", -1)[0];
            List<DeviceInfo> all = Device.list();
            List<String> known = all.stream().map(DeviceInfo::name).toList();
            if (!known.contains(bare)) throw UsageException.unknown("device", bare, known);
            List<String> usable =
                    all.stream().filter(DeviceInfo::isAvailable).map(DeviceInfo::name).toList();
            if (usable.contains(bare)) throw e;
            throw new DeviceException(
                    e.getMessage() + "\nTry --device " + String.join(" or ", usable) + ".", e);
        }
    }

    /** A kernel with the timeout and the checks that were asked for. */
    Kernel configure(Kernel kernel) {
        Kernel chosen = unchecked.isSet() ? kernel.withoutBoundsChecks() : kernel;
        if (tolerant.isSet()) chosen = Internals.toleratingBadReads(chosen);
        Duration limit = timeout();
        return limit == null ? chosen : chosen.withTimeout(limit);
    }

    @Nullable Duration timeout() {
        return timeout.isSet() ? timeout.seconds() : null;
    }

    boolean checksBounds() {
        return !unchecked.isSet();
    }
}
