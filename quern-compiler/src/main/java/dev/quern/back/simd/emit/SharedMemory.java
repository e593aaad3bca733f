package dev.quern.back.simd.emit;

import dev.quern.back.simd.isa.Processor;
import dev.quern.back.simd.plan.AccessPatterns;
import dev.quern.back.simd.plan.Shape;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;

/**
 * Loads and stores in memory that lanes share. Where lanes lie a small stride apart, provably or by
 * a test at run time, one comparison checks the whole run and one wide access moves it.
 */
final class SharedMemory {
    private final LaneBuilder lanes;
    private final Builder b;
    private final CheckEmitter checks;
    private final ScatteredMemory scattered;
    private final Tables tables;
    private final Processor processor;
    private final Interleaving interleaving;
    private final Type offsetType;

    /**
     * What each lane moves, and where the lanes lie.
     *
     * @param step the distance between lanes, in elements
     */
    private record Run(Type element, int components, long step, int lanes) {
        int elementSize() {
            return element.storeSize(64);
        }

        /** The elements from the lowest to the highest. */
        int length() {
            return (int) Math.abs(step) * (lanes - 1) + components;
        }

        long bytes() {
            return (long) length() * elementSize();
        }

        /** Where a lane's first component lies. */
        int start(int lane) {
            return (int) (step < 0 ? -step * (lanes - 1 - lane) : step * lane);
        }

        /** Whether the lanes leave no gap. */
        boolean isDense() {
            return Math.abs(step) == components;
        }

        /**
         * Whether each lane's vector, padded to a power of two, directly follows the last lane's.
         */
        boolean isWhole() {
            return step == AccessPatterns.powerOfTwoAbove(components);
        }
    }

    /** How a run is stored. */
    private enum Store {
        /** It is dense, and all lanes are active. */
        WHOLE,
        MASKED,
        /** The gaps and the inactive lanes get back what they had. */
        BLENDED
    }

    SharedMemory(
            Vectorizer vectorizer,
            LaneBuilder lanes,
            WideValues values,
            CheckEmitter checks,
            ScatteredMemory scattered,
            Interleaving interleaving) {
        this.lanes = lanes;
        this.checks = checks;
        this.scattered = scattered;
        tables = new Tables(lanes, values, vectorizer);
        processor = vectorizer.processor;
        offsetType = vectorizer.offsetType();
        b = lanes.b;
        this.interleaving = interleaving;
    }

    /** Gives the components: scalars if the address is uniform, otherwise vectors. */
    List<Value> load(ResolvedAccess access) {
        if (access.offsets().shape().isUniform()) {
            checks.require(access);
            return loadScalars(
                    access, access.offsets().linearStart(), access.element(), access.components());
        }
        if (!isPacked(access)) return load(access, access.element(), access.components());
        Value words = load(access, Type.integer(8 * access.bytes()), 1).getFirst();
        Type fields = access.element().withLanes(access.components() * lanes.count);
        return interleaving.split(b.cast(Op.BITCAST, words, fields), access.components());
    }

    /** A vector that fits a word moves as one, as a scalar does. */
    private static boolean isPacked(ResolvedAccess access) {
        return access.components() > 1 && (access.bytes() == 2 || access.bytes() == 4);
    }

    private List<Value> loadScalars(
            ResolvedAccess access, Value offset, Type element, int components) {
        var parts = new ArrayList<Value>();
        Value pointer = b.ptrAdd(access.base(), offset);
        for (int i = 0; i < components; i++)
            parts.add(access.load(b, element, b.ptrAdd(pointer, (long) i * element.storeSize(64))));
        return parts;
    }

