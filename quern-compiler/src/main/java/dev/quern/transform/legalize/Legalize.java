package dev.quern.transform.legalize;

import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.OddRounding;
import dev.quern.ir.Op;
import dev.quern.ir.Value;

import java.util.Set;

/**
 * Replaces the operations that a target lacks, and then whatever it lacks in their replacements. A
 * subclass adds the rewrites that need its target's own instructions.
 */
public class Legalize implements InstructionPass {
    private final Set<Missing> missing;

    public Legalize(Missing... missing) {
        this.missing = Set.of(missing);
    }

    @Override
    public boolean run(Function fn) {
        boolean changed = false;
        for (Block block : fn.blocks()) {
            for (Inst inst = block.first(); inst != null; ) {
                Inst previous = inst.previous();
                Value replacement = rewrite(Builder.before(inst), inst);
                if (replacement == inst) {
                    inst = inst.next();
                    continue;
                }
                inst.replaceWith(replacement);
                changed = true;
                inst = previous == null ? block.first() : previous.next();
            }
        }
        return changed;
    }

    @Override
    public Value rewrite(Builder b, Inst inst) {
        Missing group = Missing.of(inst);
        if (group == Missing.MULTIPLY_ADD && missing.contains(Missing.FUSION))
            group = Missing.FUSION;
        if (group == null || !missing.contains(group)) return inst;
        Value x = inst.operand(0);
        return switch (group) {
            case SIGNED_REMAINDER ->
                    b.sub(x, b.mul(b.op(Op.SDIV, inst.operands()), inst.operand(1)));
            case SATURATION -> IntegerExpansion.saturate(b, inst.op(), x, inst.operand(1));
            case TRAILING_ZEROS -> b.op(Op.CTPOP, b.and(b.not(x), b.op(Op.SUB, x, 1)));
            case FUNNEL_SHIFT, ROTATION ->
                    IntegerExpansion.funnelShift(b, x, inst.operand(1), inst.operand(2));
            case BOOLEAN_ARITHMETIC -> IntegerExpansion.onBooleans(b, inst);
            case BOOLEAN_EQUALITY, NARROW_SWITCH -> IntegerExpansion.widen(b, inst);
            case BOOLEAN_CASTS -> IntegerExpansion.castBoolean(b, inst);
            case ODD_WIDTH_ACCESS -> IntegerExpansion.accessBytes(b, inst);
            case MULTIPLY_ADD -> b.op(Op.FMA, inst.operands());
            case FUSION -> FloatExpansion.unfuse(b, inst.operands());
            case HALF_FMA -> FloatExpansion.halfFma(b, inst);
            case DOUBLE_TO_HALF -> b.cast(Op.FPTRUNC, OddRounding.toFloat(b, x), inst.type());
        };
    }
}
