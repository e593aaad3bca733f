package dev.quern.back.simd.plan;

/**
 * What machine code does about a read out of bounds. Recovering from one takes more code, and hides
 * from LLVM that a check has passed, so a launch that tolerates such reads starts with {@link
 * #RESTART} and turns to {@link #RECOVER} only when it meets one.
 */
public enum BadReads {
    /** It ends the launch. */
    FAIL,

    /**
     * It stops as for {@link #FAIL} wherever the work under way can be done again by other code,
     * and recovers elsewhere.
     */
    RESTART,

    /** It takes zero for what lies outside, leaves a record, and goes on. */
    RECOVER
}
