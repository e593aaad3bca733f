package dev.quern.front.spirv;

import static org.lwjgl.util.spvc.Spv.*;

import dev.quern.abi.Access;
import dev.quern.abi.AddressSpace;
import dev.quern.abi.ImageShape;
import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.ir.Type;
import dev.quern.ir.syntax.LlvmType;
import dev.quern.source.BuildException;
import dev.quern.spirv.Instruction;
import dev.quern.spirv.Opcodes;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** SPIR-V's types as LLVM's. Each is translated when it is first used. */
final class Types {
    static final LlvmType VOID = LlvmType.Special.VOID;
    static final LlvmType I1 = new LlvmType.Int(1);
    static final LlvmType I8 = new LlvmType.Int(8);
    static final LlvmType I32 = new LlvmType.Int(32);

    static final int MAX_DEPTH = 200;
    private static final int MAX_LANES = 16;
    private static final long MAX_SIZE = 1L << 48;

    private final ModuleTranslator module;
    private final Declarations declared;
    private final Map<Integer, LlvmType> byId = new HashMap<>();
    private final Map<String, LlvmType> structs = new HashMap<>();
    private final Map<Type, LlvmType> byIrType = new HashMap<>();
    private final Map<LlvmType, Type> handles = new HashMap<>();
    private final IdentityHashMap<LlvmType, Integer> depths = new IdentityHashMap<>();
    private int nesting;

    Types(ModuleTranslator module, Declarations declared) {
        this.module = module;
        this.declared = declared;
    }

    static int lanes(LlvmType type) {
        return type instanceof LlvmType.Vector vector ? vector.lanes() : 1;
    }

    /** A vector of a type's scalar, or that scalar for one lane. */
    static LlvmType withLanes(LlvmType type, int lanes) {
        return lanes == 1 ? type.scalar() : new LlvmType.Vector(type.scalar(), lanes, false);
    }

    /** The width of a number or of a vector's lane; 0 for any other type. */
    static int bits(LlvmType type) {
        if (type.scalar() instanceof LlvmType.Int integer) return integer.bits();
        return type.scalar() instanceof LlvmType.Real real ? real.bits() : 0;
    }

    static boolean isFloat(LlvmType type) {
        return type.scalar() instanceof LlvmType.Real;
    }

    /** How many members or lanes a type has; 0 if it is not a composite. */
    static long memberCount(LlvmType type) {
        if (type instanceof LlvmType.Struct struct) return struct.fields().size();
        if (type instanceof LlvmType.Array array) return array.length();
        return type instanceof LlvmType.Vector vector ? vector.lanes() : 0;
    }

    static LlvmType member(LlvmType type, long index, Instruction user) {
        if (index < 0 || index >= memberCount(type))
            throw user.malformed("picks no member of " + type);
        if (type instanceof LlvmType.Struct struct) return struct.fields().get((int) index);
        return type instanceof LlvmType.Array array ? array.element() : type.scalar();
    }

    /** The OpenCL C type of a number or a vector of them, or null. */
    static @Nullable CType inOpenCl(LlvmType type, boolean isSigned) {
        int bits = bits(type);
        if (bits < Byte.SIZE || Integer.bitCount(bits) != 1) return null;
        ScalarType real =
                bits == 16 ? ScalarType.HALF : bits == 32 ? ScalarType.FLOAT : ScalarType.DOUBLE;
        ScalarType scalar = isFloat(type) ? real : ScalarType.integer(bits / Byte.SIZE, isSigned);
        int lanes = lanes(type);
        return lanes == 3 || Integer.bitCount(lanes) == 1 ? scalar.withLanes(lanes) : null;
    }

    /** The structs so far, by name. */
    Map<String, LlvmType> structs() {
        return structs;
    }

    LlvmType size() {
        return new LlvmType.Int(declared.pointerBits());
    }

    LlvmType pointer(AddressSpace space) {
        return new LlvmType.Pointer(space.number(), declared.pointerBits() / Byte.SIZE);
    }

