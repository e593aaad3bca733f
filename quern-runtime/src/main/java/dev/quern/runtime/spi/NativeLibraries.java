package dev.quern.runtime.spi;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.function.Supplier;
import java.util.zip.CRC32;

/**
 * Unpacks shared libraries from jars, and loads them. Loading a damaged one ends the process, so a
 * stamp beside each has its checksum. Checking that takes too long for every start, so the stamp
 * also has the file's state when it last passed, and it is checked again only once that has
 * changed.
 *
 * <p>Files are read and written by streams, which unlike channels work on an interrupted thread.
 */
public final class NativeLibraries {
    private static final String STAMP = ".checked";
    private static final int LONGEST_STAMP = 200;

    private NativeLibraries() {}

    /**
     * Makes a folder hold an intact copy of each resource, under the name that is its key. A
     * resource is looked for only if it is needed, since that opens jars.
     *
     * @param edit what to change in a new copy
     */
    public static synchronized void unpack(
            Path folder, Map<String, Supplier<URL>> libraries, CacheDirectory.Writer edit)
            throws IOException {
        for (Map.Entry<String, Supplier<URL>> library : libraries.entrySet()) {
            Path file = folder.resolve(library.getKey());
            if (isIntact(file)) continue;
            try {
                CacheDirectory.write(
                        file, partial -> copy(library.getValue().get(), partial, edit));
                stamp(file, checksum(file), state(file));
            } catch (IOException e) {
                // Another process may have finished first.
                if (!isIntact(file)) throw e;
            }
        }
        // A process that is still writing one of these needs it no more.
        CacheDirectory.deletePartials(folder, Long.MAX_VALUE);
    }

    /**
     * Loads a library.
     *
     * @throws IOException with the system's reason
     */
    public static SymbolLookup load(Path file, Arena arena) throws IOException {
        try {
            return SymbolLookup.libraryLookup(file, arena);
        } catch (IllegalArgumentException withoutReason) {
            try {
                System.load(file.toAbsolutePath().toString());
            } catch (UnsatisfiedLinkError e) {
                String reason = String.valueOf(e.getMessage());
                throw new IOException(reason.replace(file.toRealPath() + ": ", ""), e);
            }
            throw new IOException(withoutReason.getMessage(), withoutReason);
        }
    }

    private static void copy(URL source, Path file, CacheDirectory.Writer edit) throws IOException {
        try (InputStream in = source.openStream();
                var out = new FileOutputStream(file.toFile())) {
            long size = in.transferTo(out);
            edit.write(file);
            // A process that finished first deletes this file, and the edit then makes an empty
            // one.
            if (Files.size(file) < size) throw new IOException(file + " was deleted meanwhile");
            // A power cut must not leave a stamp that vouches for lost blocks.
            out.getFD().sync();
        }
    }

    private static boolean isIntact(Path file) {
        Path stamp = stampOf(file);
        if (!Files.isRegularFile(file) || !Files.isRegularFile(stamp)) return false;
        try (var in = new FileInputStream(stamp.toFile())) {
            String recorded = new String(in.readNBytes(LONGEST_STAMP), US_ASCII);
            String state = state(file);
            // A write in the same tick of the clock as the stamp would not show in the state.
            boolean isSettled = stamp.toFile().lastModified() > changeTime(file).toMillis();
            if (isSettled && recorded.endsWith(state)) return true;
            String checksum = checksum(file);
            if (!recorded.startsWith(checksum)) return false;
            stamp(file, checksum, state);
            return true;
        } catch (IOException _) {
            return false;
        }
    }

    private static void stamp(Path file, String checksum, String state) {
        byte[] text = (checksum + state).getBytes(US_ASCII);
        try {
            CacheDirectory.write(stampOf(file), text);
        } catch (IOException _) {
            // A full or read-only folder only costs the next process some time.
        }
    }

    private static Path stampOf(Path file) {
        return file.resolveSibling(file.getFileName() + STAMP);
    }

    private static String state(Path file) throws IOException {
        BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
        // A new shape of concatenation would cost a cold start several milliseconds.
        return String.join(
                " ",
                Long.toString(attributes.size()),
                Long.toString(changeTime(file).toMillis()),
                String.valueOf(attributes.fileKey()));
    }

    /** Unix's change time follows every write, and no tool that restores files can set it back. */
    private static FileTime changeTime(Path file) throws IOException {
        boolean isUnix = file.getFileSystem().supportedFileAttributeViews().contains("unix");
        return isUnix
                ? (FileTime) Files.getAttribute(file, "unix:ctime")
                : Files.getLastModifiedTime(file);
    }

    private static String checksum(Path file) throws IOException {
        try (var in = new FileInputStream(file.toFile())) {
            var crc = new CRC32();
            var chunk = new byte[1 << 16];
            for (int count; (count = in.read(chunk)) > 0; ) crc.update(chunk, 0, count);
            return "crc " + crc.getValue() + ", ";
        }
    }
}
