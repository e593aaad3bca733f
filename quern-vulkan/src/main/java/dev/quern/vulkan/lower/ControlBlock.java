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
    /** The host makes this non-zero to end the launch. */
    public static final int CANCELLED = BoundsChecks.RECORD_SIZE;

    /** The kernel makes this non-zero if the driver has cut a loop short. */
    public static final int CAPPED = CANCELLED + 4;

    /** The host makes this 16, which no compiler can know. */
    public static final int SIXTEEN = CAPPED + 4;

    public static final int SIZE = SIXTEEN + 4;

    private ControlBlock() {}

    /** A variable for the block, which is still to be added to the module. */
    static Global variableFor(Module module) {
        String name = module.freeName("control");
        return new Global(name, name, AddressSpace.GLOBAL, SIZE, Integer.BYTES, false);
    }
}
