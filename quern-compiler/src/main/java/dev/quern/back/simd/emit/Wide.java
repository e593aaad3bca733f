package dev.quern.back.simd.emit;

import dev.quern.ir.Type;
import dev.quern.ir.Value;

import java.util.List;
import java.util.function.Supplier;

/** What stands for a scalar function's value in the code for a chunk. */
sealed interface Wide {
    /** Lane l holds {@code first + l * stride}. A stride of 0 is a uniform value of any type. */
    record Linear(Value first, long stride) implements Wide {}

    /**
     * As {@link Linear}, modulo 2^32.
     *
     * @param drift emits each lane's true distance from the first; usually only cold code asks
     * @param wraps emits whether that may differ from the strides
     */
    record Wrapping(Value first, long stride, Supplier<Value> drift, Supplier<Value> wraps)
            implements Wide {}

    /** A vector with an element for each lane. */
    record Varying(Value vector) implements Wide {}

    /** An OpenCL vector, component by component. */
    record Parts(List<Wide> parts) implements Wide {}

    static Wide uniform(Value value) {
        return new Linear(value, 0);
    }

    static Wide of(List<Wide> parts) {
        return parts.size() == 1 ? parts.getFirst() : new Parts(parts);
    }

    /** The type of one component in one lane. Pointers and handles become 64-bit integers. */
    static Type laneType(Type type) {
        return type.bits() == 0 ? Type.I64 : type.element();
    }

    default boolean isUniform() {
        return this instanceof Linear linear && linear.stride == 0;
    }

    /** Lane 0 of a linear or wrapping value. */
    default Value first() {
        throw new IllegalStateException("the value is not linear");
    }

    /** The components of an OpenCL vector; a scalar is its own only one. */
    default List<Wide> parts() {
        return List.of(this);
    }
}
