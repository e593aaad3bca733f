package dev.quern.driver.record;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/**
 * One process's counts and times. They live in mapped files, so they outlast a crash, and take room
 * only for each new name.
 */
public final class Tally {
    /** What a row counts. */
    public enum Section {
        KERNEL,
        COMPILATION,
        BUILD,
        COPY
    }

    public record Key(Section section, String device, String name) {}

    public record Sum(long count, long nanos, long bytes, long failures) {
        public static final Sum ZERO = new Sum(0, 0, 0, 0);

        public Sum plus(Sum other) {
            return new Sum(
                    count + other.count,
                    nanos + other.nanos,
                    bytes + other.bytes,
                    failures + other.failures);
        }
    }

    private static final String SUFFIX = ".tally";
    private static final int FILE_BYTES = 1 << 16;

    // A row is the length of its key's text, the four sums, and that text. A length of 0 ends them.
    private static final int SUMS = Long.BYTES;
    private static final int TEXT = SUMS + 4 * Long.BYTES;

    private final Path folder;
    private final Map<Key, ByteBuffer> rows = new HashMap<>();
    private ByteBuffer room = ByteBuffer.allocate(0);

    public Tally(Path folder) {
        this.folder = folder;
    }

    public synchronized void add(Key key, long nanos, long bytes, boolean hasFailed)
            throws IOException {
        ByteBuffer row = rows.get(key);
        if (row == null) {
            row = newRow(key);
            rows.put(key, row);
        }
        Sum sum = sumIn(row).plus(new Sum(1, nanos, bytes, hasFailed ? 1 : 0));
        row.position(SUMS)
                .putLong(sum.count)
                .putLong(sum.nanos)
                .putLong(sum.bytes)
                .putLong(sum.failures);
    }

    private static Sum sumIn(ByteBuffer row) {
        row.position(SUMS);
        return new Sum(row.getLong(), row.getLong(), row.getLong(), row.getLong());
    }

    private static int rowBytes(int textBytes) {
        return TEXT + Math.ceilDiv(textBytes, Long.BYTES) * Long.BYTES;
    }

    private ByteBuffer newRow(Key key) throws IOException {
        byte[] text = (key.section + "\0" + key.device + "\0" + key.name).getBytes(UTF_8);
        int size = rowBytes(text.length);
        if (room.remaining() < size) {
            // A full disk fails this write, where it would crash a write to a hole in the mapping.
            Path path =
                    Files.write(
                            Files.createTempFile(folder, "", SUFFIX),
                            new byte[Math.max(size, FILE_BYTES)]);
            try (FileChannel file = FileChannel.open(path, READ, WRITE)) {
                room = file.map(FileChannel.MapMode.READ_WRITE, 0, file.size());
            }
        }
        ByteBuffer row = room.slice(room.position(), size);
        room.position(room.position() + size);
        return row.put(TEXT, text).putInt(0, text.length);
    }

    /** The sums of all the processes that have kept a tally in a folder. */
    public static Map<Key, Sum> read(Path folder) throws IOException {
        var sums = new HashMap<Key, Sum>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*" + SUFFIX)) {
            for (Path file : files) read(ByteBuffer.wrap(Files.readAllBytes(file)), sums);
        }
        sums.values().removeIf(sum -> sum.count == 0);
        return sums;
    }

    private static void read(ByteBuffer file, Map<Key, Sum> sums) {
        for (int at = 0;
                at + TEXT < file.limit() && file.getInt(at) != 0;
                at += rowBytes(file.getInt(at))) {
            var text = new byte[file.getInt(at)];
            file.get(at + TEXT, text);
            String[] parts = new String(text, UTF_8).split("\0", 3);
            var key = new Key(Section.valueOf(parts[0]), parts[1], parts[2]);
            sums.merge(key, sumIn(file.slice(at, TEXT)), Sum::plus);
        }
    }
}
