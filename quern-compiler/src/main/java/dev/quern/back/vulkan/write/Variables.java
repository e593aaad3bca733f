package dev.quern.back.vulkan.write;

import static org.lwjgl.util.spvc.Spv.SpvBuiltInSubgroupLocalInvocationId;
import static org.lwjgl.util.spvc.Spv.SpvBuiltInSubgroupSize;
import static org.lwjgl.util.spvc.Spv.SpvCapabilityGroupNonUniform;
import static org.lwjgl.util.spvc.Spv.SpvCapabilityStorageBuffer16BitAccess;
import static org.lwjgl.util.spvc.Spv.SpvCapabilityStorageBuffer8BitAccess;
import static org.lwjgl.util.spvc.Spv.SpvDecorationAliased;
import static org.lwjgl.util.spvc.Spv.SpvDecorationArrayStride;
import static org.lwjgl.util.spvc.Spv.SpvDecorationBinding;
import static org.lwjgl.util.spvc.Spv.SpvDecorationBlock;
import static org.lwjgl.util.spvc.Spv.SpvDecorationBuiltIn;
import static org.lwjgl.util.spvc.Spv.SpvDecorationCoherent;
import static org.lwjgl.util.spvc.Spv.SpvDecorationDescriptorSet;
import static org.lwjgl.util.spvc.Spv.SpvDecorationNonWritable;
import static org.lwjgl.util.spvc.Spv.SpvDecorationOffset;
import static org.lwjgl.util.spvc.Spv.SpvDecorationSpecId;
import static org.lwjgl.util.spvc.Spv.SpvOpConstantComposite;
import static org.lwjgl.util.spvc.Spv.SpvOpIAdd;
import static org.lwjgl.util.spvc.Spv.SpvOpIMul;
import static org.lwjgl.util.spvc.Spv.SpvOpSpecConstant;
import static org.lwjgl.util.spvc.Spv.SpvOpSpecConstantComposite;
import static org.lwjgl.util.spvc.Spv.SpvOpSpecConstantOp;
import static org.lwjgl.util.spvc.Spv.SpvOpTypeArray;
import static org.lwjgl.util.spvc.Spv.SpvOpTypeRuntimeArray;
import static org.lwjgl.util.spvc.Spv.SpvOpTypeStruct;
import static org.lwjgl.util.spvc.Spv.SpvOpUDiv;
import static org.lwjgl.util.spvc.Spv.SpvStorageClassFunction;
import static org.lwjgl.util.spvc.Spv.SpvStorageClassInput;
import static org.lwjgl.util.spvc.Spv.SpvStorageClassPhysicalStorageBuffer;
import static org.lwjgl.util.spvc.Spv.SpvStorageClassPrivate;
import static org.lwjgl.util.spvc.Spv.SpvStorageClassStorageBuffer;
import static org.lwjgl.util.spvc.Spv.SpvStorageClassUniform;
import static org.lwjgl.util.spvc.Spv.SpvStorageClassUniformConstant;
import static org.lwjgl.util.spvc.Spv.SpvStorageClassWorkgroup;

import dev.quern.back.spirv.SpirvModule;
import dev.quern.back.vulkan.model.Descriptor;
import dev.quern.back.vulkan.model.Lanes;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.back.vulkan.model.ShaderMemory;
import dev.quern.ir.Constant;
import dev.quern.ir.Type;
import dev.quern.options.VulkanFeature;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** The module-scope variables and specialization constants, each made when it is first used. */
final class Variables {
    /**
     * A constant array that is longer than this is cut into rows, since an instruction has at most
     * 65,535 words.
     */
    static final int ROW = 1 << 15;

    private final boolean impliesStorage;
    private final boolean isTranslated;
    private final boolean hasGroupSize;
    private final SpirvModule out;
    private final Types types;
    private final Map<Integer, Integer> inputs = new HashMap<>();
    private final Map<Integer, Integer> specConstants = new HashMap<>();
    private final Map<Type, Integer> blocks = new HashMap<>();

    /** The variables for memory, images and samplers, by what they show and as which type. */
    private final Map<List<?>, Integer> views = new HashMap<>();

    private final SortedMap<Integer, Integer> localSizes = new TreeMap<>();

    Variables(Shader shader, SpirvModule out, Types types) {
        impliesStorage = shader.has(VulkanFeature.IMPLIED_STORAGE_CAPABILITIES);
        isTranslated = shader.has(VulkanFeature.TRANSLATED);
        hasGroupSize = !shader.hasFixedGroupSizes();
        this.out = out;
        this.types = types;
    }

