package dev.quern.front.c.parse;

import java.util.List;

/** The reserved words, each standing for all its spellings. */
enum Keyword {
    NONE(Role.OTHER),
    VOID(Role.TYPE),
    BOOL(Role.TYPE),
    CHAR(Role.TYPE),
    SHORT(Role.TYPE),
    INT(Role.TYPE),
    LONG(Role.TYPE),
    HALF(Role.TYPE),
    FLOAT(Role.TYPE),
    DOUBLE(Role.TYPE),
    SIGNED(Role.TYPE),
    UNSIGNED(Role.TYPE),
    STRUCT(Role.TYPE),
    UNION(Role.TYPE),
    ENUM(Role.TYPE),
    TYPEOF(Role.TYPE),
    AUTO_TYPE(Role.TYPE),
    UNSUPPORTED_TYPE(Role.TYPE),
    CONST(Role.QUALIFIER),
    VOLATILE(Role.QUALIFIER),
    RESTRICT(Role.QUALIFIER),
    GLOBAL(Role.QUALIFIER),
    LOCAL(Role.QUALIFIER),
    CONSTANT(Role.QUALIFIER),
    PRIVATE(Role.QUALIFIER),
    GENERIC(Role.QUALIFIER),
    TYPEDEF(Role.SPECIFIER),
    EXTERN(Role.SPECIFIER),
    STATIC(Role.SPECIFIER),
    AUTO_OR_REGISTER(Role.SPECIFIER),
    INLINE(Role.SPECIFIER),
    NORETURN(Role.SPECIFIER),
    KERNEL(Role.SPECIFIER),
    READ_ONLY(Role.SPECIFIER),
    WRITE_ONLY(Role.SPECIFIER),
    READ_WRITE(Role.SPECIFIER),
    ATTRIBUTE(Role.SPECIFIER),
    ALIGNAS(Role.SPECIFIER),
    IF(Role.OTHER),
    ELSE(Role.OTHER),
    SWITCH(Role.OTHER),
    CASE(Role.OTHER),
    DEFAULT(Role.OTHER),
    WHILE(Role.OTHER),
    DO(Role.OTHER),
    FOR(Role.OTHER),
    GOTO(Role.OTHER),
    BREAK(Role.OTHER),
    CONTINUE(Role.OTHER),
    RETURN(Role.OTHER),
    ASM(Role.OTHER),
    LOCAL_LABEL(Role.OTHER),
    STATIC_ASSERT(Role.OTHER),
    SIZEOF(Role.OTHER),
    ALIGNOF(Role.OTHER),
    VEC_STEP(Role.OTHER),
    OFFSETOF(Role.OTHER),
    VECTOR_ELEMENTS(Role.OTHER),
    ASTYPE(Role.OTHER),
    BIT_CAST(Role.OTHER),
    CONVERTVECTOR(Role.OTHER),
    TYPES_COMPATIBLE(Role.OTHER),
    GENERIC_SELECTION(Role.OTHER),
    EXTENSION(Role.OTHER),
    TRUE(Role.OTHER),
    FALSE(Role.OTHER);

    /** Where in a declaration a keyword belongs. */
    enum Role {
        TYPE,
        QUALIFIER,
        SPECIFIER,
        OTHER
    }

    private final Role role;

    Keyword(Role role) {
        this.role = role;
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
        return switch (word) {
            case "void" -> VOID;
            case "bool", "_Bool" -> BOOL;
            case "char" -> CHAR;
            case "short" -> SHORT;
            case "int" -> INT;
            case "long" -> LONG;
            case "half", "_Float16" -> HALF;
            case "float" -> FLOAT;
            case "double" -> DOUBLE;
            case "signed", "__signed", "__signed__" -> SIGNED;
            case "unsigned" -> UNSIGNED;
            case "struct" -> STRUCT;
            case "union" -> UNION;
            case "enum" -> ENUM;
            case "__typeof", "__typeof__" -> TYPEOF;
            case "__auto_type" -> AUTO_TYPE;
            case "_Complex", "_Imaginary", "__int128", "_BitInt", "_Atomic" -> UNSUPPORTED_TYPE;
            case "const", "__const", "__const__" -> CONST;
            case "volatile", "__volatile", "__volatile__" -> VOLATILE;
            case "restrict", "__restrict", "__restrict__" -> RESTRICT;
            case "global", "__global" -> GLOBAL;
            case "local", "__local" -> LOCAL;
            case "constant", "__constant" -> CONSTANT;
            case "private", "__private" -> PRIVATE;
            case "generic", "__generic" -> GENERIC;
            case "typedef" -> TYPEDEF;
            case "extern" -> EXTERN;
            case "static" -> STATIC;
            case "auto", "register" -> AUTO_OR_REGISTER;
            case "inline", "__inline", "__inline__" -> INLINE;
            case "_Noreturn" -> NORETURN;
            case "kernel", "__kernel" -> KERNEL;
            case "read_only", "__read_only" -> READ_ONLY;
            case "write_only", "__write_only" -> WRITE_ONLY;
            case "read_write", "__read_write" -> READ_WRITE;
            case "__attribute__", "__attribute" -> ATTRIBUTE;
            case "_Alignas" -> ALIGNAS;
            case "if" -> IF;
            case "else" -> ELSE;
            case "switch" -> SWITCH;
            case "case" -> CASE;
            case "default" -> DEFAULT;
            case "while" -> WHILE;
            case "do" -> DO;
            case "for" -> FOR;
            case "goto" -> GOTO;
            case "break" -> BREAK;
            case "continue" -> CONTINUE;
            case "return" -> RETURN;
            case "__asm", "__asm__" -> ASM;
            case "__label__" -> LOCAL_LABEL;
            case "_Static_assert" -> STATIC_ASSERT;
            case "sizeof" -> SIZEOF;
            case "_Alignof", "__alignof", "__alignof__" -> ALIGNOF;
            case "vec_step" -> VEC_STEP;
            case "__builtin_offsetof" -> OFFSETOF;
            case "__builtin_vectorelements" -> VECTOR_ELEMENTS;
            case "__builtin_astype" -> ASTYPE;
            case "__builtin_bit_cast" -> BIT_CAST;
            case "__builtin_convertvector" -> CONVERTVECTOR;
            case "__builtin_types_compatible_p" -> TYPES_COMPATIBLE;
            case "_Generic" -> GENERIC_SELECTION;
            case "__extension__" -> EXTENSION;
            case "true" -> TRUE;
            case "false" -> FALSE;
            default -> NONE;
        };
    }
}
