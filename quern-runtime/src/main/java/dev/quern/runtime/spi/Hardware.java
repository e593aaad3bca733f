package dev.quern.runtime.spi;

import dev.quern.abi.KernelInfo;

import org.jspecify.annotations.Nullable;

import java.util.List;

/**
 * What a device runs on, for programs that choose or tune by it.
 *
 * @param gpu null if it is the host's processor
 * @param subGroupSize that of a kernel which requires none
 * @param subGroupSizes those that a kernel may require
 */
public record Hardware(@Nullable Gpu gpu, int subGroupSize, List<Integer> subGroupSizes) {
    public static final Hardware HOST =
            new Hardware(null, KernelInfo.DEFAULT_SUB_GROUP_SIZE, List.of(8, 16, 32));

    /**
     * A graphics processor, or software that stands in for one.
     *
     * @param vendorId its maker's PCI or Khronos number
     * @param memory the bytes of its largest heap
     */
    public record Gpu(String model, int vendorId, long memory, boolean sharesHostMemory) {}
}
