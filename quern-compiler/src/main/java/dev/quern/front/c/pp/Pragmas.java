package dev.quern.front.c.pp;

import dev.quern.front.c.lex.Token;
import dev.quern.front.c.lex.TokenKind;
import dev.quern.options.Features;
import dev.quern.source.Diagnostic;
import dev.quern.source.Diagnostics;
import dev.quern.source.Span;
import dev.quern.source.Warning;
import dev.quern.source.WarningRegions;
import dev.quern.source.WarningSettings.Action;

import java.util.ArrayList;
import java.util.List;

/** Acts on the pragmas that concern the preprocessor, and picks out those meant for the parser. */
final class Pragmas {
    private final Features features;
    private final MacroTable macros;
    private final Includes includes;
    private final Diagnostics diagnostics;

    Pragmas(Features features, MacroTable macros, Includes includes, Diagnostics diagnostics) {
        this.features = features;
        this.macros = macros;
        this.includes = includes;
        this.diagnostics = diagnostics;
    }

    /** Returns the tokens that the parser should see in the pragma's place, often none. */
    List<Token> handle(Span pragma, List<Token> words, Expander expander) {
        switch (word(words, 0)) {
            case "unroll", "nounroll", "pack" -> {
                var expanded = new ArrayList<>(words.subList(0, 1));
                expanded.addAll(expander.expandAll(words.subList(1, words.size())));
                return forParser(pragma, expanded);
            }
            case "OPENCL", "STDC" -> {
                boolean extension = word(words, 1).equals("EXTENSION") && checkExtension(words);
                if (extension || word(words, 1).equals("FP_CONTRACT"))
                    return forParser(pragma, words);
            }
            case "once" -> includes.neverAgain();
            case "push_macro" -> macros.save(quotedText(words));
            case "pop_macro" -> macros.restore(quotedText(words));
            case "message" ->
                    diagnostics.add(
                            Diagnostic.remark(pragma, quotedText(expander.expandAll(words))));
            case "clang" -> diagnostic(words);
            case "GCC" -> {
                diagnostic(words);
                if (word(words, 1).equals("warning"))
                    diagnostics.warning(Warning.PRAGMA_MESSAGE, pragma, quotedText(words));
                if (word(words, 1).equals("error")) diagnostics.error(pragma, quotedText(words));
            }
            default -> {}
        }
        return List.of();
    }

    /** {@code diagnostic push}, {@code pop}, or a level and a {@code "-WNAME"}. */
    private void diagnostic(List<Token> words) {
        if (!word(words, 1).equals("diagnostic")) return;
        WarningRegions regions = diagnostics.regions();
        String option = quotedText(words);
        String name = option.startsWith("-W") ? option.substring(2) : "";
        switch (word(words, 2)) {
            case "push" -> regions.push();
            case "pop" -> regions.pop();
            case "ignored" -> regions.apply(Action.IGNORE, name);
            case "warning" -> regions.apply(Action.WARN, name);
            case "error", "fatal" -> regions.apply(Action.FAIL, name);
            default -> {}
        }
    }

    private static String word(List<Token> words, int index) {
        return index < words.size() ? words.get(index).text() : "";
    }

    private static String quotedText(List<Token> words) {
        var text = new StringBuilder();
        for (Token word : words) {
            if (word.is(TokenKind.STRING)) text.append(Spellings.unquote(word));
        }
        return text.toString();
    }

    /** Whether this is a well-formed pragma about an extension that the target has. */
    private boolean checkExtension(List<Token> words) {
        String name = word(words, 2);
        String state = word(words, 4);
        if (!word(words, 3).equals(":")
                || !List.of("enable", "disable", "begin", "end").contains(state)) {
            diagnostics.warning(
                    Warning.IGNORED_PRAGMA,
                    words.getLast().span(),
                    "expected 'NAME : enable' or 'NAME : disable'; pragma ignored");
            return false;
        }
        if (name.equals("all") || features.has(name)) return true;
        if (state.equals("enable")) {
            diagnostics.warning(
                    Warning.IGNORED_PRAGMA,
                    words.get(2).span(),
                    "extension '" + name + "' is unknown or not supported; pragma ignored");
        }
        return false;
    }

    private static List<Token> forParser(Span pragma, List<Token> words) {
        var tokens = new ArrayList<Token>();
        tokens.add(new Token(TokenKind.PRAGMA, "#pragma", pragma, Token.SPACE_BEFORE));
        for (Token word : words) tokens.add(word.withFlags(word.flags() | Token.NO_EXPAND));
        tokens.add(new Token(TokenKind.PRAGMA_END, "", words.getLast().span().after(), 0));
        return tokens;
    }
}
