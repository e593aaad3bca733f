package dev.quern.back.simd.plan;

import dev.quern.analysis.Address;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;

/**
 * Where a memory instruction accesses: its pointer taken apart, in the form that {@code
 * RebasePointers} leaves it.
 *
 * @param offset in bytes from the origin
 */
public record Pointee(Value origin, Value offset) {
    /** The address of a load, a store or an atomic operation. */
    public static Pointee of(Inst access) {
        Value pointer = access.operand(0);
        Value offset = Constant.i64(0);
        if (pointer instanceof Inst sum && sum.op() == Op.PTRADD) {
            pointer = sum.operand(0);
            offset = sum.operand(1);
        }
        Address rest = Address.of(pointer);
        if (rest.offset() == 0) pointer = rest.base();
        if (pointer.is(Op.IMAGE_DATA)) pointer = ((Inst) pointer).operand(0);
        return new Pointee(pointer, offset);
    }

    public static boolean isAccess(Inst inst) {
        return switch (inst.op()) {
            case LOAD, STORE, ATOMIC_RMW, CMPXCHG -> true;
            default -> false;
        };
    }

    /** Whether {@code user} accesses memory at {@code pointer} without storing the pointer. */
    public static boolean isOnlyAddressOf(Value pointer, Inst user) {
        return isAccess(user) && (user.operandCount() == 1 || !user.operand(1).equals(pointer));
    }

    /**
     * Whether an instruction is a read that may give zero for lack of memory: any but an atomic.
     */
    public static boolean isTolerable(Inst inst) {
        return inst.op() == Op.LOAD && !inst.has(Flags.ATOMIC);
    }

    /** Leaves only the bounds check of a load or a store: see {@link Flags#CHECK_ONLY}. */
    public static void onlyCheck(Inst access) {
        access.setFlags(Flags.CHECK_ONLY | Flags.VOLATILE);
    }

    /** Makes a load tell whether it, or a store in its place, would be in bounds. */
    public static void onlyProbe(Inst load, boolean forWriting) {
        onlyCheck(load);
        load.setFlags(load.flags() | Flags.RECOVERS | (forWriting ? Flags.FOR_WRITING : 0));
    }

    public static boolean isProbe(Inst inst) {
        return inst.has(Flags.CHECK_ONLY | Flags.RECOVERS);
    }

    /** Whether an access needs memory that may be written. */
    public static boolean writes(Inst access) {
        return access.op() != Op.LOAD || access.has(Flags.FOR_WRITING);
    }
}
