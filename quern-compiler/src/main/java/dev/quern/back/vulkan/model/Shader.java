package dev.quern.back.vulkan.model;

import static org.lwjgl.util.spvc.Spv.SpvBuiltInNumWorkgroups;
import static org.lwjgl.util.spvc.Spv.SpvOpAtomicExchange;
import static org.lwjgl.util.spvc.Spv.SpvOpAtomicStore;

import dev.quern.ir.Builder;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.options.VulkanFeature;
import dev.quern.options.VulkanOptions;
import dev.quern.spirv.reflect.ReflectionOp;
import dev.quern.transform.lower.printf.PrintfTable;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** A module that is being lowered for Vulkan, with what its host must supply. */
public final class Shader {
    /** The most bytes whose hexadecimal digits fit one string. */
    public static final int MAX_DATA_BYTES = 128_000;

    /** Specialization constants 0 to 2 are the size of a work-group. */
    private static final int FIRST_FREE_SPEC_ID = 3;

    /** A buffer that all kernels share, and the instruction that reports it. */
    public record SharedBuffer(ReflectionOp report, ShaderMemory memory) {}

    private final Module module;
    private final VulkanOptions options;
    private final boolean hasLineNumbers;
    private final @Nullable BoundsChecks boundsChecks;
    private final List<EntryPoint> entryPoints = new ArrayList<>();
    private final Map<List<?>, Function> declarations = new HashMap<>();
    private final Map<Function, Intrinsic> intrinsics = new HashMap<>();
    private final SortedMap<Integer, Descriptor> literalSamplers = new TreeMap<>();
    private final Map<ReflectionOp, HostValue> pushConstants = new EnumMap<>(ReflectionOp.class);
    private final Map<ReflectionOp, Integer> specIds = new EnumMap<>(ReflectionOp.class);
    private final List<SharedBuffer> sharedBuffers = new ArrayList<>();
    private final Set<EntryPoint> withSubGroups = new HashSet<>();
    private int nextSpecId = FIRST_FREE_SPEC_ID;
    private @Nullable PrintfTable printf;
    private boolean keepsClamps;
    private @Nullable SubGroupLayout subGroups;
    private BufferPieces bufferPieces = BufferPieces.NONE;

    public Shader(
            Module module,
            VulkanOptions options,
            boolean hasLineNumbers,
            @Nullable BoundsChecks boundsChecks) {
        this.boundsChecks = boundsChecks;
        this.hasLineNumbers = hasLineNumbers;
        this.module = module;
        this.options = options;
    }

    public Module module() {
        return module;
    }

    public VulkanOptions options() {
        return options;
    }

    /** Whether instructions are to be marked with their source locations. */
    public boolean hasLineNumbers() {
        return hasLineNumbers;
    }

    /** How the module reports bad accesses, or null if it does not. */
    public @Nullable BoundsChecks boundsChecks() {
        return boundsChecks;
    }

    public BufferPieces bufferPieces() {
        return bufferPieces;
    }

    public void setBufferPieces(BufferPieces bufferPieces) {
        this.bufferPieces = bufferPieces;
    }

    public boolean has(VulkanFeature feature) {
        return options.has(feature);
    }

    /**
     * Whether the device computes in this type. One that it lacks is held as a zero-extended i32.
     */
    public boolean isNative(Type type) {
        return switch (type.bits()) {
            case 8 -> has(VulkanFeature.INT8);
            case 16 -> has(type.isFloat() ? VulkanFeature.FLOAT16 : VulkanFeature.INT16);
            default -> true;
        };
    }

    /** The shader's own, modifiable list of kernels. */
    public List<EntryPoint> entryPoints() {
        return entryPoints;
    }

    /** Makes a call of an intrinsic. */
    public Inst call(Builder b, Intrinsic intrinsic, Type result, Value... operands) {
        var parameters = new ArrayList<Type>();
        for (Value operand : operands) parameters.add(operand.type());
        List<?> signature = List.of(intrinsic.getClass(), intrinsic.fields(), result, parameters);
        Function callee = declarations.get(signature);
        if (callee == null || module.function(callee.name()) != callee) {
            String kind = intrinsic.getClass().getSimpleName();
            String name = module.freeName("vulkan." + kind + "." + intrinsics.size());
            callee = module.addFunction(name, result, parameters);
            if (intrinsic.isPure()) callee.traits().add(Function.Trait.PURE);
            else if (intrinsic instanceof Intrinsic.Core)
                callee.traits().add(Function.Trait.CONVERGENT);
            declarations.put(signature, callee);
            intrinsics.put(callee, intrinsic);
        }
        return b.call(callee, operands);
    }

