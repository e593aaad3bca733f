package dev.quern.abi;

import java.util.List;

/**
 * A kernel's interface.
 *
 * @param requiredGroupSize the three sizes of {@code reqd_work_group_size}, or empty
 * @param requiredSubGroupSize the size given by {@code intel_reqd_sub_group_size}, or 0
 * @param attributes the kernel's attributes as written, separated by spaces
 */
public record KernelInfo(
        String name,
        List<Parameter> parameters,
        List<Integer> requiredGroupSize,
        int requiredSubGroupSize,
        String attributes) {
    /** The sub-group size on the cpu and debug devices, for a kernel that requires none. */
    public static final int DEFAULT_SUB_GROUP_SIZE = 16;

    public KernelInfo {
        parameters = List.copyOf(parameters);
        requiredGroupSize = List.copyOf(requiredGroupSize);
    }

    /** The sub-group size on the cpu and debug devices, whatever the machine's vector width. */
    public int subGroupSize() {
        return requiredSubGroupSize != 0 ? requiredSubGroupSize : DEFAULT_SUB_GROUP_SIZE;
    }
}
