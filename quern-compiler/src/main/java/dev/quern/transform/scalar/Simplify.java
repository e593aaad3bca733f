package dev.quern.transform.scalar;

import dev.quern.analysis.BlockOrder;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Value;
import dev.quern.transform.FunctionPass;
import dev.quern.transform.flow.Cfg;
import dev.quern.transform.scalar.rules.Rules;

import org.jspecify.annotations.Nullable;

import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.List;

/**
 * Folds constants and applies the algebraic {@link Rules}, in one sweep that meets operands before
 * their users. It folds constant branches on the way, so that constants also pass through the phis
 * behind them.
 */
public final class Simplify implements FunctionPass {
    @Override
    public boolean run(Function fn) {
        List<Block> order = BlockOrder.reversePostorder(fn);
        var sweep = new Sweep(fn);
        boolean pruned = Cfg.retainOnly(fn, order);
        boolean folded = false;
        var reached = new BitSet();
        reached.set(fn.entry().id());
        for (Block block : order) {
            // Unreachable code may use its own result, and rewriting that might never end.
            if (!reached.get(block.id())) {
                if (block.predecessors().isEmpty()) Cfg.disconnect(block);
                continue;
            }
            sweep.simplify(block);
            folded |= Cfg.foldConstantBranch(block);
            Inst terminator = block.terminator();
            for (int i = 0; i < terminator.blockCount(); i++) reached.set(terminator.block(i).id());
        }
        if (folded) Cfg.removeUnreachable(fn);
        return pruned || folded || sweep.changed;
    }

    private static final class Sweep {
        private final Builder b;
        private final ArrayDeque<Inst> maybeDead = new ArrayDeque<>();
        private @Nullable Inst cursor;
        boolean changed;

        Sweep(Function fn) {
            b = new Builder(fn.entry());
        }

        void simplify(Block block) {
            cursor = block.first();
            while (cursor != null) {
                Inst inst = cursor;
                cursor = inst.next();
                if (isDead(inst)) erase(inst);
                else rewrite(inst, block);
            }
        }

        private void rewrite(Inst inst, Block block) {
            changed |= Rules.tidyOperands(inst);
            Inst previous = inst.previous();
            b.moveBefore(inst);
            Value simpler = Rules.simplify(inst, b);
            if (simpler == inst) return;
            // Whatever the rule has made gets its own turn next.
            cursor = previous == null ? block.first() : previous.next();
            if (simpler instanceof Inst made && made.name() == null) made.setName(inst.name());
            inst.replaceUsesWith(simpler);
            erase(inst);
        }

        private static boolean isDead(Inst inst) {
            return inst.useCount() == 0 && !RemoveDeadCode.mustStay(inst);
        }

        /** Also erases what only this instruction used, so that rules can trust use counts. */
        private void erase(Inst first) {
            changed = true;
            maybeDead.push(first);
            while (!maybeDead.isEmpty()) {
                Inst inst = maybeDead.pop();
                if (!inst.isPlaced() || (inst != first && !isDead(inst))) continue;
                if (inst == cursor) cursor = inst.next();
                inst.erase();
                for (int i = 0; i < inst.operandCount(); i++) {
                    if (inst.operand(i) instanceof Inst operand && operand.useCount() == 0) {
                        maybeDead.push(operand);
                    }
                }
            }
        }
    }
}
