package dev.quern.ir.verify;

import dev.quern.abi.AddressSpace;
import dev.quern.ir.AtomicOp;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.HashSet;
import java.util.StringJoiner;

/** What each operation takes and gives. */
final class TypeRules {
    static final String BAD_ALIGNMENT = "has an alignment that is not a power of two";

    private final Inst inst;
    private final Type result;
    private final Function fn;

    private TypeRules(Inst inst) {
        this.inst = inst;
        result = inst.type();
        fn = inst.parent().function();
    }

    /** What is wrong with an instruction's operands, result or details; null if nothing is. */
    static @Nullable String check(Inst inst) {
        int count = operandCount(inst);
        if (inst.operandCount() != count) {
            return "has " + inst.operandCount() + " operands, not " + count;
        }
        if (inst.blockCount() != blockCount(inst)) return "names the wrong number of blocks";
        if (isAligned(inst.op()) && Integer.bitCount(inst.alignment()) != 1) return BAD_ALIGNMENT;
        if (inst.op() == Op.SWITCH && repeatsCase(inst)) return "has two cases of one value";
        if (new TypeRules(inst).holds()) return null;
        var operands = new StringJoiner(", ", "(", ")");
        for (Value operand : inst.operands()) {
            operands.add((operand instanceof Constant ? "constant " : "") + operand.type());
        }
        String callee = inst.op() == Op.CALL ? " for " + inst.callee() : "";
        return "cannot take " + operands + " and give " + inst.type() + callee;
    }

    private static int operandCount(Inst inst) {
        return switch (inst.op()) {
            case WORK_DIM, SUB_GROUP_ID, SUB_GROUP_LOCAL_ID, MAX_SUB_GROUP_SIZE -> 0;
            case ALLOCA, FENCE, SUB_GROUP_BARRIER, JUMP, UNREACHABLE -> 0;
            case ABS, CTLZ, CTTZ, CTPOP, FNEG, SQRT, FABS, FLOOR, CEIL, FTRUNC, RINT -> 1;
            case ADDRESS_SPACE, MAKE_SAMPLER, SAMPLER_BITS, IMAGE_DATA -> 1;
            case LOAD, BARRIER, SUB_GROUP_BALLOT, BRANCH -> 1;
            case FSHL, FMA, FMULADD, SELECT, INSERT, SHUFFLE, MEMCPY, MEMSET, CMPXCHG -> 3;
            case MASKED_LOAD, GATHER, MASKED_STORE, SCATTER -> 3;
            case PHI -> inst.operandCount();
            case SWITCH -> Math.max(1, inst.operandCount());
            case RET -> inst.parent().function().returnType().isVoid() ? 0 : 1;
            case CALL ->
                    inst.callee().has(Function.Trait.VARIADIC)
                            ? Math.max(inst.operandCount(), inst.callee().params().size())
                            : inst.callee().params().size();
            default -> {
                Op.Kind kind = inst.op().kind();
                yield kind == Op.Kind.CAST || kind == Op.Kind.WORK_ITEM ? 1 : 2;
            }
        };
    }

    private static int blockCount(Inst inst) {
        return switch (inst.op()) {
            case JUMP -> 1;
            case BRANCH -> 2;
            case PHI, SWITCH -> inst.operandCount();
            default -> 0;
        };
    }

    private static boolean isAligned(Op op) {
        return switch (op) {
            case ALLOCA, STORE, MEMCPY, MEMSET, ATOMIC_RMW, MASKED_STORE, SCATTER -> true;
            default -> op.kind() == Op.Kind.READ;
        };
    }

    private static boolean repeatsCase(Inst inst) {
        var cases = new HashSet<Long>();
        for (int i = 1; i < inst.operandCount(); i++) {
            if (inst.operand(i) instanceof Constant.Scalar c && !cases.add(c.bits())) return true;
        }
        return false;
    }

    private Type type(int index) {
        return inst.operand(index).type();
    }