    /** Makes an extended instruction whose result has the type of its operands. */
    public Inst call(Builder b, Glsl instruction, Value... operands) {
        return call(b, new Intrinsic.Extended(instruction), operands[0].type(), operands);
    }

    /** The number of work-groups along x, which no driver knows when it compiles. */
    public Value groupCount(Builder b) {
        return input(b, SpvBuiltInNumWorkgroups, 0);
    }

    /** The opcode of an atomic store. SPIRV-Cross's HLSL for the plain one does not compile. */
    public int atomicStore() {
        return has(VulkanFeature.TRANSLATED) ? SpvOpAtomicExchange : SpvOpAtomicStore;
    }

    /** Reads one axis of a built-in input variable. */
    public Value input(Builder b, int builtIn, int axis) {
        return b.extract(call(b, new Intrinsic.Input(builtIn), Type.I32.withLanes(3)), axis);
    }

    /** Reads a word that the host sets. */
    public Value word(Builder b, HostValue value, int index) {
        return call(b, new Intrinsic.Word(value, index), Type.I32);
    }

    /** The intrinsic that an instruction calls, or null. */
    public @Nullable Intrinsic intrinsicOf(Inst inst) {
        return inst.op() == Op.CALL ? intrinsics.get(inst.callee()) : null;
    }

    /** The sampler that the host makes from these bits. */
    public Descriptor literalSampler(int bits) {
        return literalSamplers.computeIfAbsent(bits, _ -> new Descriptor("sampler"));
    }

    /** The literal samplers, by their bits. */
    public SortedMap<Integer, Descriptor> literalSamplers() {
        return literalSamplers;
    }

    /** Asks for a push constant that all kernels share. */
    public HostValue pushConstant(ReflectionOp report, int size) {
        int alignment = size == Long.BYTES ? size : 16;
        return pushConstants.computeIfAbsent(
                report, _ -> new HostValue(report.label(), size, alignment));
    }

    /** The push constants that all kernels share, in the order of their offsets. */
    public Map<ReflectionOp, HostValue> pushConstants() {
        return pushConstants;
    }

    public int newSpecId() {
        return nextSpecId++;
    }

    /** Asks for {@code count} specialization constants that all kernels share: the first id. */
    public int specIds(ReflectionOp report, int count) {
        Integer first = specIds.putIfAbsent(report, nextSpecId);
        if (first != null) return first;
        nextSpecId += count;
        return nextSpecId - count;
    }

    public Map<ReflectionOp, Integer> specIds() {
        return specIds;
    }

    /** The shader's own, modifiable list of the buffers that are not arguments. */
    public List<SharedBuffer> sharedBuffers() {
        return sharedBuffers;
    }

    /** Whether local and private indices are clamped even where their accesses are proven. */
    public boolean keepsClamps() {
        return keepsClamps;
    }

    public void keepClamps() {
        keepsClamps = true;
    }

    public @Nullable PrintfTable printf() {
        return printf;
    }

    public void setPrintf(@Nullable PrintfTable printf) {
        this.printf = printf;
    }

    /** Whether the shader finds its place in each work-group from a linear id. */
    public boolean hasFlatGroups() {
        return !withSubGroups.isEmpty();
    }

    /**
     * Whether the device sees each work-group as one row. SPIRV-Cross cannot translate a group size
     * that is computed, so its modules keep their shape unless they must be padded.
     */
    public boolean runsGroupsAsRows() {
        return hasFlatGroups() && (!has(VulkanFeature.TRANSLATED) || widthMultiple() > 1);
    }

    public boolean usesSubGroups(EntryPoint entry) {
        return withSubGroups.contains(entry);
    }

    public void noteSubGroups(EntryPoint entry) {
        withSubGroups.add(entry);
    }

    /** What the host has settled about sub-groups, or null. */
    public @Nullable SubGroupLayout subGroups() {
        return subGroups;
    }

    public void setSubGroups(@Nullable SubGroupLayout subGroups) {
        this.subGroups = subGroups;
    }

    /** A flat group is padded to a multiple of this, so that the driver's sub-groups are full. */
    public int widthMultiple() {
        return subGroups == null || subGroups.isEmulated() ? 1 : subGroups.lanes();
    }

    /**
     * Whether each kernel has its group size built in, so that none is a specialization constant.
     */
    public boolean hasFixedGroupSizes() {
        for (EntryPoint entry : entryPoints) {
            if (entry.info().requiredGroupSize().isEmpty()) return false;
        }
        return !has(VulkanFeature.NON_UNIFORM_GROUPS);
    }
}
