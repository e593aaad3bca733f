package dev.quern.runtime.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.ir.Location;

import org.jspecify.annotations.Nullable;

import java.io.ByteArrayOutputStream;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * Writes the values of a {@link CodeCache} entry one after another. Only the build that wrote an
 * entry reads it, so there is no version. Serialization and reflection would cost a cold start more
 * than the cache saves.
 *
 * @param <W> the subclass, which adds a device's own types
 */
public abstract class CacheWriter<W extends CacheWriter<W>> {
    static final int DIGIT_BITS = 7;
    static final int MORE = 1 << DIGIT_BITS;

    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final IdentityHashMap<List<Location.Call>, Integer> callLists = new IdentityHashMap<>();

    /** The latest that was written, which most locations share. */
    private String file = "";

    protected CacheWriter() {}

    protected abstract W self();

    public byte[] toBytes() {
        return out.toByteArray();
    }

    /** In LEB128. */
    public W number(long value) {
        for (; value >>> DIGIT_BITS != 0; value >>>= DIGIT_BITS) out.write((int) value | MORE);
        out.write((int) value);
        return self();
    }

    public W bytes(byte[] bytes) {
        number(bytes.length);
        out.writeBytes(bytes);
        return self();
    }

    public W flag(boolean value) {
        return number(value ? 1 : 0);
    }

    public W text(String text) {
        return bytes(text.getBytes(UTF_8));
    }

    public W numbers(List<? extends Number> values) {
        number(values.size());
        for (Number value : values) number(value.longValue());
        return self();
    }

    public W location(@Nullable Location at) {
        if (at == null) return flag(false);
        flag(true).flag(at.file().equals(file));
        if (!at.file().equals(file)) text(at.file());
        file = at.file();
        return number(at.line()).number(at.column()).calls(at.calls());
    }

    /** A list is written once, and then by its number. */
    W calls(List<Location.Call> calls) {
        Integer known = callLists.get(calls);
        if (known != null) return flag(true).number(known);
        flag(false).number(calls.size());
        for (Location.Call call : calls) text(call.function()).location(call.site());
        callLists.put(calls, callLists.size());
        return self();
    }
}
