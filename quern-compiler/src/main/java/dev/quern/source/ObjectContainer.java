package dev.quern.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.zip.CRC32;

/**
 * The bytes around the text of a separately compiled object.
 *
 * <p>Version 1 is the bare text. Version 2 starts with the magic of LLVM bitcode, since clvk
 * reloads nothing else. Then come the words "Quern object", three little-endian ints (the version,
 * and the length and CRC-32 of the text), and the text in UTF-8.
 */
public final class ObjectContainer {
    /** The first line of an object's text. */
    public static final String HEADING = "; Quern object\n";

    private static final byte[] SIGNATURE = "BC\300\336Quern object".getBytes(ISO_8859_1);
    private static final int VERSION = 2;
    private static final int HEADER_BYTES = SIGNATURE.length + 3 * Integer.BYTES;

    private ObjectContainer() {}

    /** An object's text as a file of the newest version. */
    public static byte[] pack(String text) {
        byte[] body = text.getBytes(UTF_8);
        return ByteBuffer.allocate(HEADER_BYTES + body.length)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(SIGNATURE)
                .putInt(VERSION)
                .putInt(body.length)
                .putInt(checksum(body))
                .put(body)
                .array();
    }

    /** Whether a file starts as an object of any version does. */
    public static boolean isObject(byte[] file) {
        return isPacked(file)
                || new String(file, 0, Math.min(file.length, HEADER_BYTES), UTF_8)
                        .contains(HEADING.strip());
    }

    /** Whether a file is of version 2 or later, even if it ends within the signature. */
    static boolean isPacked(byte[] file) {
        int length = Math.min(file.length, SIGNATURE.length);
        return length >= Integer.BYTES && Arrays.equals(file, 0, length, SIGNATURE, 0, length);
    }

    /**
     * The text in a packed file.
     *
     * @throws IOException if the file is damaged, or of an unknown version
     */
    static String unpack(String name, byte[] file) throws IOException {
        if (file.length < HEADER_BYTES) throw damaged(name, "it ends within its header");
        ByteBuffer header =
                ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN).position(SIGNATURE.length);
        long version = Integer.toUnsignedLong(header.getInt());
        if (version != VERSION) {
            throw new IOException(
                    "%s is an object of format version %s, and this Quern reads versions 1 and %s"
                            .formatted(name, version, VERSION));
        }
        long size = HEADER_BYTES + Integer.toUnsignedLong(header.getInt());
        if (size != file.length)
            throw damaged(name, "it has " + file.length + " bytes, and should have " + size);
        byte[] body = Arrays.copyOfRange(file, HEADER_BYTES, file.length);
        if (header.getInt() != checksum(body)) throw damaged(name, "its checksum is wrong");
        return new String(body, UTF_8);
    }

    private static int checksum(byte[] body) {
        var crc = new CRC32();
        crc.update(body);
        return (int) crc.getValue();
    }

    static IOException damaged(String name, String how) {
        return new IOException(name + " is damaged: " + how);
    }
}
