package dev.quern.back.vulkan.flow;

import dev.quern.ir.Block;

import org.jspecify.annotations.Nullable;

/**
 * The selection or loop of which a block is the header.
 *
 * @param merge where the paths through the construct meet again
 * @param latch for a loop, the source of its one back edge; otherwise null
 * @param flags the loop's {@code Flags.UNROLL} or {@code Flags.NO_UNROLL}
 */
public record Construct(Block merge, @Nullable Block latch, int flags) {}
