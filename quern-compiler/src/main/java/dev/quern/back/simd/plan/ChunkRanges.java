package dev.quern.back.simd.plan;

import dev.quern.analysis.IntRange;
import dev.quern.analysis.Ranges;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

/**
 * The ranges of a chunk's position and of its active lanes' local ids, in the form that {@code
 * ExpandWorkItems} leaves. They hold for the variant's lane count and for any smaller one.
 */
public record ChunkRanges(Variant variant) implements Ranges.Known {
    @Override
    public @Nullable IntRange of(Inst inst) {
        if (inst.is(Op.SUB_GROUP_LOCAL_ID)) return below(inst, variant.lanes());
        if (variant.groupSize().isEmpty()) return null;
        return switch (inst.op()) {
            case LOCAL_ID -> {
                int dimension = (int) ((Constant.Scalar) inst.operand(0)).bits();
                yield below(
                        inst,
                        dimension == 0 ? variant.rowLength() : variant.groupSize().get(dimension));
            }
            // A kernel that asks for this keeps its lane count.
            case SUB_GROUP_ID -> below(inst, Math.ceilDiv(variant.groupItems(), variant.lanes()));
            case ADD -> isIdOfLane(inst) ? below(inst, variant.rowLength()) : null;
            default -> null;
        };
    }

    /** Whether a value is each lane's local id in dimension 0, or its linear one. */
    public static boolean isIdOfLane(Value value) {
        return value instanceof Inst sum
                && sum.is(Op.ADD)
                && isRowStart(sum.operand(0))
                && isLane(sum.operand(1));
    }

    private static IntRange below(Inst inst, long end) {
        return IntRange.between(inst.type().bits(), 0, end - 1);
    }

    private static boolean isRowStart(Value value) {
        return value.is(Op.LOCAL_ID) && Constant.matches(((Inst) value).operand(0), 0);
    }

    private static boolean isLane(Value value) {
        return value.is(Op.ZEXT) && ((Inst) value).operand(0).is(Op.SUB_GROUP_LOCAL_ID);
    }
}
