package dev.quern.devices.image;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.abi.Addressing;
import dev.quern.abi.ChannelOrder;
import dev.quern.abi.ChannelType;
import dev.quern.abi.Filter;
import dev.quern.abi.ImageDescriptor;
import dev.quern.abi.ImageFormat;
import dev.quern.abi.ImageShape;
import dev.quern.abi.SamplerState;
import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Image;
import dev.quern.runtime.Range;
import dev.quern.runtime.Sampler;
import dev.quern.testing.Lavapipe;
import dev.quern.testing.Prerequisites;

import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Random;

/** Reads of every shape, format, sampler and kind of coordinate, against {@link ModelImage}. */
@Lavapipe.Tested
class ImageReadTest {
    private static final int READS = 48;
    private static Devices devices;

    enum Form {
        UNSAMPLED("convert_int4(at)%1$s"),
        WHOLE("sampler, convert_int4(at)%1$s"),
        /** The cpu device turns these back into integer coordinates where it may. */
        FROM_INTEGERS("sampler, convert_float4(convert_int4(at))%1$s"),
        SAMPLED("sampler, at%1$s"),
        LEVEL("sampler, at%1$s, more.w"),
        GRADIENTS("sampler, at%1$s, more%2$s, more.yzxw%2$s");

        final String arguments;

        Form(String arguments) {
            this.arguments = arguments;
        }
    }

    record Case(ImageShape shape, ImageFormat format, Form form, SamplerState sampler, long seed) {}

    @BeforeContainer
    static void open() {
        devices = new Devices();
    }

    @AfterContainer
    static void close() {
        devices.close();
    }

    @Provide
    Arbitrary<Case> cases() {
        Arbitrary<SamplerState> samplers =
                Combinators.combine(
                                Arbitraries.of(false, true),
                                Arbitraries.of(Addressing.class),
                                Arbitraries.of(Filter.class),
                                Arbitraries.of(Filter.class))
                        .as(SamplerState::new);
        return Arbitraries.of(ImageShape.class)
                .flatMap(shape ->
                        Combinators.combine(
                                        Arbitraries.just(shape),
                                        Arbitraries.of(ImageSources.formatsOf(shape)),
                                        shape == ImageShape.IMAGE1D_BUFFER
                                                ? Arbitraries.just(Form.UNSAMPLED)
                                                : Arbitraries.of(Form.class),
                                        samplers,
                                        Arbitraries.longs())
                                .as(Case::new))
                .withoutEdgeCases();
    }

    @Property(tries = 1000, seed = "4", shrinking = ShrinkingMode.OFF)
    void debugAgreesWithTheModel(@ForAll("cases") Case test) {
        check(devices.debug, test);
    }

    /** Each case is a new variant to compile, so there are fewer. */
    @Property(tries = 60, seed = "5", shrinking = ShrinkingMode.OFF)
    void cpuAgreesWithTheModel(@ForAll("cases") Case test) {
        check(devices.cpu, test);
    }

    @Property(tries = 25, seed = "6", shrinking = ShrinkingMode.OFF)
    void vulkanInSoftwareAgreesWithTheModel(@ForAll("cases") Case test) {
        check(devices.vulkan("software"), test);
    }

    /**
     * OpenCL fixes the precision only of nearest, unnormalized, clamping samplers. Any other read
     * must lie among the model's results for coordinates a little to either side.
     */
    @Example
    void vulkanImagesAgreeWithinTheSpecificationsTolerance() {
        var random = new Random(7);
        for (int trial = 0; trial < (Prerequisites.FULL ? 1500 : 100); trial++) {
            ImageShape shape =
                    pick(
                            random,
                            ImageShape.IMAGE1D,
                            ImageShape.IMAGE1D_BUFFER,
                            ImageShape.IMAGE1D_ARRAY,
                            ImageShape.IMAGE2D,
                            ImageShape.IMAGE2D_ARRAY,
                            ImageShape.IMAGE3D);
            var format =
                    new ImageFormat(
                            pick(random, ChannelOrder.R, ChannelOrder.RG, ChannelOrder.RGBA),
                            pick(random, ChannelType.values()));
            if (random.nextInt(8) == 0)
                format =
                        new ImageFormat(
                                pick(
                                        random,
                                        ChannelOrder.BGRA,
                                        ChannelOrder.SRGBA,
                                        ChannelOrder.SBGRA),
                                ChannelType.UNORM_INT8);
            Form form =
                    shape == ImageShape.IMAGE1D_BUFFER
                            ? Form.UNSAMPLED
                            : pick(
                                    random,
                                    Form.UNSAMPLED,
                                    Form.WHOLE,
                                    Form.SAMPLED,
                                    Form.SAMPLED,
                                    Form.SAMPLED);
            boolean normalized = form == Form.SAMPLED && random.nextBoolean();
            boolean linear =
                    form == Form.SAMPLED && !format.type().isInteger() && random.nextBoolean();
            Addressing addressing = Addressing.values()[random.nextInt(1, normalized ? 5 : 3)];
            var sampler =
                    new SamplerState(
                            normalized, addressing, linear ? Filter.LINEAR : Filter.NEAREST);
            checkLoosely(new Case(shape, format, form, sampler, random.nextLong()));
        }
    }

