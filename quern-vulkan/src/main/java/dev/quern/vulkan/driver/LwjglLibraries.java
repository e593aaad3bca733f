package dev.quern.vulkan.driver;

import dev.quern.runtime.spi.CacheDirectory;
import dev.quern.runtime.spi.CodedException;
import dev.quern.runtime.spi.NativeJars;
import dev.quern.runtime.spi.NativeLibraries;

import org.lwjgl.Version;
import org.lwjgl.system.Configuration;
import org.lwjgl.system.Platform;

import java.io.File;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * Puts LWJGL's native libraries where it will find them ready. It would unpack them in place, so
 * that processes starting together can load half a file, and after any failure it turns to the
 * working directory.
 */
final class LwjglLibraries {
    private LwjglLibraries() {}

    /** Does nothing if this or the application has chosen a folder before. */
    static synchronized void unpack() {
        if (Configuration.SHARED_LIBRARY_EXTRACT_PATH.get() != null) return;
        String system = Platform.get().getName().toLowerCase(Locale.ROOT);
        String architecture = Platform.getArchitecture().name().toLowerCase(Locale.ROOT);
        var libraries = new TreeMap<String, Supplier<URL>>();
        find(system + "/" + architecture + "/org/lwjgl/", "lwjgl", libraries);
        find(system + "/" + architecture + "/org/lwjgl/vma/", "lwjgl_vma", libraries);
        String version = Version.getVersion().replace(' ', '-');
        Path folder =
                CacheDirectory.path()
                        .resolve("lwjgl-" + version + "-" + system + "-" + architecture);
        try {
            fill(folder, libraries);
        } catch (IOException _) {
            folder = fillTemporaryFolder(libraries);
        }
        Configuration.SHARED_LIBRARY_EXTRACT_PATH.set(folder.toAbsolutePath().toString());
        // LWJGL looks there for what it cannot see, as in a module that is not resolved.
        if (Configuration.LIBRARY_PATH.get() == null)
            Configuration.LIBRARY_PATH.set(folder.toAbsolutePath().toString());
    }

    private static void find(String folder, String library, Map<String, Supplier<URL>> found) {
        String name = System.mapLibraryName(library);
        URL resource = NativeJars.find(Version.class, folder + name);
        if (resource != null) found.put(name, () -> resource);
        // An application that uses LWJGL itself may keep the libraries in a folder.
        else if (Configuration.LIBRARY_PATH.get() == null)
            throw new CodedException(NativeJars.missing("LWJGL's " + name));
    }

    private static void fill(Path folder, Map<String, Supplier<URL>> libraries) throws IOException {
        NativeLibraries.unpack(folder, libraries, _ -> {});
        for (String name : libraries.keySet()) {
            Path file = folder.resolve(name);
            // LWJGL passes over a file that it could not replace.
            if (!Files.isWritable(file)) throw new IOException(file + " is read-only");
            try (Arena arena = Arena.ofConfined()) {
                NativeLibraries.load(file, arena);
            } catch (IOException e) {
                throw new IOException("cannot load " + file + ": " + e.getMessage(), e);
            }
        }
    }

    /** The libraries are small, so the device does without a usable cache. */
    private static Path fillTemporaryFolder(Map<String, Supplier<URL>> libraries) {
        try {
            Path folder = Files.createTempDirectory("quern-lwjgl");
            folder.toFile().deleteOnExit();
            fill(folder, libraries);
            for (File file : Objects.requireNonNull(folder.toFile().listFiles()))
                file.deleteOnExit();
            return folder;
        } catch (IOException e) {
            throw new CodedException(
                    "cannot unpack LWJGL (" + e + "); set QUERN_CACHE to a writable directory", e);
        }
    }
}
