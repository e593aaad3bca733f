package dev.quern.transform.call.rules;

import static dev.quern.transform.call.rules.Freedom.FINITE;
import static dev.quern.transform.call.rules.Freedom.UNSAFE;
import static dev.quern.transform.call.rules.Freedom.UNSIGNED_ZEROS;

import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

/** Rules for one call of pow, powr, pown or rootn. */
final class PowerRules {
    private static final int MAX_MULTIPLIED = 12;

    private final Call call;
    private final Builder b;
    private final Type type;
    private final CType real;
    private final Value x;
    private final Value y;

    /** The exponent if it is a constant, else NaN. */
    private final double n;

    PowerRules(Call call) {
        this.call = call;
        b = call.builder();
        type = call.type();
        real = call.overload().result();
        x = call.argument(0);
        y = call.argument(1);
        n = Facts.constant(y);
    }

    @Nullable Value root() {
        if (n == 0) return call.rewrote(to("NaN"), number(Double.NaN));
        if (n == 1) return call.rewrote(to("x"), x);
        if (n == -1) return call.rewrote(to("1 / x"), multiplied(-1));
        if (Math.abs(n) == 2) return squareRoot();
        if (n != 3 || !call.canApply("cbrt")) return null;
        return call.rewrote(to("cbrt(x)"), call.apply(b, "cbrt", x));
    }

    @Nullable Value power() {
        if (n == 0 || n == 1 || n == 2 || n == -1) {
            Value simple = smallPower();
            if (simple != null || !call.has(UNSAFE)) return simple;
        }
        if (Math.abs(n) == 0.5) return squareRoot();
        // Before the reciprocal, the product may overflow where the result is only subnormal.
        boolean isShort = n == Math.rint(n) && Math.abs(n) <= MAX_MULTIPLIED;
        // Without unsafe math, pow goes on to become pown, which makes the remark.
        boolean asks = isShort && (!is("pow") || call.has(UNSAFE));
        if (asks && call.permits(to("multiplications"), UNSAFE)) {
            allowInfinities();
            return multiplied((int) n);
        }
        if (!call.prefix().isEmpty()) return null;
        if (is("pown")) return isShort ? null : exponential(true);
        Value simpler = ofConstantBase();
        if (simpler != null) return simpler;
        if (is("powr")) return isShort ? null : exponential(false);
        simpler = toPown();
        return simpler != null ? simpler : toPowr();
    }

    private @Nullable Value smallPower() {
        String rewrite = to(n == 0 ? "1" : n == 1 ? "x" : n == 2 ? "x * x" : "1 / x");
        // powr is NaN for x < 0, as are powr(0, 0) and powr(inf, 0); and powr(-0, 1) is +0.
        boolean permitted;
        if (!is("powr") || (n != 0 && Facts.isUnsigned(x))) permitted = call.permits(rewrite);
        else if (n == 1) permitted = call.permits(rewrite, FINITE, UNSIGNED_ZEROS);
        else permitted = call.permits(rewrite, FINITE);
        return permitted ? multiplied((int) n) : null;
    }

    /** Squares and multiplies. */
    private Value multiplied(int exponent) {
        Value product = null;
        Value square = x;
        for (int rest = Math.abs(exponent); rest > 0; rest >>= 1) {
            if (rest % 2 == 1) product = product == null ? square : b.op(Op.FMUL, product, square);
            if (rest > 1) square = b.op(Op.FMUL, square, square);
        }
        if (product == null) return number(1);
        return exponent < 0 ? b.op(Op.FDIV, number(1), product) : product;
    }

    /** A root differs from the power at -0, and for pow at -inf. Those get a guard if need be. */
    private @Nullable Value squareRoot() {
        String name = call.prefix() + (n > 0 ? "sqrt" : "rsqrt");
        if (!call.canApply(name)) return null;
        boolean signed = !Facts.isUnsigned(x);
        // With a negative exponent, a zero gives an infinity, which finite math rules out.
        boolean guardZero = signed && !call.has(UNSIGNED_ZEROS) && !(n < 0 && call.has(FINITE));
        boolean guardInfinity = signed && is("pow") && !call.has(FINITE);
        Value root = call.apply(b, name, guardZero ? b.op(Op.FADD, x, number(0)) : x);
        if (guardInfinity) {
            Value atInfinity = b.compare(Comparison.FOEQ, x, number(Double.NEGATIVE_INFINITY));
            root = b.select(atInfinity, number(n > 0 ? Double.POSITIVE_INFINITY : 0), root);
        }
        String plain = to(name + "(x)");
        if (!guardZero && !guardInfinity) return call.rewrote(plain, root);
        if (!is("pow")) call.permits(plain, UNSIGNED_ZEROS);
        else if (n < 0) call.permits(plain, FINITE);
        else call.permits(plain, FINITE, UNSIGNED_ZEROS);
        String guarded = name + (guardZero ? "(x + 0)" : "(x)");
        return call.rewrote(to(guardInfinity ? guarded + " with a test for -inf" : guarded), root);
    }

