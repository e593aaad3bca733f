package dev.quern.back.simd.prepare;

import dev.quern.analysis.Dominators;
import dev.quern.analysis.PointerOrigins;
import dev.quern.analysis.Ranges;
import dev.quern.back.simd.plan.Pointee;
import dev.quern.back.simd.plan.PointerCode;
import dev.quern.eval.Pointers;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Global;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.FunctionPass;
import dev.quern.transform.legalize.GuardOffsets;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Makes every derived pointer one offset from its origin, so that loops carry integers and each
 * access shows what its bounds are. An access gets its own copy of that sum, just ahead of it. With
 * bounds checks, no offset carries into the tag of a pointer that is kept or passed on.
 */
record RebasePointers(boolean boundsChecks) implements FunctionPass {
    /** Steps of up to this many bytes would take hours to overflow an offset. */
    private static final double HARMLESS_STEP = 1 << 20;

    @Override
    public boolean run(Function fn) {
        var origins = new PointerOrigins(fn);
        var offsets = new LinkedHashMap<Inst, Value>();
        var dominators = new Dominators(fn);
        for (Block block : dominators.order()) {
            for (Inst inst : block) {
                if (!origins.of(inst).equals(inst)) offsets.put(inst, offsetOf(inst, offsets));
            }
        }
        offsets.forEach((pointer, offset) -> {
            if (pointer.op() != Op.PHI) return;
            for (int i = 0; i < pointer.operandCount(); i++) {
                Value input = known(pointer.operand(i), offsets);
                if (boundsChecks && mayRunAway(pointer, i, dominators))
                    input = Builder.before(pointer.block(i).terminator()).op(Op.SCALE, input, 1);
                ((Inst) offset).add(input, pointer.block(i));
            }
        });
        for (Inst inst : fn.instructions()) {
            if (offsets.containsKey(inst)) continue;
            if (inst.op() == Op.ICMP
                    && inst.operand(0).type().isPointer()
                    && origins.of(inst.operand(0)).equals(origins.of(inst.operand(1))))
                compareOffsets(inst, offsets);
            for (int i = 0; i < inst.operandCount(); i++) {
                if (!(inst.operand(i) instanceof Inst pointer) || !offsets.containsKey(pointer))
                    continue;
                Builder b = Builder.before(inst.op() == Op.PHI ? inst.block(i).terminator() : inst);
                Value origin = b.cast(Op.ADDRSPACECAST, origins.of(pointer), pointer.type());
                Value offset = known(pointer, offsets);
                boolean escapes = inst.op() != Op.ICMP && !(i == 0 && Pointee.isAccess(inst));
                if (boundsChecks && escapes) offset = confine(b, origins.of(pointer), offset);
                inst.setOperand(i, b.ptrAdd(origin, offset));
            }
        }
        offsets.keySet().forEach(Inst::erase);
        return !offsets.isEmpty();
    }

    /**
     * Whether a loop moves a pointer by large steps, with no access on each iteration to stop it.
     */
    private static boolean mayRunAway(Inst phi, int input, Dominators dominators) {
        Block latch = phi.block(input);
        if (!dominators.dominates(phi.parent(), latch)) return false;
        boolean leaps = false;
        var seen = new HashSet<Value>();
        var pending = new ArrayDeque<>(List.of(phi.operand(input)));
        while (!pending.isEmpty()) {
            if (!(pending.pop() instanceof Inst step)
                    || !step.type().isPointer()
                    || !dominators.dominates(phi.parent(), step.parent())
                    || !seen.add(step)) continue;
            if (dominators.dominates(step.parent(), latch) && isAccessed(step, latch, dominators))
                return false;
            leaps |=
                    step.op() == Op.PTRADD
                            && Ranges.of(step.operand(1)).magnitude() > HARMLESS_STEP;
            if (step != phi) pending.addAll(List.of(step.operands()));
        }
        return leaps;
    }

    /** Whether every iteration has an access at a pointer, or at one offset from it. */
    private static boolean isAccessed(Inst pointer, Block latch, Dominators dominators) {
        var users = new ArrayList<>(pointer.users());
        for (Inst user : pointer.users()) {
            if (user.op() == Op.PTRADD) users.addAll(user.users());
        }
        return users.stream()
                .anyMatch(user ->
                        Pointee.isAccess(user)
                                && !(user.op() == Op.STORE && user.operand(1).type().isPointer())
                                && dominators.dominates(user.parent(), latch));
    }

    /** The offset to add to an origin, changed so that an overflow marks the pointer as lost. */
    private static Value confine(Builder b, Value origin, Value offset) {
        if (Constant.matches(offset, 0)) return offset;
        if (origin instanceof Global
                || origin.is(Op.ALLOCA)
                || (origin instanceof Param && b.function().isKernel()))
            return GuardOffsets.isInReach(Ranges.of(offset), 1)
                    ? offset
                    : PointerCode.confined(b, offset);
        Value bits = b.cast(Op.PTRTOINT, origin, Type.I64);
        Value number = PointerCode.number(b, bits);
        Value moved = PointerCode.confined(b, b.add(PointerCode.offset(b, bits, number), offset));
        return b.sub(b.add(b.op(Op.SHL, number, Pointers.OFFSET_BITS), moved), bits);
    }

    private static Value offsetOf(Inst pointer, Map<Inst, Value> offsets) {
        Builder b = Builder.before(pointer);
        Value first = known(pointer.operand(0), offsets);
        return switch (pointer.op()) {
            case PTRADD ->
                    Constant.matches(first, 0)
                            ? pointer.operand(1)
                            : b.add(first, pointer.operand(1));
            case SELECT ->
                    b.select(
                            pointer.operand(0),
                            known(pointer.operand(1), offsets),
                            known(pointer.operand(2), offsets));
            case PHI -> Builder.phi(pointer.parent(), Type.I64);
            default -> first;
        };
    }

    private static Value known(Value pointer, Map<Inst, Value> offsets) {
        return pointer instanceof Inst inst
                ? offsets.getOrDefault(inst, Constant.i64(0))
                : Constant.i64(0);
    }

    /** Offsets are signed, since a pointer may be just before its allocation. */
    private static void compareOffsets(Inst comparison, Map<Inst, Value> offsets) {
        for (int i = 0; i < 2; i++) comparison.setOperand(i, known(comparison.operand(i), offsets));
        comparison.setComparison(
                switch (comparison.comparison()) {
                    case ULT -> Comparison.SLT;
                    case ULE -> Comparison.SLE;
                    case UGT -> Comparison.SGT;
                    case UGE -> Comparison.SGE;
                    default -> comparison.comparison();
                });
    }
}
