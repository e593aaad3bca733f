package dev.quern.back.spirv;

import static org.lwjgl.util.spvc.Spv.SpvOpAtomicAnd;
import static org.lwjgl.util.spvc.Spv.SpvOpAtomicExchange;
import static org.lwjgl.util.spvc.Spv.SpvOpAtomicFAddEXT;
import static org.lwjgl.util.spvc.Spv.SpvOpAtomicFMaxEXT;
import static org.lwjgl.util.spvc.Spv.SpvOpAtomicFMinEXT;
import static org.lwjgl.util.spvc.Spv.SpvOpAtomicIAdd;
import static org.lwjgl.util.spvc.Spv.SpvOpAtomicISub;
import static org.lwjgl.util.spvc.Spv.SpvOpAtomicOr;
import static org.lwjgl.util.spvc.Spv.SpvOpAtomicSMax;
import static org.lwjgl.util.spvc.Spv.SpvOpAtomicSMin;
import static org.lwjgl.util.spvc.Spv.SpvOpAtomicUMax;
import static org.lwjgl.util.spvc.Spv.SpvOpAtomicUMin;
import static org.lwjgl.util.spvc.Spv.SpvOpAtomicXor;
import static org.lwjgl.util.spvc.Spv.SpvOpBitwiseAnd;
import static org.lwjgl.util.spvc.Spv.SpvOpBitwiseOr;
import static org.lwjgl.util.spvc.Spv.SpvOpBitwiseXor;
import static org.lwjgl.util.spvc.Spv.SpvOpConvertFToS;
import static org.lwjgl.util.spvc.Spv.SpvOpConvertFToU;
import static org.lwjgl.util.spvc.Spv.SpvOpConvertSToF;
import static org.lwjgl.util.spvc.Spv.SpvOpConvertUToF;
import static org.lwjgl.util.spvc.Spv.SpvOpFAdd;
import static org.lwjgl.util.spvc.Spv.SpvOpFConvert;
import static org.lwjgl.util.spvc.Spv.SpvOpFDiv;
import static org.lwjgl.util.spvc.Spv.SpvOpFMul;
import static org.lwjgl.util.spvc.Spv.SpvOpFNegate;
import static org.lwjgl.util.spvc.Spv.SpvOpFOrdEqual;
import static org.lwjgl.util.spvc.Spv.SpvOpFOrdGreaterThan;
import static org.lwjgl.util.spvc.Spv.SpvOpFOrdGreaterThanEqual;
import static org.lwjgl.util.spvc.Spv.SpvOpFOrdLessThan;
import static org.lwjgl.util.spvc.Spv.SpvOpFOrdLessThanEqual;
import static org.lwjgl.util.spvc.Spv.SpvOpFOrdNotEqual;
import static org.lwjgl.util.spvc.Spv.SpvOpFSub;
import static org.lwjgl.util.spvc.Spv.SpvOpFUnordEqual;
import static org.lwjgl.util.spvc.Spv.SpvOpFUnordGreaterThan;
import static org.lwjgl.util.spvc.Spv.SpvOpFUnordGreaterThanEqual;
import static org.lwjgl.util.spvc.Spv.SpvOpFUnordLessThan;
import static org.lwjgl.util.spvc.Spv.SpvOpFUnordLessThanEqual;
import static org.lwjgl.util.spvc.Spv.SpvOpFUnordNotEqual;
import static org.lwjgl.util.spvc.Spv.SpvOpIAdd;
import static org.lwjgl.util.spvc.Spv.SpvOpIEqual;
import static org.lwjgl.util.spvc.Spv.SpvOpIMul;
import static org.lwjgl.util.spvc.Spv.SpvOpINotEqual;
import static org.lwjgl.util.spvc.Spv.SpvOpISub;
import static org.lwjgl.util.spvc.Spv.SpvOpLogicalAnd;
import static org.lwjgl.util.spvc.Spv.SpvOpLogicalNotEqual;
import static org.lwjgl.util.spvc.Spv.SpvOpLogicalOr;
import static org.lwjgl.util.spvc.Spv.SpvOpOrdered;
import static org.lwjgl.util.spvc.Spv.SpvOpSConvert;
import static org.lwjgl.util.spvc.Spv.SpvOpSDiv;
import static org.lwjgl.util.spvc.Spv.SpvOpSGreaterThan;
import static org.lwjgl.util.spvc.Spv.SpvOpSGreaterThanEqual;
import static org.lwjgl.util.spvc.Spv.SpvOpSLessThan;
import static org.lwjgl.util.spvc.Spv.SpvOpSLessThanEqual;
import static org.lwjgl.util.spvc.Spv.SpvOpShiftLeftLogical;
import static org.lwjgl.util.spvc.Spv.SpvOpShiftRightArithmetic;
import static org.lwjgl.util.spvc.Spv.SpvOpShiftRightLogical;
import static org.lwjgl.util.spvc.Spv.SpvOpUDiv;
import static org.lwjgl.util.spvc.Spv.SpvOpUGreaterThan;
import static org.lwjgl.util.spvc.Spv.SpvOpUGreaterThanEqual;
import static org.lwjgl.util.spvc.Spv.SpvOpULessThan;
import static org.lwjgl.util.spvc.Spv.SpvOpULessThanEqual;
import static org.lwjgl.util.spvc.Spv.SpvOpUMod;
import static org.lwjgl.util.spvc.Spv.SpvOpUnordered;

