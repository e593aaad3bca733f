package dev.quern.front.c;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.quern.front.c.lex.MacroNames;
import dev.quern.front.c.lex.Preprocessed;
import dev.quern.front.c.lex.Token;
import dev.quern.front.c.pp.Preprocessor;
import dev.quern.options.BuildOptions;
import dev.quern.options.Features;
import dev.quern.source.Diagnostics;
import dev.quern.source.IncludeResolver;
import dev.quern.source.InternalCompilerException;
import dev.quern.source.Source;

import org.junit.jupiter.api.Test;

import java.util.List;

class InternalErrorTest {
    @Test
    void namesTheStageAndTheFunction() {
        var diagnostics = new Diagnostics();
        List<Source> sources =
                List.of(Source.of("main.cl", "void fine(void) {} void unlucky(void) { x; }"));
        List<Token> tokens =
                Preprocessor.run(
                                sources,
                                BuildOptions.NONE,
                                Features.ALL,
                                IncludeResolver.none(),
                                diagnostics)
                        .tokens();
        MacroNames broken =
                _ -> {
                    throw new IllegalStateException("broken");
                };
        var failure =
                assertThrows(
                        InternalCompilerException.class,
                        () ->
                                FrontEnd.compile(
                                        new Preprocessed(tokens, broken),
                                        BuildOptions.NONE,
                                        Features.ALL,
                                        null,
                                        diagnostics));
        assertEquals(
                "internal error in the checker on function unlucky: java.lang.IllegalStateException: broken",
                failure.getMessage());
    }
}
