package dev.quern.runtime.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.ir.Location;

import org.jspecify.annotations.Nullable;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Reads what a {@link CacheWriter} wrote, in the same order. */
public abstract class CacheReader {
    private final ByteBuffer in;
    private final List<List<Location.Call>> callLists = new ArrayList<>();

    /** The latest that was read, which most locations share. */
    private String file = "";

    protected CacheReader(byte[] bytes) {
        in = ByteBuffer.wrap(bytes);
    }

    public long number() {
        long value = 0;
        for (int shift = 0; ; shift += CacheWriter.DIGIT_BITS) {
            byte digit = in.get();
            value |= (long) (digit & (CacheWriter.MORE - 1)) << shift;
            if (digit >= 0) return value;
        }
    }

    public int integer() {
        return (int) number();
    }

    public boolean flag() {
        return number() != 0;
    }

    public byte[] bytes() {
        var bytes = new byte[integer()];
        in.get(bytes);
        return bytes;
    }

    public String text() {
        return new String(bytes(), UTF_8);
    }

    public <T> List<T> list(Supplier<T> element) {
        var list = new ArrayList<T>();
        for (int left = integer(); left > 0; left--) list.add(element.get());
        return list;
    }

    public @Nullable Location location() {
        if (!flag()) return null;
        if (!flag()) file = text();
        return new Location(file, integer(), integer(), calls());
    }

    private List<Location.Call> calls() {
        if (flag()) return callLists.get(integer());
        var calls = new ArrayList<Location.Call>();
        for (int left = integer(); left > 0; left--)
            calls.add(new Location.Call(text(), location()));
        callLists.add(calls);
        return calls;
    }
}
