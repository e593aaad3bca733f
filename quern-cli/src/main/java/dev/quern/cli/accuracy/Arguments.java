package dev.quern.cli.accuracy;

import java.util.ArrayList;
import java.util.List;

/** The arguments of one call. An integer argument is {@code y}; those not taken are 1. */
public record Arguments(Precision precision, double x, double y, double z) {
    static Arguments of(Precision precision, double x) {
        return new Arguments(precision, x, 1, 1);
    }

    Wide wideX() {
        return Wide.of(x);
    }

    Wide wideY() {
        return Wide.of(y);
    }

    boolean isYOdd() {
        return Math.abs(y % 2) == 1;
    }

    /** Whether one is zero, infinite or NaN, where the specification prescribes the result. */
    boolean hasSpecialValue() {
        return isSpecial(x) || isSpecial(y) || isSpecial(z);
    }

    /** The other ways to read these, with some subnormal ones taken for a zero of either sign. */
    List<Arguments> flushings() {
        var all = new ArrayList<Arguments>();
        for (double first : readings(x)) {
            for (double second : readings(y)) {
                for (double third : readings(z))
                    all.add(new Arguments(precision, first, second, third));
            }
        }
        return all.subList(1, all.size());
    }

    private double[] readings(double value) {
        boolean isSubnormal = value != 0 && Math.abs(value) < precision.leastNormal();
        return isSubnormal ? new double[] {value, 0.0, -0.0} : new double[] {value};
    }

    private static boolean isSpecial(double value) {
        return value == 0 || !Double.isFinite(value);
    }
}
