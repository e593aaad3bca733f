package dev.quern.cpu;

import dev.quern.abi.AddressSpace;
import dev.quern.back.simd.emit.Waiting;
import dev.quern.ir.Function;
import dev.quern.ir.Global;
import dev.quern.ir.Inst;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

/**
 * What a kernel does that bears on how its work-items are dealt to lanes.
 *
 * @param seesGroups whether it can tell how the range is cut into work-groups, if only by the order
 *     that they run in
 * @param subGroupSize the size of its sub-groups if it can see them, otherwise 0
 * @param waiting whether its work-items may wait for each other
 * @param privateSize the bytes of one work-item's variables in memory
 */
record KernelTraits(boolean seesGroups, int subGroupSize, Waiting waiting, long privateSize) {
    static KernelTraits of(Function kernel) {
        boolean seesGroups = kernel.parameterTypes().contains(Type.pointer(AddressSpace.LOCAL));
        boolean seesSubGroups = false;
        Waiting waiting = Waiting.in(kernel);
        long privateSize = 0;
        for (Function fn : kernel.module().functions()) {
            for (Inst inst : fn.instructions()) {
                switch (inst.op()) {
                    case LOCAL_ID, GROUP_ID, LOCAL_SIZE, ENQUEUED_LOCAL_SIZE, NUM_GROUPS, BARRIER ->
                            seesGroups = true;
                    case SUB_GROUP_ID,
                            SUB_GROUP_LOCAL_ID,
                            SUB_GROUP_BARRIER,
                            SUB_GROUP_SHUFFLE,
                            SUB_GROUP_BALLOT ->
                            seesSubGroups = true;

                    case ALLOCA -> privateSize += inst.size();
                    default -> {}
                }
                for (Value operand : inst.operands())
                    seesGroups |=
                            operand instanceof Global global
                                    && global.space() == AddressSpace.LOCAL;
            }
        }
        return new KernelTraits(
                seesGroups || seesSubGroups || waiting != Waiting.NEVER,
                seesSubGroups ? kernel.kernelInfo().subGroupSize() : 0,
                waiting,
                privateSize);
    }
}
