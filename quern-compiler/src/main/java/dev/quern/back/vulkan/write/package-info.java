/**
 * Writes a lowered shader as SPIR-V. Each instruction of the IR is by now one of Vulkan's, or
 * nearly so. Capabilities are declared by the code that needs them, so a module has no others.
 */
@NullMarked
package dev.quern.back.vulkan.write;

import org.jspecify.annotations.NullMarked;
