package dev.quern.vulkan;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.quern.options.Features;
import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.LaunchException;
import dev.quern.runtime.Range;
import dev.quern.testing.Lavapipe;
import dev.quern.testing.SwiftShader;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Where the driver has no 64-bit integers, {@code long} gives the interpreter's results. */
@Lavapipe.Tested
@SwiftShader.Tested
class EmulatedLongTest {
    private static final int PAIRS = Boolean.getBoolean("quern.full") ? 1 << 16 : 1 << 11;
    private static final int GROUP = 16;

    private static final String KERNEL =
            """
            #define APART __attribute__((noinline))
            APART ulong mixed(int a, ulong b, long c) { return a ? b * c : b - c; }
            APART ulong16 turned(ulong16 v, long3 w) { return v.sfedcba9876543210 + w.z; }
            APART ulong folded(ulong x, int count) {
                ulong sum = 1;
                for (int i = 0; i < count; i++) sum = sum * 0x100000001b3 ^ x >> i;
                return sum;
            }
            int near(long x) {
                switch (x) { case -2: return 5; case 0: case 1: return 7; case 0x7fffffff: return 2; }
                return x >> 40;
            }
            int far(ulong x) {
                switch (x) { case 1: return 3; case 0x100000001: return 4; case -1: return x >> 9; }
                return x;
            }
            constant ulong4 TABLE[] = {(ulong4)(1, -2, 3L << 40, 4), (ulong4)(5L << 33, 6, -7, 8)};
            typedef struct __attribute__((packed)) { char tag; long value; } Packed;

            kernel void k(global ulong *ms, global ulong *ns, global ulong *out, long3 given) {
                size_t i = get_global_id(0), id = get_local_id(0);
                ulong m = ms[i], n = ns[i];
                long x = m, y = n;
                ulong4 v = (ulong4)(m, n, m + n, ~m), own[3] = {v, v.wzyx, -v};
                local ulong shared[16];
                shared[id] = m;
                barrier(CLK_LOCAL_MEM_FENCE);
                %s
            }
            """;

    private static Device open(String... options) {
        return Device.open(
                Lavapipe.device(
                        Stream.concat(Stream.of("long=emulated"), Stream.of(options))
                                .toArray(String[]::new)));
    }