    private @Nullable Value ofConstantBase() {
        double base = Facts.constant(x);
        // powr(1, inf) is NaN.
        if (base == 1 && is("pow")) return call.rewrote("pow(1, y) to 1", x);
        String name = base == 2 ? "exp2" : "exp10";
        if ((base != 2 && base != 10) || !call.canApply(name)) return null;
        String rewrite = call.name() + "(" + (int) base + ", y) to " + name + "(y)";
        return call.rewrote(rewrite, call.apply(b, name, y));
    }

    /** The exponent must fit an int, as 1e10 does not. */
    private @Nullable Value toPown() {
        CType ints = ScalarType.INT.withLanes(type.lanes());
        Inst conversion = Facts.exactConversion(y);
        if ((n != (int) n && conversion == null) || !call.canCall("pown", real, ints)) return null;
        Type intType = type.withElement(Type.I32);
        Value whole =
                conversion == null
                        ? Constant.of(intType, (int) n)
                        : b.resize(conversion.operand(0), intType, conversion.op() == Op.SITOFP);
        Value power = b.call(call.declare("pown", real, ints), x, whole);
        return call.rewrote("pow with a whole exponent to pown", power);
    }

    private @Nullable Value toPowr() {
        if (!Facts.isUnsigned(x) || !call.canCall("powr", real, real)) return null;
        String rewrite = "pow with a base that is not negative to powr";
        double base = Facts.constant(x);
        // pow(0, 0), pow(inf, 0) and pow(NaN, 0) are 1, and so is pow(1, NaN); powr gives NaN.
        boolean agree = (base > 0 && Double.isFinite(base)) || (n != 0 && Double.isFinite(n));
        if (!(agree ? call.permits(rewrite) : call.permits(rewrite, UNSAFE))) return null;
        Value power = b.call(call.declare("powr", real, real), x, y);
        return agree ? power : oneIfZero(y, Comparison.FOEQ, power);
    }

    /** The error grows with y log2(x). Half has too few digits to carry that product at all. */
    private @Nullable Value exponential(boolean whole) {
        if (type.bits() == 16 || !call.canApply("exp2") || !call.canApply("log2")) return null;
        String rewrite = call.name() + "(x, y) to exp2(y * log2(" + (whole ? "|x|))" : "x))");
        if (!call.permits(rewrite, UNSAFE)) return null;
        allowInfinities();
        Value logarithm = call.apply(b, "log2", whole ? b.op(Op.FABS, x) : x);
        Value exponent = whole ? b.cast(Op.SITOFP, y, type) : y;
        Value power = call.apply(b, "exp2", b.op(Op.FMUL, exponent, logarithm));
        if (!whole) return power;
        Value odd = b.compare(Comparison.NE, b.op(Op.AND, y, 1), 0);
        return oneIfZero(y, Comparison.EQ, b.select(odd, b.op(Op.COPYSIGN, power, x), power));
    }

    /** Unsafe math may lose 0^0, but series and polynomials rely on it, and it costs little. */
    private Value oneIfZero(Value exponent, Comparison equal, Value power) {
        if (power instanceof Inst inst) inst.setFlags(inst.flags() & ~Flags.NO_NANS);
        return b.select(b.compare(equal, exponent, 0), number(1), power);
    }

    /** A finite power may have infinite intermediate values, such as log2(0). */
    private void allowInfinities() {
        b.setMathFlags(call.inst().flags() & ~Flags.FINITE);
    }

    private boolean is(String name) {
        return call.baseName().equals(name);
    }

    private Constant number(double value) {
        return Constant.real(type, value);
    }

    private String to(String result) {
        String exponent = n == (int) n ? Integer.toString((int) n) : Double.toString(n);
        return call.name() + "(x, " + exponent + ") to " + result;
    }
}
