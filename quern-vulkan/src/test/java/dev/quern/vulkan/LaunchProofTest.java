package dev.quern.vulkan;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.LaunchException;
import dev.quern.runtime.Local;
import dev.quern.runtime.Range;
import dev.quern.testing.Lavapipe;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;

/** A module that one launch has proved free of faults must not hide those of the next. */
@Lavapipe.Tested
class LaunchProofTest {
    private static final int OP_CONTROL_BARRIER = 224;
    private static final int OP_ATOMIC_COMPARE_EXCHANGE = 230;
    private static final int LAUNCHES = 60;
    private static final int MOST_ITEMS = 8;
    private static final long[] EXTREMES = {
        -1, -2, Integer.MAX_VALUE, Integer.MIN_VALUE, 1 << 30, 1L << 32, 1L << 62, Long.MIN_VALUE
    };

    private static Path dumps;
    private static Device vulkan;
    private static Device debug;

    @BeforeAll
    static void open(@TempDir Path folder) {
        dumps = folder;
        vulkan = Device.open(Lavapipe.device("dump=" + folder));
        debug = Device.open("debug");
    }

    @AfterAll
    static void close() {
        if (vulkan != null) vulkan.close();
        if (debug != null) debug.close();
    }

    private static String around(String statements) {
        return """
        __attribute__((noinline)) int at(global const int *p, int i) { return p[i] + p[1]; }
        kernel void k(global int *out, global const int *a, int n, int m, long w) {
            int i = get_global_id(0), s = 0;
            %s
            out[get_global_id(0) - get_global_offset(0)] = s;
        }
        """
                .formatted(statements);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "s = a[i];",
                "if (i < n) s = a[i * m + 1];",
                "if (i + 1 < w) s = a[2 * i];",
                "s = a[(uint)i * (uint)n + (uint)m];",
                "s = a[w + get_global_id(0)] + a[w * n];",
                "s = *(global const int *)((global const char *)a + 4 * n + 8 * i);",
                "s = vload3(i, a + m).z + ((global const int2 *)a)[n].y;",
                "s = a[get_group_id(0) * get_local_size(0) + get_local_id(0) + n];",
                "s = a[get_num_groups(0) + get_local_size(0) - 1];",
                "s = a[clamp(i - 1, 0, 9) + n] + a[(i + 8) % (m | 1)];",
                "for (int j = i; j < n; j += get_global_size(0)) s += a[j];",
                "for (int j = n; j > 0; j--) s += a[j + m];",
                "for (int j = 0; j < (n & 15); j++, a += m) s += *a;",
                "for (int j = n & 15, k = i; j > 0; j -= 2, k += m) s += a[k];",
                "for (uchar j = 0, k = 0; j < (n & 7); j++, k += m) s += a[k];",
                "s = at(a + n, i) + at(a, m);",
                "int p[4] = {1, 2, 3, i}; p[m & 3]++; s = p[n];"
            })
    void checksGoUntilALaunchNeedsThem(String statements) throws IOException {
        Kernel kernel = vulkan.build(around(statements), "-cl-std=CL2.0").kernel("k");
        outcome(vulkan, kernel, Range.of(4).withLocal(2), 400, 2, 3, 4);
        assertFalse(opcodes().contains(OP_ATOMIC_COMPARE_EXCHANGE), "no fault can be reported");
        assertAgreesWithDebug(kernel, statements);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "s = a[a[i] + n];",
                "int j = 0; while (a[j] < n) j++; s = a[j + m];",
                "s = (n & 1 ? a : a + m)[i];",
                "if (i - n < 4) s = a[i + m];",
                "s = *(global const int *)((global const char *)a + (n & ~a[0]) * 0x100000004L);",
                "int j = a[0] + n; s = ((global const int2 *)a)[j].y + ((global const char *)a)[j];",
                "uint j = a[0] + n; s = a[j] + ((global const struct { int x, y, z; } *)a)[j].z;",
                "for (int j = 0; j < a[m]; j++) s += a[j + n] * a[(short)(j - m)];"
            })
    void whatDataDecideStaysChecked(String statements) {
        Kernel kernel = vulkan.build(around(statements), "-cl-std=CL2.0").kernel("k");
        outcome(vulkan, kernel, Range.of(4).withLocal(2), 400, 2, 3, 4);
        assertAgreesWithDebug(kernel, statements);
    }

    /** Sizes are close to what the launches need, so that many are just inside or outside. */
    private static void assertAgreesWithDebug(Kernel kernel, String statements) {
        Kernel oracle = debug.build(around(statements), "-cl-std=CL2.0").kernel("k");
        var random = new Random(statements.hashCode());
        int faults = 0;
        for (int i = 0; i < LAUNCHES; i++) {
            int items = random.nextBoolean() ? 1 : 2 + random.nextInt(MOST_ITEMS - 1);
            Range range = Range.of(items).withLocal(2).withOffset(random.nextInt(3));
            int length = 1 + random.nextInt(16);
            int n = (int) number(random);
            int m = (int) number(random);
            long w = number(random);
            String expected = outcome(debug, oracle, range, length, n, m, w);
            String launch = "%s, length %d, n %d, m %d, w %d".formatted(range, length, n, m, w);
            assertEquals(expected, outcome(vulkan, kernel, range, length, n, m, w), launch);
            if (!expected.startsWith("[")) faults++;
        }
        assertTrue(faults > 0 && faults < LAUNCHES, faults + " faults");
    }

    private static long number(Random random) {
        return random.nextInt(6) == 0
                ? EXTREMES[random.nextInt(EXTREMES.length)]
                : random.nextInt(6);
    }

    /** The results or the fault. Which of several work-items reports is left open. */
    private static String outcome(
            Device device, Kernel kernel, Range range, int length, int n, int m, long w) {
        try (Buffer out = device.buffer(new int[MOST_ITEMS]);
                Buffer a = device.buffer(IntStream.range(0, length).toArray())) {
            kernel.run(range, out, a, n, m, w);
            return Arrays.toString(out.toIntArray());
        } catch (LaunchException e) {
            return range.size() == 1 ? e.kind() + " " + e.badAccess() : "fault";
        }
    }

    private static Set<Integer> opcodes() throws IOException {
        return new HashSet<>(instructions().boxed().toList());
    }

    /** The opcodes of the module that was compiled last. */
    private static IntStream instructions() throws IOException {
        byte[] module = Files.readAllBytes(dumps.resolve("k.spv"));
        IntBuffer words = ByteBuffer.wrap(module).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer();
        return IntStream.iterate(5, at -> at < words.limit(), at -> at + (words.get(at) >>> 16))
                .map(at -> words.get(at) & 0xFFFF);
    }

    /** The index is in range only if the loop has run to its end, which a fault keeps it from. */
    @Test
    void aLoopThatAFaultEndsProvesNothing() {
        Kernel kernel =
                vulkan.build(
                                around(
                                        """
                                        local int t[4];
                                        int j = 0;
                                        for (; j < n; j++) s += a[a[j & 3] + m];
                                        t[j - n] = s;
                                        barrier(CLK_LOCAL_MEM_FENCE);
                                        s = t[0];
                                        """))
                        .kernel("k");
        assertTrue(outcome(vulkan, kernel, Range.of(1), 4, 1 << 28, 4, 0).contains("offset=16"));
    }

    /** Each index would take the process down if it were used with no clamp. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "s = t[(uint)n % (uchar)m] + p[(uint)n % (uchar)m];",
                "if ((uint)n < 256) s = t[n] + p[n];",
                "if ((uint)n < 256) t[n] = p[n] = 7; s = t[m] + p[m];"
            })
    void indicesThatNeedNoClampAreSafeWithoutOne(String statement) {
        String arrays = "local int t[256]; int p[256]; t[a[0]] = p[a[0]] = 0; ";
        Kernel kernel = vulkan.build(around(arrays + statement)).kernel("k");
        for (Kernel each : new Kernel[] {kernel, kernel.withoutBoundsChecks()}) {
            String result = outcome(vulkan, each, Range.of(1), 4, 1 << 29, 0, 0);
            assertEquals(Arrays.toString(new int[MOST_ITEMS]), result);
        }
    }

    @Test
    void anOffsetThatStopsBeingAlignedIsReported() {
        String source = around("s = *(global const int *)((global const char *)a + n);");
        Kernel kernel = vulkan.build(source).kernel("k");
        assertTrue(outcome(vulkan, kernel, Range.of(1), 4, 8, 0, 0).startsWith("[2,"));
        assertEquals("BAD_ACCESS null", outcome(vulkan, kernel, Range.of(1), 4, 6, 0, 0));
    }

    @Test
    void buffersAreTakenToBeApartOnlyWhileTheyAre() {
        String source =
                "kernel void k(global int *x, global int *y) { int old = *y; *x = 5; x[1] = *y - old; }";
        Kernel kernel = vulkan.build(source).kernel("k");
        for (Kernel each : new Kernel[] {kernel, kernel.withoutBoundsChecks()}) {
            Buffer x = vulkan.buffer(new int[2]);
            each.run(Range.of(1), x, vulkan.buffer(new int[1]));
            assertArrayEquals(new int[] {5, 0}, x.toIntArray());
            x.fill(0);
            each.run(Range.of(1), x, x);
            assertArrayEquals(new int[] {5, 5}, x.toIntArray());
        }
    }

    @Test
    void localMemoryThatShrinksIsCheckedAgain() {
        Kernel kernel =
                vulkan.build(
                                """
                                kernel void k(global int *out, local int *t) {
                                    t[get_local_id(0)] = get_local_id(0);
                                    barrier(CLK_LOCAL_MEM_FENCE);
                                    out[get_local_id(0)] = t[3 - get_local_id(0)];
                                }
                                """)
                        .kernel("k");
        Buffer out = vulkan.buffer(new int[4]);
        Range range = Range.of(4).withLocal(4);
        kernel.run(range, out, Local.bytes(16));
        assertArrayEquals(new int[] {3, 2, 1, 0}, out.toIntArray());
        var fault =
                assertThrows(LaunchException.class, () -> kernel.run(range, out, Local.bytes(15)));
        assertEquals(12, fault.badAccess().offset());
    }

    /** Clearing takes a barrier of its own. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "1 t[l] = 1; B; s = t[7 - l];",
                "1 t[2 * l] = t[2 * l + 1] = 1; B; s = t[a[l] & 15];",
                "1 t[l / 2 * 3 + l % 2] = 1; B; s = t[l % 4 * 3 + l / 4];",
                "2 t[l] = 1; B; s = t[l + 1];",
                "2 t[2 * l] = 1; B; s = t[l];",
                "2 if (l < n) t[l] = 1; B; s = t[7 - l];",
                "2 t[l] = 1; s = t[l + 8]; B; s += t[7 - l];",
                "2 ((local short *)t)[2 * l] = 1; B; s = t[l];",
                "3 if (n) B; t[l] = 1; B; s = t[7 - l];"
            })
    void localMemoryIsClearedUnlessItsGroupWritesWhatItReads(String row) throws IOException {
        String declarations = "local int t[16]; int l = get_local_id(0); ";
        String source =
                around(
                        declarations
                                + row.substring(2).replace("B", "barrier(CLK_LOCAL_MEM_FENCE)"));
        Range range = Range.of(MOST_ITEMS).withLocal(MOST_ITEMS);
        assertEquals(
                outcome(debug, debug.build(source).kernel("k"), range, 8, 3, 0, 0),
                outcome(vulkan, vulkan.build(source).kernel("k"), range, 8, 3, 0, 0));
        assertEquals(
                row.charAt(0) - '0', instructions().filter(op -> op == OP_CONTROL_BARRIER).count());
    }
}
