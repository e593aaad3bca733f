package dev.quern.runtime.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;

import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * Compiled code and what goes with it, on disk by a digest of all that they were made from. An
 * entry ends with a digest of its name and contents, so a damaged one is just a miss. Entries
 * spread over folders that each keep to their share of the limit, least recently used out first,
 * which needs no lock.
 */
public final class CodeCache {
    private static final int MEGABYTES = 512;
    private static final int FOLDERS = 32;
    private static final int DIGEST_SIZE = 32;

    /** Eviction leaves this part of a folder free, for the writes that do not look at its size. */
    private static final int SLACK_DIVISOR = 16;

    /** How many writes look, on average, while that room is being filled. */
    private static final int LOOKS = 16;

    private final Path root;
    private final long folderLimit;

    /** A cache of at most {@code limit} bytes. With 0, it never touches the disk. */
    public CodeCache(Path root, long limit) {
        this.root = root;
        folderLimit = limit / FOLDERS;
    }

    /** The user's cache, of the size that a device's {@code cache} option gives. */
    public static CodeCache open(DeviceOptions options) {
        int megabytes = options.integer("cache", MEGABYTES, 0, Integer.MAX_VALUE);
        return new CodeCache(CacheDirectory.path().resolve("code"), (long) megabytes << 20);
    }

    public boolean isOff() {
        return folderLimit == 0;
    }

    /** The place of what is made from these inputs. */
    public Place placeOf(String inputs) {
        return new Place(
                folderLimit == 0 ? new byte[1] : digest(new byte[0], inputs.getBytes(UTF_8)));
    }

    /** The place that has this {@link Place#key}. */
    public Place placeWith(byte[] key) {
        return new Place(key);
    }

    /** Where one entry is, or would be. */
    public final class Place {
        private final byte[] key;

        private Place(byte[] key) {
            this.key = key;
        }

        public byte[] key() {
            return key.clone();
        }

        /** The place of something that follows from the same inputs and some more. */
        public Place beside(byte[] more) {
            return folderLimit == 0 ? this : new Place(digest(key, more));
        }

        public byte @Nullable [] find() {
            return folderLimit == 0 ? null : read(file(), key);
        }

        public void put(byte[] contents) {
            if (folderLimit > 0) write(file(), key, contents);
        }

        /** Its contents, from the disk or else from {@code make}. */
        public byte[] get(Supplier<byte[]> make) {
            byte[] contents = find();
            if (contents != null) return contents;
            contents = make.get();
            put(contents);
            return contents;
        }

        private Path file() {
            return root.resolve(Integer.toString(key[0] & (FOLDERS - 1)))
                    .resolve(HexFormat.of().formatHex(key));
        }
    }

    private byte @Nullable [] read(Path file, byte[] key) {
        long length = file.toFile().length();
        if (length <= DIGEST_SIZE || length > folderLimit) return null;
        try {
            byte[] entry = Files.readAllBytes(file);
            byte[] object = Arrays.copyOf(entry, Math.max(0, entry.length - DIGEST_SIZE));
            if (!Arrays.equals(entry, sealed(key, object))) return null;
            var _ = file.toFile().setLastModified(System.currentTimeMillis());
            return object;
        } catch (IOException _) {
            // Another process has evicted it.
            return null;
        }
    }

    private void write(Path file, byte[] key, byte[] object) {
        byte[] entry = sealed(key, object);
        if (entry.length > folderLimit) return;
        // Sizing a full folder takes milliseconds, so the key decides by lot which writes do that.
        int lot = ByteBuffer.wrap(key).getInt(1);
        if (Math.floorMod(lot, Math.max(1, slack())) < (long) LOOKS * entry.length)
            makeRoom(Objects.requireNonNull(file.getParent()).toFile(), entry.length);
        try {
            CacheDirectory.write(file, entry);
        } catch (IOException _) {
            // A full or read-only disk only costs the next process some time.
        }
    }

    private long slack() {
        return folderLimit / SLACK_DIVISOR;
    }

    private record Entry(File file, long size, long used) {}

    private void makeRoom(File folder, long wanted) {
        var entries = new ArrayList<Entry>();
        long total = wanted + slack();
        for (File file : Objects.requireNonNullElse(folder.listFiles(), new File[0])) {
            entries.add(new Entry(file, file.length(), file.lastModified()));
            total += entries.getLast().size();
        }
        if (total <= folderLimit) return;
        entries.sort(Comparator.comparingLong(Entry::used));
        for (int i = 0; i < entries.size() && total > folderLimit; i++) {
            var _ = entries.get(i).file().delete();
            total -= entries.get(i).size();
        }
    }

    private static byte[] sealed(byte[] key, byte[] object) {
        return ByteBuffer.allocate(object.length + DIGEST_SIZE)
                .put(object)
                .put(digest(key, object))
                .array();
    }

    private static byte[] digest(byte[] first, byte[] second) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            digest.update(first);
            return digest.digest(second);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JVM has SHA-256", e);
        }
    }
}
