package dev.quern.back.vulkan.flow;

import dev.quern.analysis.Dominators;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Restores SSA form after structurizing, with phis for the uses that a value no longer dominates.
 * Such a use only runs after its value was computed, so the value is undefined on every other path.
 */
final class RepairDominance {

    private final Dominators dominators;

    /**
     * By block id: the position in the function's block order, where each construct is contiguous.
     */
    private final int[] places;

    /** By value and block. */
    private final Map<List<?>, Inst> phis = new HashMap<>();

    private RepairDominance(Function fn) {
        dominators = new Dominators(fn);
        places = new int[fn.blockLimit()];
        int place = 0;
        for (Block block : fn.blocks()) places[block.id()] = place++;
    }

    static void run(Function fn) {
        var repair = new RepairDominance(fn);
        for (Inst user : fn.instructions()) {
            for (int i = 0; i < user.operandCount(); i++) {
                if (!(user.operand(i) instanceof Inst value)) continue;
                Value carried =
                        repair.valueAt(value, user.op() == Op.PHI ? user.block(i) : user.parent());
                if (carried != value) user.setOperand(i, carried);
            }
        }
    }

    /** It only recurses into the constructs around the value, so no deeper than they nest. */
    private Value valueAt(Inst value, Block start) {
        Block home = value.parent();
        Block block = start;
        while (block != home && !dominators.dominates(home, block)) {
            Block above = dominators.parent(block);
            if (above == null || places[block.id()] < places[home.id()])
                return Constant.undefined(value.type());
            if (places[above.id()] < places[home.id()] && !block.hasOnePredecessor())
                return phi(value, block);
            block = above;
        }
        return value;
    }

    private Value phi(Inst value, Block join) {
        List<?> key = List.of(value, join);
        Inst known = phis.get(key);
        if (known != null) return known;
        Inst phi = Builder.phi(join, value.type());
        phis.put(key, phi);
        for (Block source : join.predecessors()) phi.add(valueAt(value, source), source);
        return phi;
    }
}
