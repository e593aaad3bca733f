package dev.quern.spirv.reflect;

import static org.lwjgl.util.spvc.Spv.*;

import dev.quern.spirv.Instruction;
import dev.quern.spirv.SpirvFile;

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

    Reflection read(byte[] module) {
        SpirvFile file = SpirvFile.read(module);
        for (Instruction instruction : file.instructions()) read(instruction);
        return new Reflection(file.version(), capabilities, entries);
    }

    private void read(Instruction in) {
        switch (in.opcode()) {
            case SpvOpCapability -> capabilities.add(in.word(1));
            case SpvOpString -> strings.put(in.word(1), in.string(2));
            case SpvOpExtInstImport -> {
                String name = in.string(2);
                if (name.startsWith("NonSemantic.ClspvReflection.")) clspvSets.add(in.word(1));
                if (name.startsWith("NonSemantic.Quern.Reflection.")) quernSets.add(in.word(1));
            }
            case SpvOpTypeInt -> {
                if (in.word(2) == Integer.SIZE) wordTypes.add(in.word(1));
            }
            case SpvOpConstant, SpvOpConstantNull -> {
                if (!wordTypes.contains(in.word(1))) return;
                constants.put(
                        in.word(2),
                        in.opcode() == SpvOpConstant ? Integer.toUnsignedLong(in.word(3)) : 0);
            }
            case SpvOpExtInst -> {
                boolean isQuerns = quernSets.contains(in.word(3));
                if (isQuerns || clspvSets.contains(in.word(3))) reflect(in, isQuerns);
            }
            default -> {}
        }
    }

    private void reflect(Instruction in, boolean isQuerns) {
        ReflectionOp op = ReflectionOp.numbered(in.word(4), isQuerns);
        if (op == null) {
            throw in.malformed("is reflection instruction " + in.word(4) + ", which is unknown");
        }
        Entry entry = entry(in, op, 5);
        byId.put(in.word(2), entry);
        if (op == ReflectionOp.MORE_DATA && !hasData) throw in.malformed("continues no data");
        hasData |= entry.has(Field.DATA);
        if (op != ReflectionOp.ARGUMENT_INFO) entries.add(entry);
    }

    private Entry entry(Instruction in, ReflectionOp op, int first) {
        int count = in.length() - first;
        List<Field> fields = op.fields();
        boolean isOpen = fields.getLast() == Field.ARGUMENT_SIZES;
        if (count < op.required() || (count > fields.size() && !isOpen)) {
            throw in.malformed("(" + op.label() + ") cannot have " + count + " operands");
        }
        var texts = new EnumMap<Field, String>(Field.class);
        var numbers = new EnumMap<Field, Long>(Field.class);
        var sizes = new ArrayList<Long>();
        for (int i = 0; i < count; i++) {
            Field field = fields.get(Math.min(i, fields.size() - 1));
            int id = in.word(first + i);
            if (field == Field.INFO) {
                Entry info = earlier(in, id, ReflectionOp.ARGUMENT_INFO);
                texts.putAll(info.texts());
                numbers.putAll(info.numbers());
            } else if (field == Field.KERNEL && op != ReflectionOp.KERNEL && !op.isQuerns()) {
                texts.put(field, earlier(in, id, ReflectionOp.KERNEL).text(field));
            } else if (field.isText()) {
                texts.put(field, text(in, id, field));
            } else if (field == Field.ARGUMENT_SIZES) {
                sizes.add(number(in, id, field));
            } else if (field != Field.OBJECT) {
                numbers.put(field, number(in, id, field));
            }
        }
        return new Entry(op, texts, numbers, sizes);
    }

    private Entry earlier(Instruction in, int id, ReflectionOp op) {
        Entry entry = byId.get(id);
        if (entry != null && entry.op() == op) return entry;
        throw in.malformed("refers to %" + id + ", which is no earlier " + op.label());
    }

    private String text(Instruction in, int id, Field field) {
        String text = strings.get(id);
        if (text == null) throw in.malformed("has a " + field.label() + " that is not a string");
        if (field == Field.DATA && checkedData.add(text) && !isHex(text)) {
            throw in.malformed("has data that is not hexadecimal bytes");
        }
        return text;
    }

    private static boolean isHex(String text) {
        return text.length() % 2 == 0 && text.chars().allMatch(HexFormat::isHexDigit);
    }

    private long number(Instruction in, int id, Field field) {
        Long number = constants.get(id);
        if (number != null) return number;
        throw in.malformed("has a " + field.label() + " that is not a 32-bit constant");
    }
}
