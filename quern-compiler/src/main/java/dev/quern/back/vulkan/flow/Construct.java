package dev.quern.back.vulkan.flow;

import dev.quern.ir.Block;

import org.jspecify.annotations.Nullable;

/**
 * What a block heads.
 *
 * @param merge where the paths through the construct meet again
 * @param latch for a loop, the one block that leads back; otherwise null
 * @param flags the loop's {@code Flags.UNROLL} or {@code Flags.NO_UNROLL}
 */
public record Construct(Block merge, @Nullable Block latch, int flags) {}
