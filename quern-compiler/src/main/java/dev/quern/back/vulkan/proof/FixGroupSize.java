package dev.quern.back.vulkan.proof;

import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;
import dev.quern.transform.legalize.InstructionPass;

import java.util.List;

/**
 * Builds in the size of a group, so that loops over a group can be unrolled and their indices
 * bounded. The host must run the module's one kernel in groups of just the size that it requires.
 */
public final class FixGroupSize implements InstructionPass {
    @Override
    public Value rewrite(Builder b, Inst inst) {
        if (!inst.is(Op.LOCAL_SIZE) && !inst.is(Op.ENQUEUED_LOCAL_SIZE) && !inst.is(Op.LOCAL_ID))
            return inst;
        List<Function> kernels = b.function().module().kernels();
        if (kernels.size() != 1) return inst;
        List<Integer> sizes = kernels.getFirst().kernelInfo().requiredGroupSize();
        if (sizes.isEmpty()) return inst;
        int size = sizes.get((int) ((Constant.Scalar) inst.operand(0)).bits());
        if (!inst.is(Op.LOCAL_ID)) return Constant.of(inst.type(), size);
        return size == 1 ? Constant.zero(inst.type()) : inst;
    }
}
