package dev.quern.back.simd.plan;

import dev.quern.abi.AddressSpace;
import dev.quern.analysis.Affine;
import dev.quern.analysis.IntRange;
import dev.quern.analysis.Ranges;
import dev.quern.back.simd.isa.Lookup;
import dev.quern.back.simd.isa.Processor;
import dev.quern.ir.Block;
import dev.quern.ir.Flags;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The strategy for each access of a function, at one lane count. The cost model prices these,
 * remarks describe them, and the emitters write them.
 */
public final class AccessPlan {
    /** The limit on single-lane loads and stores. Each takes LLVM about 0.1 ms to compile. */
    private static final int MOST_LANE_ACCESSES = 2048;

    private static final int MOST_ENTRIES = 1 << 16;

    /**
     * With fewer lanes to a register, testing how far apart they lie costs as much as their loads.
     */
    private static final int FEWEST_NEAR_LANES = 8;

    /** The limits on cutting stores, each piece of which takes three blocks. */
    private static final int MOST_PIECES = 4;

    private static final int MOST_CUT_STORES = 32;

    private final LaneAnalysis analysis;
    private final Target target;
    private final Processor processor;
    private final int lanes;
    private final Map<Inst, Strategy> shared = new HashMap<>();
    private final Map<Inst, Strategy.Private> privates = new HashMap<>();
    private int laneAccesses;
    private int cutStores;

    /** Plans a function, in a kernel whose others have so many single-lane accesses. */
    public AccessPlan(LaneAnalysis analysis, int lanes, int laneAccesses) {
        this.analysis = analysis;
        this.lanes = lanes;
        this.laneAccesses = laneAccesses;
        target = analysis.target();
        processor = target.processor();
        for (Block block : analysis.order().blocks()) {
            for (Inst inst : block) {
                if (Pointee.isAccess(inst) && !inst.has(Flags.CHECK_ONLY)) new Access(inst).plan();
            }
        }
    }

    /** The count that this plan was given, with its own added. */
    public int laneAccesses() {
        return laneAccesses;
    }

    /** Null for an atomic operation, a bare check, or an access that is sure to be private. */
    public @Nullable Strategy inShared(Inst access) {
        return shared.get(access);
    }

    /** Null for a bare check, or an access that is sure not to be private. */
    public Strategy.@Nullable Private inPrivate(Inst access) {
        return privates.get(access);
    }

    /** The way that an access usually takes; null if it has no strategy. */
    public @Nullable Way wayOf(Inst access) {
        Strategy.Private own = inPrivate(access);
        if (own != null) return access.is(Op.LOAD) ? own.load() : own.store();
        Strategy strategy = inShared(access);
        return strategy == null ? null : strategy.way();
    }

    /** Whether an access usually costs one for each lane. */
    public boolean isByLane(Inst access) {
        Way way = wayOf(access);
        return way != null && way.isByLane();
    }

    /**
     * How a tolerated read that is out of bounds loads one component.
     *
     * @param granule as in {@link Allocation}
     */
    public Way wayToRecover(Inst load, int granule) {
        Shape shape = AccessPatterns.shapeOf(load, analysis);
        if (shape.isUniform()) return granule > 0 ? Way.WHOLE : Way.SCALAR;
        if (granule > 0) return shortWay(Type.integer(8 * granule), true);
        Type type = load.accessType();
        int size = type.element().storeSize(64);
        return !type.isVector()
                        && shape.isLinear()
                        && shape.stride() == size
                        && processor.masks(size)
                ? Way.MASKED
                : shortWay(type.element(), true);
    }

    /** The way for any offsets that takes least code. */
    private Way shortWay(Type unit, boolean isLoad) {
        int size = unit.storeSize(64);
        boolean hasInstruction = isLoad ? processor.gathers(size) : processor.scatters(size);
        return hasInstruction && !unit.isVector() ? Way.INDEXED : Way.LOOP;
    }

    /** Whether there is room for so many more accesses that are written out for each lane. */
    private boolean affords(int accesses) {
        laneAccesses += accesses * lanes;
        return laneAccesses <= MOST_LANE_ACCESSES;
    }

