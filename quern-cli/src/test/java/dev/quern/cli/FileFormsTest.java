package dev.quern.cli;

import static dev.quern.cli.Invocation.quern;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.testing.Prerequisites;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.api.parallel.Resources;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.awt.image.BufferedImage;
import java.awt.image.IndexColorModel;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Random;
import java.util.function.Supplier;

import javax.imageio.ImageIO;

/** Data files work in the forms that users have them, and damaged ones get a message. */
class FileFormsTest {
    private static final int MUTATIONS = Prerequisites.FULL ? 2000 : 150;
    private static final byte[] TELLING = "\0\1\177\n -.019:[](),'\\#xe".getBytes(UTF_8);
    private static final String KERNELS =
            """
            /*!
            [config]
            build_options: -D A=1
            clc_version_min: 12
            [test]
            kernel_name: corner
            dimensions: 2
            global_size: 1 1 0
            local_size: 1 1 0
            arg_in: 0 image uchar4 1 2 3 4 image_type 2d image_width 1 image_height 1 \\
                    image_channel_order RGBA image_channel_data_type UNSIGNED_INT8
            arg_out: 1 buffer uint4[1] 1 2 3 0x4 tolerance 0
            [test]
            kernel_name: twice
            arg_in: 0 buffer float[2] repeat 1.5
            arg_out: 0 buffer float[2] 3 0x1.8p0 tolerance 1 ulp
            !*/
            kernel void corner(read_only image2d_t in, global uint4 *out) {
                *out = read_imageui(in, (int2)0);
            }
            kernel void twice(global float *x) { *x *= 2; }
            """;

    @TempDir Path folder;

    private Path kernels() throws IOException {
        return Files.writeString(folder.resolve("kernels.cl"), KERNELS);
    }

    private Path picture(String form, String format) throws IOException {
        var palette =
                new IndexColorModel(
                        2, 2, new byte[] {10, 0}, new byte[] {20, 0}, new byte[] {30, 0});
        BufferedImage picture =
                switch (form) {
                    case "grey" -> new BufferedImage(8, 8, BufferedImage.TYPE_BYTE_GRAY);
                    case "deep" -> new BufferedImage(8, 8, BufferedImage.TYPE_USHORT_GRAY);
                    case "palette" ->
                            new BufferedImage(8, 8, BufferedImage.TYPE_BYTE_BINARY, palette);
                    default -> new BufferedImage(8, 8, BufferedImage.TYPE_3BYTE_BGR);
                };
        var samples = new int[8 * 8 * 3];
        Arrays.fill(samples, form.equals("deep") ? 40000 : form.equals("palette") ? 0 : 100);
        picture.getRaster().setPixels(0, 0, 8, 8, samples);
        Path file = folder.resolve("my picture." + format);
        assertTrue(ImageIO.write(picture, format, file.toFile()));
        return file;
    }

    private static Invocation corner(Path kernels, Path picture) {
        return quern(
                "run",
                kernels,
                "--device=debug",
                "--kernel=corner",
                "--global=1",
                "in=" + picture,
                "out=zeros:1",
                "--print=out");
    }

    @ParameterizedTest
    @CsvSource({
        "grey, png, '100, 100, 100, 255'",
        "grey, jpg, '100, 100, 100, 255'",
        "rgb, jpg, '100, 100, 100, 255'",
        "deep, png, '40000, 40000, 40000, 65535'",
        "palette, png, '10, 20, 30, 255'",
        "palette, gif, '10, 20, 30, 255'"
    })
    void picturesKeepTheirSamples(String form, String format, String texel) throws IOException {
        assertEquals("out = [[" + texel + "]]", corner(kernels(), picture(form, format)).output());
    }

    /** Its inks are 20% cyan, 40% magenta and a third black. */
    @Test
    void aCmykJpegIsNotBrightened() throws IOException {
        assertEquals(
                "out = [[136, 102, 170, 255]]", corner(kernels(), sample("cmyk.jpg")).output());
    }

