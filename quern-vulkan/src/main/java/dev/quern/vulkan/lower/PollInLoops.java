package dev.quern.vulkan.lower;

import dev.quern.analysis.BlockOrder;
import dev.quern.analysis.CallGraph;
import dev.quern.back.vulkan.model.DeviceClock;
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
 * Makes a function return once the launch's time is up, since Vulkan cannot stop a dispatch. A
 * work-item keeps that time itself, because Vulkan does not promise that it sees what the host
 * writes meanwhile. The control block is in host memory, which is slow to read from a GPU, so only
 * long loops ever look at it.
 */
final class PollInLoops implements FunctionPass {
    private static final int ITERATIONS_PER_POLL = 1024;

    private final Global control;
    private final Variant.Polling polling;

    PollInLoops(Global control, Variant.Polling polling) {
        this.control = control;
        this.polling = polling;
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
        Inst iterations = counter(b);
        Inst units = counter(b);
        Block stop = fn.addBlock();
        b.moveToEnd(stop);
        set(b, ControlBlock.CANCELLED, Constant.i32(1));
        b.retAnything();
        // Each call counts from zero, so short loops that call each other would never look.
        int period = callsLoop(fn) ? 1 : ITERATIONS_PER_POLL;
        for (Block head : heads) poll(head, period, iterations, units, stop);
        return true;
    }

    private static boolean callsLoop(Function fn) {
        return CallGraph.calleesFirst(List.of(fn)).stream()
                .anyMatch(callee ->
                        callee != fn && !callee.isDeclaration() && !cycleHeads(callee).isEmpty());
    }

    private void poll(Block head, int period, Inst iterations, Inst units, Block stop) {
        Block body = head.splitAt(head.afterPhis());
        Block look = head.function().addBlock();
        var b = new Builder(head);
        Value count = increase(b, iterations, Constant.i32(1));
        b.branch(b.compare(Comparison.NE, b.op(Op.AND, count, period - 1), 0), body, look);

        b.moveToEnd(look);
        Value spent =
                polling == Variant.Polling.BY_CLOCK ? clockUnits(b) : countedUnits(b, count, units);
        Value isLate = b.compare(Comparison.SGT, spent, get(b, ControlBlock.ALLOWANCE));
        Value isCancelled = b.compare(Comparison.NE, get(b, ControlBlock.CANCELLED), 0);
        b.branch(b.or(isLate, isCancelled), stop, body);
    }

    private static Value countedUnits(Builder b, Value count, Inst units) {
        Value rest = b.op(Op.AND, count, (1L << ControlBlock.UNIT_BITS) - 1);
        return increase(b, units, b.cast(Op.ZEXT, b.compare(Comparison.EQ, rest, 0), Type.I32));
    }

    /** Work-items race to note the start, which can only make it later. */
    private Value clockUnits(Builder b) {
        Block note = b.function().addBlock();
        Block known = b.function().addBlock();
        Value now = DeviceClock.read(b, ControlBlock.UNIT_BITS);
        Value started = get(b, ControlBlock.STARTED);
        Value isFirst = b.compare(Comparison.EQ, started, 0);
        b.branch(isFirst, note, known);
        b.moveToEnd(note);
        set(b, ControlBlock.STARTED, now);
        b.jump(known);
        b.moveToEnd(known);
        return b.select(isFirst, Constant.i32(0), b.sub(now, started));
    }

    private static Inst counter(Builder b) {
        Inst counter = b.alloca(Integer.BYTES, Integer.BYTES);
        b.store(counter, Constant.i32(0), Integer.BYTES);
        return counter;
    }

    private static Value increase(Builder b, Inst counter, Value step) {
        Value sum = b.add(b.load(Type.I32, counter, Integer.BYTES), step);
        b.store(counter, sum, Integer.BYTES);
        return sum;
    }

    private Value get(Builder b, int offset) {
        Inst word = b.load(Type.I32, b.ptrAdd(control, offset), Integer.BYTES);
        word.setFlags(Flags.VOLATILE);
        return word;
    }

    private void set(Builder b, int offset, Value word) {
        b.store(b.ptrAdd(control, offset), word, Integer.BYTES).setFlags(Flags.VOLATILE);
    }
}
