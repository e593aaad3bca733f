package dev.quern.ir.syntax;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.quern.ir.Constant;
import dev.quern.ir.Type;
import dev.quern.ir.syntax.Lexer.Kind;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.function.IntFunction;

/** Parses values: names and constants. */
final class OperandParser {
    private static final int MAX_DIGITS = 2000;

    private final Lexer in;
    private final TypeParser types;

    OperandParser(Lexer in, TypeParser types) {
        this.in = in;
        this.types = types;
    }

    static boolean startsConstant(String word) {
        return switch (word) {
            case "true", "false", "null", "none", "undef", "poison", "zeroinitializer" -> true;
            case "c", "splat", "asm", "blockaddress", "dso_local_equivalent", "no_cfi" -> true;
            default -> StatementParser.isExpression(word);
        };
    }

    Operand typed() {
        return of(types.type());
    }

    /** Parses a value whose type has been read. */
    Operand of(LlvmType type) {
        int at = in.offset();
        if (type.isVoid()) throw in.error("there is no value of type void");
        in.enter();
        Operand.Term term = term(type);
        in.leave();
        return new Operand(type, term, at);
    }

    private Operand.Term term(LlvmType type) {
        if (type.equals(LlvmType.Special.METADATA)) {
            MetadataParser.node(in);
            return new Operand.Other("metadata");
        }
        if (in.kind() == Kind.LOCAL) return new Operand.Variable(in.take(Kind.LOCAL, "a value"));
        if (in.kind() == Kind.GLOBAL) return new Operand.Symbol(in.take(Kind.GLOBAL, "a value"));
        if (in.accept("undef") || in.accept("poison")) return Operand.Fill.UNDEFINED;
        if (in.accept("zeroinitializer")) return Operand.Fill.ZERO;
        if (in.kind() == Kind.WORD && StatementParser.isExpression(in.value())) {
            return new Operand.Expression(new StatementParser(in, types, this).expression(type));
        }
        return switch (type) {
            case LlvmType.Int(int bits) -> integer(type, bits);
            case LlvmType.Real real -> real(real);
            case LlvmType.Vector vector -> vector(vector);
            case LlvmType.Array array -> array(array);
            case LlvmType.Struct struct -> struct(struct);
            default -> pointerOrToken(type);
        };
    }

    private Operand.Term pointerOrToken(LlvmType type) {
        if (in.accept(type.equals(LlvmType.Special.TOKEN) ? "none" : "null"))
            return Operand.Fill.ZERO;
        if (in.accept("dso_local_equivalent") || in.accept("no_cfi")) {
            return new Operand.Symbol(in.take(Kind.GLOBAL, "a function"));
        }
        if (in.accept("blockaddress")) {
            in.skipBrackets("(", ")");
            return new Operand.Other("the address of a block");
        }
        if (!in.accept("asm")) throw in.expected("a value of type " + type);
        while (in.kind() == Kind.WORD) in.next();
        in.take(Kind.STRING, "assembly");
        in.expect(",");
        in.take(Kind.STRING, "constraints");
        return new Operand.Other("inline assembly");
    }

    private Operand.Term integer(LlvmType type, int bits) {
        if (bits == 1 && in.accept("true")) return new Operand.Bits(BigInteger.ONE);
        if (bits == 1 && in.accept("false")) return new Operand.Bits(BigInteger.ZERO);
        String digits = in.kind() == Kind.WORD ? in.value() : "";
        if (digits.length() > MAX_DIGITS) throw in.error("this number is too long");
        BigInteger value;
        try {
            value = new BigInteger(digits);
        } catch (NumberFormatException _) {
            throw in.expected("a value of type " + type);
        }
        if (value.bitLength() + (value.signum() < 0 ? 1 : 0) > bits) {
            throw in.error(value + " does not fit " + type);
        }
        in.next();
        return new Operand.Bits(value);
    }

    private Operand.Term real(LlvmType.Real type) {
        int at = in.offset();
        String word = in.take(Kind.WORD, "a number");
        if (type.bits() > 64 || type.name().equals("bfloat"))
            return new Operand.Other("a number of type " + type);
        try {
            long bits;
            if (word.startsWith("0xH") && type.bits() == 16 && word.length() == 7) {
                bits = HexFormat.fromHexDigits(word, 3, 7);
            } else if (word.startsWith("0x")) {
                bits = narrowed(type, HexFormat.fromHexDigitsToLong(word, 2, word.length()), at);
            } else {
                bits = narrowed(type, Double.doubleToRawLongBits(Double.parseDouble(word)), at);
            }
            return new Operand.Bits(BigInteger.valueOf(bits));
        } catch (IllegalArgumentException _) {
            throw in.error(at, "expected a number");
        }
    }

    /** LLVM writes every float as the double of the same value. */
    private long narrowed(LlvmType.Real type, long bits, int at) {
        if (type.bits() == 64) return bits;
        double value = Double.longBitsToDouble(bits);
        if (Double.isNaN(value) && type.bits() == 32 && (bits << 35) == 0) {
            // Narrowing by hand keeps the payload of a signalling NaN.
            return (bits >>> 63 << 31) | 0x7f800000 | ((bits >>> 29) & 0x7fffff);
        }
        var scalar = (Constant.Scalar) Constant.real(new Type.Real(type.bits()), value);
        if (Double.compare(scalar.real(), value) == 0) return scalar.bits();
        throw in.error(at, "this number is not exactly a " + type);
    }

    private Operand.Term vector(LlvmType.Vector type) {
        if (!in.accept("splat")) return elements("<", type.lanes(), _ -> type.scalar(), ">");
        in.expect("(");
        Operand lane = element(type.scalar());
        in.expect(")");
        return new Operand.Elements(Collections.nCopies(type.lanes(), lane));
    }

    private Operand.Term array(LlvmType.Array type) {
        if (!in.accept("c")) return elements("[", type.length(), _ -> type.element(), "]");
        byte[] bytes = in.kind() == Kind.STRING ? in.bytes() : null;
        if (bytes == null
                || bytes.length != type.length()
                || !type.element().equals(new LlvmType.Int(8))) {
            throw in.expected("a value of type " + type);
        }
        in.next();
        return new Operand.Bytes(new String(bytes, ISO_8859_1));
    }

    private Operand.Term struct(LlvmType.Struct type) {
        boolean packed = in.accept("<");
        Operand.Term fields = elements("{", type.fields().size(), type.fields()::get, "}");
        if (packed) in.expect(">");
        return fields;
    }

    private Operand.Term elements(
            String open, long count, IntFunction<LlvmType> typeOf, String close) {
        in.expect(open);
        var elements = new ArrayList<Operand>();
        while (elements.size() < count) {
            if (!elements.isEmpty()) in.expect(",");
            elements.add(element(typeOf.apply(elements.size())));
        }
        in.expect(close);
        return new Operand.Elements(elements);
    }

    private Operand element(LlvmType wanted) {
        int at = in.offset();
        if (!types.type().equals(wanted)) throw in.error(at, "expected " + wanted);
        return constant(wanted);
    }

    Operand constant(LlvmType type) {
        if (in.kind() == Kind.LOCAL) throw in.expected("a constant");
        return of(type);
    }
}
