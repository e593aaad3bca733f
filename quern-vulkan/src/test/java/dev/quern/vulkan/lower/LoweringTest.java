package dev.quern.vulkan.lower;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.quern.abi.Addressing;
import dev.quern.abi.Filter;
import dev.quern.abi.ImageField;
import dev.quern.abi.ImageFormat;
import dev.quern.abi.SamplerState;
import dev.quern.back.vulkan.model.BufferPieces;
import dev.quern.builtin.library.Library;
import dev.quern.compiler.Compiler;
import dev.quern.ir.Module;
import dev.quern.options.BuildOptions;
import dev.quern.options.Features;
import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.Program;
import dev.quern.runtime.Range;
import dev.quern.runtime.internal.Internals;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Lowered kernels are ordinary IR, so the debug device can say what they do on any driver. */
class LoweringTest {
    private static Kernel lower(Device device, String source, Variant variant, Extra... extras) {
        Module module = new Compiler(Features.ALL).compile(source, "").module();
        VariantLowering.Result result =
                VariantLowering.run(
                        module.kernels().getFirst(), variant, List.of(), new Library(Features.ALL));
        assertEquals(List.of(extras), result.extras());
        Program program = Internals.load(device, result.module(), BuildOptions.NONE);
        return program.kernels().getFirst().withTimeout(Duration.ofSeconds(20));
    }

    private static Buffer control(Device device, int cancelled) {
        var words = new int[ControlBlock.SIZE / Integer.BYTES];
        words[ControlBlock.CANCELLED / Integer.BYTES] = cancelled;
        words[ControlBlock.SIXTEEN / Integer.BYTES] = 16;
        return device.buffer(words);
    }

    /** A function that calls a loop looks at the flag on every iteration, and others seldom. */
    @ParameterizedTest
    @CsvSource({"spin(p), 0", "1, 1023"})
    void cancellationEndsEndlessLoopsInEveryFunction(String value, int iterations) {
        String source =
                """
                __attribute__((noinline)) int spin(volatile global int *p) {
                    int n = 0;
                    if (p[1]) goto inside;
                    while (p[0] == 0) { n++; inside: n ^= p[1]; }
                    return n;
                }
                kernel void k(volatile global int *p) {
                    for (int i = 0; i < 3000; i++) p[2]++;
                    if (p[3]) for (;;) p[4] = %s;
                }
                """
                        .formatted(value);
        try (Device device = Device.open("debug")) {
            Kernel kernel =
                    lower(
                            device,
                            source,
                            new Variant(
                                    List.of(),
                                    false,
                                    false,
                                    false,
                                    Variant.Polling.BY_COUNT,
                                    false,
                                    Map.of(),
                                    null,
                                    Map.of(),
                                    BufferPieces.NONE),
                            new Extra.Control());
            Buffer data = device.allocate(20);
            kernel.run(Range.of(1), data, control(device, 0));
            assertEquals(3000, data.toIntArray()[2]);
            Buffer endless = device.buffer(new int[] {0, 1, 0, 1, 0});
            kernel.run(Range.of(1), endless, control(device, 1));
            assertEquals(iterations, endless.toIntArray()[2]);
        }
    }

    @Test
    void loopCheckIsSilentWhereLoopsRunToTheirEnd() {
        String source = "kernel void k(global int *p) { if (p[0]) return; p[1] = 5; }";
        try (Device device = Device.open("debug")) {
            Kernel kernel =
                    lower(
                            device,
                            source,
                            new Variant(
                                    List.of(),
                                    false,
                                    false,
                                    false,
                                    Variant.Polling.NONE,
                                    true,
                                    Map.of(),
                                    null,
                                    Map.of(),
                                    BufferPieces.NONE),
                            new Extra.Control());
            Buffer data = device.allocate(8);
            Buffer control = control(device, 0);
            kernel.run(Range.of(1), data, control);
            assertArrayEquals(new int[] {0, 5}, data.toIntArray());
            assertArrayEquals(control(device, 0).toIntArray(), control.toIntArray());
        }
    }

    @Test
    void softwareSamplingAsksOnlyForTheSizesItUses() {
        String source =
                """
                float at(read_only image1d_t image, sampler_t s, int x) { return read_imagef(image, s, x).x; }
                kernel void k(read_only image1d_t image, sampler_t s, global float *out) {
                    out[get_global_id(0)] = at(image, s, get_global_id(0));
                }
                """;
        int mirror = new SamplerState(false, Addressing.MIRRORED_REPEAT_101, Filter.NEAREST).bits();
        var sampling = new Variant.Sampling(Map.of(0, ImageFormat.R_FLOAT), Map.of(1, mirror));
        try (Device device = Device.open("debug")) {
            Kernel kernel =
                    lower(
                            device,
                            source,
                            new Variant(
                                    List.of(),
                                    false,
                                    false,
                                    false,
                                    Variant.Polling.NONE,
                                    false,
                                    Map.of(),
                                    sampling,
                                    Map.of(),
                                    BufferPieces.NONE),
                            new Extra.ImageSize(0, ImageField.WIDTH));
            Buffer out = device.allocate(24);
            kernel.run(Range.of(6), device.buffer(new float[] {1, 2, 3}), 0, out, 3);
            assertArrayEquals(new float[] {1, 2, 3, 2, 1, 2}, out.toFloatArray());
        }
    }
}
