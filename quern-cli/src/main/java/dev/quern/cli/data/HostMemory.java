package dev.quern.cli.data;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Host memory for the data of a command. It is freed when no longer used. */
public final class HostMemory {
    /** The alignment of the widest OpenCL type, {@code long16}. */
    private static final int ALIGNMENT = 128;

    private HostMemory() {}

    public static MemorySegment zeros(long bytes) {
        try {
            return Arena.ofAuto().allocate(bytes, ALIGNMENT);
        } catch (OutOfMemoryError _) {
            throw new DataException(bytes + " bytes do not fit in memory; " + advice());
        }
    }

    /** The heap's limit, which Java also sets for this memory, and how to raise it. */
    public static String advice() {
        long limit = Runtime.getRuntime().maxMemory();
        return "Java may use %s MiB, and a setting such as QUERN_JAVA_OPTIONS=-Xmx%sg raises that"
                .formatted(limit >> 20, 2 * Math.ceilDiv(limit, 1L << 30));
    }
}
