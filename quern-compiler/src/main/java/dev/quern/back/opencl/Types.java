package dev.quern.back.opencl;

import static org.lwjgl.util.spvc.Spv.*;

import dev.quern.abi.Access;
import dev.quern.abi.DataLayout;
import dev.quern.abi.ImageShape;
import dev.quern.back.spirv.SpirvModule;
import dev.quern.builtin.type.VectorType;
import dev.quern.ir.Constant;
import dev.quern.ir.Location;
import dev.quern.ir.TargetException;
import dev.quern.ir.Type;
import dev.quern.spirv.Opcodes;

import java.util.HashMap;
import java.util.Map;

/** Declares a module's types and constants, with the capabilities that they need. */
final class Types {
    /** The alignment of OpenCL's largest type, {@code long16}. */
    private static final int MAX_ALIGNMENT = 128;

    private final SpirvModule out;
    private final Map<Type, Integer> known = new HashMap<>();

    Types(SpirvModule out) {
        this.out = out;
    }

    /** Whether a type is not a vector, or is one that OpenCL has. */
    static boolean isLegal(Type type) {
        return !type.isVector() || (!type.isPointer() && VectorType.isValidLength(type.lanes()));
    }

    static int storageClass(Type pointer) {
        return switch (((Type.Pointer) pointer).space()) {
            case PRIVATE -> SpvStorageClassFunction;
            case GLOBAL -> SpvStorageClassCrossWorkgroup;
            case CONSTANT -> SpvStorageClassUniformConstant;
            case LOCAL -> SpvStorageClassWorkgroup;
            case GENERIC -> SpvStorageClassGeneric;
        };
    }

    int of(Type type) {
        Integer id = known.get(type);
        if (id == null) {
            id = declare(type);
            known.put(type, id);
        }
        return id;
    }

    private int declare(Type type) {
        return switch (type) {
            case Type.None _ -> out.voidType();
            case Type.Int(int bits) -> integer(bits);
            case Type.Real(int bits) -> {
                if (bits == 16) out.capability(SpvCapabilityFloat16);
                if (bits == 64) out.capability(SpvCapabilityFloat64);
                yield out.floatType(bits);
            }
            case Type.Pointer _ -> pointer(type, of(Type.I8));
            case Type.Vector(Type element, int lanes) -> {
                if (!isLegal(type)) throw missing(type);
                if (lanes > 4) out.capability(SpvCapabilityVector16);
                yield out.vectorType(of(element), lanes);
            }
            case Type.Image image -> image(image);
            case Type.Pipe pipe -> {
                out.capability(SpvCapabilityPipes);
                yield out.type(SpvOpTypePipe, pipe.access().ordinal());
            }
            case Type.Handle handle -> handle(handle);
        };
    }

    private int integer(int bits) {
        switch (bits) {
            case 1 -> {
                return out.boolType();
            }
            case 8 -> out.capability(SpvCapabilityInt8);
            case 16 -> out.capability(SpvCapabilityInt16);
            case 32 -> {}
            case 64 -> out.capability(SpvCapabilityInt64);
            default -> throw missing(Type.integer(bits));
        }
        return out.intType(bits);
    }

    private int image(Type.Image image) {
        ImageShape shape = image.shape();
        int dimension = Opcodes.dimension(shape);
        out.capability(SpvCapabilityImageBasic);
        if (image.access() == Access.READ_WRITE) out.capability(SpvCapabilityImageReadWrite);
        if (dimension == SpvDim1D) out.capability(SpvCapabilitySampled1D);
        if (dimension == SpvDimBuffer) out.capability(SpvCapabilitySampledBuffer);
        int depth = shape.isDepth() ? 1 : 0;
        int arrayed = shape.isArray() ? 1 : 0;
        int access = image.access().ordinal();
        return out.type(SpvOpTypeImage, out.voidType(), dimension, depth, arrayed, 0, 0, 0, access);
    }

