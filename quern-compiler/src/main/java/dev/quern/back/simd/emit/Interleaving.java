package dev.quern.back.simd.emit;

import dev.quern.back.simd.isa.Processor;
import dev.quern.back.simd.plan.AccessPatterns;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.PassDriver;
import dev.quern.transform.memory.PromoteLocals;
import dev.quern.transform.scalar.RemoveDeadCode;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Converts between a vector for each component, which code computes on, and the whole: the lanes'
 * OpenCL vectors end to end, each padded to a power of two, which memory holds.
 *
 * <p>A conversion starts as the plainest shuffles that do it. Once the function is complete, {@link
 * WholeVectors} removes those that it can, and the rest become a {@link Transposition}.
 */
final class Interleaving {
    /** A whole that was split into these components. */
    record Split(Value whole, List<Value> parts) {}

    /** A shuffle that makes a whole of so many components, which it has end to end. */
    record Join(Inst whole, int components) {}

    private final LaneBuilder lanes;
    private final Processor processor;

    /** By their first components. */
    private final Map<Value, Split> splits = new LinkedHashMap<>();

    private final List<Join> joins = new ArrayList<>();

    Interleaving(LaneBuilder lanes, Processor processor) {
        this.lanes = lanes;
        this.processor = processor;
    }

    List<Value> split(Value whole, int components) {
        if (components == 1) return List.of(whole);
        int padded = AccessPatterns.powerOfTwoAbove(components);
        var parts = new ArrayList<Value>();
        for (int i = 0; i < components; i++) {
            int component = i;
            parts.add(lanes.pick(whole, lanes.count, lane -> lane * padded + component));
        }
        splits.put(parts.getFirst(), new Split(whole, parts));
        return parts;
    }

    Value join(List<Value> parts) {
        if (parts.size() == 1) return parts.getFirst();
        int padded = AccessPatterns.powerOfTwoAbove(parts.size());
        Value whole =
                lanes.pick(
                        lanes.concatenate(parts),
                        padded * lanes.count,
                        i -> i % padded * lanes.count + i / padded);
        joins.add(new Join((Inst) whole, parts.size()));
        return whole;
    }

    /** What these were split from, if they are its components in order. */
    @Nullable Value wholeOf(List<Value> parts) {
        Split split = splits.get(parts.getFirst());
        return split != null && split.parts().equals(parts) ? split.whole() : null;
    }

    List<Value> partsOf(Join join) {
        var parts = new ArrayList<Value>();
        for (int i = 0; i < join.components(); i++)
            parts.add(lanes.slice(join.whole().operand(0), i * lanes.count, lanes.count));
        return parts;
    }

    /** Gives each conversion its final form. */
    void finish() {
        if (splits.isEmpty() && joins.isEmpty()) return;
        Function fn = lanes.b.function();
        var driver = new PassDriver();
        driver.run(new PromoteLocals(), fn);
        driver.run(new RemoveDeadCode(), fn);
        joins.removeIf(join -> !join.whole().isPlaced());
        if (!splits.isEmpty()) {
            var bundles = new Bundles(lanes.count, this, List.copyOf(splits.values()), joins);
            new WholeVectors(lanes, this, bundles).run();
            driver.run(new RemoveDeadCode(), fn);
        }
        for (Join join : joins) {
            if (join.whole().isPlaced()) transpose(join);
        }
        for (Split split : splits.values()) transpose(split);
    }

    private void transpose(Join join) {
        lanes.b.moveBefore(join.whole());
        Value whole = transposition(join.whole().type()).join(LaneBuilder.padded(partsOf(join)));
        lanes.replaceSliced(join.whole(), whole);
    }

    private void transpose(Split split) {
        List<Value> fields = null;
        for (int i = 0; i < split.parts().size(); i++) {
            var part = (Inst) split.parts().get(i);
            if (!part.isPlaced()) continue;
            if (fields == null) {
                lanes.b.moveBefore(part);
                fields = transposition(split.whole().type()).split(part.operand(0));
            }
            part.replaceWith(fields.get(i));
        }
    }

    private Transposition transposition(Type whole) {
        return new Transposition(lanes, processor, whole.element(), whole.lanes() / lanes.count);
    }
}
