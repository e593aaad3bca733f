package dev.quern.back.simd.prepare;

import dev.quern.analysis.Dominators;
import dev.quern.analysis.Loop;
import dev.quern.analysis.Loops;
import dev.quern.back.simd.plan.Variant;
import dev.quern.ir.Builder;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.FunctionPass;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.function.Predicate;

/**
 * Hoists loop-invariant loads, and promotes a location that a loop updates to a variable. LLVM can
 * do neither once accesses are checked and masked.
 */
record HoistMemory(Variant variant) implements FunctionPass {

    @Override
    public boolean run(Function fn) {
        if (fn.blocks().size() == 1) return false;
        var dominators = new Dominators(fn);
        List<Loop> loops = new Loops(fn, dominators).innerFirst();
        if (loops.isEmpty()) return false;
        var aliases = new Aliases(fn, variant);
        BitSet varying = variant.lanes() == 1 ? new BitSet() : mayVary(fn);
        // A uniform load is cheap, and behind a condition it would no longer count as uniform.
        Predicate<Value> pays =
                pointer ->
                        variant.lanes() == 1
                                || (pointer instanceof Inst inst && varying.get(inst.id()));
        var outdated = new HashSet<Loop>();
        for (Loop loop : loops) {
            if (!outdated.contains(loop)) {
                FirstIteration first = FirstIteration.of(loop, dominators);
                var accesses = new ArrayList<>(Aliases.plainAccesses(loop));
                if (first == null || !new Hoisting(loop, first, aliases, pays, accesses).run())
                    continue;
                outdated.add(loop);
            }
            if (loop.parent() != null) outdated.add(loop.parent());
        }
        return !outdated.isEmpty();
    }

    /** The values that are computed from the lane's number. */
    private static BitSet mayVary(Function fn) {
        var varying = new BitSet();
        var pending = new ArrayDeque<Inst>();
        for (Inst inst : fn.instructions()) {
            if (inst.op() == Op.SUB_GROUP_LOCAL_ID) pending.push(inst);
        }
        while (!pending.isEmpty()) {
            Inst inst = pending.pop();
            if (varying.get(inst.id())) continue;
            varying.set(inst.id());
            pending.addAll(inst.users());
        }
        return varying;
    }

    /** The work on one loop, with the accesses that it still has. */
    private record Hoisting(
            Loop loop,
            FirstIteration first,
            Aliases aliases,
            Predicate<Value> pays,
            List<Inst> accesses) {
        boolean run() {

            boolean changed = false;
            for (Inst load : List.copyOf(accesses)) {
                if (load.op() != Op.LOAD
                        || loop.defines(load.operand(0))
                        || !accesses.contains(load)
                        || !first.alwaysRuns(load.parent())) continue;
                changed |= hoist(load);
            }
            return changed;
        }

        private boolean hoist(Inst load) {
            Value pointer = load.operand(0);
            List<Inst> rivals =
                    accesses.stream().filter(other -> aliases.mayOverlap(load, other)).toList();
            List<Inst> stores = rivals.stream().filter(other -> other.op() == Op.STORE).toList();
            if (stores.isEmpty() && !first.maySkip(load.parent())) {
                load.detach();
                Builder b = first.ahead();
                b.block().insert(load, b.block().terminator());
                accesses.remove(load);
                return true;
            }
            if (!pays.test(pointer)
                    || !first.knowsEntry()
                    || (!stores.isEmpty() && !accumulates(load, rivals, stores))) return false;

            Value entered = first.entered();
            Builder b = first.aheadIf(entered);
            Inst variable = b.alloca(load.type().storeSize(64), load.alignment());
            b.store(variable, b.emitLike(load, load.type(), pointer), load.alignment());
            if (!stores.isEmpty()) {
                b = first.behindIf(entered);
                b.emitLike(
                        stores.getFirst(),
                        Type.VOID,
                        pointer,
                        b.load(load.type(), variable, load.alignment()));
            }
            for (Inst access : stores.isEmpty() ? List.of(load) : rivals) {
                access.setOperand(0, variable);
                accesses.remove(access);
            }
            return true;
        }

        private boolean accumulates(Inst load, List<Inst> rivals, List<Inst> stores) {
            for (Inst other : rivals) {
                if (!other.operand(0).equals(load.operand(0))
                        || !other.accessType().equals(load.type())
                        || other.parent() == loop.header()) return false;
            }
            return first.leavesByHeader()
                    && stores.stream().anyMatch(store -> first.alwaysRuns(store.parent()));
        }
    }
}
