package dev.quern.ir.text;

import dev.quern.ir.syntax.LlvmType;
import dev.quern.ir.syntax.Operand;
import dev.quern.ir.syntax.Statement;

import org.jspecify.annotations.Nullable;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/** What one index of a {@code getelementptr} adds: bytes, times the index if there is one. */
record GepIndex(@Nullable Operand index, long bytes) {
    static List<GepIndex> of(Statement address) {
        var steps = new ArrayList<GepIndex>();
        LlvmType type = address.subject();
        for (int i = 1; i < address.operands().size(); i++) {
            Operand index = address.operand(i);
            if (i > 1 && type instanceof LlvmType.Struct struct) {
                steps.add(new GepIndex(null, struct.offset(number(index))));
                type = struct.fields().get(number(index));
                continue;
            }
            if (i > 1)
                type = type instanceof LlvmType.Array array ? array.element() : type.scalar();
            steps.add(new GepIndex(index, type.size()));
        }
        return steps;
    }

    /** An index into a struct or a value, which the parser has found to be in range. */
    static int number(Operand index) {
        return index.term() instanceof Operand.Bits(BigInteger value) ? value.intValue() : 0;
    }
}
