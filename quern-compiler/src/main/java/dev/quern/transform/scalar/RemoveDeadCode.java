package dev.quern.transform.scalar;

import dev.quern.analysis.Address;
import dev.quern.analysis.VariableAccess;
import dev.quern.ir.Block;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.transform.FunctionPass;
import dev.quern.transform.PassDriver;

import java.util.ArrayDeque;
import java.util.List;

/**
 * Removes whatever no effect or branch depends on, including cycles of dead phis and private
 * variables that are only written. Given a whole module, it removes unused symbols too.
 */
public final class RemoveDeadCode implements FunctionPass {
    @Override
    public boolean run(Module module, PassDriver driver) {
        boolean changed = FunctionPass.super.run(module, driver);
        return new RemoveUnusedSymbols().run(module) || changed;
    }

    @Override
    public boolean run(Function fn) {
        boolean changed = removeUnreadWrites(fn);
        boolean[] live = findLive(fn);
        for (Block block : fn.blocks()) {
            for (Inst inst : block) {
                if (live[inst.id()]) continue;
                inst.erase();
                changed = true;
            }
        }
        return changed;
    }

    /** Whether an instruction must stay even if unused. A device is to report a bad load. */
    static boolean mustStay(Inst inst) {
        return inst.hasEffects()
                || (inst.op() == Op.LOAD
                        && Address.of(inst.operand(0)).isOutOfBounds(VariableAccess.sizeOf(inst)));
    }

    private static boolean[] findLive(Function fn) {
        var live = new boolean[fn.valueLimit()];
        var pending = new ArrayDeque<Inst>();
        for (Block block : fn.blocks()) {
            for (Inst inst : block) {
                live[inst.id()] = mustStay(inst);
                if (live[inst.id()]) pending.push(inst);
            }
        }
        while (!pending.isEmpty()) {
            Inst inst = pending.pop();
            for (int i = 0; i < inst.operandCount(); i++) {
                if (inst.operand(i) instanceof Inst needed && !live[needed.id()]) {
                    live[needed.id()] = true;
                    pending.push(needed);
                }
            }
        }
        return live;
    }

    private static boolean removeUnreadWrites(Function fn) {
        var unread = new ArrayDeque<VariableAccess>();
        for (Inst inst : fn.entry()) {
            List<VariableAccess> accesses =
                    inst.op() == Op.ALLOCA ? VariableAccess.all(inst, inst.size()) : null;
            if (accesses != null && onlyWrite(accesses)) unread.addAll(accesses);
        }
        for (VariableAccess access : unread) access.inst().erase();
        return !unread.isEmpty();
    }

    private static boolean onlyWrite(List<VariableAccess> accesses) {
        for (VariableAccess access : accesses) {
            Inst inst = access.inst();
            if (!access.writes()) return false;
            if (inst.op() == Op.MEMCPY
                    && Address.of(inst.operand(1)).isOutOfBounds(access.size())) {
                return false;
            }
        }
        return true;
    }
}
