package dev.quern.builtin.family;

import static dev.quern.builtin.Row.pure;
import static dev.quern.builtin.Slot.INT;
import static dev.quern.builtin.Slot.T;
import static dev.quern.builtin.Slot.U;
import static dev.quern.builtin.Slot.UINT;
import static dev.quern.builtin.TypeSet.INTEGERS;

import dev.quern.builtin.Family;
import dev.quern.builtin.Row;
import dev.quern.builtin.Slot;
import dev.quern.builtin.TypeSet;
import dev.quern.builtin.type.ScalarType;

import java.util.ArrayList;
import java.util.List;

/** Bit fields, and Khronos's and Arm's dot products of small integers. */
public final class IntegerExtensionFamily implements Family {
    /** Whether each operand of a dot product is signed or unsigned. */
    private static final List<String> SIGNS = List.of("uu", "ss", "us", "su");

    /** How a dot product is added to a third operand. */
    private enum Total {
        NONE,
        WRAPPING,
        SATURATING
    }

    @Override
    public List<Row> rows(String name) {
        return switch (name) {
            case "bitfield_insert" -> bits(T, T, T, UINT, UINT);
            case "bitfield_extract_signed" -> bits(T.signed(), T, UINT, UINT);
            case "bitfield_extract_unsigned" -> bits(T.unsigned(), T, UINT, UINT);
            case "bit_reverse" -> bits(T, T);
            case "arm_dot" -> armDots("int8", Total.NONE);
            case "arm_dot_acc" -> {
                List<Row> rows = armDots("accumulate_int8", Total.WRAPPING);
                rows.addAll(armDots("accumulate_int16", Total.WRAPPING));
                yield rows;
            }
            case "arm_dot_acc_sat" -> armDots("accumulate_saturate_int8", Total.SATURATING);
            default -> name.startsWith("dot") ? dots(name) : List.of();
        };
    }

    @Override
    public List<String> names() {
        var names =
                new ArrayList<>(
                        Family.words(
                                "bitfield_insert bitfield_extract_signed bitfield_extract_unsigned bit_reverse dot_acc_sat"));
        names.addAll(Family.words("arm_dot arm_dot_acc arm_dot_acc_sat"));
        for (String signs : SIGNS) {
            names.add("dot" + packedSuffix(signs));
            names.add("dot_acc_sat" + packedSuffix(signs));
        }
        return names;
    }

    private static List<Row> bits(Slot result, Slot... parameters) {
        Row row = pure(INTEGERS).takes(parameters).gives(result).needs("cl_khr_extended_bit_ops");
        return List.of(row.definedIn("integer/bit_field.cl"));
    }

    private static List<Row> dots(String name) {
        boolean accumulates = name.startsWith("dot_acc_sat");
        String suffix = name.substring(accumulates ? "dot_acc_sat".length() : "dot".length());
        var rows = new ArrayList<Row>();
        for (String signs : SIGNS) {
            if (!suffix.isEmpty() && !suffix.equals(packedSuffix(signs))) continue;
            Total total = accumulates ? Total.SATURATING : Total.NONE;
            rows.add(dot(signs, 4, !suffix.isEmpty(), total).needs("cl_khr_integer_dot_product"));
        }
        return rows;
    }

    private static String packedSuffix(String signs) {
        return "_4x8packed_" + signs + (signs.equals("uu") ? "_uint" : "_int");
    }

    private static List<Row> armDots(String extension, Total total) {
        var rows = new ArrayList<Row>();
        for (String signs : List.of("uu", "ss")) {
            Row row = dot(signs, extension.endsWith("int16") ? 2 : 4, false, total);
            rows.add(row.needs("cl_arm_integer_dot_product_" + extension));
        }
        return rows;
    }

    private static Row dot(String signs, int lanes, boolean packed, Total total) {
        Slot result = signs.equals("uu") ? UINT : INT;
        Slot p = packed ? UINT : T;
        Slot q = packed ? UINT : U;
        Row row = pure(word(signs.charAt(0), lanes)).and(word(signs.charAt(1), lanes));
        return (total == Total.NONE ? row.takes(p, q) : row.takes(p, q, result))
                .gives(result)
                .definedIn("integer/dot.cl")
                .with("IS_PACKED", packed)
                .with("TOTAL_IS_" + total, "1");
    }

    /** The vector of 32 bits that has this many lanes. */
    private static TypeSet word(char sign, int lanes) {
        return TypeSet.of(ScalarType.integer(Integer.BYTES / lanes, sign == 's')).widths(lanes);
    }
}
