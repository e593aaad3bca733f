package dev.quern.ir;

/** The bits of {@link Inst#flags()}. */
public final class Flags {
    /** Fast math, {@code nnan}: no operand or result is NaN. */
    public static final int NO_NANS = 1;

    /** Fast math, {@code ninf}: no operand or result is infinite. */
    public static final int NO_INFINITIES = 1 << 1;

    /** Fast math, {@code nsz}: the sign of a zero does not matter. */
    public static final int NO_SIGNED_ZEROS = 1 << 2;

    /** Fast math, {@code arcp}: a division may become a product with the reciprocal. */
    public static final int RECIPROCAL = 1 << 3;

    /** Fast math, {@code contract}: a product and a sum may be fused. */
    public static final int CONTRACT = 1 << 4;

    /** Fast math, {@code afn}: a function may have relaxed accuracy and edge cases. */
    public static final int APPROXIMATE = 1 << 5;

    /** Fast math, {@code reassoc}: operations may be regrouped. */
    public static final int REASSOCIATE = 1 << 6;

    public static final int FINITE = NO_NANS | NO_INFINITIES;
    public static final int UNSAFE =
            NO_SIGNED_ZEROS | RECIPROCAL | CONTRACT | APPROXIMATE | REASSOCIATE;
    public static final int FAST = FINITE | UNSAFE;

    /** {@code nsw}: the source leaves signed overflow undefined. Quern's own devices still wrap. */
    public static final int NO_SIGNED_WRAP = 1 << 7;

    /** A load or store that may not be removed, merged or moved past another. */
    public static final int VOLATILE = 1 << 8;

    /** A load or store that is a sequentially consistent atomic. */
    public static final int ATOMIC = 1 << 9;

    /** On a loop's back edge: the source asks for unrolling. */
    public static final int UNROLL = 1 << 10;

    /** On a loop's back edge: the loop is not to be unrolled. */
    public static final int NO_UNROLL = 1 << 11;

    /** On a conditional branch: the condition is nearly always true. */
    public static final int LIKELY = 1 << 12;

    /** On an access: it is proven in bounds. On a back edge: the loop has few iterations. */
    public static final int PROVEN = 1 << 13;

    /** An access that is checked but not made. */
    public static final int CHECK_ONLY = 1 << 14;

    /** On a {@code urem} that wraps a vector subscript: a subscript out of range is a bug. */
    public static final int SUBSCRIPT = 1 << 15;

    /**
     * On a load: what lies out of bounds reads as zero. If it was combined from several, its size
     * is the offset at which theirs wrap round, or 0. With {@link #CHECK_ONLY}, it is a probe: it
     * gives 1 if all lanes are in bounds, else 0.
     */
    public static final int RECOVERS = 1 << 16;

    /**
     * On a uniform branch whose first target is a faster copy of its second: that is taken only if
     * every lane is active too, and so needs no mask.
     */
    public static final int WHOLE = 1 << 17;

    /** On a probe: it asks about a store. */
    public static final int FOR_WRITING = 1 << 18;

    /** On a read of local memory: its group is sure to have written all that it reads. */
    public static final int INITIALIZED = 1 << 19;

    /** On a store: {@code !nontemporal}, which may pass the caches by. */
    public static final int NONTEMPORAL = 1 << 22;

    /** On an access: four bits that tell apart the work-items that one lane runs together. */
    public static final int ROW = 0xF << 24;

    private Flags() {}
}