    @Test
    void aDescriptionMayComeFromWindowsOrAWebPage() throws IOException {
        kernels();
        String text =
                KERNELS.substring(KERNELS.indexOf("[config]"), KERNELS.indexOf("!*/"))
                        .replace("[config]", "\ufeff[config]\nprogram_source_file: kernels.cl");
        Files.writeString(
                folder.resolve("A.PROGRAM_TEST"),
                text.replace(' ', '\u00a0').replace("\n", "\r\n"));
        assertTrue(
                quern("test", folder, "--device=debug")
                        .output()
                        .endsWith("2 passed, 0 failed, 0 skipped"));
    }

    private Path sample(String name) throws IOException {
        Path file = folder.resolve(name);
        try (InputStream bytes = getClass().getResourceAsStream("data/" + name)) {
            Files.copy(bytes, file);
        }
        return file;
    }

    @ParameterizedTest
    @ValueSource(strings = {"png", "jpg", "gif", "bmp", "tif"})
    void aDamagedPictureIsNeverQuernsFault(String format) throws IOException {
        Path kernels = kernels();
        Path file = picture("rgb", format);
        damage(file, Integer.MAX_VALUE, () -> corner(kernels, file));
    }

    @Test
    void aDamagedArrayIsNeverQuernsFault() throws IOException {
        Path kernels = kernels();
        Path file = sample("fortran.npy");
        damage(
                file,
                80,
                () ->
                        quern(
                                "run",
                                kernels,
                                "--device=debug",
                                "--kernel=twice",
                                "--global=1",
                                "x=" + file,
                                "--print=x"));
    }

    @Test
    void aDamagedTestFileIsNeverQuernsFault() throws IOException {
        Path file = kernels();
        damage(
                file,
                KERNELS.indexOf("!*/"),
                () -> quern("test", file, "--device=debug", "--timeout=1"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"tr-TR", "de-DE", "ar-EG"})
    @ResourceLock(Resources.GLOBAL)
    void theLocaleChangesNothing(String language) throws IOException {
        Path file = kernels();
        Supplier<String> outputs =
                () ->
                        quern("test", file).output()
                                + quern("inspect", file).output()
                                + quern("opt", file).output()
                                + quern(
                                                "run",
                                                file,
                                                "--kernel=twice",
                                                "--global=1",
                                                "x=[1.25,INF]",
                                                "--print=x")
                                        .output();
        String usual = outputs.get();
        Locale before = Locale.getDefault();
        Locale.setDefault(Locale.forLanguageTag(language));
        try {
            assertEquals(usual, outputs.get());
        } finally {
            Locale.setDefault(before);
        }
    }

    /** Runs a command on seeded changes to the first {@code reach} bytes of a file. */
    private static void damage(Path file, int reach, Supplier<Invocation> command)
            throws IOException {
        command.get().output();
        byte[] whole = Files.readAllBytes(file);
        int span = Math.min(reach, whole.length);
        var random = new Random(1);
        int refused = 0;
        for (int i = 0; i < MUTATIONS; i++) {
            byte[] bytes = whole.clone();
            for (int n = random.nextInt(3); n >= 0; n--) {
                int at = random.nextInt(span);
                switch (random.nextInt(3)) {
                    case 0 -> bytes[at] = (byte) random.nextInt();
                    case 1 -> bytes[at] = TELLING[random.nextInt(TELLING.length)];
                    default ->
                            System.arraycopy(
                                    whole,
                                    random.nextInt(span - 8),
                                    bytes,
                                    Math.min(at, span - 8),
                                    random.nextInt(8));
                }
            }
            Files.write(file, i % 10 == 0 ? Arrays.copyOf(bytes, random.nextInt(span)) : bytes);
            Invocation result = command.get();
            assertTrue(result.status() <= Exit.FAULT, "change " + i + ": " + result);
            if (result.status() == Exit.FAULT) refused++;
        }
        assertNotEquals(0, refused);
    }
}