    @Test
    void theDeviceHasLongButNotItsAtomics() {
        try (Device device = open()) {
            Features features = device.info().features();
            assertTrue(features.hasInt64());
            assertFalse(features.has("cl_khr_int64_base_atomics"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "-hack-mul-extended"})
    void arithmetic(String flags) {
        check(
                flags,
                """
                m + n; m - n; m * n; -m; m * 8; m * 0x100000003; (m & n) ^ (~m | 5); m << n; m >> n;
                x >> n; m << 1; m << 32; m << 47; m >> 5; m >> 32; x >> 31; x >> 32; x >> 63;
                rotate(m, n); rotate(m, 13UL); rotate(m, 32UL); rotate(m, 41UL); clz(m); ctz(m);
                popcount(m); abs(x); abs_diff(x, y); min(m, n); max(m, n); min(x, y); max(x, y);
                add_sat(m, n); add_sat(x, y); sub_sat(m, n); sub_sat(x, y); mul_hi(m, n);
                mul_hi(x, y); mad_sat(x, y, x); hadd(x, y); convert_int_sat(x); (char)x;
                (long)(int)m * (int)n; (ulong)(uint)m * (uint)n; (long)(int)m * (uint)n;
                (long)(short)m + (uchar)n; mul_hi((int)m, (int)n); upsample((int)m, (uint)n)
                """);
    }

    @Test
    void comparisons() {
        check(
                "",
                """
                m == n; m != n; m < n; m <= n; m > n; m >= n; x < y; x <= y; x > y; x >= y; x < 0;
                x > -5; m < 0x100000000; (long)(int)m < (uint)n; (ulong)(int)m < (ulong)(int)n;
                (long)(int)m + 1 > (int)n; (v < v.yxwz).z; near(x); far(m)
                """);
    }

    @Test
    void divisions() {
        check(
                "",
                """
                n ? m / n : 0; n ? m % n : 0; y + 1UL > 1 ? x / y : 0; y + 1UL > 1 ? x % y : 0;
                m / 3; m % 1000000007; m / 0x1234567890; m / 0xfffffffffffffff1; x / 16; x % 16;
                x / -7; x % -7; x / LONG_MIN; m % ((uint)n | 1); (long)(int)m / ((int)n | 1);
                (long)(int)m % ((int)n | 1); (v / (v.yxwz | 1)).z; (v % (ulong4)(3, 5, 7, 9)).y
                """);
    }

    @Test
    void conversionsOfFloatsAndHalves() {
        check(
                "",
                inEachDirection(
                        """
                        as_uint(convert_float#(m)); as_uint(convert_float#(x)); as_ushort(convert_half#(x));
                        convert_long_sat#(as_float((uint)m | 0x800000)); convert_ulong_sat#((float)x / 16);
                        convert_long_sat#(as_half((ushort)(m | 0x400))); as_uint(convert_float4#(v).z);
                        as_uint(convert_float#((long)(int)m)); as_uint(convert_float#(m >> 32));
                        as_uint(convert_float#((uint)m))
                        """));
    }

    @Test
    void conversionsOfDoubles() {
        try (Device device = open()) {
            assumeTrue(device.info().features().hasDouble());
        }
        check(
                "",
                inEachDirection(
                                """
                                as_ulong(convert_double#(m)); as_ulong(convert_double#(x));
                                convert_long_sat#((double)x * 1.25); convert_ulong_sat#((double)m * 0.75)
                                """)
                        + "; as_ulong4(fabs(as_double4(v & ~(1L << 52)))).z");
    }

    private static String inEachDirection(String list) {
        return Stream.of("_rte", "_rtz", "_rtp", "_rtn")
                .map(rounding -> list.replace("#", rounding))
                .collect(Collectors.joining(";"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "-arch=spir64", "-arch=spir64 -physical-storage-buffers"})
    void movesThroughMemoryAndCalls(String flags) {
        check(
                flags,
                """
                given.z - given.x; shared[n % 16]; own[n % 3].z; TABLE[n & 1].x; v[n & 3];
                (v[n & 3] = 5, v.y); vload3(0, ms + i / 2).z; ((global ulong4 *)ns)[i / 4].w;
                ((global Packed *)ms)[i / 2].value; mixed(m & 1, m, y); folded(m, n % 9);
                turned((ulong16)(v, -v, v * 3, v.wzyx), given).s6; work_group_reduce_add(m);
                work_group_scan_inclusive_min(x); work_group_broadcast(m, 3); as_short4(m).z;
                as_uchar16(v.xy).s9
                """);
    }

    @Test
    void aBadAccessIsReportedAtAnyOffset() {
        try (Device device = open("flags=-arch=spir64")) {
            Kernel kernel =
                    device.build("kernel void k(global long *p, long i) { p[i] = i; }").kernel("k");
            Buffer buffer = device.buffer(new long[2]);
            String message =
                    assertThrows(
                                    LaunchException.class,
                                    () -> kernel.run(Range.of(1), buffer, 1L << 32))
                            .getMessage();
            assertTrue(message.contains("writes 8 bytes at offset 34359738368"), message);
        }
    }

    private static void check(String flags, String list) {
        List<String> texts = Stream.of(list.split(";", -1)).map(String::strip).toList();
        var body = new StringBuilder();
        for (int e = 0; e < texts.size(); e++)
            body.append("out[i + %d] = %s;\n".formatted(e * PAIRS, texts.get(e)));
        var random = new Random(1);
        long[] ms = LongStream.generate(() -> operand(random)).limit(PAIRS).toArray();
        long[] ns = LongStream.of(ms).map(m -> partner(m, random)).toArray();
        try (Device vulkan = open("flags=" + flags);
                Device debug = Device.open("debug")) {
            long[] expected = run(debug, KERNEL.formatted(body), texts.size(), ms, ns);
            long[] actual = run(vulkan, KERNEL.formatted(body), texts.size(), ms, ns);
            var wrong = new TreeMap<String, String>();
            for (int i = 0; i < expected.length; i++) {
                if (expected[i] == actual[i]) continue;
                wrong.putIfAbsent(
                        texts.get(i / PAIRS),
                        "%x for %x, at %x and %x%n"
                                .formatted(actual[i], expected[i], ms[i % PAIRS], ns[i % PAIRS]));
            }
            assertEquals(Map.of(), wrong);
        }
    }

    private static long[] run(Device device, String source, int count, long[] ms, long[] ns) {
        Buffer out = device.buffer(new long[count * PAIRS]);
        long[] given = {-3, 1L << 40, 0x7654321089L};
        device.build(source, "-cl-std=CL2.0")
                .kernel("k")
                .run(
                        Range.of(PAIRS).withLocal(GROUP),
                        device.buffer(ms),
                        device.buffer(ns),
                        out,
                        given);
        return out.toLongArray();
    }

    /** Any length, and often with the digits at which carries and guessed quotients go wrong. */
    private static long operand(Random random) {
        int[] edges = {0, 0, 1, 0x7FFF, 0x8000, 0xFFFE, 0xFFFF, 0xFFFF};
        long value = 0;
        for (int i = 0; i < 4; i++) {
            int pick = random.nextInt(edges.length + 4);
            value = value << 16 | (pick < edges.length ? edges[pick] : random.nextInt(1 << 16));
        }
        return random.nextBoolean() ? value : value >> random.nextInt(Long.SIZE);
    }

    /** Another operand, or one that is close to this one or to a factor of it. */
    private static long partner(long m, Random random) {
        long near = random.nextInt(-1, 2);
        return switch (random.nextInt(4)) {
            case 0 -> m + near;
            case 1 -> Long.divideUnsigned(m, operand(random) | 1) + near;
            default -> operand(random);
        };
    }
}
