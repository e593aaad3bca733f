package dev.quern.vulkan.lower;

import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Global;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.FunctionPass;

/**
 * Makes a kernel report that the driver has cut a loop short.
 *
 * <p>Such a driver gives an invocation one budget of iterations for all its loops, and once that is
 * spent, it leaves every loop after one iteration. So the kernel's own loops need no counters: it
 * ends with a loop of four iterations, and sees whether it gets them all. Two would not do, as a
 * driver may move the start of each iteration to the end of the one before.
 */
final class CheckLoopCap implements FunctionPass {
    private final Global control;

    CheckLoopCap(Global control) {
        this.control = control;
    }

    @Override
    public boolean run(Function fn) {
        if (!fn.isKernel()) return false;
        Block start = fn.addBlock();
        for (Inst inst : fn.instructions()) {
            if (inst.op() != Op.RET) continue;
            Builder.before(inst).jump(start);
            inst.erase();
        }
        Block loop = fn.addBlock();
        Block check = fn.addBlock();
        Block report = fn.addBlock();
        Block end = fn.addBlock();
        var b = new Builder(start);
        Value sixteen = b.load(Type.I32, b.ptrAdd(control, ControlBlock.SIXTEEN), Integer.BYTES);
        b.jump(loop);
        // Doubling, because an optimiser can work out where a sum would end.
        Inst power = Builder.phi(loop, Type.I32);
        b.moveToEnd(loop);
        Value doubled = b.op(Op.SHL, power, 1);
        power.add(Constant.i32(1), start);
        power.add(doubled, loop);
        b.branch(b.compare(Comparison.ULT, doubled, sixteen), loop, check);
        b.moveToEnd(check);
        b.branch(b.compare(Comparison.EQ, doubled, 16), end, report);
        b.moveToEnd(report);
        b.store(b.ptrAdd(control, ControlBlock.CAPPED), Constant.i32(1), Integer.BYTES);
        b.jump(end);
        b.moveToEnd(end);
        b.ret();
        return true;
    }
}
