package dev.quern.builtin;

/** What a call of a builtin does besides giving a result. */
public enum Effect {
    /** Nothing: within one work-item, equal arguments give equal results. */
    PURE,
    /** Reads memory or an image. */
    READS,
    /** May read and write memory or an image, or print. */
    WRITES,
    /** As {@link #WRITES}, and the work-items of a group must reach the call together. */
    COLLECTIVE
}
