package dev.quern.builtin.family;

import org.jspecify.annotations.Nullable;

/**
 * The builtins of clang that no row can describe, so that the checker gives them their meaning. The
 * atomic ones are in {@link ClangAtomic}.
 */
public enum ClangForm {
    /** A keyword: the parser reads it, since a type may be among its arguments. */
    KEYWORD(0),
    INFINITY(0),
    NAN(1),
    ROUNDING_MODE(0),
    SOURCE_PLACE(0),
    CONSTANT_P(1),
    CLASSIFY_TYPE(1),
    OBJECT_SIZE(2),
    CHOOSE_EXPR(3),
    ANY_VALUE(1),
    EXPECT(2),
    EXPECT_WITH_PROBABILITY(3),
    UNPREDICTABLE(1),
    ASSUME(1),
    ASSUME_ALIGNED(2, 3),
    ASSUME_SEPARATE_STORAGE(2),
    ALLOW_RUNTIME_CHECK(1),
    UNREACHABLE(0),
    PREFETCH(1, 3),
    ANNOTATION(2),
    LAUNDER(1),
    ARITHMETIC_FENCE(1),
    TRAP(0),
    VERBOSE_TRAP(2),
    SHUFFLE_VECTOR(2, 18),
    OVERFLOW(3),
    ALIGN(2),
    ADDRESS_OF(1),
    NONTEMPORAL_LOAD(1),
    NONTEMPORAL_STORE(2),
    LOAD_HALF(1),
    STORE_HALF(2),
    /** {@code memcpy} or its kin, which needs no loop if its size is constant. */
    WRITE_BYTES(3),
    STRING_LENGTH(1),
    PRINTF(1, Integer.MAX_VALUE);

    private final int fewestArguments;
    private final int mostArguments;

    ClangForm(int arguments) {
        this(arguments, arguments);
    }

    ClangForm(int fewestArguments, int mostArguments) {
        this.fewestArguments = fewestArguments;
        this.mostArguments = mostArguments;
    }

    public int fewestArguments() {
        return fewestArguments;
    }

    public int mostArguments() {
        return mostArguments;
    }

    /** The form of this name, or null. */
    public static @Nullable ClangForm named(String fullName) {
        if (fullName.equals("__arithmetic_fence")) return ARITHMETIC_FENCE;
        if (!fullName.startsWith(ClangFamily.PREFIX)) return null;
        String name = fullName.substring(ClangFamily.PREFIX.length());
        return switch (name) {
            case "astype",
                    "bit_cast",
                    "convertvector",
                    "offsetof",
                    "types_compatible_p",
                    "vectorelements" ->
                    KEYWORD;
            case "inf", "inff", "inff16", "huge_val", "huge_valf", "huge_valf16" -> INFINITY;
            case "nan", "nanf", "nanf16", "nans", "nansf", "nansf16" -> NAN;
            case "flt_rounds" -> ROUNDING_MODE;
            case "LINE", "COLUMN", "FILE", "FILE_NAME", "FUNCTION" -> SOURCE_PLACE;
            case "constant_p" -> CONSTANT_P;
            case "classify_type" -> CLASSIFY_TYPE;
            case "object_size", "dynamic_object_size" -> OBJECT_SIZE;
            case "choose_expr" -> CHOOSE_EXPR;
            case "nondeterministic_value" -> ANY_VALUE;
            case "expect" -> EXPECT;
            case "expect_with_probability" -> EXPECT_WITH_PROBABILITY;
            case "unpredictable" -> UNPREDICTABLE;
            case "assume" -> ASSUME;
            case "assume_aligned" -> ASSUME_ALIGNED;
            case "assume_separate_storage" -> ASSUME_SEPARATE_STORAGE;
            case "allow_runtime_check" -> ALLOW_RUNTIME_CHECK;
            case "unreachable" -> UNREACHABLE;
            case "prefetch" -> PREFETCH;
            case "annotation" -> ANNOTATION;
            case "launder" -> LAUNDER;
            case "trap", "debugtrap", "abort" -> TRAP;
            case "verbose_trap" -> VERBOSE_TRAP;
            case "shufflevector" -> SHUFFLE_VECTOR;
            case "align_up", "align_down", "is_aligned" -> ALIGN;
            case "addressof" -> ADDRESS_OF;
            case "nontemporal_load" -> NONTEMPORAL_LOAD;
            case "nontemporal_store" -> NONTEMPORAL_STORE;
            case "load_half", "load_halff" -> LOAD_HALF;
            case "store_half", "store_halff" -> STORE_HALF;
            case "memcpy", "memcpy_inline", "memmove", "memset", "memset_inline" -> WRITE_BYTES;
            case "strlen" -> STRING_LENGTH;
            case "printf" -> PRINTF;
            default -> CheckedArithmetic.named(fullName) != null ? OVERFLOW : null;
        };
    }
}
