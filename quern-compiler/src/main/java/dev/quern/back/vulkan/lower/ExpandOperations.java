package dev.quern.back.vulkan.lower;

import dev.quern.back.vulkan.model.Lanes;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.FunctionPass;

import java.util.ArrayList;

/**
 * Leaves only operations that are one Vulkan instruction on types that the device has. A type that
 * it lacks may still be moved about, truncated to and zero-extended from. Nothing may simplify the
 * function afterwards.
 */
public final class ExpandOperations implements FunctionPass {
    private final Shader shader;

    public ExpandOperations(Shader shader) {
        this.shader = shader;
    }

    @Override
    public boolean run(Function fn) {
        var b = new Builder(fn.entry());
        var integers = new IntegerExpansion(shader, b);
        var floats = new FloatExpansion(shader, b);
        var specials = new SpecialValues(shader, b);
        boolean changed = false;
        for (Block block : fn.blocks()) {
            for (Inst inst = block.first(); inst != null; ) {
                Inst previous = inst.previous();
                b.moveBefore(inst);
                Value expanded =
                        switch (inst.op().kind()) {
                            case ARITHMETIC, COMPARE, CAST -> {
                                if (inst.op() == Op.BITCAST) yield bitcast(inst, b);
                                boolean isFloat =
                                        inst.type().isFloat() || inst.operand(0).type().isFloat();
                                yield isFloat ? floats.expand(inst) : integers.expand(inst);
                            }
                            case PURE -> inst.op() == Op.SELECT ? specials.select(inst) : inst;
                            default -> inst.op() == Op.SWITCH ? widenSwitch(inst, b) : inst;
                        };
                if (expanded == inst) {
                    inst = inst.next();
                    continue;
                }
                inst.replaceWith(expanded);
                changed = true;
                // What the expansion made gets its own turn.
                inst = previous == null ? block.first() : previous.next();
            }
        }
        return changed;
    }

    private static Value widenSwitch(Inst inst, Builder b) {
        if (inst.operand(0).type().bits() >= 32) return inst;
        Inst wide = b.switchOn(b.resize(inst.operand(0), Type.I32, false), inst.block(0));
        for (int i = 1; i < inst.operandCount(); i++) {
            wide.add(Constant.i32((int) ((Constant.Scalar) inst.operand(i)).bits()), inst.block(i));
        }
        return wide;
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
                lanes.add(
                        b.extract(
                                b.cast(Op.BITCAST, b.cast(Op.ZEXT, lane, Type.I32), halfPair), 0));
            }
        }
        return b.vector(lanes);
    }
}
