package dev.quern.runtime.debug;

import dev.quern.runtime.Range;

/** One work-group's place and size. The last group in a dimension may be smaller than the rest. */
final class Group {
    private final Range range;
    private final long[] id = new long[3];
    private final int[] size = new int[3];

    /** The group with this number, counting along the first dimension first. */
    Group(Range range, long number) {
        this.range = range;
        long rest = number;
        for (int d = 0; d < id.length; d++) {
            id[d] = rest % range.groups(d);
            rest /= range.groups(d);
            size[d] = (int) Math.min(range.local(d), range.global(d) - id[d] * range.local(d));
        }
    }

    Range range() {
        return range;
    }

    long id(int dimension) {
        return id[dimension];
    }

    int size(int dimension) {
        return size[dimension];
    }

    int items() {
        return size[0] * size[1] * size[2];
    }
}
