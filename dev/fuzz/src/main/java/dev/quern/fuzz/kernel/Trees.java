package dev.quern.fuzz.kernel;

import dev.quern.fuzz.kernel.Layout.Numeric;

import java.util.List;

/** Writes the reductions and scans in which a group works through the levels of a tree. */
final class Trees {
    /**
     * {@code $0} is the tile, {@code $1} its barrier, {@code $2} a count, {@code $3} a merge and
     * {@code $4} the root. {@code I} and {@code T} are the types of counters and elements.
     */
    private static final List<String> FORMS =
            List.of(
                    """
                    for (I s = $2 / 2; s > 0; s >>= 1) {
                    if (l < s) $0[l] = $3($0[l], $0[l + s]);
                    $1
                    }\
                    """,
                    """
                    for (I s = $2 / 2; s > 0; s /= 2) {
                    if (l < s) $0[l] = $3($0[l], $0[l + s]);
                    $1
                    }
                    if (l == 0) r += $4;
                    $1\
                    """,
                    """
                    for (I s = 1; s < $2; s *= 2) {
                    if (l % (2 * s) == 0 && l + s < $2) $0[l] = $3($0[l], $0[l + s]);
                    $1
                    }\
                    """,
                    """
                    for (I s = 1; s < $2; s <<= 1) {
                    T earlier = l >= s ? $0[l - s] : (T)0;
                    $1
                    if (l >= s) $0[l] = $3($0[l], earlier);
                    $1
                    }\
                    """,
                    """
                    for (I d = $2 >> 1, s = 1; d > 0; d >>= 1, s *= 2) {
                    if (l < d) $0[s * (2 * l + 2) - 1] = $3($0[s * (2 * l + 2) - 1], $0[s * (2 * l + 1) - 1]);
                    $1
                    }\
                    """,
                    """
                    for (I d = 1, s = $2 >> 1; s > 0; d *= 2, s >>= 1) {
                    if (l < d) {
                    T left = $0[s * (2 * l + 1) - 1];
                    $0[s * (2 * l + 1) - 1] = $0[s * (2 * l + 2) - 1];
                    $0[s * (2 * l + 2) - 1] = $3($0[s * (2 * l + 2) - 1], left);
                    }
                    $1
                    }\
                    """);

    /** So many barriers that may be skipped, that the code after each cannot have its own copy. */
    private static final String OPTIONAL_LEVELS =
            """
            #pragma unroll
            for (I s = 0; s < 30; s++) {
            if (w * 2654435761u >> s & 1) {
            if (l > s) $0[l] = $3($0[l], (T)s);
            $1
            }
            }\
            """;

    private final Generation the;

    Trees(Generation generation) {
        the = generation;
    }

    Code over(Storage tile) {
        var type = (Numeric) tile.element();
        String form =
                (the.dice.percent(3) ? OPTIONAL_LEVELS : the.dice.among(FORMS))
                        .replace("I", the.dice.among("int", "uint", "size_t"))
                        .replace("T", type.toString());
        return Code.statement(
                "$1\n" + form,
                tile.name(),
                Sharing.barrier(tile),
                the.dice.percent(40) ? the.buffers.length(tile) : "m",
                type.isFloat() ? "fmax" : the.dice.among("hadd", "rotate", "max"),
                "(int)" + tile.name() + (type.isVector() ? "[0].x" : "[0]"));
    }
}
