package dev.quern.back.simd.emit;

import dev.quern.back.simd.plan.FaultSite;
import dev.quern.back.simd.plan.Pointee;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import java.util.List;

/**
 * One memory instruction, resolved to one allocation.
 *
 * @param base the allocation's address
 * @param size the allocation's size in bytes; 0 if this kind of access is not allowed
 * @param number the allocation's number, for the report of a fault
 * @param granule how private memory interleaves lanes; 0 for memory that lanes share
 * @param checked whether a lane out of bounds is possible and to be reported
 * @param parts see {@link FaultSite}
 */
record ResolvedAccess(
        Inst inst,
        Value base,
        Value size,
        Value number,
        LaneOffsets offsets,
        int granule,
        int aliasClass,
        boolean checked,
        List<FaultSite.Part> parts) {
    /** The type of one component. */
    Type element() {
        return Wide.laneType(inst.accessType());
    }

    int elementSize() {
        return element().storeSize(64);
    }

    int components() {
        return inst.accessType().lanes();
    }

    /** The bytes that one lane touches. */
    int bytes() {
        return elementSize() * components();
    }

    ResolvedAccess withSize(Value other) {
        return new ResolvedAccess(
                inst, base, other, number, offsets, granule, aliasClass, checked, parts);
    }

    FaultSite site() {
        return new FaultSite(
                inst.op() != Op.LOAD
                        ? FaultSite.Kind.WRITE
                        : Pointee.isTolerable(inst) && !inst.has(Flags.RECOVERS)
                                ? FaultSite.Kind.RESTARTABLE_READ
                                : FaultSite.Kind.READ,
                inst.location(),
                bytes(),
                offsets.shape().stride(),
                parts);
    }

    Inst load(Builder b, Type type, Value pointer) {
        return mark(b.load(type, pointer, 1));
    }

    void store(Builder b, Value pointer, Value value) {
        mark(b.store(pointer, value, 1));
    }

    /** A masked load or a gather. Lanes outside the mask get zero. */
    Inst load(Builder b, Op op, Type type, Value pointer, Value mask) {
        return mark(b.access(op, type, 1, pointer, mask, Constant.zero(type)));
    }

    /** A masked store or a scatter. */
    void store(Builder b, Op op, Value pointer, Value value, Value mask) {
        mark(b.access(op, Type.VOID, 1, pointer, value, mask));
    }

    /** Gives an emitted instruction this access's alias class and volatility. */
    private Inst mark(Inst emitted) {
        emitted.setAliasClass(aliasClass);
        // LLVM must neither hoist a volatile vector's load nor see through a volatile variable.
        if (inst.has(Flags.VOLATILE)
                && (components() > 1 || granule > 0)
                && emitted.op() == inst.op()) emitted.setFlags(Flags.VOLATILE);
        return emitted;
    }
}
