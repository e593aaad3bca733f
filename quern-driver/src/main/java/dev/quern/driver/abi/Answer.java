package dev.quern.driver.abi;

import static org.lwjgl.opencl.CL30.CL_INVALID_VALUE;
import static org.lwjgl.opencl.CL30.CL_VERSION_MINOR_BITS;
import static org.lwjgl.opencl.CL30.CL_VERSION_PATCH_BITS;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/** The bytes of a query's answer, as C lays them out. */
public final class Answer {
    private static final int NAME_BYTES = 64;

    /** A {@code cl_name_version}. */
    public record Versioned(String name, int version) {}

    private Answer() {}

    /** A {@code cl_version}. */
    public static int version(int major, int minor) {
        return (major << CL_VERSION_MINOR_BITS | minor) << CL_VERSION_PATCH_BITS;
    }

    /** {@code cl_uint}s or {@code cl_int}s. */
    public static byte[] ints(int... values) {
        var bytes = new byte[values.length * Integer.BYTES];
        writer(bytes).asIntBuffer().put(values);
        return bytes;
    }

    /** Handles, pointers, {@code size_t}s, {@code cl_ulong}s or bit fields. */
    public static byte[] words(long... values) {
        var bytes = new byte[values.length * Long.BYTES];
        writer(bytes).asLongBuffer().put(values);
        return bytes;
    }

    public static byte[] bool(boolean value) {
        return ints(value ? 1 : 0);
    }

    public static byte[] text(String text) {
        return text(text.getBytes(UTF_8));
    }

    public static byte[] text(byte[] chars) {
        return Arrays.copyOf(chars, chars.length + 1);
    }

    public static byte[] versioned(List<Versioned> entries) {
        var bytes = new byte[entries.size() * (Integer.BYTES + NAME_BYTES)];
        ByteBuffer writer = writer(bytes);
        for (Versioned entry : entries) {
            writer.putInt(entry.version());
            writer.put(Arrays.copyOf(entry.name().getBytes(UTF_8), NAME_BYTES));
        }
        return bytes;
    }

    /** The refusal of a query that has no answer. */
    public static Refusal unknown(int query) {
        return Refusal.unknown(CL_INVALID_VALUE, "query", query);
    }

    private static ByteBuffer writer(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
    }
}
