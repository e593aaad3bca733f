package dev.quern.back.vulkan.memory;

import dev.quern.abi.AddressSpace;
import dev.quern.abi.Parameter;
import dev.quern.analysis.Address;
import dev.quern.back.vulkan.model.BoundsChecks;
import dev.quern.back.vulkan.model.EntryPoint;
import dev.quern.back.vulkan.model.Intrinsic;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.back.vulkan.model.ShaderArgument;
import dev.quern.back.vulkan.model.ShaderMemory;
import dev.quern.ir.Global;
import dev.quern.ir.Inst;
import dev.quern.ir.Param;
import dev.quern.ir.TargetException;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.options.VulkanFeature;
import dev.quern.spirv.reflect.ReflectionOp;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;

/** The regions that one kernel can reach, numbered for their tags. */
final class KernelMemory {
    private static final int SMALLEST_PAGE = 4096;

    private final Shader shader;
    private final EntryPoint entry;
    private final PointsTo pointsTo;
    private final Map<Value, Region.Place> places = new HashMap<>();
    private final Map<Region, Integer> numbers = new HashMap<>();
    private final List<Region> addressed = new ArrayList<>();
    private final Map<Region, Integer> ordinals = new HashMap<>();
    private final Map<PointsTo.Node, List<Region>> regionsByNode = new HashMap<>();
    private final Map<List<Object>, List<Region>> regionsByAccess = new HashMap<>();

    /** The buffer arguments of which it matters whether they are null, or the same as another. */
    private final SortedMap<Integer, Region> identified = new TreeMap<>();

    private final Region nowhere =
            new Region(
                    new ShaderMemory(ShaderMemory.Kind.ADDRESSED, "buffers", 0),
                    AddressSpace.GLOBAL,
                    null);
    private final boolean startsWithProgramData;
    private int pageSize = SMALLEST_PAGE;

    KernelMemory(Shader shader, EntryPoint entry, PointsTo pointsTo, ProgramData data) {
        this.shader = shader;
        this.entry = entry;
        this.pointsTo = pointsTo;
        PrivateVariables.layOut(shader, entry, pointsTo, places);
        places.put(PointsTo.NOWHERE, new Region.Place(nowhere, 0));
        for (Value object : pointsTo.objects()) {
            if (object instanceof Global global) places.put(object, data.placeOf(global));
            if (object instanceof Param param)
                places.put(object, new Region.Place(argument(param), 0));
        }
        startsWithProgramData = !data.stored().isEmpty();
        for (Value object : data.stored()) giveAddress(object);
        for (Value object : pointsTo.escaped()) giveAddress(object);
        for (Inst comparison : pointsTo.comparisons()) {
            if (shareOneRegion(comparison.operand(0), comparison.operand(1))) continue;
            for (Value pointer : comparison.operands()) {
                for (Value object : pointsTo.targets(pointsTo.of(pointer))) {
                    identify(object);
                }
            }
        }
        if (isPhysical() && addressed.size() > WidePointers.MOST_BESIDE_ADDRESSES) {
            throw new TargetException(
                    entry.location(),
                    "the addresses of more than %d variables are stored or cast to integers"
                            .formatted(WidePointers.MOST_BESIDE_ADDRESSES));
        }
        for (Value object : pointsTo.objects())
            numbers.putIfAbsent(placeOf(object).region(), numbers.size());
        for (int ordinal : identified.keySet())
            entry.identityIds().put(ordinal, shader.newSpecId());
        BoundsChecks checks = shader.boundsChecks();
        if (checks != null)
            entry.setFaultRecord(
                    placeOf(entry.function().param(checks.recordOrdinal())).region().memory);
    }

