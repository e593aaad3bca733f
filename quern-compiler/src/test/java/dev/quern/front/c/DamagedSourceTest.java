package dev.quern.front.c;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.compiler.Compiler;
import dev.quern.front.c.lex.Lexer;
import dev.quern.front.c.lex.Token;
import dev.quern.front.c.lex.TokenKind;
import dev.quern.ir.verify.Verifier;
import dev.quern.options.Features;
import dev.quern.source.BuildException;
import dev.quern.source.Diagnostics;
import dev.quern.source.Source;
import dev.quern.testing.Prerequisites;

import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** A program with a few tokens changed gives valid IR or a diagnostic, and never a crash. */
class DamagedSourceTest {
    private static final int TRIALS = Prerequisites.FULL ? 300_000 : 5_000;

    @Test
    void givesValidIrOrADiagnostic() throws IOException {
        var programs = new ArrayList<List<String>>();
        for (LanguageCasesTest.Case program : LanguageCasesTest.cases())
            programs.add(words(program.text()));
        var random = new Random(1);
        int valid = 0;
        for (int i = 0; i < TRIALS; i++) {
            var words = new ArrayList<>(pick(programs, random));
            for (int edits = 1 + random.nextInt(2); edits > 0; edits--)
                damage(words, random.nextBoolean() ? words : pick(programs, random), random);
            if (compiles(String.join(" ", words))) valid++;
        }
        assertTrue(valid > TRIALS / 100, "too few trials reach lowering: " + valid);
    }

    private static boolean compiles(String text) {
        try {
            Verifier.require(new Compiler(Features.ALL).compile(text, "").module());
            return true;
        } catch (BuildException refused) {
            return false;
        } catch (RuntimeException crash) {
            throw new AssertionError(text, crash);
        }
    }

    private static void damage(List<String> words, List<String> donor, Random random) {
        int at = random.nextInt(words.size());
        switch (random.nextInt(4)) {
            case 0 -> words.set(at, "");
            case 1 -> words.add(at, pick(donor, random));
            default -> words.set(at, pick(donor, random));
        }
    }

    private static <T> T pick(List<T> items, Random random) {
        return items.get(random.nextInt(items.size()));
    }

    private static List<String> words(String text) {
        var lexer = new Lexer(Source.of("case", text), new Diagnostics());
        var words = new ArrayList<String>();
        for (Token token = lexer.next(); !token.is(TokenKind.END); token = lexer.next())
            words.add((token.has(Token.LINE_START) ? "\n" : "") + token.text());
        return words;
    }
}
