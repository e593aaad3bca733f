package dev.quern.vulkan;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.runtime.spi.Argument;
import dev.quern.runtime.spi.Cancellation;
import dev.quern.runtime.spi.Launch;
import dev.quern.runtime.spi.NdRange;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Slices on models of a GPU, which runs so many work-items at once, each for a fixed time. */
class SlicesTest {
    private static final long MILLISECOND = 1_000_000;

    /** The times of the slices of one launch. */
    private static List<Long> launch(Pace pace, long items, long width, long itemNanos) {
        var times = new ArrayList<Long>();
        for (long left = items; left > 0; ) {
            long slice = Math.min(left, pace.sliceItems());
            times.add(5_000 + Math.ceilDiv(slice, width) * itemNanos);
            pace.took(slice, times.getLast());
            left -= slice;
        }
        return times;
    }

    @ParameterizedTest
    @CsvSource({
        "1000000000, 256, 10000",
        "1000000000, 200000, 1000000",
        "20000000, 200000, 100000000",
        "1000000, 512, 30000000"
    })
    void slicesAreShortAndKeepTheDeviceBusy(long items, long width, long itemNanos) {
        List<Long> times = launch(new Pace(false), items, width, itemNanos);
        assertTrue(Collections.max(times) < 500 * MILLISECOND, times::toString);
        long total = times.stream().mapToLong(time -> time).sum();
        assertTrue(total < 1.3 * items / width * itemNanos, times::toString);
    }

    @Test
    void aShortLaunchIsWholeFromItsSecondTimeOn() {
        var pace = new Pace(false);
        assertTrue(launch(pace, 10_000_000, 100_000, 1_000).size() > 1);
        assertEquals(1, launch(pace, 10_000_000, 100_000, 1_000).size());
        assertEquals(105_000, pace.expectedNanos(10_000_000));
    }

    @Test
    void workItemsThatMayWaitForEachOtherStayTogether() {
        assertEquals(1, launch(new Pace(true), 300_000, 300_000, 900 * MILLISECOND).size());
    }

    @Test
    void aFarLargerCountIsAnotherKindOfLaunch() {
        assertEquals(kind(1000, true), kind(1001, true));
        assertEquals(kind(Float.floatToIntBits(0.5f), true), kind(Float.floatToIntBits(-9), true));
        assertNotEquals(kind(1000, true), kind(4000, true));
        assertEquals(kind(1000, false), kind(4000, false));
    }

    private static long kind(int value, boolean mayLoop) {
        byte[] bytes = MemorySegment.ofArray(new int[] {value}).toArray(ValueLayout.JAVA_BYTE);
        return Pace.kindOf(
                new Launch(
                        NdRange.of(64),
                        List.of(new Argument.Bytes(bytes)),
                        null,
                        new Cancellation(),
                        false,
                        Runnable::run,
                        null,
                        null),
                mayLoop);
    }
}
