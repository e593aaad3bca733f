package dev.quern.cli.range;

import dev.quern.analysis.Footprint;
import dev.quern.analysis.Footprint.Mode;
import dev.quern.analysis.Polynomial;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** One access of an argument, and the ranges that take it to the argument's end. */
final class Use {
    /** How the place of an access follows from the work-item's ids. */
    enum Style {
        /** By even steps. */
        DIRECT,
        /** By even steps, in a loop that gets to the end with any range. */
        SWEEPING,
        /** By other arithmetic, or in a way that is not known. */
        COMPUTED,
        /** Not at all: the place is fixed, or comes from data. */
        UNRELATED
    }

    /** Where a range takes an access. */
    enum Fit {
        SHORT,
        EXACT,
        BEYOND
    }

    private final Operand operand;
    private final Footprint.Access access;
    private final int dimensions;
    private final List<Index> indices = new ArrayList<>();
    private final Set<Integer> dimensionsUsed = new HashSet<>();
    private final Style style;

    Use(Operand operand, Footprint.Access access, int dimensions, Givens givens, boolean oneGroup) {
        this.operand = operand;
        this.access = access;
        this.dimensions = dimensions;
        boolean isRegular = !access.index().isEmpty();
        for (Polynomial polynomial : access.index()) {
            long size = isImage() ? operand.extent().get(indices.size()) : operand.size();
            var index = new Index(polynomial, size, givens, oneGroup);
            indices.add(index);
            isRegular &= index.isRegular();
            dimensionsUsed.addAll(index.dimensions());
        }
        if (!isRegular) style = access.mode() == Mode.ATOMIC ? Style.UNRELATED : Style.COMPUTED;
        else if (dimensionsUsed.isEmpty()) style = Style.UNRELATED;
        else style = access.sweeps() && dimensions == 1 ? Style.SWEEPING : Style.DIRECT;
    }

    Operand operand() {
        return operand;
    }

    Style style() {
        return style;
    }

    boolean writes() {
        return access.mode() != Mode.READ;
    }

    boolean isCertain() {
        return access.isCertain();
    }

    /** Whether each work-item has a place of its own. */
    boolean separatesItems() {
        return style == Style.DIRECT
                && dimensionsUsed.size() == dimensions
                && !countsGroups()
                && !isLoaded();
    }

    boolean countsGroups() {
        return indices.stream().anyMatch(Index::countsGroups);
    }

    private boolean isLoaded() {
        return indices.stream().anyMatch(Index::isLoaded);
    }

    /** Whether this is a store whose place neither data nor other arithmetic decides. */
    boolean isPlainStore() {
        return access.mode() == Mode.WRITE && style != Style.COMPUTED && !isLoaded();
    }

    /**
     * Whether a range is sure to take this access outside its argument. An image may be read so.
     */
    boolean overruns(List<Long> range) {
        boolean matters = isCertain() && style == Style.DIRECT && (writes() || !isImage());
        return matters && fit(range) == Fit.BEYOND;
    }

    private boolean isImage() {
        return operand.kind() == Operand.Kind.IMAGE;
    }

    Fit fit(List<Long> range) {
        if (style == Style.COMPUTED) {
            if (proposals().contains(range)) return Fit.EXACT;
            return Operand.product(range) < places() ? Fit.SHORT : Fit.BEYOND;
        }
        Fit apart = fit(range, false);
        return apart == Fit.EXACT || access.mode() == Mode.WRITE ? apart : fit(range, true);
    }

    private Fit fit(List<Long> range, boolean overlaps) {
        Fit fit = Fit.EXACT;
        for (Index.Need need : needs(range, overlaps)) {
            long items = range.get(need.dimension());
            if (items <= need.items() - need.grain()) return Fit.SHORT;
            if (items > need.items()) fit = Fit.BEYOND;
        }
        return fit;
    }

    private List<Index.Need> needs(List<Long> range, boolean overlaps) {
        var needs = new ArrayList<Index.Need>();
        for (Index index : indices) needs.addAll(index.needs(range, overlaps, !writes()));
        return needs;
    }

    /** The work-items that a computed access takes if each has a place of its own. */
    private long places() {
        return isImage() || indices.isEmpty() ? operand.elements() : indices.getFirst().places();
    }

    /** The ranges that this access alone suggests. In several dimensions they need a shape. */
    Set<List<Long>> proposals() {
        if (style == Style.UNRELATED) return Set.of();
        if (style == Style.COMPUTED) {
            if (dimensions == 1) return Set.of(List.of(places()));
            return operand.extent().size() == dimensions ? Set.of(operand.extent()) : Set.of();
        }
        if (dimensionsUsed.size() < dimensions) return Set.of();
        var ranges = new LinkedHashSet<List<Long>>();
        if (dimensions == 1 || isImage()) ranges.addAll(byStrides());
        if (isImage()) return ranges;
        if (dimensions == 1) addIfExact(List.of(indices.getFirst().lengthWithOwnOffset()), ranges);
        for (int skipped = shape().size() - dimensions; skipped >= 0; skipped--) {
            if (ranges.isEmpty()) addIfExact(byShape(skipped), ranges);
        }
        return ranges;
    }

    /** The ranges that the strides give, with no regard to a buffer's shape. */
    Set<List<Long>> byStrides() {
        var ranges = new LinkedHashSet<List<Long>>();
        if (style == Style.UNRELATED || style == Style.COMPUTED) return ranges;
        for (boolean overlaps : List.of(false, true)) {
            var range = new ArrayList<>(Collections.nCopies(dimensions, Index.UNREACHABLE));
            for (Index.Need need : needs(Collections.nCopies(dimensions, 0L), overlaps))
                range.set(need.dimension(), need.items());
            addIfExact(range, ranges);
        }
        return ranges;
    }

    /** The extent without the outermost axes of 1 that no dimension is left for. */
    private List<Long> shape() {
        List<Long> shape = operand.extent();
        while (shape.size() > dimensions && shape.getLast() == 1)
            shape = shape.subList(0, shape.size() - 1);
        return shape;
    }

    /**
     * Gives each id an axis, after the fastest {@code skipped}, which a work-item has to itself.
     */
    private List<Long> byShape(int skipped) {
        Index index = indices.getFirst();
        var range = new ArrayList<>(Collections.nCopies(dimensions, Index.UNREACHABLE));
        int axis = skipped;
        for (int dimension : new LinkedHashSet<>(index.dimensions())) {
            long span = operand.elementSize() * Operand.product(shape().subList(0, axis + 1));
            range.set(dimension, index.itemsAcross(dimension, span, shape().get(axis++)));
        }
        return range;
    }

    private void addIfExact(List<Long> range, Set<List<Long>> ranges) {
        if (!range.contains(Index.UNREACHABLE) && fit(range) == Fit.EXACT) ranges.add(range);
    }
}
