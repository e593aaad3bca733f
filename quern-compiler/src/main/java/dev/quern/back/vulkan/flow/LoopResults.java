package dev.quern.back.vulkan.flow;

import static org.lwjgl.util.spvc.Spv.SpvOpStore;

import dev.quern.analysis.Dominators;
import dev.quern.analysis.Loop;
import dev.quern.analysis.Loops;
import dev.quern.back.vulkan.model.Intrinsic;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;
import dev.quern.options.VulkanFeature;
import dev.quern.transform.flow.FixIrreducible;

import java.util.HashMap;
import java.util.Map;

/**
 * Finds the loops that need a false exit, for a driver that runs a loop's instructions again for
 * lanes that have left it (lavapipe 22.3, SwiftShader). Only phis keep their values there. With a
 * second exit, which is never taken, each value that outlives the loop must pass through a phi.
 */
public final class LoopResults {
    private final Shader shader;
    private int exitCount;

    public LoopResults(Shader shader) {
        this.shader = shader;
    }

    /** For the header of each such loop, a false condition that the driver cannot fold. */
    public Map<Block, Value> falseExits(Function fn) {
        if (!shader.has(VulkanFeature.PIN_LOOP_RESULTS)) return Map.of();
        new FixIrreducible().run(fn);
        var exits = new HashMap<Block, Value>();

        for (Loop loop : new Loops(fn, new Dominators(fn)).innerFirst()) {
            if (hasResults(loop))
                exits.put(loop.header(), never(Builder.before(fn.entry().afterPhis())));
        }
        return exits;
    }

    /** Each loop gets its own, since a driver could fold an outer loop's condition inside it. */
    private Value never(Builder b) {
        return b.compare(Comparison.EQ, shader.groupCount(b), -1L - exitCount++);
    }

    private boolean hasResults(Loop loop) {
        boolean keepsPhis = leavesBeforeAnyUpdate(loop);
        for (Block block : loop.blocks()) {
            for (Inst inst : block) {
                if (keepsPhis && inst.op() == Op.PHI && block == loop.header()) continue;
                if (setsVariable(inst) && !(keepsPhis && isUpdate(inst, loop))) return true;
                for (Inst user : inst.users()) {
                    if (!loop.contains(user.parent())) return true;
                }
            }
        }
        return false;
    }

    /** The driver may keep a private variable in registers, where it is one more result. */
    private boolean setsVariable(Inst inst) {
        Intrinsic intrinsic = shader.intrinsicOf(inst);
        if (intrinsic == null) return inst.op() == Op.CALL && inst.hasEffects();
        return intrinsic instanceof Intrinsic.ElementAccess access
                && access.memory().isPrivate()
                && access.opcode() == SpvOpStore;
    }

    /** Whether a store becomes the input of a header's phi, by way of the loop's body alone. */
    private static boolean isUpdate(Inst store, Loop loop) {
        for (Value operand : store.operands()) {
            if (operand instanceof Inst inst
                    && inst.parent() == loop.header()
                    && inst.op() != Op.PHI) return false;
        }
        return store.parent() != loop.header();
    }

    /** The usual {@code for} loop, whose own phis are safe to use after it. */
    private static boolean leavesBeforeAnyUpdate(Loop loop) {
        for (Block block : loop.blocks()) {
            for (Block target : block.successors()) {
                if (block != loop.header() && !loop.contains(target)) return false;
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
}
