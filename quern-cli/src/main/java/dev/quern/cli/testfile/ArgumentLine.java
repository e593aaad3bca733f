package dev.quern.cli.testfile;

import dev.quern.abi.ImageShape;
import dev.quern.cli.data.DataException;
import dev.quern.cli.data.Numbers;
import dev.quern.cli.host.Argument;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.MemorySegment;
import java.util.Locale;

/**
 * An {@code arg_in} or {@code arg_out} line.
 *
 * @param argument what to pass; for an output, zeros of the right size
 * @param expectation what an output must hold afterwards, or null for an input
 */
record ArgumentLine(int index, Argument argument, @Nullable Expectation expectation) {
    private static final int MOST_ARGUMENTS = 4096;

    static ArgumentLine parse(String text, boolean isOutput) {
        var words = new Words(text);
        int index = argumentIndex(words);
        ArgumentLine line = new Parser(words, index, isOutput).parse();
        words.expectEnd();
        return line;
    }

    private static int argumentIndex(Words words) {
        return (int) Numbers.parseCount(words.next("an index"), MOST_ARGUMENTS);
    }

    private record Parser(Words words, int index, boolean isOutput) {
        ArgumentLine parse() {
            if (words.accept("buffer")) return buffer();
            if (words.accept("image")) return image();
            if (isOutput) throw new DataException("arg_out takes a buffer or an image");
            if (words.accept("same")) return input(new Argument.Same(argumentIndex(words)));
            if (words.accept("sampler")) return input(sampler());
            var elements = new Elements(Elements.parseType(words.next("a type")), 1);
            return input(new Argument.Value(values(elements)));
        }

        /** {@code TYPE[N] (NULL | VALUES)} */
        private ArgumentLine buffer() {
            String type = words.next("TYPE[N]");
            int open = type.indexOf('[');
            if (open < 0 || !type.endsWith("]")) {
                throw new DataException("expected TYPE[N], found '" + type + "'");
            }
            long count =
                    Numbers.parseCount(type.substring(open + 1, type.length() - 1), Long.MAX_VALUE);
            var elements = new Elements(Elements.parseType(type.substring(0, open)), count);
            if (!isOutput && words.accept("null"))
                return input(new Argument.Unbacked(elements.size()));
            return new ArgumentLine(
                    index, new Argument.Buffer(initial(elements)), expected(elements));
        }

        /** {@code TYPE VALUES}, with the image's properties anywhere after the type. */
        private ArgumentLine image() {
            var pixel = Elements.parseType(words.next("the type of a pixel"));
            ImageShape shape = shape(words.extract("image_type"));
            int width = extent(words.extract("image_width"));
            int height = extent(words.extract("image_height", "1"));
            int depth = extent(words.extract("image_depth", "1"));
            int layers = extent(words.extract("image_array_size", "1"));
            String order = words.extract("image_channel_order");
            String type = words.extract("image_channel_data_type");
            var elements = new Elements(pixel, (long) ((double) width * height * depth * layers));
            var image =
                    new Argument.Image(
                            shape, width, height, depth, layers, order, type, initial(elements));
            return new ArgumentLine(index, image, expected(elements));
        }

        private static ImageShape shape(String name) {
            for (ImageShape shape : ImageShape.values()) {
                if (shape.name().equalsIgnoreCase("image" + name)) return shape;
            }
            throw new DataException("'" + name + "' is not an image type such as 2d or 1d_array");
        }

        private static int extent(String text) {
            return (int) Numbers.parseCount(text, Elements.MOST_BYTES);
        }

        private Argument sampler() {
            boolean normalized = Words.parseFlag(words.extract("normalized_coords"));
            String addressing = words.extract("addressing_mode").toUpperCase(Locale.ROOT);
            String filter = words.extract("filter_mode");
            boolean linear = filter.equalsIgnoreCase("linear");
            if (!linear && !filter.equalsIgnoreCase("nearest")) {
                throw new DataException("filter_mode is NEAREST or LINEAR, not '" + filter + "'");
            }
            return new Argument.Sampler(normalized, addressing, linear);
        }

        private ArgumentLine input(Argument argument) {
            return new ArgumentLine(index, argument, null);
        }

        private MemorySegment initial(Elements elements) {
            return isOutput ? elements.zeros() : values(elements);
        }

        private @Nullable Expectation expected(Elements elements) {
            if (!isOutput) return null;
            return new Expectation(index, elements, values(elements), Tolerance.parse(words));
        }

        private MemorySegment values(Elements elements) {
            boolean repeat = words.accept("repeat");
            return elements.fill(words.until("tolerance"), repeat);
        }
    }
}
