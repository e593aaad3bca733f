package dev.quern.ir;

/** An operand. Constants compare with {@code equals}; the others are equal only to themselves. */
public sealed interface Value permits Local, Constant, Global {
    Type type();

    /** Whether this is an instruction with the given operation. */
    default boolean is(Op op) {
        return this instanceof Inst inst && inst.op() == op;
    }
}
