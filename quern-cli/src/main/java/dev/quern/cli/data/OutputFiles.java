package dev.quern.cli.data;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * The files that a command writes. Each is drafted beside its target and moved there by {@link
 * #commit}, so a command that fails leaves what was there before.
 */
public final class OutputFiles implements AutoCloseable {
    /** Writes the contents of a file. */
    @FunctionalInterface
    public interface Contents {
        void writeTo(OutputStream out) throws IOException;
    }

    private record Draft(Path file, Path target) {}

    private final List<Draft> drafts = new ArrayList<>();

    /** Refuses a path that cannot be written, so that no long run is wasted on it. */
    public static void requireWritable(Path path) {
        Path folder = path.toAbsolutePath().getParent();
        if (folder == null || Files.isDirectory(path))
            throw new DataException("is a directory").in(path);
        if (!Files.isDirectory(folder))
            throw new DataException("its directory does not exist").in(path);
        if (!Files.isWritable(Files.exists(path) ? path : folder)) {
            throw new DataException("permission denied").in(path);
        }
    }

    public void add(Path path, Contents contents) throws IOException {
        requireWritable(path);
        boolean exists = Files.exists(path);
        if (exists && !Files.isRegularFile(path)) {
            // A pipe or device has nothing to keep, and must not be replaced.
            write(path, contents);
            return;
        }
        Path target = exists ? path.toRealPath() : path;
        Path file =
                target.resolveSibling(
                        ".quern-" + Long.toHexString(new SplittableRandom().nextLong()));
        try {
            drafts.add(new Draft(Files.createFile(file), target));
        } catch (FileSystemException _) {
            throw new DataException("no file can be created in its directory").in(path);
        }
        file.toFile().deleteOnExit(); // Ctrl-C skips close().
        var permissions = Files.getFileAttributeView(file, PosixFileAttributeView.class);
        if (exists && permissions != null)
            permissions.setPermissions(Files.getPosixFilePermissions(target));
        write(file, contents);
    }

    private static void write(Path file, Contents contents) throws IOException {
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
            contents.writeTo(out);
        }
    }

    public void commit() throws IOException {
        for (Draft draft : drafts)
            Files.move(draft.file(), draft.target(), StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public void close() throws IOException {
        for (Draft draft : drafts) Files.deleteIfExists(draft.file());
    }
}
