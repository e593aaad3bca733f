package dev.quern.builtin.library;

import dev.quern.builtin.type.ScalarType;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/** OpenCL's integers as unbounded ones. */
final class Integers {
    private Integers() {}

    /** The number that the low bits of a long stand for. */
    static BigInteger value(ScalarType type, long bits) {
        int spare = Long.SIZE - type.bits();
        if (type.isSigned()) return BigInteger.valueOf(bits << spare >> spare);
        return new BigInteger(Long.toUnsignedString(bits << spare >>> spare));
    }

    static BigInteger clamp(ScalarType type, BigInteger value) {
        long least = type.isSigned() ? 1L << (type.bits() - 1) : 0;
        return value.max(value(type, least)).min(value(type, ~least));
    }

    /** Numbers around the limits of each integer type and the precision of each float type. */
    static List<Long> edges(ScalarType type) {
        var edges = new ArrayList<Long>();
        for (int power : new int[] {0, 7, 8, 11, 15, 16, 24, 25, 31, 32, 53, 54, 63}) {
            if (power >= type.bits()) break;
            for (long offset : new long[] {-1, 0, 1, 3}) {
                edges.addAll(List.of((1L << power) + offset, -(1L << power) - offset));
            }
        }
        return edges;
    }
}
