package dev.quern.transform.scalar.rules;

import dev.quern.eval.Arithmetic;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/** Computes pure operations on constants, with the interpreter's arithmetic. */
public final class ConstantFolder {
    private ConstantFolder() {}

    /** What {@code inst} gives for these operands; null unless that is a constant. */
    public static @Nullable Constant fold(Inst inst, Value[] operands) {
        var constants = new Constant[operands.length];
        for (int i = 0; i < operands.length; i++) {
            if (!(operands[i] instanceof Constant constant)) return null;
            constants[i] = constant;
        }
        if (inst.op() == Op.BITCAST && constants[0] instanceof Constant.Undefined) {
            return Constant.undefined(inst.type());
        }
        if (!(inst.type() instanceof Type.Vector vector)) return lane(inst, constants, 0);
        List<Constant> lanes = new ArrayList<>(vector.lanes());
        for (int i = 0; i < vector.lanes(); i++) {
            Constant lane = lane(inst, constants, i);
            if (lane == null) return null;
            lanes.add(lane);
        }
        return new Constant.Vector(vector, lanes);
    }

    /** Undefined bits may be any, so they are taken to be zeros. */
    private static long bits(Constant[] operands, int index, int lane) {
        return index < operands.length ? Constant.bitsOf(operands[index], lane) : 0;
    }

    private static @Nullable Constant lane(Inst inst, Constant[] x, int lane) {
        Type type = inst.type().element();
        return switch (inst.op()) {
            case SELECT -> x[bits(x, 0, lane) != 0 ? 1 : 2].lane(lane);
            case EXTRACT -> pick(x[0], bits(x, 1, 0));
            case INSERT -> bits(x, 2, 0) == lane ? x[1] : x[0].lane(lane);
            case SHUFFLE -> shuffled(x, lane);
            case BITCAST -> regrouped(x, type, lane);
            // The only constant pointer is null, which is zero in every address space.
            case ADDRSPACECAST, PTRTOINT -> Constant.zero(type);
            case INTTOPTR -> bits(x, 0, lane) == 0 ? Constant.zero(type) : null;
            default -> computed(inst, x, lane);
        };
    }

    private static @Nullable Constant computed(Inst inst, Constant[] x, int lane) {
        Op op = inst.op();
        Type type = inst.type().element();
        long a = bits(x, 0, lane);
        long b = bits(x, 1, lane);
        long c = bits(x, 2, lane);
        if (op.kind() == Op.Kind.CAST) {
            return Constant.of(type, Arithmetic.cast(op, x[0].type().bits(), type.bits(), a));
        }
        if (op.kind() == Op.Kind.COMPARE) {
            int width = x[0].type().isPointer() ? Long.SIZE : x[0].type().bits();
            return Constant.bool(Arithmetic.compare(inst.comparison(), width, a, b));
        }
        if (op.kind() != Op.Kind.ARITHMETIC) return null;
        long result = Arithmetic.apply(op, type.bits(), a, b, c);
        // Whether it is fused is the target's affair, so it is folded only where that is no matter.
        if (op == Op.FMULADD && result != Arithmetic.multiplyAdd(type.bits(), a, b, c, false))
            return null;
        return Constant.of(type, result);
    }

    private static Constant pick(Constant vector, long lane) {
        return lane < vector.type().lanes()
                ? vector.lane((int) lane)
                : Constant.undefined(vector.type().element());
    }

    private static Constant shuffled(Constant[] x, int lane) {
        if (!(x[2].lane(lane) instanceof Constant.Scalar index)) {
            return Constant.undefined(x[0].type().element());
        }
        int count = x[0].type().lanes();
        return index.bits() < count ? pick(x[0], index.bits()) : pick(x[1], index.bits() - count);
    }

    private static Constant regrouped(Constant[] x, Type type, int lane) {
        int from = x[0].type().bits();
        int width = type.bits();
        long result = 0;
        for (int i = lane * width / from; i * from < (lane + 1) * width; i++) {
            int start = i * from - lane * width;
            result |= start < 0 ? bits(x, 0, i) >>> -start : bits(x, 0, i) << start;
        }
        return Constant.of(type, result);
    }
}