    private Region argument(Param param) {
        Parameter parameter = entry.info().parameters().get(param.index());
        AddressSpace space = Address.spaceOf(param);
        ShaderMemory memory;
        ShaderArgument argument;
        if (space == AddressSpace.LOCAL) {
            memory = new ShaderMemory(ShaderMemory.Kind.WORKGROUP, parameter.name(), 0);
            memory.setLengthId(shader.newSpecId());
            argument = new ShaderArgument.Sized(memory);
        } else if (space == AddressSpace.CONSTANT
                && shader.has(VulkanFeature.CONSTANT_ARGUMENTS_IN_UNIFORM_BUFFERS)) {
            memory =
                    new ShaderMemory(
                            ShaderMemory.Kind.UNIFORM_BUFFER,
                            parameter.name(),
                            shader.options().limits().uniformBuffer());
            argument = new ShaderArgument.Bound(ReflectionOp.ARGUMENT_UNIFORM, memory.descriptor());
        } else {
            memory = new ShaderMemory(ShaderMemory.Kind.STORAGE_BUFFER, parameter.name(), 0);
            argument =
                    new ShaderArgument.Bound(
                            ReflectionOp.ARGUMENT_STORAGE_BUFFER, memory.descriptor());
        }
        if (entry.areBuffersApart()
                || (parameter.kind() instanceof Parameter.Pointer pointer
                        && pointer.isRestrict())) {
            memory.traits().add(ShaderMemory.Trait.UNSHARED);
        }
        entry.arguments().put(param.index(), argument);
        return new Region(memory, space, null);
    }

    private void giveAddress(Value object) {
        if (object == PointsTo.NOWHERE) return;
        Region region = placeOf(object).region();
        if (numbers.putIfAbsent(region, numbers.size()) == null) addressed.add(region);
        if (object instanceof Global global) pageSize = Math.max(pageSize, global.alignment());
        if (object instanceof Inst alloca) pageSize = Math.max(pageSize, alloca.alignment());
        identify(object);
    }

    private void identify(Value object) {
        Region region = placeOf(object).region();
        if (!(object instanceof Param param) || region.space == AddressSpace.LOCAL) return;
        identified.put(param.index(), region);
        ordinals.put(region, param.index());
    }

    PointsTo pointsTo() {
        return pointsTo;
    }

    /** A checked offset is as wide as a pointer, so that a far one cannot wrap into range. */
    Type offsetType() {
        return isPhysical() || shader.boundsChecks() != null
                ? shader.module().sizeType()
                : Type.I32;
    }

    boolean isPhysical() {
        return shader.has(VulkanFeature.PHYSICAL_STORAGE_BUFFERS);
    }

    /** The regions whose addresses are stored or cast to integers. They have the lowest numbers. */
    List<Region> addressed() {
        return addressed;
    }

    /** Whether the first of {@link #addressed} is one that other kernels may have pointed into. */
    boolean startsWithProgramData() {
        return startsWithProgramData;
    }

    /** An alignment that suits all of {@link #addressed}. */
    int pageSize() {
        return pageSize;
    }

    int numberOf(Region region) {
        return Objects.requireNonNull(numbers.get(region));
    }

    boolean isNowhere(Region region) {
        return region == nowhere;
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
                List.of(pointsTo.of(pointer), Address.spaceOf(pointer)),
                _ -> {
                    List<Region> regions = regionsOf(pointsTo.touchedBy(pointer));
                    if (!isPhysical()) regions.remove(nowhere);
                    return regions;
                });
    }

    private List<Region> regionsOf(List<Value> objects) {
        var regions = new LinkedHashSet<Region>();
        for (Value object : objects) regions.add(placeOf(object).region());
        return new ArrayList<>(regions);
    }

    /** Whether a pointer's tag is only known when the kernel runs. */
    boolean isMixed(PointsTo.Node node) {
        return regions(node).size() > 1 || pointsTo.mayBeForeign(node);
    }

    boolean shareOneRegion(Value one, Value other) {
        PointsTo.Node x = pointsTo.of(one);
        PointsTo.Node y = pointsTo.of(other);
        return !isMixed(x) && !isMixed(y) && regions(x).equals(regions(y));
    }

    boolean isIdentified(Region region) {
        return ordinals.containsKey(region);
    }

    /**
     * The identified buffers whose tag this one takes if it is the same. They have lower numbers,
     * so one that has an address never takes the tag of one that has none.
     */
    List<Region> identifiedBefore(Region region) {
        var earlier = new ArrayList<>(identified.values());
        earlier.removeIf(other -> numberOf(other) >= numberOf(region));
        earlier.sort(Comparator.comparingInt(this::numberOf));
        return earlier;
    }

    /** The constant that is 0 for a null buffer, and equal for arguments with the same buffer. */
    Intrinsic identityOf(Region region) {
        int ordinal = Objects.requireNonNull(ordinals.get(region));
        int id = Objects.requireNonNull(entry.identityIds().get(ordinal));
        return new Intrinsic.SpecConstant(id, ordinal + 1);
    }
}