    /** The choice for one instruction. */
    private final class Access {
        private final Inst inst;
        private final Shape shape;
        private final AddressSpace space;
        private final boolean isFull;
        private final Type unit;

        /** Null if only a pointer's tag tells. */
        private final @Nullable Allocation allocation;

        Access(Inst inst) {
            this.inst = inst;
            Value origin = Pointee.of(inst).origin();
            allocation = target.memory().of(origin);
            shape = lanes == 1 ? Shape.UNIFORM : AccessPatterns.shapeOf(inst, analysis);
            space = analysis.rules().spaceOf(inst.operand(0));
            // Lanes that have different pointers take turns.
            isFull =
                    analysis.masks().isFull(inst.parent())
                            && analysis.shapes().at(origin, inst.parent()).isUniform();
            unit = AccessPatterns.unitOf(inst);
        }

        void plan() {
            boolean isPrivate =
                    allocation != null ? allocation.granule() > 0 : space == AddressSpace.PRIVATE;
            if (isPrivate || isGeneric()) privates.put(inst, inPrivate());
            if (isPrivate || !(inst.is(Op.LOAD) || inst.is(Op.STORE))) return;
            shared.put(
                    inst,
                    shape.isUniform()
                            ? new Strategy(unit, Way.SCALAR, null, null, null)
                            : inst.is(Op.LOAD) ? load() : store());
        }

        private boolean isGeneric() {
            return allocation == null && space == AddressSpace.GENERIC;
        }

        private Strategy.Private inPrivate() {
            if (shape.isUniform()) return new Strategy.Private(Way.WHOLE, Way.WHOLE);
            int granule = allocation != null ? allocation.granule() : WorkerBlock.COMMON_GRANULE;
            Type type = inst.accessType();
            int piece = Math.min(granule, type.element().storeSize(64));
            int pieces = type.storeSize(64) / (inst.alignment() < piece ? 1 : piece);
            Type word = Type.integer(8 * granule);
            // A store of less than a granule loads it first.
            boolean loads = !inst.is(Op.STORE) || piece < granule;
            return new Strategy.Private(
                    loads ? byLane(word, true, pieces) : shortWay(word, true),
                    inst.is(Op.LOAD) ? Way.LOOP : byLane(word, false, pieces));
        }

        /** The way for so many accesses at any offsets. */
        private Way byLane(Type each, boolean isLoad, int accesses) {
            Way shortest = shortWay(each, isLoad);
            if ((shortest == Way.INDEXED && processor.gathersFast()) || !affords(accesses))
                return shortest;
            return isLoad || isFull ? Way.EACH_LANE : Way.LOOP;
        }

        /** A generic pointer seldom leads to shared memory. */
        private Way anywhere(boolean isLoad) {
            return isGeneric() ? shortWay(unit, isLoad) : byLane(unit, isLoad, 1);
        }

        private Strategy load() {
            Run run = AccessPatterns.runOf(inst, analysis, lanes);
            if (run == null || (run.isSparse() && !movesByLane(run))) {
                Strategy.Table table = unit.isVector() ? null : table();
                if (table != null && table.lookup() != null)
                    return new Strategy(unit, Way.LOOKUP, shortWay(unit, true), null, table);
                // A steep scale fails the test every time, so what follows must be fast too.
                return isNear()
                        ? new Strategy(unit, Way.NEAR, anywhere(true), null, null)
                        : new Strategy(unit, anywhere(true), null, null, table);
            }
            Way way = run.isSparse() ? Way.STRIDED : Way.WHOLE;
            if (shape.isLinear() && (isFull || hasRoomFor(run)))
                return new Strategy(unit, way, null, run, null);
            boolean masks =
                    shape.isLinear()
                            && run.hasStep(1)
                            && !unit.isVector()
                            && processor.masks(run.elementSize());
            if (masks && (processor.hasMaskRegisters() || !target.checks(inst)))
                return new Strategy(unit, Way.MASKED, null, run, null);
            // Inside the allocation, loading for idle lanes does no harm.
            return new Strategy(unit, way, masks ? Way.MASKED : shortWay(unit, true), run, null);
        }

