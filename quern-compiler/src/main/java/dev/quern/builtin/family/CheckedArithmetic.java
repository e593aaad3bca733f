package dev.quern.builtin.family;

import dev.quern.builtin.type.ScalarType;
import dev.quern.ir.Op;

import org.jspecify.annotations.Nullable;

import java.util.List;

/**
 * What a name such as {@code __builtin_umull_overflow} says.
 *
 * @param type that of the operands and the result, or null if each may be any integer
 */
public record CheckedArithmetic(Op op, @Nullable ScalarType type) {
    private static final String SUFFIX = "_overflow";

    public static @Nullable CheckedArithmetic named(String name) {
        if (!name.startsWith(ClangFamily.PREFIX) || !name.endsWith(SUFFIX)) return null;
        for (Op op : List.of(Op.ADD, Op.SUB, Op.MUL)) {
            if (name.equals(ClangFamily.PREFIX + op.text() + SUFFIX))
                return new CheckedArithmetic(op, null);
            for (String sign : List.of("s", "u")) {
                for (String size : List.of("", "l", "ll")) {
                    if (!name.equals(ClangFamily.PREFIX + sign + op.text() + size + SUFFIX))
                        continue;
                    int bytes = size.isEmpty() ? Integer.BYTES : Long.BYTES;
                    return new CheckedArithmetic(op, ScalarType.integer(bytes, sign.equals("s")));
                }
            }
        }
        return null;
    }

    /** The internal builtin that tells whether a wrapped result differs from the exact one. */
    public String test() {
        return ClangFamily.PREFIX + op.text() + "_overflows";
    }
}
