package dev.quern.back.simd.emit;

import dev.quern.analysis.Loops;
import dev.quern.back.simd.isa.Processor;
import dev.quern.back.simd.plan.Divergence;
import dev.quern.back.simd.plan.LinearOrder;
import dev.quern.back.simd.plan.MemoryPlan;
import dev.quern.back.simd.plan.Shape;
import dev.quern.back.simd.plan.Variant;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Local;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.loop.NormalizeLoops;
import dev.quern.transform.scalar.RemoveDeadCode;

import org.jspecify.annotations.Nullable;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;

/**
 * Prepares a chunk's code for being cut at its barriers. Each barrier comes to end a block, and
 * each value that lives across one is recomputed at its uses or goes through a variable. A variable
 * that is the same for all chunks is kept once for the group; any other gets a slot in the saved
 * area.
 */
final class Barriers {
    /** A scalar or a vector is recomputed if that takes at most this many instructions. */
    private static final int SCALAR_RECOMPUTE_BUDGET = 12;

    private static final int VECTOR_RECOMPUTE_BUDGET = 6;

    /** The operand of a barrier at which a chunk only lets the others run: see {@link Rounds}. */
    static final Constant YIELD = Constant.i32(1);

    /** The first byte of a chunk's saved area says that it has returned. */
    static final long RETURNED = 0;

    /**
     * A value that lives across barriers.
     *
     * @param type what it is kept as
     * @param variable the alloca that now holds it
     * @param across the barriers, by their index
     * @param isShared whether all chunks agree on it
     * @param slot the number of the group's variable for it if so, and otherwise its place in a
     *     chunk's saved area
     */
    record Kept(Inst value, Type type, Inst variable, BitSet across, boolean isShared, long slot) {}

    private final List<Inst> barriers = new ArrayList<>();
    private final Map<Inst, Integer> indices = new HashMap<>();
    private final Map<Block, Integer> resumed = new HashMap<>();
    private final List<Kept> kept = new ArrayList<>();

    /** By barrier: what lives across it. */
    private final List<List<Kept>> keptAcross = new ArrayList<>();

    // The barriers across which each slot is taken, by size in the saved area and by type
    // otherwise.
    private final Map<Long, Map<Long, BitSet>> savedSlots = new HashMap<>();
    private final Map<Type, Map<Long, BitSet>> sharedSlots = new HashMap<>();

    private final boolean savesWideMasks;
    private @Nullable IdleChunks idle;
    private boolean hasYields;
    private boolean chunksMayDiverge;
    private long savedSize;

    Barriers(Function fn, Variant variant, Processor processor) {
        savesWideMasks = !processor.hasMaskRegisters();

        if (fn.instructions().stream().noneMatch(inst -> inst.is(Op.BARRIER))) return;
        new NormalizeLoops().run(fn);
        hasYields = fn.instructions().stream().anyMatch(Barriers::isYield);
        if (!hasYields) RotateBarriers.run(fn, new ChunkRules());
        for (Inst inst : fn.instructions()) {
            if (inst.op() != Op.BARRIER) continue;
            Block rest = inst.parent().splitAt(Objects.requireNonNull(inst.next()));
            new Builder(inst.parent()).jump(rest);
            resumed.put(rest, barriers.size());
            indices.put(inst, barriers.size());
            barriers.add(inst);
            keptAcross.add(new ArrayList<>());
        }

        var order = new LinearOrder(fn);
        var shapes = new Divergence(fn, order, new ChunkRules());
        chunksMayDiverge = hasYields;
        for (Inst barrier : barriers)
            chunksMayDiverge |= !shapes.waitingAt(barrier.parent()).isEmpty();
        if (chunksMayDiverge) savedSize = hasYields ? Rounds.SAVED_SIZE : 1;
        else idle = new IdleChunks(fn, shapes, variant);
        for (Inst inst : fn.instructions()) {
            int budget = inst.type().isVector() ? VECTOR_RECOMPUTE_BUDGET : SCALAR_RECOMPUTE_BUDGET;
            if (inst.op().isPure()
                    && !isFreeToKeep(inst, shapes)
                    && !liveAcross(inst).isEmpty()
                    && costOf(inst, shapes, budget) <= budget) recomputeAtUses(inst, shapes);
        }
        new RemoveDeadCode().run(fn);
        var live = new LinkedHashMap<Inst, BitSet>();
        for (Inst inst : fn.instructions()) {
            BitSet across = liveAcross(inst);
            if (!across.isEmpty() && !isLaunchField(inst)) live.put(inst, across);
        }
        live.forEach((inst, across) ->
                keep(inst, across, isShared(inst, across, shapes, order.loops())));
    }

