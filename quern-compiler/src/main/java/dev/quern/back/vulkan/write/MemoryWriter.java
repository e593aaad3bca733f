package dev.quern.back.vulkan.write;

import static org.lwjgl.util.spvc.Spv.SpvCapabilityGroupNonUniform;
import static org.lwjgl.util.spvc.Spv.SpvCapabilityInt64Atomics;
import static org.lwjgl.util.spvc.Spv.SpvMemoryAccessAlignedMask;
import static org.lwjgl.util.spvc.Spv.SpvMemoryAccessVolatileMask;
import static org.lwjgl.util.spvc.Spv.SpvMemorySemanticsAcquireMask;
import static org.lwjgl.util.spvc.Spv.SpvMemorySemanticsAcquireReleaseMask;
import static org.lwjgl.util.spvc.Spv.SpvMemorySemanticsImageMemoryMask;
import static org.lwjgl.util.spvc.Spv.SpvMemorySemanticsReleaseMask;
import static org.lwjgl.util.spvc.Spv.SpvMemorySemanticsUniformMemoryMask;
import static org.lwjgl.util.spvc.Spv.SpvMemorySemanticsWorkgroupMemoryMask;
import static org.lwjgl.util.spvc.Spv.SpvOpAccessChain;
import static org.lwjgl.util.spvc.Spv.SpvOpArrayLength;
import static org.lwjgl.util.spvc.Spv.SpvOpAtomicCompareExchange;
import static org.lwjgl.util.spvc.Spv.SpvOpAtomicLoad;
import static org.lwjgl.util.spvc.Spv.SpvOpAtomicStore;
import static org.lwjgl.util.spvc.Spv.SpvOpBitcast;
import static org.lwjgl.util.spvc.Spv.SpvOpControlBarrier;
import static org.lwjgl.util.spvc.Spv.SpvOpConvertUToPtr;
import static org.lwjgl.util.spvc.Spv.SpvOpIMul;
import static org.lwjgl.util.spvc.Spv.SpvOpLoad;
import static org.lwjgl.util.spvc.Spv.SpvOpMemoryBarrier;
import static org.lwjgl.util.spvc.Spv.SpvOpStore;
import static org.lwjgl.util.spvc.Spv.SpvOpUConvert;
import static org.lwjgl.util.spvc.Spv.SpvOpUDiv;
import static org.lwjgl.util.spvc.Spv.SpvOpUMod;
import static org.lwjgl.util.spvc.Spv.SpvOpVariable;
import static org.lwjgl.util.spvc.Spv.SpvScopeDevice;
import static org.lwjgl.util.spvc.Spv.SpvScopeSubgroup;
import static org.lwjgl.util.spvc.Spv.SpvScopeWorkgroup;
import static org.lwjgl.util.spvc.Spv.SpvStorageClassFunction;

import dev.quern.back.spirv.Section;
import dev.quern.back.spirv.SpirvModule;
import dev.quern.back.vulkan.model.Intrinsic;
import dev.quern.back.vulkan.model.Lanes;
import dev.quern.back.vulkan.model.ShaderMemory;
import dev.quern.ir.Constant;
import dev.quern.ir.Fences;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import java.util.HashMap;
import java.util.Map;

/** Writes the accesses, barriers and fences of one function. */
final class MemoryWriter {

    private final Body body;
    private final SpirvModule out;
    private final Variables variables;
    private final Map<ShaderMemory, Integer> locals = new HashMap<>();

    MemoryWriter(Body body) {
        this.body = body;
        variables = body.variables;
        out = body.out;
    }

    /** A fence beside a barrier becomes that barrier's memory scope. */
    void barrier(Inst inst) {
        if (inst.op() == Op.FENCE) {
            if (!isBeside(inst, Op.BARRIER) && !isBeside(inst, Op.SUB_GROUP_BARRIER))
                body.code.add(SpvOpMemoryBarrier, out.uint(SpvScopeDevice), semantics(Fences.ALL));
            return;
        }
        int scope = out.uint(inst.op() == Op.BARRIER ? SpvScopeWorkgroup : SpvScopeSubgroup);
        if (inst.op() != Op.BARRIER) out.capability(SpvCapabilityGroupNonUniform);
        boolean isFenced = isBeside(inst, Op.FENCE);
        long flags =
                !isFenced && inst.operandCount() > 0 && inst.operand(0) instanceof Constant.Scalar c
                        ? c.bits()
                        : Fences.ALL;
        int memoryScope = isFenced ? out.uint(SpvScopeDevice) : scope;
        body.code.add(SpvOpControlBarrier, scope, memoryScope, semantics(flags));
    }

    private static boolean isBeside(Inst inst, Op neighbour) {
        Inst previous = inst.previous();
        Inst next = inst.next();
        return (previous != null && previous.op() == neighbour)
                || (next != null && next.op() == neighbour);
    }

    /**
     * Local memory is always fenced. That costs little, and kernels that forget to ask rely on it.
     */
    private int semantics(long fences) {
        int mask = SpvMemorySemanticsAcquireReleaseMask | SpvMemorySemanticsWorkgroupMemoryMask;
        if ((fences & Fences.GLOBAL) != 0) mask |= SpvMemorySemanticsUniformMemoryMask;
        if ((fences & (Fences.GLOBAL | Fences.IMAGE)) != 0)
            mask |= SpvMemorySemanticsImageMemoryMask;
        return out.uint(mask);
    }

