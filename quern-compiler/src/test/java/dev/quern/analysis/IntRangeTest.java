package dev.quern.analysis;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.eval.Arithmetic;
import dev.quern.ir.Comparison;
import dev.quern.ir.Op;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.util.EnumSet;
import java.util.List;
import java.util.Random;

class IntRangeTest {
    private static final int ROUNDS = Integer.getInteger("rounds", 4000);

    /** A range, and one integer that is in it. */
    private record Sample(IntRange range, long value) {}

    static boolean contains(IntRange range, long value) {
        long signed = Arithmetic.signed(range.bits(), value);
        return range.min() <= signed
                && signed <= range.max()
                && Long.compareUnsigned(range.umin(), value) <= 0
                && Long.compareUnsigned(value, range.umax()) <= 0
                && (value & ~range.possibleOnes()) == 0;
    }

    /** An integer that is often near zero, a power of two or a limit of the type. */
    static long interesting(Random random, int bits) {
        long value =
                switch (random.nextInt(5)) {
                    case 0 -> random.nextInt(20);
                    case 1 -> (1L << random.nextInt(bits)) + random.nextInt(-2, 3);
                    case 2 -> (1L << (bits - 1)) + random.nextInt(-4, 5);
                    case 3 -> random.nextLong() >>> random.nextInt(64);
                    default -> (long) random.nextInt(8) << random.nextInt(bits);
                };
        return (random.nextInt(4) == 0 ? -value : value) & Arithmetic.mask(bits);
    }

    private static Sample sample(Random random, int bits) {
        long value = interesting(random, bits);
        IntRange range = IntRange.constant(bits, value);
        for (int i = random.nextInt(3); i > 0; i--) {
            long other =
                    random.nextBoolean()
                            ? interesting(random, bits)
                            : value + random.nextInt(-8, 9);
            range = range.union(IntRange.constant(bits, other));
        }
        return checked(range, value, "union");
    }

    private static Sample checked(IntRange range, long value, Object... origin) {
        assertTrue(contains(range, value), () -> value + " not in " + range + List.of(origin));
        return new Sample(range, value);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 8, 16, 32, 64})
    void everyResultOfTheInterpreterIsInRange(int bits) {
        var random = new Random(bits);
        for (int round = 0; round < ROUNDS; round++) {
            Sample x = sample(random, bits);
            Sample y = sample(random, bits);
            for (Op op : EnumSet.range(Op.ADD, Op.CTPOP)) {
                long result = Arithmetic.apply(op, bits, x.value, y.value, 0);
                Sample z = checked(x.range.apply(op, y.range), result, op, x, y);
                if (random.nextInt(12) == 0) x = z;
            }
            for (Comparison relation : EnumSet.range(Comparison.EQ, Comparison.UGE)) {
                if (Arithmetic.compare(relation, bits, x.value, y.value))
                    checked(x.range.where(relation, y.range), x.value, relation, x, y);
            }
            for (int to : new int[] {1, 8, 32, 64}) {
                for (Op op : to < bits ? List.of(Op.TRUNC) : List.of(Op.ZEXT, Op.SEXT))
                    checked(x.range.cast(op, to), Arithmetic.cast(op, bits, to, x.value), op, x);
            }
        }
    }

    @Test
    void aSumThatWrapsOneWayKeepsItsBoundsTheOtherWay() {
        IntRange sum = IntRange.between(8, 100, 120).apply(Op.ADD, IntRange.between(8, 10, 20));
        assertEquals(List.of(-128L, 110L, 140L), List.of(sum.min(), sum.umin(), sum.umax()));
    }

    @Test
    void knownBitsTightenBounds() {
        IntRange small = IntRange.aligned(32, 4).where(Comparison.ULT, IntRange.constant(32, 100));
        assertEquals(new IntRange(32, 0, 96, 0, 96, 0x70), small);
    }
}
