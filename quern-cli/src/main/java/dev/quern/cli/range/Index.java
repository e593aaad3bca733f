package dev.quern.cli.range;

import dev.quern.analysis.Polynomial;
import dev.quern.analysis.Symbol;
import dev.quern.analysis.Symbol.Kind;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/**
 * A buffer's offset or an image's coordinate, read as the digits of a number: each id or loop
 * counter takes steps of its own stride, and must take enough of them to reach the next stride, or
 * the end.
 */
final class Index {
    /**
     * How many work-items one dimension needs.
     *
     * @param grain how many work-items share a step, so that the last step may have fewer
     */
    record Need(int dimension, long items, long grain) {}

    /** The count of work-items that never suffices. */
    static final long UNREACHABLE = Long.MAX_VALUE;

    private static final int NO_DIMENSION = -1;

    /** A side that makes any stride which grows with the range greater than the others. */
    private static final long LONG_SIDE = 1 << 24;

    private record Digit(int dimension, boolean isGroup, Polynomial stride) {
        boolean isId() {
            return dimension != NO_DIMENSION;
        }

        boolean growsWithRange() {
            return stride.has(Kind.GLOBAL_SIZE) || stride.has(Kind.NUM_GROUPS);
        }
    }

    private final Polynomial polynomial;
    private final long size;
    private final Givens givens;
    private final List<Digit> digits = new ArrayList<>();

    /** In a kernel that {@code isOneGroup}, local ids are all that tells work-items apart. */
    Index(Polynomial polynomial, long size, Givens givens, boolean isOneGroup) {
        this.polynomial = polynomial;
        this.size = size;
        this.givens = givens;
        for (Symbol symbol : polynomial.symbols()) {
            int dimension = symbol.number();
            Polynomial stride = polynomial.coefficientOf(symbol);
            Kind kind = symbol.kind();
            if (kind == Kind.GLOBAL_ID
                    || (kind == Kind.LOCAL_ID && (isOneGroup || spellsGlobalId(dimension)))) {
                digits.add(new Digit(dimension, false, stride));
            } else if (kind == Kind.GROUP_ID && !spellsGlobalId(dimension)) {
                digits.add(new Digit(dimension, true, stride));
            } else if (kind == Kind.LOCAL_ID || kind == Kind.COUNTER) {
                digits.add(new Digit(NO_DIMENSION, false, stride));
            }
        }
    }

    /** Whether the group's id times its size is added to the local id. */
    private boolean spellsGlobalId(int dimension) {
        Polynomial group = polynomial.coefficientOf(new Symbol(Kind.GROUP_ID, dimension));
        Polynomial item = polynomial.coefficientOf(new Symbol(Kind.LOCAL_ID, dimension));
        if (item.equals(Polynomial.ZERO)) return false;
        if (group.coefficientOf(new Symbol(Kind.LOCAL_SIZE, dimension)).equals(item)) return true;
        return !givens.local().isEmpty()
                && item.equals(group.dividedBy(givens.groupSize(dimension)));
    }

    /** Whether the ids take even steps, the least of which is known. */
    boolean isRegular() {
        if (polynomial.has(Kind.COMPUTED)) return false;
        boolean hasKnownStride = false;
        for (Digit digit : digits) {
            if (!digit.isId()) continue;
            for (Symbol symbol : digit.stride().symbols()) {
                if (!symbol.kind().isFixed()) return false;
            }
            hasKnownStride |= !digit.stride().has(Kind.UNIFORM);
        }
        return hasKnownStride || dimensions().isEmpty();
    }

    /** The dimension of each id in the index, from the least stride to the greatest. */
    List<Integer> dimensions() {
        var dimensions = new ArrayList<Integer>();
        for (Digit digit : inOrder(Collections.nCopies(3, LONG_SIDE))) {
            if (digit.isId()) dimensions.add(digit.dimension());
        }
        return dimensions;
    }

    boolean countsGroups() {
        for (Digit digit : digits) {
            if (digit.isGroup()) return true;
        }
        return false;
    }

    boolean isLoaded() {
        return polynomial.has(Kind.LOADED);
    }

    /** How many places an index that is not regular can tell apart, at most. */
    long places() {
        long least = Long.MAX_VALUE;
        for (var term : polynomial.terms().entrySet()) {
            for (Symbol symbol : term.getKey()) {
                if (symbol.kind().compareTo(Kind.GROUP_ID) >= 0)
                    least = Math.min(least, Math.abs(term.getValue()));
            }
        }
        return Math.ceilDiv(size, least);
    }

