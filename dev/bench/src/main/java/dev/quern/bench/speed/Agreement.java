package dev.quern.bench.speed;

import dev.quern.abi.ScalarType;
import dev.quern.cli.data.Numbers;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/**
 * When two implementations have the same result. OpenCL lets them fuse operations and round math
 * functions differently, so floats are not compared bit for bit.
 *
 * @param outputs the arguments to compare
 * @param tolerance the largest gap; for floats, as a share of the value or, if that is smaller than
 *     most, of the output's mean magnitude
 * @param outliers the share of values that may differ freely, where rounding steers control flow
 */
record Agreement(List<Integer> outputs, ScalarType type, double tolerance, double outliers) {
    static Agreement within(double tolerance, ScalarType type, int... outputs) {
        return new Agreement(Arrays.stream(outputs).boxed().toList(), type, tolerance, 0);
    }

    Agreement exceptFor(double share) {
        return new Agreement(outputs, type, tolerance, share);
    }

    /** How an output differs from a peer's, or null if they agree. */
    @Nullable String difference(MemorySegment ours, MemorySegment theirs) {
        long count = theirs.byteSize() / type.size();
        double typical = 0;
        for (long i = 0; i < count; i++) typical += Math.abs(value(theirs, i)) / (double) count;
        if (!(typical > 0)) return "the peer's result is all zeros, or not a number";
        long wrong = 0;
        long first = 0;
        for (long i = 0; i < count; i++) {
            double expected = value(theirs, i);
            double scale = type.isFloat() ? Math.max(Math.abs(expected), typical) : 1;
            if (Math.abs(value(ours, i) - expected) <= tolerance * scale) continue;
            if (wrong++ == 0) first = i;
        }
        if ((double) wrong <= outliers * (double) count) return null;
        return "%s of %s values differ; [%s] is %s, not %s"
                .formatted(wrong, count, first, text(ours, first), text(theirs, first));
    }

    private double value(MemorySegment memory, long index) {
        long bits = Numbers.read(memory, index * type.size(), type);
        return type.isFloat() ? Numbers.toDouble(bits, type) : (double) bits;
    }

    private String text(MemorySegment memory, long index) {
        return Numbers.format(Numbers.read(memory, index * type.size(), type), type);
    }
}
