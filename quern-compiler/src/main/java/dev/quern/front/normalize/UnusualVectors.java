package dev.quern.front.normalize;

import dev.quern.builtin.type.VectorType;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.TargetException;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.legalize.Scalarize;

/** Scalarises the vectors that OpenCL C has no type for, which LLVM's optimiser makes. */
public final class UnusualVectors {
    private UnusualVectors() {}

    public static boolean isUnusual(Type type) {
        return type.isVector()
                && (!VectorType.isValidLength(type.lanes())
                        || type.isPointer()
                        || UnusualIntegers.isUnusual(type));
    }

    /** They are rare, so a function that has one is simply scalarised as a whole. */
    public static void remove(Function fn) {
        boolean found = false;
        for (Inst inst : fn.instructions()) {
            if (inst.op() == Op.BITCAST
                    && inst.operand(0).type().bits() == 1
                    && inst.type() instanceof Type.Int) {
                gatherBits(inst);
                continue;
            }
            boolean isUnusual = isUnusual(inst.type());
            for (Value operand : inst.operands()) isUnusual |= isUnusual(operand.type());
            if (inst.op() == Op.BITCAST)
                isUnusual |= isNotBytes(inst.type()) || isNotBytes(inst.operand(0).type());
            if (inst.op() == Op.LOAD || inst.op() == Op.STORE) splitAccess(inst);
            found |= isUnusual;
        }
        if (found) new Scalarize().run(fn);
    }

    private static boolean isNotBytes(Type type) {
        return type.bits() == 1 || UnusualIntegers.isUnusual(type);
    }

    /** This is how LLVM asks whether any or all lanes of a comparison hold. */
    private static void gatherBits(Inst cast) {
        Builder b = Builder.before(cast);
        Value lanes = cast.operand(0);
        Value bits = lanes.type().isVector() ? Constant.zero(cast.type()) : lanes;
        for (int lane = 0; lanes.type().isVector() && lane < lanes.type().lanes(); lane++) {
            Value bit = b.cast(Op.ZEXT, b.extract(lanes, lane), cast.type());
            bits = b.or(bits, b.op(Op.SHL, bit, lane));
        }
        cast.replaceWith(bits);
    }

    private static void splitAccess(Inst access) {
        Type type = access.accessType();
        if (type.isVector() && isNotBytes(type))
            throw new TargetException(access, "keeping " + type + " in memory is not supported");
        if (!isUnusual(type)) return;
        Builder b = Builder.before(access);
        int step = type.element().storeSize(b.function().module().pointerBits());
        Value loaded = Constant.undefined(type);
        for (int lane = 0; lane < type.lanes(); lane++) {
            Value pointer = b.ptrAdd(access.operand(0), (long) lane * step);
            Inst part =
                    access.op() == Op.LOAD
                            ? b.emitLike(access, type.element(), pointer)
                            : b.emitLike(
                                    access, Type.VOID, pointer, b.extract(access.operand(1), lane));
            part.setAlignment(Integer.lowestOneBit(access.alignment() | (lane * step)));
            if (access.op() == Op.LOAD) loaded = b.insert(loaded, part, lane);
        }
        access.replaceWith(loaded);
    }
}