    /**
     * The work-items that take a dimension's id across {@code span}, or {@code otherwise} if its
     * stride is not a plain number.
     */
    long itemsAcross(int dimension, long span, long otherwise) {
        for (Digit digit : digits) {
            if (digit.dimension() != dimension || digit.growsWithRange()) continue;
            Long stride = stride(digit, List.of());
            if (stride != null && stride != 0) return need(digit, span, stride).items();
        }
        return otherwise;
    }

    /**
     * What each id needs, given that strides and offsets are those of {@code range}. An id is left
     * out if the stride after it is not known.
     *
     * @param overlaps whether work-items may share places, so that a loop's stride bounds no id
     * @param startsAtZero whether a start before the first place is to be ignored
     */
    List<Need> needs(List<Long> range, boolean overlaps, boolean startsAtZero) {
        List<Digit> order = inOrder(range);
        var needs = new ArrayList<Need>();
        long spanned = 1;
        for (int i = 0; i < order.size(); i++) {
            Digit digit = order.get(i);
            if (!digit.isId()) continue;
            long stride = Objects.requireNonNullElse(stride(digit, range), spanned);
            if (stride == 0) continue;
            spanned = Math.abs(stride) * steps(digit, range);
            Digit next = next(order.subList(i + 1, order.size()), stride, range, overlaps);
            if (next == null) {
                long start = stride < 0 ? 0 : start(range);
                needs.add(need(digit, size - (startsAtZero ? Math.max(0, start) : start), stride));
                continue;
            }
            Long limit = stride(next, range);
            if (limit == null) continue;
            // How often such a loop runs is not known, but its rounds must fill the whole.
            boolean isPlane = !next.isId() && next.growsWithRange();
            needs.add(
                    isPlane && (size % limit != 0 || size == limit)
                            ? new Need(digit.dimension(), UNREACHABLE, 1)
                            : need(digit, Math.abs(limit), stride));
        }
        return needs;
    }

    /** The length of a range in one dimension whose own size is part of where the index starts. */
    long lengthWithOwnOffset() {
        long start = start(List.of(0L));
        long growth = start(List.of(1L)) - start;
        for (Digit digit : digits) {
            Long stride = digit.isId() ? stride(digit, List.of(0L)) : null;
            if (stride != null && stride > 0 && growth > 0)
                return Math.ceilDiv(size - start, stride + growth);
        }
        return UNREACHABLE;
    }

    private @Nullable Digit next(
            List<Digit> later, long stride, List<Long> range, boolean overlaps) {
        for (Digit digit : later) {
            if (digit.isId()) return digit;
            Long own = stride(digit, range);
            if (own == null || Math.abs(own) <= Math.abs(stride)) continue;
            if (!overlaps || digit.growsWithRange()) return digit;
        }
        return null;
    }

    private Need need(Digit digit, long span, long stride) {
        long steps = Math.max(0, Math.ceilDiv(span, Math.abs(stride)));
        int dimension = digit.dimension();
        if (!digit.isGroup()) return new Need(dimension, steps, 1);
        if (givens.local().isEmpty() && !digit.stride().has(Kind.LOCAL_SIZE)) {
            // The device decides how many groups there are, and only one is certain.
            return new Need(dimension, UNREACHABLE, steps == 1 ? UNREACHABLE : 1);
        }
        long grain = givens.groupSize(dimension);
        return new Need(dimension, steps * grain, grain);
    }

    private long steps(Digit digit, List<Long> range) {
        if (!digit.isId()) return Long.MAX_VALUE;
        long items = range.get(digit.dimension());
        return digit.isGroup() ? Math.ceilDiv(items, givens.groupSize(digit.dimension())) : items;
    }

    private @Nullable Long stride(Digit digit, List<Long> range) {
        return digit.stride().evaluate(symbol -> givens.valueOf(symbol, range));
    }

    private long start(List<Long> range) {
        return Objects.requireNonNull(
                polynomial.evaluate(
                        symbol -> Objects.requireNonNullElse(givens.valueOf(symbol, range), 0L)));
    }

    /** Unknown strides come last, and one with more factors is taken to be greater. */
    private List<Digit> inOrder(List<Long> range) {
        var order = new ArrayList<>(digits);
        order.sort((a, b) -> Arrays.compare(rank(a, range), rank(b, range)));
        return order;
    }

    private long[] rank(Digit digit, List<Long> range) {
        Long stride = stride(digit, range);
        long magnitude = stride == null ? Long.MAX_VALUE : Math.abs(stride);
        return new long[] {magnitude, digit.stride().symbols().size(), steps(digit, range)};
    }
}