    private List<Value> load(ResolvedAccess access, Type element, int components) {
        Supplier<Value> gather = () -> scattered.load(access, element, components);
        Run run = runOf(access, element, components);
        Tables.Window window =
                run == null && components == 1
                        ? tables.windowOf(access, element.storeSize(64))
                        : null;
        if (window != null) {
            Value inside =
                    checks.fits(
                            access,
                            window.start(),
                            (long) window.entries() * element.storeSize(64));
            return lanes.either(
                    rare -> {
                        lanes.expect(inside, rare);
                        lanes.expectNot(window.wraps(), rare);
                    },
                    () -> List.of(tables.load(access, window, element)),
                    () -> List.of(gather.get()));
        }
        if (run == null) return interleaving.split(gather.get(), components);
        boolean isLinear = access.offsets().shape().isLinear();
        if (isLinear && lanes.isFull())
            return components(run, loadRun(access, run, checkedStart(access, run)));
        if (isLinear && access.hasRoomFor(run.bytes()))
            return components(run, loadRun(access, run, checkedStart(access, run)));
        boolean masks =
                isLinear
                        && run.step() == 1
                        && components == 1
                        && processor.masks(run.elementSize());
        if (masks && (processor.hasMaskRegisters() || !access.checked()))
            return List.of(loadMasked(access, run, checkedStart(access, run)));
        // Inside the allocation, loading for inactive lanes does no harm.
        var start = new Value[1];
        return components(
                run,
                lanes.either(
                        rare -> start[0] = testedStart(access, run, rare),
                        () -> loadRun(access, run, start[0]),
                        () -> {
                            if (masks)
                                return List.of(
                                        loadMasked(access, run, startCheckedByLane(access, run)));
                            return run.isWhole()
                                    ? List.of(gather.get())
                                    : interleaving.split(gather.get(), components);
                        }));
    }

    private Value loadMasked(ResolvedAccess access, Run run, Value start) {
        Type type = lanes.vectorType(run.element());
        return access.load(b, Op.MASKED_LOAD, type, b.ptrAdd(access.base(), start), lanes.mask);
    }

    /**
     * Loads one component of an access, at 64-bit offsets that are in bounds. Inactive lanes get
     * any value.
     */
    Value loadComponent(ResolvedAccess access, Value offsets) {
        Shape shape = access.offsets().shape();
        Type element = access.element();
        if (shape.isUniform()) return access.load(b, element, b.ptrAdd(access.base(), offsets));
        if (access.components() == 1
                && shape.isLinear()
                && shape.stride() == access.elementSize()
                && processor.masks(access.elementSize())) {
            Value start = unwrapped(access, access.offsets().linearStart());
            Value pointer = b.ptrAdd(access.base(), start);
            return access.load(b, Op.MASKED_LOAD, lanes.vectorType(element), pointer, lanes.mask);
        }
        Value narrow = b.resize(offsets, lanes.vectorType(offsetType), false);
        return scattered.load(access, narrow, element, 1);
    }

    private List<Value> components(Run run, List<Value> loaded) {
        return run.isWhole() ? interleaving.split(loaded.getFirst(), run.components()) : loaded;
    }

    /** Gives a whole run as one vector, and any other as its components. */
    private List<Value> loadRun(ResolvedAccess access, Run run, Value start) {
        if (run.step() == 0)
            return loadScalars(access, start, run.element(), run.components()).stream()
                    .map(lanes::spread)
                    .toList();
        if (run.step() == 1 && run.components() > 1) {
            var parts = new ArrayList<Value>();
            for (int i = 0; i < run.components(); i++) {
                Value at = b.op(Op.ADD, start, (long) i * run.elementSize());
                parts.add(
                        access.load(
                                b, lanes.vectorType(run.element()), b.ptrAdd(access.base(), at)));
            }
            return parts;
        }
        // Two overlapping halves cover a run of any length without reading past it.
        int half = Integer.highestOneBit(run.length());
        int skipped = run.length() - half;
        Value pointer = b.ptrAdd(access.base(), start);
        Value low = access.load(b, run.element().withLanes(half), pointer);
        Value high =
                skipped == 0
                        ? Constant.undefined(low.type())
                        : access.load(
                                b,
                                low.type(),
                                b.ptrAdd(pointer, (long) skipped * run.elementSize()));
        IntUnaryOperator place =
                at -> at >= run.length() ? -1 : at < half ? at : half + at - skipped;
        if (run.isWhole())
            return List.of(skipped == 0 ? low : lanes.pick(low, high, 2 * half, place));
        var parts = new ArrayList<Value>();
        for (int i = 0; i < run.components(); i++) {
            int component = i;
            parts.add(
                    lanes.pick(
                            low,
                            high,
                            lanes.count,
                            lane -> place.applyAsInt(run.start(lane) + component)));
        }
        return parts;
    }

