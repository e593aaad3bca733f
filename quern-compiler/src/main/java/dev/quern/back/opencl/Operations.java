package dev.quern.back.opencl;

import static org.lwjgl.util.spvc.Spv.*;

import dev.quern.abi.AddressSpace;
import dev.quern.back.spirv.Section;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.TargetException;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.spirv.Opcodes;

import java.util.Locale;

/**
 * Translates the instructions that neither branch nor call. Each method returns the result's id.
 */
final class Operations {
    /** These have the values of SPIR-V's {@code FPFastMathMode} bits. */
    private static final int MATH_FLAGS = Flags.FINITE | Flags.NO_SIGNED_ZEROS | Flags.RECIPROCAL;

    private final Code code;
    private final Type sizeType;
    private final MemoryOperations memory;

    Operations(Code code, Type sizeType) {
        this.code = code;
        this.sizeType = sizeType;
        memory = new MemoryOperations(code);
    }

    int write(Inst inst) {
        return switch (inst.op().kind()) {
            case ARITHMETIC -> arithmetic(inst);
            case COMPARE -> compare(inst);
            case CAST -> cast(inst);
            case PURE -> pure(inst);
            case WORK_ITEM -> workItem(inst);
            default -> memory.write(inst);
        };
    }

    static TargetException unsupported(Inst inst) {
        return new TargetException(
                inst, "the opencl target has no instruction for '" + inst.op().text() + "'");
    }

    private int plain(int opcode, Inst inst) {
        return code.emit(opcode, inst.type(), code.ids(inst.operands()));
    }

    private int arithmetic(Inst inst) {
        int opcode = Opcodes.of(inst);
        return switch (inst.op()) {
            case SREM -> plain(SpvOpSRem, inst);
            case FADD, FSUB, FMUL, FDIV -> real(opcode, inst);
            case FSHL ->
                    code.std("rotate", inst.type(), code.ids(inst.operand(0), inst.operand(2)));
            default ->
                    opcode >= 0
                            ? plain(opcode, inst)
                            : code.std(stdName(inst), inst.type(), code.ids(inst.operands()));
        };
    }

    private int real(int opcode, Inst inst) {
        int id = plain(opcode, inst);
        int mode = inst.flags() & MATH_FLAGS;
        if (inst.has(Flags.FAST)) mode |= SpvFPFastMathModeFastMask;
        if (mode != 0) code.out.decorate(id, SpvDecorationFPFastMathMode, mode);
        return id;
    }

    private static String stdName(Inst inst) {
        return switch (inst.op()) {
            case SMIN -> "s_min";
            case SMAX -> "s_max";
            case UMIN -> "u_min";
            case UMAX -> "u_max";
            case SADD_SAT -> "s_add_sat";
            case UADD_SAT -> "u_add_sat";
            case SSUB_SAT -> "s_sub_sat";
            case USUB_SAT -> "u_sub_sat";
            case ABS -> "s_abs";
            case CTLZ -> "clz";
            case CTTZ -> "ctz";
            case CTPOP -> "popcount";
            case FMULADD -> "mad";
            case FTRUNC -> "trunc";
            case FMA, SQRT, FABS, COPYSIGN, FLOOR, CEIL, RINT, FMIN, FMAX ->
                    inst.op().name().toLowerCase(Locale.ROOT);
            default -> throw unsupported(inst);
        };
    }

    private int compare(Inst inst) {
        int opcode = Opcodes.of(inst.comparison());
        return code.emit(opcode, inst.type(), number(inst.operand(0)), number(inst.operand(1)));
    }

    private int number(Value value) {
        int id = code.id(value);
        return value.type().isPointer() ? code.emit(SpvOpConvertPtrToU, sizeType, id) : id;
    }

    private int cast(Inst inst) {
        Value from = inst.operand(0);
        if (from.type().equals(inst.type())) return code.id(from);
        return switch (inst.op()) {
            case TRUNC, ZEXT -> plain(SpvOpUConvert, inst);

            case PTRTOINT -> plain(SpvOpConvertPtrToU, inst);
            case INTTOPTR -> plain(SpvOpConvertUToPtr, inst);
            case ADDRSPACECAST -> changeSpace(inst);
            case BITCAST -> plain(SpvOpBitcast, inst);
            default -> plain(Opcodes.of(inst), inst);
        };
    }

