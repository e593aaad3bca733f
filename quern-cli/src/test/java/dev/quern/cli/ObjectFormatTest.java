package dev.quern.cli;

import static dev.quern.cli.Invocation.quern;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.front.link.ModuleLinker;
import dev.quern.options.BuildOptions;
import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Range;
import dev.quern.runtime.internal.Internals;
import dev.quern.source.Source;
import dev.quern.testing.Checkout;
import dev.quern.testing.Tool;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The files of objects and libraries. The saved ones are as users keep them: never renew those. */
class ObjectFormatTest {
    private static final Path SAVED =
            Checkout.ROOT.resolve("quern-cli/src/test/resources/dev/quern/cli/objects");

    @TempDir Path folder;

    private static Path saved(String name, int version) {
        return SAVED.resolve(name + "-" + version + ".bc");
    }

    private Invocation clspv(String output, Object... more) {
        var words = new ArrayList<Object>(List.of("clspv", "-cl-std=CL3.0", "-arch=spir64"));
        words.addAll(List.of("-o", folder.resolve(output)));
        words.addAll(List.of(more));
        return quern(words.toArray());
    }

    private Path written(String output, Object... words) {
        clspv(output, words).output();
        return folder.resolve(output);
    }

    @ParameterizedTest
    @CsvSource({"1, 1", "1, 2", "2, 1", "2, 2"})
    void savedFilesLink(int objectVersion, int libraryVersion) throws IOException {
        Path object = saved("main", objectVersion);
        Path library = saved("library", libraryVersion);
        Path module = written("a.spv", "-x", "ir", object, library);
        Tool.of("spirv-val", "--target-env", "vulkan1.0", module).run().output();

        Path whole = written("whole.bc", "--output-format=bc", object, library);
        try (Device device = Device.open("debug")) {
            Buffer out = device.allocate(16);
            Buffer bytes = device.buffer(new byte[] {0, 40});
            Internals.load(
                            device,
                            ModuleLinker.program(List.of(LinkingTest.read(whole))),
                            BuildOptions.NONE)
                    .kernel("k")
                    .run(Range.of(1), out, bytes, (short) -3);
            assertArrayEquals(new int[] {-6, 10, 1, 13}, out.toIntArray());
            assertArrayEquals(new byte[] {42, 40}, bytes.toByteArray());
        }
    }

    @Test
    void objectsAndLibrariesStartAsBitcodeDoes() throws IOException {
        Path object = written("swap.bc", "--output-format=bc", SAVED.resolve("swap.cl"));
        Path library = written("library.bc", "--output-format=bc", object, saved("main", 1));
        for (Path file : List.of(object, library)) {
            assertArrayEquals(
                    new byte[] {'B', 'C', (byte) 0xC0, (byte) 0xDE},
                    Arrays.copyOf(Files.readAllBytes(file), 4));
        }
        Path text = written("swap.ll", "--output-format=ll", SAVED.resolve("swap.cl"));
        assertEquals(Source.read(object).text(), Files.readString(text));
    }

    @ParameterizedTest
    @ValueSource(strings = {"bc", "ll"})
    void otherCommandsTakeAWholeProgramUnderAnyName(String format) throws IOException {
        Path source =
                Files.writeString(
                        folder.resolve("k.cl"), "kernel void k(global int *p) { *p += 2; }");
        for (String name : List.of("k.bc", "k.o")) {
            Path object = written(name, "--output-format=" + format, source);
            String printed =
                    quern("run", object, "p=[40]", "--print", "p", "--device", "debug").output();
            assertTrue(printed.contains("42"), printed);
        }
        Files.writeString(
                source, "extern constant int t[]; kernel void k(global int *p) { *p = *t; }");
        quern("check", written("part.bc", "--output-format=" + format, source))
                .assertFails(Exit.FAULT, "'t' is used but never defined");
    }

    @Test
    void saysHowAFileIsDamaged() throws IOException {
        byte[] good = Files.readAllBytes(saved("library", 2));
        assertRefused(new byte[0], "ends within its header");
        assertRefused(Arrays.copyOf(good, 9), "ends within its header");
        assertRefused(Arrays.copyOf(good, good.length - 1), "should have " + good.length);
        assertRefused(changed(good, good.length / 2), "checksum is wrong");
        assertRefused(changed(good, 16), "format version 3");
        assertRefused(changed(good, 5), "cannot read this bitcode");
        assertRefused(Arrays.copyOf(Files.readAllBytes(saved("library", 1)), 1000), "error");
    }

    private static byte[] changed(byte[] bytes, int at) {
        byte[] copy = bytes.clone();
        copy[at] ^= 1;
        return copy;
    }

    private void assertRefused(byte[] bytes, String phrase) throws IOException {
        Path file = Files.write(folder.resolve("bad.bc"), bytes);
        clspv("bad.spv", "-x", "ir", saved("main", 2), file)
                .assertFails(Exit.FAULT, "bad.bc", phrase);
        quern("check", file).assertFails(Exit.FAULT, "bad.bc", phrase);
    }

    @Test
    void correctRoundingSurvivesUntilTheLastLink() throws IOException {
        String flag = "-cl-fp32-correctly-rounded-divide-sqrt";
        Path source =
                Files.writeString(
                        folder.resolve("k.cl"), "kernel void k(global float *p) { p[0] /= p[1]; }");
        Path loose = written("loose.bc", "--output-format=bc", source);
        Path object = written("exact.bc", "--output-format=bc", flag, source);
        Path library = written("library.bc", "--output-format=bc", object);
        byte[] exact = Files.readAllBytes(written("exact.spv", flag, object));
        assertArrayEquals(exact, Files.readAllBytes(written("linked.spv", library)));
        assertFalse(Arrays.equals(exact, Files.readAllBytes(written("loose.spv", loose))));
    }
}
