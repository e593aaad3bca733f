package dev.quern.back.simd.plan;

import dev.quern.back.simd.isa.Lookup;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

/**
 * How one load or store is made in memory that lanes share.
 *
 * @param unit what moves for each lane: a vector that fits a word moves as one
 * @param otherwise the short code for when a test finds that {@code way} will not do; null if it
 *     always does
 * @param run where the lanes lie, if {@code way} makes use of that
 * @param table the entries that a load can reach, if one test checks them all
 * @param pieces into how many parts a store with idle lanes is cut, so that only those with both
 *     kinds of lane are made the slow way
 */
public record Strategy(
        Type unit,
        Way way,
        @Nullable Way otherwise,
        @Nullable Run run,
        @Nullable Table table,
        int pieces) {
    Strategy(
            Type unit, Way way, @Nullable Way otherwise, @Nullable Run run, @Nullable Table table) {
        this(unit, way, otherwise, run, table, 1);
    }

    /**
     * A part of an allocation that is read at an index with a known range.
     *
     * @param showsWraps see {@link dev.quern.analysis.Affine}
     * @param lookup null if an access for each lane is faster
     */
    public record Table(Value index, int entries, boolean showsWraps, @Nullable Lookup lookup) {}

    /** How granules of a private variable are loaded and stored. */
    public record Private(Way load, Way store) {}
}
