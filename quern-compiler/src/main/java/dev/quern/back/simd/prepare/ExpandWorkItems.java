package dev.quern.back.simd.prepare;

import dev.quern.back.simd.plan.Grouping;
import dev.quern.back.simd.plan.Variant;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.legalize.InstructionPass;

/**
 * Writes the work-item functions in terms of the chunk's position and the lane's number, with what
 * the variant knows folded in. Afterwards LOCAL_ID is that of the chunk's first lane (in linear
 * grouping, dimension 0 is its linear id), and only SUB_GROUP_LOCAL_ID differs between lanes.
 */
record ExpandWorkItems(Variant variant, int subGroupSize) implements InstructionPass {

    @Override
    public Value rewrite(Builder b, Inst inst) {
        if (inst.op().kind() != Op.Kind.WORK_ITEM) return inst;
        long dimension = inst.operandCount() == 0 ? 0 : ((Constant.Scalar) inst.operand(0)).bits();
        return expand(b, inst.op(), variant.turned((int) dimension));
    }

    private Value expand(Builder b, Op op, int dimension) {
        if (dimension >= variant.dimensions()) {
            boolean isPosition =
                    op == Op.GLOBAL_ID
                            || op == Op.LOCAL_ID
                            || op == Op.GROUP_ID
                            || op == Op.GLOBAL_OFFSET;
            return Constant.i64(isPosition ? 0 : 1);
        }
        return switch (op) {
            case GLOBAL_ID ->
                    b.add(
                            b.add(groupStart(b, dimension), expand(b, Op.GLOBAL_OFFSET, dimension)),
                            localId(b, dimension));
            case LOCAL_ID -> localId(b, dimension);
            case GLOBAL_OFFSET -> variant.hasOffset() ? query(b, op, dimension) : Constant.i64(0);
            case LOCAL_SIZE, ENQUEUED_LOCAL_SIZE ->
                    variant.groupSize().isEmpty()
                            ? query(b, op, dimension)
                            : Constant.i64(variant.groupSize().get(dimension));
            case GLOBAL_SIZE ->
                    wholeChunks(
                            b,
                            query(b, op, dimension),
                            dimension == 0
                                    && variant.fullChunks()
                                    && variant.grouping() != Grouping.LINEAR);
            case WORK_DIM -> Constant.i32(variant.dimensions());
            case MAX_SUB_GROUP_SIZE -> Constant.i32(subGroupSize);
            case SUB_GROUP_LOCAL_ID -> lane(b);
            case SUB_GROUP_ID -> b.emit(op, Type.I32);
            default -> query(b, op, dimension);
        };
    }

    private Value groupStart(Builder b, int dimension) {
        Value start =
                b.mul(
                        query(b, Op.GROUP_ID, dimension),
                        expand(b, Op.ENQUEUED_LOCAL_SIZE, dimension));
        return wholeChunks(b, start, dimension == 0 && variant.grouping() == Grouping.FREE);
    }

    /** Shows the stride analysis that the lane count divides a value, if it does. */
    private Value wholeChunks(Builder b, Value value, boolean divides) {
        return divides ? b.op(Op.AND, value, -variant.lanes()) : value;
    }

    private Value localId(Builder b, int dimension) {
        if (!variant.groupSize().isEmpty() && variant.groupSize().get(dimension) == 1)
            return Constant.i64(0);
        if (dimension > 0 && variant.grouping() != Grouping.LINEAR)
            return query(b, Op.LOCAL_ID, dimension);
        Value id = b.add(query(b, Op.LOCAL_ID, 0), b.resize(lane(b), Type.I64, false));
        if (variant.grouping() != Grouping.LINEAR) return id;
        id = b.resize(id, Type.I32, false);
        for (int d = 0; d < dimension; d++) id = b.op(Op.UDIV, id, narrowSize(b, d));
        if (dimension < variant.dimensions() - 1) id = b.op(Op.UREM, id, narrowSize(b, dimension));
        return b.resize(id, Type.I64, false);
    }

    private Value narrowSize(Builder b, int dimension) {
        return b.resize(expand(b, Op.LOCAL_SIZE, dimension), Type.I32, false);
    }

    private Value lane(Builder b) {
        return variant.lanes() == 1 ? Constant.i32(0) : b.emit(Op.SUB_GROUP_LOCAL_ID, Type.I32);
    }

    private static Value query(Builder b, Op op, int dimension) {
        return b.emit(op, Type.I64, Constant.i32(dimension));
    }
}
