package dev.quern.runtime;

import dev.quern.runtime.spi.ItemId;

/** A work-item's global id. A dimension that the range lacks is 0. */
public record WorkItem(long x, long y, long z) {
    @Override
    public String toString() {
        return new ItemId(x, y, z).toString();
    }
}
