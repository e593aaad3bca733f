package dev.quern.back.simd.emit;

import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Value;
import dev.quern.transform.Pass;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Adds the terms of an integer sum in the order that they are ready, where the sum is a link in a
 * long chain, as in a hash's rounds. LLVM would move each constant to the end of its sum, and on
 * into every sum that uses it, so a fence holds the constant in place.
 */
public final class OrderSums implements Pass {
    /** The processor overlaps shorter chains with those of the next chunk. */
    private static final int LONG_CHAIN = 16;

    private static final int MOST_TERMS = 8;

    @Override
    public boolean run(Module module) {
        boolean changed = false;
        for (Function fn : List.copyOf(module.functions())) {
            for (Block block : fn.blocks()) changed |= new Chains(block).order();
        }
        return changed;
    }

    private static boolean isSum(Inst inst) {
        return inst.is(Op.ADD) && inst.type().isVector() && inst.type().bits() >= Integer.SIZE;
    }

    /** Whether a sum is only a part of another. */
    private static boolean isPartial(Inst inst) {
        if (!isSum(inst) || inst.useCount() != 1) return false;
        Inst user = inst.users().getFirst();
        return isSum(user) && user.parent() == inst.parent();
    }

    /** The chains of one block. */
    private static final class Chains {
        private final Block block;

        /** The length of the longest chain of integer vectors that ends in each value. */
        private final Map<Value, Integer> depths = new HashMap<>();

        Chains(Block block) {
            this.block = block;
        }

        boolean order() {
            boolean changed = false;
            for (Inst inst = block.afterPhis(); inst != block.terminator(); ) {
                Inst next = Objects.requireNonNull(inst.next());
                if (inst.type().isVector() && !inst.type().isFloat()) {
                    measure(inst);
                    if (isSum(inst) && !isPartial(inst)) changed |= order(inst);
                }
                inst = next;
            }
            return changed;
        }

        private int depth(Value value) {
            return value instanceof Constant ? -1 : depths.getOrDefault(value, 0);
        }

        private void measure(Inst inst) {
            int deepest = 0;
            for (int i = 0; i < inst.operandCount(); i++)
                deepest = Math.max(deepest, depth(inst.operand(i)));
            depths.put(inst, deepest + 1);
        }

        private boolean order(Inst sum) {
            if (depth(sum) < LONG_CHAIN) return false;
            var parts = new ArrayList<>(List.of(sum));
            var terms = new ArrayList<Value>();
            for (int i = 0; i < parts.size(); i++) {
                for (Value operand : parts.get(i).operands()) {
                    if (operand instanceof Inst part && isPartial(part)) parts.add(part);
                    else terms.add(operand);
                }
            }
            // A longer sum would keep all of its terms in registers.
            if (terms.size() < 3 || terms.size() > MOST_TERMS) return false;
            Builder b = Builder.before(sum);
            while (terms.size() > 1) {
                terms.sort(Comparator.comparingInt(this::depth));
                Value first = terms.removeFirst();
                Value second = terms.removeFirst();
                Value both = b.add(second, first);
                if (first instanceof Constant && !(second instanceof Constant))
                    both = Fences.opaque(b, both);
                depths.put(both, Math.max(depth(first), depth(second)) + 1);
                terms.add(both);
            }
            sum.replaceWith(terms.getFirst());
            for (Inst part : parts.subList(1, parts.size())) part.erase();
            return true;
        }
    }
}
