package dev.quern.front.c.lex;

import java.util.List;

/**
 * A program as the parser reads it.
 *
 * @param tokens the last of them is {@code END}
 */
public record Preprocessed(List<Token> tokens, MacroNames macros) {
    public Preprocessed withTokens(List<Token> others) {
        return new Preprocessed(others, macros);
    }
}
