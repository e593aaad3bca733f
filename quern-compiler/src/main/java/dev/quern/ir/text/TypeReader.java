package dev.quern.ir.text;

import dev.quern.abi.Access;
import dev.quern.abi.AddressSpace;
import dev.quern.abi.ImageShape;
import dev.quern.ir.Type;
import dev.quern.ir.text.Lexer.Kind;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;

/** Reads types, and lays out arrays and structs as SPIR does. */
final class TypeReader {
    private static final int MAX_LANES = 1024;
    private static final long MAX_SIZE = 1L << 48;

    private final Lexer in;
    private final int pointerBits;

    /** Where each named type's definition starts. */
    private final Map<String, Integer> definitions = new HashMap<>();

    private final Map<String, Shape> named = new HashMap<>();

    TypeReader(Lexer in, int pointerBits) {
        this.in = in;
        this.pointerBits = pointerBits;
    }

    void define(String name, int offset) {
        definitions.put(name, offset);
    }

    boolean atType() {
        if (in.kind() == Kind.LOCAL || in.at("<") || in.at("[") || in.at("{")) return true;
        return in.kind() == Kind.WORD
                && switch (in.value()) {
                    case "void", "half", "float", "double", "ptr", "target" -> true;
                    case "bfloat", "fp128", "x86_fp80", "metadata" -> true;
                    default -> in.value().matches("i[0-9]+");
                };
    }

    /** The type of a value, or void. */
    Type type() {
        int at = in.offset();
        if (shape() instanceof Shape.Single single) return single.type();
        throw in.error(at, "arrays and structs are not supported as values");
    }

    Shape shape() {
        in.enter();
        Shape shape;
        if (in.kind() == Kind.LOCAL) shape = namedShape();
        else if (in.accept("[")) shape = array();
        else if (in.at("{")) shape = struct(false);
        else if (in.accept("<")) shape = vectorOrPackedStruct();
        else shape = single(scalar());
        if (in.at("*")) throw in.error("typed pointers are not supported; write 'ptr'");
        in.leave();
        return shape;
    }

    private Shape namedShape() {
        String name = in.value();
        Integer definition = definitions.get(name);
        if (definition == null) throw in.error("no type is named %" + name);
        if (!named.containsKey(name)) {
            int resume = in.offset();
            in.seek(definition);
            named.put(name, shape());
            in.seek(resume);
        }
        in.next();
        return named.get(name);
    }

    private Shape single(Type type) {
        int stored = Math.max(type.storeSize(pointerBits), 1);
        int size = Integer.highestOneBit(2 * stored - 1);
        return new Shape.Single(type, size, size);
    }

    private Shape array() {
        int at = in.offset();
        long length = in.integer(0, MAX_SIZE, "an array's length");
        in.expect("x");
        Shape element = shape();
        in.expect("]");
        if (length > MAX_SIZE / Math.max(element.size(), 1))
            throw in.error(at, "this array is too large");
        return new Shape.Array(element, length, length * element.size(), element.alignment());
    }

    private Shape vectorOrPackedStruct() {
        Shape shape = in.at("{") ? struct(true) : vector();
        in.expect(">");
        return shape;
    }

    private Shape vector() {
        int lanes = (int) in.integer(1, MAX_LANES, "a vector's lane count");
        in.expect("x");
        int at = in.offset();
        Type element = scalar();
        if (element.bits() == 0 && !element.isPointer()) {
            throw in.error(at, "a vector holds numbers or pointers");
        }
        return single(new Type.Vector(element, lanes));
    }

    private Shape struct(boolean packed) {
        var fields = new ArrayList<Shape>();
        var offsets = new ArrayList<Long>();
        long size = 0;
        int alignment = 1;
        in.expect("{");
        while (!in.accept("}")) {
            if (!fields.isEmpty()) in.expect(",");
            Shape field = shape();
            int step = packed ? 1 : field.alignment();
            fields.add(field);
            offsets.add(roundUp(size, step));
            size = offsets.getLast() + field.size();
            alignment = Math.max(alignment, step);
            if (size > MAX_SIZE) throw in.error("this struct is too large");
        }
        return new Shape.Struct(fields, offsets, roundUp(size, alignment), alignment);
    }

    private static long roundUp(long size, int alignment) {
        return (size + alignment - 1) & -alignment;
    }

    private Type scalar() {
        int at = in.offset();
        String word = in.take(Kind.WORD, "a type");
        return switch (word) {
            case "void" -> Type.VOID;
            case "half" -> Type.F16;
            case "float" -> Type.F32;
            case "double" -> Type.F64;
            case "ptr" -> Type.pointer(addressSpace());
            case "target" -> handle(at);
            default -> integer(word, at);
        };
    }

    private Type integer(String word, int at) {
        boolean numbered = word.length() >= 2 && word.length() <= 3 && word.charAt(0) == 'i';
        for (int i = 1; i < word.length(); i++) numbered &= Syntax.isDigit(word.charAt(i));
        int bits = numbered ? Integer.parseInt(word, 1, word.length(), 10) : 0;
        if (bits >= 1 && bits <= Long.SIZE) return Type.integer(bits);
        throw in.error(at, "'" + word + "' is not a supported type");
    }

    /** An optional {@code addrspace(N)}. */
    AddressSpace addressSpace() {
        if (!in.accept("addrspace")) return AddressSpace.PRIVATE;
        in.expect("(");
        long number = in.integer(0, AddressSpace.GENERIC.number(), "a SPIR address space");
        in.expect(")");
        return AddressSpace.numbered((int) number);
    }

    private Type handle(int at) {
        in.expect("(");
        String name = in.take(Kind.STRING, "the name of a target type");
        if (name.equals("spirv.Pipe")) {
            in.expect(",");
            Access access = Access.values()[(int) in.integer(0, 1, "a pipe's access")];
            in.expect(")");
            return new Type.Pipe(access);
        }
        if (!name.equals("spirv.Image")) {
            in.expect(")");
            return new Type.Handle(name);
        }
        var spelling = new StringBuilder("target(\"spirv.Image\"");
        while (in.accept(",")) spelling.append(", ").append(in.take(Kind.WORD, "a parameter"));
        in.expect(")");
        spelling.append(')');
        for (ImageShape shape : ImageShape.values()) {
            for (Access access : Access.values()) {
                var image = new Type.Image(shape, access);
                if (image.toString().contentEquals(spelling)) return image;
            }
        }
        throw in.error(at, "this image type is not supported");
    }
}
