package dev.quern.back.vulkan.memory;

import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import java.util.List;

/**
 * A 64-bit pointer is its tag in the high word, plus its offset. Tags count in reversed bits, from
 * the top. Any other high word is a tag too, of no region, so a host's pointer keeps its bits.
 */
final class WidePointers implements PointerCodec {
    static final long FIRST = Long.MIN_VALUE;

    /** The most regions that the top byte can tell from a device address. */
    static final int MOST_BESIDE_ADDRESSES = 254;

    /** The top byte of a device address is all zeros or all ones, so any other is a tag. */
    private static final int TOP_BYTE = 0xFF000000;

    /** With bounds checks, an offset keeps this many bits in memory, so a far one is still seen. */
    private static final int CHECKED_OFFSET_BITS = 48;

    private final Tags tags;
    private final KernelMemory memory;
    private final boolean hasWideOffsets;

    WidePointers(Tags tags, KernelMemory memory) {
        this.tags = tags;
        this.memory = memory;
        hasWideOffsets = memory.offsetType().bits() == Long.SIZE;
    }

    @Override
    public Value tag(Region region) {
        return Constant.i32(Integer.reverse(memory.numberOf(region) + 1));
    }

    @Override
    public Value pack(Builder b, Tagged pointer, List<Region> regions) {
        Value offset = pointer.offset();
        if (!hasWideOffsets) {
            Value slack = tags.slack(regions);
            offset = b.sub(widen(b, b.add(offset, slack)), widen(b, slack));
        }
        return b.add(raise(b, pointer.tag()), offset);
    }

    @Override
    public Tagged unpack(Builder b, Value bits, List<Region> regions) {
        if (hasWideOffsets && !memory.isPhysical()) {
            Value rounded = b.op(Op.ADD, bits, 1L << (CHECKED_OFFSET_BITS - 1));
            Value top = b.op(Op.AND, rounded, -1L << CHECKED_OFFSET_BITS);
            return new Tagged(highWord(b, top), b.sub(bits, top));
        }
        Value slack = widen(b, tags.slack(regions));
        Value high = highWord(b, b.add(bits, slack));
        if (!hasWideOffsets) return new Tagged(high, b.resize(bits, Type.I32, false));
        Value tag = b.op(Op.AND, high, TOP_BYTE);
        tag = b.select(b.compare(Comparison.EQ, tag, TOP_BYTE), Constant.i32(0), tag);
        return new Tagged(tag, b.sub(bits, raise(b, tag)));
    }

    private static Value highWord(Builder b, Value bits) {
        return b.resize(b.op(Op.LSHR, bits, Integer.SIZE), Type.I32, false);
    }

    private static Value widen(Builder b, Value word) {
        return b.resize(word, Type.I64, false);
    }

    private static Value raise(Builder b, Value tag) {
        return b.op(Op.SHL, widen(b, tag), Integer.SIZE);
    }
}
