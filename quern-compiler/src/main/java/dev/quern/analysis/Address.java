package dev.quern.analysis;

import dev.quern.abi.AddressSpace;
import dev.quern.ir.Constant;
import dev.quern.ir.Global;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

/**
 * A pointer taken apart.
 *
 * @param root what is left when all offsets and casts are taken away
 * @param base what is left when the last constant offsets and casts are taken away
 * @param offset the distance in bytes from {@code base}
 */
public record Address(Value root, Value base, long offset) {
    /** Longer chains of offsets are not followed to their end, which keeps callers linear. */
    private static final int MAX_STEPS = 32;

    public static Address of(Value pointer) {
        Value root = pointer;
        Value base = pointer;
        long offset = 0;
        for (int i = 0; i < MAX_STEPS && root instanceof Inst step; i++) {
            if (step.op() != Op.PTRADD && step.op() != Op.ADDRSPACECAST) break;
            root = step.operand(0);
            if (base != step) continue;
            if (step.op() == Op.ADDRSPACECAST) {
                base = root;
            } else if (step.operand(1) instanceof Constant.Scalar distance) {
                base = root;
                offset += distance.signed();
            }
        }
        return new Address(root, base, offset);
    }

    /** The address space in a pointer's type; generic for any other value. */
    public static AddressSpace spaceOf(Value value) {
        return value.type().element() instanceof Type.Pointer type
                ? type.space()
                : AddressSpace.GENERIC;
    }

    /** The size of the variable that {@code base} is, or -1 if it is not known to be one. */
    private long variableSize() {
        if (base instanceof Global global) return global.size();
        if (base instanceof Param param) {
            Param.ByValue byValue = param.byValue();
            return byValue == null ? -1 : byValue.size();
        }
        return base.is(Op.ALLOCA) ? ((Inst) base).size() : -1;
    }

    /** Whether an access of this many bytes is sure to lie within a variable. */
    public boolean isInBounds(long size) {
        long room = variableSize();
        return room >= 0 && offset >= 0 && size >= 0 && offset <= room - size;
    }

    /** Whether an access of this many bytes is sure to leave its variable. */
    public boolean isOutOfBounds(long size) {
        return variableSize() >= 0 && !isInBounds(size);
    }

    /** Whether this points into a variable that nothing writes. */
    public boolean isReadOnly() {
        return root instanceof Global global && global.isReadOnly();
    }

    /**
     * Whether two accesses may touch the same byte. Any two pointer parameters may be one buffer,
     * even if one is global and the other constant.
     */
    public boolean mayOverlap(long size, Address other, long otherSize) {
        if (base == other.base) {
            long distance = other.offset - offset;
            return distance < size && distance > -otherSize;
        }
        if (root == other.root) return true;
        if (excludes(root, other.root) || excludes(other.root, root)) return false;
        AddressSpace space = memory();
        AddressSpace otherSpace = other.memory();
        return space == otherSpace
                || space == AddressSpace.GENERIC
                || otherSpace == AddressSpace.GENERIC;
    }

    /** No argument points into the frame that the call itself makes. */
    private static boolean excludes(Value a, Value b) {
        boolean inFrame = a.is(Op.ALLOCA) || (a instanceof Param param && param.byValue() != null);
        if (inFrame) return b instanceof Param || b instanceof Global || b.is(Op.ALLOCA);
        return a instanceof Global && b instanceof Global;
    }

    private AddressSpace memory() {
        AddressSpace space = spaceOf(root);
        return space == AddressSpace.CONSTANT ? AddressSpace.GLOBAL : space;
    }
}
