package dev.quern.back.simd.plan;

import dev.quern.analysis.Address;
import dev.quern.analysis.Dominators;
import dev.quern.analysis.Facts;
import dev.quern.analysis.Loop;
import dev.quern.ir.AtomicOp;
import dev.quern.ir.Block;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;

import java.util.List;

/** Recognises the loops on atomics that end whether or not other work-items run. */
final class LockFreeLoop {
    private static final int DEEPEST_EXPRESSION = 6;

    /** A fact about two values, given a relation that holds between them. */
    private interface Consequence {
        boolean follows(Value left, Comparison relation, Value right);
    }

    private final Loop loop;
    private final Dominators dominators;
    private final MemoryEffects footprints;
    private final Block latch;

    LockFreeLoop(Loop loop, Dominators dominators, MemoryEffects footprints) {
        this.loop = loop;
        this.dominators = dominators;
        this.footprints = footprints;
        latch = loop.latches().getFirst();
    }

    boolean endsByItself() {
        for (Inst branch : loop.exitsOfEveryIteration(dominators)) {
            boolean stays = loop.contains(branch.block(0));
            if (implies(branch.operand(0), stays, this::retries)
                    || implies(branch.operand(0), stays, this::drainsQueue)) return true;
        }
        return false;
    }

    /** A compare-and-swap that expects what it last saw fails only if another has succeeded. */
    private boolean retries(Value left, Comparison relation, Value right) {
        return bitsOf(left) instanceof Inst swap
                && swap.op() == Op.CMPXCHG
                && isAtFixedAddress(swap)
                && failed(swap).follows(left, relation, right)
                && isLatest(swap.operand(1), swap, DEEPEST_EXPRESSION);
    }

    private static Consequence failed(Inst swap) {
        return (left, relation, right) ->
                (relation == Comparison.NE || relation == Comparison.FUNE)
                        && bitsOf(left).equals(swap)
                        && bitsOf(right).equals(bitsOf(swap.operand(1)));
    }

    /**
     * Whether a value was read from the swap's address in this iteration or the last, if that
     * failed.
     */
    private boolean isLatest(Value value, Inst swap, int depth) {
        if (!(bitsOf(value) instanceof Inst inst) || !loop.defines(inst) || depth == 0)
            return false;
        return switch (inst.op()) {
            case LOAD, CMPXCHG -> isSameAddress(inst, swap);
            case ATOMIC_RMW ->
                    isSameAddress(inst, swap)
                            && (inst.atomicOp() == AtomicOp.ADD || inst.atomicOp() == AtomicOp.OR)
                            && Constant.matches(inst.operand(1), 0);
            case PHI ->
                    inst.parent() == loop.header()
                            && isLatest(inst.incoming(latch), swap, depth - 1);
            case SELECT ->
                    (implies(inst.operand(0), true, failed(swap))
                                    && isLatest(inst.operand(1), swap, depth - 1))
                            || (implies(inst.operand(0), false, failed(swap))
                                    && isLatest(inst.operand(2), swap, depth - 1));
            default -> false;
        };
    }

    /** A loop that takes tickets from an atomic counter ends, provided that nothing lowers it. */
    private boolean drainsQueue(Value left, Comparison relation, Value bound) {
        Value ticket = left.is(Op.SEXT) || left.is(Op.ZEXT) ? ((Inst) left).operand(0) : left;
        if (ticket instanceof Inst phi && phi.op() == Op.PHI && phi.parent() == loop.header())
            ticket = phi.incoming(latch);
        if (!List.of(Comparison.SLT, Comparison.SLE, Comparison.ULT, Comparison.ULE)
                        .contains(relation)
                || loop.defines(bound)
                || !(ticket instanceof Inst take)
                || !raises(take)
                || !isAtFixedAddress(take)
                || !latch.function().isKernel()) return false;
        Value counter = footprints.of(take).writes().iterator().next();
        for (Inst inst : latch.function().instructions()) {
            if (!raises(inst)
                    && footprints.of(inst).writes().stream()
                            .anyMatch(origin -> MemoryEffects.mayMeet(origin, counter)))
                return false;
        }
        return true;
    }

    private static boolean raises(Inst inst) {
        return inst.op() == Op.ATOMIC_RMW
                && inst.atomicOp() == AtomicOp.ADD
                && inst.operand(1) instanceof Constant.Scalar amount
                && amount.signed() > 0;
    }

    private boolean isAtFixedAddress(Inst access) {
        return loop.defines(access) && !loop.defines(access.operand(0));
    }

    private static boolean isSameAddress(Inst a, Inst b) {
        return Address.of(a.operand(0)).equals(Address.of(b.operand(0)));
    }

    private static Value bitsOf(Value value) {
        return value.is(Op.BITCAST) ? bitsOf(((Inst) value).operand(0)) : value;
    }

    private static boolean implies(Value condition, boolean truth, Consequence wanted) {
        for (Facts fact = Facts.assuming(condition, truth, null);
                fact != null;
                fact = fact.rest()) {
            if (wanted.follows(fact.left(), fact.relation(), fact.right())
                    || wanted.follows(fact.right(), fact.relation().swapped(), fact.left()))
                return true;
        }
        return false;
    }
}
