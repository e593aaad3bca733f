package dev.quern.front.c.pp;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.front.c.lex.Token;
import dev.quern.front.c.lex.TokenKind;
import dev.quern.options.BuildOptions;
import dev.quern.options.Features;
import dev.quern.source.BuildException;
import dev.quern.source.Diagnostics;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

class PreprocessorTest {
    private final Diagnostics diagnostics = new Diagnostics();
    private Features features = Features.ALL;
    private IncludeResolver resolver = IncludeResolver.none();

    private List<Token> tokens(String options, Source... sources) {
        List<Token> tokens =
                Preprocessor.run(
                                List.of(sources),
                                BuildOptions.parse(options),
                                features,
                                resolver,
                                diagnostics)
                        .tokens();
        diagnostics.throwIfErrors();
        return tokens.subList(0, tokens.size() - 1);
    }

    private static String spell(List<Token> tokens) {
        return tokens.stream()
                .map(token -> token.is(TokenKind.PRAGMA_END) ? "|" : token.text())
                .collect(Collectors.joining(" "));
    }

    private String expand(String text, String options) {
        return spell(tokens(options, Source.of("k.cl", text)));
    }

    private String firstError(String text) {
        return assertThrows(BuildException.class, () -> expand(text, ""))
                .diagnostics()
                .getFirst()
                .toString();
    }

    @Test
    void optionsDefineAndUndefineInOrder() {
        assertEquals(
                "1 2 C \"x\" 'c'",
                expand("A B C S(x) E Q", "-DA -D B=2 -DC -UC -DS(a)=#a -DE= -DQ='c'"));
    }

    @Test
    void sourcesAreJoinedInOrder() {
        List<Token> tokens =
                tokens(
                        "",
                        Source.of("a.cl", "#define X 1\n#if X"),
                        Source.of("b.cl", "\nX\n#endif"));
        assertEquals("1", spell(tokens));
        assertEquals("b.cl:2:1", tokens.getFirst().span().toString());
    }

    @Test
    void filesAsSavedOnWindowsGiveTheSameTokensAndPlaces(@TempDir Path directory) throws Exception {
        Path folder = Files.createDirectory(directory.resolve("my headers"));
        Files.write(folder.resolve("h.h"), new byte[] {'/', '/', (byte) 0xE9, '\r', '\n', 'h'});
        resolver = IncludeResolver.files();
        String text = "\uFEFF#define A 1 \\\r\n + 2\r\n#include <h.h>\r\n A // é\r\n";
        List<Token> tokens = tokens("-I \"" + folder + "\"", Source.of("k.cl", text));
        assertEquals("h 1 + 2", spell(tokens));
        assertEquals("k.cl:4:2", tokens.getLast().span().toString());
    }

    @Test
    void quotedIncludesLookBesideTheIncluderFirst() {
        resolver =
                IncludeResolver.of(
                        Map.of(
                                "lib/a.h",
                                "#include \"b.h\"\n#include <b.h>",
                                "lib/b.h",
                                "beside",
                                "inc/b.h",
                                "searched"));
        assertEquals("beside searched", expand("#define H(x) <lib/x.h>\n#include H(a)", "-Iinc"));
    }

    @Test
    void pragmaOnceKnowsAFileByAnyPath() {
        resolver = IncludeResolver.of(Map.of("a.h", "#pragma once\nx"));
        assertEquals("x", expand("#include \"a.h\"\n#include \"lib/../a.h\"", ""));
    }

    @Test
    void onlyThePragmasOfTheLanguageReachTheParser() {
        String text =
                """
                #define ON 0
                #define COUNT 4
                #define DO(x) _Pragma(#x)
                #pragma OPENCL FP_CONTRACT ON
                #pragma omp parallel
                DO(unroll COUNT) for
                """;
        assertEquals("#pragma OPENCL FP_CONTRACT ON | #pragma unroll 4 | for", expand(text, ""));
    }

