package dev.quern.back.simd.emit;

import dev.quern.back.simd.plan.BadReads;
import dev.quern.back.simd.plan.FaultSite;
import dev.quern.back.simd.plan.Grouping;
import dev.quern.back.simd.plan.LaunchBlock;
import dev.quern.back.simd.plan.Pointee;
import dev.quern.back.simd.plan.Variant;
import dev.quern.back.simd.plan.WorkerBlock;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Cloner;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Builds the entry point: a loop over work-groups, and in it, for each region between barriers, a
 * loop over the group's chunks. A region is a copy of all the code that a chunk can run from the
 * start, or from one barrier, until it meets the next.
 */
final class GroupLoops {
    /** Stands for the start or the end of the kernel where a barrier's index is expected. */
    static final int NO_BARRIER = -1;

    // The limit on copied blocks: this multiple of the chunk's own, plus a fixed allowance.
    private static final int MOST_COPIES = 3;
    private static final int SPARE_BLOCKS = 1000;

    /**
     * The code that runs after any of some barriers.
     *
     * @param start which of them the group has passed
     */
    private record Region(List<Integer> starts, Value start, List<Block> blocks) {}

    private final Variant variant;
    private final List<Integer> groupOrder;
    private final Function chunk;
    private final Barriers barriers;
    private final boolean publishesPosition;
    private final boolean mayStartLate;
    private final Function fn;
    private final Builder b;
    private final Environment environment;
    private final Map<Long, EmittedVariable> shared = new HashMap<>();
    private final Map<Integer, Block> regions = new HashMap<>();

    /** The fault code for a divergent first barrier. Those for the others follow it. */
    private final long firstDivergenceCode;

    private final long stopCode;
    private final EmittedVariable nextBarrier;
    private final Block groupDone;

    // The current position, with an element for each dimension.
    private final List<Value> groupId = new ArrayList<>();
    private final List<Value> localSize = new ArrayList<>();
    private final List<Value> localId = new ArrayList<>(Collections.nCopies(3, Constant.i64(0)));
    private @Nullable Rounds rounds;
    private Value chunkIndex = Constant.i32(0);

    GroupLoops(
            Vectorizer vectorizer, Function chunk, Barriers barriers, boolean publishesPosition) {
        this.chunk = chunk;
        this.barriers = barriers;
        this.publishesPosition = publishesPosition;
        variant = vectorizer.variant;
        groupOrder = vectorizer.groupOrder;
        stopCode = vectorizer.stopCode;
        mayStartLate = vectorizer.badReads == BadReads.RECOVER && barriers.all().isEmpty();
        fn =
                vectorizer.output.addFunction(
                        Vectorizer.ENTRY,
                        Type.VOID,
                        List.of(Environment.POINTER, Environment.POINTER, Type.I64, Type.I64));
        b = new Builder(fn.addBlock());
        continueIn(fn.addBlock());
        environment = new Environment(fn);
        nextBarrier = new EmittedVariable(fn, Type.I32);
        groupDone = fn.addBlock();
        long code = 0;
        for (Inst barrier : barriers.all())
            code =
                    vectorizer.addSite(
                            new FaultSite(FaultSite.Kind.DIVERGENT_BARRIER, barrier.location()));
        firstDivergenceCode = code + 1 - barriers.all().size();
        for (Barriers.Kept kept : barriers.kept()) {
            if (kept.isShared())
                shared.computeIfAbsent(kept.slot(), _ -> new EmittedVariable(fn, kept.type()));
        }
        int separate = barriers.hasYields() ? 0 : barriers.all().size();
        for (int i = NO_BARRIER; i < separate; i++) regions.put(i, fn.addBlock());
    }

    /** How many work-items the chunks of one innermost loop cover. */
    static Value rowLength(Builder b, Variant variant) {
        Value length = Environment.position(b, Op.LOCAL_SIZE, 0);
        for (int d = 1; variant.grouping() == Grouping.LINEAR && d < variant.dimensions(); d++)
            length = b.mul(length, Environment.position(b, Op.LOCAL_SIZE, d));
        return length;
    }

