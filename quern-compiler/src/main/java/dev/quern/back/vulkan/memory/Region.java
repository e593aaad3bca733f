package dev.quern.back.vulkan.memory;

import dev.quern.abi.AddressSpace;
import dev.quern.back.vulkan.model.HostValue;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.back.vulkan.model.ShaderMemory;

import org.jspecify.annotations.Nullable;

/** What a pointer's tag names: one memory, which may hold several variables. */
final class Region {
    /** Where a variable starts. */
    record Place(Region region, long offset) {}

    final ShaderMemory memory;
    final AddressSpace space;

    /** For addressed memory, the address that offsets count from; null if they are addresses. */
    final @Nullable HostValue base;

    Region(ShaderMemory memory, AddressSpace space, @Nullable HostValue base) {
        this.memory = memory;
        this.space = space;
        this.base = base;
    }

    /**
     * The region for one of this one's variables. Checks need a tag for each, to know its bounds.
     */
    Region forVariable(Shader shader) {
        return shader.boundsChecks() == null ? this : new Region(memory, space, base);
    }

    /** The first offset from {@code end} on for a variable. Small ones are padded to a word. */
    static long align(long end, int alignment) {
        int step = Math.max(alignment, Integer.BYTES);
        return Math.ceilDiv(end, step) * step;
    }
}
