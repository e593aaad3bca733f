package dev.quern.devices.safety;

import static dev.quern.devices.Fixtures.isVulkan;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.devices.OnEveryDevice;
import dev.quern.runtime.BadAccess;
import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.LaunchException;
import dev.quern.runtime.Range;

import org.junit.jupiter.api.AfterAll;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * No offset wraps into range. Each kernel is valid if {@code n} is 0, and then computes what it
 * does on {@code debug}. With each of the other values, it leaves its memory.
 */
class WrappingOffsetsTest {
    private static final Range RANGE = Range.of(64).withLocal(32);
    private static final int SIZE = 4096;
    private static final Device REFERENCE = Device.open("debug");

    /** For ints, these wrap at 2^32 bytes, at 2^32 elements, into other tags, and at 2^64. */
    private static final long[] FAR = {
        1L << 30, 1L << 32, 1L << 46, -1L << 46, 1L << 62, Long.MIN_VALUE
    };

    @AfterAll
    static void closeReference() {
        REFERENCE.close();
    }

    @OnEveryDevice(everyWidth = true)
    void inEveryKindOfAccess(Device device) {
        check(
                device,
                FAR,
                """
                out[i] = p[n];
                p[n + i] = i;
                if (i % 3) out[i] = p[n + i];
                out[i] = (p - n)[64 - i];
                out[i] = p[n + (i + 1)];
                p[n + 3 * i] = i;
                out[i] = p[n + i * i];
                out[i] = p[i == 37 ? n : i];
                out[i] = p[n * (i & 1)];
                out[i] = (p + n)[(i * i) & 15];
                out[i] = p[n + ((i * i) & 15)];
                atomic_inc(p + (n + i % 4));
                atomic_add(p + n, 2);
                vstore4((int4)i, n + i, p);
                out[i] = vload2(n, p).y;
                ((global Big *)p)[n + i] = (Big){{1, 2}};
                int own[8] = {1, 2}; own[n + i % 8] = 5; out[i] = own[i % 3];
                local int all[32]; all[n + i % 32] = i; out[i] = all[i % 32];
                local int all[32]; event_t e = async_work_group_strided_copy(all, p, 2, n + 1, 0); wait_group_events(1, &e); out[i] = all[1];
                """);
    }

    @OnEveryDevice(everyWidth = true)
    void inPointersThatAreKept(Device device) {
        check(
                device,
                FAR,
                """
                out[i] = *hide(p + n);
                out[i] = *hide(hide(p) + (n + i));
                out[i] = hide(p + i)[n];
                global int *kept[2] = {p + n, p + n + 1}; out[i] = *kept[i & 1];
                out[i] = *(i & 1 ? p + n : q + n);
                out[i] = *(global int *)(ulong)(p + n);
                out[i] = *hide(hide(p + n) + n);
                """);
    }

    @OnEveryDevice(everyWidth = true)
    void inSumsOfOffsets(Device device) {
        long[] parts = {1L << 44, 1L << 46, 1L << 61, Long.MIN_VALUE};
        check(
                device,
                parts,
                """
                out[i] = *(global int *)((global char *)p + n + n + n + n + n + n + n + n);
                """);
        // This loop is too long for lavapipe's cap.
        if (!isVulkan(device))
            check(
                    device,
                    parts,
                    "for (int j = 0; j < (i ? 0 : p[1] << 18); j++) q += n; out[i] = *q;");
        check(
                device,
                new long[] {1L << 45},
                """
                out[i] = hide(p + 3 * n + n / 2)[n / 2];
                """);
    }

    @OnEveryDevice(everyWidth = true)
    void inConstants(Device device) {
        check(
                device,
                new long[] {1},
                """
                if (n) out[i] = p[1L << 62];
                if (n) out[i] = *hide(p + (1L << 46));
                long far = 1L << 62; if (n) out[i] = p[far];
                int own[2] = {1, 2}; if (n) out[i] = own[1L << 30];
                if (n) out[i] = p[4 * i] + p[4L * i + (1L << 30) + 1];
                if (n) out[i] = p[((i * i) & 15) + (1L << 30)];
                for (long j = 0; j < 1 + 99 * n; j++) p[i * 64 + j * ((1L << 30) + 1)] = 7;
                for (int j = 0; j < 1 + (int)n; j++) p[i * 64 + j * ((1 << 30) + 1)] = 7;
                for (long j = 0; j < 1 + 9 * n; j++) (p + i * 64)[j * ((1L << 62) + 1)] = 7;
                for (long j = 1; j < 1 + 9 * n; j++) p[i * 64 + j] = p[i * 64 + j - 1 + (j - 1 << 30)] + 1;
                """);
    }

