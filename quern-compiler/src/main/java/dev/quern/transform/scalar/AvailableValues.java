package dev.quern.transform.scalar;

import dev.quern.ir.Inst;
import dev.quern.ir.Op;

import org.jspecify.annotations.Nullable;

/**
 * A stack of instructions that can be searched for one that is sure to give the same value.
 *
 * <p>Every instruction passes through here several times in a build, often before the JVM has
 * compiled anything. So it allocates nothing.
 */
final class AvailableValues {
    private final Inst[] stack;
    private final int[] hashes;

    // These two hold a place in the stack plus one, or zero.
    private final int[] newestInBucket;
    private final int[] olderInBucket;

    private int size;

    AvailableValues(int capacity) {
        stack = new Inst[capacity];
        hashes = new int[capacity];
        olderInBucket = new int[capacity];
        newestInBucket = new int[Integer.highestOneBit(2 * capacity + 1)];
    }

    /** The equal of {@code inst} on the stack. If there is none, pushes it and gives null. */
    @Nullable Inst findOrPush(Inst inst) {
        int hash = hash(inst);
        int bucket = hash & (newestInBucket.length - 1);
        for (int at = newestInBucket[bucket] - 1; at >= 0; at = olderInBucket[at] - 1) {
            if (hashes[at] == hash && areEqual(inst, stack[at])) return stack[at];
        }
        stack[size] = inst;
        hashes[size] = hash;
        olderInBucket[size] = newestInBucket[bucket];
        newestInBucket[bucket] = ++size;
        return null;
    }

    void pop() {
        size--;
        newestInBucket[hashes[size] & (newestInBucket.length - 1)] = olderInBucket[size];
    }

    private static int hash(Inst inst) {
        Op op = inst.op();
        int ordered = op.isCommutative() ? 2 : 0;
        int hash = op == Op.PHI ? mix(inst.parent().id()) : 0;
        for (int i = 0, count = inst.operandCount(); i < count; i++) {
            hash = (i >= ordered ? 31 * hash : hash) + mix(inst.operand(i).hashCode());
        }
        return 127 * hash + op.ordinal();
    }

    private static int mix(int plain) {
        int spread = plain * 0x9e3779b1;
        return spread ^ (spread >>> 15);
    }

    private static boolean areEqual(Inst a, Inst b) {
        return a.op() == b.op()
                && a.operandCount() == b.operandCount()
                && a.type().equals(b.type())
                && sameDetail(a, b)
                && (sameOperands(a, b, false)
                        || (a.op().isCommutative() && sameOperands(a, b, true)));
    }

    private static boolean sameDetail(Inst a, Inst b) {
        return switch (a.op()) {
            case ICMP, FCMP -> a.comparison() == b.comparison();
            case CALL -> a.callee() == b.callee();
            case PHI -> a.parent() == b.parent();
            default -> true;
        };
    }

    private static boolean sameOperands(Inst a, Inst b, boolean swapped) {
        for (int i = 0; i < a.operandCount(); i++) {
            if (!a.operand(i).equals(b.operand(swapped && i < 2 ? 1 - i : i))) return false;
            if (a.op() == Op.PHI && a.block(i) != b.block(i)) return false;
        }
        return true;
    }
}
