package dev.quern.transform.scalar.rules;

import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;

/** Picks the rules for an instruction. */
public final class Rules {
    private Rules() {}

    /** Puts constants on the right, and has accesses use their named address space, in place. */
    public static boolean tidyOperands(Inst inst) {
        boolean compares = inst.op().kind() == Op.Kind.COMPARE;
        if (!compares && !inst.op().isCommutative()) return PointerRules.nameSpaces(inst);
        Value left = inst.operand(0);
        if (!(left instanceof Constant) || inst.operand(1) instanceof Constant) return false;
        inst.setOperand(0, inst.operand(1));
        inst.setOperand(1, left);
        if (compares) inst.setComparison(inst.comparison().swapped());
        return true;
    }

    /** A simpler equivalent of {@code inst}, or itself. The builder must be just ahead of it. */
    public static Value simplify(Inst inst, Builder b) {
        if (inst.op().isPure() && inst.operandCount() > 0 && inst.operand(0) instanceof Constant) {
            Constant folded = ConstantFolder.fold(inst, inst.operands());
            if (folded != null) return folded;
        }
        return switch (inst.op()) {
            case AND, OR, XOR, SHL, LSHR, ASHR, FSHL -> BitRules.simplify(inst, b);
            case ICMP -> CompareRules.simplify(inst, b);
            case FCMP -> FloatRules.compare(inst, b);
            case SELECT -> SelectRules.simplify(inst, b);
            case PHI -> phi(inst, b);
            case EXTRACT, INSERT, SHUFFLE -> VectorRules.simplify(inst, b);
            case PTRADD, ADDRESS_SPACE, LOAD -> PointerRules.simplify(inst, b);
            case SAMPLER_BITS ->
                    inst.operand(0).is(Op.MAKE_SAMPLER) ? Match.left(inst.operand(0)) : inst;
            default -> byKind(inst, b);
        };
    }

    private static Value byKind(Inst inst, Builder b) {
        if (inst.op().kind() == Op.Kind.CAST) return CastRules.simplify(inst, b);
        if (inst.op().kind() != Op.Kind.ARITHMETIC) return inst;
        return inst.type().isFloat()
                ? FloatRules.simplify(inst, b)
                : IntegerRules.simplify(inst, b);
    }

    private static Value phi(Inst phi, Builder b) {
        Value only = null;
        boolean hasUndefined = false;
        for (int i = 0; i < phi.operandCount(); i++) {
            Value input = phi.operand(i);
            if (input == phi) continue;
            if (input instanceof Constant.Undefined) hasUndefined = true;
            else if (only == null) only = input;
            else if (!only.equals(input)) return CastWeb.narrow(phi, b);
        }
        if (only == null) return Constant.undefined(phi.type());
        // On the paths that give undefined bits, the other input may not have been computed.
        boolean everywhere = !(only instanceof Inst inst) || inst.parent() == b.function().entry();
        return !hasUndefined || everywhere ? only : CastWeb.narrow(phi, b);
    }
}
