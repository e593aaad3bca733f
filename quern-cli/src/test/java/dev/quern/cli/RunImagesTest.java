package dev.quern.cli;

import static dev.quern.cli.Invocation.quern;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.quern.abi.ScalarType;
import dev.quern.cli.data.Npy;
import dev.quern.cli.data.NpyArray;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

import javax.imageio.ImageIO;

class RunImagesTest {
    private static final String KERNELS =
            """
            #define HERE (int2)(get_global_id(0), get_global_id(1))
            kernel void copy(read_only image2d_t in, write_only image2d_t out) {
                write_imagef(out, HERE, read_imagef(in, HERE));
            }
            kernel void sample(read_only image2d_t in, sampler_t s, float x, global float *out) {
                *out = read_imagef(in, s, (float2)(x, 0.5f)).x;
            }
            kernel void voxel(read_only image3d_t in, int4 at, global int4 *out) {
                *out = read_imagei(in, at);
            }
            """;

    @TempDir Path folder;
    private Path kernels;

    @BeforeEach
    void writeKernels() throws IOException {
        kernels = Files.writeString(folder.resolve("k.cl"), KERNELS);
    }

    @ParameterizedTest
    @ValueSource(
            ints = {
                BufferedImage.TYPE_INT_ARGB,
                BufferedImage.TYPE_3BYTE_BGR,
                BufferedImage.TYPE_BYTE_INDEXED,
                BufferedImage.TYPE_BYTE_BINARY
            })
    void aCopiedPictureKeepsItsColours(int type) throws IOException {
        var picture = new BufferedImage(19, 3, type);
        picture.setRGB(0, 0, 19, 3, new Random(type).ints(57).toArray(), 0, 19);
        Path in = save(picture, "été, à la mer.png");
        BufferedImage copy = ImageIO.read(copy(in, "zeros:19x3", "copy.png").toFile());
        assertArrayEquals(
                picture.getRGB(0, 0, 19, 3, null, 0, 19), copy.getRGB(0, 0, 19, 3, null, 0, 19));
    }

    @Test
    void sixteenBitGreysSurvive() throws IOException {
        var picture = new BufferedImage(3, 1, BufferedImage.TYPE_USHORT_GRAY);
        int[] greys = {1, 32769, 65535};
        picture.getRaster().setPixels(0, 0, 3, 1, greys);
        Path out = copy(save(picture, "grey.png"), "zeros:3x1,r,unorm_int16", "copy.png");
        assertArrayEquals(
                greys, ImageIO.read(out.toFile()).getRaster().getPixels(0, 0, 3, 1, new int[3]));
    }

    @Test
    void anArrayIsSavedWithItsShape() throws IOException {
        float[] texels = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
        Path in = save(ScalarType.FLOAT, MemorySegment.ofArray(texels), 2L, 3L, 2L);
        NpyArray out = Npy.read(copy(in, "zeros:3x2,rg", "copy.npy"));
        assertEquals(List.of(2L, 3L, 2L), out.shape());
        assertEquals(-1, out.data().mismatch(MemorySegment.ofArray(texels)));
    }

    @Test
    void aVolumeIsDepthByHeightByWidth() throws IOException {
        var texels = new short[24];
        for (short i = 0; i < texels.length; i++) texels[i] = (short) -i;
        Path in = save(ScalarType.SHORT, MemorySegment.ofArray(texels), 2L, 3L, 4L, 1L);
        Invocation run =
                quern(
                        "run",
                        kernels,
                        "--kernel=voxel",
                        "in=" + in,
                        "at=3,0,1,0",
                        "out=zeros:1",
                        "--global=1",
                        "--print=out");
        assertEquals("out=-15,0,0,1", run.output().replaceAll("[ \\[\\]()]", ""));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "nearest,clamp; -0.25; 0",
                "clamp_to_edge; 9; 8",
                "linear,none; 1.25; 1.75",
                "nearest,repeat,normalized; 1.3; 2",
                "nearest,mirrored_repeat,normalized; 1.1; 8",
                "nearest,mirrored_repeat_101,normalized; 1.1; 4"
            })
    void samplersAreWords(String sampler, String x, float expected) throws IOException {
        Path in = save(ScalarType.FLOAT, MemorySegment.ofArray(new float[] {1, 2, 4, 8}), 1L, 4L);
        String printed = sample("in=" + in, "s=" + sampler, "x=" + x).output();
        assertEquals(expected, Float.parseFloat(printed.replaceAll("[^0-9.]", "")));
    }

    @Test
    void badImagesAndSamplersAreExplained() throws IOException {
        Path whole = save(new BufferedImage(64, 64, BufferedImage.TYPE_INT_RGB), "whole.png");
        Path cut =
                Files.write(
                        folder.resolve("cut.png"), Arrays.copyOf(Files.readAllBytes(whole), 50));
        Path rgb = save(ScalarType.FLOAT, MemorySegment.ofArray(new float[3]), 1L, 1L, 3L);
        assertRefused("in=" + cut, "s=linear", "cut.png");
        assertRefused("in=" + kernels, "s=linear", "is not a PNG");
        assertRefused("in=" + folder.resolve("none.png"), "s=linear", "none.png");
        assertRefused("in=" + rgb, "s=linear", "C of 1, 2 or 4");
        assertRefused("in=zeros:4", "s=linear", "zeros:WxH");
        assertRefused("in=zeros:4x4,signed_int8", "s=linear", "as floats");
        assertRefused("in=zeros:4x4", "s=cubic", "'cubic' is not part of a sampler");
        assertRefused("in=zeros:4x4", "s=clamp,repeat", "only one addressing mode");
    }

    private void assertRefused(String image, String sampler, String reason) {
        sample(image, sampler, "x=0").assertFails(Exit.FAULT, reason);
    }

    private Invocation sample(String image, String sampler, String x) {
        return quern(
                "run",
                kernels,
                "--kernel=sample",
                image,
                sampler,
                x,
                "out=[0]",
                "--global=1",
                "--print=out");
    }

    private Path copy(Path in, String out, String name) {
        Path saved = folder.resolve(name);
        quern("run", kernels, "--kernel=copy", "in=" + in, "out=" + out, "--save", "out=" + saved)
                .output();
        return saved;
    }

    private Path save(BufferedImage picture, String name) throws IOException {
        Path file = folder.resolve(name);
        ImageIO.write(picture, "png", file.toFile());
        return file;
    }

    private Path save(ScalarType type, MemorySegment data, Long... shape) throws IOException {
        Path file = folder.resolve("in.npy");
        try (OutputStream out = Files.newOutputStream(file)) {
            Npy.write(new NpyArray(type, List.of(shape), data), out);
        }
        return file;
    }
}
