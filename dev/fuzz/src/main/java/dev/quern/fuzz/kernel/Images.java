package dev.quern.fuzz.kernel;

import dev.quern.abi.ImageShape;
import dev.quern.abi.ScalarType;
import dev.quern.cli.host.Argument;
import dev.quern.fuzz.kernel.Layout.Numeric;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Declares images and samplers, and writes their reads and writes. A coordinate is a texel's
 * centre, or for linear filtering a quarter of a texel, whose weights are exact in any hardware.
 */
final class Images {
    private static final List<ImageShape> SHAPES =
            List.of(
                    ImageShape.IMAGE2D,
                    ImageShape.IMAGE2D,
                    ImageShape.IMAGE2D,
                    ImageShape.IMAGE3D,
                    ImageShape.IMAGE1D,
                    ImageShape.IMAGE1D_BUFFER,
                    ImageShape.IMAGE1D_ARRAY,
                    ImageShape.IMAGE2D_ARRAY);

    /** A channel type, and the scalar that holds it. */
    private enum Channel {
        UNSIGNED_INT8(ScalarType.UCHAR),
        UNSIGNED_INT16(ScalarType.USHORT),
        UNSIGNED_INT32(ScalarType.UINT),
        SIGNED_INT8(ScalarType.CHAR),
        SIGNED_INT16(ScalarType.SHORT),
        SIGNED_INT32(ScalarType.INT),
        UNORM_INT8(ScalarType.UCHAR),
        UNORM_INT16(ScalarType.USHORT),
        SNORM_INT8(ScalarType.CHAR),
        SNORM_INT16(ScalarType.SHORT),
        HALF_FLOAT(ScalarType.HALF),
        FLOAT(ScalarType.FLOAT);

        private final ScalarType scalar;

        Channel(ScalarType scalar) {
            this.scalar = scalar;
        }

        boolean isNormalized() {
            return name().contains("NORM");
        }

        /** The stored number that stands for 1, if it is normalized. */
        int one() {
            return (1 << (8 * scalar.size() - (scalar.isSigned() ? 1 : 0))) - 1;
        }

        String suffix() {
            return scalar.isFloat() || isNormalized() ? "f" : scalar.isSigned() ? "i" : "ui";
        }

        /** The type of a texel as whole numbers. */
        Numeric texel() {
            if (scalar.isFloat()) return new Numeric(ScalarType.FLOAT, 4);
            boolean signed = scalar.isSigned() || isNormalized();
            return new Numeric(signed ? ScalarType.INT : ScalarType.UINT, 4);
        }
    }

    private record Image(String name, ImageShape shape, List<Integer> sizes, Channel channel) {}

    private record Sampler(String name, Argument.Sampler state) {}

    private record Source(Image image, List<Sampler> samplers) {}

    /** An image in which each work-item has the texel at {@code place}. */
    private record Target(Image image, Code place, boolean isReadable) {}

    private final Generation the;
    private final List<Source> sources = new ArrayList<>();
    private final List<Target> targets = new ArrayList<>();

    Images(Generation generation) {
        the = generation;
    }

    void declare() {
        for (int i = the.dice.between(1, 2); i > 0; i--) sources.add(source());
        for (int i = the.dice.among(0, 1, 1, 1, 2); i > 0; i--) targets.add(target());
    }

    private Source source() {
        Dice dice = the.dice;
        ImageShape shape = dice.among(SHAPES);
        boolean linear = dice.percent(25);
        var sizes = new ArrayList<Integer>();
        for (int d = 0; d < shape.axes(); d++) {
            int size = dice.among(1, 3, 8, 17, the.geometry.position(d).bound());
            if (d == 2) size = Math.min(size, 5);
            sizes.add(linear ? Integer.highestOneBit(size) : size);
        }
        Channel channel =
                dice.among(
                        linear
                                ? List.of(Channel.FLOAT, Channel.HALF_FLOAT)
                                : List.of(Channel.values()));
        Image image = pass("read_only", shape, sizes, channel);
        int count = shape == ImageShape.IMAGE1D_BUFFER ? 0 : dice.between(1, 2);
        return new Source(image, Stream.generate(() -> sampler(linear)).limit(count).toList());
    }

    private Target target() {
        Dice dice = the.dice;
        ImageShape shape = dice.among(SHAPES);
        List<Index> place =
                IntStream.range(0, shape.axes()).mapToObj(the.geometry::position).toList();
        if (shape.axes() < the.geometry.dimensions || dice.percent(30))
            place = folded(the.indices.permute(the.geometry.globalId()), shape);
        boolean readable = dice.percent(20);
        Image image =
                pass(
                        readable ? "read_write" : "write_only",
                        shape,
                        place.stream().map(Index::bound).toList(),
                        dice.among(List.of(Channel.values())));
        List<Code> parts = place.stream().map(each -> Code.fixed("(int)" + each.code())).toList();
        return new Target(image, coordinates("int", parts), readable);
    }

    /** A number as coordinates. */
    private List<Index> folded(Index number, ImageShape shape) {
        var place = new ArrayList<Index>();
        Index rest = number;
        while (place.size() < shape.axes() - 1) {
            int size = the.dice.among(8, 13, 32);
            place.add(rest.map(size, "($0 % $1)", size));
            rest = rest.map(Math.ceilDiv(rest.bound(), size), "($0 / $1)", size);
        }
        place.add(rest);
        return place;
    }

