package dev.quern.back.vulkan.lower;

import dev.quern.back.vulkan.model.Lanes;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.ir.Builder;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.legalize.Legalize;
import dev.quern.transform.legalize.Missing;

import java.util.ArrayList;

/**
 * Leaves only operations that are one Vulkan instruction on types that the device has. A type that
 * it lacks may still be moved about, truncated to and zero-extended from. Nothing may simplify the
 * function afterwards.
 */
public final class ExpandOperations extends Legalize {
    private final Shader shader;

    public ExpandOperations(Shader shader) {
        // Vulkan leaves the remainder of a negative number undefined.
        super(
                Missing.SIGNED_REMAINDER,
                Missing.SATURATION,
                Missing.FUNNEL_SHIFT,
                Missing.ROTATION,
                Missing.BOOLEAN_ARITHMETIC,
                Missing.BOOLEAN_CASTS,
                Missing.NARROW_SWITCH);
        this.shader = shader;
    }

    @Override
    public Value rewrite(Builder b, Inst inst) {
        if (inst.is(Op.BITCAST)) return bitcast(inst, b);
        if (inst.is(Op.SELECT)) return new SpecialValues(shader, b).select(inst);
        return switch (inst.op().kind()) {
            case ARITHMETIC, COMPARE, CAST -> {
                if (inst.type().isFloat() || inst.operand(0).type().isFloat())
                    yield new VulkanFloats(shader, b).expand(inst);
                Value expanded = super.rewrite(b, inst);
                yield expanded != inst ? expanded : new VulkanIntegers(shader, b).expand(inst);
            }
            default -> super.rewrite(b, inst);
        };
    }

    private Value bitcast(Inst cast, Builder b) {
        Value x = cast.operand(0);
        Type from = x.type();
        Type to = cast.type();
        Type halfPair = Type.F16.withLanes(2);
        boolean hasHalf = shader.isNative(Type.F16);
        if (from.bits() != to.bits()) {
            boolean isPair = hasHalf && (from.equals(halfPair) || to.equals(halfPair));
            int narrowest = Math.min(from.bits(), to.bits());
            boolean isDirect = narrowest == 32 || (isPair && narrowest == 16);
            return isDirect ? cast : Lanes.assemble(b, Lanes.of(b, x), to);
        }
        if (from.bits() != 16 || !hasHalf || shader.isNative(Type.I16)) return cast;
        // With no 16-bit integers, a half meets its bits as the low lane of a word.
        var lanes = new ArrayList<Value>();
        for (Value lane : Lanes.of(b, x)) {
            if (from.isFloat()) {
                Value word = b.cast(Op.BITCAST, b.splat(lane, 2), Type.I32);
                lanes.add(b.cast(Op.TRUNC, word, Type.I16));
            } else {
                Value word = b.cast(Op.ZEXT, lane, Type.I32);
                lanes.add(b.extract(b.cast(Op.BITCAST, word, halfPair), 0));
            }
        }
        return b.vector(lanes);
    }
}