        private boolean isNear() {
            return processor.lanes() >= FEWEST_NEAR_LANES
                    && lanes >= processor.lanes()
                    && allocation != null
                    && target.variant().smallBuffers()
                    && !unit.isVector()
                    && unit.storeSize(64) == Integer.BYTES
                    && SmoothIndices.steer(inst, analysis.shapes());
        }

        private Strategy store() {
            Run run = AccessPatterns.runOf(inst, analysis, lanes);
            Way way = run == null ? null : wayToStore(run);
            if (run == null || way == null)
                return new Strategy(unit, anywhere(false), null, null, null);
            boolean needsNoTest =
                    way == Way.MASKED || (way == Way.BLENDED ? hasRoomFor(run) : isFull);
            if (shape.isLinear() && needsNoTest) return new Strategy(unit, way, null, run, null);
            boolean masks =
                    shape.isLinear() && way != Way.STRIDED && processor.masks(run.elementSize());
            Way otherwise = masks ? Way.MASKED : shortWay(unit, false);
            int pieces = way == Way.WHOLE && !isFull && shape.isLinear() ? piecesOf(run) : 1;
            return new Strategy(unit, way, otherwise, run, null, pieces);
        }

        private int piecesOf(Run run) {
            long registers =
                    Math.max(lanes / processor.lanes(), run.bytes() / processor.registerBytes());
            int pieces = (int) Math.min(registers, Math.min(MOST_PIECES, lanes / 2));
            return pieces > 1 && run.isWhole() && cutStores++ < MOST_CUT_STORES ? pieces : 1;
        }

        /** Null if knowing the run is no help. */
        private @Nullable Way wayToStore(Run run) {
            if (!run.isSparse() && !run.overlaps()) {
                if (run.isDense() && isFull) return Way.WHOLE;
                if (isOwn() && !processor.hasMaskRegisters() && Integer.bitCount(run.length()) == 1)
                    return Way.BLENDED;
                if (processor.masks(run.elementSize()) && !processor.storesMaskedSlowly())
                    return Way.MASKED;
                if (run.isDense()) return Way.WHOLE;
            }
            return movesByLane(run) ? Way.STRIDED : null;
        }

        /** Whether no other thread uses the memory. */
        private boolean isOwn() {
            return space == AddressSpace.LOCAL
                    || (allocation != null && allocation.kind() == Allocation.Kind.PRIVATISED);
        }

        /** An access for each lane gains too little to bet on a likely stride. */
        private boolean movesByLane(Run run) {
            boolean isTooLong =
                    allocation != null && allocation.hasSize() && allocation.size() < run.bytes();
            return shape.kind() != Shape.Kind.LIKELY && !isTooLong && affords(1);
        }

        /** Whether a run that has an active lane needs no test to be moved whole. */
        private boolean hasRoomFor(Run run) {
            return !target.checks(inst)
                    && allocation != null
                    && allocation.isLocal()
                    && run.bytes() <= MemoryPlan.LOCAL_SLACK;
        }

        /** Null unless one index differs between lanes, and that index is small. */
        private Strategy.@Nullable Table table() {
            if (!target.variant().smallBuffers() || allocation == null) return null;
            Block block = inst.parent();
            int size = unit.storeSize(64);
            Affine sum =
                    Affine.of(
                            Pointee.of(inst).offset(),
                            part -> analysis.order().outermostLeft(part.parent(), block) == null);
            List<Value> varying =
                    sum.terms().keySet().stream()
                            .filter(term -> !analysis.shapes().at(term, block).isUniform())
                            .toList();
            if (varying.size() != 1
                    || !Objects.equals(sum.terms().get(varying.getFirst()), (long) size))
                return null;
            IntRange range = Ranges.of(varying.getFirst());
            long last = range.umax();
            if (range.min() != 0 || last < 0 || last >= MOST_ENTRIES) return null;
            // A table that leaves its allocation would always take the slow path.
            if (!allocation.isArgument() && (last + 1) * size > allocation.size()) return null;
            Lookup lookup = Lookup.of(processor, size);
            if (lookup != null && last >= lookup.mostEntries(size, lanes)) lookup = null;
            if (lookup == null && !target.checks(inst)) return null;
            return new Strategy.Table(varying.getFirst(), (int) last + 1, sum.showsWraps(), lookup);
        }
    }
}
