package dev.quern.cpu;

import dev.quern.abi.AddressSpace;
import dev.quern.analysis.Dominators;
import dev.quern.analysis.Loop;
import dev.quern.analysis.Loops;
import dev.quern.ir.AtomicOp;
import dev.quern.ir.Function;
import dev.quern.ir.Global;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import java.util.Arrays;

/**
 * What a kernel does that bears on how its work-items are dealt to lanes.
 *
 * @param seesGroups whether it can tell how the range is cut into work-groups
 * @param subGroupSize the size of its sub-groups if it can see them, otherwise 0
 * @param spins whether it seems to wait for a lock, which lanes in step would wait for forever
 * @param privateSize the bytes of one work-item's variables in memory
 */
record KernelTraits(boolean seesGroups, int subGroupSize, boolean spins, long privateSize) {
    static KernelTraits of(Function kernel) {
        boolean seesGroups = kernel.parameterTypes().contains(Type.pointer(AddressSpace.LOCAL));
        boolean seesSubGroups = false;
        boolean spins = false;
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
                    case CMPXCHG, ATOMIC_RMW -> spins |= takesLock(inst);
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
                seesGroups || seesSubGroups,
                seesSubGroups ? kernel.kernelInfo().subGroupSize() : 0,
                spins,
                privateSize);
    }

    /**
     * Retrying until a fixed word goes in is a lock; a lock-free update writes what it computed.
     */
    private static boolean takesLock(Inst atomic) {
        boolean swaps =
                atomic.op() == Op.CMPXCHG
                        || atomic.atomicOp() == AtomicOp.XCHG
                        || atomic.atomicOp() == AtomicOp.OR;
        if (!swaps || atomic.useCount() == 0) return false;
        Function fn = atomic.parent().function();
        Loop loop = new Loops(fn, new Dominators(fn)).of(atomic.parent());
        if (loop == null) return false;
        for (Value operand : atomic.operands()) {
            if (operand instanceof Inst inst && dependsOnLoop(inst, loop, 0)) return false;
        }
        return true;
    }

    private static boolean dependsOnLoop(Inst inst, Loop loop, int depth) {
        if (!loop.defines(inst)) return false;
        if (!inst.op().isPure() || depth > 4) return true;
        return Arrays.stream(inst.operands())
                .anyMatch(operand ->
                        operand instanceof Inst source && dependsOnLoop(source, loop, depth + 1));
    }
}
