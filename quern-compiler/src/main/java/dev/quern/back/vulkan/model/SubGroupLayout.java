package dev.quern.back.vulkan.model;

import java.util.Set;

/**
 * What a host has settled about the sub-groups of a module's one kernel. A module without a layout
 * asks the driver when it runs.
 *
 * @param size the work-items in a full sub-group
 * @param lanes the size of the driver's sub-groups, a multiple of {@code size}. The host must
 *     require that they are full. With 0 they are not used, and values pass through local memory
 * @param arithmetic the driver's reductions and scans that may be used
 */
public record SubGroupLayout(int size, int lanes, Set<Arithmetic> arithmetic) {
    /** A ballot has 32 bits. */
    public static final int MAX_SIZE = 32;

    /** The bytes of local memory with which a work-group decides whether a loop goes on. */
    public static final int VOTE_BYTES = 2 * Integer.BYTES;

    /** The bytes of local memory through which one work-item passes its values. */
    public static final int SLOT_BYTES = Integer.BYTES;

    /** A class of {@code OpGroupNonUniform} arithmetic. */
    public enum Arithmetic {
        /** Reductions and scans of all the lanes. */
        WHOLE,
        /** Reductions of aligned runs of lanes. */
        CLUSTERED,
        /** The others also take 64-bit integers. */
        LONG
    }

    public boolean isEmulated() {
        return lanes == 0;
    }
}