    private Image pass(String access, ImageShape shape, List<Integer> sizes, Channel channel) {
        String name = the.dice.name("image");
        String order = the.dice.among("RGBA", "RGBA", "R", "RG");
        if (channel == Channel.UNORM_INT8 && the.dice.percent(30)) order = "BGRA";
        int count = sizes.stream().reduce(order.length(), (a, b) -> a * b);
        var image =
                new Parameter.Image(
                        shape, sizes, order, channel.name(), the.data(channel.scalar, count));
        String declaration = access + " " + shape.keyword() + " " + name;
        the.everywhere.add(
                new Parameter(name, declaration, name, image, !access.equals("read_only")));
        return new Image(name, shape, sizes, channel);
    }

    private Sampler sampler(boolean linear) {
        Dice dice = the.dice;
        String name = dice.name("sampler");
        String addressing =
                dice.among(
                        "CLAMP_TO_EDGE",
                        "CLAMP_TO_EDGE",
                        "CLAMP",
                        "CLAMP",
                        "REPEAT",
                        "MIRRORED_REPEAT",
                        linear ? "CLAMP" : "NONE");
        boolean normalized = addressing.contains("REPEAT") || dice.percent(20);
        var state = new Argument.Sampler(normalized, addressing, linear);
        if (dice.percent(40)) {
            the.everywhere.add(
                    new Parameter(
                            name, "sampler_t " + name, name, new Parameter.Sampler(state), false));
        } else {
            the.definitions.add(
                    Code.statement(
                            "constant sampler_t $0 = CLK_NORMALIZED_COORDS_$1 | CLK_ADDRESS_$2 | CLK_FILTER_$3;\n",
                            name,
                            normalized ? "TRUE" : "FALSE",
                            addressing,
                            linear ? "LINEAR" : "NEAREST"));
        }
        return new Sampler(name, state);
    }

    private static Code coordinates(String scalar, List<Code> parts) {
        if (parts.size() == 1) return parts.getFirst();
        return Code.fixed(
                parts.size() == 2 ? "($02)($1)" : "($04)($1, 0)",
                scalar,
                Code.commaSeparated(parts));
    }

    Code read(Numeric type, Scope scope) {
        Source source = the.dice.among(sources);
        Image image = source.image;
        if (the.dice.percent(5)) {
            Code width = Code.of(Numeric.UINT, "(uint)get_image_width($0)", image.name);
            return the.expressions.convert(width, Numeric.UINT, type);
        }
        Code texel =
                source.samplers.isEmpty() || the.dice.percent(25)
                        ? texel(image, unsampled(image, scope))
                        : sampled(image, the.dice.among(source.samplers), scope);
        return the.expressions.convert(texel, image.channel.texel(), type);
    }

    private Code unsampled(Image image, Scope scope) {
        return coordinates(
                "int",
                image.sizes.stream()
                        .map(size -> Code.fixed("(int)$0", the.indices.below(size, scope)))
                        .toList());
    }

    private Code sampled(Image image, Sampler sampler, Scope scope) {
        Dice dice = the.dice;
        Argument.Sampler state = sampler.state;
        boolean whole = !state.normalized() && !state.linear() && dice.percent(60);
        int margin = state.addressing().equals("NONE") ? 0 : dice.among(0, 1, 3);
        var parts = new ArrayList<Code>();
        for (int size : image.sizes) {
            Code part =
                    Code.fixed(
                            "((int)$0 - $1)", the.indices.below(size + 2 * margin, scope), margin);
            if (whole) parts.add(part);
            else if (parts.size() == image.shape.dimensions())
                parts.add(Code.fixed("(float)$0", part));
            else
                parts.add(
                        Code.fixed(
                                state.normalized() ? "($0 + $1) * (1.0f / $2)" : "$0 + $1",
                                part,
                                state.linear()
                                        ? dice.among("0.0f", "0.25f", "0.5f", "0.75f")
                                        : "0.5f",
                                size));
        }
        Code place = coordinates(whole ? "int" : "float", parts);
        Code texel = texel(image, Code.fixed("$0, $1", sampler.name, place));
        return state.linear() ? Code.of(texel.sort(), "floor($0)", texel) : texel;
    }

    private static Code texel(Image image, Code where) {
        Channel channel = image.channel;
        return Code.of(
                channel.texel(),
                channel.isNormalized()
                        ? "convert_int4_rte(read_image$0($1, $2) * $3.0f)"
                        : "read_image$0($1, $2)",
                channel.suffix(),
                image.name,
                where,
                channel.isNormalized() ? channel.one() : 0);
    }

    boolean hasTargets() {
        return !targets.isEmpty();
    }

    Code write(Scope scope) {
        Target target = the.dice.among(targets);
        Image image = target.image;
        Channel channel = image.channel;
        Code value = the.expressions.of(channel.texel(), scope);
        if (channel.isNormalized()) {
            // Some values lie past each end, and saturate.
            value =
                    Code.fixed(
                            "convert_float4($0 % ($1 + 40)) * (1.0f / $1)", value, channel.one());
        }
        Code write =
                Code.statement(
                        "write_image$0($1, $2, $3);",
                        channel.suffix(),
                        image.name,
                        target.place,
                        value);
        if (!target.isReadable) return write;
        return Code.statement(
                "{\n$0atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);\n$1 texel = $2;\n$3}",
                write,
                channel.texel(),
                texel(image, target.place),
                the.variables.fold("texel", channel.texel()));
    }
}
