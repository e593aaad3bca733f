package dev.quern.front;

import dev.quern.front.lex.Token;
import dev.quern.ir.Module;
import dev.quern.options.BuildOptions;
import dev.quern.options.Features;
import dev.quern.source.Diagnostics;

import java.util.List;

/** Parses, checks and lowers a preprocessed program. */
public final class FrontEnd {
    private FrontEnd() {}

    /** Compiles tokens to IR; {@code library} selects the dialect of the builtin library. */
    public static Module compile(
            List<Token> tokens,
            BuildOptions options,
            Features features,
            Diagnostics diagnostics,
            boolean library) {
        throw new UnsupportedOperationException("the front end is not written yet");
    }
}