    /** How values differ between the chunks of a group. Only uniform and varying are told apart. */
    private record ChunkRules() implements Divergence.Rules {
        @Override
        public Shape of(Local value, Divergence known) {
            if (!(value instanceof Inst inst)) return Shape.UNIFORM;
            boolean same =
                    switch (inst.op()) {
                        case LOCAL_ID, SUB_GROUP_ID, CALL, ATOMIC_RMW, CMPXCHG -> false;
                        default ->
                                known.hasUniformOperands(inst)
                                        && !inst.hasEffects()
                                        && !mayChange(inst);
                    };
            return same ? Shape.UNIFORM : Shape.VARYING;
        }

        /**
         * Whether chunks may read different values at one address. Even in a race, each must keep
         * its own, since a check may have been dropped for what the chunk knows of it.
         */
        private static boolean mayChange(Inst inst) {
            return inst.op().kind() == Op.Kind.READ && !isLaunchField(inst);
        }

        @Override
        public boolean counts(Block target) {
            return !FaultExits.isFailing(target);
        }
    }

    static boolean isYield(Inst inst) {
        return inst.is(Op.BARRIER) && inst.operand(0).equals(YIELD);
    }

    boolean hasYields() {
        return hasYields;
    }

    static boolean isLaunchField(Inst inst) {
        return inst.op() == Op.LOAD && inst.aliasClass() == Environment.LAUNCH;
    }

    private BitSet liveAcross(Inst value) {
        var across = new BitSet();
        var pending = new ArrayDeque<Block>();
        forEachUse(value, (user, index) -> pending.push(placeOfUse(user, index).parent()));
        var seen = new HashSet<>(List.of(value.parent()));
        while (!pending.isEmpty()) {
            Block block = pending.pop();
            if (!seen.add(block)) continue;
            Integer barrier = resumed.get(block);
            if (barrier != null) across.set(barrier);
            pending.addAll(block.predecessors());
        }
        return across;
    }

    /** Visits the uses outside the value's own block. */
    private static void forEachUse(Inst value, BiConsumer<Inst, Integer> action) {
        for (Inst user : new LinkedHashSet<>(value.users())) {
            for (int i = 0; i < user.operandCount(); i++) {
                if (user.operand(i) == value && placeOfUse(user, i).parent() != value.parent())
                    action.accept(user, i);
            }
        }
    }

    private static Inst placeOfUse(Inst user, int index) {
        return user.op() == Op.PHI ? user.block(index).terminator() : user;
    }

    private boolean isShared(Inst value, BitSet across, Divergence shapes, Loops loops) {
        // Chunks that have parted may come to one barrier in different iterations.
        if (hasYields || (chunksMayDiverge && loops.of(value.parent()) != null)) return false;

        return shapes.knows(value)
                && across.stream()
                        .allMatch(i -> shapes.at(value, barriers.get(i).parent()).isUniform());
    }

    /** The instructions needed to recompute a value; above {@code budget} if too many. */
    private int costOf(Inst inst, Divergence shapes, int budget) {
        if (!inst.op().isPure() || budget <= 0) return SCALAR_RECOMPUTE_BUDGET + 1;
        int cost =
                switch (inst.op()) {
                    case SDIV, UDIV, SREM, UREM, FDIV, SQRT -> 8;
                    default -> 1;
                };
        for (Value operand : inst.operands()) {
            if (operand instanceof Inst source && !isFreeToKeep(source, shapes))
                cost += costOf(source, shapes, budget - cost);
        }
        return cost;
    }

    /** Whether a value needs no storage for each chunk: it is uniform, or in the launch block. */
    private static boolean isFreeToKeep(Inst inst, Divergence shapes) {
        return isLaunchField(inst)
                || (inst.op().kind() != Op.Kind.WORK_ITEM
                        && shapes.knows(inst)
                        && shapes.of(inst).isUniform());
    }

