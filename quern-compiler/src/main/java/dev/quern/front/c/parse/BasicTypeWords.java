package dev.quern.front.c.parse;

import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.builtin.type.SpecialType;
import dev.quern.source.Diagnostics;
import dev.quern.source.Span;

/** Collects keywords such as {@code unsigned} and {@code long}, which combine in any order. */
final class BasicTypeWords {
    private Keyword base = Keyword.NONE;
    private Keyword sign = Keyword.NONE;
    private int shorts;
    private int longs;
    private boolean clash;

    void add(Keyword word) {
        switch (word) {
            case SHORT -> shorts++;
            case LONG -> longs++;
            case SIGNED, UNSIGNED -> {
                clash |= sign != Keyword.NONE && sign != word;
                sign = word;
            }
            default -> {
                clash |= base != Keyword.NONE;
                base = word;
            }
        }
    }

    boolean isEmpty() {
        return base == Keyword.NONE && sign == Keyword.NONE && shorts + longs == 0;
    }

    /** The type that the words spell, or the error type after a report. */
    CType resolve(Span span, Diagnostics diagnostics) {
        if (longs > 0 && base == Keyword.DOUBLE) {
            diagnostics.error(span, "'long double' is reserved in OpenCL C");
            return SpecialType.ERROR;
        }
        if (!isValid()) {
            diagnostics.error(span, "these keywords do not combine into a type");
            return SpecialType.ERROR;
        }
        boolean signed = sign != Keyword.UNSIGNED;
        return switch (base) {
            case VOID -> SpecialType.VOID;
            case BOOL -> ScalarType.BOOL;
            case HALF -> ScalarType.HALF;
            case FLOAT -> ScalarType.FLOAT;
            case DOUBLE -> ScalarType.DOUBLE;
            case CHAR -> ScalarType.integer(1, signed);
            default -> ScalarType.integer(shorts > 0 ? 2 : longs > 0 ? 8 : 4, signed);
        };
    }

    private boolean isValid() {
        if (clash || longs > 2 || (shorts > 0 && longs > 0)) return false;
        if (base == Keyword.NONE || base == Keyword.INT) return true;
        return shorts + longs == 0 && (sign == Keyword.NONE || base == Keyword.CHAR);
    }
}
