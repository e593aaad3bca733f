package dev.quern.shader.memory;

import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Op;
import dev.quern.ir.TargetException;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.options.VulkanFeature;
import dev.quern.shader.model.EntryPoint;
import dev.quern.shader.model.Shader;

/**
 * A pointer as one integer, for memory and for casts: the tag in the top bits, plus the offset.
 * Tags count in reversed bits, so the first region's is the same however many bits a kernel takes.
 * An offset may be a little below zero, as in a pointer to an array that counts from 1.
 */
final class PointerCodec {
    private static final int SLACK = 1 << 28;

    /** The top byte of a device address is all zeros or all ones, so any other is a tag. */
    private static final int TOP_BYTE = 0xFF000000;

    private final Type integer;
    private final Type offsetType;
    private final int mask;

    PointerCodec(Shader shader, EntryPoint entry, int tagCount) {
        integer = shader.module().sizeType();
        boolean isPhysical = shader.has(VulkanFeature.PHYSICAL_STORAGE_BUFFERS);
        offsetType = isPhysical ? Type.I64 : Type.I32;
        int bits = Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(1, tagCount - 1));
        mask = isPhysical ? TOP_BYTE : -1 << (Integer.SIZE - bits);
        if (tagCount > 0xFF && (isPhysical || integer.bits() == Integer.SIZE)) {
            throw new TargetException(
                    entry.location(),
                    "the addresses of more than 254 variables are stored or cast to integers");
        }
    }

    /** The tag of the region with this number, where 0 is null. */
    static int tag(int number) {
        return Integer.reverse(number);
    }

    /** The integer for an offset into the region numbered 1. */
    static long ofFirstRegion(long offset, int pointerBits) {
        return (1L << (pointerBits - 1)) + offset;
    }

    Type offsetType() {
        return offsetType;
    }

    /** An offset in a form that sorts without a sign. */
    Value sortable(Builder b, Value offset) {
        return b.op(Op.ADD, offset, SLACK);
    }

    Value pack(Builder b, Tagged pointer) {
        if (integer.bits() == Integer.SIZE) return b.add(pointer.tag(), pointer.offset());
        Value offset = b.op(Op.SUB, b.resize(sortable(b, pointer.offset()), integer, false), SLACK);
        return b.add(raise(b, pointer.tag()), offset);
    }

    Tagged unpack(Builder b, Value bits) {
        if (integer.bits() == Integer.SIZE) {
            Value tag = b.op(Op.AND, b.op(Op.ADD, bits, Integer.lowestOneBit(mask) >>> 4), mask);
            return new Tagged(tag, b.sub(bits, tag));
        }
        Value high = b.resize(b.op(Op.LSHR, b.op(Op.ADD, bits, SLACK), 32), Type.I32, false);
        Value tag = b.op(Op.AND, high, mask);
        if (offsetType.bits() == Integer.SIZE)
            return new Tagged(tag, b.resize(bits, offsetType, false));
        tag = b.select(b.compare(Comparison.EQ, tag, TOP_BYTE), Constant.i32(0), tag);
        return new Tagged(tag, b.sub(bits, raise(b, tag)));
    }

    private Value raise(Builder b, Value tag) {
        return b.op(Op.SHL, b.resize(tag, integer, false), 32);
    }
}
