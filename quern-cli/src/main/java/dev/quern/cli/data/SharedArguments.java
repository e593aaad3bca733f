package dev.quern.cli.data;

import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** The forms in which arguments share memory: {@code same:NAME} and {@code part:START:END:FILE}. */
public final class SharedArguments {
    public static final String SAME = "same:";
    public static final String PART = "part:";

    /** Some bytes of a file's buffer, and what they hold at first. */
    public record Part(Buffer buffer, MemorySegment bytes) {}

    private final Device device;
    private final Map<Path, Part> files = new HashMap<>();

    public SharedArguments(Device device) {
        this.device = device;
    }

    /** The bytes of a .npy file's array from one offset up to another, whatever its type. */
    public Part part(String text) throws IOException {
        String[] words = text.split(":", 4);
        if (words.length < 4)
            throw new DataException("a part of a file is " + PART + "START:END:FILE.npy, in bytes");
        Path file = Path.of(words[3]).toRealPath();
        Part whole = files.get(file);
        if (whole == null) {
            MemorySegment bytes = Npy.read(Path.of(words[3])).data();
            whole = new Part(device.buffer(bytes.asReadOnly()), bytes);
            files.put(file, whole);
        }
        long end = Numbers.parseCount(words[2], whole.bytes.byteSize());
        long start = Numbers.parseCount(words[1], end);
        return new Part(
                whole.buffer.slice(start, end - start), whole.bytes.asSlice(start, end - start));
    }
}
