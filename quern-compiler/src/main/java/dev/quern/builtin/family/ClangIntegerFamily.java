package dev.quern.builtin.family;

import static dev.quern.builtin.Row.pure;
import static dev.quern.builtin.Row.writes;
import static dev.quern.builtin.Slot.BOOL;
import static dev.quern.builtin.Slot.INT;
import static dev.quern.builtin.Slot.T;
import static dev.quern.builtin.Slot.U;
import static dev.quern.builtin.Slot.pointer;
import static dev.quern.builtin.TypeSet.UNSIGNED_INTEGERS;

import dev.quern.builtin.Family;
import dev.quern.builtin.Row;
import dev.quern.builtin.Slot;
import dev.quern.builtin.TypeSet;
import dev.quern.builtin.type.ScalarType;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/** clang's functions that count and move bits, and its arithmetic with carries. */
final class ClangIntegerFamily implements Family {
    private static final String COUNTS = "clz ctz popcount ffs parity clrsb";
    private static final String SIZED = "bswap bitreverse rotateleft rotateright";

    @Override
    public List<Row> rows(String name) {
        TypeSet unsigned = UNSIGNED_INTEGERS.scalars();
        return switch (name) {
            case "abs" -> List.of(row(TypeSet.of(ScalarType.INT), "abs(x)", T, T));
            case "labs", "llabs" -> List.of(row(TypeSet.of(ScalarType.LONG), "abs(x)", T, T));
            case "clzs", "ctzs" ->
                    List.of(row(TypeSet.of(ScalarType.USHORT), counting(stem(name)), INT, T));
            case "popcountg" -> List.of(row(unsigned, counting(stem(name)), INT, T));
            case "clzg", "ctzg" ->
                    List.of(
                            row(unsigned, counting(stem(name)), INT, T),
                            row(unsigned, "x == 0 ? y : " + counting(stem(name)), INT, T, INT));
            case "add_overflows", "sub_overflows", "mul_overflows" -> overflows(name);
            default -> {
                Row row =
                        name.startsWith("addc") || name.startsWith("subc")
                                ? carrying(name)
                                : count(name);
                yield row != null ? List.of(row) : sized(name);
            }
        };
    }

    @Override
    public List<String> names() {
        var names = new ArrayList<>(Family.words("abs labs llabs clzs ctzs clzg ctzg popcountg"));
        names.addAll(Family.words("add_overflows sub_overflows mul_overflows"));
        for (String count : Family.words(COUNTS))
            names.addAll(List.of(count, count + "l", count + "ll"));
        for (String size : List.of("b", "s", "", "l", "ll"))
            names.addAll(List.of("addc" + size, "subc" + size));
        for (String stem : Family.words(SIZED)) {
            if (!stem.equals("bswap")) names.add(stem + "8");
            names.addAll(List.of(stem + "16", stem + "32", stem + "64"));
        }
        return names;
    }

    private static String stem(String name) {
        return name.substring(0, name.length() - 1);
    }

    private static @Nullable ScalarType unsignedType(String suffix) {
        return switch (suffix) {
            case "b" -> ScalarType.UCHAR;
            case "s" -> ScalarType.USHORT;
            case "" -> ScalarType.UINT;
            case "l", "ll" -> ScalarType.ULONG;
            default -> null;
        };
    }

    private static @Nullable Row count(String name) {
        for (String count : Family.words(COUNTS)) {
            ScalarType type =
                    name.startsWith(count) ? unsignedType(name.substring(count.length())) : null;
            if (type != null && type.bytes() >= Integer.BYTES)
                return row(TypeSet.of(type), counting(count), INT, T);
        }
        return null;
    }

    private static String counting(String count) {
        return switch (count) {
            case "ffs" -> "x == 0 ? 0 : ctz(x) + 1";
            case "parity" -> "popcount(x) & 1";
            case "clrsb" -> "clz(x ^ AS(T, AS(SIGNED_T, x) >> (T_BITS - 1))) - 1";
            default -> count + "(x)";
        };
    }

    private static List<Row> sized(String name) {
        String stem = Widths.stem(name);
        int index = List.of("8", "16", "32", "64").indexOf(name.substring(stem.length()));
        if (index < 0 || !Family.words(SIZED).contains(stem) || name.equals("bswap8"))
            return List.of();
        TypeSet type = TypeSet.of(ScalarType.integer(1 << index, false));
        if (stem.equals("rotateleft")) return List.of(row(type, "rotate(x, y)", T, T, T));
        if (stem.equals("rotateright")) return List.of(row(type, "rotate(x, (T)-y)", T, T, T));
        return List.of(ClangFamily.picking(pure(type).takes(T).gives(T), "integer.cl", stem));
    }

    private static @Nullable Row carrying(String name) {
        String operation = name.substring(0, "addc".length());
        ScalarType type = unsignedType(name.substring(operation.length()));
        if (type == null) return null;
        Row row = writes(TypeSet.of(type)).inWritableSpaces().takes(T, T, T, pointer(T)).gives(T);
        return ClangFamily.picking(row, "integer.cl", operation);
    }

    /**
     * For the checker: whether the exact result for two operands differs from a third number. The
     * three have one size, and any signs.
     */
    private static List<Row> overflows(String name) {
        var rows = new ArrayList<Row>();
        for (ScalarType result :
                List.of(ScalarType.INT, ScalarType.UINT, ScalarType.LONG, ScalarType.ULONG)) {
            TypeSet operands = TypeSet.of(result.toSigned(), result.toUnsigned());
            Row row = pure(operands).and(operands).takes(T, U, Slot.type(result)).gives(BOOL);
            ClangFamily.picking(row, "overflow.cl", name);
            rows.add(row.with("WRAPPED", result).internal());
        }
        return rows;
    }

    private static Row row(TypeSet types, String expression, Slot result, Slot... parameters) {
        return pure(types).takes(parameters).gives(result).returns(expression);
    }
}
