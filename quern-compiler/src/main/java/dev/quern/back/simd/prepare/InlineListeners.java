package dev.quern.back.simd.prepare;

import dev.quern.analysis.CallGraph;
import dev.quern.back.simd.plan.MemoryEffects;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.transform.FunctionPass;
import dev.quern.transform.call.Inlining;

import java.util.List;

/**
 * Inlines into the kernel whatever may wait for another work-item, since only the kernel's own code
 * can give way to another sub-group.
 */
public final class InlineListeners implements FunctionPass {
    @Override
    public boolean run(Function fn) {
        if (!fn.isKernel()) return false;
        for (boolean changed = false; ; changed = true) {
            var effects = new MemoryEffects();
            List<Inst> calls = CallGraph.calls(fn).stream().filter(effects::listens).toList();
            if (calls.isEmpty()) return changed;
            calls.forEach(Inlining::inline);
        }
    }
}
