package dev.quern.back.simd.emit;

import dev.quern.back.simd.isa.Lookup;
import dev.quern.back.simd.isa.Processor;
import dev.quern.back.simd.plan.AccessPatterns;
import dev.quern.back.simd.plan.LanePatterns;
import dev.quern.back.simd.plan.Pointee;
import dev.quern.back.simd.plan.Run;
import dev.quern.back.simd.plan.Shape;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;

/**
 * Loads and stores in memory that lanes share. Where lanes lie at constant distances, provably or
 * by a test at run time, one comparison checks the whole run. If they are close, one wide access
 * moves it.
 */
final class SharedMemory {
    private final Vectorizer vectorizer;
    private final LaneBuilder lanes;
    private final Builder b;
    private final CheckEmitter checks;
    private final ScatteredMemory scattered;
    private final Tables tables;
    private final LanePatterns patterns;
    private final PatternTests patternTests;
    private final Processor processor;
    private final Interleaving interleaving;
    private final Type offsetType;

    /** How a run is stored. */
    private enum Store {
        /** It is dense, and all lanes are active. */
        WHOLE,
        /** All lanes are active, and each has its own store. */
        BY_LANE,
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
        this.vectorizer = vectorizer;
        this.lanes = lanes;
        this.checks = checks;
        this.scattered = scattered;
        tables = new Tables(lanes, values, vectorizer);
        patterns = values.analysis.patterns();
        patternTests = new PatternTests(lanes, values);
        processor = vectorizer.processor;
        offsetType = vectorizer.variant.smallBuffers() ? Type.I32 : Type.I64;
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
        Run run = runOf(access, element, components);
        if (run == null || (run.isSparse() && !movesByLane(access, run)))
            return loadAnywhere(access, element, components);
        boolean isLinear = access.offsets().shape().isLinear();
        if (isLinear && lanes.isFull())
            return components(run, loadRun(access, run, checkedStart(access, run)));
        if (isLinear && access.hasRoomFor(run.bytes()))
            return components(run, loadRun(access, run, checkedStart(access, run)));
        boolean masks =
                isLinear && run.hasStep(1) && components == 1 && processor.masks(run.elementSize());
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
                            Value all = gather(access, element, components);
                            return comesWhole(run)
                                    ? List.of(all)
                                    : interleaving.split(all, components);
                        }));
    }

    private List<Value> loadAnywhere(ResolvedAccess access, Type element, int components) {
        Tables.Window window =
                components == 1 ? tables.windowOf(access, element.storeSize(64)) : null;
        if (window == null)
            return interleaving.split(gather(access, element, components), components);
        Consumer<Block> inside =
                rare -> {
                    long bytes = (long) window.entries() * element.storeSize(64);
                    lanes.expect(checks.fits(access, window.start(), bytes), rare);
                    lanes.expectNot(window.wraps(), rare);
                };
        Lookup lookup = window.lookup();
        if (lookup != null)
            return lanes.either(
                    inside,
                    () -> List.of(tables.load(access, window, lookup, element)),
                    () -> List.of(gather(access, element, 1)));
        checks.requireUnless(inside, access);
        return List.of(scattered.load(access, offsets(access), element, 1));
    }

    private Value gather(ResolvedAccess access, Type element, int components) {
        checks.require(access);
        return scattered.load(access, offsets(access), element, components);
    }

    private void scatter(ResolvedAccess access, List<Value> vectors) {
        checks.require(access);
        scattered.store(access, offsets(access), interleaving.join(vectors), vectors.size());
    }

    private Value offsets(ResolvedAccess access) {
        return access.offsets().scaled().get().vector(lanes, offsetType);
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
        return comesWhole(run) ? interleaving.split(loaded.getFirst(), run.components()) : loaded;
    }

    private static boolean comesWhole(Run run) {
        return run.isWhole() || run.isSparse();
    }

    /** Gives the lanes' values end to end if {@link #comesWhole}, and otherwise the components. */
    private List<Value> loadRun(ResolvedAccess access, Run run, Value start) {
        if (run.isSparse())
            return List.of(
                    scattered.loadEach(
                            access,
                            lane -> b.op(Op.ADD, start, run.offset(lane)),
                            run.element().withLanes(run.components())));
        if (run.hasStep(0))
            return loadScalars(access, start, run.element(), run.components()).stream()
                    .map(lanes::spread)
                    .toList();
        if (run.hasStep(1) && run.components() > 1) {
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
        Store way = run == null ? null : wayToStore(access, run, isOwn);
        if (run == null || way == null) {
            scatter(access, vectors);
            return;
        }
        boolean isLinear = access.offsets().shape().isLinear();
        boolean needsAllLanes = way == Store.WHOLE || way == Store.BY_LANE;
        boolean canMask = way != Store.BY_LANE && processor.masks(run.elementSize());
        boolean needsNoTest =
                switch (way) {
                    case MASKED -> true;
                    case WHOLE, BY_LANE -> lanes.isFull();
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
                    if (needsAllLanes && !lanes.isFull()) lanes.expect(lanes.all(lanes.mask), rare);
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
                    else scatter(access, vectors);
                    return List.of();
                });
    }

    /** Null if knowing the run is no help. */
    private @Nullable Store wayToStore(ResolvedAccess access, Run run, boolean isOwn) {
        if (!run.isSparse() && !run.overlaps()) {
            if (run.isDense() && lanes.isFull()) return Store.WHOLE;
            if (isOwn && !processor.hasMaskRegisters() && Integer.bitCount(run.length()) == 1)
                return Store.BLENDED;
            if (processor.masks(run.elementSize()) && !processor.storesMaskedSlowly())
                return Store.MASKED;
            if (run.isDense()) return Store.WHOLE;
        }
        return movesByLane(access, run) ? Store.BY_LANE : null;
    }

    /** An access for each lane gains too little to bet on a likely stride. */
    private boolean movesByLane(ResolvedAccess access, Run run) {
        return access.offsets().shape().kind() != Shape.Kind.LIKELY
                && !(access.size() instanceof Constant.Scalar size && size.bits() < run.bytes())
                && vectorizer.affordsLaneAccesses();
    }

    private void storeRun(
            ResolvedAccess access, Run run, Value start, List<Value> vectors, Store way) {
        if (way == Store.BY_LANE) {
            scattered.storeEach(
                    access,
                    lane -> b.op(Op.ADD, start, run.offset(lane)),
                    interleaving.join(vectors),
                    run.components());
            return;
        }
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
                run.isWhole() && run.isDense() && run.components() > 1
                        ? lanes.repeatEach(lanes.mask, run.components())
                        : lanes.pick(
                                lanes.mask,
                                Constant.zero(lanes.mask.type()),
                                sources.length,
                                at -> sources[at] < 0 ? lanes.count : sources[at] % lanes.count);
        if (way == Store.MASKED) access.store(b, Op.MASKED_STORE, pointer, data, mask);
        else access.store(b, pointer, b.select(mask, data, access.load(b, data.type(), pointer)));
    }

    /** Null unless the lanes lie, or are likely to lie, at constant distances. */
    private @Nullable Run runOf(ResolvedAccess access, Type element, int components) {
        Shape shape = access.offsets().shape();
        if (!shape.isVarying())
            return shape.hasSmallStride()
                    ? Run.of(element, components, lanes.count, lane -> lane * shape.stride())
                    : null;
        // The offsets of an access that looks its allocation up include that of its pointer.
        if (vectorizer.plan.of(Pointee.of(access.inst()).origin()) == null) return null;
        return patterns.runOf(access.inst(), element, components);
    }

    private Value lowest(Run run, Value first) {
        return run.start(0) == 0 ? first : b.op(Op.SUB, first, run.offset(0));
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
        if (access.offsets().shape().isVarying()) {
            first = patternTests.first(access, rare);
        } else if (first == null) {
            LaneOffsets.Scaled scaled = access.offsets().scaled().get();
            long stride = access.offsets().shape().stride();
            boolean divides = scaled.scale() != 0 && stride % scaled.scale() == 0;
            if (!divides) lanes.expect(Constant.FALSE, rare);
            Value index =
                    LikelyRuns.expect(
                            lanes, scaled.index(), divides ? stride / scaled.scale() : 0, rare);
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
