package dev.quern.vulkan;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.runtime.spi.NdRange;

import org.junit.jupiter.api.Test;

import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;

class DispatchesTest {
    @Test
    void boxesCoverEachWorkItemOnceWithinTheLimits() {
        var random = new Random(1);
        for (int trial = 0; trial < 500; trial++) {
            NdRange range =
                    NdRange.of(random.longs(3, 1, 14).toArray())
                            .withLocal(random.longs(3, 1, 5).toArray());
            int[] maxGroups = random.ints(3, 1, 6).toArray();
            var dispatches = new Dispatches(range, false, maxGroups);
            var seen = new HashSet<List<Long>>();
            while (dispatches.hasNext()) {
                long maxItems = random.nextLong(1, 300);
                Dispatches.Box box = dispatches.next(maxItems);
                assertTrue(box.items() <= Math.max(maxItems, box.groupItems()));
                for (int d = 0; d < 3; d++) assertTrue(box.groups()[d] <= maxGroups[d]);
                for (long x : ids(range, box, 0)) {
                    for (long y : ids(range, box, 1)) {
                        for (long z : ids(range, box, 2)) assertTrue(seen.add(List.of(x, y, z)));
                    }
                }
            }
            assertEquals(range.size(), seen.size(), range::toString);
        }
    }

    private static long[] ids(NdRange range, Dispatches.Box box, int d) {
        long first = box.first()[d] * range.local(d);
        long end = first + box.groups()[d] * box.local()[d];
        assertTrue(end <= range.global(d));
        return LongStream.range(first, end).toArray();
    }

    @Test
    void overhangingGroupsNeedOneDispatch() {
        List<Dispatches.Box> boxes = Dispatches.regions(NdRange.of(100, 9).withLocal(16, 8), true);
        assertEquals(1, boxes.size());
        assertArrayEquals(new long[] {7, 2, 1}, boxes.getFirst().groups());
        assertArrayEquals(new int[] {16, 8, 1}, boxes.getFirst().local());
    }
}
