package dev.quern.front.c;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.quern.compiler.Compiler;
import dev.quern.options.BuildOptions;
import dev.quern.options.Features;
import dev.quern.source.BuildException;
import dev.quern.testing.Corpus;
import dev.quern.testing.Tool;

import org.junit.jupiter.api.Test;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * For operands of all kinds, an operator or builtin is valid, and has a type, exactly as in clang.
 */
class TypingOracleTest {
    private static final List<String> NUMBERS =
            List.of(
                    "bool", "char", "uchar", "short", "ushort", "int", "uint", "long", "ulong",
                    "enum e", "half", "float", "double", "char4", "uchar4", "short4", "int4",
                    "uint4", "long4", "half4", "float4", "double4", "int2", "float3");
    private static final List<String> OTHERS =
            List.of(
                    "global int *",
                    "global const int *",
                    "global float *",
                    "global void *",
                    "local int *",
                    "constant int *",
                    "int *",
                    "struct s");
    private static final String PRELUDE =
            """
            #pragma OPENCL EXTENSION cl_khr_fp16 : enable
            enum e { E }; struct s { int m; }; struct probe { int m; };
            """;

    /**
     * An expression of {@code a} and {@code b}, which have these types. {@code B} is the second.
     */
    private record Trial(String expression, String first, String second) {
        /** Corners where clang has a type that no program can name, or one that makes no sense. */
        boolean isOddity() {
            String types = first + second;
            if (expression.equals("a[b]")) return types.contains("void");
            if (expression.equals("a += b")) return first.equals("bool") && second.endsWith("*");
            if (!expression.contains("?")) return false;
            boolean unlikePointers =
                    first.endsWith("*")
                            && second.endsWith("*")
                            && (types.contains("void") || types.contains("float"));
            return unlikePointers || types.contains("enum") || second.equals("bool");
        }

        String function(int number, String statement) {
            return "void f%d(%s a, %s b) { typedef %s B; %s; }\n"
                    .formatted(number, first, second, second, statement.formatted(expression));
        }
    }

    @Test
    void operators() {
        List<String> types = Stream.concat(NUMBERS.stream(), OTHERS.stream()).toList();
        assertSameAsClang(
                types,
                "a + b",
                "a - b",
                "a % b",
                "a << b",
                "a & b",
                "a < b",
                "a == b",
                "a && b",
                "a = b",
                "a += b",
                "a <<= b",
                "a |= b",
                "(B)a",
                "a[b]",
                "1 ? a : b",
                "a ? b : b",
                "a ? b : 1",
                "(int4)0 ? a : b",
                "(b, -a)",
                "(b, !a)",
                "(b, ~a)",
                "(b, a++)");
    }

    @Test
    void builtins() {
        assertSameAsClang(
                NUMBERS,
                "max(a, b)",
                "fmax(a, b)",
                "pow(a, b)",
                "ldexp(a, b)",
                "mul24(a, b)",
                "dot(a, b)",
                "step(a, b)",
                "rotate(a, b)",
                "clamp(a, b, b)",
                "mix(a, a, b)",
                "mad(a, b, a)",
                "select(a, a, b)",
                "abs_diff(a, b)",
                "convert_float4(a)",
                "isnan(a)");
    }

    private static void assertSameAsClang(List<String> types, String... expressions) {
        var all = new ArrayList<Trial>();
        for (String expression : expressions) {
            for (String first : types) {
                for (String second : types) all.add(new Trial(expression, first, second));
            }
        }
        all.removeIf(Trial::isOddity);
        List<Trial> trials = Corpus.sample(all, 1500);
        List<String> verdicts = trials.stream().map(TypingOracleTest::typeOf).toList();
        var text = new StringBuilder(PRELUDE + "#line 1\n");
        for (int i = 0; i < trials.size(); i++) {
            text.append(
                    trials.get(i)
                            .function(
                                    i,
                                    verdicts.get(i).isEmpty()
                                            ? "%s"
                                            : "_Generic(%s, " + verdicts.get(i) + ": 1)"));
        }
        Map<Integer, String> errors = clangErrors(text.toString());
        var differences = new ArrayList<String>();
        for (int i = 0; i < trials.size(); i++) {
            if (verdicts.get(i).isEmpty() != errors.containsKey(i + 1))
                differences.add(
                        trials.get(i)
                                + " is '"
                                + verdicts.get(i)
                                + "'; clang: "
                                + errors.get(i + 1));
        }
        assertEquals("", String.join("\n", differences));
    }

    /** The type as an error about converting it spells it; empty if the expression is invalid. */
    private static String typeOf(Trial trial) {
        String text = PRELUDE + trial.function(0, "struct probe p = (%s)");
        String log =
                assertThrows(
                                BuildException.class,
                                () -> new Compiler(Features.ALL).compile(text, "-cl-std=CL2.0 -w"))
                        .getMessage();
        Matcher type = Pattern.compile("cannot convert '(.*)' to 'struct probe'").matcher(log);
        return type.find() ? type.group(1) : "";
    }

    private static Map<Integer, String> clangErrors(String text) {
        List<String> options =
                BuildOptions.split(
                        "-target spir64 -fsyntax-only -w -fno-caret-diagnostics -ferror-limit=0 -x cl -cl-std=CL2.0 -");
        var errors = new HashMap<Integer, String>();
        Matcher error =
                Pattern.compile("<stdin>:(\\d+):\\d+: error: (.*)")
                        .matcher(Tool.of("clang-19", options).input(text).run().err());
        while (error.find()) errors.putIfAbsent(Integer.valueOf(error.group(1)), error.group(2));
        return errors;
    }
}
