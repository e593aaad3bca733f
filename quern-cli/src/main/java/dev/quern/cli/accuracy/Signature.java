package dev.quern.cli.accuracy;

import java.util.StringJoiner;

/** How a builtin is called. In the types, T stands for the precision. */
public enum Signature {
    UNARY("T", 1, "x[i]"),
    BINARY("T", 2, "x[i], y[i]"),
    TERNARY("T", 3, "x[i], y[i], z[i]"),
    TAKES_INT("T", 2, "x[i], y[i]"),
    TAKES_BITS("T", 1, "AS_BITS(x[i])"),
    GIVES_INT("int", 1, "x[i]"),
    STORES_REAL("T", 1, "x[i], &second[i]"),
    STORES_INT("T", 1, "x[i], &second[i]"),
    BINARY_STORES_INT("T", 2, "x[i], y[i], &second[i]");

    public final int arity;
    private final String resultType;
    private final String arguments;

    Signature(String resultType, int arity, String arguments) {
        this.resultType = resultType;
        this.arity = arity;
        this.arguments = arguments;
    }

    boolean storesInt() {
        return this == STORES_INT || this == BINARY_STORES_INT;
    }

    /** A kernel named {@code probe} that calls a builtin once in each work-item. */
    String kernel(String builtin, Precision precision) {
        return """
        #define T %s
        #define AS_BITS as_%s
        #define divide(x, y) ((x) / (y))
        kernel void probe(global const T *x, global const %s *y, global const T *z,
                          global %s *first, global %s *second) {
            size_t i = get_global_id(0);
            first[i] = %s(%s);
        }
        """
                .formatted(
                        precision,
                        precision.type.toUnsigned(),
                        this == TAKES_INT ? "int" : "T",
                        resultType,
                        storesInt() ? "int" : "T",
                        builtin,
                        arguments);
    }

    String describe(String builtin, Arguments call) {
        var text = new StringJoiner(", ", builtin + "(", ")").add(Double.toHexString(call.x()));
        if (this == TAKES_INT) text.add(Integer.toString((int) call.y()));
        else if (arity > 1) text.add(Double.toHexString(call.y()));
        if (arity > 2) text.add(Double.toHexString(call.z()));
        return text.toString();
    }
}
