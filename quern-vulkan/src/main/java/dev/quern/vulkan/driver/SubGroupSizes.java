package dev.quern.vulkan.driver;

/**
 * The sub-group sizes that a pipeline can ask for: the powers of two from least to most.
 *
 * @param perGroup the most sub-groups in a work-group of a pipeline that does ask
 */
public record SubGroupSizes(int least, int usual, int most, int perGroup) {
    public boolean canChoose() {
        return least < most;
    }
}
