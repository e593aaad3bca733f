package dev.quern.bench.peer;

import dev.quern.cli.host.Host;
import dev.quern.cli.host.HostException;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The simulator that the {@code debug} device is compared with, as Debian installs it. */
public final class Oclgrind {
    private static final Path LIBRARY = Path.of("/usr/lib/oclgrind/liboclgrind-rt.so");

    private Oclgrind() {}

    /** Loads it as {@code oclgrind --data-races --uninitialized} does. */
    public static Host open() {
        if (!Files.exists(LIBRARY))
            throw new HostException("there is no " + LIBRARY + "; install oclgrind");
        var checks = Map.of("OCLGRIND_DATA_RACES", "1", "OCLGRIND_UNINITIALIZED", "1");
        return new OpenClHost(OpenCl.load(LIBRARY, checks), List.of());
    }
}
