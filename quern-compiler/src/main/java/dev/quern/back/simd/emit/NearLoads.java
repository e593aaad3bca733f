package dev.quern.back.simd.emit;

import dev.quern.back.simd.isa.Lookup;
import dev.quern.back.simd.isa.Processor;
import dev.quern.back.simd.plan.SmoothIndices;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * Loads words at {@link SmoothIndices}. If each register's lanes lie within two registers' worth of
 * memory, those are loaded whole and permuted, which is several times faster than a gather.
 */
final class NearLoads {

    /** The memory for one register's lanes, and each lane's word in it. */
    private record Window(Value start, Value index) {}

    private final LaneBuilder lanes;
    private final Builder b;

    private final CheckEmitter checks;
    private final Tables tables;
    private final Processor processor;
    private final int width;

    NearLoads(LaneBuilder lanes, CheckEmitter checks, Tables tables, Processor processor) {
        this.lanes = lanes;

        this.checks = checks;
        this.tables = tables;
        this.processor = processor;
        b = lanes.b;
        width = processor.lanes();
    }

    /** Gives each lane's element, by way of {@code gather} unless the lanes are close together. */
    Value load(ResolvedAccess access, Type element, Supplier<Value> gather) {

        LaneOffsets.Scaled scaled = access.offsets().scaled().get();
        if (scaled.scale() != Integer.BYTES || scaled.index().type().bits() != Integer.SIZE)
            return gather.get();
        var windows = new ArrayList<Window>();
        return lanes.either(
                        apart -> windows.addAll(windowsOf(access, scaled, apart)),
                        () -> List.of(pick(access, windows, element)),
                        () -> List.of(gather.get()))
                .getFirst();
    }

    /** Goes to {@code apart} unless the windows are in bounds and hold all the active lanes. */
    private List<Window> windowsOf(ResolvedAccess access, LaneOffsets.Scaled scaled, Block apart) {
        // The rows of a filter differ only in what is added to all lanes, and share the rest.
        Value index = scaled.index();
        Value common = null;
        if (index instanceof Inst sum && sum.is(Op.ADD)) {
            for (int i = 0; i < 2 && common == null; i++) {
                if (!LaneBuilder.isSpread(sum.operand(i))) continue;
                common = b.lane(sum.operand(i), 0);
                index = sum.operand(1 - i);
            }
        }
        Value least =
                b.op(
                        Op.SMIN,
                        lanes.pick(index, lanes.count, lane -> lane & -width),
                        lanes.pick(index, lanes.count, lane -> lane | (width - 1)));
        Value places = b.sub(index, least);
        lanes.expect(lanes.none(lanes.where(b.compare(Comparison.UGE, places, 2L * width))), apart);
        var windows = new ArrayList<Window>();
        for (int lane = 0; lane < lanes.count; lane += width) {
            Value first = b.extract(least, lane);
            if (common != null) first = b.add(first, common);
            // A window from the allocation's start that fits cannot wrap.
            if (!scaled.isFromStart())
                lanes.expect(
                        b.compare(Comparison.ULE, first, Integer.MAX_VALUE - 2L * width), apart);
            Value start = scaled.apply(lanes, first, Type.I64);
            lanes.expect(checks.fits(access, start, 2L * width * Integer.BYTES), apart);
            windows.add(new Window(start, lanes.slice(places, lane, width)));
        }
        return windows;
    }

    private Value pick(ResolvedAccess access, List<Window> windows, Type element) {
        Lookup lookup = Objects.requireNonNull(Lookup.of(processor, Integer.BYTES));
        Type words = Type.I32.withLanes(width);
        var pieces = new ArrayList<Value>();
        for (Window window : windows) {
            Value low = b.ptrAdd(access.base(), window.start());
            Value high = b.ptrAdd(low, lookup.registerBytes());
            List<Value> registers =
                    List.of(access.load(b, words, low), access.load(b, words, high));
            pieces.add(tables.choose(lookup, registers, window.index()));
        }
        return b.cast(Op.BITCAST, lanes.concatenate(pieces), lanes.vectorType(element));
    }
}
