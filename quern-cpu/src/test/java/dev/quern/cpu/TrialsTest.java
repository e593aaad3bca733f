package dev.quern.cpu;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.Program;
import dev.quern.runtime.Range;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongBinaryOperator;

/** Choosing between lane counts by the times of launches. */
class TrialsTest {
    private static final long MILLISECOND = 1_000_000;

    /**
     * The lanes of each launch until the search ends, given a time for its lanes and its number.
     */
    private static List<Integer> search(Trials trials, LongBinaryOperator nanos) {
        var launches = new ArrayList<Integer>();
        while (!trials.isOver()) {
            int lanes = trials.next();
            trials.record(lanes, nanos.applyAsLong(lanes, launches.size()), 1000);
            launches.add(lanes);
        }
        return launches;
    }

    @Test
    void eachRivalWaitsUntilItsCompilationIsPaidFor() {
        var trials = new Trials(16, List.of(32, 8), 4 * MILLISECOND);
        List<Integer> launches = search(trials, (lanes, _) -> 32 * MILLISECOND / lanes);
        assertEquals(
                List.of(
                        16, 16, 16, 32, 32, 16, 16, 32, 32, 16, 32, 32, 32, 32, 32, 8, 8, 32, 32, 8,
                        8, 32),
                launches);
        assertEquals(32, trials.next());
    }

    @Test
    void neitherAlternationNorATrendNorOneLuckyLaunchDecides() {
        for (LongBinaryOperator nanos :
                List.<LongBinaryOperator>of(
                        (_, launch) -> MILLISECOND * (1 + launch % 2),
                        (_, launch) -> MILLISECOND * (30 - launch),
                        (_, launch) -> launch == 5 ? MILLISECOND / 2 : MILLISECOND)) {
            var trials = new Trials(16, List.of(32), 4 * MILLISECOND);
            search(trials, nanos);
            assertEquals(16, trials.next());
        }
    }

    @Test
    void shortLaunchesStartNoTrial() {
        var trials = new Trials(16, List.of(32), 4 * MILLISECOND);
        for (int i = 0; i < 10_000; i++) {
            assertEquals(16, trials.next());
            assertFalse(trials.record(16, 10_000, 1000));
        }
        trials.reject(32);
        assertTrue(trials.isOver());
    }

    /**
     * Memory limits this kernel at any width. Each compilation leaves a remark, which shows that a
     * rival has come.
     */
    @Test
    @Timeout(60)
    void aKernelKeepsItsResultsWhileItsLanesChange() {
        String source =
                """
                kernel void k(global float *out) {
                    out[get_global_id(0)] += get_global_id(0) * 0.1f;
                }
                """;
        try (Device device = Device.open("cpu:cache=0")) {
            Program program = device.build(source, "--remarks");
            Kernel kernel = program.kernel("k");
            Range range = Range.of(1 << 20);
            Buffer out = device.allocate(4 << 20);
            kernel.run(range, out);
            float[] expected = out.toFloatArray();
            int remarks = program.diagnostics().size();
            while (program.diagnostics().size() == remarks) kernel.run(range, out);
            for (int i = 0; i < 10; i++) {
                out.fill(0);
                kernel.run(range, out);
                assertArrayEquals(expected, out.toFloatArray());
            }
        }
    }
}
