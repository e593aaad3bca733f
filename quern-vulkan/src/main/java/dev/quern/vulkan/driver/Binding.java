package dev.quern.vulkan.driver;

import org.jspecify.annotations.Nullable;

/**
 * What a descriptor refers to.
 *
 * @param resource the buffer, block or image, or null for a sampler. It also tells apart handles
 *     that the driver has used twice
 * @param handle a buffer, a view or a sampler
 * @param offset with {@code size}, the range of a buffer; otherwise 0
 */
public record Binding(@Nullable Object resource, long handle, long offset, long size) {}
