package dev.quern.ir.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.abi.AddressSpace;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Type;
import dev.quern.ir.syntax.Characters;

import java.util.List;

/** How LLVM spells names, strings, types and constants. */
final class Syntax {
    /** The fast-math keywords; the one at index i stands for bit i of {@link Flags}. */
    static final List<String> MATH_FLAGS =
            List.of("nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc");

    private static final String HEX_DIGITS = "0123456789ABCDEF";

    private Syntax() {}

    /** A name as it follows {@code %} or {@code @}: bare if it can be, and otherwise quoted. */
    static String name(String name) {
        boolean bare =
                !name.isEmpty() && !Characters.isDigit(name.charAt(0)) && name.charAt(0) != '-';
        for (int i = 0; bare && i < name.length(); i++)
            bare = Characters.isNameCharacter(name.charAt(i));
        return bare ? name : quote(name);
    }

    static String quote(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return quote(bytes, 0, bytes.length);
    }

    static String quote(byte[] bytes, int from, int to) {
        var out = new StringBuilder("\"");
        for (int i = from; i < to; i++) {
            int b = bytes[i] & 0xff;
            if (b >= ' ' && b <= '~' && b != '"' && b != '\\') out.append((char) b);
            else hex(out.append('\\'), b, 2);
        }
        return out.append('"').toString();
    }

    private static void hex(StringBuilder out, long bits, int digits) {
        for (int i = digits - 1; i >= 0; i--) {
            out.append(HEX_DIGITS.charAt((int) (bits >>> (4 * i)) & 15));
        }
    }

    static StringBuilder type(StringBuilder out, Type type) {
        if (type instanceof Type.Int) return out.append('i').append(type.bits());
        if (type instanceof Type.Vector) {
            return type(out.append('<').append(type.lanes()).append(" x "), type.element())
                    .append('>');
        }
        if (type instanceof Type.Pointer pointer) return space(out.append("ptr"), pointer.space());
        if (type instanceof Type.Handle handle) return out.append(Handles.spelling(handle));
        return out.append(type);
    }

    static StringBuilder space(StringBuilder out, AddressSpace space) {
        if (space == AddressSpace.PRIVATE) return out;
        return out.append(" addrspace(").append(space.number()).append(')');
    }

    /** Appends the part of an intrinsic's name that stands for a type, such as {@code .v4f32}. */
    static void suffix(StringBuilder out, Type type) {
        out.append('.');
        if (type.isVector()) out.append('v').append(type.lanes());
        Type element = type.element();
        if (element instanceof Type.Pointer pointer) {
            out.append('p').append(pointer.space().number());
        } else if (element instanceof Type.Handle handle) {
            String name = handle.name();
            out.append(Handles.isForeignPointer(handle) ? "p" + name.replaceAll("\\D", "") : name);
        } else if (element instanceof Type.Image image) {
            out.append(image.shape().keyword()).append('.').append(image.access().keyword());
        } else {
            out.append(element.isFloat() ? 'f' : 'i').append(element.bits());
        }
    }

    /**
     * Appends a constant without its type; with {@code defined}, zero stands for undefined bits.
     */
    static void constant(StringBuilder out, Constant constant, boolean defined) {
        if (constant instanceof Constant.Scalar scalar) {
            scalar(out, scalar);
        } else if (constant instanceof Constant.Vector vector) {
            vector(out, vector, defined);
        } else {
            out.append(defined ? "zeroinitializer" : "undef");
        }
    }

    private static void vector(StringBuilder out, Constant.Vector vector, boolean defined) {
        Constant.Scalar splat = Constant.splatOf(vector);
        if (splat != null && splat.bits() == 0) {
            out.append("zeroinitializer");
        } else if (splat != null) {
            scalar(type(out.append("splat ("), splat.type()).append(' '), splat);
            out.append(')');
        } else {
            String separator = "<";
            for (Constant element : vector.elements()) {
                constant(type(out.append(separator), element.type()).append(' '), element, defined);
                separator = ", ";
            }
            out.append('>');
        }
    }

    private static void scalar(StringBuilder out, Constant.Scalar scalar) {
        Type type = scalar.type();
        if (type.isFloat()) real(out, scalar);
        else if (type.bits() == 1) out.append(scalar.bits() != 0);
        else if (type.isInteger()) out.append(scalar.signed());
        else if (type.isPointer() || Handles.isForeignPointer(type)) out.append("null");
        else out.append("zeroinitializer");
    }

    /** LLVM reads a decimal as a double, and every half and float is exactly some double. */
    private static void real(StringBuilder out, Constant.Scalar scalar) {
        long bits = scalar.bits();
        if (Double.isFinite(scalar.real())) {
            out.append(scalar.real());
        } else if (scalar.type().bits() == 16) {
            hex(out.append("0xH"), bits, 4);
        } else if (scalar.type().bits() == 32) {
            // Widening by hand keeps the payload of a signalling NaN.
            long wide = (bits >>> 31 << 63) | (0x7ffL << 52) | ((bits & 0x7fffff) << 29);
            hex(out.append("0x"), wide, 16);
        } else {
            hex(out.append("0x"), bits, 16);
        }
    }
}
