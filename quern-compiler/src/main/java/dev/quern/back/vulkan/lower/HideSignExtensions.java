package dev.quern.back.vulkan.lower;

import dev.quern.back.vulkan.model.Shader;
import dev.quern.ir.Builder;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;
import dev.quern.options.VulkanFeature;
import dev.quern.transform.legalize.InstructionPass;

/**
 * Widens an {@code int} to a {@code long} as {@code zext(x ^ 2^31) - 2^31}. lavapipe 22.3 takes the
 * plain conversion for a large positive number when it is compared with a constant, and it finds
 * constants and conversions through vectors and variables where Quern does not.
 */
public final class HideSignExtensions implements InstructionPass {
    private static final long SIGN = 1L << 31;

    private final Shader shader;

    public HideSignExtensions(Shader shader) {
        this.shader = shader;
    }

    @Override
    public Value rewrite(Builder b, Inst inst) {
        if (!shader.has(VulkanFeature.HIDE_SIGN_EXTENSIONS)) return inst;
        if (!inst.is(Op.SEXT) || inst.operand(0).type().bits() != 32) return inst;
        Value biased = b.cast(Op.ZEXT, b.op(Op.XOR, inst.operand(0), SIGN), inst.type());
        return b.op(Op.SUB, biased, SIGN);
    }
}
