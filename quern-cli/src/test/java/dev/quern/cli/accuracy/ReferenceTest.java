package dev.quern.cli.accuracy;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.builtin.Overload;
import dev.quern.builtin.table.Builtins;
import dev.quern.options.Features;

import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.util.List;

class ReferenceTest {
    private final Definitions definitions = new Definitions();

    @Test
    void agreesWithMpmath() throws IOException {
        for (String line : DataFile.lines("values.txt")) {
            String[] words = line.split(" ", -1);
            Reference reference = definitions.named(words[0]).first();
            var call = new Arguments(Precision.DOUBLE, number(words[1]), number(words[2]), 1);
            Wide expected =
                    Wide.of(number(words[3]))
                            .plus(number(words[4]))
                            .scaled(Integer.parseInt(words[5]));

            double plain = reference.plain().applyAsDouble(call);
            Wide precise = reference.refine(call, plain);

            assertEquals(expected.toDouble(), plain, 8 * Math.ulp(plain), line);
            assertEquals(0, precise.minus(expected).over(expected).toDouble(), 0x1p-66, line);
        }
    }

    @Test
    void definesEveryBuiltinWithAMathBody() {
        Builtins builtins = Builtins.all(Features.ALL);
        for (String name : builtins.names()) {
            // These serve relaxed math, which RelaxedMathTest measures, or division and sqrt.
            if (name.startsWith("__")) continue;
            List<Overload> overloads = builtins.overloads(name);
            String file = overloads.getFirst().row().file();
            if (file != null && file.startsWith("math/")) assertTrue(definitions.has(name), name);
        }
    }

    private static double number(String text) {
        return Double.parseDouble(text);
    }
}
