package dev.quern.back.simd.emit;

import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

/**
 * Schedules the chunks of a group when they may {@linkplain Barriers#YIELD yield}, which gives
 * sub-groups independent forward progress. In each round, a chunk goes on from its own last stop. A
 * barrier opens after a round in which none has yielded.
 */
final class Rounds {
    // In a chunk's saved area: the index of its last stop, and whether that is a yield.
    private static final long STOP = 0;
    private static final long HAS_YIELDED = 4;
    static final long SAVED_SIZE = 5;

    private static final Constant NO_BARRIER = Constant.i32(GroupLoops.NO_BARRIER);

    private final Builder b;
    private final EmittedVariable awaited;
    private final EmittedVariable isFirst;
    private final EmittedVariable isOpen;
    private final EmittedVariable anyYielded;
    private final Block round;

    /** Starts the first round. {@code awaited} is the barrier that chunks have reached, if any. */
    Rounds(Builder b, EmittedVariable awaited) {
        this.b = b;
        this.awaited = awaited;
        isFirst = new EmittedVariable(b.function(), Type.I1);
        isOpen = new EmittedVariable(b.function(), Type.I1);
        anyYielded = new EmittedVariable(b.function(), Type.I1);
        round = b.function().addBlock();
        isFirst.set(b, Constant.TRUE);
        isOpen.clear(b);
        awaited.set(b, NO_BARRIER);
        b.jump(round);
        b.moveToEnd(round);
        anyYielded.clear(b);
    }

    /** Gives the stop that a chunk goes on from, or jumps to {@code skip} if it cannot. */
    Value admit(Value saved, Block skip) {
        Value stop = Environment.load(b, Type.I32, saved, STOP, Environment.SAVED);
        Value yielded = Environment.load(b, Type.I8, saved, HAS_YIELDED, Environment.SAVED);
        Value isFree = b.or(b.compare(Comparison.NE, yielded, 0), isOpen.get(b));
        Value goesOn = b.and(isFree, b.compare(Comparison.NE, stop, NO_BARRIER));
        Block running = b.function().addBlock();
        b.branch(b.or(isFirst.get(b), goesOn), running, skip);
        b.moveToEnd(running);
        return b.select(isFirst.get(b), NO_BARRIER, stop);
    }

    /** Notes that a chunk has come to a stop, or has returned. */
    void leave(Value saved, int stop, boolean isYield) {
        Environment.store(b, saved, STOP, Constant.i32(stop), Environment.SAVED);
        Environment.store(
                b, saved, HAS_YIELDED, Constant.of(Type.I8, isYield ? 1 : 0), Environment.SAVED);
        if (isYield) anyYielded.set(b, Constant.TRUE);
    }

    /** Ends a round. */
    void finish(Block groupDone) {
        Value yielded = anyYielded.get(b);
        Value barrier = awaited.get(b);
        isFirst.clear(b);
        isOpen.set(b, b.not(yielded));
        awaited.set(b, b.select(yielded, barrier, NO_BARRIER));
        b.branch(b.or(yielded, b.compare(Comparison.NE, barrier, NO_BARRIER)), round, groupDone);
    }
}
