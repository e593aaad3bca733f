package dev.quern.compiler;

import dev.quern.front.c.lex.Token;
import dev.quern.ir.Location;
import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

import java.util.List;

/** The IR keeps only lines and columns, so the text at fault must be found again. */
interface Spans {
    @Nullable Span find(@Nullable Location location);

    static Spans among(List<Token> tokens) {
        return new Among(tokens);
    }

    /** Looks among a program's tokens. */
    record Among(List<Token> tokens) implements Spans {
        @Override
        public @Nullable Span find(@Nullable Location location) {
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
}
