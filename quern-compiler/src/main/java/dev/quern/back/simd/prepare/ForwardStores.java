package dev.quern.back.simd.prepare;

import dev.quern.analysis.Affine;
import dev.quern.analysis.Dominators;
import dev.quern.analysis.Loop;
import dev.quern.analysis.Loops;
import dev.quern.back.simd.plan.BadReads;
import dev.quern.back.simd.plan.Pointee;
import dev.quern.back.simd.plan.Variant;
import dev.quern.ir.Builder;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;
import dev.quern.transform.FunctionPass;
import dev.quern.transform.memory.PromoteLocals;

import java.util.List;
import java.util.OptionalLong;

/**
 * Passes in a register what one iteration of a loop stores and the next one loads, as in a running
 * sum or a dynamic programme. The way through memory would bound the loop's speed.
 */
record ForwardStores(Variant variant, BadReads badReads) implements FunctionPass {

    @Override
    public boolean run(Function fn) {
        var dominators = new Dominators(fn);
        List<Loop> loops = new Loops(fn, dominators).innerFirst();
        if (loops.isEmpty()) return false;
        var aliases = new Aliases(fn, variant);
        boolean changed = false;
        for (Loop loop : loops) {
            FirstIteration first = FirstIteration.of(loop, dominators);
            if (!loop.children().isEmpty()
                    || first == null
                    || !first.leavesByHeader()
                    || !first.knowsEntry()) continue;
            List<Inst> accesses = Aliases.plainAccesses(loop);
            for (Inst load : accesses) {
                if (load.op() != Op.LOAD) continue;
                List<Inst> stores =
                        accesses.stream()
                                .filter(other ->
                                        other.op() == Op.STORE && aliases.mayOverlap(load, other))
                                .toList();
                if (stores.size() != 1 || !feeds(stores.getFirst(), load, loop, first)) continue;
                if (mayWrap(stores.getFirst(), load, loop)) {
                    // A load that has wrapped would have to give zero, not what was stored.
                    if (badReads != BadReads.FAIL) continue;
                    Pointee.onlyCheck(
                            Builder.before(load).emitLike(load, load.type(), load.operand(0)));
                }
                forward(stores.getFirst(), load, first);
                changed = true;
            }
        }
        if (changed) new PromoteLocals().run(fn);
        return changed;
    }

    private static boolean feeds(Inst store, Inst load, Loop loop, FirstIteration first) {
        for (Inst access : List.of(store, load)) {
            if (access.parent() == loop.header() || !first.alwaysRuns(access.parent()))
                return false;
        }
        Pointee to = Pointee.of(store);
        Pointee from = Pointee.of(load);
        long stride = Affine.stride(to.offset(), loop).orElse(0);
        if (!load.type().equals(store.operand(1).type())
                || !to.origin().equals(from.origin())
                || loop.defines(to.origin())
                || Math.abs(stride) < load.type().storeSize(64)
                || !first.knows(load.operand(0))) return false;
        Affine written = Affine.of(to.offset(), loop::defines);
        Affine read = Affine.of(from.offset(), loop::defines);
        return written.isLike(read) && written.constant() - read.constant() == stride;
    }

    /** Whether an index may wrap between a store and the load that it feeds. */
    private static boolean mayWrap(Inst store, Inst load, Loop loop) {
        Affine written = Affine.of(Pointee.of(store).offset(), loop::defines);
        Affine read = Affine.of(Pointee.of(load).offset(), loop::defines);
        for (int i = 0; i < read.indices().size() && !read.showsWraps(); i++) {
            Affine.Index index = read.indices().get(i);
            long gap = written.indices().get(i).value().constant() - index.value().constant();
            if (!Affine.stride(index.extension().operand(0), loop).equals(OptionalLong.of(gap)))
                return true;
        }
        return false;
    }

    private static void forward(Inst store, Inst load, FirstIteration first) {
        Value pointer = first.valueOf(load.operand(0));
        Builder b = first.aheadIf(first.entered());
        Inst variable = b.alloca(load.type().storeSize(64), 1);
        b.store(variable, b.emitLike(load, load.type(), pointer), 1);
        Builder.before(first.latch().terminator()).store(variable, store.operand(1), 1);
        load.setOperand(0, variable);
    }
}
