package dev.quern.back.vulkan.lower;

import dev.quern.back.vulkan.model.Intrinsic;
import dev.quern.back.vulkan.model.Lanes;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.ir.Builder;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.legalize.SplitVectors;

import java.util.List;

/**
 * Cuts vectors into parts of at most four lanes. A wide vector is left only where it crosses a call
 * or is an element of an array: there it is put together by inserts and taken apart by extracts,
 * and is written as an array.
 */
public final class SplitWideVectors extends SplitVectors {
    private final Shader shader;

    public SplitWideVectors(Shader shader) {
        super(Lanes.MAX);
        this.shader = shader;
    }

    @Override
    protected boolean keepsWhole(Inst inst) {
        if (!inst.is(Op.CALL)) return inst.is(Op.RET);
        Intrinsic intrinsic = shader.intrinsicOf(inst);
        return intrinsic == null || intrinsic instanceof Intrinsic.ElementAccess;
    }

    @Override
    protected List<Value> regroup(Builder b, List<Value> scalars, Type element) {
        return Lanes.regroup(b, scalars, element);
    }

    @Override
    protected Value onPart(Builder b, Inst inst, Type type, Value[] operands, int lane) {
        Intrinsic intrinsic = shader.intrinsicOf(inst);
        if (intrinsic != null) return shader.call(b, intrinsic, type, operands);
        if (!inst.is(Op.LOAD) && !inst.is(Op.STORE)) return b.emitLike(inst, type, operands);
        int offset = lane * Lanes.bytes(inst.accessType().element());
        operands[0] = b.ptrAdd(operands[0], offset);
        Inst access = b.emitLike(inst, type, operands);
        access.setAlignment(Integer.lowestOneBit(inst.alignment() | offset));
        return access;
    }
}
