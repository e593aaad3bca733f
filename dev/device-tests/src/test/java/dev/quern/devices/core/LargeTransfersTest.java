package dev.quern.devices.core;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.quern.runtime.core.MemoryView;
import dev.quern.runtime.core.Transfer;

import org.junit.jupiter.api.Test;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Random;

/** Transfers that {@code cpu} shares among its threads. */
class LargeTransfersTest {
    private static final int INTS = 1_500_001;

    private final int[] model = new Random(1).ints(INTS).toArray();

    @Test
    void aFillKeepsItsPatternAcrossParts() {
        try (var rig = new Rig("cpu:threads=3")) {
            MemoryView view = rig.ints(model);
            int[] pattern = {1, 2, 3};
            int length = (INTS - 10) / 3 * 3;
            rig.queue.run(Transfer.fill(view, 4, 4L * length, MemorySegment.ofArray(pattern)));
            for (int i = 0; i < length; i++) model[1 + i] = pattern[i % 3];
            assertArrayEquals(model, rig.read(view));
        }
    }

    @Test
    void copiesMayOverlap() {
        try (var rig = new Rig("cpu:threads=3")) {
            MemoryView view = rig.ints(model);
            int[][] moves = {
                {0, 800_000, 700_001}, {0, 7, INTS - 7}, {9, 0, INTS - 9}, {5, 5, INTS - 5}
            };
            for (int[] move : moves) {
                rig.queue.run(Transfer.copy(view, 4L * move[0], view, 4L * move[1], 4L * move[2]));
                System.arraycopy(model, move[0], model, move[1], move[2]);
                assertArrayEquals(model, rig.read(view));
            }
        }
    }

    @Test
    void aConfinedSegmentStaysWithItsThread() {
        try (var rig = new Rig("cpu:threads=3");
                var arena = Arena.ofConfined()) {
            MemorySegment host = arena.allocate(ValueLayout.JAVA_INT, INTS);
            rig.queue.run(Transfer.read(rig.ints(model), 0, host));
            assertArrayEquals(model, host.toArray(ValueLayout.JAVA_INT));
        }
    }
}
