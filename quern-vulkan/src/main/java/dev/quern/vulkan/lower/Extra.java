package dev.quern.vulkan.lower;

import dev.quern.abi.ImageField;

/** An argument that lowering has put after a kernel's own. */
public sealed interface Extra {
    /** One that is 32 bits, passed by value. */
    sealed interface Word extends Extra {}

    /** An int: one of the sizes of the image at this position. */
    record ImageSize(int image, ImageField field) implements Word {}

    /** An int: the byte of its buffer at which the argument at this position starts. */
    record ViewStart(int argument) implements Word {}

    /** A uint: the bytes of the buffer or local memory at this position. */
    record Size(int argument) implements Word {}

    /** A pointer to the memory of a variable that the host reads. */
    record Variable() implements Extra {}

    /** A pointer to the {@link ControlBlock}. */
    record Control() implements Extra {}
}
