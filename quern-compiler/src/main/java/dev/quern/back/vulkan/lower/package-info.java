/**
 * Passes that replace what Vulkan lacks: kernel arguments, work-item and image functions, wide
 * vectors, and arithmetic that has no instruction.
 */
@NullMarked
package dev.quern.back.vulkan.lower;

import org.jspecify.annotations.NullMarked;
