package dev.quern.front.spirv;

import static org.lwjgl.util.spvc.Spv.*;

import dev.quern.ir.Comparison;
import dev.quern.ir.syntax.Operand;
import dev.quern.spirv.Opcodes;

import org.jspecify.annotations.Nullable;

import java.util.Collections;
import java.util.List;

/** Arithmetic, logic, bit operations and comparisons. */
final class Arithmetic {
    private Arithmetic() {}

    static @Nullable Operand translate(Code code) {
        int opcode = code.in.opcode();
        String keyword = keyword(opcode);
        if (keyword != null) return exact(code).flagged(keyword, code.number(3), code.number(4));
        Comparison relation = relation(opcode);
        if (relation != null) return code.compare(relation, code.value(3), code.value(4));
        return switch (opcode) {
            case SpvOpSNegate -> code.flagged("sub", code.zero(code.type()), code.number(3));
            case SpvOpFNegate -> code.flagged("fneg", code.number(3));
            case SpvOpNot, SpvOpLogicalNot ->
                    code.op("xor", code.number(3), code.constant(code.numberType(), -1));
            case SpvOpShiftLeftLogical -> shift(code, "shl");
            case SpvOpShiftRightLogical -> shift(code, "lshr");
            case SpvOpShiftRightArithmetic -> shift(code, "ashr");
            case SpvOpSMod -> signedModulo(code, code.number(3), code.number(4));
            case SpvOpFMod -> floatModulo(code, code.number(3), code.number(4));
            case SpvOpVectorTimesScalar -> {
                Operand vector = code.number(3);
                List<Operand> lanes =
                        Collections.nCopies(Types.lanes(vector.type()), code.number(4));
                yield exact(code).flagged("fmul", vector, code.compose(vector.type(), lanes));
            }
            case SpvOpDot ->
                    Types.isFloat(code.type()) && Types.lanes(code.number(3).type()) <= 4
                            ? code.builtin("dot", code.value(3), code.value(4))
                            : reduce(
                                    code,
                                    "fadd",
                                    code.flagged("fmul", code.number(3), code.number(4)));
            case SpvOpSDot, SpvOpSDotAccSat -> integerDot(code, true, true);
            case SpvOpUDot, SpvOpUDotAccSat -> integerDot(code, false, false);
            case SpvOpSUDot, SpvOpSUDotAccSat -> integerDot(code, true, false);
            case SpvOpIAddCarry -> withCarry(code, "add", Comparison.ULT);
            case SpvOpISubBorrow -> withCarry(code, "sub", Comparison.UGT);
            case SpvOpUMulExtended, SpvOpSMulExtended -> {
                Operand low = code.op("mul", code.number(3), code.number(4));
                Operand high =
                        code.builtin("mul_hi", opcode == SpvOpSMulExtended, code.values(3, 5));
                yield code.compose(code.type(), List.of(low, high));
            }
            case SpvOpAny -> reduce(code, "or", truths(code, code.number(3)));
            case SpvOpAll -> reduce(code, "and", truths(code, code.number(3)));
            case SpvOpIsNan -> code.compare(Comparison.FUNO, code.value(3), code.value(3));
            case SpvOpIsInf -> test(code, "isinf");
            case SpvOpIsFinite -> test(code, "isfinite");
            case SpvOpIsNormal -> test(code, "isnormal");
            case SpvOpSignBitSet -> test(code, "signbit");
            case SpvOpSelect -> code.select(code.number(3), code.value(4), code.value(5));
            case SpvOpBitCount -> {
                Operand value = code.number(3);
                yield code.resize(
                        code.intrinsic("llvm.ctpop", value.type(), 0, value),
                        code.numberType(),
                        false);
            }
            case SpvOpBitReverse ->
                    code.intrinsic("llvm.bitreverse", code.type(), 0, code.number(3));
            case SpvOpBitFieldInsert ->
                    code.builtin(
                            "bitfield_insert",
                            code.value(3),
                            code.value(4),
                            count(code, 5),
                            count(code, 6));
            case SpvOpBitFieldSExtract ->
                    code.builtin(
                            "bitfield_extract_signed",
                            code.value(3),
                            count(code, 4),
                            count(code, 5));
            case SpvOpBitFieldUExtract ->
                    code.builtin(
                            "bitfield_extract_unsigned",
                            code.value(3),
                            count(code, 4),
                            count(code, 5));
            case SpvOpExpectKHR, SpvOpArithmeticFenceEXT -> code.value(3);
            default -> null;
        };
    }

