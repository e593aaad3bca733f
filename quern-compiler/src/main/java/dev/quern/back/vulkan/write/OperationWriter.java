package dev.quern.back.vulkan.write;

import static org.lwjgl.util.spvc.Spv.SpvCapabilityFMAKHR;
import static org.lwjgl.util.spvc.Spv.SpvDecorationNoContraction;
import static org.lwjgl.util.spvc.Spv.SpvOpBitcast;
import static org.lwjgl.util.spvc.Spv.SpvOpBitwiseAnd;
import static org.lwjgl.util.spvc.Spv.SpvOpCompositeConstruct;
import static org.lwjgl.util.spvc.Spv.SpvOpCompositeExtract;
import static org.lwjgl.util.spvc.Spv.SpvOpFmaKHR;
import static org.lwjgl.util.spvc.Spv.SpvOpIEqual;
import static org.lwjgl.util.spvc.Spv.SpvOpINotEqual;
import static org.lwjgl.util.spvc.Spv.SpvOpLogicalEqual;
import static org.lwjgl.util.spvc.Spv.SpvOpLogicalNot;
import static org.lwjgl.util.spvc.Spv.SpvOpLogicalNotEqual;
import static org.lwjgl.util.spvc.Spv.SpvOpNot;
import static org.lwjgl.util.spvc.Spv.SpvOpSelect;
import static org.lwjgl.util.spvc.Spv.SpvOpUConvert;
import static org.lwjgl.util.spvc.Spv.SpvOpVectorExtractDynamic;
import static org.lwjgl.util.spvc.Spv.SpvOpVectorInsertDynamic;
import static org.lwjgl.util.spvc.Spv.SpvOpVectorShuffle;

import dev.quern.back.spirv.Section;
import dev.quern.back.vulkan.model.Glsl;
import dev.quern.back.vulkan.model.Lanes;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.options.VulkanFeature;
import dev.quern.spirv.Opcodes;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;

/** Writes the IR's pure operations. */
final class OperationWriter {
    private final Body body;
    private final Types types;
    private final boolean hasShaderFma;

    OperationWriter(Shader shader, Body body) {
        hasShaderFma = shader.has(VulkanFeature.SHADER_FMA);
        this.body = body;
        types = body.types;
    }

    void write(Inst inst) {
        switch (inst.op()) {
            case TRUNC, ZEXT, BITCAST -> resize(inst);
            case SELECT -> select(inst);
            case EXTRACT, INSERT -> moveLane(inst);
            case SHUFFLE -> shuffle(inst);
            case ICMP, FCMP -> body.define(inst, comparison(inst), body.operands(inst));
            default -> arithmetic(inst);
        }
    }

    private void arithmetic(Inst inst) {
        Glsl extended = extended(inst.op());
        boolean isNot = inst.is(Op.XOR) && Constant.matches(inst.operand(1), -1);
        if (inst.is(Op.FMA) && hasShaderFma) {
            body.out.capability(SpvCapabilityFMAKHR);
            body.out.extension("SPV_KHR_fma");
            body.define(inst, SpvOpFmaKHR, body.operands(inst));
        } else if (extended != null) {
            body.extended(inst, extended);
        } else if (isNot && types.holder(inst.type()).equals(inst.type())) {
            int opcode = inst.type().bits() == 1 ? SpvOpLogicalNot : SpvOpNot;
            body.define(inst, opcode, body.id(inst.operand(0)));
        } else {
            int opcode = Opcodes.of(inst);
            if (opcode < 0) throw new IllegalStateException(inst + " was not lowered");
            body.define(inst, opcode, body.operands(inst));
        }
        // Without this a driver may fuse and regroup, which breaks the library's error-compensation
        // terms.
        boolean rounds =
                switch (inst.op()) {
                    case FADD, FSUB, FMUL, FDIV, FMA, FMULADD -> true;
                    // Mesa would also drop a conversion there and back.
                    case FPTRUNC, FPEXT, FPTOSI, FPTOUI, SITOFP, UITOFP -> true;
                    default -> false;
                };
        boolean isFree = inst.has(Flags.CONTRACT | Flags.REASSOCIATE) && !inst.is(Op.FMA);
        if (rounds && !isFree) {
            body.out.decorate(body.id(inst), SpvDecorationNoContraction);
        }
    }

