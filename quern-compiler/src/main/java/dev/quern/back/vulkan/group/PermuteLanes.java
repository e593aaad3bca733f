package dev.quern.back.vulkan.group;

import static org.lwjgl.util.spvc.Spv.SpvBuiltInLocalInvocationId;

import dev.quern.back.vulkan.model.EntryPoint;
import dev.quern.back.vulkan.model.Intrinsic;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.ir.Builder;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Value;
import dev.quern.options.VulkanFeature;
import dev.quern.transform.Pass;

/**
 * For tests: a module with sub-groups sees its local ids as a driver could have dealt them. They
 * run backwards, and the first is among the last.
 */
public record PermuteLanes(Shader shader) implements Pass {
    @Override
    public boolean run(Module module) {
        if (!shader.has(VulkanFeature.PERMUTED_LANES) || !shader.runsGroupsAsRows()) return false;
        for (EntryPoint entry : shader.entryPoints()) {
            for (Function fn : entry.functions()) {
                for (Inst inst : fn.instructions()) {
                    if (shader.intrinsicOf(inst) instanceof Intrinsic.Input(int builtIn)
                            && builtIn == SpvBuiltInLocalInvocationId) permute(entry, inst);
                }
            }
        }
        return true;
    }

    private void permute(EntryPoint entry, Inst read) {
        Builder b = Builder.before(read);
        Value ids = b.emitLike(read, read.type());
        Value width = new GroupIds(shader, entry, b).width();
        read.replaceWith(b.insert(ids, b.op(Op.UREM, b.sub(width, b.extract(ids, 0)), width), 0));
    }
}
