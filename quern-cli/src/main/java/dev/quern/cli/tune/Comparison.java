package dev.quern.cli.tune;

import dev.quern.abi.ScalarType;
import dev.quern.cli.data.BufferData;
import dev.quern.cli.data.LayoutMembers;
import dev.quern.cli.data.Numbers;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.SplittableRandom;

/**
 * Compares results. Integers must be equal, and padding does not count. A float may be off by a
 * fraction of the expected value, or of a typical one in its buffer if that is larger: a sum that
 * cancels has the rounding errors of its terms.
 */
public final class Comparison {
    private static final int SAMPLES = 1024;

    /** Values from here up are taken for markers, such as FLT_MAX for "no path". */
    private static final double MARKER = 1e30;

    private record Scalar(ScalarType type, long offset) {}

    private final @Nullable Double tolerance;

    /** With a null tolerance, each type has its own. */
    public Comparison(@Nullable Double tolerance) {
        this.tolerance = tolerance;
    }

    private double tolerance(ScalarType type) {
        if (tolerance != null) return tolerance;
        return switch (type) {
            case HALF -> 1e-2;
            case FLOAT -> 1e-4;
            default -> 1e-10;
        };
    }

    /** The rule, in words. */
    public String describe() {
        if (tolerance == null) return "integers exactly, floats to 1e-4 (half 1e-2, double 1e-10)";
        return tolerance == 0 ? "exactly" : "integers exactly, floats to " + tolerance;
    }

    /** A difference in words, or null if there is none. */
    public @Nullable String difference(String name, BufferData actual, BufferData expected) {
        if (actual.bytes().mismatch(expected.bytes()) < 0) return null;
        if (actual.length() != expected.length())
            return "%s has %s elements, not %s".formatted(name, actual.length(), expected.length());
        var scalars = new ArrayList<Scalar>();
        LayoutMembers.forEachScalar(
                expected.element(), 0, (type, offset) -> scalars.add(new Scalar(type, offset)));
        for (Scalar scalar : scalars) {
            ScalarType type = scalar.type();
            double typical = type.isFloat() ? typical(expected, scalar) : 0;
            for (long i = 0, length = expected.length(); i < length; i++) {
                long x = read(actual, i, scalar);
                long y = read(expected, i, scalar);
                if (x == y || (type.isFloat() && isClose(x, y, type, typical))) continue;
                return "%s[%s] %s %s, not %s"
                        .formatted(
                                name,
                                i,
                                scalars.size() == 1 ? "is" : "holds",
                                Numbers.format(x, type),
                                Numbers.format(y, type));
            }
        }
        return null;
    }

    private boolean isClose(long actual, long expected, ScalarType type, double typical) {
        double x = Numbers.toDouble(actual, type);
        double y = Numbers.toDouble(expected, type);
        if (!Double.isFinite(x) || !Double.isFinite(y)) return Double.compare(x, y) == 0;
        return Math.abs(x - y) <= tolerance(type) * Math.max(Math.abs(y), typical);
    }

    /** The lower quartile of the sizes, so that large values do not hide errors in the rest. */
    private static double typical(BufferData data, Scalar scalar) {
        double[] sizes =
                new SplittableRandom(1)
                        .longs(SAMPLES, 0, data.length())
                        .mapToDouble(i ->
                                Math.abs(Numbers.toDouble(read(data, i, scalar), scalar.type())))
                        .filter(size -> size > 0 && size < MARKER)
                        .sorted()
                        .toArray();
        return sizes.length == 0 ? 0 : sizes[sizes.length / 4];
    }

    private static long read(BufferData data, long index, Scalar scalar) {
        return Numbers.read(
                data.bytes(), index * data.element().size() + scalar.offset(), scalar.type());
    }
}
