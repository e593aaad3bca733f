package dev.quern.cli;

import static dev.quern.cli.Invocation.quern;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** {@code quern opt} lists, runs and dumps the steps of every target. */
class OptCommandTest {
    static final List<String> TARGETS = OptTarget.NAMES;

    /** Has something for nearly every pass to do. */
    private static final String BUSY =
            """
            typedef struct { int n; float f[9]; } Big;
            __attribute__((noinline)) int pick(global int *p, int i) { return p[i] / i; }
            kernel void k(global int *p, global float8 *v, Big big, read_only image2d_t image) {
                local int shared[64];
                size_t i = get_global_id(0);
                Big copy = big;
                for (int j = 0; j < copy.n; j++) p[i] += pick(p, j);
                shared[get_local_id(0)] = p[i];
                barrier(CLK_LOCAL_MEM_FENCE);
                switch (shared[i & 63]) {
                    case 1: printf("%d", p[0]); break;
                    case 5: v[i] /= copy.f[i & 7]; break;
                    case 9: __builtin_unreachable();
                }
                p[i] = get_image_width(image);
            }
            """;

    @TempDir static Path directory;
    private static Path busy;
    private static Path simple;

    @BeforeAll
    static void writeKernels() throws IOException {
        busy = write("busy.cl", BUSY);
        simple = write("simple.cl", "kernel void k(global float *p) { p[get_global_id(0)] *= 3; }");
    }

    private static Path write(String name, String text) throws IOException {
        return Files.writeString(directory.resolve(name), text);
    }

    private static List<String> passesOf(String target) {
        String table = quern("opt", "--target", target, "--list-passes").output();
        return table.lines().map(line -> line.split(" ", -1)[0]).toList();
    }

    @ParameterizedTest
    @FieldSource("TARGETS")
    void everyPassRunsOnItsOwnAndInItsPlace(String target) {
        List<String> passes = passesOf(target);
        assertTrue(passes.size() > 10, passes.toString());
        for (String pass : passes) {
            for (String option : List.of("--passes", "--stop-after")) {
                String ir = quern("opt", busy, "--target", target, option, pass).output();
                assertTrue(ir.contains("define "), pass);
            }
        }
    }

    @Test
    void everyListedNameFindsItsTarget() {
        List<String> names = quern("opt", "--list").output().lines().toList();
        assertTrue(names.containsAll(List.of("simplify", "vectorize", "lower-pointers")));
        for (String name : names)
            assertTrue(quern("opt", simple, "--passes", name).output().contains("define "), name);
    }

    @ParameterizedTest
    @CsvSource({"avx512, 16", "avx2, 8", "sse4, 4", "neon, 4"})
    void theInstructionSetDecidesTheLanes(String isa, int lanes) {
        String ir = quern("opt", simple, "--target", "cpu", "--isa", isa).output();
        assertTrue(ir.contains("fmul <" + lanes + " x float>"), ir);
    }

    @Test
    void aPassGetsWhatItNeedsAndNoMore() {
        assertEquals(
                quern("opt", busy, "--target", "vulkan", "--stop-after", "lower-accesses").output(),
                quern("opt", busy, "--passes", "lower-accesses").output());
        String ir = quern("opt", busy, "--passes", "lower-switches").output();
        assertFalse(ir.contains("switch "));
        assertTrue(ir.contains("@_Z13get_global_idj"), "nothing is linked");
    }

    @Test
    void aFeatureSwitchesAWorkaroundOn() throws IOException {
        Path file = write("widen.cl", "kernel void k(global long *p, int x) { *p = x; }");
        assertTrue(quern("opt", file, "--target", "vulkan").output().contains("sext"));
        var hidden = quern("opt", file, "--target", "vulkan", "--features", "hide-sign-extensions");
        assertFalse(hidden.output().contains("sext"));
        quern("opt", file, "--target", "vulkan", "--features", "physical-storage-buffers")
                .assertFails(Exit.USAGE, "need 64-bit pointers");
    }

    @Test
    void generalPassesMayComeFirstAndLast() {
        String passes = "promote-locals,lower-switches,simplify-cfg";
        String ir = quern("opt", busy, "--passes", passes).output();
        assertTrue(ir.contains("phi i32") && !ir.contains("switch "), ir);
    }

    @Test
    void dumpsEachStepThatChangesSomething() {
        String dump = quern("opt", simple, "--target", "cpu", "--dump").err();
        int at = 0;
        for (String step : List.of("link", "expand-work-items", "unify-exits", "vectorize")) {
            at = dump.indexOf("; after " + step + "\n", at);
            assertTrue(at >= 0, step);
        }
        assertFalse(dump.contains("; after lower-switches"));
    }

    @Test
    void takesTheIrThatItWrote() {
        Path ir = directory.resolve("simple.ll");
        quern("opt", simple, "-o", ir).output();
        for (String target : TARGETS)
            assertTrue(quern("opt", ir, "--target", target).output().contains("fmul"), target);
    }

    @Test
    void explainsWhatCannotBeDone() throws IOException {
        quern("opt", simple, "--passes", "lower-pointers,separate-kernels")
                .assertFails(Exit.USAGE, "'separate-kernels' cannot run after 'lower-pointers'");
        quern("opt", simple, "--passes", "separate-kernels,simplify,lower-pointers")
                .assertFails(Exit.USAGE, "'lower-pointers' cannot run after 'simplify'");
        quern("opt", simple, "--passes", "vectorize,lower-pointers")
                .assertFails(Exit.USAGE, "no one target has all");
        quern("opt", simple, "--target", "llvm", "--passes", "vectorize")
                .assertFails(Exit.USAGE, "no pass of llvm is named 'vectorize'");
        quern("opt", simple, "--target", "cpu", "--stop-after", "vectorise")
                .assertFails(Exit.USAGE, "did you mean 'vectorize'?");
        quern("opt", simple, "--target", "gpu").assertFails(Exit.USAGE, "no target is named");
        quern("opt", simple, "--isa", "avx2").assertFails(Exit.USAGE, "needs --target cpu");
        quern("opt", simple, "--target", "cpu", "--lanes", 3)
                .assertFails(Exit.USAGE, "power of two");
        Path two = write("two.cl", "kernel void a() {} kernel void b() {}");
        quern("opt", two, "--target", "cpu").assertFails(Exit.USAGE, "--kernel: a, b");
        quern("opt", write("none.cl", "void f() {}"), "--target", "vulkan")
                .assertFails(Exit.FAULT, "no kernel");
    }
}
