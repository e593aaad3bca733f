package dev.quern.source;

/** The most that the front end takes, so that a runaway program fails fast. See docs/limits.md. */
public final class Limits {
    /** Characters in all the sources of a program, with a file counted each time it is included. */
    public static final int CHARACTERS = 32 << 20;

    /** Tokens read from sources, and those that macros take and give at all levels of expansion. */
    public static final int TOKENS = 10_000_000;

    public static final int INCLUDE_DEPTH = 200;
    public static final int INCLUDES = 50_000;
    public static final int MACRO_PARAMETERS = 4096;

    /** Macro calls inside the arguments of others, or brackets in an {@code #if}. */
    public static final int MACRO_NESTING = 500;

    /** Levels of brackets, blocks, declarators, array dimensions and prefix operators. */
    public static final int NESTING = 1024;

    /** Operators in one expression. */
    public static final int OPERATORS = 100_000;

    /** Bytes that initialisers give at compile time, in all. */
    public static final int INITIAL_BYTES = 128 << 20;

    /** Values that designators such as {@code [0 ... 9]} stand for, in all. */
    public static final int REPEATED_VALUES = 1 << 20;

    private Limits() {}
}
