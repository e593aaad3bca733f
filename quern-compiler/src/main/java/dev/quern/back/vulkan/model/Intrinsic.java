package dev.quern.back.vulkan.model;

import dev.quern.abi.ScalarType;
import dev.quern.ir.AtomicOp;
import dev.quern.ir.Op;
import dev.quern.ir.Type;

import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.Optional;

/** An operation that only Vulkan has. The comments give the operands of its calls. */
public sealed interface Intrinsic {
    /**
     * The components, as a key. A record's {@code equals}, like a pattern switch, is slow to link
     * in a cold JVM.
     */
    default List<?> fields() {
        if (this instanceof Core core) return List.of(core.opcode, core.isPure);
        if (this instanceof Extended extended) return List.of(extended.instruction);
        if (this instanceof Input input) return List.of(input.builtIn);
        if (this instanceof SpecConstant constant) return List.of(constant.id, constant.initial);
        if (this instanceof Word word) return List.of(word.value, word.index);
        if (this instanceof Length length) return List.of(length.memory);
        if (this instanceof Size size) return List.of(size.memory);
        if (this instanceof Check check) return List.of(check.isTolerated);
        if (this instanceof ByteAccess a)
            return List.of(a.memory, a.op, a.update, a.alignment, a.flags);
        if (this instanceof ElementAccess a) return List.of(a.memory, a.view, a.opcode, a.isStrict);
        var a = (ImageAccess) this;
        return List.of(
                a.opcode, a.image, a.type, a.channel, Optional.ofNullable(a.sampler), a.isPure);
    }

    /** Whether the result depends on the operands and the work-item alone. */
    default boolean isPure() {
        return !(this instanceof ByteAccess
                || this instanceof ElementAccess
                || this instanceof Check);
    }

    /**
     * A SPIR-V instruction whose operands are all ids. One that is not pure involves other lanes.
     */
    record Core(int opcode, boolean isPure) implements Intrinsic {}

    /** An instruction of {@code GLSL.std.450}. */
    record Extended(Glsl instruction) implements Intrinsic {}

    /** (): a built-in input variable. */
    record Input(int builtIn) implements Intrinsic {}

    /** (): an i32 specialization constant. */
    record SpecConstant(int id, int initial) implements Intrinsic {}

    /** (): one of the words that the host sets. */
    record Word(HostValue value, int index) implements Intrinsic {}

    /** (): the number of elements in memory whose size the host sets. */
    record Length(ShaderMemory memory) implements Intrinsic {}

    /** (): the bytes in the whole words of memory whose size the host sets. */
    record Size(ShaderMemory memory) implements Intrinsic {}

    /**
     * (byte offset, values): the IR's access {@code op}, of any type and alignment. It stands
     * between the lowering of pointers and the choice of element types.
     */
    record ByteAccess(ShaderMemory memory, Op op, AtomicOp update, int alignment, int flags)
            implements Intrinsic {}

    /**
     * (i1, i32 site, offset): an access is bad if the first is true. See {@link BoundsChecks}.
     *
     * @param isTolerated whether it is a fault only once the work-item has had very many
     */
    record Check(boolean isTolerated) implements Intrinsic {}

    /**
     * (index, values): a load, store or atomic instruction on an array of {@code view}. Values of 8
     * or 16 bits come and go as i32.
     *
     * @param isStrict whether a load or store is volatile, or an atomic orders other accesses
     */
    record ElementAccess(ShaderMemory memory, Type view, int opcode, boolean isStrict)
            implements Intrinsic {}

    /**
     * An image instruction: (coordinate), (coordinate, texel), (coordinate, level), (coordinate,
     * two gradients), or nothing for a query.
     *
     * @param channel {@code FLOAT}, {@code INT} or {@code UINT}
     */
    record ImageAccess(
            int opcode,
            Descriptor image,
            Type.Image type,
            ScalarType channel,
            @Nullable Descriptor sampler,
            boolean isPure)
            implements Intrinsic {}
}
