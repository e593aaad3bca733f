/** Turns IR into SPIR-V for Vulkan. */
@NullMarked
package dev.quern.shader;

import org.jspecify.annotations.NullMarked;
