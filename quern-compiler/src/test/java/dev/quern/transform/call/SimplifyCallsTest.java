package dev.quern.transform.call;

import static dev.quern.transform.PassAssertions.assertPass;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.quern.builtin.library.Library;
import dev.quern.compiler.Compiler;
import dev.quern.options.BuildOptions;
import dev.quern.options.Features;
import dev.quern.source.Diagnostic;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;
import dev.quern.transform.Pass;
import dev.quern.transform.Remarks;

import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.Map;

class SimplifyCallsTest {
    private final Pass pass = new SimplifyCalls(new Library(Features.ALL), Remarks.NONE);

    @Test
    void sincosGoesWhereItServesBothBranchesWithTheFlagsTheyShare() {
        assertPass(
                pass,
                """
                  declare float @_Z3sinf(float)
                  declare float @_Z3cosf(float)
                + declare float @_Z6sincosfPf(float, ptr)
                  define float @f(float %x, i1 %p, i1 %q) {
                +   %slot = alloca [4 x i8], align 4
                    br i1 %p, label %fork, label %none
                  fork:
                +   %s = call nsz float @_Z6sincosfPf(float %x, ptr %slot)
                +   %c = load float, ptr %slot, align 4
                    br i1 %q, label %sine, label %cosine
                  sine:
                -   %s = call fast float @_Z3sinf(float %x)
                    ret float %s
                  cosine:
                -   %c = call nsz float @_Z3cosf(float %x)
                    ret float %c
                  none:
                    ret float %x
                  }
                """);
    }

    @Test
    void theProgramsOwnFunctionsAreNeitherRewrittenNorCalled() {
        assertPass(
                pass,
                """
                  declare float @_Z5rootnfi(float, i32)
                  define float @_Z3powff(float %x, float %y) {
                    ret float %y
                  }
                  define float @_Z4cbrtf(float %x) {
                    ret float %x
                  }
                  define float @f(float %x) {
                    %p = call float @_Z3powff(float %x, float 2.0)
                    %r = call float @_Z5rootnfi(float %p, i32 3)
                    ret float %r
                  }
                """);
    }

    @Test
    void aBuiltinsNameWithOtherTypesIsLeftAlone() {
        assertPass(
                pass,
                """
                  declare float @_Z3powff(float)
                  declare double @_Z3expf(double)
                  define double @f(float %x) {
                    %p = call float @_Z3powff(float %x)
                    %e = call double @_Z3expf(double 0.0)
                    ret double %e
                  }
                """);
    }

    private static List<String> remarks(String options) {
        String main =
                """
                #include "root.h"
                kernel void k(global float *p) {
                    p[0] = pow(p[0], 2.0f) + exp(1.0f);
                    p[1] = powr(p[1], 1.0f);
                    p[2] = root(p[2]) + root(p[3]) + log(p[4]);
                }
                """;
        var includes =
                IncludeResolver.of(Map.of("root.h", "float root(float x) { return rootn(x, 3); }"));
        return new Compiler(Features.ALL)
                        .compile(
                                List.of(Source.of("k.cl", main)),
                                BuildOptions.parse(options),
                                includes)
                        .warnings()
                        .stream()
                        .map(Diagnostic::toString)
                        .toList();
    }

    @Test
    void remarksSayWhatFiredAndWhatWouldHave() {
        assertEquals(
                List.of(
                        "k.cl:3:12: remark: rewrote pow(x, 2) to x * x",
                        "k.cl:3:30: remark: evaluated exp on constants",
                        "k.cl:4:12: remark: -cl-no-signed-zeros would rewrite powr(x, 1) to x",
                        "k.cl:5:38: remark: rewrote log to native_log",
                        "root.h:1:30: remark: rewrote rootn(x, 3) to cbrt(x)"),
                remarks("--remarks --use-native=log -cl-finite-math-only"));
        assertEquals(List.of(), remarks("--use-native=log"));
    }
}
