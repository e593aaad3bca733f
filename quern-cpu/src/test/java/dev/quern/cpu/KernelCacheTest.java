package dev.quern.cpu;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.back.simd.plan.Allocation;
import dev.quern.back.simd.plan.BadReads;
import dev.quern.back.simd.plan.FaultSite;
import dev.quern.back.simd.plan.Grouping;
import dev.quern.back.simd.plan.Variant;
import dev.quern.back.simd.plan.Waiting;
import dev.quern.compiler.Compiler;
import dev.quern.ir.AtomicOp;
import dev.quern.ir.Function;
import dev.quern.ir.Location;
import dev.quern.options.Features;
import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.LaunchException;
import dev.quern.runtime.Program;
import dev.quern.runtime.Range;
import dev.quern.runtime.spi.CodeCache;

import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/** A kernel that has been compiled before skips the compiler, and behaves as if it had not. */
class KernelCacheTest {
    private static final String COPY = "kernel void k(global int *a) { a[0] = a[1]; }";

    private static final FaultSite SITE =
            new FaultSite(
                    FaultSite.Kind.WRITE,
                    new Location("naïve.cl", 300, 7),
                    12,
                    -4,
                    List.of(
                            new FaultSite.Part(null, 1),
                            new FaultSite.Part(new Location("b.h", 1, 2), -3)));

    private static final CodeLayout LAYOUT =
            new CodeLayout(
                    16,
                    2,
                    List.of(8, 32),
                    1000,
                    1L << 40,
                    List.of(SITE, new FaultSite(FaultSite.Kind.STOPPED, null)),
                    List.of(SITE),
                    true,
                    false,
                    640,
                    true,
                    List.of(1, 0, 2),
                    List.of(new Allocation(3, "größe", Allocation.Kind.PRIVATE, 40, 128, 4, true)),
                    List.of(128L, 152L),
                    5,
                    9,
                    176,
                    9216,
                    320,
                    List.of(new CodeLayout.Table(160, ByteBuffer.wrap(new byte[] {1, -2, 3}))));

    @TempDir Path folder;

    private int compilations;

    @BeforeAll
    static void nameTheBuild() {
        System.getProperties().putIfAbsent("quern.build", "test " + System.nanoTime());
    }

    private KernelCache.Code code(String source, boolean checks, Variant.Fact fact) {
        var cache = new CodeCache(folder, 1 << 20);
        Function kernel = new Compiler(Features.ALL).compile(source, "").module().function("k");
        var variant =
                new Variant(
                        16,
                        1,
                        true,
                        1,
                        0,
                        1,
                        Grouping.FREE,
                        List.of(),
                        true,
                        false,
                        false,
                        true,
                        true,
                        false,
                        List.of(fact));
        return new KernelCache(cache, cache.placeOf("program"), kernel, checks)
                .code(
                        variant,
                        0,
                        BadReads.FAIL,
                        () -> {
                            compilations++;
                            CodeCache.Place unit = cache.placeOf("unit");
                            unit.put(new byte[] {42});
                            return new KernelCache.Code(LAYOUT, List.of(unit), List::of);
                        });
    }

    @Test
    void aLaterProcessFindsTheLayoutAndTheObjects() {
        code(COPY, true, Variant.Fact.NONE);
        KernelCache.Code found = code(COPY + "kernel void other() {}", true, Variant.Fact.NONE);
        assertEquals(1, compilations);
        assertEquals(LAYOUT, found.layout());
        assertArrayEquals(new byte[] {42}, found.objects().get().getFirst());
    }

    @Test
    void otherCodeChecksOrFactsAreCompiled() {
        code(COPY, true, new Variant.Exactly(1));
        code(COPY, true, new Variant.Exactly(2));
        code(COPY, true, new Variant.Room(2));
        code(COPY, false, new Variant.Room(2));
        code(COPY.replace("a[1]", "a[2]"), false, new Variant.Room(2));
        assertEquals(5, compilations);
    }

    @Test
    void anEvictedObjectIsCompiledAgain() throws IOException {
        byte[] key = code(COPY, true, Variant.Fact.NONE).units().getFirst().key();
        try (Stream<Path> tree = Files.walk(folder)) {
            Files.delete(
                    tree.filter(file -> file.endsWith(HexFormat.of().formatHex(key)))
                            .findFirst()
                            .orElseThrow());
        }
        code(COPY, true, Variant.Fact.NONE);
        assertEquals(2, compilations);
    }

    @Test
    void traitsReadBack() {
        var traits =
                new KernelTraits(
                        true,
                        16,
                        Waiting.ALONE,
                        96,
                        Integer.MAX_VALUE,
                        List.of(
                                new ArgumentFacts.Use(true, false, true, null),
                                new ArgumentFacts.Use(
                                        false,
                                        true,
                                        false,
                                        new Variant.Counters(AtomicOp.UMAX, 8))),
                        new LaneDimension(List.of(0.0, 1.5, 256.0), List.of(-1.0)));
        assertEquals(
                traits,
                new CacheFormat.Reader(new CacheFormat.Writer().traits(traits).toBytes()).traits());
    }

    /** Runs on a new device, as a new process would. */
    private static float run(String source, String options, float x) {
        try (Device device = Device.open("cpu");
                Program program = device.build(source, options)) {
            Buffer data = device.buffer(new float[] {x});
            program.kernel("k").run(Range.of(1), data);
            return data.toFloatArray()[0];
        }
    }

    @Test
    void variablesAndTheLibrarysTablesAreInPlace() {
        String source =
                """
                constant float scales[2] = {1, SCALE};
                kernel void k(global float *x) { *x = sin(*x) * scales[*x > 0]; }
                """;
        for (int scale : new int[] {2, 2, 3, 3})
            assertEquals(scale * Math.sin(1e20f), run(source, "-DSCALE=" + scale, 1e20f), 1e-5);
    }

    @Test
    void flagsThatLeaveTheIrAloneStillCount() {
        String source = "kernel void k(global float *x) { *x *= 0.25f; }";
        for (int i = 0; i < 2; i++) {
            assertEquals(Float.MIN_NORMAL / 4, run(source, "", Float.MIN_NORMAL));
            assertEquals(0, run(source, "-cl-denorms-are-zero", Float.MIN_NORMAL));
        }
    }

    @Test
    void faultsNameTheirOwnVariableAndLine() {
        for (String space : List.of("private", "local")) {
            for (String name : List.of("abc", "abc", "xyz")) {
                for (int line = 1; line <= 2; line++) {
                    String source =
                            "\n".repeat(line - 1)
                                    + "kernel void k(global float *x) { %s float N[4]; N[(int) *x] = 1; *x = N[2]; }"
                                            .formatted(space)
                                            .replace("N", name);
                    String message =
                            assertThrows(LaunchException.class, () -> run(source, "", 4))
                                    .getMessage();
                    assertTrue(
                            message.contains("'" + name + "'")
                                    && message.contains(":" + line + ":"),
                            message);
                }
            }
        }
    }
}
