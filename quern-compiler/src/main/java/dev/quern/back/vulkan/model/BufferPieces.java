package dev.quern.back.vulkan.model;

import java.util.Map;

/**
 * The buffer arguments that are too large for one descriptor. Each is bound in pieces, at its own
 * binding and those that follow it. Reflection tells only of the first.
 *
 * @param size the bytes of every piece but the last: a power of two
 * @param counts how many pieces there are, by the argument's position
 */
public record BufferPieces(long size, Map<Integer, Integer> counts) {
    public static final BufferPieces NONE = new BufferPieces(0, Map.of());
}
