package dev.quern.front.normalize;

import dev.quern.analysis.BlockOrder;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.TargetException;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;

/**
 * Legalises integer widths to 8, 16, 32 and 64 bits, with {@code i1} only as a truth value. An
 * integer of another width is zero-extended to the next of those, its container.
 */
public final class UnusualIntegers {
    private final Function fn;
    private final Builder b;
    private final Map<Value, Value> containers = new HashMap<>();

    public UnusualIntegers(Function fn) {
        this.fn = fn;
        b = new Builder(fn.entry());
    }

    public static boolean isUnusual(Type type) {
        int bits = type.bits();
        return type.isInteger() && bits != 1 && (bits < Byte.SIZE || Integer.bitCount(bits) != 1);
    }

    private static boolean isNarrow(Type type) {
        return type.bits() == 1 || isUnusual(type);
    }

    private static Type container(Type type) {
        if (!isNarrow(type)) return type;
        return type.withElement(
                Type.integer(Math.max(Byte.SIZE, Integer.highestOneBit(2 * type.bits() - 1))));
    }

    public void remove() {
        var replaced = new ArrayList<Inst>();
        for (Block block : BlockOrder.reversePostorder(fn)) {
            for (Inst inst : block) {
                if (!needsWidening(inst)) continue;
                b.moveBefore(inst);
                if (inst.op() == Op.SWITCH) {
                    for (int i = 0; i < inst.operandCount(); i++)
                        inst.setOperand(i, unsigned(inst.operand(i)));
                    continue;
                }
                Value result = widened(inst);
                if (isUnusual(inst.type())) containers.put(inst, result);
                else inst.replaceUsesWith(result);
                replaced.add(inst);
            }
        }
        for (Inst old : replaced) {
            if (old.op() != Op.PHI) continue;
            for (int i = 0; i < old.operandCount(); i++)
                ((Inst) unsigned(old)).add(unsigned(old.operand(i)), old.block(i));
        }
        replaced.forEach(Inst::erase);
    }

    private static boolean needsWidening(Inst inst) {
        boolean hasTruth = inst.type().bits() == 1 && inst.op().kind() != Op.Kind.COMPARE;
        if (isUnusual(inst.type())) return true;
        for (int i = 0; i < inst.operandCount(); i++) {
            if (isUnusual(inst.operand(i).type())) return true;
            hasTruth |= inst.operand(i).type().bits() == 1;
        }
        return hasTruth
                && switch (inst.op()) {
                    case AND, OR, XOR, ZEXT, SEXT, SELECT, PHI, EXTRACT, INSERT, SHUFFLE -> false;
                    case BRANCH, CALL, RET, SUB_GROUP_BALLOT, SUB_GROUP_SHUFFLE -> false;
                    default -> true;
                };
    }

    private Value unsigned(Value value) {
        Type type = container(value.type());
        if (type.equals(value.type())) return value;
        if (value instanceof Constant.Scalar known) return Constant.of(type, known.bits());
        if (value instanceof Constant.Undefined) return Constant.zero(type);
        if (value.type().bits() == 1) return b.cast(Op.ZEXT, value, type);
        Value known = containers.get(value);
        if (known != null) return known;
        throw new TargetException(
                fn.location(), "a parameter of type " + value.type() + " is not supported");
    }

    private static int spare(Type type) {
        return container(type).bits() - type.bits();
    }

    private Value atTop(Value value) {
        return b.op(Op.SHL, unsigned(value), spare(value.type()));
    }

    private Value signed(Value value) {
        return isNarrow(value.type()) ? b.op(Op.ASHR, atTop(value), spare(value.type())) : value;
    }

    /** Clears a container's bits above the type's width. */
    private Value finish(Value value, Type type) {
        if (!isNarrow(type)) return value;
        Value low = b.op(Op.AND, value, (1L << type.bits()) - 1);
        return type.bits() == 1 ? b.compare(Comparison.NE, low, 0) : low;
    }