    /** The image, pipe or other handle that a type stands for, or null. */
    @Nullable Type handle(LlvmType type) {
        return type instanceof LlvmType.Target ? handles.get(type) : null;
    }

    LlvmType of(Type type) {
        LlvmType known = byIrType.get(type);
        if (known != null) return known;
        known = spelled(type);
        byIrType.put(type, known);
        return known;
    }

    private LlvmType spelled(Type type) {
        if (type.isVoid()) return VOID;
        if (type.isVector()) return withLanes(of(type.element()), type.lanes());
        if (type instanceof Type.Pointer pointer) return pointer(pointer.space());
        if (type.isInteger()) return new LlvmType.Int(type.bits());
        if (type.isFloat()) return new LlvmType.Real(type.toString(), type.bits());
        // A handle prints as target("name", parameter, ...).
        String text = type.toString().replace("\"", "");
        List<String> words =
                List.of(text.substring(text.indexOf('(') + 1, text.length() - 1).split(", "));
        var target =
                new LlvmType.Target(
                        words.getFirst(),
                        words.subList(1, words.size()),
                        declared.pointerBits() / Byte.SIZE);
        handles.put(target, type);
        return target;
    }

    /** The type that an id names. Only a function's result may be void. */
    LlvmType ofValue(int id, Instruction user) {
        LlvmType type = of(id, user);
        if (type.isVoid()) throw user.malformed("has void where a value's type belongs");
        return type;
    }

    LlvmType of(int id, Instruction user) {
        LlvmType type = byId.get(id);
        if (type != null) return type;
        if (++nesting > MAX_DEPTH) throw tooDeep(user);
        type = translate(declared.definition(id, user), user);
        nesting--;
        byId.put(id, type);
        return type;
    }

    /** What the pointer type with an id points to. Void counts as bytes. */
    LlvmType pointee(int id, Instruction user) {
        Instruction pointer = declared.definition(id, user);
        if (pointer.opcode() != SpvOpTypePointer) throw user.malformed("needs a pointer");
        LlvmType pointee = of(pointer.word(3), pointer);
        return pointee.isVoid() ? I8 : pointee;
    }

    private LlvmType translate(Instruction in, Instruction user) {
        return switch (in.opcode()) {
            case SpvOpTypeVoid -> VOID;
            case SpvOpTypeBool -> I1;
            case SpvOpTypeInt -> {
                if (in.word(2) >= 1 && in.word(2) <= Long.SIZE) yield new LlvmType.Int(in.word(2));
                throw declared.unsupported(in, "an integer of " + in.word(2) + " bits");
            }
            case SpvOpTypeFloat -> {
                if (in.length() == 3 && List.of(16, 32, 64).contains(in.word(2)))
                    yield of(new Type.Real(in.word(2)));
                throw declared.unsupported(in, "a float other than half, float and double");
            }
            case SpvOpTypeVector -> vector(in);
            case SpvOpTypeArray, SpvOpTypeRuntimeArray -> array(in);
            case SpvOpTypeStruct, SpvOpTypeOpaque -> struct(in);
            case SpvOpTypePointer -> pointer(space(in.word(2), in));
            case SpvOpTypeImage -> of(new Type.Image(shape(in), access(in.word(9, 0), in)));
            case SpvOpTypeSampler -> of(Type.Handle.SAMPLER);
            // The pair is a struct, which comes apart again when the tree is read.
            case SpvOpTypeSampledImage -> {
                LlvmType image = of(in.word(2), in);
                if (!(handle(image) instanceof Type.Image)) throw in.malformed("needs an image");
                yield new LlvmType.Struct("", List.of(image, of(Type.Handle.SAMPLER)), false);
            }
            case SpvOpTypeEvent -> of(Type.Handle.EVENT);
            case SpvOpTypeReserveId -> of(Type.Handle.RESERVATION);
            case SpvOpTypePipe -> of(new Type.Pipe(access(in.word(2), in)));
            case SpvOpTypeQueue, SpvOpTypeDeviceEvent ->
                    throw declared.unsupported(in, "device-side enqueue");
            case SpvOpTypePipeStorage -> throw declared.unsupported(in, "pipe storage");
            case SpvOpTypeNamedBarrier -> throw declared.unsupported(in, "a named barrier");
            case SpvOpTypeMatrix -> throw declared.unsupported(in, "a matrix");
            default -> throw user.malformed("has something else where a type belongs");
        };
    }

