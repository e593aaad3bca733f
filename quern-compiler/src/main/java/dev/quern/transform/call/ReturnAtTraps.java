package dev.quern.transform.call;

import dev.quern.analysis.CallGraph;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.TargetException;
import dev.quern.transform.Costs;
import dev.quern.transform.Pass;
import dev.quern.transform.flow.Cfg;
import dev.quern.transform.scalar.RemoveUnusedSymbols;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;

/**
 * Makes a work-item that reaches {@code unreachable} leave its kernel. To Quern that is a trap, but
 * to a driver it is undefined behaviour, and the branch to it would be removed.
 */
public final class ReturnAtTraps implements Pass {
    @Override
    public boolean run(Module module) {
        var trappingSizes = new HashMap<Function, Long>();
        for (Function fn : CallGraph.calleesFirst(module.kernels())) {
            long added = 0;
            for (Inst call : CallGraph.calls(fn).reversed()) {
                Long size = trappingSizes.get(call.callee());
                if (size == null) continue;
                added += size;
                if (added > InlineCalls.MAX_FUNCTION_SIZE)
                    throw new TargetException(
                            call, "too many calls lead to a trap, and all must be inlined");
                Inlining.inline(call);
            }
            if (!traps(fn).isEmpty()) trappingSizes.put(fn, Costs.of(fn));
        }
        if (trappingSizes.isEmpty()) return false;
        for (Function kernel : module.kernels()) {
            Cfg.removeUnreachable(kernel);
            for (Inst trap : traps(kernel)) {
                Builder.before(trap).ret();
                trap.erase();
            }
        }
        new RemoveUnusedSymbols().run(module);
        return true;
    }

    private static List<Inst> traps(Function fn) {
        var traps = new ArrayList<Inst>();
        for (Block block : fn.blocks()) {
            if (block.terminator().op() == Op.UNREACHABLE) traps.add(block.terminator());
        }
        return traps;
    }
}
