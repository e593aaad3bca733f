package dev.quern.cli.profile;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.quern.cli.profile.Roofline.Limit;
import dev.quern.cli.profile.Roofline.Rate;

import org.junit.jupiter.api.Test;

import java.util.Arrays;

class RooflineTest {
    /** A launch of one second, on a machine whose every peak is 100. */
    private static Limit limitOf(long bytes, long... operations) {
        return new Roofline(
                        1,
                        bytes,
                        rate(bytes),
                        Arrays.stream(operations).mapToObj(RooflineTest::rate).toList())
                .limit();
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
}
