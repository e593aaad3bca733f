package dev.quern.ir.text;

import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.ir.syntax.LlvmType;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Arithmetic on integers of one width past 64 bits. clang's {@code long long} has 128, and LLVM's
 * closed forms for loop sums use 65. A number is a list of {@code i32} limbs, lowest first, whose
 * spare bits at the top are zero.
 */
final class WideIntegers {
    static final int MAX_BITS = 1024;
    private static final int LIMB = Integer.SIZE;
    private static final Constant ZERO = Constant.i32(0);

    private final Builder b;
    private final int bits;
    private final int count;
    private final int spare;

    WideIntegers(Builder b, int bits) {
        this.b = b;
        this.bits = bits;
        count = Math.ceilDiv(bits, LIMB);
        spare = count * LIMB - bits;
    }

    static boolean isWide(LlvmType type) {
        return type instanceof LlvmType.Int(int bits) && bits > Long.SIZE;
    }

    private Value widen(Value limb) {
        return b.cast(Op.ZEXT, limb, Type.I64);
    }

    private Value join(Value high, Value low) {
        return b.or(b.op(Op.SHL, widen(high), LIMB), widen(low));
    }

    /** The two limbs of an {@code i64}. */
    List<Value> split(Value value) {
        return List.of(
                b.cast(Op.TRUNC, value, Type.I32),
                b.cast(Op.TRUNC, b.op(Op.LSHR, value, LIMB), Type.I32));
    }

    /** The low bits, as an integer of at most 64. */
    Value low(List<Value> x, Type type) {
        return b.cast(
                Op.TRUNC, type.bits() <= LIMB ? x.getFirst() : join(x.get(1), x.get(0)), type);
    }

    private List<Value> masked(List<Value> limbs) {
        var result = new ArrayList<>(limbs);
        if (spare != 0) result.set(count - 1, b.op(Op.AND, limbs.getLast(), -1 >>> spare));
        return result;
    }

    /** The limbs with copies of the sign in the spare bits. */
    List<Value> signExtended(List<Value> x) {
        var result = new ArrayList<>(x);
        if (spare != 0)
            result.set(count - 1, b.op(Op.ASHR, b.op(Op.SHL, x.getLast(), spare), spare));
        return result;
    }

    /** Cuts or extends full limbs to this width. */
    List<Value> extend(List<Value> limbs, boolean signed) {
        var result = new ArrayList<>(limbs.subList(0, Math.min(count, limbs.size())));
        Value fill = signed ? b.op(Op.ASHR, limbs.getLast(), LIMB - 1) : ZERO;
        while (result.size() < count) result.add(fill);
        return masked(result);
    }

    private List<Value> zero() {
        return Collections.nCopies(count, ZERO);
    }

    List<Value> select(Value condition, List<Value> then, List<Value> otherwise) {
        var result = new ArrayList<Value>();
        for (int i = 0; i < count; i++)
            result.add(b.select(condition, then.get(i), otherwise.get(i)));
        return result;
    }

    List<Value> bitwise(Op op, List<Value> x, List<Value> y) {
        var result = new ArrayList<Value>();
        for (int i = 0; i < count; i++) result.add(b.op(op, x.get(i), y.get(i)));
        return result;
    }

    /** Adds or subtracts. A borrow is a carry of -1. */
    List<Value> sum(Op op, List<Value> x, List<Value> y) {
        var result = new ArrayList<Value>();
        Value carry = Constant.i64(0);
        for (int i = 0; i < count; i++) {
            Value total = b.add(b.op(op, widen(x.get(i)), widen(y.get(i))), carry);
            result.add(b.cast(Op.TRUNC, total, Type.I32));
            carry = b.op(Op.ASHR, total, LIMB);
        }
        return masked(result);
    }

    List<Value> product(List<Value> x, List<Value> y) {
        var result = new ArrayList<>(zero());
        for (int i = 0; i < count; i++) {
            Value carry = Constant.i64(0);
            for (int j = 0; i + j < count; j++) {
                Value partial = b.mul(widen(x.get(i)), widen(y.get(j)));
                Value total = b.add(b.add(partial, widen(result.get(i + j))), carry);
                result.set(i + j, b.cast(Op.TRUNC, total, Type.I32));
                carry = b.op(Op.LSHR, total, LIMB);
            }
        }
        return masked(result);
    }

