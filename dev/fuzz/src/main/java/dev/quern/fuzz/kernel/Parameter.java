package dev.quern.fuzz.kernel;

import dev.quern.abi.ImageShape;
import dev.quern.abi.ScalarType;
import dev.quern.cli.data.Numbers;
import dev.quern.cli.host.Argument;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A kernel parameter and what it is given.
 *
 * @param memory the name of its data, which two parameters share if they are one buffer
 */
record Parameter(String name, String declaration, String memory, Given given, boolean isOutput) {
    /** An argument, in the forms that a host and a test file take. */
    sealed interface Given {
        Argument argument();

        /** What follows the index in its {@code arg_in} line. */
        String description();
    }

    /** An argument that can be read back. */
    sealed interface Held extends Given {
        Data data();

        /** What follows the index in a test file's line that gives it these numbers. */
        String holding(String numbers);

        @Override
        default String description() {
            return holding("repeat " + data().listed());
        }
    }

    /** {@code count} scalars that cycle through {@code values}. */
    record Data(ScalarType scalar, int count, List<Long> values) {
        int size() {
            return count * scalar.size();
        }

        MemorySegment bytes() {
            MemorySegment bytes = MemorySegment.ofArray(new byte[size()]);
            for (int i = 0; i < count; i++) {
                long value = values.get(i % values.size());
                long bits = scalar.isFloat() ? Numbers.fromDouble((double) value, scalar) : value;
                Numbers.write(bytes, (long) i * scalar.size(), scalar, bits);
            }
            return bytes;
        }

        /** The numbers in memory of this size, as a test file spells them. -0 reads as 0. */
        List<String> read(MemorySegment bytes) {
            return IntStream.range(0, count)
                    .mapToLong(i -> Numbers.read(bytes, (long) i * scalar.size(), scalar))
                    .map(bits -> scalar.isFloat() && Numbers.toDouble(bits, scalar) == 0 ? 0 : bits)
                    .mapToObj(bits -> Numbers.format(bits, scalar))
                    .toList();
        }

        private String listed() {
            return values.stream()
                    .limit(count)
                    .map(value -> spell(scalar, value))
                    .collect(Collectors.joining(" "));
        }
    }

    record Value(Data data) implements Given {
        @Override
        public Argument argument() {
            return new Argument.Value(data.bytes());
        }

        @Override
        public String description() {
            return new Layout.Numeric(data.scalar, data.count) + " " + data.listed();
        }
    }

    record Local(int size) implements Given {
        @Override
        public Argument argument() {
            return new Argument.Unbacked(size);
        }

        @Override
        public String description() {
            return "buffer uchar[" + size + "] NULL";
        }
    }

    record Buffer(Data data) implements Held {
        @Override
        public Argument argument() {
            return new Argument.Buffer(data.bytes());
        }

        @Override
        public String holding(String numbers) {
            return "buffer " + data.scalar.keyword() + "[" + data.count + "] " + numbers;
        }
    }

    /**
     * An image. {@code sizes} has one for each coordinate, and each letter of the order is a
     * channel.
     */
    record Image(ImageShape shape, List<Integer> sizes, String order, String channelType, Data data)
            implements Held {
        private int size(int dimension) {
            return dimension < shape.dimensions() ? sizes.get(dimension) : 1;
        }

        private int layers() {
            return shape.isArray() ? sizes.getLast() : 1;
        }

        @Override
        public Argument argument() {
            return new Argument.Image(
                    shape, size(0), size(1), size(2), layers(), order, channelType, data.bytes());
        }

        @Override
        public String holding(String numbers) {
            return "image %s %s image_type %s image_width %d image_height %d image_depth %d image_array_size %d image_channel_order %s image_channel_data_type %s"
                    .formatted(
                            new Layout.Numeric(data.scalar, order.length()),
                            numbers,
                            shape.name().substring("IMAGE".length()).toLowerCase(Locale.ROOT),
                            size(0),
                            size(1),
                            size(2),
                            layers(),
                            order,
                            channelType);
        }
    }

    record Sampler(Argument.Sampler argument) implements Given {
        @Override
        public String description() {
            return "sampler normalized_coords %d addressing_mode %s filter_mode %s"
                    .formatted(
                            argument.normalized() ? 1 : 0,
                            argument.addressing(),
                            argument.linear() ? "LINEAR" : "NEAREST");
        }
    }

    /** The low bits of a value as a number of that type. */
    static String spell(ScalarType type, long value) {
        int spare = 64 - 8 * type.size();
        return type.isSigned() || type.isFloat()
                ? Long.toString(value << spare >> spare)
                : Long.toUnsignedString(value << spare >>> spare);
    }
}