    void run() {
        var ids = new ArrayList<EmittedVariable>();
        Value rest = fn.param(2);
        for (int d = 0; d < variant.dimensions(); d++) ids.add(new EmittedVariable(fn, Type.I64));
        for (int place = 0; place < ids.size(); place++) {
            int d = groupOrder.get(place);
            ids.get(d).set(b, place == ids.size() - 1 ? rest : b.op(Op.UREM, rest, groupCount(d)));
            rest = b.op(Op.UDIV, rest, groupCount(d));
        }
        count(
                b.sub(fn.param(3), fn.param(2)),
                1,
                _ -> {
                    for (int d = 0; d < 3; d++)
                        enterGroup(d, d < ids.size() ? ids.get(d).get(b) : Constant.i64(0));
                    b.jump(region(NO_BARRIER));
                    emitRegions();
                    b.moveToEnd(groupDone);
                    advance(ids);
                });
        b.ret();
    }

    private Value groupCount(int dimension) {
        return environment.field(LaunchBlock.GROUP_COUNT + 8L * dimension);
    }

    private void enterGroup(int dimension, Value id) {
        groupId.add(id);
        if (!variant.groupSize().isEmpty() || dimension >= variant.dimensions()) {
            localSize.add(
                    Constant.i64(
                            variant.groupSize().isEmpty()
                                    ? 1
                                    : variant.groupSize().get(dimension)));
            return;
        }
        Value size = environment.field(LaunchBlock.GROUP_SIZE + 8L * dimension);
        localSize.add(
                b.op(
                        Op.UMIN,
                        size,
                        b.sub(
                                environment.field(LaunchBlock.GLOBAL_SIZE + 8L * dimension),
                                b.mul(id, size))));
    }

    private void advance(List<EmittedVariable> ids) {
        Value carry = Constant.TRUE;
        for (int place = 0; place < ids.size(); place++) {
            int d = groupOrder.get(place);
            Value next = b.add(groupId.get(d), b.resize(carry, Type.I64, false));
            carry = b.compare(Comparison.EQ, next, groupCount(d));
            ids.get(d)
                    .set(
                            b,
                            place == ids.size() - 1
                                    ? next
                                    : b.select(carry, Constant.i64(0), next));
        }
    }

    private void continueIn(Block block) {
        b.jump(block);
        b.moveToEnd(block);
    }

    /** Emits a loop from 0 to {@code end}, which is positive. */
    private void count(Value end, int step, Consumer<Value> body) {
        if (end instanceof Constant.Scalar known && known.bits() <= step) {
            body.accept(Constant.i64(0));
            return;
        }
        Block header = fn.addBlock();
        Inst index = Builder.phi(header, Type.I64);
        index.add(Constant.i64(0), b.block());
        continueIn(header);
        body.accept(index);
        Value next = b.op(Op.ADD, index, step);
        index.add(next, b.block());
        Block after = fn.addBlock();
        b.branch(b.compare(Comparison.ULT, next, end), header, after);
        b.moveToEnd(after);
    }

    private Block region(int barrier) {
        return Objects.requireNonNull(regions.get(barrier));
    }

    /** Conditional barriers make regions overlap. Past the limit on copies, the rest share one. */
    private void emitRegions() {
        int count = barriers.all().size();
        if (barriers.hasYields()) {
            List<Integer> all = IntStream.range(NO_BARRIER, count).boxed().toList();
            b.moveToEnd(region(NO_BARRIER));
            rounds = new Rounds(b, nextBarrier);
            emitRegion(new Region(all, Constant.i32(NO_BARRIER), reachable(all)));
            return;
        }
        int room = MOST_COPIES * chunk.blocks().size() + SPARE_BLOCKS;
        int barrier = NO_BARRIER;
        for (; barrier < count && room > 0; barrier++) {
            List<Integer> start = List.of(barrier);
            List<Block> blocks = reachable(start);
            room -= blocks.size();
            b.moveToEnd(region(barrier));
            emitRegion(new Region(start, Constant.i32(barrier), blocks));
        }
        if (barrier == count) return;
        List<Integer> rest = IntStream.range(barrier, count).boxed().toList();
        Block common = fn.addBlock();
        Inst passed = Builder.phi(common, Type.I32);
        for (int each : rest) {
            passed.add(Constant.i32(each), region(each));
            new Builder(region(each)).jump(common);
        }
        b.moveToEnd(common);
        emitRegion(new Region(rest, passed, reachable(rest)));
    }

