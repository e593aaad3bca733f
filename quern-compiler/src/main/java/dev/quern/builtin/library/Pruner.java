package dev.quern.builtin.library;

import dev.quern.builtin.Overload;
import dev.quern.builtin.table.Builtins;
import dev.quern.front.c.lex.Token;
import dev.quern.front.c.lex.TokenKind;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Drops the functions and tables of a preprocessed library file that one overload does not reach.
 * That saves checking them, and lets a file hold builtins that make no sense for the current type.
 */
final class Pruner {
    /** A declaration at file scope. */
    private static final class Item {
        final List<Token> tokens;

        /** The function or initialised variable that it declares; empty for anything else. */
        final String name;

        boolean kept;

        Item(List<Token> tokens, String name) {
            this.tokens = tokens;
            this.name = name;
        }

        boolean isStatic() {
            for (int i = 0; !tokens.get(i).is(name); i++) {
                if (tokens.get(i).is("static")) return true;
            }
            return false;
        }
    }

    private Pruner() {}

    static List<Token> prune(List<Token> tokens, Overload wanted, Builtins builtins) {
        List<Item> items = split(tokens);
        var helpers = new HashMap<String, List<Item>>();
        var pending = new ArrayDeque<Item>();
        for (Item item : items) {
            if (item.name.isEmpty() || item.name.equals(wanted.name())) {
                pending.add(item);
            } else if (item.isStatic() || !builtins.has(item.name)) {
                // Other builtins are dropped: calls of them resolve through the table.
                helpers.computeIfAbsent(item.name, _ -> new ArrayList<>()).add(item);
            }
        }
        keepReachable(pending, helpers);
        var kept = new ArrayList<Token>();
        for (Item item : items) {
            if (item.kept) kept.addAll(item.tokens);
        }
        return kept;
    }

    private static void keepReachable(Deque<Item> pending, Map<String, List<Item>> helpers) {
        while (!pending.isEmpty()) {
            Item item = pending.remove();
            item.kept = true;
            for (Token token : item.tokens) {
                List<Item> named =
                        token.is(TokenKind.IDENTIFIER) ? helpers.remove(token.text()) : null;
                if (named != null) pending.addAll(named);
            }
        }
    }

    private static List<Item> split(List<Token> tokens) {
        var items = new ArrayList<Item>();
        for (int start = 0; start < tokens.size(); start += items.getLast().tokens.size()) {
            items.add(itemAt(tokens, start));
        }
        return items;
    }

    private static Item itemAt(List<Token> tokens, int start) {
        String name = "";
        boolean isFunction = false;
        boolean declaresMore =
                tokens.get(start).is("typedef") || tokens.get(start).is(TokenKind.PRAGMA);
        int depth = 0;
        for (int at = start; ; at++) {
            TokenKind kind = tokens.get(at).kind();
            if (depth == 0
                    && name.isEmpty()
                    && at > start
                    && followsName(kind, tokens.get(at - 1))) {
                name = tokens.get(at - 1).text();
                isFunction = kind == TokenKind.LEFT_PAREN;
            }
            depth += nesting(kind);
            declaresMore |=
                    depth == 0
                            && (kind == TokenKind.COMMA
                                    || (kind == TokenKind.RIGHT_BRACE && name.isEmpty()));
            boolean ends =
                    kind == TokenKind.SEMICOLON
                            || kind == TokenKind.PRAGMA_END
                            || (kind == TokenKind.RIGHT_BRACE && isFunction);
            if (kind == TokenKind.END || (depth == 0 && ends)) {
                return new Item(
                        tokens.subList(start, at + 1),
                        declaresMore || kind == TokenKind.END ? "" : name);
            }
        }
    }

    private static boolean followsName(TokenKind kind, Token previous) {
        boolean opens =
                kind == TokenKind.LEFT_PAREN
                        || kind == TokenKind.LEFT_BRACKET
                        || kind == TokenKind.EQUAL;
        return opens && previous.is(TokenKind.IDENTIFIER) && !previous.is("__attribute__");
    }

    private static int nesting(TokenKind kind) {
        return switch (kind) {
            case LEFT_PAREN, LEFT_BRACKET, LEFT_BRACE -> 1;
            case RIGHT_PAREN, RIGHT_BRACKET, RIGHT_BRACE -> -1;
            default -> 0;
        };
    }
}
