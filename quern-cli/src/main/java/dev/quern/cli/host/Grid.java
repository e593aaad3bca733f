package dev.quern.cli.host;

import dev.quern.runtime.Range;

import java.util.Arrays;
import java.util.List;

/**
 * The work-items of a launch.
 *
 * @param local the size of a work-group, or empty to leave it to the host
 * @param offset the first global id, or empty for zero
 */
public record Grid(List<Long> global, List<Long> local, List<Long> offset) {
    public static Grid of(long... global) {
        return new Grid(Arrays.stream(global).boxed().toList(), List.of(), List.of());
    }

    public Grid inGroupsOf(long... sizes) {
        return new Grid(global, Arrays.stream(sizes).boxed().toList(), offset);
    }

    public Range toRange() {
        Range range = Range.of(array(global));
        if (!local.isEmpty()) range = range.withLocal(array(local));
        return offset.isEmpty() ? range : range.withOffset(array(offset));
    }

    /** The sizes of one of the three lists, as an array. */
    public static long[] array(List<Long> sizes) {
        return sizes.stream().mapToLong(Long::longValue).toArray();
    }
}