    /** With {@code isOwn}, no other thread uses the memory. */
    void store(ResolvedAccess access, List<Wide> parts, boolean isOwn) {
        if (access.offsets().shape().isUniform()) {
            checks.require(access);
            Value pointer = b.ptrAdd(access.base(), access.offsets().linearStart());
            for (int i = 0; i < parts.size(); i++)
                access.store(
                        b,
                        b.ptrAdd(pointer, (long) i * access.elementSize()),
                        lanes.anyActive(parts.get(i)));
            return;
        }
        List<Value> vectors = parts.stream().map(lanes::vector).toList();
        storeVectors(access, isPacked(access) ? List.of(pack(access, vectors)) : vectors, isOwn);
    }

    private Value pack(ResolvedAccess access, List<Value> vectors) {
        Type word = lanes.vectorType(Type.integer(8 * access.bytes()));
        return b.cast(Op.BITCAST, interleaving.join(vectors), word);
    }

    private void storeVectors(ResolvedAccess access, List<Value> vectors, boolean isOwn) {
        Run run = runOf(access, vectors.getFirst().type().element(), vectors.size());
        if (run == null || Math.abs(run.step()) < run.components()) {
            scattered.store(access, interleaving.join(vectors), vectors.size());
            return;
        }
        boolean isLinear = access.offsets().shape().isLinear();
        boolean canMask = processor.masks(run.elementSize());
        Store way;
        if (run.isDense() && lanes.isFull()) way = Store.WHOLE;
        else if (isOwn && !processor.hasMaskRegisters() && Integer.bitCount(run.length()) == 1)
            way = Store.BLENDED;
        else if (canMask && !processor.storesMaskedSlowly()) way = Store.MASKED;
        else if (run.isDense()) way = Store.WHOLE;
        else {
            scattered.store(access, interleaving.join(vectors), vectors.size());
            return;
        }
        boolean needsNoTest =
                switch (way) {
                    case MASKED -> true;
                    case WHOLE -> lanes.isFull();
                    case BLENDED -> access.hasRoomFor(run.bytes());
                };
        if (isLinear && needsNoTest) {
            storeRun(access, run, checkedStart(access, run), vectors, way);
            return;
        }
        var start = new Value[1];
        lanes.either(
                rare -> {
                    start[0] = testedStart(access, run, rare);
                    if (way == Store.WHOLE && !lanes.isFull())
                        lanes.expect(lanes.all(lanes.mask), rare);
                },
                () -> {
                    storeRun(access, run, start[0], vectors, way);
                    return List.of();
                },
                () -> {
                    if (isLinear && canMask)
                        storeRun(
                                access,
                                run,
                                startCheckedByLane(access, run),
                                vectors,
                                Store.MASKED);
                    else scattered.store(access, interleaving.join(vectors), vectors.size());
                    return List.of();
                });
    }

