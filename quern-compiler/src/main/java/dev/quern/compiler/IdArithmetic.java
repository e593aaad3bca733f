package dev.quern.compiler;

import dev.quern.back.simd.plan.Divergence;
import dev.quern.back.simd.plan.Shape;
import dev.quern.ir.Block;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;

/** How arithmetic on work-items' ids varies within a group. What may be uniform counts as such. */
final class IdArithmetic {
    /** A local id plus a constant. */
    static final Shape LOCAL_ID = new Shape(Shape.Kind.EXACT, 1, 0);

    /**
     * An id plus something uniform, from which arithmetic can get the group's number. Its kind is
     * the weaker, so that a phi of both is this.
     */
    static final Shape GLOBAL_ID = new Shape(Shape.Kind.WRAPPING, 1, 0);

    /** How many instructions a component is followed through. Arithmetic counts as several. */
    private static final int REACH = 32;

    private IdArithmetic() {}

    /** The shape of an instruction that is no call, and has an operand that is not uniform. */
    static Shape of(Inst inst, Divergence known) {
        if (inst.op() == Op.EXTRACT && inst.operand(1) instanceof Constant.Scalar index)
            return component(inst.operand(0), (int) index.bits(), inst.parent(), known, REACH);
        if (inst.operandCount() > 2) return Shape.VARYING;
        return result(inst, known.operand(inst, 0), known.operand(inst, inst.operandCount() - 1));
    }

    /** Coordinates are often kept in a vector beside sizes. */
    private static Shape component(
            Value vector, int index, Block use, Divergence known, int reach) {
        if (known.at(vector, use).isUniform()) return Shape.UNIFORM;
        if (reach == 0 || !(vector instanceof Inst inst) || known.leavesDivergently(inst, use))
            return Shape.VARYING;
        if (inst.op() == Op.INSERT && inst.operand(2) instanceof Constant.Scalar place) {
            return place.bits() == index
                    ? known.at(inst.operand(1), use)
                    : component(inst.operand(0), index, use, known, reach - 1);
        }
        if (inst.op() == Op.SHUFFLE
                && ((Constant) inst.operand(2)).lane(index) instanceof Constant.Scalar pick) {
            int lanes = inst.operand(0).type().lanes();
            int from = (int) pick.bits();
            return component(inst.operand(from / lanes), from % lanes, use, known, reach - 1);
        }
        if (inst.op().kind() != Op.Kind.ARITHMETIC || inst.operandCount() != 2)
            return Shape.VARYING;
        Shape first = component(inst.operand(0), index, use, known, reach / 2);
        Shape second = component(inst.operand(1), index, use, known, reach / 2);
        return first.isUniform() && second.isUniform()
                ? Shape.UNIFORM
                : result(inst, first, second);
    }

    private static Shape result(Inst inst, Shape first, Shape second) {
        if (inst.op() == Op.ADD && first.isUniform()) return moved(second, inst.operand(0));
        if (!isId(first)) return Shape.VARYING;
        if (inst.op().kind() == Op.Kind.CAST) return first;
        boolean isGlobal = first.kind() == GLOBAL_ID.kind();
        return switch (inst.op()) {
            case ADD -> second.isUniform() ? moved(first, inst.operand(1)) : Shape.VARYING;
            case SUB -> {
                if (second.isUniform()) yield moved(first, inst.operand(1));
                // Less a local id, or less its own remainder, it is the group's first id.
                yield isGlobal || isId(second) ? Shape.UNIFORM : Shape.VARYING;
            }
            case UDIV, SDIV, LSHR, ASHR -> isGlobal ? Shape.UNIFORM : Shape.VARYING;
            case AND -> isGlobal && !isOdd(inst.operand(1)) ? Shape.UNIFORM : Shape.VARYING;
            default -> Shape.VARYING;
        };
    }

    private static Shape moved(Shape shape, Value offset) {
        if (!isId(shape)) return Shape.VARYING;
        return offset instanceof Constant ? shape : GLOBAL_ID;
    }

    private static boolean isId(Shape shape) {
        return shape.isLinear() && !shape.isUniform();
    }

    private static boolean isOdd(Value mask) {
        return mask instanceof Constant.Scalar scalar && (scalar.bits() & 1) != 0;
    }
}
