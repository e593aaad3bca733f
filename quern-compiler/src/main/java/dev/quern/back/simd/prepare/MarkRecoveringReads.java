package dev.quern.back.simd.prepare;

import dev.quern.analysis.BlockOrder;
import dev.quern.back.simd.plan.BadReads;
import dev.quern.back.simd.plan.Divergence;
import dev.quern.back.simd.plan.LinearOrder;
import dev.quern.back.simd.plan.MemoryEffects;
import dev.quern.back.simd.plan.Pointee;
import dev.quern.back.simd.plan.Shape;
import dev.quern.back.simd.plan.Variant;
import dev.quern.ir.Block;
import dev.quern.ir.Flags;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Local;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.transform.Pass;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Sets {@link Flags#RECOVERS} on the reads that must deal with being out of bounds by themselves.
 *
 * <p>Under {@link BadReads#RESTART}, the others stop the worker, and other code runs their chunk
 * again; in a kernel with barriers, their whole group. That is sound while nothing lasting has been
 * done. Private and local memory do not last. Nor does a plain store to a buffer that the kernel
 * never reads, since the second run stores the same.
 */
public record MarkRecoveringReads(Variant variant, BadReads badReads) implements Pass {
    @Override
    public boolean run(Module module) {
        Function kernel = module.kernels().getFirst();
        boolean mayRestart = badReads == BadReads.RESTART;
        var pending = new ArrayDeque<>(mayRestart ? tooLate(kernel) : kernel.instructions());
        var callees = new HashSet<Function>();
        boolean changed = false;
        while (!pending.isEmpty()) {
            Inst inst = pending.pop();
            if (inst.op() == Op.CALL && callees.add(inst.callee()))
                pending.addAll(inst.callee().instructions());
            if (!Pointee.isTolerable(inst)) continue;
            inst.setFlags(inst.flags() | Flags.RECOVERS);
            changed = true;
        }
        return changed;
    }

    /** The instructions that may run after something lasting. */
    private Collection<Inst> tooLate(Function kernel) {
        var late = new HashSet<Inst>();
        var after = new HashSet<Block>();
        Predicate<Inst> lasts = new MemoryEffects().lastingIn(kernel, variant.distinctBuffers());
        for (Block block : BlockOrder.reversePostorder(kernel)) {
            if (after.contains(block)) continue;
            Inst first = block.first();
            while (first != null && !lasts.test(first)) first = first.next();
            if (first == null) continue;
            for (Inst inst = first; inst != null; inst = inst.next()) late.add(inst);
            after.addAll(closure(block, Block::successors));
            // Lanes that part run both sides of a branch, in either order.
            Set<Block> before = closure(block, Block::predecessors);
            for (Block other : kernel.blocks()) {
                if (after.contains(other) || (other != block && !before.contains(other)))
                    other.forEach(late::add);
            }
        }
        if (late.isEmpty() || kernel.instructions().stream().noneMatch(i -> i.op() == Op.BARRIER))
            return late;
        if (barriersMayDiverge(kernel)) return kernel.instructions();
        extendToBarriers(late);
        return late;
    }

    /** The blocks that one step or more lead to. */
    private static Set<Block> closure(
            Block start, java.util.function.Function<Block, List<Block>> step) {
        var found = new HashSet<Block>();
        var pending = new ArrayDeque<>(step.apply(start));
        while (!pending.isEmpty()) {
            Block block = pending.pop();
            if (found.add(block)) pending.addAll(step.apply(block));
        }
        return found;
    }

    /** When a chunk leaves a barrier, those before it have already run as far as the next one. */
    private static void extendToBarriers(Set<Inst> late) {
        var pending = new ArrayDeque<>(late);
        while (!pending.isEmpty()) {
            Inst inst = pending.pop();
            Inst previous = inst.previous();
            List<Inst> before =
                    previous != null
                            ? List.of(previous)
                            : inst.parent().predecessors().stream().map(Block::terminator).toList();
            for (Inst each : before) {
                if (each.op() != Op.BARRIER && late.add(each)) pending.push(each);
            }
        }
    }

    /** Whether some work-items of a group may go on, or return, while others wait at a barrier. */
    private static boolean barriersMayDiverge(Function kernel) {
        var shapes = new Divergence(kernel, new LinearOrder(kernel), MarkRecoveringReads::inGroup);
        return kernel.instructions().stream()
                .anyMatch(i -> i.op() == Op.BARRIER && !shapes.waitingAt(i.parent()).isEmpty());
    }

    /** Whether a value is the same for a whole group. */
    private static Shape inGroup(Local value, Divergence known) {
        if (!(value instanceof Inst inst)) return Shape.UNIFORM;
        boolean same =
                switch (inst.op()) {
                    case LOCAL_ID, SUB_GROUP_ID, SUB_GROUP_LOCAL_ID, ALLOCA, CALL -> false;
                    default -> known.hasUniformOperands(inst) && !inst.hasEffects();
                };
        return same ? Shape.UNIFORM : Shape.VARYING;
    }
}
