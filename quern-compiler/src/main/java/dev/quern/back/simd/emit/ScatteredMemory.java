package dev.quern.back.simd.emit;

import dev.quern.back.simd.plan.AccessPatterns;
import dev.quern.back.simd.plan.Shape;
import dev.quern.back.simd.plan.WorkerBlock;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/**
 * Loads and stores at an offset for each lane. An access for each lane is fastest on most CPUs, but
 * long; where the size of the code matters more, it is one instruction or a loop. An OpenCL vector
 * moves whole, which beats gathering each of its components.
 */
final class ScatteredMemory {
    private final LaneBuilder lanes;
    private final Builder b;
    private final Environment environment;
    private final Vectorizer vectorizer;
    private final CheckEmitter checks;

    ScatteredMemory(LaneBuilder lanes, Vectorizer vectorizer, CheckEmitter checks) {
        this.checks = checks;
        this.lanes = lanes;
        environment = lanes.environment;
        this.vectorizer = vectorizer;
        b = lanes.b;
    }

    private boolean hasInstruction(Type element, int components) {
        return components == 1 && vectorizer.processor.gathers(element.storeSize(64));
    }

    private boolean scalarizes(boolean hasInstruction) {
        return !lanes.rare
                && !(hasInstruction && vectorizer.processor.gathersFast())
                && vectorizer.affordsLaneAccesses();
    }

    /** Checks a load, and gives the lanes' values end to end, each padded to a power of two. */
    Value load(ResolvedAccess access, Type element, int components) {
        return checked(access, offsets -> List.of(load(access, offsets, element, components)))
                .getFirst();
    }

    /** Checks a store, of values in the form that a load gives. */
    void store(ResolvedAccess access, Value all, int components) {
        checked(
                access,
                offsets -> {
                    store(access, offsets, all, components);
                    return List.of();
                });
    }

    /**
     * Lanes that lie a known stride apart need one comparison and no vector of offsets, if all of
     * them take part. A load lets idle lanes do so, which does no harm inside the allocation.
     */
    private List<Value> checked(ResolvedAccess access, Function<Value, List<Value>> move) {
        Supplier<List<Value>> unchecked =
                () ->
                        move.apply(
                                access.offsets()
                                        .scaled()
                                        .get()
                                        .vector(lanes, vectorizer.offsetType()));
        Supplier<List<Value>> byLane =
                () -> {
                    checks.require(access);
                    return unchecked.get();
                };
        if (lanes.rare
                || !access.offsets().shape().isClose()
                || (access.size() instanceof Constant.Scalar size
                        && size.bits() < checks.span(access))) return byLane.get();
        if (lanes.isFull()) {
            checks.requireCheaply(access);
            return unchecked.get();
        }
        Value mask = lanes.mask;
        return lanes.either(
                rare -> {
                    checks.expectAllInside(access, rare);
                    if (access.inst().op() == Op.STORE) lanes.expect(lanes.all(mask), rare);
                },
                () -> {
                    lanes.mask = lanes.allLanes();
                    List<Value> moved = unchecked.get();
                    lanes.mask = mask;
                    return moved;
                },
                byLane);
    }

    /** Loads at offsets that are in bounds for the active lanes. */
    Value load(ResolvedAccess access, Value offsets, Type element, int components) {
        boolean hasInstruction = hasInstruction(element, components);
        boolean scalarizes = scalarizes(hasInstruction);
        if (hasInstruction && !scalarizes) {
            Type type = lanes.vectorType(element);
            return access.load(b, Op.GATHER, type, b.ptrAdd(access.base(), offsets), lanes.mask);
        }
        Type each = element.withLanes(components);
        return scalarizes ? loadEach(access, offsets, each) : loadInLoop(access, offsets, each);
    }

    private Value loadEach(ResolvedAccess access, Value offsets, Type each) {
        // Some lane is active and in bounds, so offset 0 is too.
        IntFunction<Value> offsetOf =
                scalars(access, lanes.blend(offsets, Constant.zero(offsets.type())));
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
    private IntFunction<Value> scalars(ResolvedAccess access, Value offsets) {
        Shape shape = access.offsets().shape();
        if (lanes.isFull()
                && (shape.kind() == Shape.Kind.EXACT || shape.isClose())
                && access.granule() == 0)
            return lane -> b.op(Op.ADD, access.offsets().linearStart(), lane * shape.stride());
        spill(WorkerBlock.LANE_OFFSETS, offsets);
        return lane -> spilledOffset(offsets, Constant.i32(lane));
    }

    /** Stores at offsets that are in bounds for the active lanes. */
    void store(ResolvedAccess access, Value offsets, Value all, int components) {
        Type element = all.type().element();
        boolean hasInstruction = hasInstruction(element, components);
        boolean scalarizes = scalarizes(hasInstruction);
        if (hasInstruction && !scalarizes) {
            access.store(b, Op.SCATTER, b.ptrAdd(access.base(), offsets), all, lanes.mask);
            return;
        }
        int padded = AccessPatterns.powerOfTwoAbove(components);
        if (scalarizes && lanes.isFull() && components > 1) {
            IntFunction<Value> offsetOf = scalars(access, offsets);
            for (int lane = 0; lane < lanes.count; lane++)
                access.store(
                        b,
                        b.ptrAdd(access.base(), offsetOf.apply(lane)),
                        lanes.slice(all, lane * padded, components));
            return;
        }
        spill(WorkerBlock.LANE_VALUES, all);
        BiConsumer<Value, Value> move =
                (lane, offset) -> {
                    Value value =
                            Environment.load(
                                    b,
                                    element.withLanes(components),
                                    slotOf(lane, element.withLanes(padded)),
                                    WorkerBlock.LANE_VALUES,
                                    Environment.LANES);
                    access.store(b, b.ptrAdd(access.base(), offset), value);
                };
        if (scalarizes && lanes.isFull()) {
            IntFunction<Value> offsetOf = scalars(access, offsets);
            for (int lane = 0; lane < lanes.count; lane++)
                move.accept(Constant.i32(lane), offsetOf.apply(lane));
            return;
        }
        spill(WorkerBlock.LANE_OFFSETS, offsets);
        lanes.loopOverActive(lane -> move.accept(lane, spilledOffset(offsets, lane)));
    }
}
