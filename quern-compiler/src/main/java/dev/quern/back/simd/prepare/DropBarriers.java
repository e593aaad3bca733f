package dev.quern.back.simd.prepare;

import dev.quern.abi.AddressSpace;
import dev.quern.analysis.Address;
import dev.quern.analysis.Affine;
import dev.quern.analysis.Dominators;
import dev.quern.analysis.Loops;
import dev.quern.back.simd.plan.ChunkRanges;
import dev.quern.back.simd.plan.Grouping;
import dev.quern.back.simd.plan.Pointee;
import dev.quern.back.simd.plan.Variant;
import dev.quern.ir.Block;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Global;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.Value;
import dev.quern.transform.FunctionPass;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Removes the barriers across which no work-item can see another's work, in groups of a known size.
 * Each spares a loop over the group, and saving what lives across it. Only those that every
 * work-item passes just once are looked at, so that a divergent one is still reported.
 */
record DropBarriers(Variant variant) implements FunctionPass {
    private static final int MOST_PAIRS = 400;
    private static final int DEEPEST = 8;

    @Override
    public boolean run(Function fn) {
        List<Inst> all = fn.instructions();
        List<Inst> barriers = all.stream().filter(inst -> inst.is(Op.BARRIER)).toList();
        List<Inst> returns = all.stream().filter(inst -> inst.is(Op.RET)).toList();
        if (barriers.isEmpty() || !fn.isKernel() || returns.size() != 1) return false;
        var dominators = new Dominators(fn);
        var loops = new Loops(fn, dominators);
        boolean changed = false;
        for (Inst barrier : barriers) {
            if (loops.of(barrier.parent()) != null
                    || !dominators.dominates(barrier.parent(), returns.getFirst().parent())
                    || orders(beside(barrier, false), beside(barrier, true))) continue;
            barrier.erase();
            changed = true;
        }
        return changed;
    }

    /** What may touch memory between a barrier and those that come next in one direction. */
    private static List<Inst> beside(Inst barrier, boolean forwards) {
        var found = new ArrayList<Inst>();
        var seen = new HashSet<Block>();
        var pending = new ArrayDeque<>(List.of(barrier));
        while (!pending.isEmpty()) {
            Inst inst = pending.pop();
            if (inst.is(Op.BARRIER) && inst != barrier) continue;
            if (inst != barrier && touchesSharedMemory(inst)) found.add(inst);
            Inst next = forwards ? inst.next() : inst.previous();
            if (next != null) {
                pending.push(next);
                continue;
            }
            Block block = inst.parent();
            for (Block other : forwards ? block.successors() : block.predecessors()) {
                if (seen.add(other))
                    pending.push(forwards ? other.afterPhis() : other.terminator());
            }
        }
        return found;
    }

    private static boolean touchesSharedMemory(Inst inst) {
        if (Pointee.isAccess(inst))
            return Address.spaceOf(Pointee.of(inst).origin()) != AddressSpace.PRIVATE;
        return inst.is(Op.CALL) || (inst.hasEffects() && !inst.op().isTerminator());
    }

    private boolean orders(List<Inst> before, List<Inst> after) {
        if ((long) before.size() * after.size() > MOST_PAIRS) return true;
        for (Inst earlier : before) {
            for (Inst later : after) {
                if (mayMeet(earlier, later)) return true;
            }
        }
        return false;
    }

    /** Whether one work-item's access may depend on another's. */
    private boolean mayMeet(Inst a, Inst b) {
        if (!Aliases.isPlain(a) || !Aliases.isPlain(b)) return true;
        if (a.is(Op.LOAD) && b.is(Op.LOAD)) return false;
        Pointee one = Pointee.of(a);
        Pointee other = Pointee.of(b);
        if (!isAllocation(one.origin()) || !isAllocation(other.origin())) return true;
        if (one.origin() != other.origin()) return !areApart(one.origin(), other.origin());
        Affine first = formOf(one.offset());
        Affine second = formOf(other.offset());
        int size = Math.max(a.accessType().storeSize(64), b.accessType().storeSize(64));
        return !first.isLike(second)
                || first.constant() != second.constant()
                || !isOwn(first, size);
    }

    private static boolean isAllocation(Value origin) {
        return origin instanceof Param || origin instanceof Global;
    }

    private boolean areApart(Value a, Value b) {
        return Address.spaceOf(a) == AddressSpace.LOCAL
                || Address.spaceOf(b) == AddressSpace.LOCAL
                || (variant.distinctBuffers() && a instanceof Param && b instanceof Param);
    }

    private static Affine formOf(Value offset) {
        return Affine.of(offset, inst -> !ChunkRanges.isIdOfLane(inst));
    }

    /** Whether each work-item of a group has this many bytes at an offset to itself. */
    private boolean isOwn(Affine offset, int size) {
        var strides = new long[3];
        for (Map.Entry<Value, Long> term : offset.terms().entrySet()) {
            int dimension = dimensionOf(term.getKey());
            if (dimension >= 0) strides[dimension] += term.getValue();
            else if (!isSameInGroup(term.getKey(), DEEPEST)) return false;
        }
        List<Integer> order =
                IntStream.range(0, 3)
                        .boxed()
                        .sorted(Comparator.comparingLong(d -> Math.abs(strides[d])))
                        .toList();
        long span = size;
        for (int d : order) {
            int extent =
                    d == 0
                            ? variant.rowLength()
                            : variant.grouping() == Grouping.LINEAR
                                    ? 1
                                    : variant.groupSize().get(d);
            if (extent > 1 && Math.abs(strides[d]) < span) return false;
            span += Math.abs(strides[d]) * (extent - 1);
        }
        // An index that wraps moves further than this.
        return span <= Integer.MAX_VALUE;
    }

    /** The dimension that a value is the local id in, or -1. */
    private int dimensionOf(Value value) {
        if (ChunkRanges.isIdOfLane(value)) return 0;
        if (!value.is(Op.LOCAL_ID)) return -1;
        int dimension = (int) ((Constant.Scalar) ((Inst) value).operand(0)).bits();
        return dimension > 0 || variant.lanes() == 1 ? dimension : -1;
    }

    private static boolean isSameInGroup(Value value, int depth) {
        if (!(value instanceof Inst inst)) return true;
        if (depth == 0
                || !inst.op().isPure()
                || inst.is(Op.LOCAL_ID)
                || inst.is(Op.SUB_GROUP_ID)
                || inst.is(Op.SUB_GROUP_LOCAL_ID)) return false;
        for (Value operand : inst.operands()) {
            if (!isSameInGroup(operand, depth - 1)) return false;
        }
        return true;
    }
}
