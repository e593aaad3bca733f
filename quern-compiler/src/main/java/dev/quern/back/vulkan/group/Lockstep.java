package dev.quern.back.vulkan.group;

import dev.quern.analysis.Dominators;
import dev.quern.analysis.Loop;
import dev.quern.analysis.Loops;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.flow.Cfg;
import dev.quern.transform.flow.FixIrreducible;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Rebuilds a kernel so that every invocation of a work-group comes to each of some operations, its
 * stops, whichever way its work-item goes.
 *
 * <p>The blocks are put in topological order, and cut into segments at the stops and at the ends of
 * the loops that hold one. All invocations pass all segments. Each keeps the block that its
 * work-item is to run next, and enters the segment that has it. A loop with a stop goes on while
 * any work-item of the group is at its header:
 *
 * <pre>
 *   while (c) {         while (any(next == head)) {
 *       a;                  if (next == head) { if (c) { a; next = rest } else next = after }
 *       stop;               stop, for those with next == rest;
 *       b;                  if (next == rest) { b; next = head }
 *   }                   }
 * </pre>
 *
 * <p>So the work-items that take part in a stop are all those that can reach it in one iteration,
 * as on the other devices. Branches and loops without a stop stay as they are. The result keeps
 * values in variables, for the caller to promote.
 */
final class Lockstep {
    private static final int WORD = Integer.BYTES;

    /** Enough for any value. */
    private static final int VARIABLE_BYTES = 128;

    /**
     * Blocks that an invocation enters or skips as one.
     *
     * @param loop the innermost loop with a stop around them
     */
    private record Segment(Block start, @Nullable Loop loop) {}

    private final Function fn;
    private final Exchanges exchanges;
    private final Loops loops;

    /** The blocks that start with a stop. */
    private final Set<Block> stops;

    private final Set<Loop> shared = new HashSet<>();

    /** Appends to the path that all invocations take. */
    private final Builder spine;

    private final Inst next;

    /** The blocks that work-items may be waiting for, at the end of the spine. */
    private final Set<Block> pending = new LinkedHashSet<>();

    private final Map<Block, Segment> segments = new HashMap<>();
    private final Map<Loop, Block> iterationStarts = new HashMap<>();
    private final Map<Inst, Inst> phiVariables = new HashMap<>();

    private Lockstep(Function fn, Exchanges exchanges, Loops loops, Set<Block> stops) {
        this.fn = fn;
        this.exchanges = exchanges;
        this.loops = loops;
        this.stops = stops;

        for (Block stop : stops) {
            for (Loop loop = loops.of(stop); loop != null; loop = loop.parent()) shared.add(loop);
        }
        Inst start = fn.entry().terminator();
        Block first = start.block(0);
        start.erase();
        spine = new Builder(fn.entry());
        next = spine.alloca(WORD, WORD);
        spine.store(next, numberOf(first), WORD);
        pending.add(first);
        startBlock();
    }

    /** Ends the spine's block, so that variables can still be set there. */
    private void startBlock() {
        Block block = fn.addBlock();
        spine.jump(block);
        spine.moveToEnd(block);
    }

    /**
     * Rebuilds a function that returns nothing, and has {@code exchanges} replace the stops.
     * Returns whether there were any.
     */
    static boolean run(Function fn, Predicate<Inst> isStop, Exchanges exchanges) {
        Cfg.removeUnreachable(fn);
        new FixIrreducible().run(fn);
        List<Inst> operations = fn.instructions();
        operations.removeIf(isStop.negate());
        if (operations.isEmpty()) return false;
        cutBefore(fn.entry().afterPhis());
        var stops = new HashSet<Block>();
        for (Inst operation : operations.reversed()) stops.add(cutBefore(operation));
        Block end = joinEnds(fn);
        var dominators = new Dominators(fn);
        var order = new ArrayList<>(dominators.order());
        order.remove(fn.entry());
        order.remove(end);

        var lockstep = new Lockstep(fn, exchanges, new Loops(fn, dominators), stops);
        lockstep.lay(order, null);
        lockstep.spine.jump(end);
        for (Block block : order) {
            for (Inst inst : block) lockstep.carry(inst);
        }
        return true;
    }

    private static Block cutBefore(Inst inst) {
        Block block = inst.parent();
        Block rest = block.splitAt(inst);
        new Builder(block).jump(rest);
        return rest;
    }

    private static Block joinEnds(Function fn) {
        List<Block> blocks = List.copyOf(fn.blocks());
        Block end = fn.addBlock();
        new Builder(end).ret();
        for (Block block : blocks) {
            if (block.terminator().blockCount() > 0) continue;
            block.terminator().erase();
            new Builder(block).jump(end);
        }
        return end;
    }

    private static Value numberOf(Block block) {
        return Constant.i32(block.id());
    }

    /** Appends the blocks of a loop with a stop, or of the function, given in reverse postorder. */
    private void lay(List<Block> blocks, @Nullable Loop around) {
        var run = new ArrayList<Block>();
        for (Block block : blocks) {
            Loop inner = loops.of(block);
            if (inner == around) {
                if (stops.contains(block)) {
                    addSegment(run, around);
                    addStop(block, around);
                }
                run.add(block);
            } else if (inner != null && inner.header() == block && inner.parent() == around) {
                if (shared.contains(inner)) {
                    addSegment(run, around);
                    addLoop(inner);
                } else {
                    run.addAll(inner.blocks());
                }
            }
        }
        addSegment(run, around);
    }

