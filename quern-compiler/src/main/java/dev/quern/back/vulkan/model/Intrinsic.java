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
    /** The components, as a key. A record's own {@code equals} is slow to link in a cold JVM. */
    List<?> fields();

    /** Whether the result depends on the operands and the work-item alone. */
    default boolean isPure() {
        return true;
    }

    /**
     * A SPIR-V instruction whose operands are all ids. One that is not pure involves other lanes.
     */
    record Core(int opcode, boolean isPure) implements Intrinsic {
        @Override
        public List<?> fields() {
            return List.of(opcode, isPure);
        }
    }

    /** An instruction of {@code GLSL.std.450}. */
    record Extended(Glsl instruction) implements Intrinsic {
        @Override
        public List<?> fields() {
            return List.of(instruction);
        }
    }

    /** (): a built-in input variable. */
    record Input(int builtIn) implements Intrinsic {
        @Override
        public List<?> fields() {
            return List.of(builtIn);
        }
    }

    /** (): an i32 specialization constant. */
    record SpecConstant(int id, int initial) implements Intrinsic {
        @Override
        public List<?> fields() {
            return List.of(id, initial);
        }
    }

    /** (): one of the words that the host sets. */
    record Word(HostValue value, int index) implements Intrinsic {
        @Override
        public List<?> fields() {
            return List.of(value, index);
        }
    }

    /** (): the number of elements in memory whose size the host sets. */
    record Length(ShaderMemory memory) implements Intrinsic {
        @Override
        public List<?> fields() {
            return List.of(memory);
        }
    }

    /** (): the bytes in the whole words of memory whose size the host sets. */
    record Size(ShaderMemory memory) implements Intrinsic {
        @Override
        public List<?> fields() {
            return List.of(memory);
        }
    }

    /**
     * (byte offset, values): the IR's access {@code op}, of any type and alignment. It stands
     * between the lowering of pointers and the choice of element types.
     */
    record ByteAccess(ShaderMemory memory, Op op, AtomicOp update, int alignment, int flags)
            implements Intrinsic {
        @Override
        public List<?> fields() {
            return List.of(memory, op, update, alignment, flags);
        }

        @Override
        public boolean isPure() {
            return false;
        }
    }

    /** (i1, i32 site, offset): an access is bad if the first is true. See {@link BoundsChecks}. */
    record Check() implements Intrinsic {
        @Override
        public List<?> fields() {
            return List.of();
        }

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
    record ElementAccess(ShaderMemory memory, Type view, int opcode, boolean isStrict)
            implements Intrinsic {
        @Override
        public List<?> fields() {
            return List.of(memory, view, opcode, isStrict);
        }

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
            implements Intrinsic {
        @Override
        public List<?> fields() {
            return List.of(opcode, image, type, channel, Optional.ofNullable(sampler), isPure);
        }
    }
}
