package dev.quern.cpu;

import dev.quern.abi.AddressSpace;
import dev.quern.back.simd.SimdCompiler;
import dev.quern.back.simd.emit.GroupCode;
import dev.quern.back.simd.plan.Allocation;
import dev.quern.back.simd.plan.FaultSite;
import dev.quern.back.simd.plan.MemoryPlan;
import dev.quern.eval.Pointers;
import dev.quern.ir.Function;
import dev.quern.ir.Global;
import dev.quern.ir.Inst;
import dev.quern.runtime.spi.HostVariables;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * What the compiler decided for a variant, as plain data that the cache can keep. Most is as in
 * {@link GroupCode} and {@link MemoryPlan}.
 *
 * @param rivals other lane counts that are worth timing
 * @param instructions the size of the IR that LLVM was given
 * @param valueBytes the size of all its values, which bounds what the code may spill
 * @param slots by argument: its place in the launch block
 * @param tables the builtin library's constants that the code reads
 */
record CodeLayout(
        int lanes,
        int rows,
        List<Integer> rivals,
        int instructions,
        long valueBytes,
        List<FaultSite> sites,
        List<FaultSite> recordedReads,
        boolean usesTable,
        boolean hasBarriers,
        long savedSize,
        boolean prefersTiles,
        List<Integer> groupOrder,
        List<Allocation> allocations,
        List<Long> slots,
        int firstArgumentNumber,
        int numberLimit,
        long launchSize,
        long framesStart,
        long frameSize,
        List<Table> tables) {

    /** The contents of the variable with this slot in the launch block. */
    record Table(long place, ByteBuffer contents) {}

    static CodeLayout of(SimdCompiler.Result result, HostVariables variables) {
        MemoryPlan plan = result.plan();
        GroupCode code = result.code();
        int instructions = 0;
        long valueBytes = 0;
        for (Function fn : code.module().functions()) {
            for (Inst inst : fn.instructions()) {
                instructions++;
                valueBytes += inst.type().storeSize(64);
            }
        }
        var slots = new ArrayList<Long>();
        for (int i = 0; i < result.scalar().params().size(); i++) slots.add(plan.slot(i));
        return new CodeLayout(
                result.variant().lanes(),
                result.variant().rows(),
                result.rivals(),
                instructions,
                valueBytes,
                code.sites(),
                code.recordedReads(),
                code.usesTable(),
                code.hasBarriers(),
                code.savedSize(),
                code.prefersTiles(),
                code.groupOrder(),
                plan.allocations(),
                slots,
                plan.argumentNumber(0),
                plan.numberLimit(),
                plan.launchSize(),
                plan.framesStart(),
                plan.frameSize(),
                tables(plan, variables));
    }

    private static List<Table> tables(MemoryPlan plan, HostVariables variables) {
        var tables = new ArrayList<Table>();
        for (Global global : plan.globals()) {
            if (global.space() == AddressSpace.LOCAL || variables.number(global) != 0) continue;
            var contents = new byte[Math.toIntExact(global.size())];
            Pointers.initialize(global, MemorySegment.ofArray(contents), plan.globalNumbers());
            long place = Objects.requireNonNull(plan.of(global)).place();
            tables.add(new Table(place, ByteBuffer.wrap(contents)));
        }
        return tables;
    }
}
