package dev.quern.ir.syntax;

import dev.quern.ir.syntax.Lexer.Kind;

import org.jspecify.annotations.Nullable;

import java.util.HashSet;
import java.util.Set;

/** A run of attributes, linkages and conventions. */
final class Attributes {
    private static final int MAX_ALIGNMENT = 1 << 30;

    /** The words that end a run, apart from types and the starts of constants. */
    private static final Set<String> STOPS =
            StatementParser.words("to global constant alias ifunc personality prefix prologue");

    final Set<String> words = new HashSet<>();
    int alignment;
    int space;
    @Nullable LlvmType byValue;

    /** Parses up to the first token on the line that is not an attribute. */
    static Attributes parse(Lexer in, TypeParser types) {
        var attributes = new Attributes();
        while (!in.startsLine() && isAttribute(in, types)) attributes.parseOne(in, types);
        return attributes;
    }

    private static boolean isAttribute(Lexer in, TypeParser types) {
        if (in.kind() == Kind.STRING || in.kind() == Kind.GROUP) return true;
        if (in.kind() != Kind.WORD) return false;
        String word = in.value();
        return Character.isLetter(word.charAt(0))
                && !STOPS.contains(word)
                && !OperandParser.startsConstant(word)
                && !types.atType();
    }

    private void parseOne(Lexer in, TypeParser types) {
        if (in.at("addrspace")) {
            space = types.addressSpace();
            return;
        }
        String word = (in.kind() == Kind.GROUP ? "#" : "") + in.value();
        boolean isKeyword = in.kind() == Kind.WORD;
        in.next();
        words.add(word);
        switch (isKeyword ? word : "") {
            case "align" -> alignment = alignment(in);
            case "cc" -> in.integer();
            case "byval" -> {
                in.expect("(");
                byValue = types.type();
                in.expect(")");
            }
            default -> {
                if (in.at("(")) in.skipBrackets("(", ")");
                if (in.accept("=")) in.next();
            }
        }
    }

    /** Parses the number after {@code align}. */
    static int alignment(Lexer in) {
        int at = in.offset();
        int alignment = (int) in.integer(1, MAX_ALIGNMENT, "an alignment");
        if (Integer.bitCount(alignment) == 1) return alignment;
        throw in.error(at, "an alignment must be a power of two");
    }
}
