package dev.quern.vulkan.lower;

import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.FunctionPass;

/** Makes the work-items beyond the range return at once, so that any group size fits any range. */
final class TrimRange implements FunctionPass {
    @Override
    public boolean run(Function fn) {
        if (!fn.isKernel()) return false;
        Block entry = fn.entry();
        Block body = entry.splitAt(entry.afterPhis());
        for (Inst inst : body) {
            if (inst.op() != Op.ALLOCA) continue;
            inst.detach();
            entry.insert(inst, null);
        }
        var b = new Builder(entry);
        Type size = fn.module().sizeType();
        Value isInside = Constant.TRUE;
        for (int d = 0; d < 3; d++) {
            Value axis = Constant.i32(d);
            Value index =
                    b.sub(b.emit(Op.GLOBAL_ID, size, axis), b.emit(Op.GLOBAL_OFFSET, size, axis));
            isInside =
                    b.and(
                            isInside,
                            b.compare(Comparison.ULT, index, b.emit(Op.GLOBAL_SIZE, size, axis)));
        }
        Block outside = fn.addBlock();
        b.branch(isInside, body, outside);
        new Builder(outside).ret();
        return true;
    }
}
