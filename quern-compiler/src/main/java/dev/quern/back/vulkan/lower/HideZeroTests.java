package dev.quern.back.vulkan.lower;

import dev.quern.back.vulkan.model.Shader;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;
import dev.quern.options.VulkanFeature;
import dev.quern.transform.legalize.InstructionPass;

/**
 * Keeps the driver from knowing the zero in {@code (as_uint(x) & 0x7fffffff) == 0}. The LLVM in
 * lavapipe 26.2 makes that {@code x == 0}, which there holds for subnormal numbers too.
 */
public final class HideZeroTests implements InstructionPass {
    private final Shader shader;

    public HideZeroTests(Shader shader) {
        this.shader = shader;
    }

    @Override
    public Value rewrite(Builder b, Inst inst) {
        if (!shader.has(VulkanFeature.HIDE_ZERO_TESTS) || !inst.is(Op.ICMP)) return inst;
        Value size = inst.operand(0);
        if (!inst.operand(1).equals(Constant.zero(size.type())) || !dropsSign(size)) return inst;
        return b.compare(
                inst.comparison(), size, HideMergeMasks.hiddenZero(shader, b, size.type()));
    }

    private static boolean dropsSign(Value value) {
        if (!(value instanceof Inst inst) || !(inst.is(Op.AND) || inst.is(Op.SHL))) return false;
        long sign = 1L << (inst.type().bits() - 1);
        return inst.operand(1).equals(Constant.of(inst.type(), inst.is(Op.AND) ? sign - 1 : 1))
                && inst.operand(0) instanceof Inst cast
                && cast.is(Op.BITCAST)
                && cast.operand(0).type().isFloat();
    }
}
