package dev.quern.ir.text;

import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.ir.syntax.LlvmType;
import dev.quern.ir.syntax.Statement;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/** Reads a statement that takes or gives an integer past 64 bits. */
final class WideReader {
    private static final int MAX_FLOAT_BITS = 128;

    private final FunctionReader values;
    private final Statement s;
    private final Builder b;

    WideReader(FunctionReader values, Statement s) {
        this.values = values;
        this.s = s;
        b = values.b;
    }

    private WideIntegers arithmetic(LlvmType type) {
        if (!(type instanceof LlvmType.Int(int bits))) throw values.illTyped(s);
        if (bits > WideIntegers.MAX_BITS) throw new Unsupported(s.offset(), "the type " + type);
        return new WideIntegers(b, bits);
    }

    private List<Value> operand(int index) {
        return values.parts(s.operand(index));
    }

    List<Value> read(Op op, @Nullable Comparison relation) {
        if (op.kind() == Op.Kind.CAST) return cast(op, s.operand(0).type(), s.type());
        WideIntegers wide = arithmetic(s.operand(0).type());
        if (s.operands().size() != 2 || !s.operand(1).type().equals(s.operand(0).type()))
            throw values.illTyped(s);
        if (op == Op.ICMP && relation != null)
            return List.of(wide.compare(relation, operand(0), operand(1)));
        return switch (op) {
            case AND, OR, XOR -> wide.bitwise(op, operand(0), operand(1));
            case ADD, SUB -> wide.sum(op, operand(0), operand(1));
            case MUL -> wide.product(operand(0), operand(1));
            case SHL, LSHR, ASHR -> wide.shift(op, operand(0), operand(1).getFirst());
            case UDIV, UREM, SDIV, SREM -> wide.divide(op, operand(0), operand(1));
            default -> throw values.illTyped(s);
        };
    }

    /** The result of a min, max or abs intrinsic; null for any other callee. */
    @Nullable List<Value> intrinsic(String callee) {
        Op op = Intrinsics.named(callee);
        if (op == null || s.operands().size() != 3 || !s.operand(1).type().equals(s.type()))
            return null;
        WideIntegers wide = arithmetic(s.type());
        if (op == Op.ABS) return wide.magnitude(operand(1));
        Comparison keepsFirst =
                switch (op) {
                    case SMIN -> Comparison.SLT;
                    case SMAX -> Comparison.SGT;
                    case UMIN -> Comparison.ULT;
                    case UMAX -> Comparison.UGT;
                    default -> null;
                };
        if (keepsFirst == null || !s.operand(2).type().equals(s.type())) return null;
        return wide.select(
                wide.compare(keepsFirst, operand(1), operand(2)), operand(1), operand(2));
    }

    /** A switch's selector and cases as {@code i32}: each case becomes its position, from 1. */
    List<Value> switchOperands() {
        WideIntegers wide = arithmetic(s.operand(0).type());
        var keys = new ArrayList<Value>(List.of(Constant.i32(0)));
        for (int i = 1; i < s.operands().size(); i++) {
            if (!s.operand(i).type().equals(s.operand(0).type())) throw values.illTyped(s);
            Value matches = wide.compare(Comparison.EQ, operand(0), operand(i));
            keys.add(Constant.i32(i));
            keys.set(0, b.select(matches, keys.getLast(), keys.getFirst()));
        }
        return keys;
    }

    private List<Value> cast(Op op, LlvmType from, LlvmType to) {
        boolean signed = op == Op.SEXT || op == Op.SITOFP || op == Op.FPTOSI;
        return switch (op) {
            case TRUNC, ZEXT, SEXT -> resize(operand(0), from, to, signed);
            case PTRTOINT -> {
                Value address = b.emit(op, Type.I64, values.value(s.operand(0)));
                yield resize(List.of(address), new LlvmType.Int(64), to, false);
            }
            case INTTOPTR -> {
                Type pointer = Part.whole(to, s.offset());
                yield List.of(b.emit(op, pointer, arithmetic(from).low(operand(0), Type.I64)));
            }
            case SITOFP, UITOFP -> List.of(forFloats(from).toFloat(operand(0), real(to), signed));
            case FPTOSI, FPTOUI ->
                    forFloats(to).fromFloat(values.value(s.operand(0)), real(from), signed);
            case BITCAST -> reinterpret(from, to);
            default -> throw values.illTyped(s);
        };
    }

    private List<Value> resize(List<Value> value, LlvmType from, LlvmType to, boolean signed) {
        WideIntegers source = arithmetic(from);
        if (!WideIntegers.isWide(to)) return List.of(source.low(value, Part.whole(to, s.offset())));
        if (WideIntegers.isWide(from))
            return arithmetic(to).extend(signed ? source.signExtended(value) : value, signed);
        List<Value> limbs = source.split(b.resize(value.getFirst(), Type.I64, signed));
        return arithmetic(to).extend(limbs, signed);
    }

    private Type real(LlvmType type) {
        if (type instanceof LlvmType.Real) return Part.whole(type, s.offset());
        throw values.illTyped(s);
    }

    private WideIntegers forFloats(LlvmType type) {
        if (8 * type.size() > MAX_FLOAT_BITS)
            throw new Unsupported(s.offset(), "a conversion between a float and " + type);
        return arithmetic(type);
    }

    private List<Value> reinterpret(LlvmType from, LlvmType to) {
        if (from.equals(to)) return operand(0);
        boolean splits = WideIntegers.isWide(to);
        Type vector = Part.whole(splits ? from : to, s.offset());
        int bits = vector.bits() * vector.lanes();
        if (!(splits ? to : from).equals(new LlvmType.Int(bits))) throw values.illTyped(s);
        if (bits % Integer.SIZE != 0 || bits > WideIntegers.MAX_BITS)
            throw new Unsupported(s.offset(), "a bitcast of i" + bits);
        if (!splits) return List.of(b.cast(Op.BITCAST, b.vector(operand(0)), vector));
        Type asLimbs = Type.I32.withLanes(bits / Integer.SIZE);
        Value words = b.cast(Op.BITCAST, values.value(s.operand(0)), asLimbs);
        var limbs = new ArrayList<Value>();
        for (int i = 0; i < words.type().lanes(); i++) limbs.add(b.extract(words, i));
        return limbs;
    }
}
