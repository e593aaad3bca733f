package dev.quern.transform.legalize;

import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.Bits;

import java.util.ArrayList;
import java.util.List;

/**
 * Replaces each vector operation and phi with one for each lane. Afterwards a vector is either a
 * parameter or the result of a load or call, read only by extracts of constant lanes; or it is a
 * constant or a chain of inserts, used only by a store, a call or a return.
 */
public final class Scalarize extends SplitVectors {
    public Scalarize() {
        super(1);
    }

    @Override
    public boolean run(Function fn) {
        for (Inst inst : fn.instructions()) {
            if (!isScalar(inst)) return super.run(fn);
        }
        return false;
    }

    @Override
    protected boolean keepsWhole(Inst inst) {
        return !inst.op().isPure() && inst.op() != Op.PHI;
    }

    @Override
    protected List<Value> regroup(Builder b, List<Value> scalars, Type element) {
        int from = scalars.getFirst().type().bits();
        int width = element.bits();
        var result = new ArrayList<Value>();
        for (int start = 0; start < from * scalars.size(); start += width) {
            int i = start / from;
            Value bits = scalars.get(i);
            if (from != width) bits = Bits.place(b, bits, i * from - start, width);
            while (++i * from < start + width)
                bits = b.or(bits, Bits.place(b, scalars.get(i), i * from - start, width));
            result.add(Bits.reinterpret(b, bits, element));
        }
        return result;
    }

    @Override
    protected Value onPart(Builder b, Inst inst, Type type, Value[] operands, int lane) {
        if (inst.is(Op.PTRADD))
            operands[1] = b.resize(operands[1], b.function().module().sizeType(), true);
        return b.emitLike(inst, type, operands);
    }

    private boolean isScalar(Inst inst) {
        if (inst.op() == Op.EXTRACT) {
            return inst.operand(1) instanceof Constant.Scalar && !isAssembled(inst.operand(0));
        }
        if (inst.op() == Op.INSERT) {
            return inst.operand(2) instanceof Constant.Scalar && isAssembled(inst.operand(0));
        }
        if (inst.type().isVector() && !keepsWhole(inst)) return false;
        for (int i = 0; i < inst.operandCount(); i++) {
            Value operand = inst.operand(i);
            if (operand.type().isVector() && !(keepsWhole(inst) && isAssembled(operand)))
                return false;
        }
        return true;
    }

    private static boolean isAssembled(Value vector) {
        return vector instanceof Constant || vector.is(Op.INSERT);
    }
}
