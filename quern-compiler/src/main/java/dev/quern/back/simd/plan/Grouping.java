package dev.quern.back.simd.plan;

/** How work-items are dealt to lanes. */
public enum Grouping {
    /** The kernel cannot tell which group it is in, so the device cuts the range as it likes. */
    FREE,
    /** A chunk is a run of one row of its group. */
    ROWS,
    /** A chunk is a run of linear local ids, and may span rows. */
    LINEAR
}
