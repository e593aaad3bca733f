package dev.quern.vulkan.lower;

import dev.quern.abi.AddressSpace;
import dev.quern.ir.Global;
import dev.quern.ir.Module;

/**
 * The offsets of the 32-bit words through which a running kernel and its host signal each other.
 */
public final class ControlBlock {
    /** The host makes this non-zero to end the launch. */
    public static final int CANCELLED = 0;

    /** The kernel makes this non-zero if the driver has cut a loop short. */
    public static final int CAPPED = 4;

    /** The host makes this 16, which no compiler can know. */
    public static final int SIXTEEN = 8;

    public static final int SIZE = 16;

    private ControlBlock() {}

    static Global addTo(Module module) {
        String name = module.freeName("control");
        var block = new Global(name, name, AddressSpace.GLOBAL, SIZE, SIZE, false);
        module.addGlobal(block);
        return block;
    }
}
