package dev.quern.cli.accuracy;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;

/** Chooses a builtin's arguments: edge values, and a seeded mix of everyday and awkward ones. */
final class Sampler {
    /** The float and the double that are nearest to a multiple of pi/2. */
    private static final double[] HARDEST_ANGLES = {0x1.f37c8ap95, 0x1.6ac5b262ca1ffp849};

    private static final double[] EDGE_INTEGERS = {
        0, 1, 2, 3, 24, 127, 128, 150, 277, 1024, 1075, 2098, (1 << 24) + 1, Integer.MAX_VALUE
    };

    private final Definition definition;
    private final Precision precision;
    private final SplittableRandom random;

    Sampler(Definition definition, Precision precision, long seed) {
        this.definition = definition;
        this.precision = precision;
        this.random = new SplittableRandom(31 * seed + definition.name().hashCode());
    }

    /** Every combination of edge values. The native forms have no rules for those. */
    List<Arguments> edges() {
        if (definition.isNative()) return List.of();
        Signature signature = definition.signature();
        double[] reals = edgeReals(signature.arity);
        double[] unused = {1};
        double[] seconds = signature == Signature.TAKES_INT ? edgeIntegers() : reals;
        var calls = new ArrayList<Arguments>();
        for (double x : reals) {
            for (double y : signature.arity > 1 ? seconds : unused) {
                for (double z : signature.arity > 2 ? reals : unused) {
                    calls.add(new Arguments(precision, x, y, z));
                }
            }
        }
        return calls;
    }

    private double[] edgeReals(int arity) {
        double infinity = Double.POSITIVE_INFINITY;
        DoubleStream values = DoubleStream.of(0, precision.decode(1), 1, 3, infinity);
        values = DoubleStream.concat(values, DoubleStream.of(precision.step(infinity, -1)));
        if (arity < 3) {
            double whole = Math.scalb(1.0, precision.significantBits);
            DoubleStream more =
                    DoubleStream.of(precision.leastNormal(), 0.5, 1, 2, 2.5, whole / 2, whole)
                            .flatMap(this::withNeighbours);
            values = DoubleStream.concat(values, more);
        }
        if (arity < 2) values = DoubleStream.concat(values, DoubleStream.of(HARDEST_ANGLES));
        DoubleStream signed = values.map(precision::round).flatMap(x -> DoubleStream.of(x, -x));
        return DoubleStream.concat(signed, DoubleStream.of(Double.NaN)).distinct().toArray();
    }

    private DoubleStream withNeighbours(double x) {
        return DoubleStream.of(precision.step(x, -1), x, precision.step(x, 1));
    }

    private static double[] edgeIntegers() {
        DoubleStream signed =
                DoubleStream.of(EDGE_INTEGERS).flatMap(n -> DoubleStream.of(n, 0 - n));
        return DoubleStream.concat(signed, DoubleStream.of(Integer.MIN_VALUE)).distinct().toArray();
    }

    List<Arguments> sample(int count) {
        var calls = new ArrayList<Arguments>(count);
        for (int i = 0; i < count; i++) {
            if (definition.isNative()) calls.add(everyday());
            else calls.add(random.nextBoolean() ? independent() : related());
        }
        return calls;
    }

    /** The ranges over which the native forms are measured. */
    private Arguments everyday() {
        double positive = Math.pow(2, within(20));
        return switch (definition.baseName()) {
            case "sin", "cos" -> call(within(2 * Math.PI), 1, 1);
            case "tan" -> call(within(1.5), 1, 1);
            case "exp", "exp2", "exp10" -> call(within(16), 1, 1);
            case "powr" -> call(positive, within(2), 1);
            default -> call(positive, Math.pow(2, within(20)), 1);
        };
    }

    private Arguments independent() {
        boolean integer = definition.signature() == Signature.TAKES_INT;
        return call(real(), integer ? within(Math.pow(2, random.nextDouble(12))) : real(), real());
    }

    /** Arguments that are hard because of how they stand to each other. */
    private Arguments related() {
        double x = real();
        double y = real();
        return switch (definition.baseName()) {
            case "pow", "powr", "pown" -> {
                // The result is finite, but may be as large or small as can be.
                double base = precision.round(random.nextBoolean() ? random.nextDouble(0.5, 2) : x);
                double logarithm = within(1.1 * precision.maxExponent) * Math.log(2);
                double exponent = logarithm / Math.log(Math.abs(base));
                yield call(base, base < 0 ? Math.rint(exponent) : exponent, 1);
            }
            case "fma" -> related(x, y);
            case "atan2", "atan2pi", "hypot" -> call(x, x * within(3), 1);
            case "fmod", "remainder", "remquo" ->
                    call(near(y * wholeBelow(precision.significantBits + 4) / 2), y, 1);
            default -> independent();
        };
    }

    /** An addend that cancels the product, or is small enough only to decide a tie. */
    private Arguments related(double x, double y) {
        if (random.nextBoolean()) return call(x, y, near(-x * y));
        int halfBits = precision.significantBits / 2 + 2;
        double a = Math.scalb(wholeBelow(halfBits), Math.getExponent(x) - halfBits);
        double b = Math.scalb(wholeBelow(halfBits), Math.getExponent(y) - halfBits);
        return call(a, b, Math.scalb(a * b * within(2), -random.nextInt(3 * precision.bits)));
    }

    private Arguments call(double x, double y, double z) {
        Signature signature = definition.signature();
        double second = signature == Signature.TAKES_INT ? (int) y : precision.round(y);
        return new Arguments(
                precision,
                precision.round(x),
                signature.arity > 1 ? second : 1,
                signature.arity > 2 ? precision.round(z) : 1);
    }

    private double real() {
        double sign = random.nextBoolean() ? 1 : -1;
        return switch (random.nextInt(8)) {
            case 0, 1 -> precision.decode(random.nextLong());
            case 2, 3 -> within(Math.scalb(1.0, random.nextInt(4)));
            case 4 -> within(Math.scalb(1.1 * precision.maxExponent, -random.nextInt(6)));
            case 5 -> sign * Math.pow(2, within(precision.significantBits + 4));
            case 6 -> sign * near(wholeBelow(random.nextInt(1, 8)) / 2);
            default -> sign * near(wholeBelow(precision.significantBits) * Math.PI / 2);
        };
    }

    private double within(double reach) {
        return random.nextDouble(-reach, reach);
    }

    /** A positive whole number, as likely to be short as long. */
    private double wholeBelow(int bits) {
        return Math.floor(Math.pow(2, random.nextDouble(bits)));
    }

    /** The nearest number to a value, or one at any distance up to its size. */
    private double near(double value) {
        if (random.nextInt(3) == 0) return precision.round(value);
        return precision.step(value, (long) within(wholeBelow(precision.significantBits - 1)));
    }
}
