package dev.quern.cpu;

import dev.quern.abi.AddressSpace;
import dev.quern.abi.KernelInfo;
import dev.quern.back.simd.SimdCompiler;
import dev.quern.back.simd.emit.GroupCode;
import dev.quern.back.simd.plan.Allocation;
import dev.quern.back.simd.plan.BadReads;
import dev.quern.back.simd.plan.FaultSite;
import dev.quern.back.simd.plan.LaunchBlock;
import dev.quern.back.simd.plan.MemoryPlan;
import dev.quern.back.simd.plan.Variant;
import dev.quern.cpu.jit.MachineCode;
import dev.quern.eval.Pointers;
import dev.quern.ir.Function;
import dev.quern.ir.Global;
import dev.quern.ir.Inst;
import dev.quern.runtime.spi.HostStorage;
import dev.quern.runtime.spi.HostVariables;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** One variant's machine code, with what a launch needs to call it and to explain its faults. */
final class CompiledKernel implements AutoCloseable {
    /** How much of the caller's own stack a kernel may take. */
    private static final long CALLER_STACK_BYTES = 256 << 10;

    final KernelInfo info;

    /** Is the same for all kernels of a program, and for no others. */
    final Object program;

    /** The variant that was asked for, and the one that was made, perhaps with fewer lanes. */
    final Variant wanted;

    final Variant variant;

    final BadReads badReads;
    final MachineCode code;
    final List<Allocation> allocations;
    final List<FaultSite> sites;
    final RecoveredReads recoveredReads;
    final boolean usesTable;

    /** Whether the code might spill more than it may take of the caller's stack. */
    final boolean needsLargeStack;

    /** The size of the IR that LLVM was given. */
    final int instructions;

    final boolean hasCounters;
    final boolean prefersTiles;
    final List<Integer> groupOrder;

    /** By argument: its place in the launch block, and the number of pointers to it. */
    final long[] slots;

    final int firstArgumentNumber;
    final int numberLimit;
    final long framesStart;

    /** The launch block with the addresses of the program's variables filled in. */
    final long[] launchTemplate;

    /** Where in the launch block the printf buffer is described, or -1. */
    long printfPlace = -1;

    private final long frameSize;
    private final long savedSize;
    private final boolean hasBarriers;
    private final List<HostStorage> libraryTables = new ArrayList<>();

    CompiledKernel(
            KernelInfo info,
            Variant wanted,
            BadReads badReads,
            SimdCompiler.Result result,
            MachineCode code,
            HostVariables variables) {
        MemoryPlan plan = result.plan();
        GroupCode group = result.code();
        this.info = info;
        program = variables;
        this.wanted = wanted;
        this.badReads = badReads;
        variant = result.variant();
        this.code = code;
        allocations = plan.allocations();
        sites = group.sites();
        recoveredReads = new RecoveredReads(group.recordedReads());
        usesTable = group.usesTable();
        var all = new ArrayList<Inst>();
        for (Function fn : group.module().functions()) all.addAll(fn.instructions());
        instructions = all.size();
        needsLargeStack = valueBytes(all) > CALLER_STACK_BYTES;
        hasCounters = variant.arguments().stream().anyMatch(Variant.Counters.class::isInstance);
        prefersTiles = group.prefersTiles();
        groupOrder = group.groupOrder();
        slots = new long[info.parameters().size()];
        Arrays.setAll(slots, plan::slot);
        firstArgumentNumber = plan.argumentNumber(0);
        numberLimit = plan.numberLimit();
        framesStart = plan.framesStart();
        frameSize = plan.frameSize();
        savedSize = group.savedSize();
        hasBarriers = group.hasBarriers();
        launchTemplate = new long[Math.toIntExact(plan.launchSize() / Long.BYTES)];
        for (Global global : plan.globals()) {
            long place = Objects.requireNonNull(plan.of(global)).place();
            if (variables.isPrintfBuffer(global)) printfPlace = place;
            if (global.space() == AddressSpace.LOCAL || variables.isPrintfBuffer(global)) continue;
            MemorySegment memory = variables.segment(global);
            if (memory == null) {
                libraryTables.add(HostStorage.allocate(global.size()));
                memory = libraryTables.getLast().segment();
                Pointers.initialize(global, memory, plan.globalNumbers());
            }
            launchTemplate[Invocation.word(place + LaunchBlock.BASE)] = memory.address();
        }
    }

    private static long valueBytes(List<Inst> instructions) {
        long bytes = 0;
        for (Inst inst : instructions) bytes += inst.type().storeSize(64);
        return bytes;
    }

    /** The bytes of private memory that a group of this many chunks needs. */
    long framesSize(long chunks) {
        return frameSize * (hasBarriers ? chunks : 1);
    }

    long savedSize(long chunks) {
        return savedSize * chunks;
    }

    @Override
    public void close() {
        code.close();
        libraryTables.forEach(HostStorage::free);
    }
}
