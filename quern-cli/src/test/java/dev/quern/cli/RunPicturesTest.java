package dev.quern.cli;

import static dev.quern.cli.Invocation.quern;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.grack.nanojson.JsonArray;
import com.grack.nanojson.JsonParser;
import com.grack.nanojson.JsonParserException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.awt.image.Raster;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

import javax.imageio.ImageIO;

/** Picture files as arguments of {@code quern run}. The samples are all 24x16. */
class RunPicturesTest {
    private static final String KERNELS =
            """
            #define P (int2)(get_global_id(0), get_global_id(1))
            #define I (get_global_id(1) * get_global_size(0) + get_global_id(0))
            kernel void copy(read_only image2d_t in, write_only image2d_t out) {
                write_imagef(out, P, read_imagef(in, P));
            }
            kernel void integers(read_only image2d_t in, write_only image2d_t out) {
                write_imagei(out, P, read_imagei(in, P));
            }
            kernel void volume(read_only image3d_t in) {}
            kernel void layers(read_only image2d_array_t in) {}
            kernel void shorts(global ushort *in, global ushort *out) { out[I] = in[I]; }
            kernel void floats(global float *in, global float *out) { out[I] = in[I]; }
            kernel void pixels(global uchar4 *in, global uchar4 *out) { out[I] = in[I]; }
            """;
    private static final String OUT = "out=zeros:24x16";

    @TempDir Path folder;

    /** A file that is not in the folder yet is one of the samples. */
    private Path file(String name) throws IOException {
        Path file = folder.resolve(name);
        if (Files.exists(file)) return file;
        try (InputStream bytes = getClass().getResourceAsStream("data/" + name)) {
            Files.copy(bytes, file);
        }
        return file;
    }

    private Invocation run(String kernel, String in, String... more) throws IOException {
        Path source = Files.writeString(folder.resolve("k.cl"), KERNELS);
        var words = new ArrayList<Object>(List.of("run", source, "--kernel", kernel));
        words.addAll(List.of("in=" + file(in), "--json"));
        words.addAll(List.of(more));
        return quern(words.toArray());
    }

    private static JsonArray printed(Invocation run) throws JsonParserException {
        return (JsonArray)
                JsonParser.object()
                        .from(run.output())
                        .getObject("values")
                        .values()
                        .iterator()
                        .next();
    }

    private Raster saved(String kernel, String in, String name) throws IOException {
        run(kernel, in, OUT, "--save=out=" + folder.resolve(name)).output();
        return ImageIO.read(file(name).toFile()).getRaster();
    }

    @ParameterizedTest
    @CsvSource({
        "f32.tif, copy, in, 0.037, 0.003, 0",
        "f32big.tif, copy, out, 37, 3, 0",
        "i16.tif, copy, in, 1000, 7, -1000",
        "i16.tif, integers, out, 1000, 7, -1000",
        "u16pred.tif, copy, in, 2000, 7, 0",
        "u16pred.tif, integers, out, 2000, 7, 0"
    })
    void aKernelSeesTheFilesSamples(
            String name, String kernel, String shown, double perX, double perY, double first)
            throws Exception {
        JsonArray rows = printed(run(kernel, name, OUT, "--print", shown));
        for (int y = 0; y < 16; y++) {
            for (int x = 0; x < 24; x++) {
                double red = rows.getArray(y).getArray(x).getDouble(0);
                assertEquals(perX * x + perY * y + first, red, perX * 1e-5);
            }
        }
    }

    @Test
    void aPhotoIsTurnedUpright() throws Exception {
        JsonArray rows = printed(run("copy", "exif6.jpg", OUT, "--print=in"));
        assertEquals(List.of(24, 16), List.of(rows.size(), rows.getArray(0).size()));
    }

    @Test
    void anUnspecifiedSampleIsNoAlpha() throws Exception {
        for (Object row : printed(run("copy", "rgbx.tif", OUT, "--print=in"))) {
            for (Object texel : (JsonArray) row) assertEquals(255, ((JsonArray) texel).getInt(3));
        }
    }

    @Test
    void pagesAreSlicesOrLayersAndAreSavedAsPages() throws Exception {
        Path copy = folder.resolve("copy.tif");
        JsonArray slices = printed(run("volume", "stack.tif", "--print=in", "--save=in=" + copy));
        assertEquals(5, slices.stream().distinct().count());
        assertEquals(slices, printed(run("layers", "copy.tif", "--print=in")));
        run("copy", "stack.tif", OUT).assertFails(Exit.FAULT, "stack.tif", "5 pages", "image3d_t");
        run("volume", "stack.tif", "--save=in=" + folder.resolve("a.png"))
                .assertFails(Exit.USAGE, ".tif");
    }

    @ParameterizedTest
    @CsvSource({"copy", "integers", "shorts", "floats"})
    void sixteenBitsStaySixteenInAPng(String kernel) throws IOException {
        Raster original = ImageIO.read(file("g16.png").toFile()).getRaster();
        assertArrayEquals(
                original.getSamples(0, 0, 24, 16, 0, (int[]) null),
                saved(kernel, "g16.png", "copy.png").getSamples(0, 0, 24, 16, 0, (int[]) null));
    }

    @ParameterizedTest
    @CsvSource({"copy", "pixels"})
    void eightBitsStayEightInAPng(String kernel) throws Exception {
        assertEquals(8, saved(kernel, "rgbx.tif", "copy.png").getSampleModel().getSampleSize(0));
        assertEquals(
                printed(run("copy", "rgbx.tif", OUT, "--print=in")),
                printed(run("copy", "copy.png", OUT, "--print=in")));
    }

    @ParameterizedTest
    @CsvSource({"copy", "floats"})
    void aTiffHoldsFloats(String kernel) throws Exception {
        run(kernel, "f32big.tif", OUT, "--save=out=" + folder.resolve("copy.tiff")).output();
        assertEquals(
                printed(run("copy", "f32big.tif", OUT, "--print=in")),
                printed(run("copy", "copy.tiff", OUT, "--print=in")));
    }

    @Test
    void aBufferMustBeAbleToHoldThePicture() throws IOException {
        run("shorts", "i16.tif", OUT).assertFails(Exit.FAULT, "short samples", "ushort cannot");
        run("shorts", "g16.png", "out=zeros:384", "--save=out=" + folder.resolve("flat.png"))
                .assertFails(Exit.USAGE, "saved in a .npy file");
    }
}
