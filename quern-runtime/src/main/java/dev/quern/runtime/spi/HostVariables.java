package dev.quern.runtime.spi;

import dev.quern.abi.AddressSpace;
import dev.quern.eval.Pointers;
import dev.quern.ir.Global;
import dev.quern.ir.Module;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A program's global and constant variables in native memory, with their initial values. Pointers
 * among those values have the form that {@link Pointers} describes.
 */
public final class HostVariables implements AutoCloseable {
    private final List<Global> globals;
    private final Map<Global, Integer> numbers;
    private final IdentityHashMap<Global, MemorySegment> segments = new IdentityHashMap<>();
    private final @Nullable HostStorage memory;
    private final @Nullable Global printfVariable;

    /** Lays out the variables of the unoptimised module. */
    public HostVariables(ProgramCode program) {
        Module module = program.module();
        printfVariable = program.printfVariable();
        globals = List.copyOf(module.globals());
        numbers = Pointers.numberGlobals(module);
        long room = 0;
        for (Global global : module.globals()) {
            if (isPlaced(global)) room += global.size() + global.alignment();
        }
        memory = room == 0 ? null : HostStorage.allocate(room);
        if (memory != null) place(module, memory.segment());
    }

    private boolean isPlaced(Global global) {
        return global.space() != AddressSpace.LOCAL && global != printfVariable;
    }

    private void place(Module module, MemorySegment all) {
        long end = 0;
        for (Global global : module.globals()) {
            if (!isPlaced(global)) continue;
            long start = end + Math.floorMod(-(all.address() + end), global.alignment());
            MemorySegment segment = all.asSlice(start, global.size());
            Pointers.initialize(global, segment, numbers);
            segments.put(global, segment);
            end = start + global.size();
        }
    }

    /** A variable's allocation number; 0 for one that came later, such as the library's. */
    public int number(Global global) {
        return numbers.getOrDefault(global, 0);
    }

    /** The variable with this allocation number; null for one that came later. */
    public @Nullable Global numbered(int number) {
        return number <= globals.size() ? globals.get(number - 1) : null;
    }

    /**
     * A variable's memory; null for a local variable, the printf buffer, or one that came later.
     */
    public @Nullable MemorySegment segment(Global global) {
        return segments.get(global);
    }

    /** A variable's bytes, or null if it still has its initial value. */
    public byte @Nullable [] ifChanged(Global global) {
        for (Global placed : segments.keySet()) {
            // The module may be a copy of the one that the caller has.
            if (!placed.name().equals(global.name())) continue;
            byte[] now = Objects.requireNonNull(segment(placed)).toArray(ValueLayout.JAVA_BYTE);
            var first = new byte[now.length];
            Pointers.initialize(placed, MemorySegment.ofArray(first), numbers);
            return Arrays.equals(now, first) ? null : now;
        }
        return null;
    }

    /** Whether a variable's memory is that of {@link Launch#printf}, and so differs by launch. */
    public boolean isPrintfBuffer(Global global) {
        return global == printfVariable;
    }

    @Override
    public void close() {
        if (memory != null) memory.free();
    }
}