    /** Gives an id a name from the program, which may be a keyword of another language. */
    void name(int id, String name) {
        out.name(id, isTranslated ? "cl_" + name : name);
    }

    boolean isInput(int variable) {
        return inputs.containsValue(variable);
    }

    int input(int builtIn, Type type) {
        if (builtIn >= SpvBuiltInSubgroupSize && builtIn <= SpvBuiltInSubgroupLocalInvocationId)
            out.capability(SpvCapabilityGroupNonUniform);
        return inputs.computeIfAbsent(
                builtIn,
                _ -> {
                    int id = out.variable(SpvStorageClassInput, types.of(type));
                    out.decorate(id, SpvDecorationBuiltIn, builtIn);
                    return id;
                });
    }

    int specConstant(int specId, int initial) {
        Integer known = specConstants.get(specId);
        if (known != null) return known;
        int id = out.value(out.globals(), SpvOpSpecConstant, types.of(Type.I32), initial);
        out.decorate(id, SpvDecorationSpecId, specId);
        specConstants.put(specId, id);
        return id;
    }

    /** The vector of the three specialization constants that hold the size of a work-group. */
    int groupSize() {
        var size = new int[3];
        Arrays.setAll(size, axis -> specConstant(axis, 1));
        return out.constant(SpvOpSpecConstantComposite, types.of(Type.I32.withLanes(3)), size);
    }

    /** SPIRV-Cross declares no GLSL constant for an axis of the group's size, only the vector. */
    boolean isReadFromGroupSize(int specId) {
        return isTranslated && hasGroupSize && specId < 3;
    }

    /** An operation on two specialization constants. */
    int specOperation(int opcode, int x, int y) {
        return out.constant(SpvOpSpecConstantOp, types.of(Type.I32), opcode, x, y);
    }

    /** The constant that holds the number of work-items in a group. */
    int groupItems() {
        int plane = specOperation(SpvOpIMul, specConstant(0, 1), specConstant(1, 1));
        return specOperation(SpvOpIMul, plane, specConstant(2, 1));
    }

    /** A constant divided by a number, and rounded up. */
    int ceilDiv(int constant, int divisor) {
        int roundedUp = specOperation(SpvOpIAdd, constant, out.uint(divisor - 1));
        return specOperation(SpvOpUDiv, roundedUp, out.uint(divisor));
    }

    /** The constant that holds the number of elements. */
    int length(ShaderMemory memory) {
        if (memory.traits().contains(ShaderMemory.Trait.PER_WORK_ITEM)) return groupItems();
        if (memory.lengthId() < 0) return out.uint((int) memory.length());
        int granules = specConstant(memory.lengthId(), 1);
        int perElement = Lanes.bytes(memory.element()) / memory.granule();
        return perElement == 1 ? granules : ceilDiv(granules, perElement);
    }

    int arrayType(ShaderMemory memory) {
        int element = types.of(memory.element());
        if (!hasRows(memory)) return out.type(SpvOpTypeArray, element, length(memory));
        return out.arrayType(out.arrayType(element, ROW), (int) Math.ceilDiv(memory.length(), ROW));
    }

    static boolean hasRows(ShaderMemory memory) {
        return memory.isPrivate() && memory.data() != null && memory.length() > ROW;
    }

    int storageClass(ShaderMemory.Kind kind) {
        if (kind == ShaderMemory.Kind.STORAGE_BUFFER)
            out.extension("SPV_KHR_storage_buffer_storage_class", 3);
        return switch (kind) {
            case STORAGE_BUFFER -> SpvStorageClassStorageBuffer;
            case UNIFORM_BUFFER -> SpvStorageClassUniform;
            case ADDRESSED -> SpvStorageClassPhysicalStorageBuffer;
            case WORKGROUP -> SpvStorageClassWorkgroup;
            case PRIVATE -> SpvStorageClassPrivate;
            case FUNCTION -> SpvStorageClassFunction;
        };
    }

    /**
     * The type of an element. A buffer may hold narrow integers that the device cannot compute in.
     */
    int elementType(ShaderMemory memory, Type view) {
        if (memory.hasOneElementType() || view.bits() >= 32) return types.of(view);
        if (impliesStorage && types.holder(view).equals(view)) return types.of(view);
        if (view.bits() == 8) {
            out.capability(SpvCapabilityStorageBuffer8BitAccess);
            out.extension("SPV_KHR_8bit_storage", 5);
        } else {
            out.capability(SpvCapabilityStorageBuffer16BitAccess);
            out.extension("SPV_KHR_16bit_storage", 3);
        }
        return out.intType(view.bits());
    }

