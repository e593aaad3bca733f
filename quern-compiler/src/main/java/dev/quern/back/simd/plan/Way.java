package dev.quern.back.simd.plan;

/** How the lanes' values move between registers and memory. */
public enum Way {
    /** All lanes have one address. */
    SCALAR,
    /** A wide access and shuffles. A load covers idle lanes too, and a store must have none. */
    WHOLE,
    MASKED,
    /** A wide store, in which gaps and idle lanes get back what they had. */
    BLENDED,
    /** Permutations of the registers that hold a table. */
    LOOKUP,
    /** The same for the few words around each register's lanes: see {@link SmoothIndices}. */
    NEAR,
    /** An access for each lane, at constant distances. */
    STRIDED,
    /** An access for each lane, at its own offset. It is fastest on most processors, but long. */
    EACH_LANE,
    /** A gather or scatter instruction. */
    INDEXED,
    /** A loop over the active lanes. */
    LOOP;

    /** Whether each lane costs an access. */
    public boolean isByLane() {
        return this == STRIDED || this == EACH_LANE || this == INDEXED || this == LOOP;
    }
}
