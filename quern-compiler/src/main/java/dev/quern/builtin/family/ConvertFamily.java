package dev.quern.builtin.family;

import static dev.quern.builtin.Row.pure;
import static dev.quern.builtin.Slot.T;
import static dev.quern.builtin.Slot.lanesOf;
import static dev.quern.builtin.TypeSet.NUMBERS;

import dev.quern.builtin.Emitter;
import dev.quern.builtin.Family;
import dev.quern.builtin.Overload;
import dev.quern.builtin.Row;
import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.ir.Builder;
import dev.quern.ir.Value;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** {@code convert_TYPE[_sat][_rounding]}. */
public final class ConvertFamily implements Family {
    private static final String PREFIX = "convert_";
    private static final String SATURATED = "_sat";

    @Override
    public List<Row> rows(String name) {
        if (!name.startsWith(PREFIX)) return List.of();
        String rest = name.substring(PREFIX.length());
        Rounding rounding = Rounding.endingOf(rest);
        rest = rounding.strip(rest);
        boolean saturates = rest.endsWith(SATURATED);
        if (saturates) rest = rest.substring(0, rest.length() - SATURATED.length());
        CType type = Widths.type(rest);
        ScalarType target = type == null ? null : type.scalar();
        if (type == null || target == null || (saturates && target.isFloating())) return List.of();
        return List.of(
                pure(NUMBERS.widths(type.lanes()))
                        .takes(T)
                        .gives(lanesOf(target))
                        .emits(new Convert(target, saturates, rounding)));
    }

    @Override
    public List<String> names() {
        var names = new ArrayList<String>();
        for (CType type : NUMBERS.members()) {
            for (Rounding rounding : Rounding.values()) {
                names.add(PREFIX + type + rounding.suffix);
                if (Objects.requireNonNull(type.scalar()).isInteger())
                    names.add(PREFIX + type + SATURATED + rounding.suffix);
            }
        }
        return names;
    }

    private record Convert(ScalarType target, boolean saturates, Rounding rounding)
            implements Emitter {
        @Override
        public Value emit(Builder builder, Overload overload, Value[] arguments) {
            ScalarType source = overload.scalar();
            return new ConversionBuilder(builder, saturates, rounding)
                    .convert(arguments[0], source, target);
        }
    }
}
