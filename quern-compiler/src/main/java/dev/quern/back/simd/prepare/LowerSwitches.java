package dev.quern.back.simd.prepare;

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

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Turns each switch into a binary search, so that the vectorizer meets two-way branches only. */
public final class LowerSwitches implements FunctionPass {
    private static final int MOST_TESTED_IN_TURN = 3;

    private record Case(Constant.Scalar value, Block target) {}

    @Override
    public boolean run(Function fn) {
        boolean changed = false;
        for (Block block : List.copyOf(fn.blocks())) {
            if (block.terminator().op() != Op.SWITCH) continue;
            lower(block, block.terminator());
            changed = true;
        }
        return changed;
    }

    private static void lower(Block block, Inst choice) {
        // One block for each target keeps its phis to one input.
        for (Block target : block.successors()) Cfg.splitPredecessors(target, List.of(block));
        var cases = new ArrayList<Case>();
        for (int i = 1; i < choice.operandCount(); i++)
            cases.add(new Case((Constant.Scalar) choice.operand(i), choice.block(i)));
        cases.sort(Comparator.comparingLong(each -> each.value().signed()));
        search(Builder.before(choice), choice.operand(0), cases, choice.block(0));
        choice.erase();
    }

    private static void search(Builder b, Value selector, List<Case> cases, Block otherwise) {
        if (cases.isEmpty()) {
            b.jump(otherwise);
            return;
        }
        Block rest = b.function().addBlock();
        int taken = cases.size() <= MOST_TESTED_IN_TURN ? 1 : cases.size() / 2;
        if (taken == 1) {
            b.branch(
                    b.compare(Comparison.EQ, selector, cases.getFirst().value()),
                    cases.getFirst().target(),
                    rest);
        } else {
            Block low = b.function().addBlock();
            b.branch(b.compare(Comparison.SLT, selector, cases.get(taken).value()), low, rest);
            b.moveToEnd(low);
            search(b, selector, cases.subList(0, taken), otherwise);
        }
        b.moveToEnd(rest);
        search(b, selector, cases.subList(taken, cases.size()), otherwise);
    }
}
