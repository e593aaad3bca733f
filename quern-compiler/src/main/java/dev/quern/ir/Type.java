package dev.quern.ir;

import dev.quern.abi.Access;
import dev.quern.abi.AddressSpace;
import dev.quern.abi.ImageShape;

import org.jspecify.annotations.Nullable;

/** The type of a value. Types compare with {@code equals}, and print as in LLVM. */
// Equality is written out, here and in Constant: linking the generated methods would add 30 ms to a
// cold run.
// The constants' classes are made only by this interface's own code, which initialises it first.
@SuppressWarnings("ClassInitializationDeadlock")
public sealed interface Type {
    Type VOID = new None();
    Int I1 = new Int(1);
    Int I8 = new Int(8);
    Int I16 = new Int(16);
    Int I32 = new Int(32);
    Int I64 = new Int(64);
    Real F16 = new Real(16);
    Real F32 = new Real(32);
    Real F64 = new Real(64);

    /** The type of an instruction or function with no result. */
    record None() implements Type {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof None;
        }

        @Override
        public int hashCode() {
            return 0;
        }

        @Override
        public String toString() {
            return "void";
        }
    }

    /** An integer of 1 to 64 bits, from {@link #integer}. The sign belongs to operations. */
    record Int(int bits) implements Type {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Int that && bits == that.bits;
        }

        @Override
        public int hashCode() {
            return bits;
        }

        @Override
        public String toString() {
            return "i" + bits;
        }
    }

    /** An IEEE 754 binary number of 16, 32 or 64 bits. */
    record Real(int bits) implements Type {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Real that && bits == that.bits;
        }

        @Override
        public int hashCode() {
            return -bits;
        }

        @Override
        public String toString() {
            return bits == 16 ? "half" : bits == 32 ? "float" : "double";
        }
    }

    /** A pointer, as wide as its module says. */
    record Pointer(AddressSpace space) implements Type {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Pointer that && space == that.space;
        }

        @Override
        public int hashCode() {
            return 100 + space.ordinal();
        }

        @Override
        public String toString() {
            return space == AddressSpace.PRIVATE ? "ptr" : "ptr addrspace(" + space.number() + ")";
        }
    }

    /** A vector of integers, floats or pointers. */
    record Vector(Type element, int lanes) implements Type {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Vector that
                    && lanes == that.lanes
                    && element.equals(that.element);
        }

        @Override
        public int hashCode() {
            return element.hashCode() * 131 + lanes;
        }

        @Override
        public String toString() {
            return "<" + lanes + " x " + element + ">";
        }
    }

    /** An image handle. Like every handle, it is as large as a pointer in memory. */
    record Image(ImageShape shape, Access access) implements Type {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Image that && shape == that.shape && access == that.access;
        }

        @Override
        public int hashCode() {
            return shape.ordinal() * 3 + access.ordinal();
        }

        @Override
        public String toString() {
            int dimension = shape == ImageShape.IMAGE1D_BUFFER ? 5 : shape.dimensions() - 1;
            return "target(\"spirv.Image\", void, "
                    + dimension
                    + (shape.isDepth() ? ", 1" : ", 0")
                    + (shape.isArray() ? ", 1" : ", 0")
                    + ", 0, 0, 0, "
                    + access.ordinal()
                    + ")";
        }
    }

    /** One end of a pipe. */
    record Pipe(Access access) implements Type {
        @Override
        public String toString() {
            return "target(\"spirv.Pipe\", " + access.ordinal() + ")";
        }
    }

    /** Any other handle, named as LLVM's target type is, such as {@code spirv.Sampler}. */
    record Handle(String name) implements Type {
        public static final Handle SAMPLER = new Handle("spirv.Sampler");
        public static final Handle EVENT = new Handle("spirv.Event");

        /** Reserved packets of a pipe. The null handle is the invalid reservation. */
        public static final Handle RESERVATION = new Handle("spirv.ReserveId");

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Handle that && name.equals(that.name);
        }

        @Override
        public int hashCode() {
            return name.hashCode();
        }

        @Override
        public String toString() {
            return "target(\"" + name + "\")";
        }
    }

    static Int integer(int bits) {
        return switch (bits) {
            case 1 -> I1;
            case 8 -> I8;
            case 16 -> I16;
            case 32 -> I32;
            case 64 -> I64;
            default -> new Int(bits);
        };
    }

    static Pointer pointer(AddressSpace space) {
        return new Pointer(space);
    }

    /** A vector's element type; any other type itself. */
    default Type element() {
        return this;
    }

    /** A vector's lane count; 1 for any other type. */
    default int lanes() {
        return 1;
    }

    /** The width of a number or of a vector's element; 0 for pointers, handles and void. */
    default int bits() {
        return isVector() ? element().bits() : 0;
    }

    default boolean isVoid() {
        return this instanceof None;
    }

    default boolean isVector() {
        return this instanceof Vector;
    }

    /** Whether this is an integer or a vector of them. */
    default boolean isInteger() {
        return element() instanceof Int;
    }

    /** Whether this is a float or a vector of them. */
    default boolean isFloat() {
        return element() instanceof Real;
    }

    /** Whether this is a pointer or a vector of them. */
    default boolean isPointer() {
        return element() instanceof Pointer;
    }

    /** This type's shape with another element type. */
    default Type withElement(Type element) {
        return isVector() ? new Vector(element, lanes()) : element;
    }

    /** This type's element, as a scalar for one lane and as a vector for more. */
    default Type withLanes(int lanes) {
        return lanes == 1 ? element() : new Vector(element(), lanes);
    }

    /** The bytes that a load or store of this type touches. */
    default int storeSize(int pointerBits) {
        return lanes() * Math.ceilDiv(bits() == 0 ? pointerBits : bits(), 8);
    }
}
