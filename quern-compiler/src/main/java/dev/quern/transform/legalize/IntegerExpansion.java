package dev.quern.transform.legalize;

import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import java.util.Arrays;

/** Integer operations in terms of simpler ones. */
public final class IntegerExpansion {
    private IntegerExpansion() {}

    /** The same arithmetic, comparison or switch in 32 bits. */
    public static Value widen(Builder b, Inst inst) {
        boolean isSigned =
                switch (inst.op()) {
                    case SDIV, ASHR, SMIN, SMAX, ABS -> true;
                    case ICMP -> inst.comparison().isSigned();
                    default -> false;
                };
        Type wide = inst.operand(0).type().withElement(Type.I32);
        if (inst.is(Op.SWITCH)) {
            Inst copy = b.switchOn(b.resize(inst.operand(0), wide, false), inst.block(0));
            for (int i = 1; i < inst.operandCount(); i++)
                copy.add(
                        Constant.of(wide, ((Constant.Scalar) inst.operand(i)).bits()),
                        inst.block(i));
            return copy;
        }
        Value[] operands = inst.operands();
        Arrays.setAll(operands, i -> b.resize(inst.operand(i), wide, isSigned));
        if (inst.is(Op.ICMP)) return b.emitLike(inst, inst.type(), operands);
        return b.resize(b.emit(inst.op(), wide, operands), inst.type(), false);
    }

    /** {@code CTLZ}, {@code CTTZ} or {@code CTPOP} of a 64-bit integer, from that of its words. */
    public static Value countInWords(Builder b, Op op, Value x) {
        Words words = Words.split(b, x);
        Value first = op == Op.CTLZ ? words.high() : words.low();
        Value rest = b.op(op, op == Op.CTLZ ? words.low() : words.high());
        if (op != Op.CTPOP)
            rest = b.select(b.compare(Comparison.EQ, first, 0), rest, Constant.zero(rest.type()));
        return b.resize(b.add(b.op(op, first), rest), x.type(), false);
    }

    /** The upper half of a product, by long multiplication on halves. No partial sum overflows. */
    public static Value upperProduct(Builder b, Value x, Value y, boolean isSigned) {
        int width = x.type().bits();
        int digit = width / 2;
        long mask = (1L << digit) - 1;
        Value x0 = b.op(Op.AND, x, mask);
        Value y0 = b.op(Op.AND, y, mask);
        Value x1 = b.op(Op.LSHR, x, digit);
        Value y1 = b.op(Op.LSHR, y, digit);
        Value first = b.add(b.mul(x1, y0), b.op(Op.LSHR, b.mul(x0, y0), digit));
        Value second = b.add(b.mul(x0, y1), b.op(Op.AND, first, mask));
        Value carries = b.add(b.op(Op.LSHR, first, digit), b.op(Op.LSHR, second, digit));
        Value high = b.add(b.mul(x1, y1), carries);
        if (!isSigned) return high;
        // Read as unsigned, a negative factor adds the other one to the upper half.
        high = b.sub(high, b.and(b.op(Op.ASHR, x, width - 1), y));
        return b.sub(high, b.and(b.op(Op.ASHR, y, width - 1), x));
    }

    /** Read as a signed number, true is -1. */
    static Value onBooleans(Builder b, Inst inst) {
        Value x = inst.operand(0);
        return switch (inst.op()) {
            case SADD_SAT, UADD_SAT -> b.or(x, inst.operand(1));
            case SSUB_SAT, USUB_SAT -> b.and(x, b.not(inst.operand(1)));
            case CTLZ, CTTZ -> b.not(x);
            case CTPOP, FSHL -> x;
            case SREM -> Constant.zero(x.type());
            default -> widen(b, inst);
        };
    }

    static Value castBoolean(Builder b, Inst cast) {
        Value x = cast.operand(0);
        Type to = cast.type();
        if (cast.is(Op.TRUNC)) return b.compare(Comparison.NE, b.op(Op.AND, x, 1), 0);
        int truth = cast.is(Op.SEXT) || cast.is(Op.SITOFP) ? -1 : 1;
        Constant then = to.isFloat() ? Constant.real(to, truth) : Constant.of(to, truth);
        return b.select(x, then, Constant.zero(to));
    }

    /** A load or store of the bytes that hold an integer of unusual width. */
    static Value accessBytes(Builder b, Inst access) {
        Value pointer = access.operand(0);
        Type type = access.accessType();
        int size = Math.ceilDiv(type.bits(), Byte.SIZE);
        Type whole = type.withElement(Type.integer(Byte.SIZE * size));
        Type bytes = Type.I8.withLanes(size * type.lanes());
        if (access.is(Op.LOAD))
            return b.resize(
                    b.cast(Op.BITCAST, b.emitLike(access, bytes, pointer), whole), type, false);
        Value stored = b.cast(Op.BITCAST, b.resize(access.operand(1), whole, false), bytes);
        return b.emitLike(access, Type.VOID, pointer, stored);
    }

    static Value saturate(Builder b, Op op, Value x, Value y) {
        if (op == Op.UADD_SAT) return b.add(b.op(Op.UMIN, x, b.not(y)), y);
        if (op == Op.USUB_SAT) return b.sub(b.op(Op.UMAX, x, y), y);
        boolean adds = op == Op.SADD_SAT;
        int top = x.type().bits() - 1;
        Value wrapped = adds ? b.add(x, y) : b.sub(x, y);
        Value signs = b.and(b.op(Op.XOR, x, wrapped), b.op(Op.XOR, y, adds ? wrapped : x));
        Value limit = b.op(Op.XOR, b.op(Op.ASHR, x, top), (1L << top) - 1);
        return b.select(b.compare(Comparison.SLT, signs, 0), limit, wrapped);
    }

    static Value funnelShift(Builder b, Value high, Value low, Value count) {
        int width = high.type().bits();
        Constant.Scalar known = Constant.splatOf(count);
        if (known != null) {
            long by = known.bits() & (width - 1);
            return by == 0 ? high : b.or(b.op(Op.SHL, high, by), b.op(Op.LSHR, low, width - by));
        }
        // Two shifts, so that neither is by the whole width.
        Value by = b.op(Op.AND, count, width - 1L);
        Value rest = b.op(Op.LSHR, b.op(Op.LSHR, low, 1), b.op(Op.XOR, by, width - 1L));
        return b.or(b.op(Op.SHL, high, by), rest);
    }
}
