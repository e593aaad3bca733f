package dev.quern.front.c.pp;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertIterableEquals;

import dev.quern.Clang;
import dev.quern.front.c.lex.Lexer;
import dev.quern.front.c.lex.Token;
import dev.quern.front.c.lex.TokenKind;
import dev.quern.options.BuildOptions;
import dev.quern.options.Features;
import dev.quern.source.Diagnostic;
import dev.quern.source.Diagnostics;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;

/** The preprocessor gives the tokens that clang's does. */
class PreprocessorOracleTest {
    private static final Path ROOT = Path.of(System.getProperty("quern.root"));
    private static final int SAMPLE_STRIDE = 6;

    @Test
    void cornersOfTheLanguage() throws Exception {
        IncludeResolver resources =
                IncludeResolver.classPath(getClass().getClassLoader(), "dev/quern/front/c/pp");
        assertSameAsClang(ROOT, resources.find("corners.h").text(), List.of());
    }

    @ParameterizedTest
    @ValueSource(strings = {"hashcat-data", "darktable", "python3-silx"})
    void realPrograms(String name) throws Exception {
        String corpus =
                System.getenv()
                        .getOrDefault("QUERN_CORPUS", ROOT.resolve(".cache/corpus").toString());
        Path directory = Path.of(corpus, name);
        if (!Files.isDirectory(directory)) throw Clang.missing(directory.toString());
        List<String> programs = Files.readAllLines(ROOT.resolve("tests/corpus/" + name + ".tsv"));
        for (int i = 0; i < programs.size(); i += SAMPLE_STRIDE) {
            String[] fields = programs.get(i).split("\t", -1);
            var text = new StringBuilder();
            for (String file : BuildOptions.split(fields[1]))
                text.append("#include \"" + file + "\"\n");
            assertSameAsClang(directory, text.toString(), BuildOptions.split(fields[2]));
        }
    }

    private static void assertSameAsClang(Path directory, String text, List<String> options)
            throws IOException, InterruptedException {
        Source main = Source.of("<stdin>", text);
        var read = new ArrayList<>(List.of(main));
        IncludeResolver recording =
                path -> {
                    Source source = IncludeResolver.files(directory).find(path);
                    if (source != null) read.add(source);
                    return source;
                };
        var diagnostics = new Diagnostics();
        List<Token> ours =
                Preprocessor.run(
                                List.of(main),
                                BuildOptions.parse(options),
                                Features.ALL,
                                recording,
                                diagnostics)
                        .tokens();
        assertEquals(List.of(), diagnostics.all().stream().filter(Diagnostic::isError).toList());

        var command = new ArrayList<>(List.of("-E", "-P", "-cl-no-stdinc", "-cl-std=CL3.0"));
        command.addAll(predefinedIn(read));
        command.addAll(options);
        String theirs = Clang.run(directory, text, command).replaceAll("(?m)^\\s*#pragma.*", "");
        assertIterableEquals(spellings(lex(Source.of("clang", theirs))), spellings(ours), text);
    }

    /** Options that make clang predefine the names in these sources as Quern does. */
    private static List<String> predefinedIn(List<Source> sources) {
        var names = new TreeSet<String>();
        for (Source source : sources) {
            for (Token token : lex(source)) {
                if (token.is(TokenKind.IDENTIFIER)) names.add(token.text());
            }
        }
        var predefined = new Predefined(BuildOptions.NONE, Features.ALL);
        var options = new ArrayList<String>();
        for (String name : names) {
            String body = predefined.body(name);
            if (body != null) options.add("-D" + name + Predefined.parameters(name) + "=" + body);
            else if (name.matches("cl_.*|__[a-z]+__|__SPIR.*|__GNUC__")) options.add("-U" + name);
        }
        return options;
    }

    private static List<Token> lex(Source source) {
        var lexer = new Lexer(source, new Diagnostics());
        var tokens = new ArrayList<>(List.of(lexer.next()));
        while (!tokens.getLast().is(TokenKind.END)) tokens.add(lexer.next());
        return tokens;
    }

    private static List<String> spellings(List<Token> tokens) {
        var spellings = new ArrayList<String>();
        boolean inPragma = false;
        for (Token token : tokens) {
            inPragma |= token.is(TokenKind.PRAGMA);
            if (!inPragma) spellings.add(token.text());
            inPragma &= !token.is(TokenKind.PRAGMA_END);
        }
        return spellings;
    }
}
