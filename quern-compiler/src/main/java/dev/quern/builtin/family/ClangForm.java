package dev.quern.builtin.family;

import dev.quern.builtin.Family;

import org.jspecify.annotations.Nullable;

import java.util.List;

/**
 * The builtins of clang that no row can describe, so that the checker gives them their meaning.
 * Each has its names, without the prefix, and its number of arguments. The atomic ones are in
 * {@link ClangAtomic}.
 */
public enum ClangForm {
    /** A keyword: the parser reads it, since a type may be among its arguments. */
    KEYWORD("astype bit_cast convertvector offsetof types_compatible_p vectorelements", 0),
    INFINITY("inf inff inff16 huge_val huge_valf huge_valf16", 0),
    NAN("nan nanf nanf16 nans nansf nansf16", 1),
    ROUNDING_MODE("flt_rounds", 0),
    SOURCE_PLACE("LINE COLUMN FILE FILE_NAME FUNCTION", 0),
    CONSTANT_P("constant_p", 1),
    CLASSIFY_TYPE("classify_type", 1),
    OBJECT_SIZE("object_size dynamic_object_size", 2),
    CHOOSE_EXPR("choose_expr", 3),
    ANY_VALUE("nondeterministic_value", 1),
    EXPECT("expect", 2),
    EXPECT_WITH_PROBABILITY("expect_with_probability", 3),
    UNPREDICTABLE("unpredictable", 1),
    ASSUME("assume", 1),
    ASSUME_ALIGNED("assume_aligned", 2, 3),
    ASSUME_SEPARATE_STORAGE("assume_separate_storage", 2),
    ALLOW_RUNTIME_CHECK("allow_runtime_check", 1),
    UNREACHABLE("unreachable", 0),
    PREFETCH("prefetch", 1, 3),
    ANNOTATION("annotation", 2),
    LAUNDER("launder", 1),
    ARITHMETIC_FENCE("", 1),
    TRAP("trap debugtrap abort", 0),
    VERBOSE_TRAP("verbose_trap", 2),
    SHUFFLE_VECTOR("shufflevector", 2, 18),
    /** {@link CheckedArithmetic} knows its names. */
    OVERFLOW("", 3),
    ALIGN("align_up align_down is_aligned", 2),
    ADDRESS_OF("addressof", 1),
    NONTEMPORAL_LOAD("nontemporal_load", 1),
    NONTEMPORAL_STORE("nontemporal_store", 2),
    LOAD_HALF("load_half load_halff", 1),
    STORE_HALF("store_half store_halff", 2),
    /** These need no loop if their size is constant. */
    WRITE_BYTES("memcpy memcpy_inline memmove memset memset_inline", 3),
    STRING_LENGTH("strlen", 1),
    PRINTF("printf", 1, Integer.MAX_VALUE);

    @SuppressWarnings("ImmutableEnumChecker") // The list is unmodifiable.
    private final List<String> names;

    private final int fewestArguments;
    private final int mostArguments;

    ClangForm(String names, int arguments) {
        this(names, arguments, arguments);
    }

    ClangForm(String names, int fewestArguments, int mostArguments) {
        this.names = names.isEmpty() ? List.of() : Family.words(names);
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
        for (ClangForm form : values()) {
            if (form.names.contains(name)) return form;
        }
        return CheckedArithmetic.named(fullName) != null ? OVERFLOW : null;
    }
}
