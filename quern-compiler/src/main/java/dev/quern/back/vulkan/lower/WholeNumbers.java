package dev.quern.back.vulkan.lower;

import dev.quern.back.vulkan.model.Glsl;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

/**
 * Builds {@code floor}, {@code ceil}, {@code trunc} and {@code rint}. No mode makes Vulkan's own
 * instructions keep -0, infinities, NaNs or subnormal operands.
 */
final class WholeNumbers {
    private final Shader shader;
    private final Builder b;

    WholeNumbers(Shader shader, Builder b) {
        this.shader = shader;
        this.b = b;
    }

    Value expand(Inst inst) {
        Value x = inst.operand(0);
        Op op = inst.op();
        Type type = x.type();
        boolean isDouble = type.bits() == 64;
        Value whole = isDouble ? nearbyWhole(op, x) : shader.call(b, instruction(op), x);
        if ((op == Op.FLOOR || op == Op.CEIL)
                && (isDouble || VulkanFloats.keepsSubnormals(shader, type))) {
            Value passes = b.compare(op == Op.FLOOR ? Comparison.FOGT : Comparison.FOLT, whole, x);
            Value back = b.op(Op.FADD, whole, Constant.real(type, op == Op.FLOOR ? -1 : 1));
            whole = b.select(passes, back, whole);
        }
        if (!isDouble && (inst.has(Flags.FINITE | Flags.NO_SIGNED_ZEROS) || becomesInteger(inst)))
            return whole;
        Value hasFraction =
                b.compare(Comparison.FOLT, b.op(Op.FABS, x), leastWithoutFraction(type));
        return b.select(hasFraction, b.op(Op.COPYSIGN, whole, x), x);
    }

    private static Glsl instruction(Op rounding) {
        return switch (rounding) {
            case FLOOR -> Glsl.FLOOR;
            case CEIL -> Glsl.CEIL;
            case FTRUNC -> Glsl.TRUNC;
            default -> Glsl.ROUND_EVEN;
        };
    }

    private static Constant leastWithoutFraction(Type type) {
        return Constant.real(
                type, type.bits() == 64 ? 0x1p52 : type.bits() == 32 ? 0x1p23 : 0x1p10);
    }

    private static boolean becomesInteger(Inst inst) {
        for (Inst user : inst.users()) {
            if (user.op() != Op.FPTOSI && user.op() != Op.FPTOUI) return false;
        }
        return true;
    }

    /**
     * A double rounded by addition: toward zero for {@code FTRUNC}, and else to the nearest. Vulkan
     * promises its own rounding only a float's precision, and lavapipe's misses ties.
     */
    private Value nearbyWhole(Op op, Value x) {
        Value size = b.op(Op.FABS, x);
        Constant shift = leastWithoutFraction(x.type());
        Value whole = b.op(Op.FSUB, b.op(Op.FADD, size, shift), shift);
        if (op == Op.RINT) return whole;
        if (op != Op.FTRUNC) return b.op(Op.COPYSIGN, whole, x);
        Value less = b.op(Op.FSUB, whole, Constant.real(x.type(), 1));
        return b.select(b.compare(Comparison.FOGT, whole, size), less, whole);
    }
}
