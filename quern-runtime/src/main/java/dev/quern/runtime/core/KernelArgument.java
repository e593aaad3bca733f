package dev.quern.runtime.core;

import dev.quern.abi.ImageDescriptor;
import dev.quern.runtime.spi.Argument;

/** What a launch passes for one parameter. A {@link MemoryView} is a buffer. */
public sealed interface KernelArgument
        permits MemoryView,
                PacketPipe,
                KernelArgument.Plain,
                KernelArgument.Image,
                KernelArgument.Shared {
    /** One that has no memory of a context: bytes, null, local memory or a sampler. */
    record Plain(Argument value) implements KernelArgument {}

    /** A pointer into a region of {@link SharedMemory}, whose bounds are the whole region's. */
    record Shared(MemoryView region, long offset) implements KernelArgument {}

    /** An image whose texels are the first bytes of a view. */
    record Image(ImageDescriptor descriptor, MemoryView texels) implements KernelArgument {
        public Image {
            texels.requireInside(0, descriptor.byteSize());
        }
    }
}
