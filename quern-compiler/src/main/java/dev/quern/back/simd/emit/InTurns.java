package dev.quern.back.simd.emit;

import dev.quern.analysis.Loop;
import dev.quern.back.simd.plan.LinearOrder;
import dev.quern.back.simd.plan.MemoryEffects;
import dev.quern.back.simd.prepare.LowerSwitches;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.FunctionPass;
import dev.quern.transform.Pass;
import dev.quern.transform.flow.FixIrreducible;
import dev.quern.transform.loop.NormalizeLoops;
import dev.quern.transform.memory.PromoteLocals;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Lets the lanes of a sub-group wait for each other. The kernel is cut at each barrier and
 * sub-group operation, and the lanes run a piece that has atomic or volatile accesses one by one.
 *
 * <pre>
 * round: for each turn: if it is this lane's, run on from where the last stop was to the next
 *        take the earliest stop that a lane has reached, with those lanes, and go round again
 * </pre>
 */
public final class InTurns implements FunctionPass {
    private static final int RETURNED = -1;

    private final int lanes;

    /**
     * A place where lanes gather.
     *
     * @param operation a block with what they do together, if anything
     * @param after where they go on
     */
    private record Stop(Block operation, Block after) {}

    private InTurns(int lanes) {
        this.lanes = lanes;
    }

    /** This pass, for a lowered kernel, and those that restore the form that it had. */
    public static List<Pass> passes(int lanes) {
        return List.of(
                new InTurns(lanes),
                new PromoteLocals(),
                new FixIrreducible(),
                new LowerSwitches(),
                new NormalizeLoops());
    }

    @Override
    public boolean run(Function fn) {
        if (!fn.isKernel()) return false;
        var stops = new ArrayList<Stop>();
        for (Inst place : places(fn)) stops.add(cutAt(place));
        Inst first = fn.entry().afterPhis();
        while (!first.hasEffects()) first = Objects.requireNonNull(first.next());
        Block start = fn.entry().splitAt(first);
        new Builder(fn.entry()).jump(start);

        demote(fn);
        new Scheduler(fn, start, stops).emit();
        return true;
    }

    /**
     * Where lanes stop, earliest first. They also gather at the end of a loop with stops, so that
     * none starts its next iteration early, and a barrier waits for all the rest.
     */
    private static List<Inst> places(Function fn) {
        var order = new LinearOrder(fn);
        var places = new ArrayList<Inst>();
        var latches = new HashSet<Block>();
        for (Block block : order.blocks()) {
            for (Inst inst : block) {
                if (inst.op().kind() != Op.Kind.CONVERGENT) continue;
                places.add(inst);
                for (Loop loop = order.loops().of(block); loop != null; loop = loop.parent())
                    latches.add(loop.latches().getFirst());
            }
            if (latches.contains(block)) places.add(block.terminator());
        }
        places.sort(Comparator.comparing(place -> place.op() == Op.BARRIER));
        return places;
    }

    private static Stop cutAt(Inst place) {
        Block before = place.parent();
        Block operation = before.splitAt(place);
        new Builder(before).jump(operation);
        Block after =
                operation.splitAt(
                        place.op().isTerminator() ? place : Objects.requireNonNull(place.next()));
        new Builder(operation).jump(after);
        return new Stop(operation, after);
    }

    /** Demotes phis and cross-block values to variables, so that edges can be redirected freely. */
    private static void demote(Function fn) {
        for (Block block : fn.blocks()) {
            for (Inst phi : block.phis()) {
                var variable = new EmittedVariable(fn, phi.type());
                for (int i = 0; i < phi.operandCount(); i++)
                    variable.set(Builder.before(phi.block(i).terminator()), phi.operand(i));
                phi.replaceWith(variable.get(Builder.before(block.afterPhis())));
            }
        }
        for (Inst value : fn.instructions()) {
            if (value.parent() == fn.entry()) continue;
            List<Inst> strangers =
                    value.users().stream()
                            .filter(user -> user.parent() != value.parent())
                            .distinct()
                            .toList();
            if (strangers.isEmpty()) continue;
            var variable = new EmittedVariable(fn, value.type());
            variable.set(Builder.before(Objects.requireNonNull(value.next())), value);
            for (Inst user : strangers)
                user.replaceOperand(value, variable.get(Builder.before(user)));
        }
    }

    /** The loop that runs the pieces. */
    private final class Scheduler {
        private final Function fn;
        private final Block start;
        private final List<Stop> stops;
        private final Set<Block> operations = new HashSet<>();
        private final Block round;
        private final Builder b;

