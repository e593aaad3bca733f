package dev.quern.back.simd.emit;

import dev.quern.back.simd.plan.AccessPatterns;
import dev.quern.back.simd.plan.Way;
import dev.quern.back.simd.plan.WorkerBlock;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import java.util.ArrayList;
import java.util.function.IntFunction;

/**
 * Loads and stores at an offset for each lane, once the active lanes are known to be in bounds. An
 * OpenCL vector moves whole, which beats gathering each of its components.
 */
final class ScatteredMemory {
    private final LaneBuilder lanes;
    private final Builder b;
    private final Environment environment;

    ScatteredMemory(LaneBuilder lanes) {
        this.lanes = lanes;
        environment = lanes.environment;

        b = lanes.b;
    }

    /** Gives the lanes' values end to end, each padded to a power of two. */
    Value load(ResolvedAccess access, Way way, Value offsets, Type each) {
        if (way == Way.INDEXED) {
            Type type = lanes.vectorType(each);
            return access.load(b, Op.GATHER, type, b.ptrAdd(access.base(), offsets), lanes.mask);
        }
        if (way == Way.LOOP) return loadInLoop(access, offsets, each);
        // Some lane is active and in bounds, so offset 0 is too.
        return loadEach(access, scalars(lanes.blend(offsets, Constant.zero(offsets.type()))), each);
    }

    /** Loads for every lane, active or not. */
    Value loadEach(ResolvedAccess access, IntFunction<Value> offsetOf, Type each) {
        int padded = AccessPatterns.powerOfTwoAbove(each.lanes());
        var loaded = new ArrayList<Value>();
        for (int lane = 0; lane < lanes.count; lane++) {
            Value value = access.load(b, each, b.ptrAdd(access.base(), offsetOf.apply(lane)));
            loaded.add(
                    padded == each.lanes()
                            ? value
                            : lanes.pick(value, padded, i -> i < each.lanes() ? i : -1));
        }
        return each.isVector() ? lanes.concatenate(loaded) : b.vector(loaded);
    }

    private Value loadInLoop(ResolvedAccess access, Value offsets, Type each) {
        Type padded = each.withLanes(AccessPatterns.powerOfTwoAbove(each.lanes()));
        spill(WorkerBlock.LANE_OFFSETS, offsets);
        lanes.loopOverActive(lane -> {
            Value value =
                    access.load(b, each, b.ptrAdd(access.base(), spilledOffset(offsets, lane)));
            Environment.store(
                    b, slotOf(lane, padded), WorkerBlock.LANE_VALUES, value, Environment.LANES);
        });
        return Environment.load(
                b,
                each.withLanes(padded.lanes() * lanes.count),
                environment.worker,
                WorkerBlock.LANE_VALUES,
                Environment.LANES);
    }

    /**
     * Spills a vector, since reloading a lane is cheaper than extracting it. The store is volatile
     * so that LLVM keeps it.
     */
    private void spill(long area, Value vector) {
        Environment.store(b, environment.worker, area, vector, Environment.LANES)
                .setFlags(Flags.VOLATILE);
    }

    private Value slotOf(Value lane, Type type) {
        Value pointer = environment.worker;
        int size = type.storeSize(64);
        return lane instanceof Constant.Scalar known
                ? b.ptrAdd(pointer, known.bits() * size)
                : b.ptrAdd(pointer, b.op(Op.MUL, b.resize(lane, Type.I64, false), size));
    }

    private Value spilledOffset(Value offsets, Value lane) {
        Type type = offsets.type().element();
        return b.resize(
                Environment.load(
                        b, type, slotOf(lane, type), WorkerBlock.LANE_OFFSETS, Environment.LANES),
                Type.I64,
                false);
    }

    /** Gives each lane's element of {@code offsets}. */
    private IntFunction<Value> scalars(Value offsets) {
        spill(WorkerBlock.LANE_OFFSETS, offsets);
        return lane -> spilledOffset(offsets, Constant.i32(lane));
    }

    /** Stores values in the form that {@link #load} gives. */
    void store(ResolvedAccess access, Way way, Value offsets, Value all, int components) {
        Type element = all.type().element();
        if (way == Way.INDEXED) {
            access.store(b, Op.SCATTER, b.ptrAdd(access.base(), offsets), all, lanes.mask);
            return;
        }
        if (way == Way.EACH_LANE) {
            storeEach(access, scalars(offsets), all, components);
            return;
        }
        spill(WorkerBlock.LANE_VALUES, all);
        spill(WorkerBlock.LANE_OFFSETS, offsets);
        lanes.loopOverActive(lane ->
                access.store(
                        b,
                        b.ptrAdd(access.base(), spilledOffset(offsets, lane)),
                        spilledValue(element, components, lane)));
    }

    /** Stores for every lane, in order. */
    void storeEach(ResolvedAccess access, IntFunction<Value> offsetOf, Value all, int components) {
        if (components == 1) spill(WorkerBlock.LANE_VALUES, all);
        int padded = AccessPatterns.powerOfTwoAbove(components);
        for (int lane = 0; lane < lanes.count; lane++) {
            Value value =
                    components == 1
                            ? spilledValue(all.type().element(), 1, Constant.i32(lane))
                            : lanes.slice(all, lane * padded, components);
            access.store(b, b.ptrAdd(access.base(), offsetOf.apply(lane)), value);
        }
    }

    private Value spilledValue(Type element, int components, Value lane) {
        Value slot = slotOf(lane, element.withLanes(AccessPatterns.powerOfTwoAbove(components)));
        return Environment.load(
                b, element.withLanes(components), slot, WorkerBlock.LANE_VALUES, Environment.LANES);
    }
}
