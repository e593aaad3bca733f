package dev.quern.vulkan.lower;

import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Cloner;
import dev.quern.ir.Comparison;
import dev.quern.ir.Flags;
import dev.quern.ir.Function;
import dev.quern.ir.Global;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.Pass;
import dev.quern.transform.PassDriver;
import dev.quern.transform.call.InlineCalls;
import dev.quern.transform.pipeline.Pipeline;

import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.stream.Stream;

/**
 * If a loop is endless, gives every loop an exit that is never taken. A driver that caps loops ends
 * such a loop too, and a work-item can only come to {@link CheckLoopCap}'s check if some path leads
 * there.
 */
final class ExitEndlessLoops implements Pass {
    private final Global control;

    ExitEndlessLoops(Global control) {
        this.control = control;
    }

    @Override
    public boolean run(Module module) {
        if (!hasEndlessLoop(module)) return false;
        for (Function fn : module.functions()) {
            if (!fn.isDeclaration()) addExits(fn);
        }
        return true;
    }

    /**
     * Looks at an optimised copy, since a test such as {@code i >= 0u} is an exit until it folds.
     */
    private static boolean hasEndlessLoop(Module module) {
        if (loopHeads(module).findAny().isEmpty()) return false;
        Module copy = Cloner.extract(module, module.kernels());
        new PassDriver().run(List.of(new InlineCalls(Pipeline.cleanUp())), copy);
        return !loopHeads(copy).allMatch(ExitEndlessLoops::mayReturn);
    }

    private static Stream<Block> loopHeads(Module module) {
        return module.functions().stream()
                .filter(fn -> !fn.isDeclaration())
                .flatMap(fn -> PollInLoops.cycleHeads(fn).stream());
    }

    private void addExits(Function fn) {
        for (Block head : PollInLoops.cycleHeads(fn)) {
            Block body = head.splitAt(head.afterPhis());
            Block exit = fn.addBlock();
            var b = new Builder(head);
            // A driver drops a loop with nothing in it, so the load must stay there.
            Value sixteen =
                    b.load(Type.I32, b.ptrAdd(control, ControlBlock.SIXTEEN), Integer.BYTES)
                            .withFlags(Flags.VOLATILE);
            b.branch(b.compare(Comparison.EQ, sixteen, 16), body, exit);
            b.moveToEnd(exit);
            b.retAnything();
        }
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
