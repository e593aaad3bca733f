package dev.quern.cpu.jit;

import dev.quern.runtime.spi.CacheDirectory;
import dev.quern.runtime.spi.CodedException;
import dev.quern.runtime.spi.NativeLibraries;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.net.URL;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** Finds LLVM's shared library in its jar, unpacks it once, and loads it. */
final class LlvmLibrary {
    static final String VERSION = "20.1.7";

    private LlvmLibrary() {}

    static boolean isArm() {
        return System.getProperty("os.arch", "").equals("aarch64");
    }

    /** The library's file, which is unpacked if it is missing or damaged. */
    static Path file() {
        String system = System.getProperty("os.name", "");
        String architecture = System.getProperty("os.arch", "");
        String family = system.toLowerCase(Locale.ROOT);
        if (system.startsWith("Mac")) family = "macosx";
        if (system.startsWith("Windows")) family = "windows";
        String machine = isArm() ? "arm64" : architecture.equals("amd64") ? "x86_64" : architecture;
        String platform = family + "-" + machine;
        String name = System.mapLibraryName(family.equals("windows") ? "LLVM-C" : "LLVM");
        Path folder = CacheDirectory.path().resolve("llvm-" + VERSION + "-isolated-" + platform);
        unpack(platform, name, folder);
        return folder.resolve(name);
    }

    static SymbolLookup load() {
        Path file = file();
        try {
            return SymbolLookup.libraryLookup(file, Arena.global());
        } catch (IllegalArgumentException e) {
            throw new CodedException(
                    "cannot load %s; it needs a disk that allows programs to run (set QUERN_CACHE), and the C++ runtime"
                            .formatted(file),
                    e);
        }
    }

    private static URL resource(String platform, String name) {
        URL source =
                Objects.requireNonNull(LlvmLibrary.class.getClassLoader())
                        .getResource("org/bytedeco/llvm/" + platform + "/" + name);
        if (source == null)
            throw new CodedException(
                    "LLVM for %s is not on the class path (org.bytedeco:llvm with that classifier)"
                            .formatted(platform));
        return source;
    }

    private static void unpack(String platform, String name, Path folder) {
        try {
            NativeLibraries.unpack(
                    folder, Map.of(name, () -> resource(platform, name)), Isolation::apply);
        } catch (IOException e) {
            throw new CodedException(
                    "cannot unpack LLVM to %s (%s); set QUERN_CACHE to a writable directory"
                            .formatted(folder, e),
                    e);
        }
    }
}
