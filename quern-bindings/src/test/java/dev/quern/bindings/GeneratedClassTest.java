package dev.quern.bindings;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import static java.util.stream.Collectors.joining;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** Generated classes compile with no warning, and pass each kind of argument. */
class GeneratedClassTest {
    private Project project;

    @BeforeEach
    void layOut(@TempDir Path folder) throws IOException {
        project = new Project(folder);
    }

    private void run(String kernels, String body) throws Throwable {
        project.resource("my.cl", kernels);
        project.main(
                "@KernelSource(value = \"my.cl\", options = \"-cl-std=CL3.0\")",
                "try (var k = new MyKernels(device)) {\n" + body + "}");
        project.compileAndRun();
    }

    @Test
    void everyKindOfParameterArrives() throws Throwable {
        run(
                """
                #pragma OPENCL EXTENSION cl_khr_fp16 : enable
                enum mode { A, B };
                kernel void scalars(global double *out, char a, uchar b, short c, ushort d, int e, uint f,
                                    long g, ulong h, half i, float j, double k, enum mode m) {
                    double all[] = {a, b, c, d, e, f, g, h, i, j, k, m};
                    for (int n = 0; n < 12; n++) out[n] = all[n];
                }
                kernel void vectors(global float4 *out, float3 a, uchar8 b, half2 c) {
                    *out = (float4)(a.z, b.s7, c.y, a.x);
                }
                kernel void pointers(global size_t *sizes, global half *halves, global void *any,
                                     constant int (*rows)[2], local int *scratch, global atomic_uint *n) {
                    scratch[1] = rows[1][0];
                    sizes[0] = scratch[1] + (any == 0);
                    halves[0] = 1;
                    atomic_fetch_add(n, 3);
                }
                kernel void sample(read_only image2d_t from, sampler_t how, write_only pipe float to) {
                    float texel = read_imagef(from, how, (int2)(1, 0)).x;
                    write_pipe(to, &texel);
                }
                kernel void drain(read_only pipe float from, global float *out) { read_pipe(from, out); }
                kernel void spin(global volatile int *stop) { while (!*stop); }
                kernel void nothing() {}
                """,
                """
                var one = Range.of(1);
                var doubles = TypedBuffer.allocate(device, Double.class, 12);
                k.scalars(one, doubles, (byte) -1, (byte) -1, (short) -2, (short) -2, -3, 4, -5, 6, 0.5f, 8, 9, 1);
                assertArrayEquals(
                        new double[] {-1, 255, -2, 65534, -3, 4, -5, 6, 0.5, 8, 9, 1}, doubles.toDoubleArray());

                var floats = TypedBuffer.of(device, new float[4]);
                byte z = 0;
                k.vectors(one, floats, new MyKernels.Float3(1, 2, 3),
                        new MyKernels.Uchar8(z, z, z, z, z, z, z, (byte) 200), new MyKernels.Half2(0, 1.5f));
                assertEquals(List.of(3f, 200f, 1.5f, 1f), floats.toList());

                var sizes = TypedBuffer.of(device, new long[1]);
                var halves = TypedBuffer.of(device, new short[1]);
                var count = TypedBuffer.of(device, new int[1]);
                k.pointers(one, sizes, halves, null, TypedBuffer.of(device, new int[] {1, 2, 3, 4}), Local.bytes(8), count);
                assertEquals(List.of(4L, (short) 0x3C00, 3), List.of(sizes.get(0), halves.get(0), count.get(0)));

                Image image = device.image(
                        ImageDescriptor.of(ImageShape.IMAGE2D, ImageFormat.R_FLOAT, 2, 1), new float[] {5, 6});
                Pipe pipe = device.pipe(4, 1);
                try (CommandQueue queue = device.queue()) {
                    k.sample(queue, one, image, new Sampler(new SamplerState(false, Addressing.CLAMP, Filter.NEAREST)), pipe);
                    Duration time = k.drain(queue, one, pipe, floats.range(2, 1)).get();
                    assertFalse(time.isNegative());
                }
                assertEquals(6f, floats.get(2));

                MyKernels limited = k.withTimeout(Duration.ofMillis(20)).withoutBoundsChecks();
                var late = assertThrows(LaunchException.class, () -> limited.spin(one, TypedBuffer.of(device, new int[1])));
                assertTrue(late.getMessage().contains("timed out"));
                k.withBugChecks().nothing(one);
                assertEquals(7, k.program().kernels().size());
                """);
    }