    /** A built-in variable, of class Input, is a private copy. */
    AddressSpace space(int storageClass, Instruction user) {
        return switch (storageClass) {
            case SpvStorageClassFunction, SpvStorageClassInput -> AddressSpace.PRIVATE;
            case SpvStorageClassCrossWorkgroup -> AddressSpace.GLOBAL;
            case SpvStorageClassUniformConstant -> AddressSpace.CONSTANT;
            case SpvStorageClassWorkgroup -> AddressSpace.LOCAL;
            case SpvStorageClassGeneric -> AddressSpace.GENERIC;
            default -> throw declared.unsupported(user, "storage class " + storageClass);
        };
    }

    private LlvmType vector(Instruction in) {
        LlvmType lane = of(in.word(2), in);
        int lanes = in.word(3);
        if (lanes >= 2 && lanes <= MAX_LANES && bits(lane) > 0 && lane == lane.scalar())
            return withLanes(lane, lanes);
        throw declared.unsupported(in, "a vector of " + lanes + " x " + lane);
    }

    private LlvmType array(Instruction in) {
        LlvmType element = ofValue(in.word(2), in);
        // LLVM's back end gives a flexible array member no length.
        long length = in.opcode() == SpvOpTypeArray ? module.constants.number(in.word(3), in) : 0;
        if (length < 0 || length > MAX_SIZE / Math.max(element.size(), 1))
            throw declared.unsupported(
                    in, "an array of " + Long.toUnsignedString(length) + " elements");
        return nested(new LlvmType.Array(element, length), List.of(element), in);
    }

    private LlvmType struct(Instruction in) {
        int id = in.word(1);
        var fields = new ArrayList<LlvmType>();
        for (int i = 2; in.opcode() == SpvOpTypeStruct && i < in.length(); i++)
            fields.add(ofValue(in.word(i), in));
        // Names are clang's, since a kernel's description tells a union from a struct by them.
        String name = declared.name(id, "anonymous");
        if (!name.startsWith("struct.") && !name.startsWith("class.") && !name.startsWith("union."))
            name = "struct." + name;
        while (structs.containsKey(name)) name += "." + Integer.toUnsignedString(id);
        var struct =
                new LlvmType.Struct(
                        name, fields, declared.decorations.has(id, SpvDecorationCPacked));
        if (struct.size() > MAX_SIZE)
            throw declared.unsupported(in, "a struct of " + struct.size() + " bytes");
        structs.put(name, struct);
        return nested(struct, fields, in);
    }

    private LlvmType nested(LlvmType type, List<LlvmType> members, Instruction in) {
        int depth = 1;
        for (LlvmType member : members) depth = Math.max(depth, 1 + depths.getOrDefault(member, 0));
        if (depth > MAX_DEPTH) throw tooDeep(in);
        depths.put(type, depth);
        return type;
    }

    private BuildException tooDeep(Instruction in) {
        return declared.unsupported(in, "a type nested more than " + MAX_DEPTH + " deep");
    }

    private ImageShape shape(Instruction in) {
        if (in.word(6) != 0) throw declared.unsupported(in, "a multisampled image");
        for (ImageShape shape : ImageShape.values()) {
            if (Opcodes.dimension(shape) == in.word(3)
                    && shape.isDepth() == (in.word(4) == 1)
                    && shape.isArray() == (in.word(5) != 0)) return shape;
        }
        throw declared.unsupported(in, "an image of a shape that OpenCL lacks");
    }

    private static Access access(int qualifier, Instruction in) {
        if (qualifier >= 0 && qualifier <= SpvAccessQualifierReadWrite)
            return Access.values()[qualifier];
        throw in.malformed("has an unknown access qualifier");
    }
}
