package dev.quern.front.spirv;

import static org.lwjgl.util.spvc.Spv.*;

import dev.quern.builtin.type.CType;
import dev.quern.ir.Type;
import dev.quern.ir.syntax.LlvmType;
import dev.quern.ir.syntax.Operand;
import dev.quern.spirv.Opcodes;

import org.jspecify.annotations.Nullable;

import java.util.List;

/** Conversions of numbers, and casts of pointers. */
final class Conversions {
    private Conversions() {}

    static @Nullable Operand translate(Code code) {
        return switch (code.in.opcode()) {
            case SpvOpConvertFToU -> convert(code, "fptoui", true, false);
            case SpvOpConvertFToS -> convert(code, "fptosi", true, true);
            case SpvOpConvertUToF -> convert(code, "uitofp", false, true);
            case SpvOpConvertSToF -> convert(code, "sitofp", true, true);
            case SpvOpUConvert -> convert(code, narrows(code) ? "trunc" : "zext", false, false);
            case SpvOpSConvert -> convert(code, narrows(code) ? "trunc" : "sext", true, true);
            case SpvOpFConvert -> convert(code, narrows(code) ? "fptrunc" : "fpext", true, true);
            case SpvOpSatConvertSToU -> builtin(code, "_sat", true, false);
            case SpvOpSatConvertUToS -> builtin(code, "_sat", false, true);
            case SpvOpConvertPtrToU,
                    SpvOpConvertUToPtr,
                    SpvOpPtrCastToGeneric,
                    SpvOpGenericCastToPtr,
                    SpvOpBitcast ->
                    reinterpret(code, code.value(3), code.type());
            case SpvOpGenericCastToPtrExplicit ->
                    code.builtin(
                            "__to_" + code.types.space(code.in.word(4), code.in).keyword(),
                            code.value(3));
            case SpvOpGenericPtrMemSemantics ->
                    code.op(
                            "shl",
                            code.builtin("get_fence", code.value(3)),
                            code.i32(Opcodes.FENCE_FLAG_SHIFT));
            default -> null;
        };
    }

    private static boolean narrows(Code code) {
        return Types.bits(code.type()) < Types.bits(code.value(3).type());
    }

    private static Operand convert(
            Code code, String keyword, boolean fromSigned, boolean toSigned) {
        boolean saturates =
                code.isDecorated(SpvDecorationSaturatedConversion) && !Types.isFloat(code.type());
        String suffix = saturates ? "_sat" : "";
        if (code.isDecorated(SpvDecorationFPRoundingMode))
            suffix += rounding(code, code.decoration(SpvDecorationFPRoundingMode, 0));
        if (suffix.isEmpty()) return code.cast(keyword, code.number(3), code.numberType());
        return builtin(code, suffix, fromSigned, toSigned);
    }

    /** The suffix of a builtin's name for a rounding mode. */
    static String rounding(Code code, int mode) {
        if (mode < 0 || mode >= Opcodes.ROUNDINGS.size())
            throw code.in.malformed("has an unknown rounding mode");
        return Opcodes.ROUNDINGS.get(mode);
    }

    private static Operand builtin(Code code, String suffix, boolean fromSigned, boolean toSigned) {
        CType target = Types.inOpenCl(code.type(), toSigned);
        if (target == null) throw code.unsupported("saturation or rounding to " + code.type());
        return code.builtin("convert_" + target + suffix, fromSigned, List.of(code.value(3)));
    }

    private static Operand reinterpret(Code code, Operand value, LlvmType type) {
        boolean fromPointer = value.type() instanceof LlvmType.Pointer;
        boolean toPointer = type instanceof LlvmType.Pointer;
        // This is how clang writes CLK_NULL_RESERVE_ID.
        if (Type.Handle.RESERVATION.equals(code.types.handle(type))
                && !(value.term() instanceof Operand.Variable)) return code.zero(type);
        if (fromPointer == toPointer)
            return code.cast(toPointer ? "addrspacecast" : "bitcast", value, type);
        if (Types.bits(toPointer ? value.type() : type) == 0)
            throw code.unsupported("a cast from " + value.type() + " to " + type);
        if (toPointer) {
            Operand address =
                    value.type() instanceof LlvmType.Int
                            ? value
                            : code.emit("bitcast", code.types.size(), value);
            return code.emit("inttoptr", type, address);
        }
        if (type instanceof LlvmType.Int) return code.emit("ptrtoint", type, value);
        return code.emit("bitcast", type, code.emit("ptrtoint", code.types.size(), value));
    }
}