    @Test
    void structsBecomeRecords() throws Throwable {
        String wide = IntStream.range(0, 300).mapToObj(i -> "int f" + i + ";").collect(joining());
        run(
                """
                #pragma OPENCL EXTENSION cl_khr_fp16 : enable
                typedef struct particle_s { char tag; float3 at; half mass; short grid[2][3]; } particle_t;
                struct __attribute__((packed)) tight { char a; long b; };
                typedef union { uint bits; half halves[2]; float real; } Word;
                typedef struct {
                    bool alive; struct tight inner[2]; int late __attribute__((aligned(32)));
                    union { int i; float f; }; struct { uchar r, g; } colour; global int *next; float rest[];
                } Node;
                typedef struct { %s } Wide;
                kernel void move(global particle_t *p, particle_t by) {
                    p += get_global_id(0);
                    p->tag += by.tag; p->at += by.at; p->mass += by.mass; p->grid[1][2] += by.grid[1][2];
                }
                kernel void visit(global Node *nodes, Word word, global Word *words, Wide wide) {
                    global Node *n = nodes + 1;
                    n->alive = true; n->inner[1].b = -7; n->late = wide.f299; n->f = word.real; n->colour.g = 9;
                    words->bits = 0x7C017C01;
                }
                """
                        .formatted(wide),
                """
                var by = new MyKernels.Particle((byte) 1, new MyKernels.Float3(1, 2, 3), 0.5f, new short[][] {{0, 0, 0}, {0, 0, 4}});
                TypedBuffer<MyKernels.Particle> particles = device.buffer(List.of(by, by));
                k.move(Range.of(2), particles, by);
                var moved = new MyKernels.Particle((byte) 2, new MyKernels.Float3(2, 4, 6), 1f, new short[][] {{0, 0, 0}, {0, 0, 8}});
                assertEquals(List.of(moved, moved), particles.toList());
                assertEquals(moved.hashCode(), particles.get(1).hashCode());
                assertTrue(moved.toString().contains("[0, 0, 8]"));

                var nodes = TypedBuffer.allocate(device, MyKernels.Node.class, 2);
                var words = TypedBuffer.allocate(device, MyKernels.Word.class, 1);
                var wide = new int[300];
                wide[299] = 11;
                k.visit(Range.of(1), nodes, MyKernels.Word.ofReal(2.5f), words, java.lang.foreign.MemorySegment.ofArray(wide));
                MyKernels.Node node = nodes.get(1);
                assertTrue(node.alive());
                assertEquals(new MyKernels.Tight((byte) 0, -7), node.inner()[1]);
                assertEquals(11, node.late());
                assertEquals(2.5f, node.anonymous().f());
                assertEquals(new MyKernels.NodeColour((byte) 0, (byte) 9), node.colour());
                assertEquals(0, node.next());
                // These halves are signalling NaNs, which a float does not keep.
                words.set(0, words.get(0));
                assertArrayEquals(new int[] {0x7C017C01}, words.toIntArray());
                """);
    }

    @Test
    void theWidestRecordCrossesBothWays() throws Throwable {
        String fields =
                IntStream.range(0, Records.MAX_SLOTS)
                        .mapToObj(i -> "int f" + i + ";")
                        .collect(joining());
        run(
                "typedef struct { %s } S; kernel void f(global S *p, S s) { p[1] = s; }"
                        .formatted(fields),
                """
                int[] all = java.util.stream.IntStream.range(0, 2 * %d).toArray();
                var pair = device.buffer(all).as(MyKernels.S.class);
                k.f(Range.of(1), pair, pair.get(0));
                assertArrayEquals(pair.range(0, 1).toIntArray(), pair.range(1, 1).toIntArray());
                """
                        .formatted(Records.MAX_SLOTS));
    }

