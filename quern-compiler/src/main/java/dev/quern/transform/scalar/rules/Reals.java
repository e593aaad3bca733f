package dev.quern.transform.scalar.rules;

import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

/** Questions about float values. A vector qualifies if all its lanes are the same constant. */
public final class Reals {
    private static final double MIN_NORMAL_HALF = 0x1p-14;

    private Reals() {}

    /** Whether the value is exactly this constant. The two zeros differ. */
    public static boolean is(Value value, double number) {
        Constant.Scalar scalar = Constant.splatOf(value);
        return scalar != null && Double.compare(scalar.real(), number) == 0;
    }

    public static boolean isZero(Value value) {
        return is(value, 0.0) || is(value, -0.0);
    }

    public static boolean isPowerOfTwo(double number) {
        return Math.abs(number) == Math.scalb(1.0, Math.getExponent(number));
    }

    /** Whether the number, rounded to the type, is finite and neither zero nor subnormal. */
    public static boolean isNormal(Type type, double number) {
        double rounded = Math.abs(((Constant.Scalar) Constant.real(type.element(), number)).real());
        double least =
                switch (type.bits()) {
                    case 16 -> MIN_NORMAL_HALF;
                    case 32 -> Float.MIN_NORMAL;
                    default -> Double.MIN_NORMAL;
                };
        return rounded >= least && Double.isFinite(rounded);
    }

    /** Whether rounding the value to a whole number would leave it as it is. */
    static boolean isWhole(Value value) {
        return value instanceof Inst inst
                && switch (inst.op()) {
                    case SITOFP, UITOFP, FLOOR, CEIL, FTRUNC, RINT -> true;
                    default -> false;
                };
    }
}
