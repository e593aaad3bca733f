package dev.quern.cpu.jit;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Objects;

/** Where Quern keeps files that it can make again. */
public final class CacheDirectory {
    private CacheDirectory() {}

    /** {@code $QUERN_CACHE}, or else {@code quern} in the user's cache directory. */
    public static Path path() {
        String chosen = System.getenv("QUERN_CACHE");
        if (chosen != null && !chosen.isEmpty()) return Path.of(chosen);
        String caches = System.getenv("XDG_CACHE_HOME");
        return caches != null && !caches.isEmpty()
                ? Path.of(caches, "quern")
                : Path.of(System.getProperty("user.home", ""), ".cache", "quern");
    }

    /** Writes a file so that other processes see all of it or none. */
    static void write(Path file, InputStream content) throws IOException {
        // A random name from the JDK would cost a cold start its secure generator.
        Path partial =
                Files.createDirectories(Objects.requireNonNull(file.getParent()))
                        .resolve(
                                "partial-"
                                        + Thread.currentThread().threadId()
                                        + "-"
                                        + System.nanoTime());
        try {
            Files.copy(content, partial);
            Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(partial);
        }
    }
}
