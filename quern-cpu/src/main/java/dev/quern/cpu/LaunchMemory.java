package dev.quern.cpu;

import dev.quern.back.simd.emit.CountWork;
import dev.quern.back.simd.plan.Allocation;
import dev.quern.back.simd.plan.Arithmetic;
import dev.quern.cpu.profile.Work;
import dev.quern.ir.Global;
import dev.quern.runtime.spi.HostVariables;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;

/** The memory of a launch that is repeated, so that a sort, say, never finds its input sorted. */
final class LaunchMemory {
    /** A buffer or variable, by its allocation's number, with what it held at first. */
    private record Saved(int number, MemorySegment memory, MemorySegment first) {}

    private final Invocation invocation;
    private final List<Saved> saved = new ArrayList<>();
    private boolean knowsChanges;

    /** Copies whatever the launch may write. */
    LaunchMemory(Invocation invocation, KernelCompiler compiler, Arena arena) {
        this.invocation = invocation;
        List<ArgumentFacts.Use> uses = compiler.traits().arguments();
        for (int i = 0; i < uses.size(); i++) {
            if (!uses.get(i).isOnlyRead()) save(numberOf(i), buffer(i), arena);
        }
        HostVariables variables = compiler.variables();
        for (Allocation each : invocation.kernel.allocations) {
            if (each.kind() != Allocation.Kind.GLOBAL || each.readOnly()) continue;
            Global global = variables.numbered(each.number());
            MemorySegment memory = global == null ? null : variables.segment(global);
            if (memory != null) save(each.number(), memory, arena);
        }
    }

    private void save(int number, MemorySegment memory, Arena arena) {
        saved.add(new Saved(number, memory, arena.allocate(memory.byteSize()).copyFrom(memory)));
    }

    private int numberOf(int argument) {
        return invocation.kernel.firstArgumentNumber + argument;
    }

    private MemorySegment buffer(int argument) {
        return LaunchPlanner.memoryOf(invocation.launch.arguments().get(argument));
    }

    /** Undoes a launch. */
    void restore() {
        if (!knowsChanges) saved.removeIf(each -> each.memory().mismatch(each.first()) < 0);
        knowsChanges = true;
        for (Saved each : saved) each.memory().copyFrom(each.first());
    }

    /**
     * Turns the bytes that the code asked for into those that it touched, which are at most a
     * buffer's size. Buffers that it never reads are no longer restored, which would move them
     * between caches for nothing.
     */
    Work weigh(CountWork counts) {
        long untracedReads = counts.bytes(CountWork.UNTRACED, false);
        long untracedWrites = counts.bytes(CountWork.UNTRACED, true);
        boolean readsAreTraced = untracedReads == 0;
        long read = 0;
        long written = 0;
        long updated = 0;
        for (int i = 0; i < invocation.kernel.slots.length; i++) {
            int number = numberOf(i);
            long size = buffer(i).byteSize();
            long reads = Math.min(size, counts.bytes(number, false));
            long writes = Math.min(size, counts.bytes(number, true));
            if (reads == 0 && readsAreTraced) saved.removeIf(each -> each.number() == number);
            // What could not be traced is put down to the buffers that have no other such access.
            if (writes == 0 && saved.stream().anyMatch(each -> each.number() == number)) {
                writes = Math.min(size, untracedWrites);
                untracedWrites -= writes;
            }
            if (reads == 0 && counts.bytes(number, true) == 0) {
                reads = Math.min(size, untracedReads);
                untracedReads -= reads;
            }
            long both = Math.min(reads, writes);
            read += reads - both;
            written += writes - both;
            updated += both;
        }
        var operations = new EnumMap<Arithmetic, Long>(Arithmetic.class);
        for (Arithmetic kind : Arithmetic.values()) {
            if (counts.operations(kind) > 0) operations.put(kind, counts.operations(kind));
        }
        return new Work(operations, read, written, updated);
    }
}