    @Example
    void linearReadsAtTheCentresOfTexelsTakeInNoOthers() {
        String source =
                """
                constant sampler_t linear = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
                kernel void k(read_only image3d_t image, global float *out) {
                    float x = get_global_id(0) + 0.5f;
                    out[get_global_id(0)] = read_imagef(image, linear, (float4)(x, .5f, .5f, 0)).x;
                }
                """;
        var texels = new float[86];
        for (int i = 0; i < texels.length; i++) texels[i] = i % 2 == 0 ? 1e20f : 1;
        var descriptor =
                ImageDescriptor.of(ImageShape.IMAGE3D, ImageFormat.R_FLOAT, texels.length, 1, 1);
        for (Device device : List.of(devices.cpu, devices.vulkan("vulkan"))) {
            Buffer out = device.allocate(4L * texels.length);
            devices.kernel(device, source)
                    .run(Range.of(texels.length), device.image(descriptor, texels), out);
            assertArrayEquals(texels, out.toFloatArray());
        }
    }

    @SafeVarargs
    private static <T> T pick(Random random, T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private static void checkLoosely(Case test) {
        var random = new Random(test.seed);
        ImageDescriptor descriptor = ImageSources.anySize(test.shape, test.format, false, random);
        ModelImage model = ModelImage.random(descriptor, random);
        boolean isLinear = test.sampler.filter() == Filter.LINEAR;
        boolean isExact = !isLinear && !test.sampler.normalized();
        var places = new float[4 * READS];
        for (int i = 0; i < places.length; i++) {
            places[i] = coordinate(test, i % 4, random);
            if (!isExact) places[i] %= 16;
            // Without a sampler, a read outside the image is undefined.
            if (test.form == Form.UNSAMPLED && i % 4 < 3)
                places[i] = (float) random.nextInt(descriptor.extent(i % 4, 0));
        }
        int[] results = run(devices.vulkan("vulkan"), test, model, places, places);
        ChannelType type = test.format.type();
        double slack = type.isInteger() ? 0 : 4e-6;
        if (test.format.order().spelling().startsWith("s")) slack = 0.005;
        if (isLinear) slack += type.size() == 1 ? 0.012 : 0.002;
        for (int i = 0; i < 4 * READS; i++) {
            float[] at = Arrays.copyOfRange(places, i / 4 * 4, i / 4 * 4 + 4);
            var range = new DoubleSummaryStatistics();
            for (int corner = 0; corner < 27; corner++) {
                float[] near = at.clone();
                for (int axis = 0, rest = corner;
                        !isExact && axis < test.shape.dimensions();
                        axis++, rest /= 3) {
                    float texel = test.sampler.normalized() ? 1f / descriptor.extent(axis, 0) : 1;
                    near[axis] += (float) (rest % 3 - 1) * texel / 128;
                }
                range.accept(expect(test, model, near, at)[i % 4]);
            }
            double found = value(test.format, results[i]);
            assertTrue(
                    found >= range.getMin() - slack && found <= range.getMax() + slack,
                    "%s, %s at %s: channel %s is %s, not %s to %s"
                            .formatted(
                                    descriptor,
                                    test,
                                    Arrays.toString(at),
                                    i % 4,
                                    found,
                                    range.getMin(),
                                    range.getMax()));
        }
    }

    @Example
    void everyFormatHasItsColoursAndItsBorder() {
        var sampler = new SamplerState(false, Addressing.CLAMP, Filter.NEAREST);
        for (ImageShape shape : List.of(ImageShape.IMAGE2D, ImageShape.IMAGE2D_DEPTH)) {
            for (ImageFormat format : ImageSources.formatsOf(shape)) {
                var test = new Case(shape, format, Form.SAMPLED, sampler, 1);
                for (Device device : devices.exact()) check(device, test);
            }
        }
    }

    @Example
    void everySamplerWorksIn2d() {
        for (int bits = 0x10; bits < 0x30; bits++) {
            if (!SamplerState.isValid(bits)) continue;
            for (Form form : List.of(Form.SAMPLED, Form.FROM_INTEGERS)) {
                SamplerState sampler = SamplerState.ofBits(bits);
                var test = new Case(ImageShape.IMAGE2D, ImageFormat.R_FLOAT, form, sampler, bits);
                for (Device device : devices.exact()) check(device, test);
            }
        }
    }

    private static void check(Device device, Case test) {
        var random = new Random(test.seed);
        ImageDescriptor descriptor = ImageSources.anySize(test.shape, test.format, true, random);
        ModelImage model = ModelImage.random(descriptor, random);
        var places = new float[4 * READS];
        var extras = new float[4 * READS];
        for (int i = 0; i < places.length; i++) {
            places[i] = coordinate(test, i % 4, random);
            extras[i] = i % 4 == 3 ? random.nextInt(-4, 20) / 4f : gradient(test, random);
        }
        int[] results = run(device, test, model, places, extras);
        for (int i = 0; i < READS; i++) {
            float[] at = Arrays.copyOfRange(places, 4 * i, 4 * i + 4);
            double[] expected =
                    expect(test, model, at, Arrays.copyOfRange(extras, 4 * i, 4 * i + 4));
            for (int c = 0; c < (test.shape.isDepth() ? 1 : 4); c++) {
                assertEquals(
                        expected[c],
                        value(test.format, results[4 * i + c]),
                        test.format.type().isInteger() ? 0 : 4e-6,
                        () -> device + ", " + descriptor + ", " + test + Arrays.toString(at));
            }
        }
    }

    private static int[] run(
            Device device, Case test, ModelImage model, float[] places, float[] extras) {
        String source =
                """
                kernel void probe(read_only %s image, sampler_t sampler, global float4 *places,
                                  global float4 *extras, global %s4 *out) {
                    size_t i = get_global_id(0);
                    float4 at = places[i], more = extras[i];
                    out[i] = read_image%s(image, %s);
                }
                """
                        .formatted(
                                test.shape.keyword(),
                                test.format.type().sampledType().keyword(),
                                ImageSources.suffix(test.format),
                                test.form.arguments.formatted(
                                        ImageSources.lanes(test.shape.axes()),
                                        ImageSources.lanes(test.shape.dimensions())));
        try (Image image = device.image(model.descriptor, model.bytes.array());
                Buffer at = device.buffer(places);
                Buffer more = device.buffer(extras);
                Buffer out = device.allocate(16 * READS)) {
            devices.kernel(device, source)
                    .run(Range.of(READS), image, new Sampler(test.sampler), at, more, out);
            return out.toIntArray();
        }
    }

    /** Mostly near the image, often on a texel's edge or centre, and sometimes extreme. */
    private static float coordinate(Case test, int axis, Random random) {
        boolean whole = test.form.compareTo(Form.SAMPLED) < 0;
        boolean unit = test.sampler.normalized() && !whole && axis < test.shape.dimensions();
        float reach = unit ? 1.25f : 10;
        return switch (random.nextInt(12)) {
            case 0 -> random.nextBoolean() ? -1e-20f : -0f;
            case 1 -> random.nextFloat(-1e7f, 1e7f);
            case 2, 3 -> random.nextFloat(-3 * reach, 3 * reach);
            case 4, 5, 6 -> random.nextInt(-4, 20) / (unit ? 16f : 2f);
            default -> random.nextFloat(0, reach / 2);
        };
    }

    private static float gradient(Case test, Random random) {
        return random.nextFloat(-4, 4) / (test.sampler.normalized() ? 6 : 1);
    }

    private static double[] expect(Case test, ModelImage model, float[] at, float[] more) {
        int[] whole = {(int) at[0], (int) at[1], (int) at[2]};
        float[] rounded = {(float) whole[0], (float) whole[1], (float) whole[2]};
        return switch (test.form) {
            case UNSAMPLED -> model.load(Addressing.NONE, whole);
            case WHOLE -> model.load(test.sampler.addressing(), whole);
            case FROM_INTEGERS -> model.sample(test.sampler, rounded, 0);
            case SAMPLED -> model.sample(test.sampler, at, 0);
            case LEVEL -> model.sample(test.sampler, at, more[3]);
            case GRADIENTS -> model.sample(test.sampler, at, level(test, model.descriptor, more));
        };
    }

    private static double level(Case test, ImageDescriptor image, float[] gradient) {
        double alongRow = 0;
        double alongColumn = 0;
        for (int axis = 0; axis < test.shape.dimensions(); axis++) {
            double scale = test.sampler.normalized() ? image.extent(axis, 0) : 1;
            alongRow = Math.hypot(alongRow, gradient[axis] * scale);
            alongColumn = Math.hypot(alongColumn, gradient[(axis + 1) % 3] * scale);
        }
        return Math.log(Math.max(alongRow, alongColumn)) / Math.log(2);
    }

    private static double value(ImageFormat format, int bits) {
        return switch (format.type().sampledType()) {
            case INT -> bits;
            case UINT -> (double) Integer.toUnsignedLong(bits);
            default -> Float.intBitsToFloat(bits);
        };
    }
}
