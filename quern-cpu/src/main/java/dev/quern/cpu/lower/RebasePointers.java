package dev.quern.cpu.lower;

import dev.quern.analysis.BlockOrder;
import dev.quern.analysis.PointerOrigins;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.pass.FunctionPass;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Makes every derived pointer one offset from its origin, so that loops carry integers and each
 * access shows what its bounds are. An access gets its own copy of that sum, just ahead of it.
 */
final class RebasePointers implements FunctionPass {
    @Override
    public boolean run(Function fn) {
        var origins = new PointerOrigins(fn);
        var offsets = new LinkedHashMap<Inst, Value>();
        for (Block block : BlockOrder.reversePostorder(fn)) {
            for (Inst inst : block) {
                if (!origins.of(inst).equals(inst)) offsets.put(inst, offsetOf(inst, offsets));
            }
        }
        offsets.forEach((pointer, offset) -> {
            if (pointer.op() != Op.PHI) return;
            for (int i = 0; i < pointer.operandCount(); i++)
                ((Inst) offset).add(known(pointer.operand(i), offsets), pointer.block(i));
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
                inst.setOperand(i, b.ptrAdd(origin, known(pointer, offsets)));
            }
        }
        offsets.keySet().forEach(Inst::erase);
        return !offsets.isEmpty();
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
