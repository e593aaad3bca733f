package dev.quern.front.c.parse;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The reserved words, each with all its spellings. */
enum Keyword {
    NONE(Role.OTHER),
    VOID(Role.TYPE, "void"),
    BOOL(Role.TYPE, "bool", "_Bool"),
    CHAR(Role.TYPE, "char"),
    SHORT(Role.TYPE, "short"),
    INT(Role.TYPE, "int"),
    LONG(Role.TYPE, "long"),
    HALF(Role.TYPE, "half", "_Float16"),
    FLOAT(Role.TYPE, "float"),
    DOUBLE(Role.TYPE, "double"),
    SIGNED(Role.TYPE, "signed", "__signed", "__signed__"),
    UNSIGNED(Role.TYPE, "unsigned"),
    STRUCT(Role.TYPE, "struct"),
    UNION(Role.TYPE, "union"),
    ENUM(Role.TYPE, "enum"),
    TYPEOF(Role.TYPE, "__typeof", "__typeof__"),
    AUTO_TYPE(Role.TYPE, "__auto_type"),
    UNSUPPORTED_TYPE(Role.TYPE, "_Complex", "_Imaginary", "__int128", "_BitInt", "_Atomic"),
    CONST(Role.QUALIFIER, "const", "__const", "__const__"),
    VOLATILE(Role.QUALIFIER, "volatile", "__volatile", "__volatile__"),
    RESTRICT(Role.QUALIFIER, "restrict", "__restrict", "__restrict__"),
    GLOBAL(Role.QUALIFIER, "global", "__global"),
    LOCAL(Role.QUALIFIER, "local", "__local"),
    CONSTANT(Role.QUALIFIER, "constant", "__constant"),
    PRIVATE(Role.QUALIFIER, "private", "__private"),
    GENERIC(Role.QUALIFIER, "generic", "__generic"),
    TYPEDEF(Role.SPECIFIER, "typedef"),
    EXTERN(Role.SPECIFIER, "extern"),
    STATIC(Role.SPECIFIER, "static"),
    AUTO_OR_REGISTER(Role.SPECIFIER, "auto", "register"),
    INLINE(Role.SPECIFIER, "inline", "__inline", "__inline__"),
    NORETURN(Role.SPECIFIER, "_Noreturn"),
    KERNEL(Role.SPECIFIER, "kernel", "__kernel"),
    READ_ONLY(Role.SPECIFIER, "read_only", "__read_only"),
    WRITE_ONLY(Role.SPECIFIER, "write_only", "__write_only"),
    READ_WRITE(Role.SPECIFIER, "read_write", "__read_write"),
    ATTRIBUTE(Role.SPECIFIER, "__attribute__", "__attribute"),
    ALIGNAS(Role.SPECIFIER, "_Alignas"),
    IF(Role.OTHER, "if"),
    ELSE(Role.OTHER, "else"),
    SWITCH(Role.OTHER, "switch"),
    CASE(Role.OTHER, "case"),
    DEFAULT(Role.OTHER, "default"),
    WHILE(Role.OTHER, "while"),
    DO(Role.OTHER, "do"),
    FOR(Role.OTHER, "for"),
    GOTO(Role.OTHER, "goto"),
    BREAK(Role.OTHER, "break"),
    CONTINUE(Role.OTHER, "continue"),
    RETURN(Role.OTHER, "return"),
    ASM(Role.OTHER, "__asm", "__asm__"),
    LOCAL_LABEL(Role.OTHER, "__label__"),
    STATIC_ASSERT(Role.OTHER, "_Static_assert"),
    SIZEOF(Role.OTHER, "sizeof"),
    ALIGNOF(Role.OTHER, "_Alignof", "__alignof", "__alignof__"),
    VEC_STEP(Role.OTHER, "vec_step"),
    OFFSETOF(Role.OTHER, "__builtin_offsetof"),
    VECTOR_ELEMENTS(Role.OTHER, "__builtin_vectorelements"),
    ASTYPE(Role.OTHER, "__builtin_astype"),
    BIT_CAST(Role.OTHER, "__builtin_bit_cast"),
    CONVERTVECTOR(Role.OTHER, "__builtin_convertvector"),
    TYPES_COMPATIBLE(Role.OTHER, "__builtin_types_compatible_p"),
    GENERIC_SELECTION(Role.OTHER, "_Generic"),
    EXTENSION(Role.OTHER, "__extension__"),
    TRUE(Role.OTHER, "true"),
    FALSE(Role.OTHER, "false");

    /** Where in a declaration a keyword belongs. */
    enum Role {
        TYPE,
        QUALIFIER,
        SPECIFIER,
        OTHER
    }

    private static final Map<String, Keyword> BY_SPELLING = new HashMap<>();

    static {
        for (Keyword keyword : values()) {
            for (String spelling : keyword.spellings) BY_SPELLING.put(spelling, keyword);
        }
    }

    private final Role role;

    @SuppressWarnings("ImmutableEnumChecker") // Never modified.
    private final String[] spellings;

    Keyword(Role role, String... spellings) {
        this.role = role;
        this.spellings = spellings;
    }

    Role role() {
        return role;
    }

    /** The words to offer for a misspelt one that stands before a type. */
    static List<String> specifierSpellings() {
        return List.of(
                "kernel",
                "__kernel",
                "global",
                "__global",
                "local",
                "__local",
                "constant",
                "__constant",
                "private",
                "__private",
                "read_only",
                "__read_only",
                "write_only",
                "__write_only",
                "const",
                "volatile",
                "static",
                "inline",
                "typedef",
                "unsigned",
                "return");
    }

    static Keyword of(String word) {
        return BY_SPELLING.getOrDefault(word, NONE);
    }
}
