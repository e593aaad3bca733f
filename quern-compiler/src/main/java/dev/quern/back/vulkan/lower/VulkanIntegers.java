package dev.quern.back.vulkan.lower;

import static org.lwjgl.util.spvc.Spv.SpvOpBitCount;
import static org.lwjgl.util.spvc.Spv.SpvOpSMulExtended;
import static org.lwjgl.util.spvc.Spv.SpvOpUMulExtended;

import dev.quern.back.vulkan.model.Glsl;
import dev.quern.back.vulkan.model.Intrinsic;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.options.VulkanFeature;
import dev.quern.transform.legalize.IntegerExpansion;

/** Bit counts, wide products, and integer operations on widths that the device lacks. */
final class VulkanIntegers {
    private final Shader shader;
    private final Builder b;

    VulkanIntegers(Shader shader, Builder b) {
        this.shader = shader;
        this.b = b;
    }

    /** An equivalent of the instruction, or itself if Vulkan has it. */
    Value expand(Inst inst) {
        Value x = inst.operand(0);
        return switch (inst.op()) {
            case TRUNC, ZEXT -> inst;
            case SEXT -> shader.isNative(x.type()) ? inst : signExtend(x, inst.type());
            case CTLZ, CTTZ, CTPOP ->
                    x.type().bits() == Long.SIZE
                            ? IntegerExpansion.countInWords(b, inst.op(), x)
                            : b.resize(count(inst.op(), x), x.type(), false);
            case AND, OR, XOR, LSHR, UDIV, UREM, UMIN, UMAX -> inst;
            case ICMP ->
                    shader.isNative(x.type()) || !inst.comparison().isSigned()
                            ? inst
                            : IntegerExpansion.widen(b, inst);
            default -> shader.isNative(x.type()) ? inst : IntegerExpansion.widen(b, inst);
        };
    }

    /** The upper word of the product of two words. */
    Value upperProduct(Value x, Value y, boolean isSigned) {
        if (shader.has(VulkanFeature.NO_EXTENDED_PRODUCTS))
            return IntegerExpansion.upperProduct(b, x, y, isSigned);
        int opcode = isSigned ? SpvOpSMulExtended : SpvOpUMulExtended;
        return shader.call(b, new Intrinsic.Core(opcode, true), x.type(), x, y);
    }

    private Value signExtend(Value x, Type to) {
        int spare = 32 - x.type().bits();
        Value word = b.resize(x, to.withElement(Type.I32), false);
        return b.resize(b.op(Op.ASHR, b.op(Op.SHL, word, spare), spare), to, true);
    }

    /** A count of bits as an i32. Vulkan only counts in 32-bit integers. */
    private Value count(Op op, Value x) {
        int width = x.type().bits();
        Type words = x.type().withElement(Type.I32);
        Value low = b.resize(x, words, false);

        return switch (op) {
            case CTLZ ->
                    b.sub(Constant.of(words, width - 1L), shader.call(b, Glsl.FIND_U_MSB, low));
            case CTTZ -> b.op(Op.UMIN, shader.call(b, Glsl.FIND_I_LSB, low), width);
            default -> shader.call(b, new Intrinsic.Core(SpvOpBitCount, true), words, low);
        };
    }
}
