package dev.quern.source;

import java.util.List;

/**
 * The kinds of warning. Each has clang's name and groups where clang has the same warning. Kinds
 * that differ only in their level share a name.
 */
public enum Warning {
    DIRECTIVE("#warnings", Level.BASIC),
    PRAGMA_MESSAGE("#pragma-messages", Level.BASIC),
    IGNORED_PRAGMA("ignored-pragmas", Level.BASIC, "pragmas"),
    MACRO_REDEFINED("macro-redefined", Level.BASIC),
    UNKNOWN_ATTRIBUTE("unknown-attributes", Level.BASIC, "attributes"),
    UNKNOWN_ESCAPE("unknown-escape-sequence", Level.BASIC),
    MULTICHAR("multichar", Level.BASIC, "all"),
    LITERAL_RANGE("literal-range", Level.BASIC),
    EXCESS_INITIALIZERS("excess-initializers", Level.BASIC),
    POINTER_TYPES("incompatible-pointer-types", Level.BASIC),
    DISCARDED_QUALIFIERS(
            "incompatible-pointer-types-discards-qualifiers",
            Level.BASIC,
            "incompatible-pointer-types"),
    POINTER_TYPE_MISMATCH("pointer-type-mismatch", Level.BASIC),
    CONDITIONAL_TYPE_MISMATCH("conditional-type-mismatch", Level.BASIC),
    POINTER_INTEGER_COMPARE("pointer-integer-compare", Level.BASIC),
    EMPTY_CASE_RANGE("empty-case-range", Level.BASIC),
    FORMAT("format", Level.BASIC, "all"),
    DIVISION_BY_ZERO("division-by-zero", Level.BASIC),
    COMPONENT_BOUNDS("array-bounds", Level.BASIC),
    ASSIGNED_CONDITION("parentheses", Level.BASIC, "all"),
    MISSING_RETURN("return-type", Level.BASIC, "all"),

    MISSING_RETURN_IF_CALLED("return-type", Level.DEFAULT, "all"),
    COMPONENT_DIVISION_BY_ZERO("division-by-zero", Level.DEFAULT),
    DIVISION_OVERFLOW("integer-overflow", Level.DEFAULT),
    ARRAY_BOUNDS("array-bounds", Level.DEFAULT),
    UNINITIALIZED("uninitialized", Level.DEFAULT, "all"),
    UNUSED_VALUE("unused-value", Level.DEFAULT, "unused", "all"),
    UNUSED_COMPARISON("unused-comparison", Level.DEFAULT, "unused-value", "unused", "all"),
    PRECEDENCE("parentheses", Level.DEFAULT, "all"),
    LOGICAL_NOT("logical-not-parentheses", Level.DEFAULT, "parentheses", "all"),
    EMPTY_BODY("empty-body", Level.DEFAULT),
    SHIFT_COUNT_OVERFLOW("shift-count-overflow", Level.DEFAULT),
    SHIFT_COUNT_NEGATIVE("shift-count-negative", Level.DEFAULT),
    LITERAL_CONVERSION("literal-conversion", Level.DEFAULT, "conversion"),
    CONSTANT_CONVERSION("constant-conversion", Level.DEFAULT, "conversion"),
    OUT_OF_RANGE_COMPARE(
            "tautological-constant-out-of-range-compare",
            Level.DEFAULT,
            "tautological-compare",
            "all"),
    UNSIGNED_WRAP_COMPARE("tautological-unsigned-zero-compare", Level.DEFAULT, "type-limits"),
    RETURN_STACK_ADDRESS("return-stack-address", Level.DEFAULT),
    SIZEOF_ARRAY_ARGUMENT("sizeof-array-argument", Level.DEFAULT),
    DIVERGENT_BARRIER("divergent-barrier", Level.DEFAULT),
    WORK_ITEM_DIMENSION("work-item-dimension", Level.DEFAULT),

    SOMETIMES_UNINITIALIZED("sometimes-uninitialized", Level.OFF, "uninitialized", "all"),
    UNUSED_VARIABLE("unused-variable", Level.OFF, "unused", "all"),
    UNUSED_BUT_SET_VARIABLE("unused-but-set-variable", Level.OFF, "unused", "all"),
    UNUSED_FUNCTION("unused-function", Level.OFF, "unused", "all"),
    LOGICAL_OPERATORS("logical-op-parentheses", Level.OFF, "parentheses", "all"),
    BITWISE_OPERATORS("bitwise-op-parentheses", Level.OFF, "parentheses", "all"),
    SHIFT_OPERATORS("shift-op-parentheses", Level.OFF, "parentheses", "all"),
    DANGLING_ELSE("dangling-else", Level.OFF, "parentheses", "all"),
    MISLEADING_INDENTATION("misleading-indentation", Level.OFF, "all"),
    SELF_ASSIGN("self-assign", Level.OFF, "all"),
    SELF_COMPARE("tautological-compare", Level.OFF, "all"),
    UNUSED_PARAMETER("unused-parameter", Level.OFF, "extra"),
    SIGN_COMPARE("sign-compare", Level.OFF, "extra"),
    UNSIGNED_ZERO_COMPARE("tautological-unsigned-zero-compare", Level.OFF, "type-limits"),
    DOUBLE_PROMOTION("double-promotion", Level.OFF),

    UNKNOWN_OPTION("unknown-warning-option", Level.ADVICE),
    MISSING_FEATURE("missing-feature", Level.ADVICE);

    /** What becomes of a warning that no option names. */
    enum Level {
        /** It is given, and {@code -Werror} makes it an error. */
        BASIC,
        /**
         * It is given, but {@code -Werror} makes it an error only in a build that asks for it. A
         * new warning goes here, so that it breaks no build.
         */
        DEFAULT,
        /** It is given, and {@code -Werror} leaves it alone. */
        ADVICE,
        OFF
    }

    private final String option;
    private final Level level;

    @SuppressWarnings("ImmutableEnumChecker") // From List.of.
    private final List<String> groups;

    Warning(String option, Level level, String... groups) {
        this.option = option;
        this.level = level;
        this.groups = List.of(groups);
    }

    /** The name, as in {@code -WNAME}. */
    public String option() {
        return option;
    }

    Level level() {
        return level;
    }

    /** Whether this is its name, or that of a group that holds it. */
    boolean answersTo(String name) {
        return option.equals(name)
                || groups.contains(name.equals("most") ? "all" : name)
                || name.equals("everything");
    }
}
