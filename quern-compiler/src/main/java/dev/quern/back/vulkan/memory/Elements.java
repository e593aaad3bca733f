package dev.quern.back.vulkan.memory;

import static org.lwjgl.util.spvc.Spv.SpvOpAtomicAnd;
import static org.lwjgl.util.spvc.Spv.SpvOpAtomicOr;
import static org.lwjgl.util.spvc.Spv.SpvOpAtomicStore;
import static org.lwjgl.util.spvc.Spv.SpvOpLoad;
import static org.lwjgl.util.spvc.Spv.SpvOpStore;

import dev.quern.analysis.Affine;
import dev.quern.analysis.Ranges;
import dev.quern.back.vulkan.model.Intrinsic;
import dev.quern.back.vulkan.model.Lanes;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.back.vulkan.model.ShaderMemory;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import java.util.Map;

/**
 * Accesses whole elements of one memory, or parts of them, at byte offsets.
 *
 * @param isStrict whether loads and stores are volatile, and atomics order other accesses
 * @param isInBounds whether the offsets are proved to need no clamp
 */
record Elements(
        Shader shader, Builder b, ShaderMemory memory, boolean isStrict, boolean isInBounds) {

    /** The integer element that holds the parts which the memory cannot address. */
    Type container() {
        return memory.hasOneElementType() ? memory.element() : Type.I32;
    }

    /** Runs an instruction on the element of type {@code view} that holds an offset. */
    Value apply(int opcode, Type view, Value offset, Value... values) {
        Type carried = view.bits() < 32 ? Type.I32 : view;
        var operands = new Value[values.length + 1];
        operands[0] = index(view, offset);
        for (int i = 0; i < values.length; i++)
            operands[i + 1] = b.cast(Op.ZEXT, values[i], carried);
        memory.views().add(view);
        var access = new Intrinsic.ElementAccess(memory, view, opcode, isStrict);
        if (opcode == SpvOpStore || opcode == SpvOpAtomicStore)
            return shader.call(b, access, Type.VOID, operands);
        return b.cast(Op.TRUNC, shader.call(b, access, carried, operands), view);
    }

    private Value index(Type view, Value offset) {
        int size = Lanes.bytes(view);
        if (memory.kind() == ShaderMemory.Kind.ADDRESSED) return offset;
        Value index = inElements(offset, Integer.numberOfTrailingZeros(size));
        if (!memory.hasOneElementType() || (isInBounds && !shader.keepsClamps())) return index;
        // Robust access only guards buffers. A wild index here can take the host process down.
        if (memory.lengthId() >= 0) {
            Value length = shader.call(b, new Intrinsic.Length(memory), Type.I32);
            return b.op(Op.UMIN, index, b.op(Op.SUB, length, 1));
        }
        return Ranges.of(index).umax() < memory.length()
                ? index
                : b.op(Op.UMIN, index, memory.length() - 1);
    }

    /** A byte offset shifted right. It undoes a scaling where it can, so that no shift is left. */
    private Value inElements(Value offset, int shift) {
        if (shift == 0) return offset;
        Affine form =
                Affine.of(
                        offset,
                        part ->
                                part.op().kind() != Op.Kind.CAST
                                        && Ranges.of(part).trailingZeros() >= shift);
        long factors = form.constant();
        for (long factor : form.terms().values()) factors |= factor;
        if (Long.numberOfTrailingZeros(factors) < shift) return b.op(Op.LSHR, offset, shift);
        Value index = null;
        for (Map.Entry<Value, Long> term : form.terms().entrySet()) {
            long factor = term.getValue() >> shift;
            Value part = factor == 1 ? term.getKey() : b.op(Op.MUL, term.getKey(), factor);
            index = index == null ? part : b.add(index, part);
        }
        Value constant = Constant.of(offset.type(), form.constant() >> shift);
        return index == null ? constant : form.constant() == 0 ? index : b.add(index, constant);
    }

    /** The offset to give {@link #apply} for the container around an offset. */
    Value containing(Value offset) {
        return memory.kind() == ShaderMemory.Kind.ADDRESSED
                ? b.op(Op.AND, offset, -Lanes.bytes(container()))
                : offset;
    }

    /** How many bits into its container an offset is. */
    Value shiftOf(Value offset) {
        int size = Lanes.bytes(container());
        if (memory.kind() != ShaderMemory.Kind.ADDRESSED
                && Ranges.of(offset).trailingZeros() >= Integer.numberOfTrailingZeros(size))
            return Constant.zero(container());
        Value within = b.op(Op.AND, b.resize(offset, Type.I32, false), size - 1L);
        return b.resize(b.op(Op.SHL, within, 3), container(), false);
    }

    /** An integer in its place in a container, with zeros around it. */
    Value placed(Value part, Value shift) {
        return b.op(Op.SHL, b.resize(part, container(), false), shift);
    }

    /** The bits of a container that a part leaves alone. */
    Value around(Type part, Value shift) {
        return b.not(placed(Constant.of(part, -1), shift));
    }

    Value loadPart(Type part, Value offset) {
        Value whole = apply(SpvOpLoad, container(), containing(offset));
        return b.resize(b.op(Op.LSHR, whole, shiftOf(offset)), part, false);
    }

    /**
     * Another work-item may be writing the rest of the container, so shared memory takes atomics.
     */
    void storePart(Value part, Value offset) {
        Value shift = shiftOf(offset);
        Value at = containing(offset);
        Value kept = around(part.type(), shift);
        if (memory.isPrivate()) {
            Value old = apply(SpvOpLoad, container(), at);
            apply(SpvOpStore, container(), at, b.or(b.and(old, kept), placed(part, shift)));
            return;
        }
        apply(SpvOpAtomicAnd, container(), at, kept);
        apply(SpvOpAtomicOr, container(), at, placed(part, shift));
    }
}
