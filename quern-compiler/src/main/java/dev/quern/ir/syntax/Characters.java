package dev.quern.ir.syntax;

/** The characters of LLVM's bare names. */
public final class Characters {
    private Characters() {}

    public static boolean isNameCharacter(char c) {
        return (c >= 'a' && c <= 'z')
                || (c >= 'A' && c <= 'Z')
                || isDigit(c)
                || c == '_'
                || c == '.'
                || c == '$'
                || c == '-';
    }

    public static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }
}
