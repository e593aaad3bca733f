package dev.quern.vulkan.lower;

import dev.quern.abi.AddressSpace;
import dev.quern.back.vulkan.model.BoundsChecks;
import dev.quern.ir.Global;
import dev.quern.ir.Module;

/**
 * The offsets of the 32-bit words through which a running kernel and its host signal each other.
 * They follow the record of {@link BoundsChecks}, and its notes of tolerated reads follow them.
 */
public final class ControlBlock {
    /** Whoever finds that the launch must end, the host or a work-item, makes this non-zero. */
    public static final int CANCELLED = BoundsChecks.RECORD_SIZE;

    /** The kernel makes this non-zero if the driver has cut a loop short. */
    public static final int CAPPED = CANCELLED + 4;

    /** The host makes this 16, which no compiler can know. */
    public static final int SIXTEEN = CAPPED + 4;

    /**
     * The host makes this the time that a dispatch has: so many of a clock's ticks, or else of a
     * work-item's iterations, in units of 2^{@link #UNIT_BITS}.
     */
    public static final int ALLOWANCE = SIXTEEN + 4;

    /** The kernel makes this the time, in those units, at which it first looked at the clock. */
    public static final int STARTED = ALLOWANCE + 4;

    public static final int SIZE = STARTED + 4;

    public static final int UNIT_BITS = 16;

    private ControlBlock() {}

    /** A variable for the block, which is still to be added to the module. */
    static Global variableFor(Module module) {
        String name = module.freeName("control");
        return new Global(name, name, AddressSpace.GLOBAL, SIZE, Integer.BYTES, false);
    }
}
