package dev.quern.cli.data;

import dev.quern.abi.DataLayout;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Files that hold the bytes of memory, with no header. */
public final class RawFiles {
    public static final String FORMS = "FILE.raw, FILE.bin or raw:FILE";

    private static final String PREFIX = "raw:";
    private static final int CHUNK = 1 << 20;

    private RawFiles() {}

    /** The file, or null unless the text has one of the {@link #FORMS}. */
    public static @Nullable Path path(String text) {
        if (text.startsWith(PREFIX)) return Path.of(text.substring(PREFIX.length()));
        return ArrayFiles.endsIn(text, ".raw") || ArrayFiles.endsIn(text, ".bin")
                ? Path.of(text)
                : null;
    }

    /** The elements of a file, whose name {@code ,WxH} may follow; null if the text names none. */
    public static @Nullable BufferData read(String text, DataLayout element) throws IOException {
        int comma = text.lastIndexOf(',');
        boolean hasShape = comma >= 0 && text.substring(comma + 1).matches("[0-9]+([xX][0-9]+)*");
        Path file = path(hasShape ? text.substring(0, comma) : text);
        if (file == null) return null;
        try {
            MemorySegment bytes = bytes(file);
            if (bytes.byteSize() % element.size() != 0) {
                throw new DataException(
                        "%s bytes are not a whole number of %s-byte elements"
                                .formatted(bytes.byteSize(), element.size()));
            }
            BufferData flat = BufferData.of(element, bytes);
            return hasShape ? shaped(flat, text.substring(comma + 1)) : flat;
        } catch (DataException e) {
            throw e.in(file);
        }
    }

    private static MemorySegment bytes(Path file) throws IOException {
        if (Files.exists(file) && !Files.isRegularFile(file))
            throw new DataException("is not a plain file");
        try (FileChannel channel = FileChannel.open(file);
                Arena mapping = Arena.ofConfined()) {
            MemorySegment mapped =
                    channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), mapping);
            return HostMemory.zeros(mapped.byteSize()).copyFrom(mapped);
        }
    }

    private static BufferData shaped(BufferData flat, String shape) {
        List<Long> extent = Numbers.parseSizes(shape, Long.MAX_VALUE);
        if (Numbers.product(extent, Long.MAX_VALUE, shape) != flat.length())
            throw new DataException("holds " + flat.length() + " elements, not " + shape);
        return flat.withExtent(extent);
    }

    public static void write(MemorySegment data, OutputStream out) throws IOException {
        for (long at = 0; at < data.byteSize(); at += CHUNK) {
            out.write(
                    data.asSlice(at, Math.min(CHUNK, data.byteSize() - at))
                            .toArray(ValueLayout.JAVA_BYTE));
        }
    }
}
