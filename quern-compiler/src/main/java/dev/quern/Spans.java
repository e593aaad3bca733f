package dev.quern;

import dev.quern.front.lex.Token;
import dev.quern.ir.Location;
import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

import java.util.List;

/** The IR keeps only lines and columns, so the text at fault is found again among the tokens. */
final class Spans {
    private Spans() {}

    static @Nullable Span find(@Nullable Location location, List<Token> tokens) {
        if (location == null) return null;
        for (Token token : tokens) {
            Span span = token.span();
            if (span.line() == location.line()
                    && span.column() == location.column()
                    && span.file().equals(location.file())) {
                return span.origin();
            }
        }
        return null;
    }
}