    private void recomputeAtUses(Inst value, Divergence shapes) {
        var copies = new HashMap<Block, Value>();
        forEachUse(
                value,
                (user, index) ->
                        user.setOperand(
                                index,
                                copies.computeIfAbsent(
                                        placeOfUse(user, index).parent(),
                                        block ->
                                                recompute(
                                                        Builder.before(block.afterPhis()),
                                                        value,
                                                        shapes))));
    }

    private static Value recompute(Builder b, Inst inst, Divergence shapes) {
        Value[] operands = inst.operands();
        for (int i = 0; i < operands.length; i++) {
            if (operands[i] instanceof Inst source && !isFreeToKeep(source, shapes))
                operands[i] = recompute(b, source, shapes);
        }
        return b.emitLike(inst, inst.type(), operands);
    }

    private void keep(Inst value, BitSet across, boolean shared) {
        Builder b = Builder.before(value.parent().terminator());
        Inst last = value.parent().terminator().previous();
        if (last != null && last.op() == Op.BARRIER) b.moveBefore(last);
        // Without mask registers, packing a mask into bits takes more than storing it wide.
        boolean widens =
                savesWideMasks && !shared && value.type().isVector() && value.type().bits() == 1;
        Type type = widens ? value.type().withElement(Type.I32) : value.type();
        Inst variable = b.alloca(type.storeSize(64), 1);
        b.store(variable, b.cast(Op.SEXT, value, type), 1);
        forEachUse(
                value,
                (user, index) -> {
                    Builder at = Builder.before(placeOfUse(user, index));
                    Value loaded = at.load(type, variable, 1);
                    user.setOperand(index, widens ? at.compare(Comparison.SLT, loaded, 0) : loaded);
                });
        long slot =
                shared
                        ? slotFor(
                                across,
                                sharedSlots.computeIfAbsent(value.type(), _ -> new TreeMap<>()),
                                kept::size)
                        : slotFor(
                                across,
                                savedSlots.computeIfAbsent(variable.size(), _ -> new TreeMap<>()),
                                () -> extend(variable.size()));
        if (!shared && idle != null) idle.addBusy(value.parent());
        kept.add(new Kept(value, type, variable, across, shared, slot));
        across.stream().forEach(barrier -> keptAcross.get(barrier).add(kept.getLast()));
    }

    /** Values that never cross the same barrier share a slot, which keeps the area in cache. */
    private static long slotFor(BitSet across, Map<Long, BitSet> fitting, LongSupplier newSlot) {
        for (Map.Entry<Long, BitSet> candidate : fitting.entrySet()) {
            if (candidate.getValue().intersects(across)) continue;
            candidate.getValue().or(across);
            return candidate.getKey();
        }
        long slot = newSlot.getAsLong();
        fitting.put(slot, (BitSet) across.clone());
        return slot;
    }

    private long extend(long size) {
        long alignment = Math.min(64, Long.highestOneBit(size));
        long slot = Math.ceilDiv(savedSize, alignment) * alignment;
        savedSize = slot + size;
        return slot;
    }

    /** The barriers. Each is followed by just a jump to the block where the chunk resumes. */
    List<Inst> all() {
        return barriers;
    }

    List<Kept> kept() {
        return kept;
    }

    List<Kept> keptAcross(int barrier) {
        return keptAcross.get(barrier);
    }

    /** The index of the barrier that ends a block, or -1. */
    int ending(Block block) {
        Inst last = block.terminator().previous();
        return last != null && last.op() == Op.BARRIER
                ? Objects.requireNonNull(indices.get(last))
                : -1;
    }

    /**
     * Whether later chunks may have work although one has passed this block: see {@link
     * IdleChunks}.
     */
    boolean isBusy(Block block) {
        return idle == null || idle.isBusy(block);
    }

    /** Whether the chunks of a group may fail to reach the same barrier. */
    boolean chunksMayDiverge() {
        return chunksMayDiverge;
    }

    long savedSize() {
        return MemoryPlan.align(savedSize);
    }
}
