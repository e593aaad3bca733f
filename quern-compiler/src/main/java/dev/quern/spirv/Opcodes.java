package dev.quern.spirv;

import static org.lwjgl.util.spvc.Spv.*;

import dev.quern.abi.ChannelOrder;
import dev.quern.abi.ChannelType;
import dev.quern.abi.ImageShape;
import dev.quern.ir.AtomicOp;
import dev.quern.ir.Comparison;
import dev.quern.ir.Inst;

import java.util.List;

/** SPIR-V's numbers for operations and constants that every environment spells alike. */
public final class Opcodes {
    /** The suffixes of rounding modes, in the order of SPIR-V's numbers for them. */
    public static final List<String> ROUNDINGS = List.of("_rte", "_rtz", "_rtp", "_rtn");

    // SPIR-V numbers channel orders and types from 0, in the order of OpenCL's constants.
    public static final int FIRST_CHANNEL_ORDER = ChannelOrder.R.code();
    public static final int FIRST_CHANNEL_TYPE = ChannelType.SNORM_INT8.code();

    /** SPIR-V's bits for local and global memory are OpenCL's fence flags, moved up this far. */
    public static final int FENCE_FLAG_SHIFT = 8;

    private Opcodes() {}

    /** An image type's {@code Dim}. */
    public static int dimension(ImageShape shape) {
        return shape == ImageShape.IMAGE1D_BUFFER ? SpvDimBuffer : shape.dimensions() - 1;
    }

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