    /** The variable through which memory is seen as an array of {@code view}. */
    int view(ShaderMemory memory, Type view) {
        if (memory.kind() == ShaderMemory.Kind.STORAGE_BUFFER)
            return views.computeIfAbsent(List.of(memory, view), _ -> storageBuffer(memory, view));
        boolean isUniform = memory.kind() == ShaderMemory.Kind.UNIFORM_BUFFER;
        return views.computeIfAbsent(
                List.of(memory), _ -> isUniform ? uniformBuffer(memory) : array(memory));
    }

    private int storageBuffer(ShaderMemory memory, Type view) {
        int element = elementType(memory, view);
        int block = blocks.computeIfAbsent(view, _ -> block(view, SpvOpTypeRuntimeArray, element));
        int id = bound(storageClass(memory.kind()), block, memory.descriptor());
        Set<ShaderMemory.Trait> traits = memory.traits();
        if (traits.contains(ShaderMemory.Trait.COHERENT)) out.decorate(id, SpvDecorationCoherent);
        if (!traits.contains(ShaderMemory.Trait.WRITTEN)) {
            out.decorate(id, SpvDecorationNonWritable);
        } else if (memory.views().size() > 1 || !traits.contains(ShaderMemory.Trait.UNSHARED)) {
            out.decorate(id, SpvDecorationAliased);
        }
        return id;
    }

    /** A uniform buffer's array must have a stride of 16 bytes. */
    private int uniformBuffer(ShaderMemory memory) {
        Type quad = Type.I32.withLanes(4);
        int length = out.uint((int) Math.max(1, memory.size() / Lanes.bytes(quad)));
        int block = block(quad, SpvOpTypeArray, types.of(quad), length);
        return bound(SpvStorageClassUniform, block, memory.descriptor());
    }

    /** A block whose one member is a new array type with this opcode and these operands. */
    private int block(Type element, int opcode, int... operands) {
        int array = out.distinctType(opcode, operands);
        out.decorate(array, SpvDecorationArrayStride, Lanes.bytes(element));
        int struct = out.distinctType(SpvOpTypeStruct, array);
        out.decorate(struct, SpvDecorationBlock);
        out.decorateMember(struct, 0, SpvDecorationOffset, 0);
        return struct;
    }

    private int array(ShaderMemory memory) {
        byte[] data = memory.data();
        int[] initializer = data == null ? new int[0] : new int[] {initializer(memory, data)};
        int id = out.variable(storageClass(memory.kind()), arrayType(memory), initializer);
        name(id, memory.name());
        boolean isFixed =
                memory.lengthId() < 0
                        && !memory.traits().contains(ShaderMemory.Trait.PER_WORK_ITEM);
        if (memory.kind() == ShaderMemory.Kind.WORKGROUP && isFixed) {
            localSizes.put(id, (int) memory.length() * Lanes.bytes(memory.element()));
        }
        return id;
    }

    /** The bytes of each variable in local memory whose size is fixed, by its id. */
    SortedMap<Integer, Integer> localSizes() {
        return localSizes;
    }

    private int initializer(ShaderMemory memory, byte[] data) {
        if (!hasRows(memory)) return row(memory.element(), data, 0, (int) memory.length());
        var rows = new int[(int) Math.ceilDiv(memory.length(), ROW)];
        for (int i = 0; i < rows.length; i++) rows[i] = row(memory.element(), data, i * ROW, ROW);
        return out.constant(SpvOpConstantComposite, arrayType(memory), rows);
    }

    private int row(Type element, byte[] data, int first, int count) {
        var elements = new int[count];
        long size = Lanes.bytes(element);
        for (int i = 0; i < count; i++)
            elements[i] = types.constant(Constant.read(element, data, (first + i) * size));
        return out.constant(
                SpvOpConstantComposite, out.arrayType(types.of(element), count), elements);
    }

    /** An image or a sampler, as one type. */
    int handle(Descriptor descriptor, int type, int... decorations) {
        return views.computeIfAbsent(
                List.of(descriptor, type),
                _ -> {
                    int id = bound(SpvStorageClassUniformConstant, type, descriptor);
                    for (int decoration : decorations) out.decorate(id, decoration);
                    return id;
                });
    }

    /** A variable with a binding. */
    int bound(int storageClass, int type, Descriptor descriptor) {
        int id = out.variable(storageClass, type);
        out.decorate(id, SpvDecorationDescriptorSet, descriptor.set());
        out.decorate(id, SpvDecorationBinding, descriptor.binding());
        name(id, descriptor.name());
        return id;
    }
}
