package dev.quern.back.vulkan.lower;

import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.FunctionPass;

import org.jspecify.annotations.Nullable;

import java.util.HashMap;
import java.util.Map;

/**
 * Computes in 32 bits what is only wanted in 32 bits. With a 64-bit {@code size_t} every index is
 * such a value, and GPUs take several instructions for a 64-bit sum or product.
 */
public final class NarrowIndices implements FunctionPass {
    private static final int MAX_DEPTH = 24;

    @Override
    public boolean run(Function fn) {
        var twins = new HashMap<Inst, Value>();
        boolean changed = false;
        for (Inst inst : fn.instructions()) {
            if (inst.operandCount() == 0 || !inst.operand(0).type().equals(Type.I64)) continue;
            Builder b = Builder.before(inst);
            Value narrow = null;
            if (inst.op() == Op.TRUNC
                    && inst.type().bits() == 32
                    && isTransparent(inst.operand(0))) {
                narrow = low(inst.operand(0), b, twins, 0);
            } else if (inst.op() == Op.ICMP) {
                narrow = compare(inst, b, twins);
            }
            if (narrow == null) continue;
            inst.replaceUsesWith(narrow);
            changed = true;
        }
        return changed;
    }

    private static @Nullable Value compare(Inst test, Builder b, Map<Inst, Value> twins) {
        Value x = test.operand(0);
        Value y = test.operand(1);
        Comparison relation = test.comparison();
        if (isExtended(x, Op.ZEXT) && isExtended(y, Op.ZEXT)) {
            relation = relation.unsigned();
        } else if (!isExtended(x, Op.SEXT) || !isExtended(y, Op.SEXT)) {
            return null;
        }
        return b.compare(relation, low(x, b, twins, 0), low(y, b, twins, 0));
    }

    private static boolean isExtended(Value value, Op extension) {
        if (!(value instanceof Constant.Scalar c)) return value.is(extension);
        return extension == Op.ZEXT ? c.bits() >>> 32 == 0 : c.bits() == (int) c.bits();
    }

    /** Whether the low half of the result depends only on the low halves of the operands. */
    private static boolean isTransparent(Value value) {
        if (!(value instanceof Inst inst)) return false;
        return switch (inst.op()) {
            case ADD, SUB, MUL, AND, OR, XOR, SELECT, PHI, ZEXT, SEXT -> true;
            case SHL -> inst.operand(1) instanceof Constant.Scalar count && count.bits() < 32;
            default -> false;
        };
    }

    /** The low half of an i64, for a use where the builder is. {@code twins} has those made. */
    private static Value low(Value value, Builder b, Map<Inst, Value> twins, int depth) {
        if (value instanceof Constant.Scalar c) return Constant.i32((int) c.bits());
        if (depth == MAX_DEPTH || !isTransparent(value)) return b.cast(Op.TRUNC, value, Type.I32);
        var inst = (Inst) value;
        Value known = twins.get(inst);
        if (known != null) return known;
        if (inst.op() == Op.PHI) return lowPhi(inst, twins, depth);
        Builder at = Builder.before(inst);
        Value twin;
        if (inst.op().kind() == Op.Kind.CAST) {
            twin = at.resize(inst.operand(0), Type.I32, inst.op() == Op.SEXT);
        } else {
            Value[] operands = inst.operands();
            for (int i = inst.op() == Op.SELECT ? 1 : 0; i < operands.length; i++) {
                operands[i] = low(operands[i], at, twins, depth + 1);
            }
            twin = at.emit(inst.op(), Type.I32, operands);
        }
        twins.put(inst, twin);
        return twin;
    }

    private static Value lowPhi(Inst phi, Map<Inst, Value> twins, int depth) {
        Inst twin = Builder.phi(phi.parent(), Type.I32);
        twins.put(phi, twin);
        for (int i = 0; i < phi.operandCount(); i++) {
            Builder atSource = Builder.before(phi.block(i).terminator());
            twin.add(low(phi.operand(i), atSource, twins, depth + 1), phi.block(i));
        }
        return twin;
    }
}
