package dev.quern.fuzz.kernel;

import dev.quern.abi.ScalarType;
import dev.quern.fuzz.kernel.Layout.Numeric;

import java.util.ArrayList;
import java.util.List;

/** Writes calls of {@code printf}. Each prints one line, since calls come out in any order. */
final class Printing {
    /** About as many work-items print, so that the device's buffer never fills. */
    private static final int MOST_PRINTERS = 100;

    private static final List<String> LENGTHS = List.of("hh", "h", "hl", "l");

    private final Generation the;

    Printing(Generation generation) {
        the = generation;
    }

    Code call(Scope scope) {
        Dice dice = the.dice;
        var format = new StringBuilder(dice.name("line"));
        var arguments = new ArrayList<Code>();
        for (int i = dice.between(0, 3); i > 0; i--) {
            if (dice.percent(15)) {
                format.append(dice.among(" %s", " %-5s|"));
                Code test = the.expressions.condition(scope.deeper());
                arguments.add(Code.fixed(", $0 ? \"yes\" : \"no\"", test));
                continue;
            }
            Numeric type = the.type();
            if (type.scalar() == ScalarType.HALF) type = type.with(ScalarType.FLOAT);
            format.append(' ').append(conversion(type));
            // The sign of a zero is left open.
            arguments.add(
                    Code.fixed(
                            type.isFloat() ? ", $0 + 0.25f" : ", $0",
                            the.expressions.of(type, scope.deeper())));
        }
        int apart = Math.ceilDiv(the.geometry.items(), MOST_PRINTERS);
        return Code.statement(
                "$0$1printf(\"$2\\n\"$3);",
                apart == 1 ? "" : "if (g % " + apart + " == 0) ",
                dice.among("", "r += "),
                format,
                new Code(Code.FIXED, "", arguments));
    }

    private String conversion(Numeric type) {
        Dice dice = the.dice;
        String length = LENGTHS.get(Integer.numberOfTrailingZeros(type.scalar().size()));
        if (!type.isVector() && (type.isFloat() || type.bits() == 32)) length = "";
        String letter =
                type.isFloat()
                        ? dice.among("f", "e", "g")
                        : type.scalar().isSigned() ? "d" : dice.among("u", "x", "o");
        return "%"
                + dice.among("", "", "08", "-6", ".3")
                + (type.isVector() ? "v" + type.lanes() : "")
                + length
                + letter;
    }
}
