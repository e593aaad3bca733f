package dev.quern.runtime.spi;

import org.jspecify.annotations.Nullable;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.net.URI;
import java.net.URL;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;

/** Finds libraries in the jars that {@code quern-natives-PLATFORM} brings. */
public final class NativeJars {
    private static final List<String> SYSTEMS = List.of("linux", "macosx", "windows");
    private static final List<String> MACHINES = List.of("x86_64", "arm64");

    /** This machine's system and processor, as in the artifact's name. */
    public static final String SYSTEM = system(), MACHINE = machine();

    public static final String PLATFORM = String.join("-", SYSTEM, MACHINE);

    private NativeJars() {}

    private static String system() {
        String name = System.getProperty("os.name", "");
        if (name.startsWith("Mac")) return "macosx";
        return name.startsWith("Windows") ? "windows" : name.toLowerCase(Locale.ROOT);
    }

    private static String machine() {
        String name = System.getProperty("os.arch", "");
        return name.equals("aarch64") ? "arm64" : name.equals("amd64") ? "x86_64" : name;
    }

    /** A resource that a class can see, or that is anywhere on the module path. */
    public static @Nullable URL find(Class<?> user, String resource) {
        URL found = Objects.requireNonNull(user.getClassLoader()).getResource(resource);
        String modulePath = System.getProperty("jdk.module.path");
        if (found != null || modulePath == null) return found;
        // No module can require those of every platform, so they are not resolved.
        for (String entry : modulePath.split(File.pathSeparator, -1)) {
            for (ModuleReference module : ModuleFinder.of(Path.of(entry)).findAll()) {
                try (ModuleReader reader = module.open()) {
                    Optional<URI> place = reader.find(resource);
                    if (place.isPresent()) return place.get().toURL();
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        }
        return null;
    }

    /** Says that a library is in none of the jars, and what to add to the build. */
    public static String missing(String library) {
        if (!SYSTEMS.contains(SYSTEM) || !MACHINES.contains(MACHINE))
            return "Quern has no %s for %s".formatted(library, PLATFORM);
        return ("%s for %s is missing; add runtimeOnly(\"dev.quern:quern-natives-%s:%s\") in Gradle,"
                        + " or the same dependency in Maven")
                .formatted(library, PLATFORM, PLATFORM, version());
    }

    /** Not from the manifest, which in a merged jar is the application's. */
    private static String version() {
        var properties = new Properties();
        String file = "/META-INF/maven/dev.quern/quern-runtime/pom.properties";
        try (InputStream in = NativeJars.class.getResourceAsStream(file)) {
            if (in != null) properties.load(in);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return properties.getProperty("version", "VERSION");
    }
}
