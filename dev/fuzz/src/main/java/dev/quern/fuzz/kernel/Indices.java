package dev.quern.fuzz.kernel;

import dev.quern.fuzz.kernel.Layout.Numeric;

/** Writes indices in the patterns that a vectorizer treats specially, and in near misses. */
final class Indices {
    private static final int LARGEST = 2048;

    private final Generation the;

    Indices(Generation generation) {
        the = generation;
    }

    Index any(Scope scope) {
        if (!scope.isLeaf() && the.dice.percent(6)) return masked(scope.deeper());
        Index index = atom(scope);
        for (int i = the.dice.among(0, 0, 1, 1, 1, 2, 2, 3); i > 0; i--) {
            index = fit(step(index, scope), LARGEST);
        }
        return index;
    }

    Code below(int length, Scope scope) {
        if (the.dice.percent(15) || length == 1)
            return Index.constant(the.dice.below(length)).code();
        if (length >= 16 && scope.depth() >= 0 && the.dice.percent(15))
            return fit(masked(scope.deeper()), length).code();
        Index counter = scope.indices().getLast();
        boolean direct = counter.bound() <= length && the.dice.percent(50);
        return (direct ? counter : fit(any(scope), length)).code();
    }

    /** An id, a size or a counter. The innermost counter is the likeliest. */
    Index atom(Scope scope) {
        return the.dice.percent(20) ? scope.indices().getLast() : the.dice.among(scope.indices());
    }

    Index fit(Index index, int length) {
        if (index.bound() <= length) return index;
        return switch (the.dice.below(4)) {
            case 0 -> index.map(length, "min((int)$0, $1)", length - 1);
            case 1 -> index.map(length, "($0 & $1)", Integer.highestOneBit(length) - 1);
            default -> index.map(length, "($0 % $1)", length);
        };
    }

    private Index step(Index a, Scope scope) {
        Dice dice = the.dice;
        int n = a.bound();
        int c = dice.among(1, 1, 2, 2, 3, 4, 4, 5, 7, 8, 15, 16, 16, 17, 31, 32, 33);
        int width = the.geometry.width();
        Index b = atom(scope);
        return dice.<Index>menu()
                .or(3, () -> a.map(n + c, "($0 + $1)", c))
                .or(4, () -> a.map((n - 1) * c + 1, "($0 * $1)", c))
                .or(4, () -> a.combine(n + b.bound() - 1, "($0 + $1)", b))
                .or(
                        4,
                        () ->
                                a.combine(
                                        (n - 1) * b.bound() + b.bound(),
                                        "($0 * " + b.bound() + " + $1)",
                                        b))
                .or(2, () -> a.combine((n - 1) * width + b.bound(), "($0 * w + $1)", b))
                .or(1, () -> a.combine((n - 1) * (b.bound() - 1) + 1, "($0 * $1)", b))
                .or(2, () -> a.map(n, "($1 - $0)", n - 1))
                .or(1, () -> a.combine(n + b.bound() - 1, "($0 + " + (b.bound() - 1) + " - $1)", b))
                .or(
                        2,
                        () ->
                                a.map(
                                        n,
                                        "clamp((int)$0 $1, 0, " + (n - 1) + ")",
                                        dice.among("+ ", "- ") + c))
                .or(1, () -> a.combine(width, "clamp((int)$0 + (int)$1 - 2, 0, w - 1)", b))
                .or(1, () -> a.map(Math.max(n, c + 1), "abs((int)$0 - $1)", c))
                .or(1, () -> a.map(n, "(($0 + $1) % " + n + ")", c))
                .or(1, () -> a.map(Math.min(n, c), "($0 % $1)", c))
                .or(1, () -> a.map(Math.min(n, width), "($0 % $1)", "w"))
                .or(1, () -> a.map((n - 1) / c + 1, "($0 / $1)", c))
                .or(1, () -> a.map((n - 1) / width + 1, "($0 / $1)", "w"))
                .or(
                        2,
                        () ->
                                a.map(
                                        spanOf(n, c + 1),
                                        "($0 " + dice.among("^", "^", "|") + " $1)",
                                        c))
                .or(1, () -> a.combine(spanOf(n, b.bound()), "($0 ^ $1)", b))
                .or(1, () -> a.map(n, "($0 & $1)", dice.percent(50) ? c : -c))
                .or(1, () -> a.map(n, "($0 >> $1)", dice.between(1, 5)))
                .or(1, () -> a.map(256, "(uchar)($0 + $1)", 256 - c))
                .or(1, () -> a.map(256, "((char)($0 + $1) + 128)", 128 - c))
                .or(1, () -> a.map(n, "((long)(int)((uint)$0 - $1) + $1)", c))
                .or(
                        1,
                        () ->
                                a.map(
                                        n + c,
                                        "((uint)$0 + 0xfffffff0u + (uint)(k - k / 2 * 2 - k % 2 + $1))",
                                        16 + c))
                .or(1, () -> a.map(n, "($0 + ((long)w << 32) - $1L)", (long) width << 32))
                .or(3, () -> resampled(a, c))
                .or(2, () -> divided(a, c))
                .or(!scope.isLeaf(), 2, () -> choice(a, b, scope.deeper()))
                .or(!scope.isLeaf(), 3, () -> gathered(scope.deeper(), c + 1))
                .take();
    }

