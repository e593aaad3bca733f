package dev.quern.vulkan;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Range;
import dev.quern.testing.Lavapipe;
import dev.quern.testing.Tool;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;

/** The driver's fused multiply-add and dot products are used where they give OpenCL's results. */
@Lavapipe.Tested
class OwnInstructionsTest {
    @TempDir Path dumps;

    private long[] productErrors(String option, long[] xs, long[] ys) {
        try (Device device = Device.open(Lavapipe.device(option, "dump=" + dumps))) {
            return new Expressions(device, "", Real.FLOAT, "fma(x, y, -(x * y))")
                    .evaluate(xs, ys)[0];
        }
    }

    private byte[] module() throws IOException {
        return Files.readAllBytes(dumps.resolve("k.spv"));
    }

    @Test
    void fmaIsTheDriversJustWhereThatRoundsOnce() throws IOException {
        var random = new Random(1);
        long[] xs = random.doubles(64, 1, 2).mapToLong(Real.FLOAT::encode).toArray();
        long[] ys = random.doubles(64, 1, 2).mapToLong(Real.FLOAT::encode).toArray();
        long[] exact = productErrors("fma=false", xs, ys);
        byte[] emulated = module();
        boolean fuses = Arrays.equals(exact, productErrors("fma=true", xs, ys));
        byte[] trusting = module();

        assertArrayEquals(exact, productErrors("modes=true", xs, ys));
        assertArrayEquals(fuses ? trusting : emulated, module());
        assertTrue(trusting.length < emulated.length);
    }

    /** A driver may simplify an instruction whose operand is a constant. */
    @ParameterizedTest
    @EnumSource(names = {"FLOAT", "DOUBLE"})
    void fmaWithConstantsKeepsSpecialValues(Real type) {
        long[] edges =
                LongStream.of(type.edges())
                        .filter(bits -> !type.isSubnormal(bits))
                        .filter(bits -> !isTiny(type.decode(bits)))
                        .toArray();
        long[] xs = LongStream.of(edges).flatMap(x -> LongStream.of(edges).map(_ -> x)).toArray();
        long[] ys = LongStream.of(edges).flatMap(_ -> LongStream.of(edges)).toArray();
        String[] texts = {
            "fma(x, y, (T)0)",
            "fma(x, y, -(T)0)",
            "fma(x, (T)0, y)",
            "fma(x, (T)1, y)",
            "fma((T2)(x, y), (T2)(0, 3), (T2)(y, 0)).y",
            "fma(x, y, x)"
        };
        try (Device vulkan = Device.open(Lavapipe.device());
                Device debug = Device.open("debug")) {
            assumeTrue(type == Real.FLOAT || vulkan.info().features().hasDouble());
            long[][] expected = new Expressions(debug, "", type, texts).evaluate(xs, ys);
            long[][] found = new Expressions(vulkan, "", type, texts).evaluate(xs, ys);
            for (int text = 0; text < texts.length; text++) {
                for (int i = 0; i < xs.length; i++) {
                    String where = "%s at %x and %x".formatted(texts[text], xs[i], ys[i]);
                    assertEquals(
                            type.decode(expected[text][i]), type.decode(found[text][i]), where);
                }
            }
        }
    }

    /** Whether a product could be subnormal, which a driver may flush. */
    private static boolean isTiny(double value) {
        return value != 0 && Math.abs(value) < 0x1p-60;
    }

    @Test
    void dotProductsOfBytesAgreeWithDebug() {
        assumeTrue(Tool.of("vulkaninfo").run().out().contains("VK_KHR_shader_integer_dot_product"));
        List<String> calls =
                List.of(
                        "dot(as_uchar4(p), as_uchar4(q))",
                        "dot(as_char4(p), as_char4(q))",
                        "dot(as_uchar4(p), as_char4(q))",
                        "dot(as_char4(p), (uchar4)(1, 0, 200, 255))",
                        "dot_4x8packed_us_int(p, q)",
                        "dot_acc_sat(as_uchar4(p), as_uchar4(q), ~(p >> 16))",
                        "dot_acc_sat_4x8packed_ss_int(p, q, INT_MIN + (int)(p >> 18))",
                        "dot_acc_sat_4x8packed_us_int(p, q, INT_MAX - (int)(p >> 18))",
                        "arm_dot_acc(as_char4(p), as_char4(q), (int)p)",
                        "arm_dot_acc(as_short2(p), as_short2(q), 1)");
        var source = new StringBuilder("kernel void k(global uint16 *x) {\n");
        source.append("x += get_global_id(0); uint p = x->s0, q = x->s1;\n");
        for (int i = 0; i < calls.size(); i++)
            source.append("x->s%x = %s;\n".formatted(i, calls.get(i)));
        source.append("}");

        assertArrayEquals(
                run("debug", source.toString()),
                run(Lavapipe.device("flags=-integer-dot-product"), source.toString()));
    }

    private static int[] run(String name, String source) {
        int items = 256;
        try (Device device = Device.open(name)) {
            Buffer x = device.buffer(new Random(1).ints(16L * items).toArray());
            device.build(source, "-cl-std=CL3.0").kernel("k").run(Range.of(items), x);
            return x.toIntArray();
        }
    }
}
