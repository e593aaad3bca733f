package dev.quern.back.vulkan.proof;

import dev.quern.analysis.BlockOrder;
import dev.quern.ir.Block;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.scalar.rules.ConstantFolder;

import org.jspecify.annotations.Nullable;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Computes the integers that follow from constants and chosen leaves alone. */
final class FixedValues {
    /** Longer chains are left out, so that evaluation needs little stack. */
    private static final int DEEPEST = 24;

    /** The instructions whose values are given. */
    interface Leaves {
        boolean isLeaf(Inst inst);

        /** Null if it is not known this time. */
        @Nullable Constant valueOf(Inst leaf);
    }

    private final Leaves leaves;
    private final Map<Inst, Integer> depths = new HashMap<>();
    private final Map<Inst, @Nullable Constant> values = new HashMap<>();

    FixedValues(List<Function> functions, Leaves leaves) {
        this.leaves = leaves;
        for (Function fn : functions) {
            for (Block block : BlockOrder.reversePostorder(fn)) {
                for (Inst inst : block) {
                    int depth = leaves.isLeaf(inst) ? 0 : depthOf(inst);
                    if (depth < DEEPEST) depths.put(inst, depth);
                }
            }
        }
    }

    /** Floats are left out, since a driver need not round them as the host does. */
    private int depthOf(Inst inst) {
        if (!inst.op().isPure() || inst.op().kind() == Op.Kind.WORK_ITEM || !isInteger(inst))
            return DEEPEST;
        int depth = 0;
        for (Value operand : inst.operands()) {
            if (!isInteger(operand)) return DEEPEST;
            if (!(operand instanceof Constant))
                depth = Math.max(depth, 1 + depths.getOrDefault(operand, DEEPEST));
        }
        return depth;
    }

    private static boolean isInteger(Value value) {
        return value.type().element() instanceof Type.Int;
    }

    /** To be called when the leaves have new values. */
    void forget() {
        values.clear();
    }

    /** Null unless the leaves decide the value. */
    @Nullable Constant of(Value value) {
        if (value instanceof Constant constant) return constant;
        if (!(value instanceof Inst inst) || !depths.containsKey(inst)) return null;
        if (!values.containsKey(inst))
            values.put(inst, leaves.isLeaf(inst) ? leaves.valueOf(inst) : fold(inst));
        return values.get(inst);
    }

    private @Nullable Constant fold(Inst inst) {
        Value[] operands = inst.operands();
        for (int i = 0; i < operands.length; i++) {
            Constant operand = of(operands[i]);
            // An undefined vector is only something to insert lanes into.
            if (operand == null
                    || (operand instanceof Constant.Undefined && (i > 0 || !inst.is(Op.INSERT))))
                return null;
            operands[i] = operand;
        }
        return ConstantFolder.fold(inst, operands);
    }
}