    void size(Inst call, ShaderMemory memory) {
        if (memory.kind() != ShaderMemory.Kind.STORAGE_BUFFER) {
            int bytes = out.uint(Lanes.bytes(memory.element()));
            body.define(call, SpvOpIMul, variables.length(memory), bytes);
            return;
        }
        int buffer = body.use(variables.view(memory, Type.I32));
        int words = body.step(SpvOpArrayLength, body.types.of(Type.I32), buffer, 0);
        body.define(call, SpvOpIMul, words, out.uint(Integer.BYTES));
    }

    void access(Inst call, Intrinsic.ElementAccess access) {
        int element = variables.elementType(access.memory(), access.view());
        int pointer = pointer(access, element, call.operand(0));
        boolean isNarrow = access.view().bits() < 32;
        if (access.opcode() == SpvOpLoad) {
            int value = body.step(SpvOpLoad, element, withModifiers(access, pointer));
            if (isNarrow) body.define(call, SpvOpUConvert, value);
            else body.alias(call, value);
        } else if (access.opcode() == SpvOpStore) {
            int value = body.id(call.operand(1));
            if (isNarrow) value = body.step(SpvOpUConvert, element, value);
            body.code.add(SpvOpStore, withModifiers(access, pointer, value));
        } else {
            atomic(call, access, pointer);
        }
    }

    private static int[] withModifiers(Intrinsic.ElementAccess access, int... operands) {
        ShaderMemory memory = access.memory();
        boolean isAddressed = memory.kind() == ShaderMemory.Kind.ADDRESSED;
        // Memory reached by address has no variable to decorate as Coherent.
        boolean isVolatile =
                access.isStrict()
                        || (isAddressed && memory.traits().contains(ShaderMemory.Trait.COHERENT));
        int mask = isVolatile ? SpvMemoryAccessVolatileMask : 0;
        if (isAddressed)
            return Section.concat(
                    operands, mask | SpvMemoryAccessAlignedMask, Lanes.bytes(access.view()));
        return isVolatile ? Section.concat(operands, mask) : operands;
    }

    private int pointer(Intrinsic.ElementAccess access, int element, Value position) {
        ShaderMemory memory = access.memory();
        int type = out.pointerType(variables.storageClass(memory.kind()), element);
        int index = body.id(position);
        if (memory.kind() == ShaderMemory.Kind.ADDRESSED)
            return body.step(
                    position.type().isVector() ? SpvOpBitcast : SpvOpConvertUToPtr, type, index);
        if (memory.kind() == ShaderMemory.Kind.FUNCTION)
            return body.step(SpvOpAccessChain, type, local(memory), index);
        int[] path = {body.use(variables.view(memory, access.view()))};
        // A buffer's array is the one member of a block.
        if (!memory.hasOneElementType()) path = Section.concat(path, out.uint(0));
        boolean isInQuad =
                memory.kind() == ShaderMemory.Kind.UNIFORM_BUFFER && !access.view().isVector();
        if (!isInQuad && !Variables.hasRows(memory))
            return body.step(SpvOpAccessChain, type, Section.concat(path, index));
        int width = out.uint(isInQuad ? 4 : Variables.ROW);
        int uint = body.types.of(Type.I32);
        int row = body.step(SpvOpUDiv, uint, index, width);
        int column = body.step(SpvOpUMod, uint, index, width);
        return body.step(SpvOpAccessChain, type, Section.concat(path, row, column));
    }

    private int local(ShaderMemory memory) {
        Integer known = locals.get(memory);
        if (known != null) return known;
        int type = out.pointerType(SpvStorageClassFunction, variables.arrayType(memory));
        int id = out.value(body.locals, SpvOpVariable, type, SpvStorageClassFunction);
        variables.name(id, memory.name());
        locals.put(memory, id);
        return id;
    }

    private void atomic(Inst call, Intrinsic.ElementAccess access, int pointer) {
        if (access.view().bits() == 64) out.capability(SpvCapabilityInt64Atomics);
        boolean isLocal = access.memory().kind() == ShaderMemory.Kind.WORKGROUP;
        int order =
                switch (access.opcode()) {
                    case SpvOpAtomicLoad -> SpvMemorySemanticsAcquireMask;
                    case SpvOpAtomicStore -> SpvMemorySemanticsReleaseMask;
                    default -> SpvMemorySemanticsAcquireReleaseMask;
                };
        int[] operands = {
            pointer, out.uint(isLocal ? SpvScopeWorkgroup : SpvScopeDevice), ordering(access, order)
        };
        if (access.opcode() == SpvOpAtomicCompareExchange) {
            operands = Section.concat(operands, ordering(access, SpvMemorySemanticsAcquireMask));
        }
        for (int i = 1; i < call.operandCount(); i++)
            operands = Section.concat(operands, body.id(call.operand(i)));
        if (call.type().isVoid()) body.code.add(access.opcode(), operands);
        else body.define(call, access.opcode(), operands);
    }

    private int ordering(Intrinsic.ElementAccess access, int order) {
        int classes = SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsWorkgroupMemoryMask;
        return out.uint(access.isStrict() ? order | classes : 0);
    }
}
