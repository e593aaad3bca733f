package dev.quern.intel.resource;

import dev.quern.analysis.image.Origin;

import java.util.OptionalInt;

/**
 * Where one resource is bound.
 *
 * @param slot its number among the SRVs, the UAVs or the samplers; bindless ones share those counts
 * @param tableIndex its place in the binding table, which holds no samplers and nothing bindless
 */
public record Binding(Origin origin, Kind kind, int slot, OptionalInt tableIndex) {
    /** The binding-table index through which all local memory is reached. */
    public static final int LOCAL_MEMORY_INDEX = 254;

    /** How a resource is bound. */
    public enum Kind {
        /** A shader resource view: a read-only image. */
        SRV,
        /** An unordered access view: a buffer, or an image that can be written. */
        UAV,
        SAMPLER,
        BINDLESS_UAV,
        BINDLESS_SAMPLER
    }

    /** How images and samplers are reached. */
    public enum Mode {
        TABLE,
        BINDLESS
    }
}