    /**
     * A line of a slope up to 3 either way, as an image is resized by. Each float step is exact.
     */
    private Index resampled(Index a, int c) {
        int quarters = the.dice.between(1, 12);
        int top = (a.bound() - 1) * quarters / 4 + 1;
        String slope = quarters / 4.0 + "f";
        return a.map(
                top + c + 1,
                the.dice.among(
                        "(int)((float)$0 * " + slope + ")",
                        "(int)($0 * " + slope + " + $1)",
                        "(int)(" + top + " - $0 * " + slope + ")",
                        "clamp((int)floor($0 * " + slope + " - 1.5f), 0, " + (top - 1) + ")",
                        "($0 * " + quarters + " / 4)",
                        "($0 * " + quarters / 2 + " / (k - " + (the.geometry.k - 3) + "))"),
                c);
    }

    /** A division that known ranges let a compiler narrow, or that they nearly do. */
    private Index divided(Index a, int c) {
        return a.map(
                a.bound() + 2 * c + the.geometry.k,
                the.dice.among(
                        "($0 / (uint)(k + 1))",
                        "($0 % (uint)(k + $1))",
                        "(((int)$0 - $1) / 3 + $1)",
                        "(((long)$0 - 1) % $1 + 1)",
                        "((size_t)$0 / $1)"),
                c);
    }

    /** The bound of a bitwise combination of two indices with these bounds. */
    static int spanOf(int first, int second) {
        return Integer.highestOneBit(2 * Math.max(first, second) - 1);
    }

    private Index choice(Index a, Index b, Scope scope) {
        Code test = the.expressions.condition(the.dice.percent(40) ? scope.uniform() : scope);
        Code code = Code.of(Code.INDEX, "($0 ? $1 : $2)", test, a.code(), b.code());
        return new Index(code, Math.max(a.bound(), b.bound()), false);
    }

    private Index gathered(Scope scope, int bound) {
        Code value = the.expressions.of(Numeric.UINT, scope);
        return new Index(Code.of(Code.INDEX, "($0 % $1)", value, bound), bound, false);
    }

    /** Some bits of a value, as the index of a table has them. */
    private Index masked(Scope scope) {
        int length = 1 << the.dice.between(2, 8);
        Code value = the.expressions.of(Numeric.UINT, scope);
        Code code =
                Code.of(
                        Code.INDEX,
                        "($0 >> $1 & $2)",
                        value,
                        the.dice.among(0, 0, 3, 8, 24),
                        length - 1);
        return new Index(code, length, false);
    }

    /** An index that no two values of {@code id} share. */
    Index permute(Index id) {
        Dice dice = the.dice;
        int n = id.bound();
        int c = dice.among(1, 2, 3, 4, 8, 16, 17);
        return dice.<Index>menu()
                .or(8, () -> id)
                .or(2, () -> id.map(n, "($1 - $0)", n - 1))
                .or(1, () -> id.map(n + c, "($0 + $1)", c))
                .or(1, () -> id.map(n + the.geometry.k, "($0 + $1)", "k"))
                .or(2, () -> id.map(n, "(($0 + $1) % " + n + ")", c))
                .or(2, () -> id.map(spanOf(n, c + 1), "($0 ^ $1)", c))
                .or(2, () -> id.map(2 * n - 1, "($0 * $1)", 2))
                .or(1, () -> id.map(n + n / 8, "($0 + ($0 >> $1))", 3))
                .or(1, () -> id.map(n, "($0 * 4099 % $1)", n))
                .take();
    }
}
