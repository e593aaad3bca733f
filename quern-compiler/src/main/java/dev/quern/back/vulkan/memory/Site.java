package dev.quern.back.vulkan.memory;

import dev.quern.analysis.Ranges;
import dev.quern.back.vulkan.model.Intrinsic;
import dev.quern.back.vulkan.model.Lanes;
import dev.quern.back.vulkan.model.ShaderMemory;
import dev.quern.ir.Flags;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;

/**
 * An access at a byte offset.
 *
 * @param type what is read or written
 * @param alignment what the source promises or the offset shows, whichever is more
 */
record Site(Inst call, Intrinsic.ByteAccess access, Type type, int alignment) {
    static Site of(Inst call, Intrinsic.ByteAccess access) {
        Type type = access.op() == Op.STORE ? call.operand(1).type() : call.type();
        int alignment = access.alignment();
        if (access.memory().kind() != ShaderMemory.Kind.ADDRESSED) {
            alignment =
                    Math.max(
                            alignment,
                            1 << Math.min(5, Ranges.of(call.operand(0)).trailingZeros()));
        }
        return new Site(call, access, type, alignment);
    }

    ShaderMemory memory() {
        return access.memory();
    }

    int size() {
        return Lanes.bytes(type);
    }

    boolean writes() {
        return access.op() != Op.LOAD;
    }

    boolean isProven() {
        return (access.flags() & Flags.PROVEN) != 0;
    }

    /** Whether it may see local memory that nothing has written. */
    boolean readsUnset() {
        return memory().kind() == ShaderMemory.Kind.WORKGROUP
                && access.op() != Op.STORE
                && (access.flags() & Flags.INITIALIZED) == 0;
    }

    boolean isAtomic() {
        return (access.op() != Op.LOAD && access.op() != Op.STORE)
                || (access.flags() & Flags.ATOMIC) != 0;
    }

    /** The size of the widest equal scalars that the access can be made of. */
    int unit() {
        int widest = Math.max(Lanes.bytes(type.element()), Integer.BYTES);
        return Math.min(Integer.lowestOneBit(alignment | size()), widest);
    }
}
