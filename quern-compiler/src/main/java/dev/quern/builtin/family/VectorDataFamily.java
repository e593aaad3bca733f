package dev.quern.builtin.family;

import static dev.quern.builtin.Row.reads;
import static dev.quern.builtin.Row.writes;
import static dev.quern.builtin.Slot.S;
import static dev.quern.builtin.Slot.SIZE;
import static dev.quern.builtin.Slot.T;
import static dev.quern.builtin.Slot.constPointer;
import static dev.quern.builtin.Slot.pointer;
import static dev.quern.builtin.Slot.type;
import static dev.quern.builtin.TypeSet.NUMBERS;

import dev.quern.builtin.Emitter;
import dev.quern.builtin.Family;
import dev.quern.builtin.IrTypes;
import dev.quern.builtin.Overload;
import dev.quern.builtin.Row;
import dev.quern.builtin.Slot;
import dev.quern.builtin.TypeSet;
import dev.quern.builtin.type.PointerType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.ir.Builder;
import dev.quern.ir.Flags;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** {@code vload} and {@code vstore}, with their forms for data stored as half. */
public final class VectorDataFamily implements Family {
    /** clspv's loads of halves that are packed into {@code uint}s. */
    private static final String FROM_WORDS = "__clspv_vloada_half";

    @Override
    public List<Row> rows(String name) {
        if (name.equals(FROM_WORDS + 2)) return loadFromWords(2);
        if (name.equals(FROM_WORDS + 4)) return loadFromWords(4);
        if (!name.startsWith("vload") && !name.startsWith("vstore")) return List.of();
        Rounding rounding = Rounding.endingOf(name);
        String stem = Widths.stem(rounding.strip(name));
        int lanes = Widths.lanes(rounding.strip(name));
        boolean rounds = stem.equals("vstore_half") || stem.equals("vstorea_half");
        if (lanes == 0 || (rounding != Rounding.DEFAULT && !rounds)) return List.of();
        var access = new Access(lanes, stem.endsWith("a_half"), rounding);
        Slot half = type(ScalarType.HALF);
        return switch (stem) {
            case "vload" -> lanes == 1 ? List.of() : load(NUMBERS, S, access);
            case "vstore" -> lanes == 1 ? List.of() : store(NUMBERS, S, access);
            case "vload_half", "vloada_half" -> load(TypeSet.of(ScalarType.FLOAT), half, access);
            case "vstore_half", "vstorea_half" ->
                    store(TypeSet.of(ScalarType.FLOAT, ScalarType.DOUBLE), half, access);
            default -> List.of();
        };
    }

    @Override
    public List<String> names() {
        var names = new ArrayList<>(List.of(FROM_WORDS + 2, FROM_WORDS + 4));
        for (String width : Widths.SUFFIXES) {
            if (!width.isEmpty()) names.addAll(List.of("vload" + width, "vstore" + width));
            names.addAll(List.of("vload_half" + width, "vloada_half" + width));
            for (Rounding rounding : Rounding.values()) {
                names.add("vstore_half" + width + rounding.suffix);
                names.add("vstorea_half" + width + rounding.suffix);
            }
        }
        return names;
    }

    private static List<Row> load(TypeSet types, Slot stored, Access access) {
        return List.of(
                reads(types.widths(access.lanes))
                        .inAllSpaces()
                        .takes(SIZE, constPointer(stored))
                        .gives(T)
                        .emits(access));
    }

    private static List<Row> loadFromWords(int lanes) {
        return List.of(
                reads(TypeSet.of(ScalarType.FLOAT).widths(lanes))
                        .inAllSpaces()
                        .takes(SIZE, constPointer(Slot.UINT.widened(lanes / 2)))
                        .gives(T)
                        .definedIn("memory/half_words.cl"));
    }

    private static List<Row> store(TypeSet types, Slot stored, Access access) {
        return List.of(
                writes(types.widths(access.lanes))
                        .inWritableSpaces()
                        .takes(T, SIZE, pointer(stored))
                        .emits(access));
    }

    /**
     * A load or store whose last two arguments are an offset and a pointer.
     *
     * @param aligned whether the data is laid out as an array of vectors, not of scalars
     */
    private record Access(int lanes, boolean aligned, Rounding rounding) implements Emitter {
        @Override
        public Value emit(Builder builder, Overload overload, Value[] arguments) {
            var pointer = (PointerType) overload.parameters().getLast();
            ScalarType stored = Objects.requireNonNull(pointer.target().scalar());
            ScalarType held = overload.scalar();
            int stride = stored.bytes() * (aligned && lanes == 3 ? 4 : lanes);
            int alignment = aligned ? stride : stored.bytes();
            Inst offset = builder.op(Op.MUL, arguments[arguments.length - 2], stride);
            // As for a subscript: bounds checks recognise a scaled index by this flag.
            offset.setFlags(Flags.NO_SIGNED_WRAP);
            Value address = builder.ptrAdd(arguments[arguments.length - 1], offset);
            var conversion = new ConversionBuilder(builder, false, rounding);
            if (overload.result().isVoid()) {
                return builder.store(
                        address, conversion.convert(arguments[0], held, stored), alignment);
            }
            Value data = builder.load(IrTypes.of(stored.withLanes(lanes)), address, alignment);
            return conversion.convert(data, stored, held);
        }
    }
}