    private static @Nullable Glsl extended(Op op) {
        return switch (op) {
            case SMIN -> Glsl.S_MIN;
            case SMAX -> Glsl.S_MAX;
            case UMIN -> Glsl.U_MIN;
            case UMAX -> Glsl.U_MAX;
            case ABS -> Glsl.S_ABS;
            case FMA, FMULADD -> Glsl.FMA;
            case SQRT -> Glsl.SQRT;
            case FABS -> Glsl.F_ABS;
            case FMIN -> Glsl.N_MIN;
            case FMAX -> Glsl.N_MAX;
            default -> null;
        };
    }

    private static int comparison(Inst test) {
        boolean isLogical = test.operand(0).type().bits() == 1;
        return switch (test.comparison()) {
            case EQ -> isLogical ? SpvOpLogicalEqual : SpvOpIEqual;
            case NE -> isLogical ? SpvOpLogicalNotEqual : SpvOpINotEqual;
            case FORD, FUNO -> throw new IllegalStateException(test + " was not lowered");
            default -> Opcodes.of(test.comparison());
        };
    }

    /** These casts also convert to and from the narrow types that are held in an i32. */
    private void resize(Inst cast) {
        Type from = types.holder(cast.operand(0).type());
        Type to = types.holder(cast.type());
        int value = body.id(cast.operand(0));
        if (!from.equals(to)) {
            int opcode = Lanes.bytes(from) == Lanes.bytes(to) ? SpvOpBitcast : SpvOpUConvert;
            value = body.step(opcode, types.of(to), value);
        }
        if (cast.op() == Op.TRUNC && !to.equals(cast.type())) {
            int mask = body.id(Constant.of(to, (1L << cast.type().bits()) - 1));
            value = body.step(SpvOpBitwiseAnd, types.of(to), value, mask);
        }
        body.alias(cast, value);
    }

    private void select(Inst select) {
        int[] operands = body.operands(select);
        int lanes = select.type().lanes();
        if (select.operand(0).type().lanes() < lanes && !body.out.isAtLeast(4)) {
            var copies = new int[lanes];
            Arrays.fill(copies, operands[0]);
            operands[0] =
                    body.step(SpvOpCompositeConstruct, types.of(Type.I1.withLanes(lanes)), copies);
        }
        body.define(select, SpvOpSelect, operands);
    }

    private void moveLane(Inst inst) {
        boolean extracts = inst.op() == Op.EXTRACT;
        if (!(inst.operand(extracts ? 1 : 2) instanceof Constant.Scalar index)) {
            int opcode = extracts ? SpvOpVectorExtractDynamic : SpvOpVectorInsertDynamic;
            body.define(inst, opcode, body.operands(inst));
            return;
        }
        int lane = (int) (index.bits() % inst.operand(0).type().lanes());
        if (extracts) body.define(inst, SpvOpCompositeExtract, body.id(inst.operand(0)), lane);
        else if (!feedsInsert(inst)) construct(inst);
    }

    /** Whether the only use is as the vector of an insert, which will write both. */
    private static boolean feedsInsert(Inst insert) {
        if (insert.useCount() != 1) return false;
        Inst user = insert.users().getFirst();
        return isPlainInsert(user) && user.operand(0) == insert && user.parent() == insert.parent();
    }

    private static boolean isPlainInsert(Value value) {
        return value.is(Op.INSERT) && ((Inst) value).operand(2) instanceof Constant.Scalar;
    }

    /** Writes a chain of inserts as one vector. */
    private void construct(Inst last) {
        var lanes = new int[last.type().lanes()];
        Type element = last.type().element();
        Value rest = last;
        do {
            var insert = (Inst) rest;
            int lane = (int) (((Constant.Scalar) insert.operand(2)).bits() % lanes.length);
            if (lanes[lane] == 0) lanes[lane] = body.id(insert.operand(1));
            rest = insert.operand(0);
        } while (isPlainInsert(rest) && feedsInsert((Inst) rest));
        for (int i = 0; i < lanes.length; i++) {
            if (lanes[i] != 0) continue;
            if (rest instanceof Constant constant) lanes[i] = body.id(constant.lane(i));
            else lanes[i] = body.step(SpvOpCompositeExtract, types.of(element), body.id(rest), i);
        }
        body.define(last, SpvOpCompositeConstruct, lanes);
    }

    private void shuffle(Inst shuffle) {
        var picks = new int[shuffle.type().lanes()];
        for (int i = 0; i < picks.length; i++)
            picks[i] = (int) Constant.bitsOf((Constant) shuffle.operand(2), i);
        int[] sources = {body.id(shuffle.operand(0)), body.id(shuffle.operand(1))};
        body.define(shuffle, SpvOpVectorShuffle, Section.concat(sources, picks));
    }
}
