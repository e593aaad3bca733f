package dev.quern.ir.text;

import dev.quern.abi.AddressSpace;
import dev.quern.ir.Type;
import dev.quern.ir.syntax.LlvmType;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/**
 * One of the IR values that stand for a value of LLVM. A struct or an array has a part for each
 * member, and an integer past 64 bits has one for each 32 bits, lowest first.
 *
 * @param stored its type in memory, which is narrower only at the top of a wide integer
 * @param offset its place in memory, in bytes
 */
record Part(Type type, Type stored, long offset) {
    private static final int MAX_LANES = 1024;
    private static final int MAX_WIDE_LANES = 32;
    private static final int MAX_COMPLEXITY = 1024;

    /** The parts of a value of this type; none for void. {@code at} is where to report. */
    static List<Part> of(LlvmType type, int at) {
        if (type.complexity() > MAX_COMPLEXITY) {
            throw new Unsupported(at, "a value with more than " + MAX_COMPLEXITY + " members");
        }
        var parts = new ArrayList<Part>(1);
        if (!type.isVoid()) collect(type, 0, parts, at);
        return parts;
    }

    static List<Type> types(LlvmType type, int at) {
        return of(type, at).stream().map(Part::type).toList();
    }

    /** Whether a value of this type is one value in the IR. */
    static boolean isWhole(LlvmType type) {
        return !WideIntegers.isWide(type.scalar())
                && !(type instanceof LlvmType.Array)
                && !(type instanceof LlvmType.Struct);
    }

    private static void collect(LlvmType type, long offset, List<Part> parts, int at) {
        if (type instanceof LlvmType.Struct struct) {
            for (int i = 0; i < struct.fields().size(); i++) {
                collect(struct.fields().get(i), offset + struct.offset(i), parts, at);
            }
        } else if (type instanceof LlvmType.Array(LlvmType element, long length)) {
            for (long i = 0; i < length; i++)
                collect(element, offset + i * element.size(), parts, at);
        } else if (type instanceof LlvmType.Vector vector
                && WideVectorReader.isWideVector(vector)
                && vector.lanes() <= MAX_WIDE_LANES) {
            for (int i = 0; i < vector.lanes(); i++)
                collect(vector.scalar(), offset + i * vector.scalar().size(), parts, at);
        } else if (type instanceof LlvmType.Int(int bits)
                && bits > Long.SIZE
                && bits <= WideIntegers.MAX_BITS) {
            for (int low = 0; low < bits; low += Integer.SIZE) {
                Type stored = Type.integer(Math.min(bits - low, Integer.SIZE));
                parts.add(new Part(Type.I32, stored, offset + low / Byte.SIZE));
            }
        } else {
            Type whole = whole(type, at);
            parts.add(new Part(whole, whole, offset));
        }
    }

    /** The IR's type for one that is not taken apart. */
    static Type whole(LlvmType type, int at) {
        Type whole = wholeOrNull(type);
        if (whole == null) throw new Unsupported(at, "the type " + type);
        return whole;
    }

    private static @Nullable Type wholeOrNull(LlvmType type) {
        return switch (type) {
            case LlvmType.Int(int bits) when bits <= Long.SIZE -> Type.integer(bits);
            case LlvmType.Real(String name, int bits)
                    when bits <= Long.SIZE && !name.equals("bfloat") ->
                    new Type.Real(bits);
            case LlvmType.Pointer pointer ->
                    pointer.space() <= AddressSpace.GENERIC.number()
                            ? Type.pointer(AddressSpace.numbered(pointer.space()))
                            : Handles.foreignPointer(pointer.space());
            case LlvmType.Vector vector
                    when !vector.isScalable() && vector.lanes() <= MAX_LANES -> {
                Type element = wholeOrNull(vector.scalar());
                yield element == null || element instanceof Type.Handle
                        ? null
                        : new Type.Vector(element, vector.lanes());
            }
            case LlvmType.Target target -> Handles.of(target);
            default -> null;
        };
    }
}
