package dev.quern.vulkan.driver;

import java.util.List;
import java.util.stream.IntStream;

/**
 * The sub-group sizes that a pipeline can ask for: the powers of two from least to most.
 *
 * @param perGroup the most sub-groups in a work-group of a pipeline that does ask
 */
public record SubGroupSizes(int least, int usual, int most, int perGroup) {
    /** Quern's sub-groups are no wider, since a ballot is 32 bits. */
    private static final int WIDEST = 32;

    /** The size for a kernel that requires this one, or none for 0. */
    public int nearest(int required) {
        return Math.clamp(required != 0 ? required : Math.min(usual, WIDEST), least, most);
    }

    public List<Integer> all() {
        return IntStream.iterate(least, size -> size <= most, size -> 2 * size).boxed().toList();
    }

    public boolean canChoose() {
        return least < most;
    }
}