    private Value widened(Inst inst) {
        Type type = inst.type();
        Type wide = container(type);
        if (inst.op().kind() == Op.Kind.ARITHMETIC) return finish(arithmetic(inst), type);
        return switch (inst.op()) {
            case PHI -> b.emit(Op.PHI, wide);
            case SELECT ->
                    b.select(inst.operand(0), unsigned(inst.operand(1)), unsigned(inst.operand(2)));
            case ICMP -> compare(inst.comparison(), inst.operand(0), inst.operand(1));
            case TRUNC, ZEXT, BITCAST ->
                    finish(b.resize(unsigned(inst.operand(0)), wide, false), type);
            case SEXT -> finish(b.resize(signed(inst.operand(0)), wide, true), type);
            case SITOFP -> b.emit(inst.op(), type, signed(inst.operand(0)));
            case UITOFP, INTTOPTR, FPTOSI, FPTOUI, PTRTOINT ->
                    finish(b.emit(inst.op(), wide, unsigned(inst.operand(0))), type);
            case LOAD -> finish(access(inst, type, null), type);
            case STORE -> access(inst, inst.operand(1).type(), unsigned(inst.operand(1)));
            default -> {
                String problem = " is not supported on integers of such a width";
                throw new TargetException(inst, "this " + inst.op().text() + problem);
            }
        };
    }

    private Value compare(Comparison relation, Value x, Value y) {
        if (relation.isSigned()) return b.compare(relation, signed(x), signed(y));
        return b.compare(relation, unsigned(x), unsigned(y));
    }

    private Value arithmetic(Inst inst) {
        Op op = inst.op();
        Value x = inst.operand(0);
        Value y = inst.operand(Math.min(1, inst.operandCount() - 1));
        int bits = inst.type().bits();
        return switch (op) {
            case SDIV, SREM, SMIN, SMAX -> b.op(op, signed(x), signed(y));
            case ASHR -> b.op(op, signed(x), unsigned(y));
            case ABS -> b.op(op, signed(x));
            case CTPOP -> b.op(op, unsigned(x));
            case CTLZ -> b.op(Op.SUB, b.op(op, unsigned(x)), spare(x.type()));
            case CTTZ -> b.op(op, b.op(Op.OR, unsigned(x), 1L << bits));
            case SADD_SAT, UADD_SAT, SSUB_SAT, USUB_SAT ->
                    b.op(Op.LSHR, b.op(op, atTop(x), atTop(y)), spare(x.type()));
            case FSHL ->
                    b.op(op, unsigned(x), atTop(y), b.op(Op.UREM, unsigned(inst.operand(2)), bits));
            default -> b.op(op, unsigned(x), unsigned(y));
        };
    }

    /** Loads, or stores if there is a value, just the bytes of the type, in the largest pieces. */
    private Value access(Inst inst, Type type, @Nullable Value stored) {
        Type wide = container(type);
        Value loaded = Constant.zero(wide);
        int size = Math.ceilDiv(type.bits(), Byte.SIZE);
        for (int offset = 0; offset < size; offset += Integer.highestOneBit(size - offset)) {
            Type piece = Type.integer(Byte.SIZE * Integer.highestOneBit(size - offset));
            Value pointer = b.ptrAdd(inst.operand(0), offset);
            int shift = Byte.SIZE * offset;
            Inst part;
            if (stored == null) {
                part = b.emitLike(inst, piece, pointer);
                loaded = b.or(loaded, b.op(Op.SHL, b.cast(Op.ZEXT, part, wide), shift));
            } else {
                Value bytes = b.cast(Op.TRUNC, b.op(Op.LSHR, stored, shift), piece);
                part = b.emitLike(inst, Type.VOID, pointer, bytes);
            }
            part.setAlignment(Integer.lowestOneBit(inst.alignment() | offset));
        }
        return loaded;
    }
}
