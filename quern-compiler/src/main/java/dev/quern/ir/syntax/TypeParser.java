package dev.quern.ir.syntax;

import dev.quern.ir.syntax.Lexer.Kind;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Parses types. */
final class TypeParser {
    static final LlvmType I1 = new LlvmType.Int(1);
    static final LlvmType I32 = new LlvmType.Int(32);

    private static final int MAX_BITS = 1 << 23;
    private static final int MAX_LANES = 1 << 16;
    private static final int MAX_SPACE = (1 << 24) - 1;
    private static final long MAX_SIZE = 1L << 48;
    private static final int MAX_DEPTH = 200;

    private final Lexer in;
    private final int pointerBytes;

    /** Where each named type's definition starts. */
    private final Map<String, Integer> definitions;

    private final Map<String, LlvmType> named = new HashMap<>();
    private final IdentityHashMap<LlvmType, Integer> depths = new IdentityHashMap<>();

    TypeParser(Lexer in, int pointerBits, Map<String, Integer> definitions) {
        this.in = in;
        this.definitions = definitions;
        pointerBytes = pointerBits / 8;
    }

    /** The named types that have been used or defined so far. */
    Map<String, LlvmType> named() {
        return named;
    }

    LlvmType pointer(int space) {
        return new LlvmType.Pointer(space, pointerBytes);
    }

    boolean atType() {
        if (in.kind() == Kind.LOCAL || in.at("<") || in.at("[") || in.at("{")) return true;
        return in.kind() == Kind.WORD
                && (in.at("ptr") || in.at("target") || simple(in.value()) != null);
    }

    /** Parses a type. For that of a function, it gives the result's. */
    LlvmType type() {
        in.enter();
        LlvmType type = base();
        while (true) {
            if (in.at("(")) {
                in.skipBrackets("(", ")");
            } else if (atPointerSuffix()) {
                type = pointer(addressSpace());
                in.expect("*");
            } else {
                in.leave();
                return type;
            }
        }
    }

    private boolean atPointerSuffix() {
        return in.at("*") || in.at("addrspace");
    }

    private LlvmType base() {
        int at = in.offset();
        if (in.kind() == Kind.LOCAL) {
            String name = in.take(Kind.LOCAL, "a type");
            // A struct may hold a typed pointer to itself.
            return atPointerSuffix() ? LlvmType.Special.VOID : named(name, at);
        }
        if (in.accept("[")) return array();
        if (in.at("{")) return struct("", false);
        if (in.accept("<")) return vectorOrPackedStruct("");
        if (in.accept("ptr")) return pointer(addressSpace());
        if (in.accept("target")) return target();
        LlvmType type = in.kind() == Kind.WORD ? simple(in.value()) : null;
        if (type == null) throw in.expected("a type");
        in.next();
        return type;
    }

    private static @Nullable LlvmType simple(String word) {
        return switch (word) {
            case "half", "bfloat" -> new LlvmType.Real(word, 16);
            case "float" -> new LlvmType.Real(word, 32);
            case "double" -> new LlvmType.Real(word, 64);
            case "x86_fp80" -> new LlvmType.Real(word, 80);
            case "fp128", "ppc_fp128" -> new LlvmType.Real(word, 128);
            case "void", "label", "metadata", "token", "x86_mmx", "x86_amx" ->
                    new LlvmType.Special(word);
            default -> integer(word);
        };
    }

    private static @Nullable LlvmType integer(String word) {
        if (word.length() < 2 || word.length() > 8 || word.charAt(0) != 'i') return null;
        for (int i = 1; i < word.length(); i++) {
            if (!Characters.isDigit(word.charAt(i))) return null;
        }
        int bits = Integer.parseInt(word, 1, word.length(), 10);
        return bits >= 1 && bits <= MAX_BITS ? new LlvmType.Int(bits) : null;
    }

    /** The type of this name, whose definition may be anywhere in the file. */
    LlvmType named(String name, int at) {
        LlvmType type = named.get(name);
        if (type != null) return type;
        Integer definition = definitions.get(name);
        if (definition == null) throw in.error(at, "no type is named %" + name);
        int resume = in.offset();
        in.seek(definition);
        type = definition(name);
        in.seek(resume);
        return type;
    }

    /** Parses what follows {@code %name = type}. */
    LlvmType definition(String name) {
        LlvmType type;
        if (in.accept("opaque")) type = new LlvmType.Struct(name, List.of(), false);
        else if (in.at("{")) type = struct(name, false);
        else if (in.accept("<")) type = vectorOrPackedStruct(name);
        else type = type();
        named.put(name, type);
        return type;
    }

    private LlvmType array() {
        int at = in.offset();
        long length = in.integer(0, MAX_SIZE, "an array's length");
        in.expect("x");
        LlvmType element = type();
        in.expect("]");
        if (length > MAX_SIZE / Math.max(element.size(), 1))
            throw in.error(at, "this array is too large");
        return nested(new LlvmType.Array(element, length), List.of(element));
    }

    /** Limits the depth of types, which named types can make greater than the parser's. */
    private LlvmType nested(LlvmType type, List<LlvmType> members) {
        int depth = 1;
        for (LlvmType member : members) depth = Math.max(depth, 1 + depths.getOrDefault(member, 0));
        if (depth > MAX_DEPTH) throw in.error("a type is nested more than " + MAX_DEPTH + " deep");
        depths.put(type, depth);
        return type;
    }

    private LlvmType vectorOrPackedStruct(String name) {
        LlvmType type = in.at("{") ? struct(name, true) : vector();
        in.expect(">");
        return type;
    }

    private LlvmType vector() {
        boolean isScalable = in.accept("vscale");
        if (isScalable) in.expect("x");
        int lanes = (int) in.integer(1, MAX_LANES, "a vector's lane count");
        in.expect("x");
        int at = in.offset();
        LlvmType element = type();
        if (element instanceof LlvmType.Int
                || element instanceof LlvmType.Real
                || element instanceof LlvmType.Pointer) {
            return new LlvmType.Vector(element, lanes, isScalable);
        }
        throw in.error(at, "a vector holds numbers or pointers");
    }

    private LlvmType struct(String name, boolean packed) {
        int at = in.offset();
        var fields = new ArrayList<LlvmType>();
        in.expect("{");
        while (!in.accept("}")) {
            if (!fields.isEmpty()) in.expect(",");
            fields.add(type());
        }
        var struct = new LlvmType.Struct(name, fields, packed);
        if (struct.size() > MAX_SIZE) throw in.error(at, "this struct is too large");
        return nested(struct, fields);
    }

    /** An optional {@code addrspace(N)}. */
    int addressSpace() {
        if (!in.accept("addrspace")) return 0;
        in.expect("(");
        int number = (int) in.integer(0, MAX_SPACE, "an address space");
        in.expect(")");
        return number;
    }

    private LlvmType target() {
        in.expect("(");
        String name = in.take(Kind.STRING, "the name of a target type");
        var parameters = new ArrayList<String>();
        while (in.accept(",")) {
            parameters.add(atType() ? type().toString() : Long.toString(in.integer()));
        }
        in.expect(")");
        return new LlvmType.Target(name, parameters, pointerBytes);
    }
}
