package dev.quern.vulkan;

import dev.quern.runtime.spi.NdRange;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * Cuts a range into dispatches. Vulkan's groups are all of one size, so a smaller last group in any
 * dimension needs dispatches of its own; and a dispatch has only so many groups along each side.
 */
final class Dispatches {
    /**
     * A box of groups of one size. Each array has three numbers.
     *
     * @param first the id of its first group
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Box(int[] local, long[] first, long[] groups) {
        long items() {
            return groups[0] * groups[1] * groups[2] * groupItems();
        }

        int groupItems() {
            return local[0] * local[1] * local[2];
        }
    }

    private final Deque<Box> pending;
    private final int[] maxGroups;

    /** With {@code overhangs}, a last group has the full size too. */
    Dispatches(NdRange range, boolean overhangs, int[] maxGroups) {
        this.maxGroups = maxGroups;
        pending = new ArrayDeque<>(regions(range, overhangs));
    }

    /** Up to eight boxes, which differ in the size of their groups. */
    static List<Box> regions(NdRange range, boolean overhangs) {
        var regions = new ArrayList<Box>();
        for (int corner = 0; corner < 8; corner++) {
            var box = new Box(new int[3], new long[3], new long[3]);
            for (int d = 0; d < 3; d++) {
                long whole = overhangs ? range.groups(d) : range.global(d) / range.local(d);
                boolean isLast = (corner >> d & 1) != 0;
                box.local[d] = (int) (isLast ? range.global(d) % range.local(d) : range.local(d));
                box.first[d] = isLast ? whole : 0;
                box.groups[d] = isLast ? range.groups(d) - whole : whole;
            }
            if (box.items() > 0) regions.add(box);
        }
        return regions;
    }

    /** Whether no more than so many work-items are left. */
    boolean fitIn(long items) {
        for (Box box : pending) {
            items -= box.items();
            if (items < 0) return false;
        }
        return true;
    }

    boolean hasNext() {
        return !pending.isEmpty();
    }

    /** The next box, which has one group or at most {@code maxItems} work-items. */
    Box next(long maxItems) {
        Box box = pending.pop();
        long room = Math.max(1, maxItems / box.groupItems());
        var taken = new long[3];
        for (int d = 0; d < 3; d++) {
            taken[d] = Math.min(box.groups[d], Math.min(room, maxGroups[d]));
            room /= taken[d];
        }
        for (int d = 2; d >= 0; d--) {
            if (taken[d] == box.groups[d]) continue;
            var rest = new Box(box.local, box.first.clone(), box.groups.clone());
            rest.first[d] += taken[d];
            rest.groups[d] -= taken[d];
            pending.push(rest);
            box.groups[d] = taken[d];
        }
        return box;
    }
}
