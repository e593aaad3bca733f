package dev.quern.vulkan;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Local;
import dev.quern.runtime.Program;
import dev.quern.runtime.Range;
import dev.quern.testing.Lavapipe;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Pointers that pass through memory or integers. {@code KEEP} hides one from the optimiser. */
class StoredPointerTest {
    private static final String KEEP =
            "#define KEEP(p) ((global int *)(*(volatile uintptr_t[]){(uintptr_t)(p)}))\n";
    private static final Range ONE = Range.of(1);

    /** Equal shares of 32 bits would give each of these 203 regions 16 MiB. */
    @ParameterizedTest
    @ValueSource(strings = {"-arch=spir", "-arch=spir64"})
    void aBufferMayTakeMoreThanItsShareOfTheAddresses(String flags) {
        String variables =
                IntStream.range(0, 200)
                        .mapToObj("local int v%1$d; seen = (uintptr_t)&v%1$d;"::formatted)
                        .collect(Collectors.joining());
        String source =
                """
                kernel void k(global int *out, global int *a, global int *b, int last) {
                    volatile uintptr_t seen;
                    %s
                    *KEEP(a + last) = 1;
                    *KEEP(b + last) = 2;
                    *KEEP(b) = 3;
                    out[0] = a[last];
                    out[1] = b[last];
                    out[2] = b[0];
                    out[3] = KEEP(a + last + 1) - a;
                    out[4] = KEEP(a + last + 1) == b;
                    out[5] = KEEP(a + last + 1) > a + last;
                }
                """
                        .formatted(variables);
        int count = 5 << 20;
        try (Device device = Device.open(Lavapipe.device("flags=" + flags))) {
            Buffer out = device.buffer(new int[6]);
            device.build(KEEP + source)
                    .kernel("k")
                    .run(
                            ONE,
                            out,
                            device.allocate(4L * count),
                            device.allocate(4L * count),
                            count - 1);
            assertArrayEquals(new int[] {1, 2, 3, count, 0, 1}, out.toIntArray());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"-arch=spir", "-arch=spir64"})
    void nullsTwinsAndPointersBeforeABufferSurvive(String flags) {
        String source =
                """
                kernel void k(global int *out, global int *none, global int *a, global int *twin,
                              local int *scratch, int far) {
                    local int *volatile near = scratch + 3;
                    *near = 5;
                    out[0] = scratch[3];
                    out[1] = KEEP(none) == 0 && (uintptr_t)none == 0;
                    out[2] = KEEP(a) != 0 && KEEP(a) != KEEP(out);
                    out[3] = KEEP(a + 1) == twin + 1 && (uintptr_t)a == (uintptr_t)twin;
                    out[4] = KEEP(twin - far)[far + 1];
                    out[5] = (uintptr_t)KEEP(a) % 128;
                    out[6] = (int)(uintptr_t)KEEP((global int *)(intptr_t)-far);
                }
                """;
        try (Device device = Device.open(Lavapipe.device("flags=" + flags))) {
            Buffer out = device.buffer(new int[7]);
            Buffer a = device.buffer(new int[] {7, 8});
            device.build(KEEP + source)
                    .kernel("k")
                    .run(ONE, out, null, a, a, Local.bytes(16), 1 << 24);
            assertArrayEquals(new int[] {5, 1, 1, 1, 8, 0, -(1 << 24)}, out.toIntArray());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"-arch=spir", "-arch=spir64"})
    void aPointerToAProgramVariableOutlivesItsLaunch(String flags) {
        String source =
                """
                int table[4] = {10, 11, 12, 13};
                global int *initial = table + 1, *chosen;
                kernel void choose(global int *a, global int *b) {
                    chosen = table + *KEEP(a) + *KEEP(b) - 100;
                }
                kernel void use(global int *out) {
                    *KEEP(out) = chosen[100];
                    out[1] = *initial;
                }
                """;
        try (Device device = Device.open(Lavapipe.device("flags=" + flags))) {
            Program program = device.build(KEEP + source, "-cl-std=CL2.0");
            Buffer out = device.buffer(new int[2]);
            program.kernel("choose")
                    .run(ONE, device.buffer(new int[] {3}), device.buffer(new int[1 << 16]));
            program.kernel("use").run(ONE, out);
            assertArrayEquals(new int[] {13, 11}, out.toIntArray());
        }
    }
}
