package dev.quern.bench.peer;

import dev.quern.cli.host.Host;
import dev.quern.cli.host.HostException;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The OpenCL implementations that Quern is compared with. */
public enum Peer {
    POCL,
    INTEL;

    /** The peer's name on a command line, and that of the folder it is installed in. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /**
     * What a JVM that loads a peer should start with. Peers take over signals that the JVM needs,
     * unless this library chains them.
     */
    public static Map<String, String> signalChaining() {
        return Map.of(
                "LD_PRELOAD",
                Path.of(System.getProperty("java.home", ""), "lib", "libjsig.so").toString());
    }

    public static Peer named(String label) {
        for (Peer peer : values()) {
            if (peer.label().equals(label)) return peer;
        }
        throw new HostException("the peers are pocl and intel, not '" + label + "'");
    }

    /** The folder that the peer is installed in. */
    public Path prefix() {
        String peers = System.getenv().getOrDefault("QUERN_PEERS", ".cache/peers");
        return Path.of(peers, label()).toAbsolutePath();
    }

    /** The folder in which OpenCL's loader finds this peer alone. */
    public Path vendors() {
        return prefix().resolve("etc/OpenCL/vendors");
    }

    /**
     * Loads the peer from its folder under {@code $QUERN_PEERS}. A process can load only one,
     * because peers bring their own LLVM, C++ library and signal handlers.
     *
     * @param defaultOptions options put before those of every build, unless it names a version
     */
    public Host open(List<String> defaultOptions) {
        return load(defaultOptions);
    }

    /** Loads the peer, to be given Quern's SPIR-V in place of each source. */
    public Host openForSpirv() {
        return new SpirvHost(load(List.of()));
    }

    private OpenClHost load(List<String> defaultOptions) {
        Path prefix = prefix();
        Path vendors = vendors();
        if (!Files.isDirectory(vendors)) {
            throw new HostException(label() + " is not in " + prefix + "; run scripts/peers");
        }
        return new OpenClHost(
                OpenCl.load(
                        prefix.resolve("lib/libOpenCL.so.1"),
                        Map.of("OCL_ICD_VENDORS", vendors.toString())),
                defaultOptions);
    }
}
