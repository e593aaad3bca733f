package dev.quern.eval;

import dev.quern.eval.Step.Kind;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Inst;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import java.util.List;

/** Decodes the instructions that are not control flow. Vector work becomes a step for each lane. */
final class OperationDecoder {
    private final RegisterCode code;
    private final Frame frame;
    private final List<Step> steps;
    private final int pointerBits;

    OperationDecoder(RegisterCode code, Frame frame, List<Step> steps, int pointerBits) {
        this.code = code;
        this.frame = frame;
        this.steps = steps;
        this.pointerBits = pointerBits;
    }

    /** Appends a blank step. */
    Step add(Kind kind, Inst source) {
        var step = new Step(kind, source);
        steps.add(step);
        return step;
    }

    void move(Inst source, int to, int from, int lanes) {
        if (to == from) return;
        for (int lane = 0; lane < lanes; lane++) {
            Step step = add(Kind.MOVE, source);
            step.to = to + lane;
            step.a = from + lane;
            step.b = step.a;
            step.c = step.a;
            step.isLaneWise = true;
        }
    }

    void decode(Inst inst) {
        switch (inst.op().kind()) {
            case ARITHMETIC -> {
                if (inst.has(Flags.SUBSCRIPT)) whole(Kind.LANE, inst, inst.type());
                else eachLane(arithmeticKind(inst), inst, inst.type());
            }
            case COMPARE -> eachLane(Kind.COMPARE, inst, inst.operand(0).type());
            case CAST -> decodeCast(inst);
            case WORK_ITEM -> whole(Kind.WORK_ITEM, inst, inst.type());
            default -> decodeOther(inst);
        }
    }

    private Kind arithmeticKind(Inst inst) {
        boolean single = inst.type().bits() == 32;
        return switch (inst.op()) {
            case ADD -> Kind.ADD;
            case SUB -> Kind.SUB;
            case MUL -> Kind.MUL;
            case AND -> Kind.AND;
            case OR -> Kind.OR;
            case XOR -> Kind.XOR;
            case SHL -> Kind.SHL;
            case LSHR -> Kind.LSHR;
            case FADD -> single ? Kind.FADD32 : Kind.ARITHMETIC;
            case FSUB -> single ? Kind.FSUB32 : Kind.ARITHMETIC;
            case FMUL -> single ? Kind.FMUL32 : Kind.ARITHMETIC;
            case FMULADD -> code.fusedFma() ? Kind.ARITHMETIC : Kind.UNFUSED_MULADD;
            default -> Kind.ARITHMETIC;
        };
    }

    private void decodeCast(Inst inst) {
        Type from = inst.operand(0).type();
        if (from.lanes() == inst.type().lanes()) eachLane(Kind.CAST, inst, from);
        else whole(Kind.REPACK, inst, from);
    }

    private void decodeOther(Inst inst) {
        switch (inst.op()) {
            case ALLOCA, FENCE -> {} // Work-items take turns, so every access is in order.
            case SELECT -> eachLane(Kind.SELECT, inst, inst.type());
            case PTRADD -> decodePointerAdd(inst);
            case ADDRESS_SPACE -> eachLane(Kind.ADDRESS_SPACE, inst, inst.type());
            case EXTRACT -> decodeExtract(inst);
            case INSERT -> decodeInsert(inst);
            case SHUFFLE -> decodeShuffle(inst);
            case MAKE_SAMPLER, SAMPLER_BITS, IMAGE_DATA -> copyFirstOperand(inst);
            case IMAGE_INFO -> whole(Kind.IMAGE_INFO, inst, inst.type());
            case LOAD -> decodeLoad(inst);
            case STORE -> decodeStore(inst);
            case MEMCPY -> whole(Kind.MEMCPY, inst, inst.type());
            case MEMSET -> whole(Kind.MEMSET, inst, inst.type());
            case ATOMIC_RMW -> access(Kind.ATOMIC_RMW, inst, inst.type());
            case CMPXCHG -> access(Kind.CMPXCHG, inst, inst.type());
            case BARRIER -> whole(Kind.BARRIER, inst, inst.type());
            case SUB_GROUP_BARRIER, SUB_GROUP_SHUFFLE, SUB_GROUP_BALLOT ->
                    whole(Kind.SUB_GROUP, inst, inst.type());
            default -> throw code.refusal("uses " + inst.op().text() + ", which is not supported");
        }
    }