    private int changeSpace(Inst inst) {
        AddressSpace from = ((Type.Pointer) inst.operand(0).type()).space();
        AddressSpace to = ((Type.Pointer) inst.type()).space();
        if (to.encloses(from)) return plain(SpvOpPtrCastToGeneric, inst);
        if (from.encloses(to)) return plain(SpvOpGenericCastToPtr, inst);
        return code.emit(SpvOpConvertUToPtr, inst.type(), number(inst.operand(0)));
    }

    private int pure(Inst inst) {
        return switch (inst.op()) {
            case SELECT -> select(inst);
            case PTRADD -> plain(SpvOpPtrAccessChain, inst);
            case EXTRACT, INSERT -> onLane(inst);
            case SHUFFLE -> shuffle(inst);
            case MAKE_SAMPLER -> ImageCalls.literalSampler(code, inst);
            default -> throw unsupported(inst);
        };
    }

    private int select(Inst inst) {
        int condition = code.widened(inst.operand(0), inst.type().lanes());
        int then = code.id(inst.operand(1));
        int otherwise = code.id(inst.operand(2));
        if (!(inst.type() instanceof Type.Handle || inst.type() instanceof Type.Pipe)) {
            return code.emit(SpvOpSelect, inst.type(), condition, then, otherwise);
        }
        // Only a phi can choose between events or reservations.
        int before = code.label();
        int taken = code.onlyIf(condition, () -> {});
        return code.emit(SpvOpPhi, inst.type(), then, taken, otherwise, before);
    }

    private int onLane(Inst inst) {
        boolean extracts = inst.is(Op.EXTRACT);
        Value vector = inst.operand(0);
        if (!(inst.operand(extracts ? 1 : 2) instanceof Constant.Scalar index)) {
            return plain(extracts ? SpvOpVectorExtractDynamic : SpvOpVectorInsertDynamic, inst);
        }
        int lane = (int) Long.remainderUnsigned(index.bits(), vector.type().lanes());
        if (extracts) return code.emit(SpvOpCompositeExtract, inst.type(), code.id(vector), lane);
        int element = code.id(inst.operand(1));
        return code.emit(SpvOpCompositeInsert, inst.type(), element, code.id(vector), lane);
    }

    private int shuffle(Inst inst) {
        var lanes = new int[inst.type().lanes()];
        for (int i = 0; i < lanes.length; i++) {
            Constant lane = ((Constant) inst.operand(2)).lane(i);
            lanes[i] = lane instanceof Constant.Scalar pick ? (int) pick.bits() : -1;
        }
        int[] sources = code.ids(inst.operand(0), inst.operand(1));
        return code.emit(SpvOpVectorShuffle, inst.type(), Section.concat(sources, lanes));
    }

    private int workItem(Inst inst) {
        int builtIn =
                switch (inst.op()) {
                    case GLOBAL_ID -> SpvBuiltInGlobalInvocationId;
                    case LOCAL_ID -> SpvBuiltInLocalInvocationId;
                    case GROUP_ID -> SpvBuiltInWorkgroupId;
                    case GLOBAL_SIZE -> SpvBuiltInGlobalSize;
                    case LOCAL_SIZE -> SpvBuiltInWorkgroupSize;
                    case ENQUEUED_LOCAL_SIZE -> SpvBuiltInEnqueuedWorkgroupSize;
                    case NUM_GROUPS -> SpvBuiltInNumWorkgroups;
                    case GLOBAL_OFFSET -> SpvBuiltInGlobalOffset;
                    case WORK_DIM -> SpvBuiltInWorkDim;
                    case SUB_GROUP_ID -> SpvBuiltInSubgroupId;
                    case SUB_GROUP_LOCAL_ID -> SpvBuiltInSubgroupLocalInvocationId;
                    case MAX_SUB_GROUP_SIZE -> SpvBuiltInSubgroupMaxSize;
                    default -> throw unsupported(inst);
                };
        if (inst.operandCount() == 0) return code.builtIn(builtIn, inst.type());
        int all = code.builtIn(builtIn, inst.type().withLanes(3));
        int axis = (int) ((Constant.Scalar) inst.operand(0)).bits();
        return code.emit(SpvOpCompositeExtract, inst.type(), all, axis);
    }
}
