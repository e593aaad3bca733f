package dev.quern.builtin.family;

import static dev.quern.builtin.Row.pure;
import static dev.quern.builtin.Slot.T;
import static dev.quern.builtin.Slot.U;
import static dev.quern.builtin.TypeSet.NUMBERS;

import dev.quern.builtin.Emitter;
import dev.quern.builtin.Family;
import dev.quern.builtin.Overload;
import dev.quern.builtin.Row;
import dev.quern.builtin.Slot;
import dev.quern.builtin.TypeSet;
import dev.quern.builtin.type.ScalarType;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import java.util.ArrayList;
import java.util.List;

/** {@code shuffle} and {@code shuffle2}. {@code U} only gives the width of the mask. */
public final class ShuffleFamily implements Family {
    @Override
    public List<Row> rows(String name) {
        return switch (name) {
            case "shuffle" -> row(T, T.unsigned().asWideAs(U));
            case "shuffle2" -> row(T, T, T.unsigned().asWideAs(U));
            default -> List.of();
        };
    }

    @Override
    public List<String> names() {
        return List.of("shuffle", "shuffle2");
    }

    private static List<Row> row(Slot... parameters) {
        return List.of(
                pure(NUMBERS.widths(2, 4, 8, 16))
                        .and(TypeSet.of(ScalarType.UINT).widths(2, 4, 8, 16))
                        .takes(parameters)
                        .gives(T.asWideAs(U))
                        .emits(new Shuffle()));
    }

    /** Each mask element is taken modulo the number of source lanes. */
    private static final class Shuffle implements Emitter {
        @Override
        public Value emit(Builder builder, Overload overload, Value[] arguments) {
            Value mask = arguments[arguments.length - 1];
            int sourceLanes = arguments[0].type().lanes();
            var picked = new ArrayList<Value>();
            for (int i = 0; i < mask.type().lanes(); i++) {
                Value choice = builder.resize(builder.extract(mask, i), Type.I32, false);
                Value lane = builder.op(Op.AND, choice, sourceLanes - 1);
                Value element = builder.extract(arguments[0], lane);
                if (arguments.length == 3) {
                    Value inFirst =
                            builder.compare(
                                    Comparison.EQ, builder.op(Op.AND, choice, sourceLanes), 0);
                    element = builder.select(inFirst, element, builder.extract(arguments[1], lane));
                }
                picked.add(element);
            }
            return builder.vector(picked);
        }
    }
}
