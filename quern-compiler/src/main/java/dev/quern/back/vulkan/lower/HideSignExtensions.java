package dev.quern.back.vulkan.lower;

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
 * Widens an {@code int} to a {@code long} as {@code zext(x ^ 2^31) - 2^31}. lavapipe 22.3 takes the
 * plain conversion for a large positive number when it is compared with a constant, and it finds
 * constants and conversions through vectors and variables where Quern does not.
 */
public final class HideSignExtensions implements Pass {
    private static final long SIGN = 1L << 31;

    private final Shader shader;

    public HideSignExtensions(Shader shader) {
        this.shader = shader;
    }

    @Override
    public boolean run(Module module) {
        if (!shader.has(VulkanFeature.HIDE_SIGN_EXTENSIONS)) return false;
        boolean changed = false;
        for (Function fn : module.functions()) {
            for (Inst inst : fn.instructions()) {
                if (inst.op() != Op.SEXT || inst.operand(0).type().bits() != 32) continue;
                Builder b = Builder.before(inst);
                Value biased = b.cast(Op.ZEXT, b.op(Op.XOR, inst.operand(0), SIGN), inst.type());
                inst.replaceWith(b.op(Op.SUB, biased, SIGN));
                changed = true;
            }
        }
        return changed;
    }
}
