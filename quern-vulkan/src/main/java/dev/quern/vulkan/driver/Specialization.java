package dev.quern.vulkan.driver;

import java.util.Map;

/**
 * What sets one pipeline of a shader apart from another.
 *
 * @param constants the value of each specialization constant, by its id
 * @param subGroupSize the size to ask for, or 0 to leave it to the driver
 * @param fullSubGroups whether to ask that no sub-group has idle lanes
 */
public record Specialization(
        Map<Integer, Integer> constants, int subGroupSize, boolean fullSubGroups) {}
