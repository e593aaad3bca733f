package dev.quern.runtime.spi;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.Objects;
import java.util.stream.Stream;

/** Where Quern keeps files that it can make again. Processes share it without locks. */
public final class CacheDirectory {
    private static final String PARTIAL = "partial-";

    /** A writer that has been silent for this long is dead. */
    private static final long ABANDONED_MILLIS = 60_000;

    /** Gives a file its contents, or changes them. */
    public interface Writer {
        void write(Path file) throws IOException;
    }

    private CacheDirectory() {}

    /** {@code $QUERN_CACHE}, or else {@code quern} in the user's cache directory. */
    public static Path path() {
        String chosen = System.getenv("QUERN_CACHE");
        if (chosen != null && !chosen.isEmpty()) return Path.of(chosen);
        Path caches = Path.of(Objects.requireNonNullElse(System.getenv("XDG_CACHE_HOME"), ""));
        if (caches.isAbsolute()) return caches.resolve("quern");
        // Java gives "?" for a user with no home, which would lead into the working directory.
        String home = System.getProperty("user.home", "");
        return Path.of(new File(home).isAbsolute() ? home : File.separator, ".cache", "quern");
    }

    /**
     * Writes a file so that other processes see all of it or none. Whatever stands in the place of
     * the file or of its folder is deleted.
     */
    static void write(Path file, Writer content) throws IOException {
        Path folder = Objects.requireNonNull(file.getParent());
        if (Files.exists(folder, LinkOption.NOFOLLOW_LINKS) && !Files.isDirectory(folder))
            Files.deleteIfExists(folder);
        Files.createDirectories(folder);
        deletePartials(folder, System.currentTimeMillis() - ABANDONED_MILLIS);
        // A random name from the JDK would cost a cold start its secure generator.
        Path partial =
                folder.resolve(
                        PARTIAL + Thread.currentThread().threadId() + "-" + System.nanoTime());
        try {
            content.write(Files.createFile(partial));
            if (Files.isDirectory(file, LinkOption.NOFOLLOW_LINKS)) deleteTree(file);
            Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    /** The same with bytes. */
    public static void write(Path file, byte[] content) throws IOException {
        write(
                file,
                partial -> {
                    try (var out = new FileOutputStream(partial.toFile())) {
                        out.write(content);
                    }
                });
    }

    /** Deletes, where it can, a folder's unfinished files that were last written before a time. */
    static void deletePartials(Path folder, long beforeMillis) {
        for (File file : Objects.requireNonNullElse(folder.toFile().listFiles(), new File[0])) {
            if (file.getName().startsWith(PARTIAL) && file.lastModified() < beforeMillis) {
                var _ = file.delete();
            }
        }
    }

    private static void deleteTree(Path folder) throws IOException {
        try (Stream<Path> tree = Files.walk(folder)) {
            for (Path path : tree.sorted(Comparator.reverseOrder()).toList())
                Files.deleteIfExists(path);
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }
}
