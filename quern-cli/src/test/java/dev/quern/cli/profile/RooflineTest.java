package dev.quern.cli.profile;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.quern.back.simd.plan.Arithmetic;
import dev.quern.cli.profile.Roofline.Limit;
import dev.quern.cli.profile.Roofline.Rate;

import org.junit.jupiter.api.Test;

import java.util.EnumMap;

class RooflineTest {
    /** A second's launch where every peak is 100. The kinds of operation are in their order. */
    private static Limit limitOf(long bytes, long... operations) {
        var kinds = new EnumMap<Arithmetic, Rate>(Arithmetic.class);
        for (Arithmetic kind : Arithmetic.values()) {
            if (kinds.size() < operations.length) kinds.put(kind, rate(operations[kinds.size()]));
        }
        return new Roofline(1, bytes, rate(bytes), kinds).limit();
    }

    private static Rate rate(long count) {
        return new Rate("", "", count, (double) count, 100);
    }

    @Test
    void theLimitIsTheNearerPeakIfHalfOfItIsReached() {
        assertEquals(Limit.BANDWIDTH, limitOf(80, 60));
        assertEquals(Limit.ARITHMETIC, limitOf(60, 80));
        assertEquals(Limit.NEITHER, limitOf(40, 40));
        assertEquals(Limit.NEITHER, limitOf(0));
    }

    @Test
    void kindsOfArithmeticAddUp() {
        assertEquals(Limit.ARITHMETIC, limitOf(10, 30, 30));
    }

    @Test
    void divisionsRunBesideTheRest() {
        assertEquals(Limit.NEITHER, limitOf(10, 30, 0, 30));
        assertEquals(Limit.ARITHMETIC, limitOf(10, 0, 0, 30, 30));
    }
}
