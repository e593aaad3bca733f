package dev.quern.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The instruction sets that this processor has, so that no test depends on which is its widest. */
public final class InstructionSets {
    private static final Path CPU_INFO = Path.of("/proc/cpuinfo");

    private InstructionSets() {}

    /** A name for the {@code cpu} device at each of them, widest first. */
    public static List<String> devices() {
        List<String> flags = flags();
        var names = new ArrayList<>(List.of("cpu"));
        if (flags.contains("avx512f")) names.add("cpu:isa=avx2");
        if (flags.contains("avx2")) names.add("cpu:isa=sse4");
        return names;
    }

    /** Asks Linux, so that a fault in Quern cannot pass for an old processor. */
    private static List<String> flags() {
        try {
            return Files.exists(CPU_INFO)
                    ? List.of(Files.readString(CPU_INFO).split("\\s+"))
                    : List.of();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
