/**
 * Vulkan's compute API as a few Java objects, which know nothing of OpenCL.
 *
 * <p>A {@link dev.quern.vulkan.driver.Gpu} is a logical device with its queues. It makes buffers,
 * images and {@link dev.quern.vulkan.driver.Shader}s, and runs {@link
 * dev.quern.vulkan.driver.Commands}. Each command sees all that earlier ones of its queue wrote, on
 * any thread, so callers need no barriers. A Vulkan error becomes a {@link
 * dev.quern.runtime.spi.CodedException}.
 */
@NullMarked
package dev.quern.vulkan.driver;

import org.jspecify.annotations.NullMarked;
