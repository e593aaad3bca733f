package dev.quern.back.vulkan.memory;

import dev.quern.ir.Builder;
import dev.quern.ir.Value;

import java.util.List;

/** Turns a pointer into one integer, for memory and for casts, and back. */
sealed interface PointerCodec permits NarrowPointers, WidePointers {
    /** The integer for an offset into the program's data, on which all kernels agree. */
    static long ofProgramData(long offset, int pointerBits) {
        return offset + (pointerBits == Long.SIZE ? WidePointers.FIRST : NarrowPointers.FIRST);
    }

    /** The tag of a region whose address is taken, were it neither null nor passed twice. */
    Value tag(Region region);

    /** Takes the regions that the pointer may be in. */
    Value pack(Builder b, Tagged pointer, List<Region> regions);

    /** Takes the regions that the integer may point into. */
    Tagged unpack(Builder b, Value bits, List<Region> regions);
}
