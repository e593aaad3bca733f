package dev.quern.transform.call;

import dev.quern.analysis.BlockOrder;
import dev.quern.builtin.library.Library;
import dev.quern.ir.Block;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;
import dev.quern.transform.FunctionPass;
import dev.quern.transform.Remarks;
import dev.quern.transform.call.rules.Call;
import dev.quern.transform.call.rules.CallRules;
import dev.quern.transform.call.rules.SinCos;
import dev.quern.transform.scalar.rules.ConstantFolder;

import org.jspecify.annotations.Nullable;

/** Evaluates, rewrites and merges calls of builtins, by the {@link CallRules}. */
public record SimplifyCalls(Library library, Remarks remarks) implements FunctionPass {
    @Override
    public boolean run(Function fn) {
        boolean changed = false;
        var angles = new SinCos();
        for (Block block : BlockOrder.reversePostorder(fn)) {
            for (Inst inst = block.first(); inst != null; ) {
                Inst previous = inst.previous();
                // Folding on the way lets one sweep evaluate sqrt(2 * exp(1)).
                Value simpler = inst.op() == Op.CALL ? simplify(inst, angles) : fold(inst, changed);
                if (simpler == null) {
                    inst = inst.next();
                    continue;
                }
                changed = true;
                if (simpler instanceof Inst made && made.name() == null) made.setName(inst.name());
                inst.replaceWith(simpler);
                // Revisit the instructions that the rule has inserted.
                inst = previous == null ? block.first() : previous.next();
            }
        }
        for (Call call : angles.merge()) {
            report(call);
            changed = true;
        }
        return changed;
    }

    private static @Nullable Value fold(Inst inst, boolean mayBeNew) {
        if (!mayBeNew || !inst.op().isPure() || inst.operandCount() == 0) return null;
        return ConstantFolder.fold(inst, inst.operands());
    }

    private @Nullable Value simplify(Inst inst, SinCos angles) {
        Call call = Call.of(inst, library.builtins());
        if (call == null) return null;
        Value simpler = CallRules.simplify(call, library);
        report(call);
        if (simpler == null) angles.add(call);
        return simpler;
    }

    private void report(Call call) {
        for (String remark : call.remarks()) remarks.add(call.inst().location(), remark);
    }
}
