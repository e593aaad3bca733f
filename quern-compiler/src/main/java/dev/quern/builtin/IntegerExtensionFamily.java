package dev.quern.builtin;

import static dev.quern.builtin.Row.pure;
import static dev.quern.builtin.Slot.INT;
import static dev.quern.builtin.Slot.T;
import static dev.quern.builtin.Slot.U;
import static dev.quern.builtin.Slot.UINT;
import static dev.quern.builtin.TypeSet.INTEGERS;

import dev.quern.front.type.ScalarType;

import java.util.ArrayList;
import java.util.List;

/** Bit fields, and dot products of four bytes. */
final class IntegerExtensionFamily implements Family {
    /** Whether each operand of a dot product is signed or unsigned. */
    private static final List<String> SIGNS = List.of("uu", "ss", "us", "su");

    @Override
    public List<Row> rows(String name) {
        return switch (name) {
            case "bitfield_insert" -> bits(T, T, T, UINT, UINT);
            case "bitfield_extract_signed" -> bits(T.signed(), T, UINT, UINT);
            case "bitfield_extract_unsigned" -> bits(T.unsigned(), T, UINT, UINT);
            case "bit_reverse" -> bits(T, T);
            default -> name.startsWith("dot") ? dots(name) : List.of();
        };
    }

    @Override
    public List<String> names() {
        var names =
                new ArrayList<>(
                        Family.words(
                                "bitfield_insert bitfield_extract_signed bitfield_extract_unsigned bit_reverse dot_acc_sat"));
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
            if (suffix.isEmpty() || suffix.equals(packedSuffix(signs)))
                rows.add(dot(signs, !suffix.isEmpty(), accumulates));
        }
        return rows;
    }

    private static String packedSuffix(String signs) {
        return "_4x8packed_" + signs + (signs.equals("uu") ? "_uint" : "_int");
    }

    private static Row dot(String signs, boolean packed, boolean accumulates) {
        Slot result = signs.equals("uu") ? UINT : INT;
        Slot p = packed ? UINT : T;
        Slot q = packed ? UINT : U;
        Row row = pure(bytes(signs.charAt(0))).and(bytes(signs.charAt(1))).gives(result);
        return (accumulates ? row.takes(p, q, result) : row.takes(p, q))
                .needs("cl_khr_integer_dot_product")
                .definedIn("integer/dot.cl")
                .with("IS_PACKED", packed ? "1" : "0")
                .with("ACCUMULATES", accumulates ? "1" : "0");
    }

    private static TypeSet bytes(char sign) {
        return TypeSet.of(sign == 's' ? ScalarType.CHAR : ScalarType.UCHAR).widths(4);
    }
}
