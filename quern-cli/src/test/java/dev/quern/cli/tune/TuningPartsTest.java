package dev.quern.cli.tune;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.abi.DataLayout;
import dev.quern.abi.ScalarType;
import dev.quern.cli.data.BufferData;
import dev.quern.options.BuildOptions;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

class TuningPartsTest {
    private static Space space(String options) {
        return new Space(BuildOptions.parse(options));
    }

    /** Searches to the end, with the time of each point given by its distance from a goal. */
    private static List<List<Integer>> order(Space space, List<Integer> goal) {
        var search = new Search(space);
        var trials = new ArrayList<Trial>();
        for (Combination next = search.next(trials); next != null; next = search.next(trials)) {
            long distance = 1;
            for (int i = 0; i < goal.size(); i++)
                distance += Math.abs(goal.get(i) - next.point().get(i));
            Times times = Times.of(List.of(Duration.ofMillis(distance)));
            trials.add(
                    distance == 3 && goal.size() == 1
                            ? new Trial.Dropped(next, Trial.Cause.BUILD, "")
                            : new Trial.Timed(next, new Sizes(next, null, Map.of()), times));
        }
        return trials.stream().map(trial -> trial.combination().point()).toList();
    }

    @Test
    void theSearchClimbsEarlyAndMissesNothing() {
        List<List<Integer>> order = order(space("-DA=1..8 -DB=1..8 -DC=1..8"), List.of(5, 2, 6));
        assertEquals(List.of(0, 0, 0, 0), order.getFirst());
        assertEquals(512, order.size());
        assertEquals(512, Set.copyOf(order).size());
        assertTrue(order.indexOf(List.of(5, 2, 6, 0)) < 50);
        assertEquals(
                24, order(space("-DA=1..8 -DB=1..3"), List.of(5)).size(), "past dropped ones too");
    }

    @Test
    void onlyBareCommasPartValues() {
        assertEquals(
                List.of("(int2)(1,2)", "{3,4}", "\"a,b\"", "5,6"),
                Formula.split("(int2)(1,2),{3,4},\"a,b\",5\\,6"));
        assertEquals(3, space("-DA=1,2 -DA=3..5").size(), "the later option counts");
        assertEquals(List.of(), space("-DA=unset,1").first().options().macros());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"8,16|1|2", "8,16|2|1", "8x8,16x4,auto|2|3", "1..4|1|4"})
    void commasInALocalSizeFollowTheDimensions(String text, int dimensions, int count) {
        assertEquals(count, space("").withLocals(List.of(text), () -> dimensions).size());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "2+3*n|32",
                "n-3-2|5",
                "n/4%3|2",
                "up(n,4)|12",
                "min(n,max(0x3,-n))|3",
                "(1+n)*2u|22"
            })
    void formulasFollowC(String text, long value) {
        assertEquals(value, Formula.evaluate(text, _ -> 10));
    }

    private static boolean agree(float[] actual, float... expected) {
        var type = new DataLayout.Numeric(ScalarType.FLOAT, 1);
        return new Comparison(null)
                        .difference(
                                "x",
                                BufferData.of(type, MemorySegment.ofArray(actual)),
                                BufferData.of(type, MemorySegment.ofArray(expected)))
                == null;
    }

    @Test
    void floatsAreJudgedAtTheirBuffersScale() {
        assertTrue(
                agree(new float[] {9, 9, 9, 9, 9, 1e-5f}, 9, 9, 9, 9, 9, 0), "a sum that cancels");
        assertFalse(agree(new float[] {1e-9f, 3e-9f}, 1e-9f, 2e-9f), "small values still count");
        assertFalse(
                agree(new float[] {Float.MAX_VALUE, 5}, Float.MAX_VALUE, 0),
                "markers hide nothing");
        assertTrue(agree(new float[] {Float.NaN, 1.00001f}, Float.NaN, 1));
        assertFalse(agree(new float[] {Float.NaN}, 1));
    }
}
