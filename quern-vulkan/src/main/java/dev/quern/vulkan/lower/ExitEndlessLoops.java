package dev.quern.vulkan.lower;

import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Function;
import dev.quern.ir.Global;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.FunctionPass;

import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;

/**
 * Gives each endless loop an exit that is never taken. A driver that caps loops ends these too, and
 * a work-item can only come to {@link CheckLoopCap}'s check if some path leads there.
 */
final class ExitEndlessLoops implements FunctionPass {
    private final Global control;

    ExitEndlessLoops(Global control) {
        this.control = control;
    }

    @Override
    public boolean run(Function fn) {
        List<Block> endless =
                PollInLoops.cycleHeads(fn).stream().filter(head -> !mayReturn(head)).toList();
        for (Block head : endless) {
            Block body = head.splitAt(head.afterPhis());
            Block exit = fn.addBlock();
            var b = new Builder(head);
            Value sixteen =
                    b.load(Type.I32, b.ptrAdd(control, ControlBlock.SIXTEEN), Integer.BYTES);
            b.branch(b.compare(Comparison.EQ, sixteen, 16), body, exit);
            b.moveToEnd(exit);
            b.retAnything();
        }
        return !endless.isEmpty();
    }

    private static boolean mayReturn(Block start) {
        var seen = new HashSet<>(List.of(start));
        var pending = new ArrayDeque<>(seen);
        while (!pending.isEmpty()) {
            Block block = pending.pop();
            if (block.terminator().op() == Op.RET) return true;
            for (Block next : block.successors()) {
                if (seen.add(next)) pending.push(next);
            }
        }
        return false;
    }
}
