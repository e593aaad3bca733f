package dev.quern.runtime;

import dev.quern.Inspector;
import dev.quern.abi.AddressSpace;
import dev.quern.abi.KernelInfo;
import dev.quern.ir.Function;
import dev.quern.ir.Global;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.resource.ImageUses;
import dev.quern.runtime.spi.Argument;
import dev.quern.runtime.spi.KernelCode;

import org.jspecify.annotations.Nullable;

import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What is worked out once for a kernel, on first use, and shared by all its launches. */
final class KernelState {
    private record Usage(long localMemory, @Nullable PrintfBuffer printfBuffer) {}

    private final Program program;
    private final Function function;
    private final KernelInfo info;
    private volatile @Nullable ImageUses imageUses;
    private volatile @Nullable KernelCode checked;
    private volatile @Nullable KernelCode unchecked;
    private volatile @Nullable Usage usage;

    /** The function has buffers where {@code info} has pipes. */
    KernelState(Program program, Function function, KernelInfo info) {
        this.info = info;
        this.program = program;
        this.function = function;
    }

    Program program() {
        return program;
    }

    KernelInfo info() {
        return info;
    }

    int maxGroupSize() {
        int deviceLimit = program.device().info().limits().maxWorkGroupSize();
        return Math.min(deviceLimit, program.executable().maxGroupSize(function));
    }

    ImageUses imageUses() {
        ImageUses uses = imageUses;
        if (uses == null) {
            uses = Inspector.imageUses(function);
            imageUses = uses;
        }
        return uses;
    }

    /** Applies the rules of a built-in kernel, if this is one. */
    void check(Range range, List<Argument> arguments) {

        BuiltInKernels.check(function, range, arguments);
    }

    KernelCode code(boolean boundsChecks) {
        KernelCode code = boundsChecks ? checked : unchecked;
        return code != null ? code : prepare(boundsChecks);
    }

    private synchronized KernelCode prepare(boolean boundsChecks) {
        ImageChecks.requireRunnable(info(), imageUses());
        KernelCode code = boundsChecks ? checked : unchecked;
        if (code == null) code = program.executable().prepare(function, boundsChecks);
        if (boundsChecks) checked = code;
        else unchecked = code;
        return code;
    }

    /** The bytes of the local variables that the kernel uses. */
    long localMemory() {
        return usage().localMemory();
    }

    /** The program's printf buffer, if this kernel prints. */
    @Nullable PrintfBuffer printfBuffer() {
        return usage().printfBuffer();
    }

    private Usage usage() {
        Usage known = usage;
        if (known != null) return known;
        Set<Global> globals = reachableGlobals();
        long localMemory = 0;
        for (Global global : globals) {
            if (global.space() == AddressSpace.LOCAL) localMemory += global.size();
        }
        PrintfBuffer buffer = program.printfBuffer();
        boolean prints = buffer != null && globals.contains(buffer.variable());
        known = new Usage(localMemory, prints ? buffer : null);
        usage = known;
        return known;
    }

    private Set<Global> reachableGlobals() {
        var globals = new HashSet<Global>();
        var seen = new HashSet<Function>();
        var pending = new ArrayDeque<Function>();
        pending.add(function);
        while (!pending.isEmpty()) {
            for (Inst inst : pending.remove().instructions()) {
                if (inst.op() == Op.CALL && seen.add(inst.callee())) pending.add(inst.callee());
                for (int i = 0; i < inst.operandCount(); i++) {
                    if (inst.operand(i) instanceof Global global) globals.add(global);
                }
            }
        }
        return globals;
    }
}
