package dev.quern.shader.memory;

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
 * <p>The gaps share the room that is left. The upper half of each belongs to the region after it,
 * for pointers such as that to an array that counts from 1.
 */
final class NarrowPointers implements PointerCodec {
    /** Where the program's data starts. Lower addresses are never those of a variable. */
    static final long FIRST = 1 << 20;

    private record Layout(List<Value> starts, Value halfGap) {}

    private final Tags tags;
    private final KernelMemory memory;
    private final Builder prologue;
    private @Nullable Layout layout;

    NarrowPointers(Tags tags, KernelMemory memory, Builder prologue) {
        this.tags = tags;
        this.memory = memory;
        this.prologue = prologue;
    }

    private Layout layout() {
        if (layout == null) layout = layOut(prologue);
        return layout;
    }

    /** Counts in pages, so that no sum overflows and every start is aligned. */
    private Layout layOut(Builder b) {
        List<Region> regions = memory.addressed();
        int shift = Integer.numberOfTrailingZeros(memory.pageSize());
        Value first = Constant.i32((int) Math.max(1, FIRST >> shift));
        var lengths = new ArrayList<Value>();
        Value used = first;
        for (Region region : regions) {
            // The extra page holds the rest of the bytes, and the address just past them.
            Value pages = b.op(Op.ADD, b.op(Op.LSHR, tags.size(region), shift), 1);
            lengths.add(b.select(tags.isDistinct(region), pages, Constant.i32(0)));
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
            // A buffer that is passed twice starts where its twin does, so starts are in no order.
            Value start = tags.of(region);
            Value reaches = b.compare(Comparison.UGE, bits, lowestAddress(start));
            tag = b.select(reaches, b.op(Op.UMAX, tag, start), tag);
        }
        return new Tagged(tag, b.sub(bits, tag));
    }

    /** The program's data has no gap before it, and shares what is below it with null. */
    private Value lowestAddress(Value start) {
        Value below = prologue.op(Op.UMIN, layout().halfGap(), prologue.op(Op.LSHR, start, 1));
        return prologue.sub(start, below);
    }
}