    @Test
    void namesThatJavaCannotTakeAreChanged() throws Throwable {
        run(
                """
                typedef struct { int class, hashCode, a_b, aB, Arrays[1], java, other, that, _, MyKernels; } Range;
                typedef struct { int x; } String;
                struct string { int y[1]; };
                typedef struct { int x; } MyKernels;
                typedef union { int value; int ofValue; } Object;
                typedef struct { int x; } Layout, *Unused;
                kernel void new(global int *range, Range queue, String null, struct string $a, MyKernels dev,
                                Object größe, Layout _1) {
                    *range = queue.class + queue.aB + null.x + $a.y[0] + dev.x + größe.value + _1.x;
                }
                kernel void close(global int *this) { *this = 1; }
                kernel void with(global int *p) { *p = 2; }
                kernel void two_words(global int *p) { *p = 3; }
                kernel void twoWords(global int *p) { *p = 4; }
                kernel void yield(global int *p) { *p = 5; }
                """,
                """
                var one = Range.of(1);
                var out = TypedBuffer.of(device, new int[6]);
                var range = new MyKernels.Range(1, 0, 0, 2, new int[1], 0, 0, 0, 0, 0);
                assertEquals(List.of(1, 0, 2), List.of(range.class_(), range.hashCode_(), range.aB_()));
                k.new_(one, out, range, new MyKernels.String(4), new MyKernels.String_(new int[] {8}),
                        new MyKernels.MyKernels_(16), MyKernels.Object.ofValue_(32), new MyKernels.Layout(64));
                k.close(one, out.range(1, 1));
                k.with(one, out.range(2, 1));
                k.twoWords(one, out.range(3, 1));
                k.twoWords_(one, out.range(4, 1));
                k.yield(one, out.range(5, 1));
                assertEquals(List.of(127, 1, 2, 3, 4, 5), out.toList());
                """);
    }

    @Test
    void theUsersTextStaysText() throws Throwable {
        String awkward = "$L $$ \\u002a/ größe";
        project.resource("some dir*/$T @a{.h", "\uFEFF#define TEXT \"$S */ \\\\u0022 é\"\r\n");
        project.resource(
                "some dir*/2 $L.cl",
                "\uFEFF"
                        + ("// " + awkward + "\r\n").repeat(4000)
                        + "#include \"$T @a{.h\"\r\n"
                        + "kernel void say() { printf(\"%s %s\", TEXT, MORE); }\r\n");
        project.main(
                """
                @KernelSource(value = "/some dir*/2 $L.cl", options = "'-DMORE=\\"$N*/\\\\\\\\u000a ü\\"'")\
                """,
                """
                var out = new StringBuilder();
                device.setPrintfOutput(out);
                new _2_LKernels(device).say(Range.of(1));
                assertEquals("$S */ \\\\u0022 é $N*/\\\\u000a ü", out.toString());
                """);
        project.compileAndRun();
    }

    @Test
    void aWrongArgumentDoesNotCompile() throws IOException {
        project.resource(
                "my.cl",
                "typedef struct { int a; } S; kernel void f(float a, global float *x, global S *s, int2 v) {}");
        List<String> wrong =
                List.of(
                        "k.f(r, 2.0, floats, null, v);",
                        "k.f(r, 2f, floats, null);",
                        "k.f(r, 2f, TypedBuffer.of(device, new double[1]), null, v);",
                        "k.f(r, 2f, device.allocate(4), null, v);",
                        "k.f(r, 2f, floats, floats, v);",
                        "k.f(r, 2f, floats, null, new int[3]);");
        project.main(
                "@KernelSource(\"my.cl\")",
                """
                var k = new MyKernels(device); var r = Range.of(1); var v = new MyKernels.Int2(1, 2);
                var floats = TypedBuffer.of(device, new float[1]);
                k.f(r, 2f, floats, null, v);
                """
                        + String.join("\n", wrong));
        String log = project.compile();
        for (String call : wrong) assertTrue(log.contains(call), log);
        assertEquals(wrong.size(), log.lines().filter(line -> line.contains("error: ")).count());
    }
}
