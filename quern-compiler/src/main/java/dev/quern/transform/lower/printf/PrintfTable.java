package dev.quern.transform.lower.printf;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.ir.Global;
import dev.quern.ir.Type;

import org.jspecify.annotations.Nullable;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/** The messages of one module's lowered printf calls, and the reading of their records. */
public final class PrintfTable {
    /** A format with the types of its stored arguments, or a string argument with none. */
    public record Message(String text, List<Type> arguments) {
        public Message {
            arguments = List.copyOf(arguments);
        }
    }

    private final Global buffer;
    private final List<Message> messages;
    private final List<Format> formats = new ArrayList<>();

    PrintfTable(Global buffer, List<Message> messages) {
        this.buffer = buffer;
        this.messages = messages;
        for (Message message : messages) formats.add(Format.parse(message.text()));
    }

    /** The variable that the calls write to. It must be all zero when a launch starts. */
    public Global buffer() {
        return buffer;
    }

    /** The messages, whose ids count from 1. */
    public List<Message> messages() {
        return messages;
    }

    /** The length of a record with these arguments. */
    static int words(List<Type> arguments) {
        int words = 1;
        for (Type type : arguments) words += words(type);
        return words;
    }

    static int words(Type type) {
        return Math.ceilDiv(type.storeSize(Long.SIZE), Integer.BYTES);
    }

    /** The text of the records that follow the buffer's first word, up to any that is cut short. */
    public String render(byte[] records) {
        ByteBuffer in = ByteBuffer.wrap(records).order(ByteOrder.LITTLE_ENDIAN);
        var out = new StringBuilder();
        while (in.remaining() >= Integer.BYTES) {
            int id = in.getInt();
            Message message = message(id);
            if (message == null || words(message.arguments()) - 1 > in.remaining() / 4) break;
            render(formats.get(id - 1), message.arguments(), in, out);
        }
        return new String(out.toString().getBytes(ISO_8859_1), UTF_8);
    }

    private @Nullable Message message(long id) {
        return id >= 1 && id <= messages.size() ? messages.get((int) id - 1) : null;
    }

    private void render(Format format, List<Type> types, ByteBuffer in, StringBuilder out) {
        var arguments = new ArrayList<long[]>();
        for (Type type : types) arguments.add(readLanes(type, in));
        for (int i = 0; i < format.conversions().size(); i++) {
            out.append(format.texts().get(i));
            Conversion conversion = format.conversions().get(i);
            if (i < types.size()) append(conversion, types.get(i), arguments.get(i), out);
            else out.append(conversion.spelling());
        }
        out.append(format.texts().getLast());
    }

    private void append(Conversion conversion, Type type, long[] lanes, StringBuilder out) {
        for (int lane = 0; lane < lanes.length; lane++) {
            if (lane > 0) out.append(',');
            if (conversion.letter() == 's') {
                Message string = message(lanes[lane]);
                out.append(Fields.string(conversion, string == null ? "(null)" : string.text()));
            } else {
                out.append(Fields.number(conversion, type, lanes[lane]));
            }
        }
    }

    private static long[] readLanes(Type type, ByteBuffer in) {
        int end = in.position() + Integer.BYTES * words(type);
        var lanes = new long[type.lanes()];
        for (int lane = 0; lane < lanes.length; lane++) {
            for (int bit = 0; bit < type.bits(); bit += Byte.SIZE) {
                lanes[lane] |= Byte.toUnsignedLong(in.get()) << bit;
            }
        }
        in.position(end);
        return lanes;
    }
}
