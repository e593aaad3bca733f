package dev.quern.back.simd.isa;

/**
 * Processors whose instructions cost about the same. A cost is in cycles of throughput, for one
 * register's worth of lanes unless it says otherwise. {@link #NONE} stands for no such instruction.
 */
public enum Family {
    // operation, multiply, wide multiply, divide, shuffle, masked store, gathered lane, lane access
    ZEN_2_AND_3(0.33, 0.5, 2, 3, 1, 18, 1.5, 1.3),
    ZEN_4_AND_5(0.4, 0.5, 0.5, 5, 1, 1, 2.5, 1.3),
    INTEL_AVX2(0.4, 1, 2.5, 5, 1, 1, 5, 1.3),
    /** Gathers are microcoded before Sapphire Rapids, since their security fix. */
    INTEL_AVX512(0.5, 2, 3, 11, 1, 1, 3, 1.3),
    INTEL_AVX512_FAST_GATHERS(0.5, 2, 3, 11, 1, 1, 0.6, 1.3),
    SSE4(0.4, 1, 2.5, 3, 0.5, Family.NONE, Family.NONE, 1.3),
    NEON(0.4, 1, 4, 4, 0.5, Family.NONE, Family.NONE, 1.3);

    public static final double NONE = Double.POSITIVE_INFINITY;

    /** Any operation on a general register. */
    public static final double SCALAR_OPERATION = 0.25;

    /** One integer or float division, or a square root, on a general register. */
    public static final double SCALAR_DIVISION = 5;

    public static final double ATOMIC = 20;

    /** The average for a branch that depends on data, some of which are mispredicted. */
    public static final double BRANCH = 3;

    /** An addition, a comparison, a select, or a plain load or store. */
    public final double operation;

    /** A product of 32-bit integers. */
    public final double multiply;

    /** A product of 64-bit integers, with the steps that it takes where it is no instruction. */
    public final double wideMultiply;

    /** A quotient or a square root of floats. */
    public final double divide;

    /** A permutation across a whole register. */
    public final double shuffle;

    public final double maskedStore;

    /** One lane of a gather instruction. */
    public final double gatheredLane;

    /** One lane's own load or store, with moving its offset and its value between registers. */
    public final double laneAccess;

    Family(
            double operation,
            double multiply,
            double wideMultiply,
            double divide,
            double shuffle,
            double maskedStore,
            double gatheredLane,
            double laneAccess) {
        this.operation = operation;
        this.multiply = multiply;
        this.wideMultiply = wideMultiply;
        this.divide = divide;
        this.shuffle = shuffle;
        this.maskedStore = maskedStore;
        this.gatheredLane = gatheredLane;
        this.laneAccess = laneAccess;
    }

    /** One lane's access in a loop over the active lanes. */
    public double loopedLane() {
        return 2 * laneAccess;
    }

    /** Code for no particular AVX2 processor must suit AMD's, whose masked stores are slow. */
    static Family of(Processor processor) {
        if (!processor.isX86()) return NEON;
        String name = processor.name();
        boolean isAmd = name.startsWith("znver") || name.startsWith("bdver");
        if (processor.hasAvx512()) {
            if (isAmd) return ZEN_4_AND_5;
            return name.contains("rapids") ? INTEL_AVX512_FAST_GATHERS : INTEL_AVX512;
        }
        if (!processor.has("avx2")) return SSE4;
        return isAmd || name.startsWith("x86-64") ? ZEN_2_AND_3 : INTEL_AVX2;
    }
}