    private static @Nullable String keyword(int opcode) {
        return switch (opcode) {
            case SpvOpIAdd -> "add";
            case SpvOpISub -> "sub";
            case SpvOpIMul -> "mul";
            case SpvOpSDiv -> "sdiv";
            case SpvOpUDiv -> "udiv";
            case SpvOpSRem -> "srem";
            case SpvOpUMod -> "urem";
            case SpvOpBitwiseAnd, SpvOpLogicalAnd -> "and";
            case SpvOpBitwiseOr, SpvOpLogicalOr -> "or";
            case SpvOpBitwiseXor, SpvOpLogicalNotEqual -> "xor";
            case SpvOpFAdd -> "fadd";
            case SpvOpFSub -> "fsub";
            case SpvOpFMul -> "fmul";
            case SpvOpFDiv -> "fdiv";
            case SpvOpFRem -> "frem";
            default -> null;
        };
    }

    private static @Nullable Comparison relation(int opcode) {
        if (opcode == SpvOpLogicalEqual || opcode == SpvOpPtrEqual) return Comparison.EQ;
        if (opcode == SpvOpPtrNotEqual) return Comparison.NE;
        if (opcode == SpvOpLessOrGreater) return Comparison.FONE;
        for (Comparison relation : Comparison.values()) {
            if (Opcodes.of(relation) == opcode) return relation;
        }
        return null;
    }

    /** Refuses arithmetic that is to round other than to the nearest. */
    private static Code exact(Code code) {
        if (code.decoration(SpvDecorationFPRoundingMode, SpvFPRoundingModeRTE)
                == SpvFPRoundingModeRTE) return code;
        throw code.unsupported("a rounding mode on arithmetic");
    }

    /** A count may have another width than what it shifts. */
    private static Operand shift(Code code, String keyword) {
        Operand value = code.number(3);
        return code.flagged(keyword, value, code.resize(code.number(4), value.type(), false));
    }

    private static Operand count(Code code, int position) {
        return code.resize(code.integer(position), Types.I32, false);
    }

    private static Operand test(Code code, String builtin) {
        return code.isNonZero(code.builtin(builtin, code.value(3)));
    }

    /** The remainder that has the sign of the divisor. */
    private static Operand signedModulo(Code code, Operand x, Operand y) {
        Operand rest = code.op("srem", x, y);
        Operand differs =
                code.compare(Comparison.SLT, code.op("xor", rest, y), code.zero(x.type()));
        return code.select(
                code.op("and", differs, code.isNonZero(rest)), code.op("add", rest, y), rest);
    }

    private static Operand floatModulo(Code code, Operand x, Operand y) {
        Operand rest = code.op("frem", x, y);
        Operand signed = code.intrinsic("llvm.copysign", x.type(), 0, rest, y);
        return code.select(
                code.compare(Comparison.FONE, rest, signed), code.op("fadd", rest, y), signed);
    }

    /** LLVM's back end passes on the integers of OpenCL C's any and all, whose top bits count. */
    private static Operand truths(Code code, Operand value) {
        return Types.bits(value.type()) == 1
                ? value
                : code.compare(Comparison.SLT, value, code.zero(value.type()));
    }

    private static Operand reduce(Code code, String keyword, Operand vector) {
        List<Operand> lanes = code.lanes(vector);
        Operand total = lanes.getFirst();
        for (Operand lane : lanes.subList(1, lanes.size())) total = code.op(keyword, total, lane);
        return total;
    }

    /** The result, and 1 where it has wrapped round past the first operand. */
    private static Operand withCarry(Code code, String keyword, Comparison wraps) {
        Operand x = code.number(3);
        Operand result = code.op(keyword, x, code.number(4));
        return code.compose(
                code.type(),
                List.of(result, code.resize(code.compare(wraps, result, x), x.type(), false)));
    }

    private static Operand integerDot(Code code, boolean isFirstSigned, boolean isSecondSigned) {
        Operand products =
                code.op("mul", factor(code, 3, isFirstSigned), factor(code, 4, isSecondSigned));
        Operand sum = reduce(code, "add", products);
        if (code.in.opcode() < SpvOpSDotAccSat) return sum;
        return code.intrinsic(
                isFirstSigned ? "llvm.sadd.sat" : "llvm.uadd.sat",
                sum.type(),
                0,
                sum,
                code.integer(5));
    }

    /** A scalar holds four bytes. */
    private static Operand factor(Code code, int position, boolean isSigned) {
        Operand value = code.number(position);
        if (Types.lanes(value.type()) == 1)
            value = code.cast("bitcast", value, Types.withLanes(Types.I8, 4));
        return code.resize(value, code.numberType(), isSigned);
    }
}
