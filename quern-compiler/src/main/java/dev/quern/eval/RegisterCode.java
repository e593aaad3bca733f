package dev.quern.eval;

import dev.quern.abi.AddressSpace;
import dev.quern.analysis.CallGraph;
import dev.quern.analysis.KernelSummary;
import dev.quern.ir.Function;
import dev.quern.ir.Global;
import dev.quern.ir.Inst;
import dev.quern.ir.Location;
import dev.quern.source.BuildException;
import dev.quern.source.Diagnostic;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** A function and all that it calls, decoded for the {@link Interpreter}. Threads may share it. */
public final class RegisterCode {
    /** Says where a global's bytes are. */
    @FunctionalInterface
    public interface Variables {
        /** The global's memory, or null to give it new memory with its initial value. */
        @Nullable MemorySegment find(Global global);
    }

    private final Function function;
    private final boolean seesSubGroups;
    private final boolean fusedFma;
    private final Map<Global, Integer> numbers;
    private final Set<Global> usedGlobals = new LinkedHashSet<>();
    private final Allocations privateVariables;
    private final Map<Function, Routine> routines = new HashMap<>();
    private final Step[] steps;

    /**
     * Decodes a function. Its module is only read.
     *
     * @throws BuildException if it is recursive, or calls a function with no body
     */
    public RegisterCode(Function function, boolean fusedFma) {
        this.function = function;

        this.fusedFma = fusedFma;
        numbers = Pointers.numberGlobals(function.module());
        privateVariables = new Allocations(numbers.size());
        var decoded = new ArrayList<Step>();
        for (Function next : CallGraph.calleesFirst(List.of(function))) {
            requireDecodable(next);
            routines.put(next, new Decoder(this, next, decoded).decode());
        }
        steps = decoded.toArray(new Step[0]);
        seesSubGroups = KernelSummary.of(function).seesSubGroups();
        if (privateVariables.count() + function.params().size() > Pointers.MAX_NUMBER) {
            throw refusal("uses over " + Pointers.MAX_NUMBER + " arrays, structs and buffers");
        }
    }

    private void requireDecodable(Function next) {
        if (next.isDeclaration()) throw refusal("calls '" + next.name() + "', which has no body");
        for (Inst call : CallGraph.calls(next)) {
            if (!routines.containsKey(call.callee()))
                throw refusal("reaches '" + call.callee().name() + "', which is recursive");
        }
    }

    BuildException refusal(String problem) {
        return new BuildException(Diagnostic.error(null, "'" + function.name() + "' " + problem));
    }

    /** The bytes of private memory that a work-item needs for what cannot live in registers. */
    public long privateSize() {
        return root().privateEnd();
    }

    public boolean seesSubGroups() {
        return seesSubGroups;
    }

    /** The place in the source that {@link Interpreter#site} stands for. */
    public @Nullable Location location(int site) {
        return steps[site].source.location();
    }

    /** The bytes that one {@link Interpreter} takes. */
    public long footprint() {
        return privateSize() + (long) Long.BYTES * root().registerEnd();
    }

    /** A table with the variables that the code can reach, to which a launch adds its arguments. */
    public Allocations allocate(Variables variables) {
        Allocations allocations = privateVariables.copy();
        for (Global global : usedGlobals) {
            MemorySegment memory = variables.find(global);
            if (memory == null) {
                memory = InterpreterMemory.zeroed(global.size());
                if (global.space() != AddressSpace.LOCAL) {
                    Pointers.initialize(global, memory, numbers);
                }
            }
            allocations.place(global, number(global), memory);
        }
        // Another kernel may have stored a pointer to a variable that this one never names.
        for (Global global : function.module().globals()) {
            MemorySegment memory = usedGlobals.contains(global) ? null : variables.find(global);
            if (memory != null) allocations.place(global, number(global), memory);
        }
        return allocations;
    }

    /** The globals that the code names, and those that their initial values point to. */
    Set<Global> usedGlobals() {
        return usedGlobals;
    }

    /** Notes that the code uses a global, and gives its address. */
    long use(Global global) {
        var pending = new ArrayDeque<>(List.of(global));
        while (!pending.isEmpty()) {
            Global next = pending.pop();
            if (!usedGlobals.add(next)) continue;
            for (Global.Address address : next.addresses()) pending.push(address.target());
        }
        return Pointers.of(number(global), 0);
    }

    /** Numbers a private variable, and gives its address. */
    long addPrivate(String name, boolean isArgument, long start, long size) {
        return privateVariables.add(
                new Allocation(
                        name, isArgument, AddressSpace.PRIVATE, false, null, start, size, null));
    }

    private int number(Global global) {
        return Objects.requireNonNull(numbers.get(global));
    }

    Routine routine(Function decoded) {
        return Objects.requireNonNull(routines.get(decoded));
    }

    Routine root() {
        return routine(function);
    }

    Step[] steps() {
        return steps;
    }

    boolean fusedFma() {
        return fusedFma;
    }
}
