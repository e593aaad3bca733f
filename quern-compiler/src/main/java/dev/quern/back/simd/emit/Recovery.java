package dev.quern.back.simd.emit;

import dev.quern.back.simd.plan.FaultSite;
import dev.quern.back.simd.plan.LaunchBlock;
import dev.quern.back.simd.plan.ReadRecords;
import dev.quern.back.simd.plan.WorkerBlock;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Location;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Lets a load go on when it is out of bounds. It is emitted as any other, but a check that fails
 * leads to a slow path, which loads what is inside, takes zero for the rest, and leaves a record.
 */
final class Recovery {
    private final Vectorizer vectorizer;
    private final LaneBuilder lanes;
    private final Builder b;
    private final CheckEmitter checks;
    private final FaultExits faults;
    private final Interleaving interleaving;

    Recovery(
            Vectorizer vectorizer,
            LaneBuilder lanes,
            CheckEmitter checks,
            FaultExits faults,
            Interleaving interleaving) {
        this.vectorizer = vectorizer;
        this.lanes = lanes;
        this.checks = checks;
        this.faults = faults;
        this.interleaving = interleaving;
        b = lanes.b;
    }

    /**
     * Emits a load, and gives its components.
     *
     * @param usual emits it with its checks
     * @param component loads one component for the active lanes, at offsets that are in bounds
     */
    List<Value> around(
            ResolvedAccess access, Supplier<List<Value>> usual, UnaryOperator<Value> component) {
        var isWhole = new boolean[1];
        List<Value> merged =
                lanes.either(
                        slow -> checks.recovery = slow,
                        () -> {
                            List<Value> parts = usual.get();
                            checks.recovery = null;
                            // Kept as memory has it, the vector may never need its shuffles.
                            Value whole = interleaving.wholeOf(parts);
                            isWhole[0] = whole != null;
                            return whole != null ? List.of(whole) : parts;
                        },
                        () -> {
                            List<Value> parts = loadComponents(access, component);
                            return isWhole[0] ? List.of(interleaving.join(parts)) : parts;
                        });
        return isWhole[0] ? interleaving.split(merged.getFirst(), access.components()) : merged;
    }

    /** Loads one component after another, in a loop that keeps the code short. */
    private List<Value> loadComponents(ResolvedAccess access, UnaryOperator<Value> component) {
        boolean isUniform = access.offsets().shape().isUniform();
        Value starts =
                isUniform
                        ? access.offsets().linearStart()
                        : access.offsets().scaled().get().vector(lanes, Type.I64);
        Type type =
                isUniform && access.granule() == 0
                        ? access.element()
                        : lanes.vectorType(access.element());
        if (access.components() == 1)
            return List.of(load(access, starts, Constant.i64(0), type, component));

        Block before = b.block();
        Block loop = lanes.newBlock();
        b.jump(loop);
        b.moveToEnd(loop);
        Inst index = Builder.phi(loop, Type.I64);
        // Each round appends its component to a queue, which is in order after the last.
        var queue = new ArrayList<Value>();
        for (int i = 1; i < access.components(); i++) queue.add(Builder.phi(loop, type));
        queue.add(load(access, starts, index, type, component));
        for (int i = 1; i < queue.size(); i++) {
            var waiting = (Inst) queue.get(i - 1);
            waiting.add(Constant.zero(type), before);
            waiting.add(queue.get(i), b.block());
        }
        Value next = b.op(Op.ADD, index, 1);
        index.add(Constant.i64(0), before);
        index.add(next, b.block());
        Block done = lanes.newBlock();
        b.branch(b.compare(Comparison.ULT, next, access.components()), loop, done);
        b.moveToEnd(done);
        return queue;
    }

