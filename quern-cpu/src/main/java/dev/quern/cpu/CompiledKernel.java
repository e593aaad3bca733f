package dev.quern.cpu;

import dev.quern.abi.KernelInfo;
import dev.quern.back.simd.plan.Allocation;
import dev.quern.back.simd.plan.BadReads;
import dev.quern.back.simd.plan.FaultSite;
import dev.quern.back.simd.plan.LaunchBlock;
import dev.quern.back.simd.plan.Variant;
import dev.quern.cpu.jit.MachineCode;
import dev.quern.cpu.profile.Sampler;
import dev.quern.ir.Global;
import dev.quern.runtime.spi.HostStorage;
import dev.quern.runtime.spi.HostVariables;

import org.jspecify.annotations.Nullable;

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

    /** What threads enrol with before they run the code, if it is being profiled. */
    @Nullable Sampler sampler;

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
            CodeLayout layout,
            MachineCode code,
            HostVariables variables) {
        this.info = info;
        program = variables;
        this.wanted = wanted;
        this.badReads = badReads;
        variant = wanted.withChunk(layout.lanes(), layout.rows());
        this.code = code;
        allocations = layout.allocations();
        sites = layout.sites();
        recoveredReads = new RecoveredReads(layout.recordedReads());
        usesTable = layout.usesTable();
        instructions = layout.instructions();
        needsLargeStack = layout.valueBytes() > CALLER_STACK_BYTES;
        hasCounters = variant.arguments().stream().anyMatch(Variant.Counters.class::isInstance);
        prefersTiles = layout.prefersTiles();
        groupOrder = layout.groupOrder();
        slots = new long[info.parameters().size()];
        Arrays.setAll(slots, layout.slots()::get);
        firstArgumentNumber = layout.firstArgumentNumber();
        numberLimit = layout.numberLimit();
        framesStart = layout.framesStart();
        frameSize = layout.frameSize();
        savedSize = layout.savedSize();
        hasBarriers = layout.hasBarriers();
        launchTemplate = new long[Math.toIntExact(layout.launchSize() / Long.BYTES)];
        for (Allocation allocation : allocations) {
            if (allocation.kind() != Allocation.Kind.GLOBAL) continue;
            Global global = variables.numbered(allocation.number());
            if (global == null) continue;
            if (variables.isPrintfBuffer(global)) printfPlace = allocation.place();
            else point(allocation.place(), Objects.requireNonNull(variables.segment(global)));
        }
        for (CodeLayout.Table table : layout.tables()) {
            MemorySegment contents = MemorySegment.ofArray(table.contents().array());
            libraryTables.add(HostStorage.allocate(contents.byteSize()));
            point(table.place(), libraryTables.getLast().segment().copyFrom(contents));
        }
    }

    private void point(long place, MemorySegment memory) {
        launchTemplate[Invocation.word(place + LaunchBlock.BASE)] = memory.address();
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
