package dev.quern.shader.model;

import dev.quern.abi.ScalarType;
import dev.quern.ir.AtomicOp;
import dev.quern.ir.Op;
import dev.quern.ir.Type;

import org.jspecify.annotations.Nullable;

/** An operation that only Vulkan has. The comments give the operands of its calls. */
public sealed interface Intrinsic {
    /** Whether the result depends on the operands and the work-item alone. */
    default boolean isPure() {
        return true;
    }

    /** A SPIR-V instruction whose operands are all ids. */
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
    record Length(Memory memory) implements Intrinsic {}

    /**
     * (byte offset, values): the IR's access {@code op}, of any type and alignment. It stands
     * between the lowering of pointers and the choice of element types.
     */
    record ByteAccess(Memory memory, Op op, AtomicOp update, int alignment, int flags)
            implements Intrinsic {
        @Override
        public boolean isPure() {
            return false;
        }
    }

    /**
     * (index, values): a load, store or atomic instruction on an array of {@code view}. Values of 8
     * or 16 bits come and go as i32.
     *
     * @param isStrict whether a load or store is volatile, or an atomic orders other accesses
     */
    record ElementAccess(Memory memory, Type view, int opcode, boolean isStrict)
            implements Intrinsic {
        @Override
        public boolean isPure() {
            return false;
        }
    }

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
