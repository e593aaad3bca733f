package dev.quern.devices.image;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.quern.abi.ChannelOrder;
import dev.quern.abi.ChannelType;
import dev.quern.abi.ImageDescriptor;
import dev.quern.abi.ImageFormat;
import dev.quern.abi.ImageShape;
import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Image;
import dev.quern.runtime.Range;
import dev.quern.testing.Corpus;
import dev.quern.testing.Lavapipe;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Writes, read-write images, half texels and queries. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Lavapipe.Tested
class ImageWriteTest {
    private static final float[] FLOATS = {
        0, 1, -1, 0.5f, -0.25f, 0.002f, 0.9999f, 1.5f, -7, 1e30f, Float.NaN, 1 / 3f, 70000, -0f
    };
    private static final int[] INTEGERS = {
        0, 1, -1, 127, 128, -128, -129, 255, 256, 32767, 32768, -32769, 65536, Integer.MIN_VALUE
    };

    private final Devices devices = new Devices();

    @AfterAll
    void close() {
        devices.close();
    }

    @Test
    void everyFormatRoundsAndSaturates() {
        checkEveryFormat(devices.exact(), ImageSources.formatsOf(ImageShape.IMAGE1D));
    }

    @Test
    void vulkanImagesRoundAndSaturate() {
        checkEveryFormat(
                List.of(devices.vulkan("vulkan")),
                Corpus.sample(ImageSources.formatsOf(ImageShape.IMAGE1D), 20));
    }

    private void checkEveryFormat(List<Device> chosen, List<ImageFormat> formats) {
        var random = new Random(1);
        for (ImageFormat format : formats) {
            var colors = new int[4 * 40];
            for (int i = 0; i < colors.length; i++) {
                int pick = random.nextInt(2 * FLOATS.length);
                float real = pick < FLOATS.length ? FLOATS[pick] : random.nextFloat(-1, 1);
                int whole = INTEGERS[pick % INTEGERS.length];
                colors[i] = format.type().isInteger() ? whole : Float.floatToRawIntBits(real);
            }
            for (Device device : chosen) checkWrites(device, format, colors);
        }
    }

    private void checkWrites(Device device, ImageFormat format, int[] colors) {
        String source =
                """
                kernel void put(write_only image1d_t image, global %s4 *colors) {
                    write_image%s(image, (int) get_global_id(0), colors[get_global_id(0)]);
                }
                """
                        .formatted(
                                format.type().sampledType().keyword(), ImageSources.suffix(format));
        Image image =
                device.image(ImageDescriptor.of(ImageShape.IMAGE1D, format, colors.length / 4));
        devices.kernel(device, source).run(image.range(), image, device.buffer(colors));
        ByteBuffer stored = ByteBuffer.wrap(image.toByteArray()).order(ByteOrder.LITTLE_ENDIAN);
        String channels = storedChannels(format.order());
        for (int i = 0; stored.hasRemaining(); i++) {
            int channel = "RGBA".indexOf(channels.charAt(i % channels.length()));
            int color = colors[i / channels.length() * 4 + channel];
            boolean curved = format.order().spelling().startsWith("s") && channel < 3;
            checkChannel(
                    format.type(), curved, color, stored, device + ", " + format + ", " + color);
        }
    }

    private static String storedChannels(ChannelOrder order) {
        return switch (order) {
            case INTENSITY, LUMINANCE, DEPTH -> "R";
            default -> order.spelling().replace("s", "");
        };
    }

    private static void checkChannel(
            ChannelType type, boolean curved, int color, ByteBuffer stored, String what) {
        float real = Float.intBitsToFloat(color);
        if (type == ChannelType.FLOAT) {
            assertEquals(real, stored.getFloat(), what);
            return;
        }
        if (type == ChannelType.HALF_FLOAT) {
            float rounded = Float.float16ToFloat(Float.floatToFloat16(real));
            assertEquals(rounded, Float.float16ToFloat(stored.getShort()), what);
            return;
        }
        boolean signed = type.storage().isSigned();
        long most = (1L << (8 * type.size() - (signed ? 1 : 0))) - 1;
        long got =
                type.size() == 1
                        ? stored.get()
                        : type.size() == 2 ? stored.getShort() : stored.getInt();
        double wanted = signed ? color : (double) Integer.toUnsignedLong(color);
        if (type.isNormalized()) {
            double srgb = real < 0.0031308 ? 12.92 * real : 1.055 * Math.pow(real, 1 / 2.4) - 0.055;
            wanted = Float.isNaN(real) ? 0 : (curved ? srgb : real) * (double) most;
        }
        wanted = Math.clamp(wanted, signed ? (double) (-most - 1) : 0, (double) most);
        assertEquals(wanted, (double) (signed ? got : got & most), 0.505, what);
    }