    private void storeRun(
            ResolvedAccess access, Run run, Value start, List<Value> vectors, Store way) {
        boolean plain = way == Store.WHOLE;
        var sources = new int[plain ? run.length() : AccessPatterns.powerOfTwoAbove(run.length())];
        Arrays.fill(sources, -1);
        for (int lane = 0; lane < lanes.count; lane++) {
            for (int i = 0; i < run.components(); i++)
                sources[run.start(lane) + i] = i * lanes.count + lane;
        }
        Value data =
                run.isWhole()
                        ? interleaving.join(vectors)
                        : lanes.pick(lanes.concatenate(vectors), sources.length, at -> sources[at]);
        Value pointer = b.ptrAdd(access.base(), start);
        if (plain) {
            access.store(b, pointer, data);
            return;
        }
        Value mask =
                lanes.pick(
                        lanes.mask,
                        Constant.zero(lanes.mask.type()),
                        sources.length,
                        at -> sources[at] < 0 ? lanes.count : sources[at] % lanes.count);
        if (way == Store.MASKED) access.store(b, Op.MASKED_STORE, pointer, data, mask);
        else access.store(b, pointer, b.select(mask, data, access.load(b, data.type(), pointer)));
    }

    /** Null if the lanes are too far apart for a wide access to pay. */
    private @Nullable Run runOf(ResolvedAccess access, Type element, int components) {
        Shape shape = access.offsets().shape();
        int size = element.storeSize(64);
        if (shape.isVarying()
                || shape.stride() % size != 0
                || !AccessPatterns.isRun(shape.stride() / size, components)) return null;
        return new Run(element, components, shape.stride() / size, lanes.count);
    }

    private Value lowest(Run run, Value first) {
        return run.step() > 0
                ? first
                : b.op(Op.SUB, first, (long) run.start(0) * run.elementSize());
    }

    /** The start of a linear run whose active lanes are in bounds. The others may not be. */
    private Value checkedStart(ResolvedAccess access, Run run) {
        Value start = lowest(run, access.offsets().linearStart());
        checks.requireSpan(access, start, run.bytes());
        return lanes.isFull() ? start : unwrapped(access, start);
    }

    /** The same where the whole run is known not to fit. */
    private Value startCheckedByLane(ResolvedAccess access, Run run) {
        checks.require(access);
        return unwrapped(access, lowest(run, access.offsets().linearStart()));
    }

    /** An inactive lane's index may have wrapped. Valid offsets are right in their low 32 bits. */
    private Value unwrapped(ResolvedAccess access, Value start) {
        boolean wraps = access.offsets().shape().kind() == Shape.Kind.WRAPPING;
        return wraps ? b.resize(b.resize(start, Type.I32, false), Type.I64, true) : start;
    }

    /**
     * The start of a run that is wholly in bounds. If the lanes are no such run, goes to {@code
     * rare}.
     */
    private Value testedStart(ResolvedAccess access, Run run, Block rare) {
        Value first = access.offsets().first();
        if (first == null) {
            LaneOffsets.Scaled scaled = access.offsets().scaled().get();
            long stride = run.step() * run.elementSize();
            Value index = lanes.unclampedFirst(scaled.index());
            boolean divides = scaled.scale() != 0 && stride % scaled.scale() == 0;
            Value expected =
                    divides ? lanes.vector(new Wide.Linear(index, stride / scaled.scale())) : null;
            lanes.expect(
                    expected == null
                            ? Constant.FALSE
                            : lanes.none(
                                    lanes.where(
                                            b.compare(Comparison.NE, scaled.index(), expected))),
                    rare);
            if (divides
                    && access.checked()
                    && index.type().equals(Type.I32)
                    && !scaled.isFromStart())
                lanes.expectNot(
                        lanes.wraps(
                                index,
                                stride / scaled.scale(),
                                scaled.kind() == LaneOffsets.Index.SIGNED),
                        rare);
            first = scaled.apply(lanes, index, Type.I64);
        } else if (access.checked()) {
            lanes.expectNot(access.offsets().wraps().get(), rare);
        }
        Value start = lowest(run, first);
        if (access.checked() || !lanes.isFull())
            lanes.expect(checks.fits(access, start, run.bytes()), rare);
        return start;
    }
}