    /** Moves whole limbs by each bit of the count in turn, and then the bits within limbs. */
    List<Value> shift(Op op, List<Value> x, Value amount) {
        List<Value> limbs = op == Op.ASHR ? signExtended(x) : x;
        Value fill = op == Op.ASHR ? b.op(Op.ASHR, limbs.getLast(), LIMB - 1) : ZERO;
        int direction = op == Op.SHL ? -1 : 1;
        for (int step = 1; step < count; step *= 2) {
            Value moves = b.compare(Comparison.NE, b.op(Op.AND, amount, (long) step * LIMB), 0);
            limbs = select(moves, moved(limbs, direction * step, fill), limbs);
        }
        List<Value> neighbours = moved(limbs, direction, fill);
        Value within = widen(b.op(Op.AND, amount, LIMB - 1));
        var result = new ArrayList<Value>();
        for (int i = 0; i < count; i++) {
            Value pair =
                    op == Op.SHL
                            ? join(limbs.get(i), neighbours.get(i))
                            : join(neighbours.get(i), limbs.get(i));
            Value shifted = b.op(op == Op.SHL ? Op.SHL : Op.LSHR, pair, within);
            if (op == Op.SHL) shifted = b.op(Op.LSHR, shifted, LIMB);
            result.add(b.cast(Op.TRUNC, shifted, Type.I32));
        }
        return masked(result);
    }

    private List<Value> moved(List<Value> limbs, int distance, Value fill) {
        var result = new ArrayList<Value>();
        for (int i = distance; i < count + distance; i++)
            result.add(i >= 0 && i < count ? limbs.get(i) : fill);
        return result;
    }

    /** The highest limb that differs decides. */
    Value compare(Comparison relation, List<Value> left, List<Value> right) {
        Comparison unsigned = relation.unsigned();
        List<Value> x = relation.isSigned() ? signExtended(left) : left;
        List<Value> y = relation.isSigned() ? signExtended(right) : right;
        Value holds = b.compare(unsigned, x.getFirst(), y.getFirst());
        for (int i = 1; i < count; i++) {
            Value here = b.compare(i == count - 1 ? relation : unsigned, x.get(i), y.get(i));
            holds = b.select(b.compare(Comparison.EQ, x.get(i), y.get(i)), holds, here);
        }
        return holds;
    }

    private Value isNegative(List<Value> x, boolean signed) {
        return signed ? b.compare(Comparison.SLT, signExtended(x).getLast(), 0) : Constant.FALSE;
    }

    private List<Value> negatedIf(Value condition, List<Value> x) {
        return condition.equals(Constant.FALSE) ? x : select(condition, sum(Op.SUB, zero(), x), x);
    }

    List<Value> magnitude(List<Value> x) {
        return negatedIf(isNegative(x, true), x);
    }

    List<Value> divide(Op op, List<Value> x, List<Value> y) {
        boolean signed = op == Op.SDIV || op == Op.SREM;
        Value xNegative = isNegative(x, signed);
        Value yNegative = isNegative(y, signed);
        Inst results = b.alloca(2L * count * Integer.BYTES, Integer.BYTES);
        var arguments = new ArrayList<Value>(List.of(results));
        arguments.addAll(negatedIf(xNegative, x));
        arguments.addAll(negatedIf(yNegative, y));
        b.call(divider(arguments), arguments);
        boolean wantsQuotient = op == Op.SDIV || op == Op.UDIV;
        var result = new ArrayList<Value>();
        for (int i = 0; i < count; i++) {
            long offset = (long) Integer.BYTES * (wantsQuotient ? i : count + i);
            result.add(b.load(Type.I32, b.ptrAdd(results, offset), Integer.BYTES));
        }
        return negatedIf(
                signed && wantsQuotient ? b.op(Op.XOR, xNegative, yNegative) : xNegative, result);
    }

    /** The module's function that stores an unsigned quotient and then the remainder. */
    private Function divider(List<Value> arguments) {
        Module module = b.function().module();
        String name = "wide divide i" + bits;
        Function fn = module.function(name);
        if (fn != null) return fn;
        fn = module.addFunction(module.freeName(name), Type.VOID, Value.types(arguments));
        new WideIntegers(new Builder(fn.addBlock()), bits).longDivision(fn);
        return fn;
    }

