package dev.quern.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.quern.cli.testfile.TestSuite;
import dev.quern.testing.Checkout;
import dev.quern.testing.Tool;

import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

import java.awt.image.Raster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import javax.imageio.ImageIO;

class ExamplesTest {
    private static final Path EXAMPLES = Checkout.ROOT.resolve("examples");
    private static final String INDENT = "//   ";

    @TempDir Path folder;

    /**
     * Each kernel's comment has a command and, on the indented lines below, what it prints. A
     * picture that it saves is among the examples, under the same name.
     */
    @TestFactory
    Stream<DynamicTest> kernelsPrintWhatTheirCommentsSay() throws IOException {
        List<Path> files =
                TestSuite.find(List.of(EXAMPLES)).files().stream()
                        .filter(file ->
                                !EXAMPLES.relativize(file)
                                        .getName(0)
                                        .toString()
                                        .endsWith("-project"))
                        .toList();
        assertFalse(files.isEmpty());
        return files.stream().map(file -> dynamicTest(file.toString(), () -> followComment(file)));
    }

    private void followComment(Path file) throws IOException {
        List<String> shown =
                Files.readAllLines(file).stream()
                        .dropWhile(line -> !line.startsWith(INDENT + "./quern "))
                        .takeWhile(line -> line.startsWith(INDENT))
                        .map(line -> line.substring(INDENT.length()))
                        .toList();
        Object[] words =
                Stream.of(shown.getFirst().replace("'", "").split(" ", -1))
                        .skip(1)
                        .map(word -> word.replace("examples/", EXAMPLES + "/"))
                        .map(word -> word.replaceFirst("=(?=\\w+\\.png)", "=" + folder + "/"))
                        .toArray();
        assertEquals(
                shown.subList(1, shown.size()), Invocation.quern(words).output().lines().toList());
        String last = String.valueOf(words[words.length - 1]);
        if (last.endsWith(".png")) assertIsKept(Path.of(last.substring(last.indexOf('=') + 1)));
    }

    /** On another processor, rounding may move a few samples across an edge. */
    private static void assertIsKept(Path picture) throws IOException {
        int[] made = samples(picture);
        int[] kept = samples(EXAMPLES.resolve(picture.getFileName()));
        assertEquals(kept.length, made.length);
        long changed =
                IntStream.range(0, kept.length)
                        .filter(i -> Math.abs(kept[i] - made[i]) > 1)
                        .count();
        assertTrue(changed < kept.length / 1000, changed + " samples differ");
    }

    private static int[] samples(Path picture) throws IOException {
        Raster raster = ImageIO.read(picture.toFile()).getRaster();
        return raster.getPixels(0, 0, raster.getWidth(), raster.getHeight(), (int[]) null);
    }

    @Test
    void theJavaProgramDrawsTheMandelbrotSet() {
        Path java = Path.of(System.getProperty("java.home"), "bin", "java");
        String picture =
                Tool.of(
                                java,
                                "--enable-native-access=ALL-UNNAMED",
                                "-cp",
                                System.getProperty("java.class.path"),
                                EXAMPLES.resolve("Mandelbrot.java"))
                        .run()
                        .output();
        List<String> rows = picture.lines().toList();
        assertEquals(rows.reversed(), rows, "the set is symmetric about the real axis");
        // On that axis it reaches from -2 to 0.25, which are 48 columns apart.
        assertEquals("@".repeat(48), rows.get(12).replaceAll("[^@]", ""));
    }
}
