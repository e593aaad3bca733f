package dev.quern.ir.text;

import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

/** How an operation is written as a call to an intrinsic. */
final class Intrinsics {
    private Intrinsics() {}

    /** The callee's name, with the suffixes for the types that it is overloaded on. */
    static String name(Inst inst) {
        var name = new StringBuilder(inst.op().text());
        switch (inst.op()) {
            case MEMCPY -> suffixes(name, inst.operand(0), inst.operand(1), inst.operand(2));
            case MEMSET -> suffixes(name, inst.operand(0), inst.operand(2));
            case MASKED_LOAD, GATHER, CMPXCHG -> suffixes(name, inst, inst.operand(0));
            case MASKED_STORE, SCATTER -> suffixes(name, inst.operand(1), inst.operand(0));
            case IMAGE_DATA, IMAGE_INFO, SUB_GROUP_SHUFFLE -> suffixes(name, inst.operand(0));
            default -> {
                if (inst.op().kind() == Op.Kind.ARITHMETIC) suffixes(name, inst);
            }
        }
        return name.toString();
    }

    private static void suffixes(StringBuilder name, Value... values) {
        for (Value value : values) Syntax.suffix(name, value.type());
    }

    /** The call's arguments: the operands in LLVM's order, and its immediate ones. */
    static Value[] arguments(Inst inst) {
        Value[] x = inst.operands();
        return switch (inst.op()) {
            case ABS, CTLZ, CTTZ -> new Value[] {x[0], Constant.FALSE};
            case MEMCPY, MEMSET ->
                    new Value[] {x[0], x[1], x[2], Constant.bool(inst.has(Flags.VOLATILE))};
            case MASKED_LOAD, GATHER ->
                    new Value[] {x[0], Constant.i32(inst.alignment()), x[1], x[2]};
            case MASKED_STORE, SCATTER ->
                    new Value[] {x[1], x[0], Constant.i32(inst.alignment()), x[2]};
            default -> x;
        };
    }

    /** The place of the argument that is not an operand, or -1. */
    static int immediateIndex(Op op) {
        return switch (op) {
            case ABS, CTLZ, CTTZ, MASKED_LOAD, GATHER -> 1;
            case MASKED_STORE, SCATTER -> 2;
            case MEMCPY, MEMSET -> 3;
            default -> -1;
        };
    }

    /** Whether the operation's alignment is written as an attribute of its pointer arguments. */
    static boolean alignsPointers(Op op) {
        return op == Op.MEMCPY || op == Op.MEMSET || op == Op.CMPXCHG;
    }

    /** The operation that a function of this name stands for, or null. */
    static @Nullable Op named(String name) {
        for (Op op : Op.values()) {
            if (!op.isIntrinsic() || !name.startsWith(op.text())) continue;
            if (name.length() == op.text().length() || name.charAt(op.text().length()) == '.') {
                return op;
            }
        }
        return null;
    }
}
