package dev.quern.shader.memory;

import dev.quern.abi.AddressSpace;
import dev.quern.abi.Parameter;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Global;
import dev.quern.ir.Inst;
import dev.quern.ir.Param;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.options.VulkanFeature;
import dev.quern.shader.model.Argument;
import dev.quern.shader.model.EntryPoint;
import dev.quern.shader.model.Intrinsic;
import dev.quern.shader.model.Memory;
import dev.quern.shader.model.Shader;
import dev.quern.spirv.reflect.ReflectionOp;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;

/** The regions that one kernel can reach, and their tags. */
final class KernelMemory {
    private final Shader shader;
    private final EntryPoint entry;
    private final PointsTo pointsTo;
    private final Map<Value, Region.Place> places = new HashMap<>();
    private final Map<Region, Integer> tags = new HashMap<>();
    private final Map<PointsTo.Node, List<Region>> regionsByNode = new HashMap<>();
    private final Map<List<Object>, List<Region>> regionsByAccess = new HashMap<>();

    /** The buffer arguments of which it matters whether they are null, or the same as another. */
    private final SortedMap<Integer, Region> identified = new TreeMap<>();

    private final Region nowhere =
            new Region(new Memory(Memory.Kind.ADDRESSED, "buffers", 0), AddressSpace.GLOBAL, null);
    private final PointerCodec codec;

    KernelMemory(Shader shader, EntryPoint entry, PointsTo pointsTo, ProgramData data) {
        this.shader = shader;
        this.entry = entry;
        this.pointsTo = pointsTo;
        PrivateVariables.layOut(entry, pointsTo, places);
        places.put(PointsTo.NOWHERE, new Region.Place(nowhere, 0));
        for (Value object : pointsTo.objects()) {
            if (object instanceof Global global) places.put(object, data.placeOf(global));
            if (object instanceof Param param)
                places.put(object, new Region.Place(argument(param), 0));
        }
        tags.put(nowhere, 0);
        for (Value object : data.stored()) tagForMemory(object);
        for (Value object : pointsTo.escaped()) tagForMemory(object);
        for (Inst comparison : pointsTo.comparisons()) {
            if (shareOneRegion(comparison.operand(0), comparison.operand(1))) continue;
            for (Value pointer : comparison.operands()) {
                for (Value object : pointsTo.targets(pointsTo.of(pointer))) {
                    if (object instanceof Param) tagForMemory(object);
                }
            }
        }
        codec = new PointerCodec(shader, entry, tags.size());
        // These tags never reach memory, so they take the low bits, which the others leave clear.
        for (Value object : pointsTo.objects())
            tags.putIfAbsent(placeOf(object).region(), tags.size());
        for (int ordinal : identified.keySet())
            entry.identityIds().put(ordinal, shader.newSpecId());
    }

    private Region argument(Param param) {
        Parameter parameter = entry.info().parameters().get(param.index());
        AddressSpace space = PointsTo.spaceOf(param);
        Memory memory;
        Argument argument;
        if (space == AddressSpace.LOCAL) {
            memory = new Memory(Memory.Kind.WORKGROUP, parameter.name(), 0);
            memory.setLengthId(shader.newSpecId());
            argument = new Argument.Sized(memory);
        } else if (space == AddressSpace.CONSTANT
                && shader.has(VulkanFeature.CONSTANT_ARGUMENTS_IN_UNIFORM_BUFFERS)) {
            memory =
                    new Memory(
                            Memory.Kind.UNIFORM_BUFFER,
                            parameter.name(),
                            shader.options().limits().uniformBuffer());
            argument = new Argument.Bound(ReflectionOp.ARGUMENT_UNIFORM, memory.descriptor());
        } else {
            memory = new Memory(Memory.Kind.STORAGE_BUFFER, parameter.name(), 0);
            argument =
                    new Argument.Bound(ReflectionOp.ARGUMENT_STORAGE_BUFFER, memory.descriptor());
        }
        if (parameter.kind() instanceof Parameter.Pointer pointer && pointer.isRestrict()) {
            memory.traits().add(Memory.Trait.UNSHARED);
        }
        entry.arguments().put(param.index(), argument);
        return new Region(memory, space, null);
    }

    private void tagForMemory(Value object) {
        Region region = placeOf(object).region();
        tags.putIfAbsent(region, PointerCodec.tag(tags.size()));
        if (object instanceof Param param && region.space != AddressSpace.LOCAL)
            identified.put(param.index(), region);
    }

    PointsTo pointsTo() {
        return pointsTo;
    }

    PointerCodec codec() {
        return codec;
    }

    Region.Place placeOf(Value object) {
        return Objects.requireNonNull(places.get(object));
    }

    /** The regions that a pointer may point into, the one of null included. */
    List<Region> regions(PointsTo.Node node) {
        return regionsByNode.computeIfAbsent(node, _ -> regionsOf(pointsTo.targets(node)));
    }

    /** The regions that an access through a pointer may touch. */
    List<Region> touchedBy(Value pointer) {
        return regionsByAccess.computeIfAbsent(
                List.of(pointsTo.of(pointer), PointsTo.spaceOf(pointer)),
                _ -> {
                    List<Region> regions = regionsOf(pointsTo.touchedBy(pointer));
                    if (!shader.has(VulkanFeature.PHYSICAL_STORAGE_BUFFERS))
                        regions.remove(nowhere);
                    return regions;
                });
    }

    private List<Region> regionsOf(List<Value> objects) {
        var regions = new LinkedHashSet<Region>();
        for (Value object : objects) regions.add(placeOf(object).region());
        return new ArrayList<>(regions);
    }

    boolean shareOneRegion(Value one, Value other) {
        List<Region> regions = regions(pointsTo.of(one));
        return regions.size() == 1 && regions.equals(regions(pointsTo.of(other)));
    }

    /** A region's tag. A null buffer has that of null, and one passed twice has the same twice. */
    Value tag(Builder b, Region region) {
        Value tag = fixedTag(region);
        for (Map.Entry<Integer, Region> argument : identified.entrySet()) {
            if (argument.getValue() != region) continue;
            Value identity = identity(b, argument.getKey());
            for (Map.Entry<Integer, Region> earlier :
                    identified.headMap(argument.getKey()).reversed().entrySet()) {
                Value same = b.compare(Comparison.EQ, identity, identity(b, earlier.getKey()));
                tag = b.select(same, fixedTag(earlier.getValue()), tag);
            }
            return b.select(b.compare(Comparison.EQ, identity, 0), Constant.i32(0), tag);
        }
        return tag;
    }

    private Value fixedTag(Region region) {
        return Constant.i32(Objects.requireNonNull(tags.get(region)));
    }

    private Value identity(Builder b, int ordinal) {
        int id = Objects.requireNonNull(entry.identityIds().get(ordinal));
        return shader.call(b, new Intrinsic.SpecConstant(id, ordinal + 1), Type.I32);
    }
}
