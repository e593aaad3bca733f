package dev.quern.vulkan;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Local;
import dev.quern.runtime.Program;
import dev.quern.runtime.Range;
import dev.quern.testing.Lavapipe;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Pointers that pass through memory or integers. {@code KEEP} hides one from the optimiser. */
@Lavapipe.Tested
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

    /** A uniform buffer is laid out at its greatest size, so small ones can fill the space. */
    @Test
    void buffersMayFillNearlyAllOf32Bits() {
        String source =
                """
                kernel void k(global int *out, constant int *a, constant int *b, uint size) {
                    constant int *volatile kept[] = {a + size / 4 - 1, b + size / 4 - 1};
                    *KEEP(out) = kept[0][2 - (int)(size / 4)];
                    *KEEP(out + 1) = kept[1][2 - (int)(size / 4)];
                    out[2] = abs_diff((uintptr_t)a, (uintptr_t)b) > size;
                    out[3] = (uintptr_t)kept[0] > (uintptr_t)a && (uintptr_t)kept[1] > (uintptr_t)b;
                }
                """;
        int size = (2047 << 20) + (256 << 10);
        String flags = "flags=-arch=spir -constant-args-ubo -max-ubo-size=" + size;
        try (Device device = Device.open(Lavapipe.device(flags))) {
            Buffer out = device.buffer(new int[4]);
            Buffer a = device.buffer(new int[] {1, 2, 3, 4});
            Buffer b = device.buffer(new int[] {5, 6, 7, 8});
            device.build(KEEP + source).kernel("k").run(ONE, out, a, b, size);
            assertArrayEquals(new int[] {2, 6, 1, 1}, out.toIntArray());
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

    /** A struct from the host may hold the host's pointers, which a kernel only moves about. */
    @ParameterizedTest
    @ValueSource(strings = {"-arch=spir", "-arch=spir64", "-physical-storage-buffers"})
    void aPointerToNothingThatTheKernelKnowsKeepsItsBits(String flags) {
        String source =
                """
                typedef union { global int *p; ulong bits; } Slot;
                __attribute__((noinline)) global int *either(global int *a, global int *b, int c) {
                    return c ? a : b;
                }
                kernel void k(global Slot *out, global Slot *in, int one) {
                    out[0].p = in[0].p;
                    out[1].p = either(in[1].p, in[0].p, one);
                    out[2].p = either(in[1].p, in[2].p, !one);
                    out[3].bits = (in[0].p == in[3].p) == (sizeof(void *) == 4);
                }
                kernel void sentinel(global Slot *out, global Slot *in, int one) {
                    int own;
                    void *volatile kept[] = {out, &own, (void *)(intptr_t)-one};
                    global int *volatile end = (global int *)(intptr_t)-one;
                    out[4].bits = (void *)end == kept[2];
                }
                """;
        long[] foreign = {0x7f12_3456_789aL, 0xb400_0071_f000_0010L, -1, 0x7f13_3456_789aL};
        long kept = flags.equals("-arch=spir") ? 0xFFFF_FFFFL : -1;
        try (Device device = Device.open(Lavapipe.device("flags=" + flags))) {
            Program program = device.build(source, "-cl-std=CL2.0");
            Buffer out = device.buffer(new long[5]);
            program.kernel("k").run(ONE, out, device.buffer(foreign), 1);
            program.kernel("sentinel").run(ONE, out, null, 1);
            assertArrayEquals(
                    new long[] {foreign[0] & kept, foreign[1] & kept, kept, 1, 1},
                    out.toLongArray());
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
