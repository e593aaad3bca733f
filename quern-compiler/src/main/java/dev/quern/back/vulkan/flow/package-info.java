/** Turns any control flow into the structured form that Vulkan requires. */
@NullMarked
package dev.quern.back.vulkan.flow;

import org.jspecify.annotations.NullMarked;