    private void decodePointerAdd(Inst inst) {
        Type offset = inst.operand(1).type();
        if (inst.innerArray() == null) eachLane(Kind.PTRADD, inst, offset);
        else whole(Kind.SUBSCRIPT, inst, offset);
    }

    private void decodeLoad(Inst load) {
        if (frame.isRegisterAccess(load)) copyFirstOperand(load);
        else access(Kind.LOAD, load, load.type());
    }

    private void decodeStore(Inst store) {
        Value value = store.operand(1);
        if (frame.isRegisterAccess(store)) {
            move(store, frame.of(store.operand(0)), frame.of(value), value.type().lanes());
        } else {
            access(Kind.STORE, store, value.type());
        }
    }

    private void decodeExtract(Inst inst) {
        Value vector = inst.operand(0);
        int lane = constantLane(inst.operand(1), vector.type().lanes());
        if (lane < 0) whole(Kind.EXTRACT, inst, vector.type());
        else move(inst, frame.of(inst), frame.of(vector) + lane, 1);
    }

    private void decodeInsert(Inst inst) {
        copyFirstOperand(inst);
        int lane = constantLane(inst.operand(2), inst.type().lanes());
        if (lane < 0) whole(Kind.INSERT, inst, inst.type());
        else move(inst, frame.of(inst) + lane, frame.of(inst.operand(1)), 1);
    }

    private void decodeShuffle(Inst inst) {
        int width = inst.operand(0).type().lanes();
        for (int lane = 0; lane < inst.type().lanes(); lane++) {
            int pick =
                    Math.max(0, constantLane(((Constant) inst.operand(2)).lane(lane), 2 * width));
            int from = frame.of(inst.operand(pick / width)) + pick % width;
            move(inst, frame.of(inst) + lane, from, 1);
        }
    }

    /** The lane, if it is a constant below {@code limit}; otherwise -1. */
    private static int constantLane(Value lane, int limit) {
        return lane instanceof Constant.Scalar known && known.bits() >= 0 && known.bits() < limit
                ? (int) known.bits()
                : -1;
    }

    private void copyFirstOperand(Inst inst) {
        move(inst, frame.of(inst), frame.of(inst.operand(0)), inst.type().lanes());
    }

    private void access(Kind kind, Inst inst, Type inMemory) {
        Step step = whole(kind, inst, inMemory);
        if (inMemory.bits() == 0) step.bits = pointerBits;
    }

    private void eachLane(Kind kind, Inst inst, Type operands) {
        for (int lane = 0; lane < inst.type().lanes(); lane++) {
            step(kind, inst, operands, lane).isLaneWise = true;
        }
    }

    private Step whole(Kind kind, Inst inst, Type shape) {
        Step step = step(kind, inst, shape, 0);
        step.lanes = shape.lanes();
        return step;
    }

    private Step step(Kind kind, Inst inst, Type operands, int lane) {
        Step step = add(kind, inst);
        step.to = frame.of(inst) + lane;
        step.a = operand(inst, 0, lane);
        step.b = operand(inst, 1, lane);
        step.c = operand(inst, 2, lane);
        step.bits = width(operands);
        step.alignment = inst.alignment();
        step.mask = Arithmetic.mask(width(inst.type()));
        return step;
    }

    /** A scalar operand serves every lane. The first stands in for one that is missing. */
    private int operand(Inst inst, int index, int lane) {
        if (inst.operandCount() == 0) return 0;
        Value operand = inst.operand(index < inst.operandCount() ? index : 0);
        return frame.of(operand) + (operand.type().isVector() ? lane : 0);
    }

    /** Pointers and handles fill a register. */
    static int width(Type type) {
        return type.bits() == 0 ? Long.SIZE : type.bits();
    }
}
