package dev.quern.front.c;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.compiler.Compiler;
import dev.quern.options.BuildOptions;
import dev.quern.options.Features;
import dev.quern.source.BuildException;
import dev.quern.source.Diagnostics;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;

import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.Map;
import java.util.Set;

/** The whole text that a user reads after a failed build. */
class BuildLogTest {
    private static String log(String main, Map<String, String> headers) {
        var compiler = new Compiler(Features.ALL);
        return assertThrows(
                                BuildException.class,
                                () ->
                                        compiler.compile(
                                                List.of(Source.of("main.cl", main)),
                                                BuildOptions.NONE,
                                                IncludeResolver.of(headers)))
                        .getMessage()
                + "\n";
    }

    @Test
    void anErrorShowsTheMacrosAndIncludesThatItCameThrough() {
        String header =
                """
                #define HALVE(x) ((x) >> 1)
                #define QUARTER(x) HALVE(HALVE(x))
                float quarter(float v) { return QUARTER(v); }
                """;
        assertEquals(
                """
                util.h:3:33: error: '>>' cannot take 'float' and 'int'
                float quarter(float v) { return QUARTER(v); }
                                                ^~~~~~~~~~
                util.h:2:26: note: expanded from macro 'QUARTER'
                #define QUARTER(x) HALVE(HALVE(x))
                                         ^~~~~~~~
                util.h:1:23: note: expanded from macro 'HALVE'
                #define HALVE(x) ((x) >> 1)
                                      ^~
                main.cl:1:10: note: included from here
                #include "util.h"
                         ^~~~~~~~
                """,
                log("#include \"util.h\"\n", Map.of("util.h", header)));
    }

    @Test
    void aFailedCallListsTheNearestOverloadsFirst() {
        List<String> lines =
                log("void f(float4 a, float3 b) { cross(a, b); }", Map.of()).lines().toList();
        assertEquals(
                "main.cl:1:30: error: no overload of 'cross' takes (float4, float3)",
                lines.getFirst());
        assertEquals(
                Set.of(
                        "note: candidate: float3 cross(float3, float3)",
                        "note: candidate: float4 cross(float4, float4)"),
                Set.copyOf(lines.subList(3, 5)));
    }

    @Test
    void errorsOfSyntaxAndOfMeaningComeInTheOrderOfTheText() {
        String log = log("void f(void) {\n a = 1;\n int b = ;\n c = 2;\n}", Map.of());
        assertEquals(
                List.of("main.cl:2:2", "main.cl:3:10", "main.cl:4:2"),
                log.lines()
                        .filter(line -> line.contains("error"))
                        .map(line -> line.substring(0, line.indexOf(": ")))
                        .toList());
    }

    @Test
    void aLongRunOfErrorsIsCutShort() {
        String log = log("void f(void) {\n" + "1 = 2;\n".repeat(1000) + "}", Map.of());
        assertEquals(
                Diagnostics.MAX_ERRORS + 1,
                log.lines().filter(line -> line.contains("error: ")).count());
        assertTrue(log.endsWith("error: too many errors; stopping here\n"), log);
    }
}
