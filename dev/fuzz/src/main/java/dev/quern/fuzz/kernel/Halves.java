package dev.quern.fuzz.kernel;

import dev.quern.abi.ScalarType;
import dev.quern.fuzz.kernel.Layout.Numeric;

/** Writes {@code vload_half} and {@code vstore_half}, over all kinds of value and of rounding. */
final class Halves {
    private static final int LENGTH = 256;

    private final Generation the;

    /**
     * The lanes of each store, and whether it is aligned. With one form, none overlaps another's.
     */
    private int stored;

    private boolean storesAligned;
    private Index place = Index.constant(0);

    Halves(Generation generation) {
        the = generation;
    }

    void declare() {
        pass("const global half *", "narrow", LENGTH, false);
        stored = lanes();
        storesAligned = stored > 1 && stored != 3 && the.dice.percent(40);
        place = the.indices.permute(the.geometry.globalId());
        pass("global half *", "narrowed", stored * place.bound(), true);
    }

    /** The host sees bits, so that every NaN, zero and subnormal number is told apart. */
    private void pass(String type, String name, int length, boolean isOutput) {
        var buffer = new Parameter.Buffer(the.data(ScalarType.USHORT, length));
        the.everywhere.add(new Parameter(name, type + name, name, buffer, isOutput));
    }

    private int lanes() {
        return the.dice.among(1, 1, 1, 2, 3, 4, 4, 8, 16);
    }

    private static String suffix(int lanes) {
        return lanes == 1 ? "" : Integer.toString(lanes);
    }

    /** The bits of a loaded float, without those in which NaNs may differ. */
    Code load(Numeric type, Scope scope) {
        int lanes = lanes();
        var bits = new Numeric(ScalarType.UINT, lanes);
        boolean aligned = lanes > 1 && the.dice.percent(40);
        Code load =
                Code.fixed(
                        "vload$0_half$1($2, narrow)",
                        aligned ? "a" : "",
                        suffix(lanes),
                        the.indices.below(LENGTH / (aligned && lanes == 3 ? 4 : lanes), scope));
        Code value = Code.of(bits, "(isnan($1) ? ($0)7 : as_$0($1) >> 13)", bits, load);
        return the.expressions.convert(value, bits, type);
    }

    Code store(Scope scope) {
        Dice dice = the.dice;
        return Code.statement(
                "vstore$0_half$1$2(convert_$3($4) * 0x1p-$5f, $6, narrowed);",
                storesAligned ? "a" : "",
                suffix(stored),
                dice.among("", "", "_rte", "_rtz", "_rtp", "_rtn"),
                new Numeric(dice.percent(75) ? ScalarType.FLOAT : ScalarType.DOUBLE, stored),
                the.expressions.of(new Numeric(ScalarType.INT, stored), scope),
                dice.among(0, 14, 16, 26, 44),
                place.code().toString());
    }
}
