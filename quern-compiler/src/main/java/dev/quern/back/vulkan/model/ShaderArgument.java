package dev.quern.back.vulkan.model;

import dev.quern.spirv.reflect.ReflectionOp;

/** How the host passes a kernel's argument. */
public sealed interface ShaderArgument {
    /** A buffer, an image or a sampler, of the kind that {@code report} names. */
    record Bound(ReflectionOp report, Descriptor descriptor) implements ShaderArgument {}

    /** A value, or a buffer's address, at an offset into {@code holder}. */
    record ByValue(HostValue holder, int offset, int size, boolean isAddress)
            implements ShaderArgument {}

    /** Local memory whose size the host sets. */
    record Sized(ShaderMemory memory) implements ShaderArgument {}
}
