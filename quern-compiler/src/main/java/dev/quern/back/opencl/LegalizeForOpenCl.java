package dev.quern.back.opencl;

import dev.quern.analysis.CallGraph;
import dev.quern.ir.Block;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;
import dev.quern.transform.call.Inlining;
import dev.quern.transform.flow.Cfg;
import dev.quern.transform.legalize.BlockExpansion;
import dev.quern.transform.legalize.Legalize;
import dev.quern.transform.legalize.Missing;
import dev.quern.transform.legalize.Scalarize;

import org.jspecify.annotations.Nullable;

import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;

/** Rewrites the IR that OpenCL's SPIR-V has no instruction for. */
final class LegalizeForOpenCl extends Legalize {
    private static final int MOST_STORES = 16;

    LegalizeForOpenCl() {
        // A bool is not a number in SPIR-V.
        super(
                Missing.FUNNEL_SHIFT,
                Missing.BOOLEAN_ARITHMETIC,
                Missing.BOOLEAN_EQUALITY,
                Missing.BOOLEAN_CASTS,
                Missing.ODD_WIDTH_ACCESS);
    }

    @Override
    public boolean run(Function fn) {
        boolean changed = inlineKernels(fn);
        if (hasOddVectors(fn)) changed |= new Scalarize().run(fn);
        changed |= BlockExpansion.expandAll(fn, LegalizeForOpenCl::fill);
        changed |= super.run(fn);
        for (Block block : List.copyOf(fn.blocks())) changed |= mergeRepeatedEdges(block);
        return changed;
    }

    /** An entry point cannot be called. */
    private static boolean inlineKernels(Function fn) {
        boolean changed = false;
        var pending = new ArrayDeque<>(CallGraph.calls(fn));
        while (!pending.isEmpty()) {
            Inst call = pending.remove();
            if (!call.isPlaced() || !call.callee().isKernel()) continue;
            Inlining.inline(call);
            pending.addAll(CallGraph.calls(fn));
            changed = true;
        }
        return changed;
    }

    private static boolean hasOddVectors(Function fn) {
        for (Inst inst : fn.instructions()) {
            if (!Types.isLegal(inst.type()) || packsBools(inst)) return true;
            for (Value operand : inst.operands()) {
                if (!Types.isLegal(operand.type())) return true;
            }
        }
        return false;
    }

    private static boolean packsBools(Inst inst) {
        return inst.is(Op.BITCAST)
                && (inst.type().bits() == 1 || inst.operand(0).type().bits() == 1);
    }

    /** SPIR-V can copy memory, but not fill it. */
    private static @Nullable BlockExpansion fill(Inst inst) {
        int step = Integer.lowestOneBit(inst.alignment() | Integer.BYTES);
        return inst.is(Op.MEMSET) ? new BlockExpansion(step, step, step, MOST_STORES) : null;
    }

    /** Drivers built on LLVM miscount a phi's inputs when two edges come from one block. */
    private static boolean mergeRepeatedEdges(Block source) {
        Inst terminator = source.terminator();
        var seen = new HashSet<Block>();
        var repeated = new LinkedHashSet<Block>();
        for (int i = 0; i < terminator.blockCount(); i++) {
            if (!seen.add(terminator.block(i))) repeated.add(terminator.block(i));
        }
        repeated.removeIf(target -> target.phis().isEmpty());
        for (Block target : repeated) Cfg.splitPredecessors(target, List.of(source));
        return !repeated.isEmpty();
    }
}
