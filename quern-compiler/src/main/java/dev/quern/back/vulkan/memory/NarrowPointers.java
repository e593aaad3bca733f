package dev.quern.back.vulkan.memory;

import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Op;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/**
 * A 32-bit pointer has no bits to spare, so the shader lays its regions out in one address space,
 * by the sizes that they have in this launch. A tag is the address at which its region starts.
 *
 * <pre>
 * null | program data | gap | region | gap | region | gap
 * </pre>
 *
 * <p>The gaps share the room that is left. A region owns half of the gap on each side, for pointers
 * such as that to an array that counts from 1. Any other address is an offset from null.
 */
final class NarrowPointers implements PointerCodec {
    /** Where the program's data starts. Lower addresses are never those of a variable. */
    static final long FIRST = 1 << 20;

    private record Layout(List<Value> starts, Value halfGap) {}

    private final Tags tags;
    private final KernelMemory memory;
    private final Builder prologue;
    private final int shift;
    private @Nullable Layout layout;

    NarrowPointers(Tags tags, KernelMemory memory, Builder prologue) {
        this.tags = tags;
        this.memory = memory;
        this.prologue = prologue;
        shift = Integer.numberOfTrailingZeros(memory.pageSize());
    }

    private Layout layout() {
        if (layout == null) layout = layOut(prologue);
        return layout;
    }

    /** Counts in pages, so that no sum overflows and every start is aligned. */
    private Layout layOut(Builder b) {
        List<Region> regions = memory.addressed();
        Value first = Constant.i32((int) Math.max(1, FIRST >> shift));
        var lengths = new ArrayList<Value>();
        Value used = first;
        for (Region region : regions) {
            lengths.add(b.select(tags.isDistinct(region), pages(region), Constant.i32(0)));
            used = b.add(used, lengths.getLast());
        }
        Value all = Constant.i32(1 << (Integer.SIZE - shift));
        Value gap = b.op(Op.UDIV, b.sub(all, b.op(Op.UMIN, used, all)), regions.size() + 1);
        var starts = new ArrayList<Value>();
        Value next = memory.startsWithProgramData() ? first : b.add(first, gap);
        for (Value length : lengths) {
            starts.add(b.op(Op.SHL, next, shift));
            next = b.add(next, b.add(length, gap));
        }
        return new Layout(starts, b.op(Op.SHL, gap, shift - 1));
    }

    /** The extra page holds the rest of the bytes, and the address just past them. */
    private Value pages(Region region) {
        return prologue.op(Op.ADD, prologue.op(Op.LSHR, tags.size(region), shift), 1);
    }

    @Override
    public Value tag(Region region) {
        return layout().starts().get(memory.numberOf(region));
    }

    @Override
    public Value pack(Builder b, Tagged pointer, List<Region> regions) {
        return b.add(pointer.tag(), pointer.offset());
    }

    @Override
    public Tagged unpack(Builder b, Value bits, List<Region> regions) {
        Value tag = Constant.i32(0);
        for (Region region : regions) {
            // A null buffer starts at 0, and must not win over a region that is there.
            tag = b.select(owns(b, region, bits), b.op(Op.UMAX, tag, tags.of(region)), tag);
        }
        return new Tagged(tag, b.sub(bits, tag));
    }

    private Value owns(Builder b, Region region, Value address) {
        Value start = tags.of(region);
        Value halfGap = layout().halfGap();
        // The program's data has no gap before it, and shares what is below it with null.
        Value below = prologue.op(Op.UMIN, halfGap, prologue.op(Op.LSHR, start, 1));
        Value above = prologue.add(prologue.op(Op.SHL, pages(region), shift), halfGap);
        Value distance = b.sub(address, prologue.sub(start, below));
        return b.compare(Comparison.ULT, distance, prologue.add(below, above));
    }
}