    private Value load(
            ResolvedAccess access,
            Value starts,
            Value index,
            Type type,
            UnaryOperator<Value> component) {
        Value offsets = offsetsOf(access, starts, index);
        Value limit = checks.limit(access, access.elementSize());
        boolean isUniform = !offsets.type().isVector();
        Value fits = b.compare(Comparison.ULT, offsets, isUniform ? limit : lanes.spread(limit));
        Value all = lanes.mask;
        Value inside = isUniform ? all : lanes.where(fits);
        Value outside = isUniform ? all : lanes.where(b.not(fits));

        // The source has an access for each component of one that was combined.
        Value reported = access.parts().isEmpty() ? starts : offsets;
        lanes.when(
                isUniform ? b.not(fits) : lanes.any(outside),
                () -> record(access, index, outside, reported));
        var result = new EmittedVariable(b.function(), type);
        result.clear(b);
        lanes.when(
                isUniform ? fits : lanes.any(inside),
                () -> {
                    lanes.mask = inside;
                    Value loaded = component.apply(offsets);
                    result.set(b, isUniform ? loaded : lanes.blend(loaded, Constant.zero(type)));
                    lanes.mask = all;
                });
        return result.get(b);
    }

    private Value offsetsOf(ResolvedAccess access, Value starts, Value index) {
        Value offsets = lanes.mixed(Op.ADD, starts, b.op(Op.MUL, index, access.elementSize()));
        long period = access.parts().isEmpty() ? 0 : access.inst().size();
        if (period == 0) return offsets;
        return b.select(
                b.compare(Comparison.SGE, offsets, period), b.op(Op.SUB, offsets, period), offsets);
    }

    /** Counts a bad read of a component, and keeps it if it is the first of its place. */
    private void record(ResolvedAccess access, Value index, Value outside, Value offsets) {
        Value worker = lanes.environment.worker;
        Value offset =
                offsets.type().isVector() ? b.extract(offsets, lanes.firstOf(outside)) : offsets;
        Value count = b.op(Op.ADD, read(worker, WorkerBlock.RECOVERIES), 1);
        write(worker, WorkerBlock.RECOVERIES, count);
        List<FaultSite> sites = sitesOf(access);
        FaultSite first = sites.getFirst();
        var runaway =
                new FaultSite(
                        FaultSite.Kind.RUNAWAY_READ, first.location(), first.size(), 0, List.of());
        faults.require(
                b.compare(Comparison.ULT, count, ReadRecords.MOST_RECOVERIES),
                () -> faults.fail(runaway, outside, access.number(), offset));

        var places = new ArrayList<Constant>();
        for (FaultSite site : sites)
            places.add(Constant.i64(ReadRecords.place(vectorizer.recordOf(site))));
        Value place =
                Set.copyOf(sites).size() == 1
                        ? places.getFirst()
                        : b.extract(Constant.vector(places), b.resize(index, Type.I32, false));
        // Read here, the field takes no register in the rest of the function.
        Value savedArea = read(lanes.environment.launch, LaunchBlock.SAVED_AREA);
        Value record = b.ptrAdd(worker, b.add(savedArea, place));
        lanes.when(
                b.compare(Comparison.EQ, read(record, ReadRecords.NUMBER), 0),
                () -> {
                    write(record, ReadRecords.NUMBER, b.op(Op.ADD, access.number(), 1));
                    write(record, ReadRecords.OFFSET, offset);
                });
    }

    /** The reads in the source that an access stands for. */
    private static List<FaultSite> sitesOf(ResolvedAccess access) {
        if (access.parts().isEmpty())
            return List.of(readAt(access.inst().location(), access.bytes()));
        return access.parts().stream()
                .map(part -> readAt(part.location(), access.elementSize()))
                .toList();
    }

    private static FaultSite readAt(@Nullable Location location, int bytes) {
        return new FaultSite(FaultSite.Kind.READ, location, bytes, 0, List.of());
    }

    private Value read(Value block, long field) {
        return Environment.load(b, Type.I64, block, field, Environment.RECORDS);
    }

    private void write(Value block, long field, Value value) {
        Environment.store(b, block, field, value, Environment.RECORDS);
    }
}