    private boolean is(int index, Type type) {
        return type(index).equals(type);
    }

    private boolean isPointer(int index) {
        return type(index) instanceof Type.Pointer;
    }

    private boolean isConstant(int index, Type type) {
        return inst.operand(index) instanceof Constant.Scalar && is(index, type);
    }

    private boolean allAre(Type type) {
        for (int i = 0; i < inst.operandCount(); i++) {
            if (!is(i, type)) return false;
        }
        return true;
    }

    private boolean holds() {
        return switch (inst.op().kind()) {
            case ARITHMETIC ->
                    allAre(result)
                            && (inst.op().compareTo(Op.FNEG) >= 0
                                    ? result.isFloat()
                                    : result.isInteger());
            case COMPARE -> comparisonHolds();
            case CAST -> castHolds(type(0));
            case PURE -> pureHolds();
            case WORK_ITEM -> workItemHolds();
            case PINNED ->
                    inst.op() == Op.PHI
                            ? !result.isVoid() && allAre(result)
                            : result.equals(Type.pointer(AddressSpace.PRIVATE)) && inst.size() >= 0;
            case READ, EFFECT -> memoryHolds();
            case CONVERGENT -> convergentHolds();
            case TERMINATOR -> result.isVoid() && terminatorHolds();
        };
    }

    private boolean comparisonHolds() {
        boolean floats = inst.op() == Op.FCMP;
        return is(1, type(0))
                && result.equals(type(0).withElement(Type.I1))
                && inst.comparison().isFloat() == floats
                && (floats ? type(0).isFloat() : type(0).isInteger() || type(0).isPointer());
    }

    private boolean castHolds(Type from) {
        if (inst.op() == Op.BITCAST) {
            return from.bits() > 0 && from.bits() * from.lanes() == result.bits() * result.lanes();
        }
        if (from.lanes() != result.lanes() || from.isVector() != result.isVector()) return false;
        return switch (inst.op()) {
            case TRUNC -> from.isInteger() && result.isInteger() && from.bits() > result.bits();
            case ZEXT, SEXT ->
                    from.isInteger() && result.isInteger() && from.bits() < result.bits();
            case FPTRUNC -> from.isFloat() && result.isFloat() && from.bits() > result.bits();
            case FPEXT -> from.isFloat() && result.isFloat() && from.bits() < result.bits();
            case FPTOSI, FPTOUI -> from.isFloat() && result.isInteger();
            case SITOFP, UITOFP -> from.isInteger() && result.isFloat();
            case PTRTOINT -> from.isPointer() && result.isInteger();
            case INTTOPTR -> from.isInteger() && result.isPointer();
            default -> from.isPointer() && result.isPointer() && !from.equals(result);
        };
    }

    private boolean pureHolds() {
        return switch (inst.op()) {
            case SELECT ->
                    is(1, result)
                            && is(2, result)
                            && (is(0, Type.I1) || is(0, result.withElement(Type.I1)));
            case PTRADD -> offsetHolds();
            case EXTRACT ->
                    type(0).isVector() && result.equals(type(0).element()) && is(1, Type.I32);
            case INSERT ->
                    result.isVector()
                            && is(0, result)
                            && is(1, result.element())
                            && is(2, Type.I32);
            case SHUFFLE -> shuffleHolds();
            case ADDRESS_SPACE ->
                    is(0, Type.pointer(AddressSpace.GENERIC)) && result.equals(Type.I32);
            case MAKE_SAMPLER -> is(0, Type.I32) && result.equals(Type.Handle.SAMPLER);
            case SAMPLER_BITS -> is(0, Type.Handle.SAMPLER) && result.equals(Type.I32);
            case IMAGE_DATA ->
                    type(0) instanceof Type.Image
                            && result.equals(Type.pointer(AddressSpace.GLOBAL));
            default ->
                    type(0) instanceof Type.Image
                            && isConstant(1, Type.I32)
                            && result.equals(Type.I32);
        };
    }

