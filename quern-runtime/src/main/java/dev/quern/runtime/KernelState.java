package dev.quern.runtime;

import dev.quern.abi.AddressSpace;
import dev.quern.abi.KernelInfo;
import dev.quern.ir.Block;
import dev.quern.ir.Function;
import dev.quern.ir.Global;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.runtime.spi.KernelCode;

import org.jspecify.annotations.Nullable;

import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.Set;

/** What is worked out once for a kernel, on first use, and shared by all its launches. */
final class KernelState {
    private final Program program;
    private final Function function;
    private volatile @Nullable KernelCode checked;
    private volatile @Nullable KernelCode unchecked;
    private volatile long localMemory = -1;

    KernelState(Program program, Function function) {
        this.program = program;
        this.function = function;
    }

    Program program() {
        return program;
    }

    KernelInfo info() {
        return function.kernelInfo();
    }

    int maxGroupSize() {
        int deviceLimit = program.device().info().limits().maxWorkGroupSize();
        return Math.min(deviceLimit, program.executable().maxGroupSize(function));
    }

    KernelCode code(boolean boundsChecks) {
        KernelCode code = boundsChecks ? checked : unchecked;
        return code != null ? code : prepare(boundsChecks);
    }

    private synchronized KernelCode prepare(boolean boundsChecks) {
        KernelCode code = boundsChecks ? checked : unchecked;
        if (code == null) code = program.executable().prepare(function, boundsChecks);
        if (boundsChecks) checked = code;
        else unchecked = code;
        return code;
    }

    /** The bytes of the local variables that the kernel, or anything it calls, uses. */
    long localMemory() {
        if (localMemory < 0) localMemory = measureLocalMemory();
        return localMemory;
    }

    private long measureLocalMemory() {
        Set<Object> seen = new HashSet<>();
        var pending = new ArrayDeque<Function>();
        pending.add(function);
        long total = 0;
        while (!pending.isEmpty()) {
            for (Block block : pending.remove().blocks()) {
                for (Inst inst : block) {
                    if (inst.op() == Op.CALL && seen.add(inst.callee())) pending.add(inst.callee());
                    total += newLocalBytes(inst, seen);
                }
            }
        }
        return total;
    }

    private static long newLocalBytes(Inst inst, Set<Object> seen) {
        long bytes = 0;
        for (int i = 0; i < inst.operandCount(); i++) {
            if (inst.operand(i) instanceof Global global
                    && global.space() == AddressSpace.LOCAL
                    && seen.add(global)) bytes += global.size();
        }
        return bytes;
    }
}
