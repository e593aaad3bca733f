package dev.quern.cpu.profile;

import dev.quern.back.simd.plan.Arithmetic;

import java.util.Map;

/**
 * What one launch does. A byte of a buffer counts once, however often it is touched.
 *
 * @param read the bytes that are only read
 * @param written those that are only written
 * @param updated those that are both
 */
public record Work(Map<Arithmetic, Long> operations, long read, long written, long updated) {
    /** The size of the data. */
    public long footprint() {
        return read + written + updated;
    }

    /** The bytes that must come from wherever the data lies, or go back there. */
    public long traffic() {
        return read + written + 2 * updated;
    }
}
