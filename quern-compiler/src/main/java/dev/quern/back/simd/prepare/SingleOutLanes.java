package dev.quern.back.simd.prepare;

import dev.quern.analysis.Dominators;
import dev.quern.analysis.Facts;
import dev.quern.back.simd.plan.ChunkRanges;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;
import dev.quern.transform.FunctionPass;
import dev.quern.transform.flow.Cfg;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Makes the local id a constant behind {@code if (id == 0)}, and so the indices that come from it
 * uniform. The one work-item there then runs scalar code, and not masked vectors and gathers.
 */
final class SingleOutLanes implements FunctionPass {
    /** How far back an index is computed anew. */
    private static final int DEEPEST = 10;

    /** A lane's local id, and the value that it is known to have. */
    private record Known(Value id, Constant value) {}

    @Override
    public boolean run(Function fn) {
        var starts = new LinkedHashMap<Block, Known>();
        for (Block block : List.copyOf(fn.blocks())) {
            Inst branch = block.terminator();
            if (!branch.is(Op.BRANCH) || branch.block(0) == branch.block(1)) continue;
            for (int side = 0; side < 2; side++) {
                Known known = knownIf(branch.operand(0), side == 0);
                if (known != null)
                    starts.put(Cfg.splitPredecessors(branch.block(side), List.of(block)), known);
            }
        }
        if (starts.isEmpty()) return false;
        var dominators = new Dominators(fn);
        starts.forEach((start, known) -> {
            if (dominators.isReachable(start)) new Region(start, dominators, known).run();
        });
        return true;
    }

    private static @Nullable Known knownIf(Value condition, boolean holds) {
        for (Facts fact = Facts.assuming(condition, holds, null);
                fact != null;
                fact = fact.rest()) {
            if (fact.relation() != Comparison.EQ
                    || !(fact.right() instanceof Constant.Scalar limit)
                    || limit.type().bits() < Integer.SIZE) continue;
            Value id = fact.left();
            long value = limit.bits();
            if (id.is(Op.ADD) && ((Inst) id).operand(1) instanceof Constant.Scalar addend) {
                value = new Constant.Scalar(limit.type(), value - addend.bits()).bits();
                id = ((Inst) id).operand(0);
            }
            // Every local id fits 32 bits.
            if (id.is(Op.TRUNC)) id = ((Inst) id).operand(0);
            if (ChunkRanges.isIdOfLane(id)) return new Known(id, Constant.i64(value));
        }
        return null;
    }

    /** The blocks that one dominates. */
    private static final class Region {
        private final Block first;
        private final Dominators dominators;
        private final Builder b;
        private final Map<Value, Value> inside = new HashMap<>();

        Region(Block first, Dominators dominators, Known known) {
            this.first = first;
            this.dominators = dominators;
            b = Builder.before(first.afterPhis());
            inside.put(known.id(), known.value());
        }

        void run() {
            var users = new ArrayList<Inst>();
            var blocks = new ArrayList<>(List.of(first));
            for (int i = 0; i < blocks.size(); i++) {
                blocks.addAll(dominators.children(blocks.get(i)));
                blocks.get(i).forEach(users::add);
            }
            users.removeAll(first.phis());
            for (Inst user : users) {
                for (int i = 0; i < user.operandCount(); i++)
                    user.setOperand(i, valueOf(user.operand(i), DEEPEST));
            }
        }

        /** What a value from ahead of the region is inside it. */
        private Value valueOf(Value value, int depth) {
            Value known = inside.get(value);
            if (known != null) return known;
            if (depth == 0
                    || !(value instanceof Inst inst)
                    || !inst.op().isPure()
                    || !(inst.type().isInteger() || inst.type().isPointer())
                    || dominators.dominates(first, inst.parent())) return value;
            Value[] operands = inst.operands();
            Arrays.setAll(operands, i -> valueOf(operands[i], depth - 1));
            known =
                    Arrays.equals(operands, inst.operands())
                            ? inst
                            : b.emitLike(inst, inst.type(), operands);
            inside.put(inst, known);
            return known;
        }
    }
}
