package dev.quern.builtin.type;

import org.jspecify.annotations.Nullable;

/** An unqualified type of OpenCL C. */
public sealed interface CType
        permits ScalarType,
                VectorType,
                PointerType,
                ArrayType,
                StructType,
                EnumType,
                AtomicType,
                ImageType,
                PipeType,
                OpaqueType,
                FunctionType,
                BlockType,
                SpecialType {

    /** The type of one lane of a number or vector (for an enum, its integer type), else null. */
    default @Nullable ScalarType scalar() {
        return null;
    }

    /** The number of components of a vector; 1 for any other type. */
    default int lanes() {
        return 1;
    }

    /** Whether this is {@code bool}, an integer or an enum, and not a vector. */
    default boolean isInteger() {
        return false;
    }

    /** Whether this is {@code half}, {@code float} or {@code double}, and not a vector. */
    default boolean isFloating() {
        return false;
    }

    default boolean isArithmetic() {
        return isInteger() || isFloating();
    }

    /** Whether this is a number or a pointer, which is what a condition may test. */
    default boolean isScalar() {
        return isArithmetic() || this instanceof PointerType;
    }

    default boolean isAggregate() {
        return this instanceof ArrayType || this instanceof StructType;
    }

    /** Whether this is an image, a pipe or a sampler, which has no address and never changes. */
    default boolean isResource() {
        return this instanceof ImageType || this instanceof PipeType || equals(OpaqueType.SAMPLER);
    }

    /** An array's element type under all its dimensions; any other type itself. */
    default CType innermost() {
        return this instanceof ArrayType array ? array.element().innermost() : this;
    }

    /** The type of an atomic object's value; any other type itself. */
    default CType withoutAtomic() {
        return this instanceof AtomicType atomic ? atomic.value() : this;
    }

    default boolean isVoid() {
        return this == SpecialType.VOID;
    }

    default boolean isError() {
        return this == SpecialType.ERROR;
    }

    /** Whether objects of this type have a known size. */
    default boolean isComplete() {
        return true;
    }
}
