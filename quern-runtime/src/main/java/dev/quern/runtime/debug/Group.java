package dev.quern.runtime.debug;

import dev.quern.runtime.spi.ItemId;
import dev.quern.runtime.spi.NdRange;

/** One work-group's place and size. The last group in a dimension may be smaller than the rest. */
final class Group {
    private final NdRange range;
    private final long number;
    private final long[] id = new long[3];
    private final int[] size = new int[3];

    /** The group with this number, counting along the first dimension first. */
    Group(NdRange range, long number) {
        this.range = range;
        this.number = number;
        long rest = number;
        for (int d = 0; d < id.length; d++) {
            id[d] = rest % range.groups(d);
            rest /= range.groups(d);
            size[d] = (int) Math.min(range.local(d), range.global(d) - id[d] * range.local(d));
        }
    }

    NdRange range() {
        return range;
    }

    long number() {
        return number;
    }

    /** The global id of the work-item with this linear local id. */
    ItemId workItem(int index) {
        return new ItemId(globalId(index, 0), globalId(index, 1), globalId(index, 2));
    }

    long globalId(int index, int dimension) {
        long first = range.offset(dimension) + id[dimension] * range.local(dimension);
        return first + localId(index, dimension);
    }

    int localId(int index, int dimension) {
        int rest = index;
        for (int lower = 0; lower < dimension; lower++) rest /= size[lower];
        return rest % size[dimension];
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
