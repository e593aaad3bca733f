package dev.quern.back.simd.emit;

import dev.quern.back.simd.isa.Lookup;
import dev.quern.back.simd.plan.AccessPatterns;
import dev.quern.back.simd.plan.Run;
import dev.quern.back.simd.plan.Shape;
import dev.quern.back.simd.plan.Strategy;
import dev.quern.back.simd.plan.Way;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;

/**
 * Loads and stores in memory that lanes share, each by its {@link Strategy}. Where lanes lie at
 * constant distances, provably or by a test at run time, one comparison checks the whole run. If
 * they are close, one wide access moves it.
 */
final class SharedMemory {

    private final LaneBuilder lanes;
    private final Builder b;
    private final CheckEmitter checks;
    private final ScatteredMemory scattered;
    private final Tables tables;
    private final NearLoads near;
    private final PatternTests patternTests;
    private final Interleaving interleaving;
    private final Type offsetType;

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
        near = new NearLoads(lanes, checks, tables, vectorizer.processor);
        patternTests = new PatternTests(lanes, values);
        offsetType = vectorizer.variant.smallBuffers() ? Type.I32 : Type.I64;
        b = lanes.b;
        this.interleaving = interleaving;
    }

    /** Gives the components: scalars if the address is uniform, otherwise vectors. */
    List<Value> load(ResolvedAccess access, Strategy strategy) {
        if (strategy.way() == Way.SCALAR) {
            checks.require(access);
            return loadScalars(
                    access, access.offsets().linearStart(), access.element(), access.components());
        }
        List<Value> units = loadUnits(access, strategy);
        if (units.size() == access.components()) return units;
        Type fields = access.element().withLanes(access.components() * lanes.count);
        return interleaving.split(
                b.cast(Op.BITCAST, units.getFirst(), fields), access.components());
    }

    private List<Value> loadScalars(
            ResolvedAccess access, Value offset, Type element, int components) {
        var parts = new ArrayList<Value>();
        Value pointer = b.ptrAdd(access.base(), offset);
        for (int i = 0; i < components; i++)
            parts.add(access.load(b, element, b.ptrAdd(pointer, (long) i * element.storeSize(64))));
        return parts;
    }

    private List<Value> loadUnits(ResolvedAccess access, Strategy strategy) {
        Run run = strategy.run();
        if (run == null) return loadAnywhere(access, strategy);
        Way otherwise = strategy.otherwise();
        if (strategy.way() == Way.MASKED)
            return List.of(loadMasked(access, checkedStart(access, run), run.element()));
        if (otherwise == null)
            return components(run, loadRun(access, run, checkedStart(access, run)));
        var start = new Value[1];
        return components(
                run,
                lanes.either(
                        rare -> start[0] = testedStart(access, run, rare),
                        () -> loadRun(access, run, start[0]),
                        () -> {
                            if (otherwise == Way.MASKED)
                                return List.of(
                                        loadMasked(
                                                access,
                                                startCheckedByLane(access, run),
                                                run.element()));
                            Value all = gather(access, otherwise, strategy.unit());
                            return comesWhole(run)
                                    ? List.of(all)
                                    : interleaving.split(all, run.components());
                        }));
    }

    private List<Value> loadAnywhere(ResolvedAccess access, Strategy strategy) {
        Type unit = strategy.unit();
        if (strategy.way() == Way.NEAR) {
            Way otherwise = Objects.requireNonNull(strategy.otherwise());
            return List.of(near.load(access, unit, () -> gather(access, otherwise, unit)));
        }
        Strategy.Table table = strategy.table();
        if (table == null)
            return interleaving.split(gather(access, strategy.way(), unit), unit.lanes());
        Tables.Window window = tables.windowOf(access, table, unit.storeSize(64));
        Consumer<Block> inside =
                rare -> {
                    long bytes = (long) window.entries() * unit.storeSize(64);
                    lanes.expect(checks.fits(access, window.start(), bytes), rare);
                    lanes.expectNot(window.wraps(), rare);
                };
        Lookup lookup = table.lookup();
        if (lookup != null)
            return lanes.either(
                    inside,
                    () -> List.of(tables.load(access, window, lookup, unit)),
                    () ->
                            List.of(
                                    gather(
                                            access,
                                            Objects.requireNonNull(strategy.otherwise()),
                                            unit)));
        checks.requireUnless(inside, access);
        return List.of(scattered.load(access, strategy.way(), offsets(access), unit));
    }

    private Value gather(ResolvedAccess access, Way way, Type unit) {
        checks.require(access);
        return scattered.load(access, way, offsets(access), unit);
    }

    private void scatter(ResolvedAccess access, Way way, List<Value> vectors) {
        checks.require(access);
        scattered.store(access, way, offsets(access), interleaving.join(vectors), vectors.size());
    }

    private Value offsets(ResolvedAccess access) {
        return access.offsets().scaled().get().vector(lanes, offsetType);
    }

    private Value loadMasked(ResolvedAccess access, Value start, Type element) {
        Type type = lanes.vectorType(element);
        return access.load(b, Op.MASKED_LOAD, type, b.ptrAdd(access.base(), start), lanes.mask);
    }

    /**
     * Loads one component of an access, at 64-bit offsets that are in bounds. Inactive lanes get
     * any value.
     */
    Value loadComponent(ResolvedAccess access, Way way, Value offsets) {
        Type element = access.element();
        if (way == Way.SCALAR) return access.load(b, element, b.ptrAdd(access.base(), offsets));
        if (way == Way.MASKED)
            return loadMasked(access, unwrapped(access, access.offsets().linearStart()), element);
        Value narrow = b.resize(offsets, lanes.vectorType(offsetType), false);
        return scattered.load(access, way, narrow, element);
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

    void store(ResolvedAccess access, Strategy strategy, List<Wide> parts) {
        if (strategy.way() == Way.SCALAR) {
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
        boolean isPacked = strategy.unit().lanes() < vectors.size();
        storeUnits(access, strategy, isPacked ? List.of(pack(access, vectors)) : vectors);
    }

    private Value pack(ResolvedAccess access, List<Value> vectors) {
        Type word = lanes.vectorType(Type.integer(8 * access.bytes()));
        return b.cast(Op.BITCAST, interleaving.join(vectors), word);
    }

    private void storeUnits(ResolvedAccess access, Strategy strategy, List<Value> vectors) {
        Run run = strategy.run();
        Way way = strategy.way();
        Way otherwise = strategy.otherwise();
        if (run == null) {
            scatter(access, way, vectors);
            return;
        }
        if (otherwise == null) {
            storeRun(access, run, checkedStart(access, run), vectors, way);
            return;
        }
        boolean needsAllLanes = way == Way.WHOLE || way == Way.STRIDED;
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
                    if (strategy.pieces() > 1) storePieces(access, strategy, run, vectors);
                    else if (otherwise == Way.MASKED)
                        storeRun(access, run, startCheckedByLane(access, run), vectors, otherwise);
                    else scatter(access, otherwise, vectors);
                    return List.of();
                });
    }

    /** Stores a dense run of whole vectors that has idle lanes, or leaves its allocation. */
    private void storePieces(
            ResolvedAccess access, Strategy strategy, Run run, List<Value> vectors) {
        Value pointer = b.ptrAdd(access.base(), startCheckedByLane(access, run));
        Value data = interleaving.join(vectors);
        Value mask = lanes.mask;
        Value bits = lanes.bits(mask);
        Value left = bits;
        int width = lanes.count / strategy.pieces();
        int length = run.length() / strategy.pieces();
        for (int i = 0; i < strategy.pieces(); i++) {
            int first = i * length;
            long ones = -1L >>> (Long.SIZE - width) << (i * width);
            Value active = b.op(Op.AND, bits, ones);
            Value isFull = b.compare(Comparison.EQ, active, ones);
            Value at = b.ptrAdd(pointer, (long) first * run.elementSize());
            lanes.when(isFull, () -> access.store(b, at, lanes.slice(data, first, length)));
            if (strategy.otherwise() != Way.MASKED) {
                left = b.select(isFull, b.op(Op.XOR, left, ones), left);
                continue;
            }
            lanes.when(
                    b.and(b.not(isFull), b.compare(Comparison.NE, active, 0)),
                    () -> {
                        Value each =
                                lanes.slice(
                                        lanes.repeatEach(mask, run.components()), first, length);
                        access.store(
                                b, Op.MASKED_STORE, at, lanes.slice(data, first, length), each);
                    });
        }
        if (strategy.otherwise() == Way.MASKED) return;
        lanes.mask = b.cast(Op.BITCAST, left, mask.type());
        Way rest = Objects.requireNonNull(strategy.otherwise());
        lanes.when(
                b.compare(Comparison.NE, left, 0),
                () -> scattered.store(access, rest, offsets(access), data, run.components()));
        lanes.mask = mask;
    }

    private void storeRun(
            ResolvedAccess access, Run run, Value start, List<Value> vectors, Way way) {
        if (way == Way.STRIDED) {
            scattered.storeEach(
                    access,
                    lane -> b.op(Op.ADD, start, run.offset(lane)),
                    interleaving.join(vectors),
                    run.components());
            return;
        }
        boolean plain = way == Way.WHOLE;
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
        if (way == Way.MASKED) access.store(b, Op.MASKED_STORE, pointer, data, mask);
        else access.store(b, pointer, b.select(mask, data, access.load(b, data.type(), pointer)));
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