    private List<Barriers.Kept> keptAcross(int barrier) {
        return barrier == NO_BARRIER ? List.of() : barriers.keptAcross(barrier);
    }

    private void poll() {
        Block running = fn.addBlock();
        Block stopped = fn.addBlock();
        b.branch(environment.goesOn(b), running, stopped).setFlags(Flags.LIKELY);
        b.moveToEnd(stopped);
        environment.write(b, WorkerBlock.FAULT, Constant.i64(stopCode));
        b.ret();
        b.moveToEnd(running);
    }

    private void emitRegion(Region region) {
        if (stopCode != 0 && region.starts.getLast() != NO_BARRIER) poll();
        var onEntry = new HashMap<Long, Value>();
        for (int barrier : region.starts) {
            for (Barriers.Kept kept : keptAcross(barrier)) {
                if (kept.isShared())
                    onEntry.computeIfAbsent(kept.slot(), _ -> sharedVariable(kept).get(b));
            }
        }
        if (rounds == null) nextBarrier.set(b, Constant.i32(NO_BARRIER));
        var index = new EmittedVariable(fn, Type.I32);
        index.clear(b);
        var exits = new TreeSet<Integer>();
        Block end = fn.addBlock();
        loopOverChunks(
                variant.grouping() == Grouping.LINEAR ? 0 : 2,
                () -> {
                    chunkIndex = index.get(b);
                    index.set(b, b.op(Op.ADD, chunkIndex, 1));
                    EmittedVariable idle =
                            mayIdle(region) ? new EmittedVariable(fn, Type.I1) : null;
                    emitChunk(region, onEntry, exits, idle);
                    if (idle == null) return;
                    Block next = fn.addBlock();
                    b.branch(idle.get(b), end, next);
                    b.moveToEnd(next);
                });
        continueIn(end);
        if (rounds != null) {
            rounds.finish(groupDone);
            return;
        }
        if (exits.size() == 1 && !barriers.chunksMayDiverge()) {
            b.jump(exits.first() == NO_BARRIER ? groupDone : region(exits.first()));
            return;
        }
        Inst dispatch = b.switchOn(nextBarrier.get(b), groupDone);
        for (int exit : exits.tailSet(0)) dispatch.add(Constant.i32(exit), region(exit));
    }

    /** Whether a chunk can get through a region in a way that leaves later ones nothing to do. */
    private boolean mayIdle(Region region) {
        return region.starts.size() == 1
                && reachable(region.starts, barriers::isBusy).stream()
                        .anyMatch(block ->
                                !barriers.isBusy(block)
                                        && (barriers.ending(block) != NO_BARRIER
                                                || block.terminator().is(Op.RET)));
    }

    private EmittedVariable sharedVariable(Barriers.Kept kept) {
        return Objects.requireNonNull(shared.get(kept.slot()));
    }

    private void loopOverChunks(int dimension, Runnable body) {
        Value end = localSize.get(dimension);
        if (variant.grouping() == Grouping.LINEAR)
            end = b.mul(b.mul(end, localSize.get(1)), localSize.get(2));
        count(
                end,
                dimension == 0 ? variant.lanes() : dimension == 1 ? variant.rows() : 1,
                id -> {
                    localId.set(dimension, id);
                    if (dimension == 0) body.run();
                    else loopOverChunks(dimension - 1, body);
                });
    }