import dev.quern.ir.AtomicOp;
import dev.quern.ir.Comparison;
import dev.quern.ir.Inst;

/** The instructions for IR operations that every environment spells alike. */
public final class Opcodes {
    private Opcodes() {}

    /** The core instruction for arithmetic or a cast, or -1 if there is none. */
    public static int of(Inst inst) {
        boolean isLogical = inst.type().bits() == 1;
        return switch (inst.op()) {
            case ADD -> SpvOpIAdd;
            case SUB -> SpvOpISub;
            case MUL -> SpvOpIMul;
            case SDIV -> SpvOpSDiv;
            case UDIV -> SpvOpUDiv;
            case UREM -> SpvOpUMod;
            case SHL -> SpvOpShiftLeftLogical;
            case LSHR -> SpvOpShiftRightLogical;
            case ASHR -> SpvOpShiftRightArithmetic;
            case AND -> isLogical ? SpvOpLogicalAnd : SpvOpBitwiseAnd;
            case OR -> isLogical ? SpvOpLogicalOr : SpvOpBitwiseOr;
            case XOR -> isLogical ? SpvOpLogicalNotEqual : SpvOpBitwiseXor;
            case FNEG -> SpvOpFNegate;
            case FADD -> SpvOpFAdd;
            case FSUB -> SpvOpFSub;
            case FMUL -> SpvOpFMul;
            case FDIV -> SpvOpFDiv;
            case SEXT -> SpvOpSConvert;
            case FPTRUNC, FPEXT -> SpvOpFConvert;
            case FPTOSI -> SpvOpConvertFToS;
            case FPTOUI -> SpvOpConvertFToU;
            case SITOFP -> SpvOpConvertSToF;
            case UITOFP -> SpvOpConvertUToF;
            default -> -1;
        };
    }

    /** For numbers. OpOrdered and OpUnordered need the Kernel capability. */
    public static int of(Comparison comparison) {
        return switch (comparison) {
            case EQ -> SpvOpIEqual;
            case NE -> SpvOpINotEqual;
            case SLT -> SpvOpSLessThan;
            case SLE -> SpvOpSLessThanEqual;
            case SGT -> SpvOpSGreaterThan;
            case SGE -> SpvOpSGreaterThanEqual;
            case ULT -> SpvOpULessThan;
            case ULE -> SpvOpULessThanEqual;
            case UGT -> SpvOpUGreaterThan;
            case UGE -> SpvOpUGreaterThanEqual;
            case FOEQ -> SpvOpFOrdEqual;
            case FONE -> SpvOpFOrdNotEqual;
            case FOLT -> SpvOpFOrdLessThan;
            case FOLE -> SpvOpFOrdLessThanEqual;
            case FOGT -> SpvOpFOrdGreaterThan;
            case FOGE -> SpvOpFOrdGreaterThanEqual;
            case FORD -> SpvOpOrdered;
            case FUEQ -> SpvOpFUnordEqual;
            case FUNE -> SpvOpFUnordNotEqual;
            case FULT -> SpvOpFUnordLessThan;
            case FULE -> SpvOpFUnordLessThanEqual;
            case FUGT -> SpvOpFUnordGreaterThan;
            case FUGE -> SpvOpFUnordGreaterThanEqual;
            case FUNO -> SpvOpUnordered;
        };
    }

    /** A float subtraction is an addition, whose operand the caller negates. */
    public static int of(AtomicOp op) {
        return switch (op) {
            case XCHG -> SpvOpAtomicExchange;
            case ADD -> SpvOpAtomicIAdd;
            case SUB -> SpvOpAtomicISub;
            case AND -> SpvOpAtomicAnd;
            case OR -> SpvOpAtomicOr;
            case XOR -> SpvOpAtomicXor;
            case MIN -> SpvOpAtomicSMin;
            case MAX -> SpvOpAtomicSMax;
            case UMIN -> SpvOpAtomicUMin;
            case UMAX -> SpvOpAtomicUMax;
            case FADD, FSUB -> SpvOpAtomicFAddEXT;
            case FMIN -> SpvOpAtomicFMinEXT;
            case FMAX -> SpvOpAtomicFMaxEXT;
        };
    }
}
