package dev.quern.cli.data;

import org.jspecify.annotations.Nullable;

import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** NumPy's arrays as the command line names them: {@code x.npy}, or {@code data.npz:MEMBER}. */
public final class ArrayFiles {
    private static final String NPY = ".npy";
    private static final String NPZ = ".npz";
    private static final int CHUNK = 1 << 16;

    private ArrayFiles() {}

    /** The array, or null if the text names none. An archive of one array needs no member. */
    public static @Nullable NpyArray read(String text) throws IOException {
        for (int colon = text.indexOf(':'); colon >= 0; colon = text.indexOf(':', colon + 1)) {
            String file = text.substring(0, colon);
            if (endsIn(file, NPZ)) return member(Path.of(file), text.substring(colon + 1));
        }
        if (endsIn(text, NPZ)) return member(Path.of(text), "");
        return endsIn(text, NPY) ? Npy.read(Path.of(text)) : null;
    }

    static boolean endsIn(String name, String ending) {
        return name.toLowerCase(Locale.ROOT).endsWith(ending);
    }

    private static NpyArray member(Path file, String name) throws IOException {
        if (Files.isDirectory(file)) throw new DataException("is a directory").in(file);
        try (var archive = new ZipFile(file.toFile())) {
            return Npy.parse(bytes(archive, find(archive, name)));
        } catch (ZipException | EOFException e) {
            throw new DataException("not a .npz file, or a damaged one: " + e.getMessage())
                    .in(file);
        } catch (DataException e) {
            throw e.in(file);
        }
    }

    private static ZipEntry find(ZipFile archive, String name) {
        var members = new LinkedHashMap<String, ZipEntry>();
        for (ZipEntry entry : Collections.list(archive.entries())) {
            if (entry.getName().equals(name)) return entry;
            members.put(entry.getName().replaceFirst("\\.npy$", ""), entry);
        }
        if (members.isEmpty()) throw new DataException("holds no arrays");
        if (name.isEmpty() && members.size() == 1) return members.values().iterator().next();
        ZipEntry entry = members.get(name);
        if (entry != null) return entry;
        String problem =
                name.isEmpty()
                        ? "name a member, as in FILE.npz:MEMBER"
                        : "no member is named '" + name + "'";
        throw new DataException(
                problem + "; its members are " + String.join(", ", members.keySet()));
    }

    private static MemorySegment bytes(ZipFile archive, ZipEntry entry) throws IOException {
        MemorySegment bytes = HostMemory.zeros(entry.getSize());
        // ZipFile does not check what it reads.
        try (var in = new CheckedInputStream(archive.getInputStream(entry), new CRC32())) {
            var chunk = new byte[CHUNK];
            for (long at = 0; at < bytes.byteSize(); at += CHUNK) {
                int length = (int) Math.min(CHUNK, bytes.byteSize() - at);
                if (in.readNBytes(chunk, 0, length) < length)
                    throw new EOFException("a member is cut short");
                MemorySegment.copy(chunk, 0, bytes, ValueLayout.JAVA_BYTE, at, length);
            }
            if (in.getChecksum().getValue() != entry.getCrc())
                throw new ZipException("a member's checksum is wrong");
        }
        return bytes;
    }
}
