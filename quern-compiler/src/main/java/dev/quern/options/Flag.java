package dev.quern.options;

/** A build option that takes no value. */
public enum Flag {
    SINGLE_PRECISION_CONSTANT("-cl-single-precision-constant"),
    DENORMS_ARE_ZERO("-cl-denorms-are-zero"),
    CORRECTLY_ROUNDED_DIVIDE_SQRT("-cl-fp32-correctly-rounded-divide-sqrt"),
    OPT_DISABLE("-cl-opt-disable"),
    STRICT_ALIASING("-cl-strict-aliasing"),
    UNIFORM_WORK_GROUP_SIZE("-cl-uniform-work-group-size"),
    NO_SUBGROUP_IFP("-cl-no-subgroup-ifp"),
    MAD_ENABLE("-cl-mad-enable"),
    NO_SIGNED_ZEROS("-cl-no-signed-zeros"),
    /** Implies {@link #MAD_ENABLE} and {@link #NO_SIGNED_ZEROS}. */
    UNSAFE_MATH("-cl-unsafe-math-optimizations"),
    FINITE_MATH_ONLY("-cl-finite-math-only"),
    /** Implies {@link #UNSAFE_MATH} and {@link #FINITE_MATH_ONLY}. */
    FAST_RELAXED_MATH("-cl-fast-relaxed-math"),
    KERNEL_ARG_INFO("-cl-kernel-arg-info"),
    DEBUG_INFO("-g"),
    NO_WARNINGS("-w"),
    WARNINGS_AS_ERRORS("-Werror"),
    /** Leave what the source does not define to other sources, which are linked with it later. */
    COMPILE_ONLY("--compile-only"),
    /** Report which calls were simplified, and which flag would have allowed more. */
    REMARKS("--remarks");

    private final String spelling;

    Flag(String spelling) {
        this.spelling = spelling;
    }

    public String spelling() {
        return spelling;
    }
}