    private int handle(Type.Handle handle) {
        if (handle.equals(Type.Handle.SAMPLER)) return out.type(SpvOpTypeSampler);
        if (handle.equals(Type.Handle.EVENT)) return out.type(SpvOpTypeEvent);
        if (!handle.equals(Type.Handle.RESERVATION)) throw missing(handle);
        out.capability(SpvCapabilityPipes);
        return out.type(SpvOpTypeReserveId);
    }

    private static TargetException missing(Type type) {
        return new TargetException((Location) null, "the opencl target has no type " + type);
    }

    /** A pointer into the same space as {@code pointer}. */
    int pointer(Type pointer, int pointee) {
        int storage = storageClass(pointer);
        if (storage == SpvStorageClassGeneric) out.capability(SpvCapabilityGenericPointer);
        return out.pointerType(storage, pointee);
    }

    /** A type that is only pointed to. For half, that needs only the Float16Buffer capability. */
    int pointee(Type type) {
        if (!type.equals(Type.F16)) return of(type);
        out.capability(SpvCapabilityFloat16Buffer);
        return out.floatType(16);
    }

    /** What a kernel's pointer argument points to. Drivers align local memory by it. */
    int pointee(DataLayout layout) {
        if (layout instanceof DataLayout.Numeric(var scalar, int lanes)) {
            int bits = scalar.size() * Byte.SIZE;
            boolean halves = scalar.isFloat() && bits == 16 && lanes > 1;
            Type element = scalar.isFloat() && !halves ? new Type.Real(bits) : Type.integer(bits);
            return pointee(element.withLanes(lanes));
        }
        long size = Math.max(layout.size(), 1);
        return struct(size, (int) Long.lowestOneBit(size | MAX_ALIGNMENT));
    }

    /** A struct with this size and alignment, which is all that a driver needs to know of one. */
    int struct(long size, int alignment) {
        int step = (int) Long.lowestOneBit(size | alignment | MAX_ALIGNMENT);
        int bytes = step == MAX_ALIGNMENT ? Long.BYTES : Math.min(step, Integer.BYTES);
        Type unit = Type.integer(bytes * Byte.SIZE).withLanes(step / bytes);
        return out.type(SpvOpTypeStruct, array(unit, size / step));
    }

    /** What a variable is made of: the widest of bytes, shorts and words that fits. */
    static Type unit(long size, long alignment) {
        return Type.integer((int) Long.lowestOneBit(size | alignment | Integer.BYTES) * Byte.SIZE);
    }

    /** An array of {@code unit} that takes this many bytes, or one element if that is none. */
    int bytes(Type unit, long size) {
        return array(unit, size * Byte.SIZE / unit.bits());
    }

    private int array(Type element, long length) {
        Type counter = length <= Integer.MAX_VALUE ? Type.I32 : Type.I64;
        return out.type(SpvOpTypeArray, of(element), constant(counter, Math.max(length, 1)));
    }

    /** The constant with these bits in every lane. */
    int constant(Type type, long bits) {
        return constant(Constant.of(type, bits));
    }

    int constant(Constant constant) {
        int type = of(constant.type());
        return switch (constant) {
            case Constant.Undefined _ -> out.constant(SpvOpUndef, type);
            case Constant.Scalar scalar ->
                    switch (scalar.type().bits()) {
                        case 0 -> out.constant(SpvOpConstantNull, type);
                        case 1 -> out.bool(scalar.bits() != 0);
                        default -> out.scalar(type, scalar.type().bits(), scalar.bits());
                    };
            case Constant.Vector vector -> {
                var lanes = new int[vector.type().lanes()];
                // Not every driver reads an undefined lane of a constant, so it becomes zero.
                for (int i = 0; i < lanes.length; i++)
                    lanes[i] = constant(vector.type().element(), Constant.bitsOf(vector, i));
                yield out.constant(SpvOpConstantComposite, type, lanes);
            }
        };
    }
}