    private void emitChunk(
            Region region,
            Map<Long, Value> onEntry,
            Set<Integer> exits,
            @Nullable EmittedVariable idle) {
        Block start = b.block();
        int firstNewBlock = fn.blocks().size();
        Block done = fn.addBlock();
        Value saved =
                b.ptrAdd(
                        b.ptrAdd(environment.worker, environment.field(LaunchBlock.SAVED_AREA)),
                        b.op(Op.MUL, b.resize(chunkIndex, Type.I64, false), barriers.savedSize()));
        if (barriers.chunksMayDiverge() && region.starts.getFirst() != NO_BARRIER) {
            Block running = fn.addBlock();
            b.branch(
                    b.compare(
                            Comparison.EQ,
                            Environment.load(
                                    b, Type.I8, saved, Barriers.RETURNED, Environment.SAVED),
                            0),
                    running,
                    done);
            b.moveToEnd(running);
        }
        Value from = rounds == null ? region.start : rounds.admit(saved, done);
        if (mayStartLate) {
            Value first = environment.read(b, Type.I32, WorkerBlock.FIRST_CHUNK);
            Block due = fn.addBlock();
            b.branch(b.compare(Comparison.UGE, chunkIndex, first), due, done)
                    .setFlags(Flags.LIKELY);
            b.moveToEnd(due);
        }
        if (publishesPosition) environment.publishPosition(b);
        List<Block> blocks = region.blocks;
        var members = new HashSet<>(blocks);
        Cloner cloner = copy(blocks);
        if (idle != null) {
            idle.set(b, Constant.TRUE);
            for (Block block : blocks) {
                if (barriers.isBusy(block))
                    idle.set(Builder.before(cloner.copyOf(block).terminator()), Constant.FALSE);
            }
        }
        if (region.starts.size() == 1) {
            loadAtUses(region.starts.getFirst(), saved, cloner, members);
            resume(region.starts.getFirst(), onEntry, saved, cloner);
        } else {
            Inst dispatch = b.switchOn(from, done);
            for (int barrier : region.starts) {
                b.moveToEnd(fn.addBlock());
                dispatch.add(Constant.i32(barrier), b.block());
                resume(barrier, onEntry, saved, cloner);
            }
        }

        for (Block block : blocks) {
            Inst end = cloner.copyOf(block).terminator();
            int exit = barriers.ending(block);
            if (exit == NO_BARRIER && end.blockCount() > 0) continue;
            b.moveBefore(end);
            if (end.op() == Op.UNREACHABLE) {
                b.ret();
            } else {
                exits.add(exit);
                if (exit != NO_BARRIER) save(exit, saved, cloner, members);
                boolean isYield = exit != NO_BARRIER && Barriers.isYield(barriers.all().get(exit));
                if (rounds != null) rounds.leave(saved, exit, isYield);
                else if (barriers.chunksMayDiverge())
                    Environment.store(
                            b,
                            saved,
                            Barriers.RETURNED,
                            Constant.of(Type.I8, exit == NO_BARRIER ? 1 : 0),
                            Environment.SAVED);
                if (exit != NO_BARRIER && !isYield) arrive(exit);
                b.jump(done);
            }
            end.erase();
        }
        fillInPosition(start);
        for (Block block : fn.blocks().subList(firstNewBlock, fn.blocks().size()))
            fillInPosition(block);
        b.moveToEnd(done);
    }

    /**
     * Reads a saved value that the region does not change where it is used. From the region's
     * start, it would have to be spilled on the way there. No slot is written before the region
     * ends.
     */
    private void loadAtUses(int barrier, Value saved, Cloner cloner, Set<Block> region) {
        for (Barriers.Kept kept : keptAcross(barrier)) {
            if (kept.isShared() || region.contains(kept.value().parent())) continue;
            for (Inst load : List.copyOf(((Inst) variableFor(kept.variable(), cloner)).users()))
                load.replaceWith(
                        Environment.load(
                                Builder.before(load),
                                kept.type(),
                                saved,
                                kept.slot(),
                                Environment.SAVED));
        }
    }

    private void resume(int barrier, Map<Long, Value> onEntry, Value saved, Cloner cloner) {
        for (Barriers.Kept kept : keptAcross(barrier)) {
            Value value =
                    kept.isShared()
                            ? Objects.requireNonNull(onEntry.get(kept.slot()))
                            : Environment.load(
                                    b, kept.type(), saved, kept.slot(), Environment.SAVED);
            b.store(variableFor(kept.variable(), cloner), value, 1);
        }
        b.jump(cloner.copyOf(blockAfter(barrier)));
    }