    /** An index of -1 is 2^32 - 1 if it is unsigned, even where element -1 exists. */
    @OnEveryDevice(everyWidth = true)
    void inIndicesOf32Bits(Device device) {
        check(
                device,
                new long[] {1},
                """
                uint u = 63 - n - i; out[i] = (p + 9)[u];
                uint u = 63 - n - i; if (i % 3 == 0) (p + 9)[u] = i;
                uint u = 63 - n - i; if (i % 3 == 0) out[i] = ((global char *)p + 9)[u];
                uint u = min(63, (int)(63 - n - i)); out[i] = (p + 9)[u];
                uint u = 63 - n - i; out[i] = hide(p + 9)[u];
                uint u = 63 - n - i; p += 9; p += u; for (int j = 0; j < q[3]; j++, p += 64) out[i] += *p;
                uint u = 3 * i + 1 - n; out[i] = (p + 9)[u] * (p + 9)[u - 1];
                uint u = 3 * i + 1 - n; (p + 9)[u - 1] = 1; (p + 9)[u] = 2;
                uint u = 1 - n; out[i] = (p + 9)[u + (i * i & 15) - 1];
                uint u = -16 + n; out[i] = (p - 0xFFFFFFF0L)[u + (i & 15)];
                int s = INT_MAX - 63 + n + i; out[i] = (p - (INT_MAX - 63L))[s];
                for (uint j = 0; j < q[40] + (uint)n; j++) (p + 64 * i + 9)[39 - j] = 7;
                p += 64 * i; for (uint j = 0; j < q[40] + (uint)n; j++) (p + 9)[39 - j] = (p + 10)[39 - j] + 1;
                """);
    }

    @OnEveryDevice(everyWidth = true)
    void aKernelsOwnArithmeticMayWrap(Device device) {
        check(
                device,
                new long[0],
                """
                out[i] = (p + 1)[(size_t)i - 1];
                out[i] = ((global char *)p)[((ulong)n + 3 * i) * 0xAAAAAAAAAAAAAAABUL];
                out[i] = p[((ulong)n + (1UL << 62)) * 4 + i];
                uint u = n + i - 1; if (i > 0) out[i] = p[u] + p[((ulong)u << 20) % 7];
                uint u = n + i - 1; if (i > 0) out[i] = p[(ulong)u + n];
                global int *unused = p + (n + (1L << 60)); out[i] = *(n ? unused : p);
                """);
    }

    @OnEveryDevice(everyWidth = true, notOnVulkan = "global ids are below 2^32")
    void aGlobalOffsetIsAnIndexLikeAnyOther(Device device) {
        Kernel kernel =
                device.build("kernel void k(global int *p) { p[get_global_id(0)] = 1; }")
                        .kernel("k");
        LaunchException e =
                assertThrows(
                        LaunchException.class,
                        () -> kernel.run(RANGE.withOffset(1L << 62), device.allocate(SIZE)));
        assertEquals("p", e.badAccess().name());
        assertEquals(Long.MAX_VALUE, e.badAccess().offset());
    }

    private static void check(Device device, long[] values, String bodies) {
        for (String body : bodies.lines().toList()) {
            Kernel kernel = build(device, body);
            assertArrayEquals(
                    run(REFERENCE, build(REFERENCE, body), 0), run(device, kernel, 0), body);
            for (long n : values) {
                String what = body + " with n = " + n;
                LaunchException e =
                        assertThrows(LaunchException.class, () -> run(device, kernel, n), what);
                assertEquals(LaunchException.Kind.BAD_ACCESS, e.kind(), what);
                // On vulkan, a far pointer that was stored no longer tells where it came from.
                boolean isWild =
                        isVulkan(device) && e.badAccess().target() == BadAccess.Target.UNKNOWN;
                assertTrue(isWild || e.getMessage().contains("out of bounds"), e.getMessage());
            }
        }
    }

    /** {@code n} comes in a buffer, so that all its values share one variant. */
    private static Kernel build(Device device, String body) {
        String source =
                """
                typedef struct { int words[40]; } Big;
                __attribute__((noinline)) global int *hide(global int *p) { return p; }
                kernel void k(global int *out, global int *p, global int *q, global long *argument) {
                    int i = get_global_id(0);
                    long n = *argument;
                    %s
                }
                """
                        .formatted(body);
        return device.build(source).kernel("k");
    }

    /** Gives {@code out} followed by {@code p}. */
    private static int[] run(Device device, Kernel kernel, long n) {
        int[] numbers = IntStream.range(0, SIZE).toArray();
        try (Buffer out = device.buffer(new int[SIZE]);
                Buffer p = device.buffer(numbers);
                Buffer q = device.buffer(numbers)) {
            kernel.run(RANGE, out, p, q, device.buffer(new long[] {n}));
            return IntStream.concat(Arrays.stream(out.toIntArray()), Arrays.stream(p.toIntArray()))
                    .toArray();
        }
    }
}
