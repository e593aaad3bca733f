package dev.quern.back.vulkan.model;

import dev.quern.abi.KernelInfo;
import dev.quern.ir.Function;
import dev.quern.ir.Location;
import dev.quern.spirv.reflect.ReflectionOp;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** A kernel, with what its host must supply. */
public final class EntryPoint {
    /** A push constant that tells something about an image or sampler argument. */
    public record Fact(ReflectionOp report, int ordinal, HostValue value) {}

    private final KernelInfo info;
    private final @Nullable Location location;
    private final SortedMap<Integer, ShaderArgument> arguments = new TreeMap<>();
    private final SortedMap<Integer, Integer> identityIds = new TreeMap<>();
    private final List<Fact> facts = new ArrayList<>();
    private List<Function> functions;

    private @Nullable ShaderMemory faultRecord;
    private boolean areBuffersApart;

    /** Takes the functions that only this kernel runs: callees first, so the kernel is last. */
    public EntryPoint(List<Function> functions) {
        this.functions = functions;
        info = functions.getLast().kernelInfo();
        location = functions.getLast().location();
    }

    public KernelInfo info() {
        return info;
    }

    public @Nullable Location location() {
        return location;
    }

    public Function function() {
        return functions.getLast();
    }

    /** The functions that only this kernel runs, callees first. */
    public List<Function> functions() {
        return functions;
    }

    public void setFunctions(List<Function> functions) {
        this.functions = functions;
    }

    /** The kernel's own, modifiable table of arguments, by ordinal. */
    public SortedMap<Integer, ShaderArgument> arguments() {
        return arguments;
    }

    /** By ordinal, the specialization constants that tell which buffers are null or the same. */
    public SortedMap<Integer, Integer> identityIds() {
        return identityIds;
    }

    /** With {@link BoundsChecks}, the buffer for the record of a fault. */
    public @Nullable ShaderMemory faultRecord() {
        return faultRecord;
    }

    public void setFaultRecord(ShaderMemory faultRecord) {
        this.faultRecord = faultRecord;
    }

    /** Whether the host passes no buffer twice, as if every pointer were {@code restrict}. */
    public boolean areBuffersApart() {
        return areBuffersApart;
    }

    public void setBuffersApart() {
        areBuffersApart = true;
    }

    public List<Fact> facts() {
        return Collections.unmodifiableList(facts);
    }

    /** Asks the host for a fact about an argument. */
    public HostValue fact(ReflectionOp report, int ordinal) {
        for (Fact fact : facts) {
            if (fact.report() == report && fact.ordinal() == ordinal) return fact.value();
        }
        var value = new HostValue(report.label(), Integer.BYTES, Integer.BYTES);
        facts.add(new Fact(report, ordinal, value));
        return value;
    }
}