    @Test
    void bytesSurviveAReadAndAWriteWithOrWithoutTheSrgbCurve() {
        String source =
                """
                kernel void again(read_write image2d_t image, global float4 *seen) {
                    int2 at = (int2)(get_global_id(0), 0);
                    write_imagef(image, at, seen[at.x] = read_imagef(image, at));
                }
                """;
        var bytes = new byte[4 * 256];
        for (int i = 0; i < bytes.length; i++) bytes[i] = (byte) (i / 4);
        for (Device device : devices.exact()) {
            for (ChannelOrder order : List.of(ChannelOrder.RGBA, ChannelOrder.SRGBA)) {
                var format = new ImageFormat(order, ChannelType.UNORM_INT8);
                Image image =
                        device.image(ImageDescriptor.of(ImageShape.IMAGE2D, format, 256, 1), bytes);
                Buffer seen = device.allocate(16 * 256);
                devices.kernel(device, source).run(image.range(), image, seen);
                assertArrayEquals(bytes, image.toByteArray());
                assertEquals(0f, seen.toFloatArray()[0]);
                assertEquals(1f, seen.toFloatArray()[4 * 255]);
            }
        }
    }

    @ParameterizedTest
    @EnumSource(ImageShape.class)
    void writesLandInTheirLevelAndThoseOutsideAreDropped(ImageShape shape) {
        boolean mipmapped = shape != ImageShape.IMAGE1D_BUFFER;
        String source =
                """
                kernel void put(write_only %s image, int level) {
                    int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0) - 1;
                    int4 used = select((int4) 0, at, (int4)(0, 1, 2, 3) < %d);
                    write_imagef(image, at%s, %s (%s) (1000 * level + dot(convert_float4(used),
                                 (float4)(1, 10, 100, 0)) + 1));
                }
                """
                        .formatted(
                                shape.keyword(),
                                shape.axes(),
                                ImageSources.lanes(shape.axes()),
                                mipmapped ? "level," : "",
                                shape.isDepth() ? "float" : "float4");
        ImageDescriptor descriptor = floats(shape).withMipLevels(mipmapped ? 3 : 1);
        for (Device device : devices.exact()) {
            Image image = device.image(descriptor);
            for (int level = mipmapped ? -1 : 0; level < (mipmapped ? 5 : 1); level++) {
                devices.kernel(device, source).run(Range.of(9, 8, 6), image, level);
            }
            for (int level = 0; level < descriptor.mipLevels(); level++) {
                checkNumbered(image, level);
            }
        }
    }

    private static void checkNumbered(Image image, int level) {
        var region = image.region(level);
        var texels = new float[region.width() * region.height() * region.depth()];
        image.read(region, texels);
        for (int i = 0; i < texels.length; i++) {
            int row = i / region.width();
            int place =
                    i % region.width()
                            + 10 * (row % region.height())
                            + 100 * (row / region.height());
            assertEquals((float) (1000 * level + place + 1), texels[i], image + " level " + level);
        }
    }

    private static ImageDescriptor floats(ImageShape shape) {
        var format =
                new ImageFormat(
                        shape.isDepth() ? ChannelOrder.DEPTH : ChannelOrder.R, ChannelType.FLOAT);
        return ImageDescriptor.of(shape, format, Arrays.copyOf(new int[] {7, 5, 3}, shape.axes()));
    }

    @ParameterizedTest
    @EnumSource(ImageShape.class)
    void queriesGiveTheDescriptor(ImageShape shape) {
        boolean mipmapped = shape != ImageShape.IMAGE1D_BUFFER;
        var queries =
                new ArrayList<>(List.of("width(i)", "channel_order(i)", "channel_data_type(i)"));
        var answers = new ArrayList<>(List.of(7, shape.isDepth() ? 0x10BD : 0x10B0, 0x10DE));
        if (shape.dimensions() >= 2) {
            queries.addAll(List.of("height(i)", "dim(i).x", "dim(i).y"));
            answers.addAll(List.of(5, 7, 5));
        }
        if (shape.dimensions() == 3) {
            queries.addAll(List.of("depth(i)", "dim(i).z", "dim(i).w"));
            answers.addAll(List.of(3, 3, 0));
        }
        if (shape.isArray()) {
            queries.add("array_size(i)");
            answers.add(shape.dimensions() == 1 ? 5 : 3);
        }
        if (mipmapped) {
            queries.add("num_mip_levels(i)");
            answers.add(2);
        }
        var source =
                new StringBuilder("kernel void ask(" + shape.keyword() + " i, global int *out) {");
        for (String query : queries) source.append("*out++ = get_image_").append(query).append(';');
        for (Device device : devices.exact()) {
            Buffer out = device.allocate(4L * answers.size());
            Image image = device.image(floats(shape).withMipLevels(mipmapped ? 2 : 1));
            devices.kernel(device, source + "}").run(Range.of(1), image, out);
            assertArrayEquals(answers.stream().mapToInt(i -> i).toArray(), out.toIntArray());
        }
    }

    @Test
    void halfTexelsAreReadAndWritten() {
        String source =
                """
                #pragma OPENCL EXTENSION cl_khr_fp16 : enable
                kernel void twice(read_only image2d_t from, write_only image2d_t to) {
                    const sampler_t linear = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
                    half4 between = read_imageh(from, linear, (float2)(1, 0.5f));
                    write_imageh(to, (int2) 0, between * read_imageh(from, (int2)(1, 0)));
                }
                """;
        var pair = ImageDescriptor.of(ImageShape.IMAGE2D, ImageFormat.R_FLOAT, 2, 1);
        for (Device device : devices.exact()) {
            Image to = device.image(pair);
            devices.kernel(device, source)
                    .run(Range.of(1), device.image(pair, new float[] {1, 3.0001f}), to);
            assertArrayEquals(new float[] {6, 0}, to.toFloatArray());
        }
    }
}
