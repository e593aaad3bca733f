package dev.quern.runtime.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.zip.CRC32;

/**
 * Unpacks shared libraries from jars. Loading a damaged one ends the process, so each is checked
 * against its jar first. That takes too long for every start, so a stamp beside the library records
 * the file's state when it passed, and it is checked again only once that has changed.
 */
public final class NativeLibraries {
    private static final String STAMP = ".checked";

    private NativeLibraries() {}

    /** Makes a folder hold an intact copy of each resource, under the name that is its key. */
    public static synchronized void unpack(Path folder, Map<String, URL> libraries)
            throws IOException {
        for (Map.Entry<String, URL> library : libraries.entrySet())
            unpack(folder.resolve(library.getKey()), library.getValue());
        // A process that is still writing one of these needs it no more.
        CacheDirectory.deletePartials(folder, Long.MAX_VALUE);
    }

    private static void unpack(Path file, URL source) throws IOException {
        if (isIntact(file, source)) return;
        try (InputStream content = source.openStream()) {
            CacheDirectory.write(file, content, true);
        } catch (IOException e) {
            // Another process may have finished first.
            if (!isIntact(file, source)) throw e;
        }
        if (!isIntact(file, source)) throw new IOException(file + " differs from " + source);
    }

    private static boolean isIntact(Path file, URL source) throws IOException {
        if (!Files.isRegularFile(file) || !Files.isReadable(file)) return false;
        Path stamp = file.resolveSibling(file.getFileName() + STAMP);
        BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
        FileTime changed = changeTime(file, attributes);
        byte[] state =
                (attributes.size() + " " + changed.toMillis() + " " + attributes.fileKey())
                        .getBytes(UTF_8);
        if (vouches(stamp, state, changed)) return true;
        if (checksum(new FileInputStream(file.toFile())) != checksum(source)) return false;
        try {
            CacheDirectory.write(stamp, new ByteArrayInputStream(state), false);
        } catch (IOException _) {
            // In a full or read-only folder, every start checks.
        }
        return true;
    }

    /** Unix's change time follows every write, and no tool that restores files can set it back. */
    private static FileTime changeTime(Path file, BasicFileAttributes attributes)
            throws IOException {
        boolean isUnix = file.getFileSystem().supportedFileAttributeViews().contains("unix");
        return isUnix
                ? (FileTime) Files.getAttribute(file, "unix:ctime")
                : attributes.lastModifiedTime();
    }

    private static boolean vouches(Path stamp, byte[] state, FileTime changed) {
        // A write in the same tick of the clock as the check would not show in the state.
        if (stamp.toFile().length() != state.length
                || stamp.toFile().lastModified() <= changed.toMillis()) return false;
        try (var in = new FileInputStream(stamp.toFile())) {
            return Arrays.equals(state, in.readAllBytes());
        } catch (IOException _) {
            return false;
        }
    }

    private static long checksum(URL source) throws IOException {
        if (source.openConnection() instanceof JarURLConnection jar)
            return Objects.requireNonNull(jar.getJarEntry()).getCrc();
        return checksum(source.openStream());
    }

    private static long checksum(InputStream content) throws IOException {
        try (content) {
            var crc = new CRC32();
            var chunk = new byte[1 << 16];
            for (int count; (count = content.read(chunk)) > 0; ) crc.update(chunk, 0, count);
            return crc.getValue();
        }
    }
}
