package dev.quern.builtin;

import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.ImageType;
import dev.quern.builtin.type.OpaqueType;
import dev.quern.builtin.type.PipeType;
import dev.quern.builtin.type.PointerType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.ir.Type;

/** The IR types of values in OpenCL C. */
public final class IrTypes {
    private IrTypes() {}

    /** The type of a value, or void. Structs and arrays have none: they stay in memory. */
    public static Type of(CType type) {
        ScalarType scalar = type.withoutAtomic().scalar();
        if (scalar != null) return element(scalar).withLanes(type.lanes());
        if (type instanceof PointerType pointer) return Type.pointer(pointer.space());
        if (type instanceof ImageType image) {
            return new Type.Image(image.shape(), image.access());
        }
        if (type instanceof PipeType pipe) return new Type.Pipe(pipe.access());
        if (type instanceof OpaqueType opaque) return handle(opaque);
        if (type.isVoid()) return Type.VOID;
        throw new IllegalArgumentException(type + " is not the type of a value");
    }

    /** The alignment, and the size in memory, that OpenCL C gives a number or a vector. */
    public static int alignment(Type type) {
        return (type.lanes() == 3 ? 4 : type.lanes()) * type.bits() / Byte.SIZE;
    }

    private static Type element(ScalarType scalar) {
        return switch (scalar) {
            case BOOL -> Type.I1;
            case HALF -> Type.F16;
            case FLOAT -> Type.F32;
            case DOUBLE -> Type.F64;
            default -> Type.integer(scalar.bits());
        };
    }

    private static Type handle(OpaqueType opaque) {
        if (opaque.equals(OpaqueType.SAMPLER)) return Type.Handle.SAMPLER;
        if (opaque.equals(OpaqueType.EVENT)) return Type.Handle.EVENT;
        if (opaque.equals(OpaqueType.RESERVATION)) return Type.Handle.RESERVATION;
        return new Type.Handle("opencl." + opaque.name());
    }
}
