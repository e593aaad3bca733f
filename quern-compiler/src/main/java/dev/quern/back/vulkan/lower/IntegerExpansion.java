package dev.quern.back.vulkan.lower;

import static org.lwjgl.util.spvc.Spv.SpvOpBitCount;

import dev.quern.back.vulkan.model.Glsl;
import dev.quern.back.vulkan.model.Intrinsic;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;

/** Integer operations in terms of simpler ones. */
final class IntegerExpansion {
    private final Shader shader;
    private final Builder b;

    IntegerExpansion(Shader shader, Builder b) {
        this.shader = shader;
        this.b = b;
    }

    /** An equivalent of the instruction, or itself if Vulkan has it. */
    Value expand(Inst inst) {
        Value x = inst.operand(0);
        if (x.type().bits() == 1 || inst.type().bits() == 1) {
            Value logical = onTruthValues(inst);
            if (logical != null) return logical;
        }
        return switch (inst.op()) {
            case TRUNC, ZEXT -> inst;
            case SEXT -> shader.isNative(x.type()) ? inst : signExtend(x, inst.type());
            // Vulkan leaves the remainder of a negative number undefined.
            case SREM -> b.sub(x, b.mul(b.op(Op.SDIV, x, inst.operand(1)), inst.operand(1)));
            case UADD_SAT -> b.add(b.op(Op.UMIN, x, b.not(inst.operand(1))), inst.operand(1));
            case USUB_SAT -> b.sub(b.op(Op.UMAX, x, inst.operand(1)), inst.operand(1));
            case SADD_SAT, SSUB_SAT -> saturate(inst.op() == Op.SADD_SAT, x, inst.operand(1));
            case CTLZ, CTTZ, CTPOP -> b.resize(count(inst.op(), x), x.type(), false);
            case FSHL -> funnel(x, inst.operand(1), inst.operand(2));
            case AND, OR, XOR, LSHR, UDIV, UREM, UMIN, UMAX -> inst;
            case ICMP ->
                    shader.isNative(x.type()) || !inst.comparison().isSigned() ? inst : widen(inst);
            default -> shader.isNative(x.type()) ? inst : widen(inst);
        };
    }

    private @Nullable Value onTruthValues(Inst inst) {
        Value x = inst.operand(0);
        Type type = inst.type();
        return switch (inst.op()) {
            case AND, OR, XOR -> inst;
            case TRUNC -> b.compare(Comparison.NE, b.op(Op.AND, x, 1), 0);
            case ZEXT -> b.select(x, Constant.of(type, 1), Constant.zero(type));
            case SEXT -> b.select(x, Constant.of(type, -1), Constant.zero(type));
            case ICMP -> {
                if (x.type().bits() > 1) yield null;
                yield inst.comparison().isEquality() ? inst : widen(inst);
            }
            default -> widen(inst);
        };
    }

    private Value signExtend(Value x, Type to) {
        int spare = 32 - x.type().bits();
        Value word = b.resize(x, to.withElement(Type.I32), false);
        return b.resize(b.op(Op.ASHR, b.op(Op.SHL, word, spare), spare), to, true);
    }

    /** The same operation in 32 bits. */
    private Value widen(Inst inst) {
        boolean isSigned =
                switch (inst.op()) {
                    case SDIV, ASHR, SMIN, SMAX, ABS -> true;
                    case ICMP -> inst.comparison().isSigned();
                    default -> false;
                };
        Type wide = inst.type().withElement(Type.I32);
        Value[] operands = inst.operands();
        Arrays.setAll(operands, i -> b.resize(inst.operand(i), wide, isSigned));
        if (inst.op() == Op.ICMP) return b.emitLike(inst, inst.type(), operands);
        return b.resize(b.emit(inst.op(), wide, operands), inst.type(), false);
    }

    private Value saturate(boolean adds, Value x, Value y) {
        int top = x.type().bits() - 1;
        Value wrapped = adds ? b.add(x, y) : b.sub(x, y);
        Value signs = b.and(b.op(Op.XOR, x, wrapped), b.op(Op.XOR, y, adds ? wrapped : x));
        Value limit = b.op(Op.XOR, b.op(Op.ASHR, x, top), (1L << top) - 1);
        return b.select(b.compare(Comparison.SLT, signs, 0), limit, wrapped);
    }

    /** A count of bits as an i32. Vulkan only counts in 32-bit integers. */
    private Value count(Op op, Value x) {
        int width = x.type().bits();
        Type words = x.type().withElement(Type.I32);
        Value low = b.resize(x, words, false);
        if (width == 64) return countHalves(op, low, b.resize(b.op(Op.LSHR, x, 32), words, false));
        return switch (op) {
            case CTLZ ->
                    b.sub(Constant.of(words, width - 1L), shader.call(b, Glsl.FIND_U_MSB, low));
            case CTTZ -> b.op(Op.UMIN, shader.call(b, Glsl.FIND_I_LSB, low), width);
            default -> shader.call(b, new Intrinsic.Core(SpvOpBitCount, true), words, low);
        };
    }

    private Value countHalves(Op op, Value low, Value high) {
        if (op == Op.CTPOP) return b.add(count(op, low), count(op, high));
        Value first = op == Op.CTLZ ? high : low;
        Value second = op == Op.CTLZ ? low : high;
        return b.select(
                b.compare(Comparison.EQ, first, 0),
                b.op(Op.ADD, count(op, second), 32),
                count(op, first));
    }

    private Value funnel(Value high, Value low, Value count) {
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
