package dev.quern.back.vulkan.memory;

import dev.quern.back.vulkan.model.Intrinsic;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Replaces the checks of a function by updates of its {@link FaultState}. A bad access does no harm
 * before it is noted, so several checks share one branch, and all the rest is done behind it.
 */
record NoteFaults(Shader shader, FaultState state) {
    /** Each check keeps its index in a register until the branch. */
    private static final int CHECKS_PER_BRANCH = 8;

    private static final int DEEPEST_OFFSET = 4;

    void run(Function fn) {
        var checks = new ArrayList<Inst>();
        // Last first, so that a split never moves much of a block.
        for (Inst inst : fn.instructions().reversed()) {
            Intrinsic intrinsic = shader.intrinsicOf(inst);
            if (intrinsic instanceof Intrinsic.Check) checks.addFirst(inst);
            boolean passesState = inst.is(Op.CALL) && intrinsic == null;
            if (passesState || inst.previous() == null || checks.size() == CHECKS_PER_BRANCH) {
                if (!checks.isEmpty()) replace(checks);
                checks.clear();
            }
        }
    }

    private void replace(List<Inst> checks) {
        Inst last = checks.getLast();
        Builder b = Builder.before(last);
        if (checks.stream().anyMatch(check -> check.operand(0) instanceof Constant)) {
            for (Inst check : checks) note(b, check);
        } else {
            Value areGood = b.not(isAnyBad(b, checks));
            Block before = last.parent();
            Block rest = before.splitAt(last);
            Block bad = rest.function().addBlock();
            b.moveToEnd(before);
            b.branch(areGood, rest, bad).setFlags(Flags.LIKELY);
            b.moveToEnd(bad);
            for (Inst check : checks) note(b, check);
            b.jump(rest);
        }
        for (Inst check : checks) check.erase();
    }

    /** An index into several arrays is compared once, with a limit that a loop need not compute. */
    private static Value isAnyBad(Builder b, List<Inst> checks) {
        Value any = Constant.FALSE;
        var limits = new LinkedHashMap<Value, Value>();
        for (Inst check : checks) {
            if (check.operand(0) instanceof Inst test
                    && test.is(Op.ICMP)
                    && test.comparison() == Comparison.UGE)
                limits.merge(test.operand(0), test.operand(1), (x, y) -> b.op(Op.UMIN, x, y));
            else any = b.or(any, check.operand(0));
        }
        for (Map.Entry<Value, Value> limit : limits.entrySet())
            any = b.or(any, b.compare(Comparison.UGE, limit.getKey(), limit.getValue()));
        return any;
    }

    private void note(Builder b, Inst check) {
        Value isBad = check.operand(0);
        if (isBad instanceof Inst test && test.is(Op.ICMP))
            isBad = b.emitLike(test, test.type(), test.operands());
        if (shader.intrinsicOf(check) instanceof Intrinsic.Check kind && kind.isTolerated())
            isBad = state.countTolerated(b, isBad);
        state.note(b, isBad, check.operand(1), again(b, check.operand(2), DEEPEST_OFFSET));
    }

    /** Computes a 64-bit offset anew, which the common path then lacks if it tests an index. */
    private static Value again(Builder b, Value offset, int depth) {
        if (depth == 0
                || !(offset instanceof Inst inst)
                || !inst.op().isPure()
                || !inst.type().equals(Type.I64)) return offset;
        Value[] operands = inst.operands();
        for (int i = 0; i < operands.length; i++) operands[i] = again(b, operands[i], depth - 1);
        return b.emitLike(inst, inst.type(), operands);
    }
}
