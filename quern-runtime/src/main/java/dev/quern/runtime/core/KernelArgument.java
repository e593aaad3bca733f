package dev.quern.runtime.core;

import dev.quern.abi.ImageDescriptor;
import dev.quern.runtime.spi.Argument;

/** What a launch passes for one parameter. A {@link MemoryView} is a buffer. */
public sealed interface KernelArgument
        permits MemoryView, PacketPipe, KernelArgument.Plain, KernelArgument.Image {
    /** One that has no memory of a context: bytes, null, local memory or a sampler. */
    record Plain(Argument value) implements KernelArgument {}

    /** An image whose texels are the first bytes of a view, tightly packed. */
    record Image(ImageDescriptor descriptor, MemoryView texels) implements KernelArgument {
        public Image {
            texels.requireInside(0, descriptor.byteSize());
        }
    }
}
