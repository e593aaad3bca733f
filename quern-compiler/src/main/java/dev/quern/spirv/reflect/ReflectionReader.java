package dev.quern.spirv.reflect;

import static org.lwjgl.util.spvc.Spv.*;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.source.BuildException;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One pass over a module. Reflection never refers forward, so nothing needs a second look. */
final class ReflectionReader {
    private static final int MAGIC = 0x07230203;
    private static final int HEADER_WORDS = 5;

    private final int[] words;
    private final Map<Integer, String> strings = new HashMap<>();
    private final Set<Integer> wordTypes = new HashSet<>();
    private final Map<Integer, Long> constants = new HashMap<>();
    private final Set<Integer> clspvSets = new HashSet<>();
    private final Set<Integer> quernSets = new HashSet<>();
    private final Set<String> checkedData = new HashSet<>();
    private final Map<Integer, Entry> byId = new HashMap<>();
    private final List<Integer> capabilities = new ArrayList<>();
    private final List<Entry> entries = new ArrayList<>();

    private boolean hasData;

    /** Where the current instruction starts and ends, in words. */
    private int start;

    private int end;

    ReflectionReader(byte[] module) {
        ByteBuffer bytes = ByteBuffer.wrap(module);
        if (module.length < Integer.BYTES || bytes.getInt(0) != MAGIC) {
            bytes.order(ByteOrder.LITTLE_ENDIAN);
        }
        if (module.length < Integer.BYTES || bytes.getInt(0) != MAGIC) {
            throw new BuildException(
                    "not a SPIR-V module: it does not start with the magic number");
        }
        if (module.length % Integer.BYTES != 0 || module.length < HEADER_WORDS * Integer.BYTES) {
            throw new BuildException(
                    "the SPIR-V module is cut short, at " + module.length + " bytes");
        }
        words = new int[module.length / Integer.BYTES];
        bytes.asIntBuffer().get(words);
    }

    Reflection read() {
        for (start = HEADER_WORDS; start < words.length; start = end) {
            end = start + (words[start] >>> 16);
            if (end == start) throw malformed("has a length of 0");
            if (end > words.length) throw malformed("runs past the end of the module");
            instruction(words[start] & 0xFFFF);
        }
        String version = (words[1] >> 16 & 0xFF) + "." + (words[1] >> 8 & 0xFF);
        return new Reflection(version, capabilities, entries);
    }

    private void instruction(int opcode) {
        switch (opcode) {
            case SpvOpCapability -> capabilities.add(word(1));
            case SpvOpString -> strings.put(word(1), literal(2));
            case SpvOpExtInstImport -> {
                String name = literal(2);
                if (name.startsWith("NonSemantic.ClspvReflection.")) clspvSets.add(word(1));
                if (name.startsWith("NonSemantic.Quern.Reflection.")) quernSets.add(word(1));
            }
            case SpvOpTypeInt -> {
                if (word(2) == Integer.SIZE) wordTypes.add(word(1));
            }
            case SpvOpConstant, SpvOpConstantNull -> {
                if (!wordTypes.contains(word(1))) return;
                constants.put(
                        word(2), opcode == SpvOpConstant ? Integer.toUnsignedLong(word(3)) : 0);
            }
            case SpvOpExtInst -> {
                boolean isQuerns = quernSets.contains(word(3));
                if (isQuerns || clspvSets.contains(word(3))) reflect(isQuerns);
            }
            default -> {}
        }
    }

    private void reflect(boolean isQuerns) {
        ReflectionOp op = ReflectionOp.numbered(word(4), isQuerns);
        if (op == null) {
            throw malformed("is reflection instruction " + word(4) + ", which is unknown");
        }
        Entry entry = entry(op, start + 5);
        byId.put(word(2), entry);
        if (op == ReflectionOp.MORE_DATA && !hasData) throw malformed("continues no data");
        hasData |= entry.has(Field.DATA);
        if (op != ReflectionOp.ARGUMENT_INFO) entries.add(entry);
    }

    private Entry entry(ReflectionOp op, int first) {
        int count = end - first;
        List<Field> fields = op.fields();
        boolean isOpen = fields.getLast() == Field.ARGUMENT_SIZES;
        if (count < op.required() || (count > fields.size() && !isOpen)) {
            throw malformed("(" + op.label() + ") cannot have " + count + " operands");
        }
        var texts = new EnumMap<Field, String>(Field.class);
        var numbers = new EnumMap<Field, Long>(Field.class);
        var sizes = new ArrayList<Long>();
        for (int i = 0; i < count; i++) {
            Field field = fields.get(Math.min(i, fields.size() - 1));
            int id = words[first + i];
            if (field == Field.INFO) {
                Entry info = earlier(id, ReflectionOp.ARGUMENT_INFO);
                texts.putAll(info.texts());
                numbers.putAll(info.numbers());
            } else if (field == Field.KERNEL && op != ReflectionOp.KERNEL && !op.isQuerns()) {
                texts.put(field, earlier(id, ReflectionOp.KERNEL).text(field));
            } else if (field.isText()) {
                texts.put(field, text(id, field));
            } else if (field == Field.ARGUMENT_SIZES) {
                sizes.add(number(id, field));
            } else if (field != Field.OBJECT) {
                numbers.put(field, number(id, field));
            }
        }
        return new Entry(op, texts, numbers, sizes);
    }

    private Entry earlier(int id, ReflectionOp op) {
        Entry entry = byId.get(id);
        if (entry != null && entry.op() == op) return entry;
        throw malformed("refers to %" + id + ", which is no earlier " + op.label());
    }

    private String text(int id, Field field) {
        String text = strings.get(id);
        if (text == null) throw malformed("has a " + field.label() + " that is not a string");
        if (field == Field.DATA && checkedData.add(text) && !isHex(text)) {
            throw malformed("has data that is not hexadecimal bytes");
        }
        return text;
    }

    private static boolean isHex(String text) {
        return text.length() % 2 == 0 && text.chars().allMatch(HexFormat::isHexDigit);
    }

    private long number(int id, Field field) {
        Long number = constants.get(id);
        if (number != null) return number;
        throw malformed("has a " + field.label() + " that is not a 32-bit constant");
    }

    private int word(int index) {
        if (start + index >= end) throw malformed("has too few operands");
        return words[start + index];
    }

    private String literal(int index) {
        var bytes = new byte[Math.max(0, end - start - index) * Integer.BYTES];
        for (int i = 0; i < bytes.length; i++) {
            int word = words[start + index + i / Integer.BYTES];
            bytes[i] = (byte) (word >> (i % Integer.BYTES * Byte.SIZE));
            if (bytes[i] == 0) return new String(bytes, 0, i, UTF_8);
        }
        throw malformed("has a string with no end");
    }

    private BuildException malformed(String problem) {
        long offset = (long) start * Integer.BYTES;
        return new BuildException(
                "malformed SPIR-V: the instruction at byte " + offset + " " + problem);
    }
}
