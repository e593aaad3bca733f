package dev.quern.front.c.parse;

import dev.quern.front.c.lex.Token;
import dev.quern.front.c.lex.TokenKind;
import dev.quern.front.c.syntax.Declaration;
import dev.quern.front.c.syntax.Expression;
import dev.quern.front.c.syntax.Statement;
import dev.quern.source.Warning;

import org.jspecify.annotations.Nullable;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Reads the pragmas that the preprocessor passes on. */
final class PragmaParser {
    private final Parser parser;
    private final TokenStream in;
    private final List<Declaration> pending = new ArrayList<>();
    private final Deque<Integer> packStack = new ArrayDeque<>();
    private int pack;
    private Statement.@Nullable Unroll unroll;

    PragmaParser(Parser parser, TokenStream in) {
        this.parser = parser;
        this.in = in;
    }

    /** The pragmas up to here that the checker must see. */
    List<Declaration> takeDeclarations() {
        catchUp();
        if (pending.isEmpty()) return List.of();
        List<Declaration> taken = List.copyOf(pending);
        pending.clear();
        return taken;
    }

    /** The request to unroll that stands before the current statement, if any. */
    Statement.@Nullable Unroll takeUnroll() {
        catchUp();
        Statement.Unroll taken = unroll;
        unroll = null;
        return taken;
    }

    /** The limit on members' alignment in force here, or 0. */
    int pack() {
        catchUp();
        return pack;
    }

    private void catchUp() {
        for (List<Token> words = in.takePragma(); words != null; words = in.takePragma()) {
            Token first = words.getFirst();
            switch (first.text()) {
                case "unroll" -> readUnroll(words);
                case "nounroll" ->
                        unroll =
                                new Statement.Unroll(
                                        new Expression.Numeral("1", first.span()), first.span());
                case "pack" -> readPack(words);
                default -> readSwitch(words);
            }
        }
    }

    private void readUnroll(List<Token> words) {
        var inner =
                new Parser(
                        words.subList(1, words.size()),
                        parser.names,
                        parser.predeclaredTypes,
                        parser.diagnostics);
        try {
            Expression count = inner.in.atEnd() ? null : inner.expressions.assignment();
            unroll = new Statement.Unroll(count, words.getFirst().span());
        } catch (SyntaxError reported) {
            unroll = null;
        }
    }

    /** {@code pack()}, {@code pack(N)}, {@code pack(push[, N])} or {@code pack(pop[, N])}. */
    private void readPack(List<Token> words) {
        if (words.size() == 4 && words.get(2).is(TokenKind.RIGHT_PAREN)) pack = 0;
        for (Token word : words) {
            if (word.is("push")) {
                packStack.push(pack);
            } else if (word.is("pop") && !packStack.isEmpty()) {
                pack = packStack.pop();
            } else if (word.is(TokenKind.NUMBER)) {
                if (List.of("0", "1", "2", "4", "8", "16").contains(word.text())) {
                    pack = Integer.parseInt(word.text());
                } else {
                    parser.diagnostics.warning(
                            Warning.IGNORED_PRAGMA,
                            word.span(),
                            "'#pragma pack' takes 1, 2, 4, 8 or 16; ignored");
                }
            }
        }
    }

    /** {@code OPENCL FP_CONTRACT state} or {@code OPENCL EXTENSION name : state}. */
    private void readSwitch(List<Token> words) {
        if (words.size() < 4) return;
        Token state = words.get(words.size() - 2);
        if (words.get(1).is("FP_CONTRACT")) {
            pending.add(new Declaration.ContractPragma(!state.is("OFF")));
        } else if (state.is("enable") || state.is("disable")) {
            pending.add(new Declaration.ExtensionPragma(words.get(2).text(), state.is("enable")));
        }
    }
}
