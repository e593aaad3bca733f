package dev.quern.cli.accuracy;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Range;
import dev.quern.testing.Corpus;
import dev.quern.testing.Lavapipe;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** Every math builtin, on a seeded sample and on the specification's special cases. */
class AccuracyTest {
    private static final long SEED = 1;

    /** The devices share the bodies, so the one that generates no code takes most builtins. */
    @ParameterizedTest
    @CsvSource({
        "debug, FULL, 1000, 300",
        "debug, UNFUSED, 1000, 300",
        "debug, MINIMAL, 1000, 300",
        "cpu, FULL, 12, 3000",
        "cpu, UNFUSED, 6, 3000",
        "cpu, MINIMAL, 6, 3000"
    })
    void staysWithinBounds(
            String deviceName, Configuration configuration, int builtins, int samples)
            throws IOException {
        List<Definition> some = Corpus.sample(List.copyOf(new Definitions().all()), builtins);
        assertWithinBounds(deviceName, configuration, some, samples);
    }

    /**
     * The driver takes far longer to compile a kernel than to run it, so there are fewer. Without
     * modes, the modules are those of {@code quern compile}.
     */
    @Lavapipe.Tested
    @ParameterizedTest
    @CsvSource({
        "modes=true, FULL, 14",
        "modes=true, MINIMAL, 6",
        "modes=false, FULL, 6",
        "degrade=true, FULL, 14",
        "degrade=true, MINIMAL, 6",
        "'degrade=true,modes=true', FULL, 6"
    })
    void staysWithinBoundsOnVulkan(String options, Configuration configuration, int builtins)
            throws IOException {
        List<Definition> some = Corpus.sample(List.copyOf(new Definitions().all()), builtins);
        assertWithinBounds(Lavapipe.device(options), configuration, some, 4000);
    }

    /** These lean on a quotient, a root, a signed zero or a subnormal argument. */
    @Lavapipe.Tested
    @ParameterizedTest
    @ValueSource(strings = {"modes=false", "degrade=true"})
    void delicateFunctionsStayWithinBoundsOnVulkan(String options) throws IOException {
        var known = new Definitions();
        List<Definition> delicate =
                Stream.of("divide", "sqrt", "rsqrt", "log1p", "tanpi", "cbrt", "fract", "fmax")
                        .map(known::named)
                        .toList();
        assertWithinBounds(Lavapipe.device(options), Configuration.FULL, delicate, 4000);
    }

    private static void assertWithinBounds(
            String deviceName,
            Configuration configuration,
            Collection<Definition> definitions,
            int samples)
            throws IOException {
        List<String> prescribed = prescribedCases();
        var checks = new ArrayList<Executable>();
        try (Device device = configuration.open(deviceName)) {
            for (Definition definition : definitions) {
                if (!definition.isBoundedOn(device)) continue;
                for (Precision precision : Precision.values()) {
                    if (!configuration.covers(definition, precision)) continue;
                    try (var probe = new Probe(device, definition, precision)) {
                        Measurement found = probe.sample(samples, SEED);
                        checks.add(() -> assertTrue(found.isWithinBound(), found::toString));
                        for (String line : prescribed) {
                            if (!line.startsWith(definition.name() + " ")) continue;
                            checks.add(check(probe, precision, line));
                        }
                    }
                }
            }
        }
        assertAll(checks);
    }

    private static List<String> prescribedCases() throws IOException {
        return DataFile.lines("prescribed.txt").stream()
                .flatMap(line -> Stream.of(line.replace("±", ""), line.replace("±", "-")))
                .distinct()
                .toList();
    }

    private static Executable check(Probe probe, Precision precision, String line) {
        int equals = line.indexOf('=');
        double[] given = numbers(line.substring(line.indexOf(' '), equals) + "1 1");
        double[] expected = numbers(line.substring(equals + 1));
        Results results =
                probe.run(List.of(new Arguments(precision, given[0], given[1], given[2])));
        return () -> {
            assertEquals(expected[0], results.first().get(0), precision + " " + line);
            if (expected.length > 1) {
                assertEquals(expected[1], results.second().get(0), precision + " " + line);
            }
        };
    }

    private static double[] numbers(String text) {
        String[] words =
                text.strip().replace("inf", "Infinity").replace("nan", "NaN").split(" ", -1);
        return Arrays.stream(words).mapToDouble(Double::parseDouble).toArray();
    }

    /** Otherwise the unfused configurations would measure nothing new. */
    @ParameterizedTest
    @CsvSource({"cpu, UNFUSED", "cpu, MINIMAL", "debug, UNFUSED", "debug, MINIMAL"})
    void madRoundsTwiceWhereFmaDoesNot(String deviceName, Configuration configuration) {
        String source =
                """
                kernel void square(global float *x) {
                    x[2] = mad(x[0], x[0], x[1]);
                    x[3] = fma(x[0], x[0], x[1]);
                }
                """;
        try (Device device = configuration.open(deviceName)) {
            Buffer x = device.buffer(new float[] {1 + 0x1p-13f, -1 - 0x1p-12f, 1, 1});

            device.build(source).kernel("square").run(Range.of(1), x);

            assertEquals(0, x.toFloatArray()[2]);
            assertEquals(0x1p-26f, x.toFloatArray()[3]);
        }
    }

    /** A sine just above 1 would be within its bound, yet make a NaN of the caller's asin. */
    @ParameterizedTest
    @EnumSource
    void sineNeverPassesOne(Configuration configuration) {
        Precision precision =
                configuration == Configuration.UNFUSED ? Precision.DOUBLE : Precision.FLOAT;
        var calls = new ArrayList<Arguments>();
        for (int places = -3000; places < 3000; places++) {
            calls.add(Arguments.of(precision, precision.step(Math.PI / 2, places)));
        }
        try (Device device = configuration.open("cpu");
                var probe = new Probe(device, new Definitions().named("sin"), precision)) {
            double[] sines = probe.run(calls).first().array();

            assertEquals(1, Arrays.stream(sines).max().orElseThrow());
        }
    }

    /** Programs compare these with their host's, and allow a difference of one place. */
    @Test
    void steepArcTangentsAreWithinOnePlace() {
        var slopes = new float[8192];
        for (int i = 0; i < slopes.length; i++) slopes[i] = 1.6f + i / 1000f;
        String source = "kernel void f(global float *x) { x += get_global_id(0); *x = atan(*x); }";
        try (Device device = Configuration.FULL.open("debug")) {
            Buffer x = device.buffer(slopes);

            device.build(source).kernel("f").run(Range.of(slopes.length), x);

            float[] angles = x.toFloatArray();
            for (int i = 0; i < slopes.length; i++)
                assertEquals(StrictMath.atan(slopes[i]), angles[i], Math.ulp(1f));
        }
    }

    /** Programs choose an octant by these, and expect their host to choose the same. */
    @Test
    void sineAndCosineAgreeOnTheDiagonals() {
        String source = "kernel void f(global float2 *x) { *x = (float2)(sin(x->x), cos(x->x)); }";
        try (Device device = Configuration.FULL.open("debug")) {
            for (int eighths : new int[] {1, 3}) {
                Buffer x = device.buffer(new float[] {(float) (eighths * Math.PI / 4), 0});

                device.build(source).kernel("f").run(Range.of(1), x);

                for (float each : x.toFloatArray())
                    assertEquals((float) Math.sqrt(0.5), Math.abs(each));
            }
        }
    }
}