    /** Restoring division: the dividend shifts into the remainder as the quotient shifts in. */
    private void longDivision(Function fn) {
        Block loop = fn.addBlock();
        Block done = fn.addBlock();
        b.jump(loop);
        b.moveToEnd(loop);
        var state = new ArrayList<Value>();
        for (int i = 0; i <= 2 * count; i++) {
            Inst phi = b.emit(Op.PHI, Type.I32);
            phi.add(i < count ? fn.param(1 + i) : ZERO, fn.entry());
            state.add(phi);
        }
        List<Value> quotient = state.subList(0, count);
        List<Value> remainder = state.subList(count, 2 * count);
        List<Value> divisor = List.copyOf(fn.params().subList(1 + count, 1 + 2 * count));
        List<Value> trial = doubled(remainder, isNegative(quotient, true));
        Value fits = b.or(isNegative(remainder, true), compare(Comparison.UGE, trial, divisor));
        var next = new ArrayList<>(doubled(quotient, fits));
        next.addAll(select(fits, sum(Op.SUB, trial, divisor), trial));
        next.add(b.op(Op.ADD, state.getLast(), 1));
        for (int i = 0; i < next.size(); i++) ((Inst) state.get(i)).add(next.get(i), loop);
        b.branch(b.compare(Comparison.ULT, next.getLast(), bits), loop, done)
                .setFlags(Flags.NO_UNROLL);
        b.moveToEnd(done);
        for (int i = 0; i < 2 * count; i++) {
            b.store(b.ptrAdd(fn.param(0), (long) Integer.BYTES * i), next.get(i), Integer.BYTES);
        }
        b.ret();
    }

    private List<Value> doubled(List<Value> x, Value lowBit) {
        var result = new ArrayList<>(sum(Op.ADD, x, x));
        result.set(0, b.or(result.getFirst(), b.cast(Op.ZEXT, lowBit, Type.I32)));
        return result;
    }

    /** Rounds once: the top 64 bits are converted, with a sticky bit for those below them. */
    Value toFloat(List<Value> x, Type type, boolean signed) {
        Value negative = isNegative(x, signed);
        List<Value> magnitude = negatedIf(negative, x);
        Value high = join(count > 3 ? magnitude.get(3) : ZERO, magnitude.get(2));
        Value excess =
                b.sub(Constant.i32(Long.SIZE), b.cast(Op.TRUNC, b.op(Op.CTLZ, high), Type.I32));
        List<Value> top = shift(Op.LSHR, magnitude, excess);
        Value inexact = compare(Comparison.NE, shift(Op.SHL, top, excess), magnitude);
        Type real = type.bits() == 64 ? Type.F64 : Type.F32;
        Value sticky = b.or(low(top, Type.I64), b.cast(Op.ZEXT, inexact, Type.I64));
        Value rounded = b.cast(Op.UITOFP, sticky, real);
        Value biased = b.op(Op.ADD, excess, real.bits() == 64 ? 1023 : 127);
        Value exponent = b.resize(biased, Type.integer(real.bits()), false);
        Value scale = b.cast(Op.BITCAST, b.op(Op.SHL, exponent, real.bits() == 64 ? 52 : 23), real);
        Value scaled = b.op(Op.FMUL, rounded, scale);
        return b.cast(Op.FPTRUNC, b.select(negative, b.op(Op.FNEG, scaled), scaled), type);
    }

    /** Takes one limb at a time off the top, which is exact. */
    List<Value> fromFloat(Value value, Type type, boolean signed) {
        Type real = type.bits() == 64 ? Type.F64 : Type.F32;
        Value whole = b.cast(Op.FPEXT, value, real);
        Value rest = b.op(Op.FABS, whole);
        var limbs = new ArrayList<>(zero());
        for (int i = count - 1; i >= 0; i--) {
            double weight = Math.scalb(1.0, LIMB * i);
            Value limb = b.op(Op.FTRUNC, b.op(Op.FMUL, rest, Constant.real(real, 1 / weight)));
            limbs.set(i, b.cast(Op.FPTOUI, limb, Type.I32));
            rest = b.op(Op.FSUB, rest, b.op(Op.FMUL, limb, Constant.real(real, weight)));
        }
        return negatedIf(
                signed ? b.compare(Comparison.FOLT, whole, 0) : Constant.FALSE, masked(limbs));
    }
}
