package dev.quern.fuzz.kernel;

import dev.quern.abi.ScalarType;
import dev.quern.fuzz.kernel.Layout.Numeric;
import dev.quern.fuzz.kernel.Storage.Use;

import java.util.ArrayList;
import java.util.List;

/**
 * Writes loops that sum products of inputs, some chosen by the column and some by the row. A sum of
 * floats rounds at each step, so its bits show any change of order, and any fusing.
 */
final class Products {
    private final Generation the;

    Products(Generation generation) {
        the = generation;
    }

    Code sum(Scope scope) {
        Dice dice = the.dice;
        List<Storage> inputs =
                scope.where(
                        s -> s.use() == Use.INPUT && s.isArray() && s.element() instanceof Numeric);
        if (inputs.isEmpty()) return Code.NOTHING;
        int most = the.geometry.isLarge() ? dice.among(6, 9) : dice.among(6, 9, 16, 24, 70, 70);
        String i = dice.name("i");
        Index counter = Index.named(i, most, true);
        Storage first = dice.among(inputs);
        Numeric type = sumType((Numeric) first.element());
        String sum = dice.name("sum");
        var steps = new ArrayList<Code>();
        for (int left = dice.among(1, 1, 2); left > 0; left--) {
            Code column = factor(first, 0, counter, type, scope);
            Code row = factor(dice.among(inputs), dice.among(1, 1, 1, 1, 2), counter, type, scope);
            steps.add(step(sum, type, column, row));
        }
        if (dice.percent(15)) {
            Code test = the.expressions.condition(scope.with(counter).deeper());
            steps.add(Code.statement("if ($0) $1", test, dice.among("r++;", "break;")));
        }
        return Code.statement(
                "{\n$0 $1 = 1;\n$6for ($2 $3 = 0; $3 < $4; $3++) {\n$5}\n$7}",
                type,
                sum,
                dice.among("int", "int", "uint", "size_t"),
                i,
                dice.percent(30) ? most : most + " - k % 2",
                Code.block(steps),
                most < 20 && dice.percent(20) ? "#pragma unroll\n" : "",
                end(sum, type, scope));
    }

    private Numeric sumType(Numeric element) {
        if (element.scalar() == ScalarType.DOUBLE) return element;
        if (element.isFloat() || the.dice.percent(50)) return element.with(ScalarType.FLOAT);
        return element.bits() < 32 ? element.with(ScalarType.UINT) : element.integer(false);
    }

    private Code factor(Storage input, int dimension, Index counter, Numeric type, Scope scope) {
        Index base =
                the.dice.percent(90) ? the.geometry.position(dimension) : the.indices.any(scope);
        Numeric element = (Numeric) input.element();
        Index place =
                the.dice.percent(50)
                        ? inMatrix(base, counter)
                        : new Sweeps(the).place(base, counter, 0);
        Code load = the.buffers.element(input, place);
        return the.expressions.convert(Code.of(element, "$0", load), element, type);
    }

    /** Along a row or down a column of a matrix whose rows lie far apart. */
    private Index inMatrix(Index base, Index counter) {
        int pitch = the.dice.among(36, 70, 128);
        Index row = the.dice.percent(60) ? base : counter;
        Index column = row == base ? counter : base;
        return row.combine(
                (row.bound() - 1) * pitch + column.bound(),
                "($0 * " + the.geometry.spelled(pitch) + " + $1)",
                column);
    }

    /** No expression has both a product and a sum, which a compiler would be free to fuse. */
    private Code step(String sum, Numeric type, Code left, Code right) {
        String template = "$0 = $0 * 3 + $1 * $2;";
        if (type.isFloat()) {
            template =
                    the.dice.among(
                            "{\n$3 term = $1 * $2 * 0.1f;\n$0 += term;\n}",
                            "$0 = fma($1 * 0.1f, $2, $0);");
        }
        return Code.statement(template, sum, left, right, type);
    }

    /** Folds the sum's bits into {@code r}, or stores it whole where a buffer has its type. */
    private Code end(String sum, Numeric type, Scope scope) {
        Numeric bits = type.integer(false);
        String value = "as_" + bits + "(" + sum + ")";
        List<Storage> outputs = scope.where(s -> s.isWritable() && s.element().equals(bits));
        if (!type.isVector() || outputs.isEmpty()) return the.variables.fold(value, bits);
        return Code.statement("$0 ^= $1;", the.dice.among(outputs).pick().apply(scope), value);
    }
}
