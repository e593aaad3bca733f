package dev.quern.ir.text;

import dev.quern.ir.Constant;
import dev.quern.ir.Global;
import dev.quern.ir.Module;
import dev.quern.ir.Type;
import dev.quern.ir.text.Lexer.Kind;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;

/** Reads constants, and the initial values of globals. */
final class ConstantReader {
    private static final int MAX_DATA = 1 << 28;

    private final Lexer in;
    private final TypeReader types;
    private final Module module;

    ConstantReader(Lexer in, TypeReader types, Module module) {
        this.in = in;
        this.types = types;
        this.module = module;
    }

    Constant constant(Type type) {
        if (type.isVoid()) throw in.error("there is no value of type void");
        if (in.accept("undef") || in.accept("poison")) return Constant.undefined(type);
        if (in.accept("zeroinitializer")) return Constant.zero(type);
        if (type.isVector()) return vector(type);
        if (type.isFloat()) return real(type);
        if (type.isInteger()) return integer(type);
        if (type.isPointer() && in.accept("null")) return Constant.zero(type);
        throw in.expected("a value of type " + type);
    }

    private Constant vector(Type type) {
        if (in.accept("splat")) {
            in.expect("(");
            Constant lane = element(type);
            in.expect(")");
            return Constant.vector(Collections.nCopies(type.lanes(), lane));
        }
        in.expect("<");
        var lanes = new ArrayList<Constant>();
        for (int i = 0; i < type.lanes(); i++) {
            if (i > 0) in.expect(",");
            lanes.add(element(type));
        }
        in.expect(">");
        return Constant.vector(lanes);
    }

    private Constant element(Type vector) {
        int at = in.offset();
        if (!types.type().equals(vector.element()))
            throw in.error(at, "expected " + vector.element());
        return constant(vector.element());
    }

    private Constant integer(Type type) {
        if (type.bits() == 1 && in.accept("true")) return Constant.TRUE;
        if (type.bits() == 1 && in.accept("false")) return Constant.FALSE;
        int at = in.offset();
        long value = in.integer();
        var scalar = new Constant.Scalar(type, value);
        if (scalar.bits() == value || scalar.signed() == value) return scalar;
        throw in.error(at, value + " does not fit " + type);
    }

    private Constant real(Type type) {
        int at = in.offset();
        String word = in.take(Kind.WORD, "a number");
        try {
            if (word.startsWith("0xH") && type.bits() == 16 && word.length() == 7) {
                return Constant.of(type, HexFormat.fromHexDigits(word, 3, 7));
            }
            long bits =
                    word.startsWith("0x")
                            ? HexFormat.fromHexDigitsToLong(word, 2, word.length())
                            : Double.doubleToRawLongBits(Double.parseDouble(word));
            return narrowed(type, bits, at);
        } catch (IllegalArgumentException _) {
            throw in.error(at, "expected a number");
        }
    }

    private Constant narrowed(Type type, long bits, int at) {
        if (type.bits() == 64) return Constant.of(type, bits);
        double value = Double.longBitsToDouble(bits);
        if (Double.isNaN(value) && type.bits() == 32 && (bits << 35) == 0) {
            // Narrowing by hand keeps the payload of a signalling NaN.
            return Constant.of(type, (bits >>> 63 << 31) | 0x7f800000 | ((bits >>> 29) & 0x7fffff));
        }
        var scalar = (Constant.Scalar) Constant.real(type, value);
        if (Double.compare(scalar.real(), value) == 0) return scalar;
        throw in.error(at, "this number is not exactly a " + type);
    }

    /** Reads {@code @name}. */
    Global global() {
        int at = in.offset();
        String name = in.take(Kind.GLOBAL, "a global");
        Global global = module.global(name);
        if (global != null) return global;
        boolean isFunction = module.function(name) != null;
        throw in.error(
                at, isFunction ? "a function can only be called" : "no global is named @" + name);
    }

    void initialize(Global global, Shape shape) {
        var contents = new Contents();
        contents.read(shape, 0);
        global.initialize(Arrays.copyOf(contents.data, contents.length), contents.addresses);
    }

    /** A global's bytes and addresses, as they are read. */
    private final class Contents {
        final List<Global.Address> addresses = new ArrayList<>();
        byte[] data = new byte[0];
        int length;

        void read(Shape shape, long offset) {
            if (in.accept("zeroinitializer") || in.accept("undef") || in.accept("poison")) return;
            switch (shape) {
                case Shape.Single single -> readSingle(single.type(), offset);
                case Shape.Array array -> readArray(array, offset);
                case Shape.Struct struct -> readStruct(struct, offset);
            }
        }

        private void readMember(Shape shape, long offset) {
            int at = in.offset();
            if (types.shape().size() != shape.size())
                throw in.error(at, "this is not the member's type");
            read(shape, offset);
        }

        private void readArray(Shape.Array array, long offset) {
            if (in.accept("c")) {
                if (in.kind() != Kind.STRING || in.bytes().length != array.size()) {
                    throw in.expected("a string of " + array.size() + " bytes");
                }
                reserve(offset + array.size());
                System.arraycopy(in.bytes(), 0, data, (int) offset, (int) array.size());
                in.next();
                return;
            }
            in.expect("[");
            for (long i = 0; i < array.length(); i++) {
                if (i > 0) in.expect(",");
                readMember(array.element(), offset + i * array.element().size());
            }
            in.expect("]");
        }

        private void readStruct(Shape.Struct struct, long offset) {
            boolean packed = in.accept("<");
            in.expect("{");
            for (int i = 0; i < struct.fields().size(); i++) {
                if (i > 0) in.expect(",");
                readMember(struct.fields().get(i), offset + struct.offsets().get(i));
            }
            in.expect("}");
            if (packed) in.expect(">");
        }

        private void readSingle(Type type, long offset) {
            if (type instanceof Type.Pointer && !in.at("null")) {
                addresses.add(address(offset));
                return;
            }
            Constant constant = constant(type);
            int step = type.element().storeSize(module.pointerBits());
            reserve(offset + (long) step * type.lanes());
            for (int i = 0; i < step * type.lanes(); i++) {
                if (constant.lane(i / step) instanceof Constant.Scalar lane) {
                    data[(int) offset + i] = (byte) (lane.bits() >>> (8 * (i % step)));
                }
            }
        }

        private Global.Address address(long at) {
            if (!in.accept("getelementptr")) return new Global.Address(at, global(), 0);
            in.accept("inbounds");
            in.expect("(");
            in.expect("i8");
            in.expect(",");
            types.type();
            Global target = global();
            in.expect(",");
            types.type();
            long offset = in.integer();
            in.expect(")");
            return new Global.Address(at, target, offset);
        }

        private void reserve(long end) {
            if (end > MAX_DATA)
                throw in.error("initial data past " + MAX_DATA + " bytes is not supported");
            length = Math.max(length, (int) end);
            if (length > data.length) data = Arrays.copyOf(data, Math.max(length, 2 * data.length));
        }
    }
}
