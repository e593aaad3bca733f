package dev.quern.runtime.spi;

/** A work-item's global id. A dimension that the range lacks is 0. */
public record ItemId(long x, long y, long z) {
    @Override
    public String toString() {
        return "(" + x + ", " + y + ", " + z + ")";
    }
}
