package dev.quern.back.vulkan.lower;

import static org.lwjgl.util.spvc.Spv.SpvBuiltInLocalInvocationId;

import dev.quern.analysis.Dominators;
import dev.quern.analysis.Loops;
import dev.quern.back.vulkan.group.GroupIds;
import dev.quern.back.vulkan.model.EntryPoint;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Function;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Value;
import dev.quern.options.VulkanFeature;
import dev.quern.transform.Pass;
import dev.quern.transform.flow.FixIrreducible;

/**
 * Makes the lanes that pad a row of a work-group return at once. lavapipe 22.3 only masks their
 * accesses, so they load zeros and may stay in a loop after every work-item has left it. Their row
 * then passes more barriers than the others, and is abandoned.
 */
public final class RetireIdleLanes implements Pass {
    private static final int LANES = 8;

    private final Shader shader;

    public RetireIdleLanes(Shader shader) {
        this.shader = shader;
    }

    @Override
    public boolean run(Module module) {
        if (!shader.has(VulkanFeature.RETIRE_IDLE_LANES)) return false;
        for (EntryPoint entry : shader.entryPoints()) {
            if (hasLoop(entry)) guard(entry);
        }
        return true;
    }

    private static boolean hasLoop(EntryPoint entry) {
        for (Function fn : entry.functions()) {
            new FixIrreducible().run(fn);
            if (!new Loops(fn, new Dominators(fn)).innerFirst().isEmpty()) return true;
        }
        return false;
    }

    private void guard(EntryPoint entry) {
        Function fn = entry.function();
        Block body = fn.entry().splitAt(fn.entry().afterPhis());
        Block idle = fn.addBlock();
        new Builder(idle).ret();
        var b = new Builder(fn.entry());
        Value width = new GroupIds(shader, entry, b).width();
        Value x = shader.input(b, SpvBuiltInLocalInvocationId, 0);
        // The driver knows the width, so the test costs nothing where rows are full.
        Value isPadded = b.compare(Comparison.NE, b.op(Op.AND, width, LANES - 1), 0);
        b.branch(b.and(isPadded, b.compare(Comparison.UGE, x, width)), idle, body);
    }
}
