package dev.quern.back.simd.prepare;

import dev.quern.analysis.Dominators;
import dev.quern.analysis.Loop;
import dev.quern.analysis.Loops;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.FunctionPass;

import java.util.List;

/**
 * Makes every path lead to one return, where all lanes meet. An endless loop gets an exit that is
 * never taken, and {@code unreachable} becomes a call to a function that is only declared.
 */
public final class UnifyExits implements FunctionPass {
    private static final String TRAP = "quern.unreachable";

    @Override
    public boolean run(Function fn) {
        var loops = new Loops(fn, new Dominators(fn));
        List<Block> blocks = List.copyOf(fn.blocks());
        Block exit = fn.addBlock();
        Inst result = fn.returnType().isVoid() ? null : Builder.phi(exit, fn.returnType());
        for (Block block : blocks) {
            Inst end = block.terminator();
            if (end.blockCount() > 0) continue;
            Builder b = Builder.before(end);
            if (end.op() == Op.UNREACHABLE) b.call(trap(fn.module()));
            if (result != null)
                result.add(
                        end.op() == Op.RET ? end.operand(0) : Constant.zero(result.type()), block);
            b.jump(exit);
            end.erase();
        }
        for (Loop loop : loops.innerFirst()) {
            if (loop.parent() != null || !loop.exits().isEmpty()) continue;
            Block rest = loop.header().splitAt(loop.header().afterPhis());
            new Builder(loop.header()).branch(Constant.TRUE, rest, exit);
            if (result != null) result.add(Constant.zero(result.type()), loop.header());
        }
        new Builder(exit).ret(result == null ? new Value[0] : new Value[] {result});
        return true;
    }

    private static Function trap(Module module) {
        Function trap = module.function(TRAP);
        return trap != null ? trap : module.addFunction(TRAP, Type.VOID, List.of());
    }
}