        // For each lane: the stop that it has reached, and whether it may leave it.
        private final EmittedVariable reached;
        private final EmittedVariable isReady;

        // For all: the stop that was taken last, and how many turns the piece after it takes.
        private final EmittedVariable taken;
        private final EmittedVariable turns;

        Scheduler(Function fn, Block start, List<Stop> stops) {
            this.fn = fn;
            this.start = start;
            this.stops = stops;
            for (Stop stop : stops) operations.add(stop.operation);
            round = fn.addBlock();
            b = new Builder(round);
            reached = new EmittedVariable(fn, Type.I32);
            isReady = new EmittedVariable(fn, Type.I1);
            taken = new EmittedVariable(fn, Type.I32);
            turns = new EmittedVariable(fn, Type.I32);
        }

        void emit() {
            Block exit =
                    fn.blocks().stream()
                            .filter(block ->
                                    block.isTerminated() && block.terminator().op() == Op.RET)
                            .findFirst()
                            .orElseThrow();
            List<Block> approaches =
                    stops.stream().map(stop -> stop.operation.predecessors().getFirst()).toList();
            Block turnOver = fn.addBlock();
            reopen(fn.entry());
            resume(stops.size(), Constant.TRUE, start);
            emitTurns(turnOver);
            for (int i = 0; i < stops.size(); i++) emitStop(i);
            b.ret();
            for (int i = 0; i < stops.size(); i++) arrive(approaches.get(i), i, turnOver);
            arrive(exit, RETURNED, turnOver);
        }

        private void reopen(Block block) {
            block.terminator().erase();
            b.moveToEnd(block);
        }

        private void arrive(Block from, int stop, Block turnOver) {
            reopen(from);
            reached.set(b, Constant.i32(stop));
            b.jump(turnOver);
        }

        private void resume(int stop, Value ready, Block piece) {
            taken.set(b, Constant.i32(stop));
            isReady.set(b, ready);
            turns.set(b, Constant.i32(communicates(piece) ? lanes : 1));
            b.jump(round);
        }

        /** Whether the order of lanes may matter between a block and the next stops. */
        private boolean communicates(Block piece) {
            var seen = new HashSet<>(operations);
            var pending = new ArrayDeque<>(List.of(piece));
            while (!pending.isEmpty()) {
                Block block = pending.pop();
                if (!seen.add(block)) continue;
                for (Inst inst : block) {
                    if (MemoryEffects.isOrdered(inst)
                            || (inst.op() == Op.CALL && inst.hasEffects())) return true;
                }
                pending.addAll(block.successors());
            }
            return false;
        }

        private void emitTurns(Block turnOver) {
            Block header = fn.addBlock();
            Block running = fn.addBlock();
            Block gathered = fn.addBlock();
            var turn = new EmittedVariable(fn, Type.I32);
            b.moveToEnd(round);
            turn.clear(b);
            b.jump(header);
            b.moveToEnd(header);
            Value lane = b.emit(Op.SUB_GROUP_LOCAL_ID, Type.I32);
            Value own = b.and(lane, b.op(Op.SUB, turns.get(b), 1));
            b.branch(
                    b.and(isReady.get(b), b.compare(Comparison.EQ, own, turn.get(b))),
                    running,
                    turnOver);
            b.moveToEnd(running);
            Inst dispatch = b.switchOn(taken.get(b), start);
            for (int i = 0; i < stops.size(); i++)
                dispatch.add(Constant.i32(i), stops.get(i).after);
            b.moveToEnd(turnOver);
            turn.set(b, b.op(Op.ADD, turn.get(b), 1));
            b.branch(b.compare(Comparison.ULT, turn.get(b), turns.get(b)), header, gathered);
            b.moveToEnd(gathered);
        }

        private void emitStop(int index) {
            Stop stop = stops.get(index);
            Block chosen = fn.addBlock();
            Block done = fn.addBlock();
            Block next = fn.addBlock();
            Value isHere = b.compare(Comparison.EQ, reached.get(b), index);
            b.branch(
                    b.compare(Comparison.NE, b.emit(Op.SUB_GROUP_BALLOT, Type.I32, isHere), 0),
                    chosen,
                    next);
            new Builder(chosen).branch(isHere, stop.operation, done);
            stop.operation.terminator().setBlock(0, done);
            b.moveToEnd(done);
            resume(index, isHere, stop.after);
            b.moveToEnd(next);
        }
    }
}
