package dev.quern.back.vulkan.lower;

import dev.quern.abi.AddressSpace;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.ir.Flags;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.options.VulkanFeature;
import dev.quern.transform.Pass;

import java.util.ArrayList;

/**
 * Drops the fences that a driver would take for barriers of the whole work-group. It would leave
 * work undone wherever sub-groups pass such a barrier unequally often.
 */
public final class WeakenBarriers implements Pass {
    private final Shader shader;
    private final boolean atomicsOrder;

    /** With {@code atomicsOrder}, an atomic orders the accesses around it. */
    public WeakenBarriers(Shader shader, boolean atomicsOrder) {
        this.shader = shader;
        this.atomicsOrder = atomicsOrder;
    }

    @Override
    public boolean run(Module module) {
        if (!shader.has(VulkanFeature.NO_MEMORY_BARRIERS)) return false;
        boolean needsOrder = atomicsOrder;
        var accesses = new ArrayList<Inst>();
        for (Function fn : module.functions()) {
            for (Inst inst : fn.instructions()) {
                if (inst.op() == Op.LOAD || inst.op() == Op.STORE) accesses.add(inst);
                // A sub-group's barrier goes later, unless it is emulated.
                needsOrder |= inst.op() == Op.FENCE || inst.op() == Op.SUB_GROUP_BARRIER;
                if (inst.op() == Op.FENCE) inst.erase();
            }
        }
        if (!needsOrder) return false;
        // With no fence to stop it, an optimiser would reuse a value that another item has changed.
        for (Inst access : accesses) {
            AddressSpace space = ((Type.Pointer) access.operand(0).type()).space();
            if (space == AddressSpace.PRIVATE || space == AddressSpace.CONSTANT) continue;
            access.setFlags(access.flags() | Flags.VOLATILE);
        }
        return true;
    }
}
