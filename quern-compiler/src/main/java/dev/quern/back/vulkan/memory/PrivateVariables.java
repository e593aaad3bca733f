package dev.quern.back.vulkan.memory;

import dev.quern.abi.AddressSpace;
import dev.quern.analysis.Address;
import dev.quern.analysis.CallGraph;
import dev.quern.back.vulkan.model.EntryPoint;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.back.vulkan.model.ShaderMemory;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.TargetException;
import dev.quern.ir.Value;
import dev.quern.options.VulkanFeature;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Lays out one kernel's allocas. Each is an array of its own, unless an access may touch several:
 * those share one array, like a stack in which every function's frame has a fixed place. That is
 * sound because nothing recurses.
 */
final class PrivateVariables {
    private static final long MAX_BYTES = 1L << 30;

    private final Shader shader;
    private final EntryPoint entry;
    private final Map<Value, Region.Place> places;
    private final Map<Function, Set<Function>> callees = new HashMap<>();

    private PrivateVariables(Shader shader, EntryPoint entry, Map<Value, Region.Place> places) {
        this.shader = shader;
        this.entry = entry;
        this.places = places;
    }

    /** Adds the place of each alloca to {@code places}. */
    static void layOut(
            Shader shader, EntryPoint entry, PointsTo pointsTo, Map<Value, Region.Place> places) {
        var groups = new Groups<Inst>();
        for (Inst alloca : allocasAmong(pointsTo.objects())) groups.add(alloca);
        var usedElsewhere = new HashSet<Inst>();
        var seen = new HashSet<List<Object>>();
        for (Inst access : pointsTo.accesses()) {
            Value pointer = access.operand(0);
            Function fn = access.parent().function();
            if (!seen.add(List.of(pointsTo.of(pointer), Address.spaceOf(pointer), fn))) continue;
            List<Inst> allocas = allocasAmong(pointsTo.touchedBy(pointer));
            groups.unite(allocas);
            for (Inst alloca : allocas) {
                if (alloca.parent().function() != fn) usedElsewhere.add(alloca);
            }
        }
        var variables = new PrivateVariables(shader, entry, places);
        for (List<Inst> group : groups.all())
            variables.place(group, Collections.disjoint(usedElsewhere, group));
    }

    private static List<Inst> allocasAmong(List<Value> objects) {
        var allocas = new ArrayList<Inst>();
        for (Value object : objects) {
            if (object instanceof Inst alloca) allocas.add(alloca);
        }
        return allocas;
    }

    private void place(List<Inst> group, boolean staysInFunction) {
        var frames = new HashMap<Function, List<Inst>>();
        for (Inst alloca : group)
            frames.computeIfAbsent(alloca.parent().function(), _ -> new ArrayList<>()).add(alloca);
        List<Function> callersFirst =
                frames.size() == 1 ? List.copyOf(frames.keySet()) : entry.functions().reversed();
        var starts = new HashMap<Function, Long>();
        var offsets = new HashMap<Inst, Long>();
        long size = 0;
        for (Function fn : callersFirst) {
            long end = starts.getOrDefault(fn, 0L);
            for (Inst alloca : frames.getOrDefault(fn, List.of())) {
                long start = Region.align(end, alloca.alignment());
                offsets.put(alloca, start);
                end = start + alloca.size();
                if (end > MAX_BYTES)
                    throw new TargetException(
                            alloca, "private variables take more than " + MAX_BYTES + " bytes");
            }
            size = Math.max(size, end);
            for (Function callee : calleesOf(fn)) starts.merge(callee, end, Math::max);
        }
        String name = group.size() > 1 ? "stack" : nameOf(group.getFirst());
        // Memory is cleared once, by the kernel, and not at each call.
        boolean isOwn =
                staysInFunction
                        && (!shader.has(VulkanFeature.CLEAR_MEMORY)
                                || frames.keySet().equals(Set.of(entry.function())));
        var memory =
                new ShaderMemory(
                        isOwn ? ShaderMemory.Kind.FUNCTION : ShaderMemory.Kind.PRIVATE, name, size);
        var region = new Region(memory, AddressSpace.PRIVATE, null);
        offsets.forEach((alloca, offset) ->
                places.put(alloca, new Region.Place(region.forVariable(shader), offset)));
    }

    static String nameOf(Inst alloca) {
        return Objects.requireNonNullElse(alloca.name(), "temporary");
    }

    private Set<Function> calleesOf(Function fn) {
        Set<Function> known = callees.get(fn);
        if (known != null) return known;
        var found = new HashSet<Function>();
        for (Inst call : CallGraph.calls(fn)) found.add(call.callee());
        callees.put(fn, found);
        return found;
    }
}