    private Block blockAfter(int barrier) {
        return barrier == NO_BARRIER
                ? chunk.entry()
                : barriers.all().get(barrier).parent().terminator().block(0);
    }

    private List<Block> reachable(List<Integer> starts) {
        return reachable(starts, _ -> false);
    }

    /** The blocks from some barriers up to the next ones, and up to those that {@code stops}. */
    private List<Block> reachable(List<Integer> starts, Predicate<Block> stops) {
        var blocks = new ArrayList<>(starts.stream().map(this::blockAfter).toList());
        var seen = new HashSet<>(blocks);
        for (int i = 0; i < blocks.size(); i++) {
            if (barriers.ending(blocks.get(i)) != NO_BARRIER || stops.test(blocks.get(i))) continue;
            for (Block successor : blocks.get(i).successors()) {
                if (seen.add(successor)) blocks.add(successor);
            }
        }
        return blocks;
    }

    private Cloner copy(List<Block> blocks) {
        var cloner = new Cloner(fn);
        for (Param param : chunk.params()) cloner.map(param, fn.param(param.index()));
        for (Block block : blocks) {
            for (Inst inst : block) {
                prepare(inst, cloner);
                for (Value operand : inst.operands()) {
                    if (operand instanceof Inst source) prepare(source, cloner);
                }
            }
        }
        cloner.copyRegion(blocks);
        return cloner;
    }

    /** Maps an instruction that is not copied with its block, if this is one. */
    private void prepare(Inst inst, Cloner cloner) {
        if (inst.op() == Op.BARRIER) cloner.map(inst, Constant.FALSE);
        else if (inst.op() == Op.ALLOCA) variableFor(inst, cloner);
        else if (Barriers.isLaunchField(inst))
            cloner.map(
                    inst,
                    environment.field(
                            inst.type(), ((Constant.Scalar) Pointee.of(inst).offset()).bits()));
    }

    private Value variableFor(Inst alloca, Cloner cloner) {
        if (cloner.copyOf(alloca) == alloca)
            cloner.map(alloca, b.alloca(alloca.size(), alloca.alignment()));
        return cloner.copyOf(alloca);
    }

    /**
     * Saves the values live across a barrier. Those defined outside the region are saved already.
     */
    private void save(int barrier, Value saved, Cloner cloner, Set<Block> region) {
        for (Barriers.Kept kept : keptAcross(barrier)) {
            if (!region.contains(kept.value().parent())) continue;
            Value value = b.load(kept.type(), cloner.copyOf(kept.variable()), 1);
            if (kept.isShared()) sharedVariable(kept).set(b, value);
            else Environment.store(b, saved, kept.slot(), value, Environment.SAVED);
        }
    }

    private void arrive(int barrier) {
        if (barriers.chunksMayDiverge()) {
            Value other = nextBarrier.get(b);
            Block agreed = fn.addBlock();
            Block parted = fn.addBlock();
            b.branch(
                            b.or(
                                    b.compare(Comparison.EQ, other, NO_BARRIER),
                                    b.compare(Comparison.EQ, other, barrier)),
                            agreed,
                            parted)
                    .setFlags(Flags.LIKELY);
            b.moveToEnd(parted);
            Value otherCode = b.op(Op.ADD, b.resize(other, Type.I64, false), firstDivergenceCode);
            environment.write(b, WorkerBlock.FAULT, Constant.i64(firstDivergenceCode + barrier));
            environment.write(b, WorkerBlock.FAULT_OFFSET, otherCode);
            environment.publishPosition(b);
            b.ret();
            b.moveToEnd(agreed);
        }
        nextBarrier.set(b, Constant.i32(barrier));
    }

    private void fillInPosition(Block block) {
        for (Inst inst : block) {
            switch (inst.op()) {
                case LOCAL_ID -> inst.replaceWith(localId.get(Environment.dimensionOf(inst)));
                case GROUP_ID -> inst.replaceWith(groupId.get(Environment.dimensionOf(inst)));
                case LOCAL_SIZE -> inst.replaceWith(localSize.get(Environment.dimensionOf(inst)));
                case SUB_GROUP_ID -> inst.replaceWith(chunkIndex);
                default -> {}
            }
        }
    }
}
