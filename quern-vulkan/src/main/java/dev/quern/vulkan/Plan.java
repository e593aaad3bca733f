package dev.quern.vulkan;

import dev.quern.runtime.spi.NdRange;
import dev.quern.vulkan.lower.Variant;

/**
 * How a launch is to run.
 *
 * @param range the launch's range, with a local size
 * @param subGroupSize the size to ask the driver for, or 0
 * @param fullSubGroups whether to ask that no sub-group has idle lanes
 * @param integerBorders whether the images that are read beyond their borders hold integers
 */
record Plan(
        NdRange range,
        Variant variant,
        int subGroupSize,
        boolean fullSubGroups,
        boolean integerBorders) {}