    @Test
    void anUnknownExtensionOnlyWarns() {
        assertEquals("", expand("#pragma OPENCL EXTENSION cl_other_thing : enable", ""));
        assertEquals(
                "[k.cl:1:26: warning: extension 'cl_other_thing' is unknown or not supported; pragma ignored [-Wignored-pragmas]]",
                diagnostics.all().toString());
    }

    @Test
    void macrosFollowTheTargetAndTheOptions() {
        String text =
                "cl_khr_fp64 __opencl_c_fp64 DBL_DIG __OPENCL_C_VERSION__ __FAST_RELAXED_MATH__";
        assertEquals("1 1 15 300 __FAST_RELAXED_MATH__", expand(text, ""));
        assertEquals(
                "1 __opencl_c_fp64 15 120 1", expand(text, "-cl-std=CL1.2 -cl-fast-relaxed-math"));
        features = Features.ALL.withoutDouble();
        assertEquals(
                "cl_khr_fp64 __opencl_c_fp64 DBL_DIG 200 __FAST_RELAXED_MATH__",
                expand(text, "-cl-std=CL2.0"));
    }

    @Test
    void onlyADifferentRedefinitionWarns() {
        assertEquals("0", expand("#define A 1 + 2\n#define A 1  + 2\n#define NULL 0\nNULL", ""));
        assertEquals(
                "[k.cl:3:9: warning: macro 'NULL' redefined [-Wmacro-redefined]]",
                diagnostics.all().toString());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            textBlock =
                    """
                    `#if 1`                     | 1:2: error: this conditional has no #endif
                    `#endif`                    | 1:2: error: #endif without #if
                    `#if 1;#else;#elif 1;#endif` | 3:2: error: #elif after #else
                    `#if 1 +;#endif`            | 1:8: error: expected a value in the condition
                    `#if 1 / 0;#endif`          | 1:7: error: division by zero in the condition
                    `#if F(1);#endif`           | 1:5: error: function-like macro 'F' is not defined
                    `#if 1.5;#endif`            | 1:5: error: '1.5' is not an integer that a condition can use
                    `#define 3`                 | 1:9: error: '3' cannot be a macro name
                    `#define F(a, a)`           | 1:14: error: duplicate macro parameter 'a'
                    `#define F(a`               | 1:12: error: expected ')' after the macro parameters
                    `#define F(a) #b`           | 1:14: error: '#' is not followed by a macro parameter
                    `#define F ## a`            | 1:11: error: '##' cannot be at either end of a macro
                    `#define F(a) a;F(1, 2)`    | 2:1: error: macro 'F' takes 1 argument, not 2
                    `#define F(a) a;F(1`        | 2:1: error: the call of macro 'F' has no closing ')'
                    `#define F(a) a##+;F(x)`    | 2:1: error: pasting gives 'x+', which is not one token
                    `#include "none.h"`         | 1:10: error: cannot find include file 'none.h'
                    `#inclde "a.h"`             | 1:2: error: unknown directive '#inclde'
                    `#error don't build`        | 1:2: error: don't build
                    `a /* b`                    | 1:3: error: unterminated comment
                    `a "b`                      | 1:3: error: missing closing "
                    `a @`                       | 1:3: error: unexpected character '@'
                    """)
    void faultsAreReportedAtTheirPlace(String lines, String expected) {
        assertEquals("k.cl:" + expected, firstError(lines.replace(';', '\n')));
    }

    @Test
    void aFileThatIncludesItselfIsRefused() {
        resolver = IncludeResolver.of(Map.of("a.h", "#include \"a.h\""));
        assertTrue(firstError("#include \"a.h\"").contains("nested more than 200 deep"));
    }

    @Test
    void deeplyNestedCallsAreRefused() {
        String text = "#define F(x) x\n" + "F(".repeat(600) + "1" + ")".repeat(600);
        assertTrue(firstError(text).contains("nested more than 500 deep"));
    }
}
