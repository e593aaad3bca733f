package dev.quern.cpu.vector;

import dev.quern.cpu.plan.Processor;
import dev.quern.cpu.plan.WorkerBlock;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import java.util.ArrayList;
import java.util.List;

/**
 * Loads and stores at an offset for each lane, once the active lanes are known to be in bounds. A
 * vector moves whole, lane by lane, which beats gathering each of its components.
 */
final class ScatteredMemory {
    private final LaneBuilder lanes;
    private final Builder b;
    private final Environment environment;
    private final Processor processor;

    ScatteredMemory(LaneBuilder lanes, Environment environment, Processor processor) {
        this.lanes = lanes;
        this.environment = environment;
        this.processor = processor;
        b = lanes.b;
    }

    List<Value> load(Access access, Value offsets, Type element, int components) {
        Type type = lanes.vectorType(element);
        if (components == 1 && processor.gathers(element.storeSize(64))) {
            return List.of(
                    access.mark(
                            b.access(
                                    Op.GATHER,
                                    type,
                                    1,
                                    b.ptrAdd(access.base(), offsets),
                                    lanes.mask,
                                    Constant.zero(type))));
        }
        // Some lane is active and in bounds, so offset 0 is too.
        Value safe = lanes.blend(offsets, Constant.zero(offsets.type()));
        int padded = LaneBuilder.powerOfTwoAbove(components);
        var loaded = new ArrayList<Value>();
        for (Value offset : scalars(safe)) {
            Value value =
                    access.mark(
                            b.load(
                                    element.withLanes(components),
                                    b.ptrAdd(access.base(), offset),
                                    1));
            loaded.add(
                    padded == components
                            ? value
                            : lanes.pick(value, padded, i -> i < components ? i : -1));
        }
        if (components == 1) return List.of(b.vector(loaded));
        Value all = lanes.concatenate(loaded);
        var parts = new ArrayList<Value>();
        for (int i = 0; i < components; i++) {
            int component = i;
            parts.add(lanes.pick(all, lanes.count, lane -> lane * padded + component));
        }
        return parts;
    }

    private List<Value> scalars(Value offsets) {
        var scalars = new ArrayList<Value>();
        for (int lane = 0; lane < lanes.count; lane++)
            scalars.add(b.resize(b.extract(offsets, lane), Type.I64, false));
        return scalars;
    }

    void store(Access access, Value offsets, List<Value> parts) {
        int components = parts.size();
        if (components == 1
                && processor.scatters(parts.getFirst().type().element().storeSize(64))) {
            access.mark(
                    b.access(
                            Op.SCATTER,
                            Type.VOID,
                            1,
                            b.ptrAdd(access.base(), offsets),
                            parts.getFirst(),
                            lanes.mask));
            return;
        }
        int padded = LaneBuilder.powerOfTwoAbove(components);
        Value all =
                lanes.pick(
                        lanes.concatenate(parts),
                        padded * lanes.count,
                        at -> at % padded * lanes.count + at / padded);
        List<Value> targets = scalars(lanes.isFull() ? offsets : addressesOrSink(access, offsets));
        for (int lane = 0; lane < lanes.count; lane++) {
            int start = lane * padded;
            Value value =
                    components == 1
                            ? b.extract(all, lane)
                            : lanes.pick(all, components, i -> start + i);
            access.mark(
                    b.store(
                            lanes.isFull()
                                    ? b.ptrAdd(access.base(), targets.get(lane))
                                    : b.cast(Op.INTTOPTR, targets.get(lane), Environment.POINTER),
                            value,
                            1));
        }
    }

    /** Inactive lanes store where nothing reads, which needs no branch. */
    private Value addressesOrSink(Access access, Value offsets) {
        Value addresses =
                lanes.mixed(
                        Op.ADD,
                        b.resize(offsets, lanes.vectorType(Type.I64), false),
                        b.cast(Op.PTRTOINT, access.base(), Type.I64));
        return lanes.blend(
                addresses,
                lanes.spread(
                        b.cast(
                                Op.PTRTOINT,
                                b.ptrAdd(environment.worker, WorkerBlock.SINK),
                                Type.I64)));
    }
}