    private void addLoop(Loop loop) {
        Block test = fn.addBlock();
        Block body = fn.addBlock();
        Block after = fn.addBlock();
        pending.addAll(loop.exits());
        spine.jump(test);
        spine.moveToEnd(test);
        spine.branch(exchanges.any(spine, isAt(loop.header())), body, after);
        spine.moveToEnd(body);
        iterationStarts.put(loop, body);
        startBlock();
        lay(loop.blocks(), loop);
        spine.jump(test);
        spine.moveToEnd(after);
        pending.remove(loop.header());
    }

    private Value isAt(Block block) {
        return spine.compare(Comparison.EQ, spine.load(Type.I32, next, WORD), numberOf(block));
    }

    private void addStop(Block block, @Nullable Loop around) {
        Inst operation = block.afterPhis();
        segments.put(spine.block(), new Segment(spine.block(), around));
        spine.setLocation(operation.location());
        Value isActive = pending.size() == 1 ? Constant.TRUE : isAt(block);
        Value result = exchanges.perform(spine, operation, isActive);
        if (operation.type().isVoid()) {
            operation.erase();
            return;
        }
        // Only those who enter the block may take the result: the others keep their last one.
        Inst taken = Builder.phi(block, operation.type());
        spine.store(variableOf(taken), result, WORD);
        operation.replaceWith(taken);
    }

    /** Appends the blocks of a run as a segment, and empties the run. */
    private void addSegment(List<Block> run, @Nullable Loop around) {
        if (run.isEmpty()) return;
        var segment = new Segment(run.getFirst(), around);
        for (Block block : run) segments.put(block, segment);
        var entries = new ArrayList<>(run);
        entries.retainAll(pending);
        Block after = fn.addBlock();
        enter(entries, after);
        for (Block block : run) {
            for (Block target : block.successors()) {
                boolean goesRound = around != null && target == around.header();
                if (goesRound || segments.get(target) != segment)
                    segments.put(leave(block, target, after), segment);
            }
        }
        spine.moveToEnd(after);
        run.clear();
    }

    /**
     * The default case enters. So a work-item whose loop the driver has cut short still comes to
     * the kernel's end, where that is found out.
     */
    private void enter(List<Block> entries, Block after) {
        for (Block entry : entries) {
            for (Inst phi : entry.phis())
                phi.add(spine.load(phi.type(), variableOf(phi), WORD), spine.block());
        }
        Block first = entries.getFirst();
        pending.remove(first);
        if (pending.isEmpty()) {
            spine.jump(first);
            return;
        }
        Inst choice = spine.switchOn(spine.load(Type.I32, next, WORD), first);
        for (Block target : pending)
            choice.add(numberOf(target), entries.contains(target) ? target : after);
        pending.removeAll(entries);
    }

    /** Leads an edge out of its segment, through the block that is returned. */
    private Block leave(Block source, Block target, Block after) {
        var b = new Builder(fn.addBlock());
        for (Inst phi : target.phis()) b.store(variableOf(phi), phi.incoming(source), WORD);
        b.store(next, numberOf(target), WORD);
        b.jump(after);
        source.terminator().replaceBlock(target, b.block());
        target.removePhiInputs(source);
        pending.add(target);
        return b.block();
    }

    /** The variable through which edges from other segments pass a phi its input. */
    private Inst variableOf(Inst phi) {
        Inst variable = phiVariables.get(phi);
        if (variable != null) return variable;
        Loop scope = loops.of(phi.parent());
        if (scope != null && scope.header() == phi.parent()) scope = scope.parent();
        variable = newVariable(phi.type(), scope);
        phiVariables.put(phi, variable);
        return variable;
    }

    /** A variable that starts anew in each iteration of a loop, and so needs no phi there. */
    private Inst newVariable(Type type, @Nullable Loop scope) {
        Inst variable = spine.alloca(VARIABLE_BYTES, WORD);
        Block start =
                Objects.requireNonNull(scope == null ? fn.entry() : iterationStarts.get(scope));
        Builder.before(start.terminator()).store(variable, Constant.zero(type), WORD);
        return variable;
    }

    /** Passes a value to its users in other segments through a variable. */
    private void carry(Inst value) {
        Segment home = segmentOf(value.parent());
        Loop scope = home.loop();
        var users = new LinkedHashSet<Inst>();
        for (Inst user : value.users()) {
            Segment place = segmentOf(user.parent());
            if (place == home) continue;
            users.add(user);
            while (scope != null && !encloses(scope, place.loop())) scope = scope.parent();
        }
        if (users.isEmpty()) return;
        Inst variable = newVariable(value.type(), scope);
        Inst following = value.is(Op.PHI) ? value.parent().afterPhis() : value.next();
        Builder.before(Objects.requireNonNull(following)).store(variable, value, WORD);
        for (Inst user : users) {
            for (int i = 0; i < user.operandCount(); i++) {
                if (user.operand(i) != value) continue;
                // Such an input comes along an edge within the phi's segment.
                Inst place = user.is(Op.PHI) ? user.block(i).terminator() : user;
                user.setOperand(i, Builder.before(place).load(value.type(), variable, WORD));
            }
        }
    }

    private Segment segmentOf(Block block) {
        return Objects.requireNonNull(segments.get(block));
    }

    private static boolean encloses(Loop outer, @Nullable Loop inner) {
        return inner != null && outer.contains(inner.header());
    }
}
