/**
 * Gives a kernel sub-groups of the size that it wants, whatever the driver's.
 *
 * <p>A sub-group is a run of consecutive work-items, and {@link
 * dev.quern.back.vulkan.group.GroupIds} says which work-item an invocation is. Where the driver's
 * sub-groups are wide enough, Quern's are pieces of them. Otherwise values pass through local
 * memory between barriers. Every invocation must come to those, so {@code Lockstep} first rebuilds
 * the kernel's control flow. {@link dev.quern.back.vulkan.group.LowerSubGroups} does either.
 */
@NullMarked
package dev.quern.back.vulkan.group;

import org.jspecify.annotations.NullMarked;