    /** A vector of offsets may be narrower than a pointer, which makes for cheaper gathers. */
    private boolean offsetHolds() {
        Type offset = type(1);
        return result.isPointer()
                && (is(0, result) || (is(0, result.element()) && offset.isVector()))
                && (offset.isVector()
                        ? offset.lanes() == result.lanes()
                                && offset.isInteger()
                                && (offset.bits() == 32 || offset.bits() == 64)
                        : offset.equals(fn.module().sizeType()));
    }

    private boolean shuffleHolds() {
        if (!type(0).isVector() || !is(1, type(0)) || !result.isVector()) return false;
        if (!result.element().equals(type(0).element())) return false;
        if (!(inst.operand(2) instanceof Constant mask) || !is(2, result.withElement(Type.I32))) {
            return false;
        }
        for (int i = 0; i < result.lanes(); i++) {
            if (mask.lane(i) instanceof Constant.Scalar lane
                    && lane.bits() >= 2L * type(0).lanes()) {
                return false;
            }
        }
        return true;
    }

    private boolean workItemHolds() {
        if (inst.operandCount() == 0) return result.equals(Type.I32);
        return isConstant(0, Type.I32)
                && ((Constant.Scalar) inst.operand(0)).bits() < 3
                && result.equals(fn.module().sizeType());
    }

    private boolean memoryHolds() {
        Type size = fn.module().sizeType();
        return switch (inst.op()) {
            case LOAD -> isPointer(0) && !result.isVoid();
            case STORE -> isPointer(0) && !type(1).isVoid() && result.isVoid();
            case MEMCPY -> isPointer(0) && isPointer(1) && isConstant(2, size) && result.isVoid();
            case MEMSET -> isPointer(0) && is(1, Type.I8) && isConstant(2, size) && result.isVoid();
            case ATOMIC_RMW -> isPointer(0) && is(1, result) && atomicHolds(inst.atomicOp());
            case CMPXCHG ->
                    isPointer(0) && result instanceof Type.Int && is(1, result) && is(2, result);
            case MASKED_LOAD, GATHER -> is(2, result) && maskedHolds(result, 1);
            case MASKED_STORE, SCATTER -> result.isVoid() && maskedHolds(type(1), 2);
            case CALL -> callHolds(inst.callee());
            default -> result.isVoid();
        };
    }

    private boolean atomicHolds(AtomicOp op) {
        if (op == AtomicOp.XCHG) return !result.isVector() && !result.isVoid();
        return op.compareTo(AtomicOp.FADD) >= 0
                ? result instanceof Type.Real
                : result instanceof Type.Int;
    }

    private boolean maskedHolds(Type data, int mask) {
        boolean perLane = inst.op() == Op.GATHER || inst.op() == Op.SCATTER;
        return data.isVector()
                && is(mask, data.withElement(Type.I1))
                && type(0).isPointer()
                && type(0).lanes() == (perLane ? data.lanes() : 1);
    }

    private boolean callHolds(Function callee) {
        for (int i = 0; i < callee.params().size(); i++) {
            if (!is(i, callee.param(i).type())) return false;
        }
        return result.equals(callee.returnType());
    }

    private boolean convergentHolds() {
        return switch (inst.op()) {
            case BARRIER -> is(0, Type.I32) && result.isVoid();
            case SUB_GROUP_SHUFFLE -> is(0, result) && !result.isVector() && is(1, Type.I32);
            case SUB_GROUP_BALLOT -> is(0, Type.I1) && result.equals(Type.I32);
            default -> result.isVoid();
        };
    }

    private boolean terminatorHolds() {
        if (inst.op() == Op.BRANCH) return is(0, Type.I1);
        if (inst.op() != Op.SWITCH) return allAre(fn.returnType());
        for (int i = 1; i < inst.operandCount(); i++) {
            if (!isConstant(i, type(0))) return false;
        }
        return type(0) instanceof Type.Int;
    }
}
