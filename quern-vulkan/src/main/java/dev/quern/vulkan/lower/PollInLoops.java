package dev.quern.vulkan.lower;

import dev.quern.analysis.BlockOrder;
import dev.quern.analysis.CallGraph;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Function;
import dev.quern.ir.Global;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.FunctionPass;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Makes a function return once the launch is cancelled, since Vulkan cannot stop a dispatch. The
 * flag is in host memory, which is slow to read from a GPU, so only long loops ever look at it.
 */
final class PollInLoops implements FunctionPass {
    private static final int ITERATIONS_PER_POLL = 1024;

    private final Global control;

    PollInLoops(Global control) {
        this.control = control;
    }

    /** Blocks that between them lie on every cycle. */
    static Set<Block> cycleHeads(Function fn) {
        var seen = new HashSet<Block>();
        var heads = new LinkedHashSet<Block>();
        for (Block block : BlockOrder.reversePostorder(fn)) {
            seen.add(block);
            for (Block successor : block.successors()) {
                if (seen.contains(successor)) heads.add(successor);
            }
        }
        return heads;
    }

    @Override
    public boolean run(Function fn) {
        Set<Block> heads = cycleHeads(fn);
        if (heads.isEmpty()) return false;
        Builder b = Builder.before(fn.entry().terminator());
        Inst iterations = b.alloca(Integer.BYTES, Integer.BYTES);
        b.store(iterations, Constant.i32(0), Integer.BYTES);
        Block stop = fn.addBlock();
        b.moveToEnd(stop);
        b.retAnything();
        // Each call counts from zero, so short loops that call each other would never look.
        int period = callsLoop(fn) ? 1 : ITERATIONS_PER_POLL;
        for (Block head : heads) poll(head, period, iterations, stop);
        return true;
    }

    private static boolean callsLoop(Function fn) {
        return CallGraph.calleesFirst(List.of(fn)).stream()
                .anyMatch(callee ->
                        callee != fn && !callee.isDeclaration() && !cycleHeads(callee).isEmpty());
    }

    private void poll(Block head, int period, Inst iterations, Block stop) {
        Block body = head.splitAt(head.afterPhis());
        Block look = head.function().addBlock();
        var b = new Builder(head);
        Value count = b.op(Op.ADD, b.load(Type.I32, iterations, Integer.BYTES), 1);
        b.store(iterations, count, Integer.BYTES);
        b.branch(b.compare(Comparison.NE, b.op(Op.AND, count, period - 1), 0), body, look);
        b.moveToEnd(look);
        Inst flag = b.load(Type.I32, b.ptrAdd(control, ControlBlock.CANCELLED), Integer.BYTES);
        flag.setFlags(Flags.VOLATILE);
        b.branch(b.compare(Comparison.EQ, flag, 0), body, stop);
    }
}
