package dev.quern.runtime;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.abi.DataLayout;
import dev.quern.abi.Parameter;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Records lie as the compiler lays out their structs, and those that do not are refused. */
@SuppressWarnings("ArrayRecordComponent")
class RecordLayoutTest {
    @AutoClose private final Device device = Device.open("debug");

    private record Pair(byte a, double b) {}

    @Layout(packed = true)
    private record Tight(byte a, Pair b, @Layout(aligned = 2) int c) {}

    @Layout(union = true)
    private record Either(Byte a, @Layout(length = 3) short[] b) {}

    @Layout(aligned = 128)
    private record All(
            boolean a,
            @Layout(length = 2, lanes = 3) float[][] b,
            @Layout(half = true) float c,
            @Layout(packed = true) long d,
            @Layout(length = {2, 1}) Tight[][] e,
            @Layout(aligned = 16) byte f,
            Either g,
            @Layout(lanes = 3, half = true) float[] h) {}

    private Kernel kernel(String types, String parameter) {
        String pragma = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n";
        return device.build(pragma + types + "kernel void k(" + parameter + ") {}").kernel("k");
    }

    private static void assertRefused(String message, Executable action) {
        String actual = assertThrows(ArgumentException.class, action).getMessage();
        assertTrue(actual.contains(message), actual);
    }

    @Test
    void theLayoutIsTheCompilers() {
        Kernel kernel =
                kernel(
                        """
                        typedef struct { char a; double b; } Pair;
                        typedef struct __attribute__((packed)) { char a; Pair b; int c __attribute__((aligned(2))); } Tight;
                        typedef union { char a; short b[3]; } Either;
                        typedef struct __attribute__((aligned(128))) {
                            bool a; float3 b[2]; half c; long d __attribute__((packed)); Tight e[2][1];
                            char f __attribute__((aligned(16))); Either g; half3 h;
                        } All;
                        """,
                        "global All *all");
        DataLayout compilers =
                ((Parameter.Pointer) kernel.parameters().getFirst().kind()).element();
        assertEquals(compilers, RecordLayout.of(All.class));

        var tight = new Tight((byte) 1, new Pair((byte) 2, 3), 4);
        var all =
                new All(
                        true,
                        new float[][] {{1, 2, 3}, {4, 5, 6}},
                        0.1f,
                        -1,
                        new Tight[][] {{tight}, {tight}},
                        (byte) 7,
                        new Either((byte) 8, null),
                        new float[] {1, 2, 65504});
        TypedBuffer<All> buffer = device.buffer(new All[] {all, all});
        kernel.run(Range.of(1), buffer);
        All back = buffer.get(1);
        assertTrue(back.a());
        assertArrayEquals(all.b(), back.b());
        assertEquals(Float.float16ToFloat(Float.floatToFloat16(0.1f)), back.c());
        assertEquals(-1, back.d());
        assertArrayEquals(all.e(), back.e());
        assertEquals(7, back.f());
        assertArrayEquals(new short[] {8, 0, 0}, back.g().b());
        assertArrayEquals(all.h(), back.h());
    }

    @Test
    void manyRecordsCrossInPieces() {
        List<Pair> pairs =
                IntStream.range(0, 150_000).mapToObj(i -> new Pair((byte) i, i)).toList();
        TypedBuffer<Pair> buffer = device.buffer(pairs);
        assertEquals(pairs, buffer.toList());
        assertEquals(pairs.subList(70_000, 70_003), buffer.getAll(70_000, 3));
        assertEquals(0, device.buffer(new Pair[0]).length());
        assertRefused("2 elements at index 149999", () -> buffer.range(149_999, 2));
    }

    private record Inner(int count, float[] weights) {}

    private record Outer(float x, Inner inner) {}

    @Test
    void anArgumentThatDoesNotFitNamesItsField() {
        var value = new Outer(1, new Inner(2, new float[3]));
        String[][] cases = {
            {"uint count; float weights[2];", "'Outer.inner.weights' has 3 elements, not 2"},
            {
                "long count; float3 weights;",
                "'Outer.inner.count' is a Java int, but the kernel has long"
            },
            {"int count; int3 weights;", "'Outer.inner.weights[]' is a Java float"},
            {
                "int weights; float3 count;",
                "'Outer.inner.count' is in the place of the kernel's 'weights'"
            },
            {"int count;", "'Outer.inner.weights' has no field in 'I'"},
            {"int count; float3 weights; int more;", "has no component for 'more' of 'I'"},
        };
        String types = "typedef struct { %s } I; typedef struct { float x; I inner; } O;";
        for (String[] each : cases) {
            Kernel kernel = kernel(types.formatted(each[0]), "O o");
            assertRefused(each[1], () -> kernel.run(Range.of(1), value));
        }
        Kernel fits = kernel(types.formatted("int n; half3 w;"), "O o");
        fits.run(Range.of(1), value);
        assertRefused(
                "kernel 'k': parameter 'o' (O): field 'Outer.inner' is null",
                () -> fits.run(Range.of(1), new Outer(1, null)));
        Kernel union = kernel("typedef union { char a; double b; } U;", "U u");
        assertRefused(
                "'Pair.a' is in a union", () -> union.run(Range.of(1), new Pair((byte) 0, 0)));
    }

    private record Point(float x, float y, float z) {}

    @Test
    void aBufferThatDoesNotFitNamesItsField() {
        Buffer points = device.buffer(List.of(new Point(1, 2, 3), new Point(4, 5, 6)));
        String[][] cases = {
            {"float3", "'Point' has 12 bytes in the buffer, but 16 in the kernel"},
            {"struct { float x, y; half z; }", "'Point.z' has a float in the buffer, but a half"},
            {"struct { float x, y __attribute__((aligned(8))), z; }", "'Point.y' has the offset 4"},
            {"double", "'Point.x' is a Java float, but the kernel has double"},
        };
        for (String[] each : cases) {
            Kernel kernel = kernel("typedef " + each[0] + " T;", "global T *p");
            assertRefused(each[1], () -> kernel.run(Range.of(1), points));
            assertRefused(each[1], () -> kernel.run(Range.of(1), points.slice(12, 12)));
            kernel.run(Range.of(1), points.as(Byte.class));
        }
        for (String fits : List.of("float", "uchar", "void", "struct { float a, b, c; }"))
            kernel("typedef " + fits + " T;", "global T *p").run(Range.of(1), points);
    }

    private record Named(int id, String name) {}

    private record Tree(@Layout(length = 2) Tree[] children) {}

    private record Overlapping(int a, @Layout(offset = 2) int b) {}

    @Test
    void aTypeWithNoLayoutSaysWhy() {
        Buffer bytes = device.allocate(16);
        assertRefused("'Outer.inner.weights' needs a size", () -> bytes.as(Outer.class));
        assertRefused("'Named.name' must hold numbers or records", () -> bytes.as(Named.class));
        assertRefused("'Tree.children' holds a record of its own type", () -> bytes.as(Tree.class));
        assertRefused("'Overlapping.b' overlaps", () -> bytes.as(Overlapping.class));
        assertRefused("numbers or records, not String", () -> bytes.as(String.class));
        assertRefused("16 bytes is no array of Point", () -> bytes.as(Point.class));
        assertRefused("an empty list", () -> device.buffer(List.<Point>of()));
        var point = new Point(1, 2, 3);
        assertRefused("element 1 is null", () -> device.buffer(Arrays.asList(point, null)));
        assertRefused(
                "element 1 is a Pair, not a Point",
                () -> device.buffer(new Record[] {point, new Pair((byte) 0, 0)}));
    }
}
