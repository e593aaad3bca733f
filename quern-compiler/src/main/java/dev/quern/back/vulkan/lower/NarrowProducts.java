package dev.quern.back.vulkan.lower;

import dev.quern.back.vulkan.model.Shader;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.options.VulkanFeature;
import dev.quern.transform.legalize.InstructionPass;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;

/**
 * Takes the upper word of a product of two words without 64-bit integers. {@code mul_hi} is written
 * with them, and {@code sin} and {@code fma} call it, but clvk never says whether a device has
 * them.
 */
public final class NarrowProducts implements InstructionPass {
    private static final int WORD = Integer.SIZE;

    private final Shader shader;

    public NarrowProducts(Shader shader) {
        this.shader = shader;
    }

    @Override
    public Value rewrite(Builder b, Inst inst) {
        if (!inst.is(Op.TRUNC) || inst.type().bits() > WORD) return inst;
        if (!shader.has(VulkanFeature.NARROW_PRODUCTS)) return inst;
        if (!(inst.operand(0) instanceof Inst shift) || !isUpperWord(shift)) return inst;
        if (!(shift.operand(0) instanceof Inst product)) return inst;
        Value high = upperWord(b, product, false);
        if (high == null) high = upperWord(b, product, true);
        return high == null ? inst : b.resize(high, inst.type(), false);
    }

    private static boolean isUpperWord(Inst shift) {
        return (shift.op() == Op.LSHR || shift.op() == Op.ASHR)
                && shift.type().bits() == Long.SIZE
                && Constant.matches(shift.operand(1), WORD);
    }

    /** Null unless both factors are words of this signedness. */
    private @Nullable Value upperWord(Builder b, Inst product, boolean isSigned) {
        if (product.op() != Op.MUL) return null;
        if (!isWord(product.operand(0), isSigned) || !isWord(product.operand(1), isSigned))
            return null;
        Value x = word(b, product.operand(0));
        Value y = word(b, product.operand(1));
        return new VulkanIntegers(shader, b).upperProduct(x, y, isSigned);
    }

    private static boolean isWord(Value factor, boolean isSigned) {
        if (factor instanceof Inst cast) {
            boolean isExtension = cast.op() == Op.ZEXT || (isSigned && cast.op() == Op.SEXT);
            int widest = isSigned && cast.op() == Op.ZEXT ? WORD - 1 : WORD;
            return isExtension && cast.operand(0).type().bits() <= widest;
        }
        if (!(factor instanceof Constant constant)) return false;
        for (int i = 0; i < constant.type().lanes(); i++) {
            if (!(constant.lane(i) instanceof Constant.Scalar lane)) return false;
            int low = (int) lane.bits();
            if (lane.bits() != (isSigned ? low : Integer.toUnsignedLong(low))) return false;
        }
        return true;
    }

    private static Value word(Builder b, Value factor) {
        Type words = factor.type().withElement(Type.I32);
        if (factor instanceof Inst cast) return b.resize(cast.operand(0), words, cast.is(Op.SEXT));
        var lanes = new long[factor.type().lanes()];
        Arrays.setAll(lanes, i -> Constant.bitsOf((Constant) factor, i));
        return Constant.ofLanes(words, lanes);
    }
}
