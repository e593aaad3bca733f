package dev.quern.back.simd.emit;

import dev.quern.back.simd.plan.Divergence;
import dev.quern.back.simd.plan.Grouping;
import dev.quern.back.simd.plan.Variant;
import dev.quern.ir.Block;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;

import java.util.HashSet;
import java.util.Set;

/**
 * Finds the ways from one barrier to the next on which a chunk does nothing, and which every later
 * chunk of its group would take too. Such a way leads past {@code if (id < n)}, so the group's loop
 * over its chunks may end at the first that takes it.
 */
final class IdleChunks {
    /** No local id or chunk's number is as large, and no sum below its square overflows. */
    private static final long LARGEST_ID = 1 << 15;

    private static final long NOT_RISING = -1;
    private static final int DEEPEST = 12;

    private final Divergence shapes;

    /** The dimension whose local id never falls from one chunk to the next. */
    private final int outermost;

    private final Set<Block> busy = new HashSet<>();

    /** Looks at a chunk's code, given how its values differ between chunks. */
    IdleChunks(Function chunk, Divergence shapes, Variant variant) {
        this.shapes = shapes;
        int dimension = variant.grouping() == Grouping.LINEAR ? 0 : variant.dimensions() - 1;
        while (dimension > 0
                && !variant.groupSize().isEmpty()
                && variant.groupSize().get(dimension) == 1) dimension--;
        outermost = dimension;
        for (Block block : chunk.blocks()) {
            for (Inst inst : block) {
                if (inst.hasEffects() && !inst.is(Op.BARRIER) && !inst.op().isTerminator())
                    busy.add(block);
            }
            Inst end = block.terminator();
            if (!shapes.splits(block)) continue;
            if (end.is(Op.BRANCH) && stays(end.operand(0), false, block, DEEPEST))
                busy.add(end.block(0));
            else if (end.is(Op.BRANCH) && stays(end.operand(0), true, block, DEEPEST))
                busy.add(end.block(1));
            else busy.add(block);
        }
    }

    /** Notes that a block computes something that each chunk keeps for itself. */
    void addBusy(Block block) {
        busy.add(block);
    }

    /** Whether a chunk that runs this block says nothing about later ones. */
    boolean isBusy(Block block) {
        return busy.contains(block);
    }

    /** Whether each bit of a condition, once it has this value, has it in all later chunks. */
    private boolean stays(Value condition, boolean value, Block use, int depth) {
        if (shapes.at(condition, use).isUniform()) return true;
        if (depth == 0 || !(condition instanceof Inst inst) || shapes.leavesDivergently(inst, use))
            return false;
        return switch (inst.op()) {
            case AND, OR ->
                    stays(inst.operand(0), value, use, depth - 1)
                            && stays(inst.operand(1), value, use, depth - 1);
            case XOR ->
                    Constant.matches(inst.operand(1), 1)
                            && stays(inst.operand(0), !value, use, depth - 1);
            case SHUFFLE, INSERT ->
                    stays(inst.operand(0), value, use, depth - 1)
                            && stays(inst.operand(1), value, use, depth - 1)
                            && shapes.operand(inst, 2).isUniform();
            case ICMP -> comparisonStays(inst, value, use, depth - 1);
            default -> false;
        };
    }

    private boolean comparisonStays(Inst test, boolean value, Block use, int depth) {
        int side = shapes.at(test.operand(1), use).isUniform() ? 0 : 1;
        Value moving = test.operand(side);
        Value bound = test.operand(1 - side);
        if (!shapes.at(bound, use).isUniform()) return false;
        Comparison relation = value ? test.comparison() : test.comparison().negated();
        if (side == 1) relation = relation.swapped();
        boolean isZero = Constant.matches(bound, 0);
        if (moving instanceof Inst bits
                && bits.is(Op.BITCAST)
                && bits.operand(0).type().bits() == 1)
            return isZero
                    && (relation == Comparison.EQ || relation == Comparison.NE)
                    && stays(bits.operand(0), relation == Comparison.NE, use, depth);
        boolean isLowerBound =
                switch (relation) {
                    case SGT, SGE, UGT, UGE -> true;
                    case NE -> isZero;
                    default -> false;
                };
        return isLowerBound && ceiling(moving, depth) != NOT_RISING;
    }

    /** A bound on a number that is not negative, and that no later chunk has less of. */
    private long ceiling(Value value, int depth) {
        if (value instanceof Constant constant) {
            long most = 0;
            for (int i = 0; i < constant.type().lanes(); i++) most |= Constant.bitsOf(constant, i);
            return most >= 0 && most < LARGEST_ID ? most : NOT_RISING;
        }
        if (depth == 0 || !(value instanceof Inst inst) || inst.type().bits() < Integer.SIZE)
            return NOT_RISING;
        return switch (inst.op()) {
            case LOCAL_ID -> Environment.dimensionOf(inst) == outermost ? LARGEST_ID : NOT_RISING;
            case SUB_GROUP_ID -> LARGEST_ID;
            case TRUNC, ZEXT, SEXT -> ceiling(inst.operand(0), depth - 1);
            case SHUFFLE ->
                    LaneBuilder.isSpread(inst)
                                    && inst.operand(0) instanceof Inst insert
                                    && insert.is(Op.INSERT)
                                    && Constant.matches(insert.operand(2), 0)
                            ? ceiling(insert.operand(1), depth - 1)
                            : NOT_RISING;
            case ADD, MUL -> {
                long left = ceiling(inst.operand(0), depth - 1);
                long right = ceiling(inst.operand(1), depth - 1);
                long most = inst.is(Op.ADD) ? left + right : left * right;
                yield left < 0 || right < 0 || most > LARGEST_ID * LARGEST_ID ? NOT_RISING : most;
            }
            default -> NOT_RISING;
        };
    }
}
