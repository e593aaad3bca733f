package dev.quern.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.quern.testing.Checkout;
import dev.quern.testing.Prerequisites;
import dev.quern.testing.Tool;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Debian's OpenCL programs run unchanged under {@code quern exec}. */
@EnabledOnOs(OS.LINUX)
class ApplicationsTest {
    private static final int NO_SUCH_PROGRAM = 127;
    private static final int WIDTH = 150;
    private static final int HEIGHT = 100;
    private static final int SAMPLES = WIDTH * HEIGHT * 3;

    @TempDir Path folder;

    @Test
    void clinfoGetsEveryAnswer() {
        String out = exec("clinfo");
        assertFinds("Device Name +Quern cpu", out);
        assertFinds("Preferred work group size multiple \\(kernel\\) +\\d+", out);
        assertFalse(out.contains(": error") || out.contains("size mismatch"), out);
    }

    @ParameterizedTest
    @ValueSource(strings = {"xaxpy", "xdot"})
    void clblastAgreesWithItsReference(String routine) {
        String out = exec("clblast_test_" + routine);
        assertFinds("[1-9]\\d* test\\(s\\) passed", out);
        // A kernel that does not compile counts as skipped.
        assertEquals(0, count("[1-9]\\d* test\\(s\\) (failed|skipped)", out), out);
    }

    /** A benchmark starts with the mode's self-test, and gives no speed if that fails. */
    @Test
    void hashcatPassesItsSelfTest() {
        String out = exec("hashcat", "--benchmark", "--hash-type=100", "--opencl-device-types=1");
        assertFinds("Speed\\.#1\\.+: +[1-9]", out);
        assertFalse(out.contains("self-test failed"), out);
    }

    @Test
    void clpeakTimesLaunches() {
        assertFinds("Kernel launch latency : \\d", exec("clpeak", "--kernel-latency"));
    }

    @Test
    void darktableExportsTheSamePictureFromItsCachedBinaries() throws IOException {
        writePicture(folder.resolve("in.pfm"));
        writeHistory(folder.resolve("in.xmp"));
        export("plain.pfm", false);
        String log = export("device.pfm", true);
        assertFinds("successfully loaded program from", log);
        assertFalse(log.contains("could not load cached binary"), log);
        for (String module : List.of("sharpen", "velvia", "color contrast", "output color profile"))
            assertFinds("processed `" + module + "' on GPU", log);
        assertArrayEquals(samples("plain.pfm"), samples("device.pfm"), 1f / 255);
        assertFinds(
                "^quern run source.cl ", Files.readString(folder.resolve("sharpen/command.txt")));
        ExecRecordsTest.repeat(folder.resolve("sharpen"), "out");
    }

    /** darktable builds its programs whether or not it is to use them. */
    private String export(String picture, boolean onDevice) {
        String command =
                (onDevice ? "--capture sharpen_hblur=sharpen " : "")
                        + "--as-gpu darktable-cli in.pfm in.xmp "
                        + picture
                        + " --core --configdir settings --cachedir cache"
                        + " -d opencl -d perf -d verbose --conf opencl="
                        + (onDevice ? "TRUE" : "FALSE");
        return exec(command.split(" ", -1));
    }

    private static void writePicture(Path file) throws IOException {
        ByteBuffer samples = ByteBuffer.allocate(SAMPLES * Float.BYTES).order(LITTLE_ENDIAN);
        for (int i = 0; i < SAMPLES; i++) {
            int x = i / 3 % WIDTH, y = i / 3 / WIDTH, channel = i % 3;
            // darktable's two ways of sharpening differ at the border, unless that is plain.
            boolean isBorder = x < 12 || y < 12 || x >= WIDTH - 12 || y >= HEIGHT - 12;
            samples.putFloat(isBorder ? 0.3f : 0.2f + 0.1f * ((x / 9 + y / 7 + channel) % 3));
        }
        Files.writeString(file, "PF\n" + WIDTH + " " + HEIGHT + "\n-1.0\n");
        Files.write(file, samples.array(), StandardOpenOption.APPEND);
    }

    private static void writeHistory(Path file) throws IOException {
        Files.writeString(
                file,
                """
                <x:xmpmeta xmlns:x="adobe:ns:meta/">
                <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
                <rdf:Description xmlns:darktable="http://darktable.sf.net/" darktable:xmp_version="4"
                  darktable:history_end="3" darktable:iop_order_version="2">
                <darktable:history><rdf:Seq>%s%s%s</rdf:Seq></darktable:history>
                </rdf:Description></rdf:RDF></x:xmpmeta>
                """
                        .formatted(
                                step(0, "sharpen", 1, 2, 0.5f, 0.5f),
                                step(1, "velvia", 2, 25, 1),
                                step(2, "colorcontrast", 2, 1.2f, 0, 0.9f, 0, 0)));
    }

    private static String step(int number, String module, int version, float... settings) {
        ByteBuffer bytes = ByteBuffer.allocate(settings.length * Float.BYTES).order(LITTLE_ENDIAN);
        bytes.asFloatBuffer().put(settings);
        return """
        <rdf:li darktable:num="%s" darktable:operation="%s" darktable:modversion="%s"
          darktable:enabled="1" darktable:params="%s"/>
        """
                .formatted(number, module, version, HexFormat.of().formatHex(bytes.array()));
    }

    private float[] samples(String picture) throws IOException {
        byte[] file = Files.readAllBytes(folder.resolve(picture));
        int size = SAMPLES * Float.BYTES;
        var samples = new float[SAMPLES];
        ByteBuffer.wrap(file, file.length - size, size)
                .order(LITTLE_ENDIAN)
                .asFloatBuffer()
                .get(samples);
        return samples;
    }

    /** All that a program prints, after checking that it succeeded with no bad access. */
    private String exec(String... words) {
        Tool.Result result =
                Tool.of(Checkout.ROOT.resolve("quern"), "exec", "--strict", List.of(words))
                        .in(folder)
                        .environment(
                                Map.of(
                                        "XDG_CACHE_HOME", folder.toString(),
                                        "XDG_DATA_HOME", folder.toString()))
                        .run();
        if (result.status() == NO_SUCH_PROGRAM) throw Prerequisites.missing(result.err().strip());
        return result.output() + result.err();
    }

    private static long count(String pattern, String text) {
        return Pattern.compile(pattern).matcher(text).results().count();
    }

    private static void assertFinds(String pattern, String text) {
        assertTrue(count(pattern, text) > 0, "no '" + pattern + "' in\n" + text);
    }
}
