package dev.quern.cpu.jit;

import dev.quern.runtime.DeviceException;

import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;

/** Finds LLVM's shared library in its jar, unpacks it once, and loads it. */
final class LlvmLibrary {
    static final String VERSION = "20.1.7";

    private LlvmLibrary() {}

    static boolean isArm() {
        return System.getProperty("os.arch", "").equals("aarch64");
    }

    /** The library's file, which is unpacked if it is not there yet. */
    static Path file() {
        String system = System.getProperty("os.name", "");
        String architecture = System.getProperty("os.arch", "");
        String family =
                system.startsWith("Mac")
                        ? "macosx"
                        : system.startsWith("Windows")
                                ? "windows"
                                : system.toLowerCase(Locale.ROOT);
        String platform =
                family
                        + "-"
                        + (isArm()
                                ? "arm64"
                                : architecture.equals("amd64") ? "x86_64" : architecture);
        String name = System.mapLibraryName(family.equals("windows") ? "LLVM-C" : "LLVM");
        Path file = CacheDirectory.path().resolve("llvm-" + VERSION + "-" + platform).resolve(name);
        if (!Files.exists(file)) unpack(platform, name, file);
        return file;
    }

    static SymbolLookup load() {
        Path file = file();
        try {
            return SymbolLookup.libraryLookup(file, Arena.global());
        } catch (IllegalArgumentException e) {
            throw new DeviceException("cannot load " + file + "; if it is damaged, delete it", e);
        }
    }

    private static void unpack(String platform, String name, Path file) {
        try (InputStream content =
                Objects.requireNonNull(LlvmLibrary.class.getClassLoader())
                        .getResourceAsStream("org/bytedeco/llvm/" + platform + "/" + name)) {
            if (content == null)
                throw new DeviceException(
                        "LLVM for "
                                + platform
                                + " is not on the class path (org.bytedeco:llvm with that classifier)");
            CacheDirectory.write(file, content);
        } catch (IOException e) {
            throw new DeviceException(
                    "cannot unpack LLVM to "
                            + file
                            + " ("
                            + e
                            + "); set QUERN_CACHE to a writable directory",
                    e);
        }
    }
}
