package dev.quern.back.vulkan.memory;

import dev.quern.back.vulkan.model.BoundsChecks;
import dev.quern.back.vulkan.model.Intrinsic;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.back.vulkan.model.ShaderMemory;
import dev.quern.ir.AtomicOp;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import java.util.ArrayList;
import java.util.List;

/**
 * What a work-item knows of faults, as words in the variables of one function. The words cross
 * calls in private memory.
 */
final class FaultState {
    private static final int WORD = Integer.BYTES;

    /** The record is in host memory, which is slow to read from a GPU. */
    private static final int ITERATIONS_PER_POLL = 1 << 16;

    /** A work-item with this many tolerated reads is taken to be running away. */
    private static final int MOST_TOLERATED = 100_000;

    private enum Word {
        SITE,
        OFFSET_LOW,
        OFFSET_HIGH,
        TOLERATED,
        ITERATIONS,
        STOPPING
    }

    /**
     * What the functions of a kernel share.
     *
     * @param polls whether a fault can keep other work-items looping, so that all must watch for
     *     one
     */
    record Home(Shader shader, ShaderMemory record, boolean polls, ShaderMemory saved) {
        Home(Shader shader, ShaderMemory record, boolean polls) {
            this(
                    shader,
                    record,
                    polls,
                    new ShaderMemory(
                            ShaderMemory.Kind.PRIVATE,
                            "fault",
                            (long) WORD * Word.values().length));
        }
    }

    private final Home home;
    private final List<Inst> words = new ArrayList<>();

    FaultState(Home home, Function fn) {
        this.home = home;
        int count = home.polls() ? Word.values().length : Word.ITERATIONS.ordinal();
        var b = new Builder(fn.entry());
        for (int i = 0; i < count; i++) words.add(b.alloca(WORD, WORD));
    }

    private Value get(Builder b, Word word) {
        return b.load(Type.I32, words.get(word.ordinal()), WORD);
    }

    private void set(Builder b, Word word, Value value) {
        b.store(words.get(word.ordinal()), value, WORD);
    }

    private Value isSet(Builder b, Word word) {
        return b.compare(Comparison.NE, get(b, word), 0);
    }

    void clear(Builder b) {
        for (Inst word : words) b.store(word, Constant.i32(0), WORD);
    }

    void save(Builder b) {
        for (int i = 0; i < words.size(); i++) {
            access(b, home.saved(), Op.STORE, WORD * i, b.load(Type.I32, words.get(i), WORD));
        }
    }

    void restore(Builder b) {
        for (int i = 0; i < words.size(); i++)
            b.store(words.get(i), access(b, home.saved(), Op.LOAD, WORD * i), WORD);
    }

    /** Keeps a check that fails, unless an earlier one has. */
    void note(Builder b, Value isBad, Value site, Value offset) {
        Value isFirst = b.and(isBad, b.not(isSet(b, Word.SITE)));
        List<Value> halves = wordsOf(b, offset);
        setIf(b, isFirst, Word.SITE, site);
        setIf(b, isFirst, Word.OFFSET_LOW, halves.getFirst());
        setIf(b, isFirst, Word.OFFSET_HIGH, halves.getLast());
    }

    /** The low and the high word of an offset as 64 bits. */
    static List<Value> wordsOf(Builder b, Value offset) {
        Value high =
                offset.type().bits() == Long.SIZE
                        ? b.cast(Op.TRUNC, b.op(Op.LSHR, offset, Integer.SIZE), Type.I32)
                        : b.op(Op.ASHR, offset, Integer.SIZE - 1);
        return List.of(b.resize(offset, Type.I32, false), high);
    }

    /** Counts a tolerated read if it is bad, and tells whether that was one too many. */
    Value countTolerated(Builder b, Value isBad) {
        Value count = b.add(get(b, Word.TOLERATED), b.cast(Op.ZEXT, isBad, Type.I32));
        set(b, Word.TOLERATED, count);
        return b.compare(Comparison.UGE, count, MOST_TOLERATED);
    }

    private void setIf(Builder b, Value condition, Word word, Value value) {
        set(b, word, b.select(condition, value, get(b, word)));
    }

    /**
     * Whether to leave loops. Where work-items wait for each other, one with a fault keeps in step
     * with the rest until it next polls.
     */
    Value givesUp(Builder b) {
        return isSet(b, home.polls() ? Word.STOPPING : Word.SITE);
    }

    /** Ahead of an instruction, now and then tells the others of a fault and learns of theirs. */
    void countIteration(Inst first) {
        if (!home.polls()) return;
        var b = new Builder(first.parent());
        Block rest = first.parent().splitAt(first);
        Block poll = rest.function().addBlock();
        Block tell = rest.function().addBlock();
        Block ask = rest.function().addBlock();
        Value count = b.op(Op.ADD, get(b, Word.ITERATIONS), 1);
        set(b, Word.ITERATIONS, count);
        b.branch(
                b.compare(Comparison.EQ, b.op(Op.AND, count, ITERATIONS_PER_POLL - 1), 0),
                poll,
                rest);

        b.moveToEnd(poll);
        b.branch(isSet(b, Word.SITE), tell, ask);
        b.moveToEnd(tell);
        tellOthers(b);
        b.jump(ask);
        b.moveToEnd(ask);
        set(b, Word.STOPPING, access(b, home.record(), Op.LOAD, BoundsChecks.STOPPING));
        b.jump(rest);
    }

    private void tellOthers(Builder b) {
        access(b, home.record(), Op.STORE, BoundsChecks.STOPPING, Constant.i32(1));
    }

    /** Ends the kernel. The first work-item to get here with a fault fills in the record. */
    void reportAndReturn(Builder b) {
        Block claim = b.function().addBlock();
        Block fill = b.function().addBlock();
        Block end = b.function().addBlock();
        ShaderMemory record = home.record();
        b.branch(isSet(b, Word.SITE), claim, end);

        b.moveToEnd(claim);
        Value earlier =
                access(
                        b,
                        record,
                        Op.CMPXCHG,
                        BoundsChecks.SITE,
                        Constant.i32(0),
                        get(b, Word.SITE));
        b.branch(b.compare(Comparison.EQ, earlier, 0), fill, end);

        b.moveToEnd(fill);
        tellOthers(b);
        access(b, record, Op.STORE, BoundsChecks.OFFSET, get(b, Word.OFFSET_LOW));
        access(b, record, Op.STORE, BoundsChecks.OFFSET + WORD, get(b, Word.OFFSET_HIGH));
        for (int d = 0; d < 3; d++) {
            Value id = b.emit(Op.GLOBAL_ID, home.shader().module().sizeType(), Constant.i32(d));
            access(
                    b,
                    record,
                    Op.STORE,
                    BoundsChecks.WORK_ITEM + WORD * d,
                    b.resize(id, Type.I32, false));
        }
        b.jump(end);
        b.moveToEnd(end);
        b.ret();
    }

    private Value access(Builder b, ShaderMemory memory, Op op, int offset, Value... values) {
        var operands = new Value[values.length + 1];
        operands[0] = Constant.i32(offset);
        System.arraycopy(values, 0, operands, 1, values.length);
        int flags = memory.isPrivate() ? 0 : Flags.VOLATILE;
        var access = new Intrinsic.ByteAccess(memory, op, AtomicOp.XCHG, WORD, flags);
        return home.shader().call(b, access, op == Op.STORE ? Type.VOID : Type.I32, operands);
    }
}
