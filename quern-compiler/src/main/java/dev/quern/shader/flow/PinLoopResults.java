package dev.quern.shader.flow;

import static org.lwjgl.util.spvc.Spv.SpvBuiltInNumWorkgroups;

import dev.quern.analysis.Dominators;
import dev.quern.analysis.Loop;
import dev.quern.analysis.Loops;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.options.VulkanFeature;
import dev.quern.pass.FixIrreducible;
import dev.quern.pass.FunctionPass;
import dev.quern.pass.PromoteLocals;
import dev.quern.shader.model.Intrinsic;
import dev.quern.shader.model.Lanes;
import dev.quern.shader.model.Shader;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Works around a driver that runs a loop's arithmetic for lanes that have left it, and protects
 * only the values that the loop carries round (lavapipe in Mesa 22.3). Each value that is used
 * after a loop is made one of those, through a select that the driver cannot see through:
 *
 * <pre>
 *   kept = phi [0, entry], [result, latch]
 *   result = select never, kept, value
 * </pre>
 */
public final class PinLoopResults implements FunctionPass {
    private final Shader shader;

    public PinLoopResults(Shader shader) {
        this.shader = shader;
    }

    @Override
    public boolean run(Function fn) {
        if (!shader.has(VulkanFeature.PIN_LOOP_RESULTS)) return false;
        boolean changed = new FixIrreducible().run(fn);
        Value never = null;
        for (Loop loop : new Loops(fn, new Dominators(fn)).innerFirst()) {
            for (Inst value : results(loop)) {
                if (never == null) never = never(Builder.before(fn.entry().afterPhis()));
                pin(value, loop, never);
            }
        }
        return new PromoteLocals().run(fn) || changed;
    }

    private Value never(Builder b) {
        Value groups =
                shader.call(b, new Intrinsic.Input(SpvBuiltInNumWorkgroups), Type.I32.withLanes(3));
        return b.compare(Comparison.EQ, b.extract(groups, 0), 0);
    }

    private static List<Inst> results(Loop loop) {
        var results = new ArrayList<Inst>();
        boolean keepsPhis = leavesBeforeAnyUpdate(loop);
        for (Block block : loop.blocks()) {
            for (Inst inst : block) {
                if (keepsPhis && inst.op() == Op.PHI && block == loop.header()) continue;
                if (inst.type().lanes() <= Lanes.MAX && !usersAfter(inst, loop).isEmpty())
                    results.add(inst);
            }
        }
        return results;
    }

    /** The usual {@code for} loop, whose own phis are safe to use after it. */
    private static boolean leavesBeforeAnyUpdate(Loop loop) {
        for (Block exit : loop.exits()) {
            for (Block source : exit.predecessors()) {
                if (source != loop.header() && loop.contains(source)) return false;
            }
        }
        for (Inst phi : loop.header().phis()) {
            for (Value input : phi.operands()) {
                if (input != phi && input instanceof Inst inst && inst.parent() == loop.header())
                    return false;
            }
        }
        return true;
    }

    private static List<Inst> usersAfter(Inst value, Loop loop) {
        var users = new ArrayList<Inst>();
        for (Inst user : value.users()) {
            if (!loop.contains(user.parent())) users.add(user);
        }
        return users;
    }

    private static void pin(Inst value, Loop loop, Value never) {
        List<Inst> users = usersAfter(value, loop);
        Builder b =
                Builder.before(
                        value.op() == Op.PHI
                                ? value.parent().afterPhis()
                                : Objects.requireNonNull(value.next()));
        Inst cell = b.alloca(Lanes.bytes(value.type()), 1);
        Inst result = b.select(never, b.load(value.type(), cell, 1), value);
        b.store(cell, result, 1);
        for (Inst user : users) user.replaceOperand(value, result);
        for (Block entry : loop.entries()) {
            Builder.before(entry.terminator()).store(cell, Constant.zero(value.type()), 1);
        }
    }
}
