package dev.quern.ir;

import java.util.ArrayList;
import java.util.List;

/** An operand. Constants compare with {@code equals}; the others are equal only to themselves. */
public sealed interface Value permits Local, Constant, Global {
    Type type();

    /** A new list of the values' types. */
    static List<Type> types(List<? extends Value> values) {
        var types = new ArrayList<Type>(values.size());
        for (Value value : values) types.add(value.type());
        return types;
    }

    /** Whether this is an instruction with the given operation. */
    default boolean is(Op op) {
        return this instanceof Inst inst && inst.op() == op;
    }
}
