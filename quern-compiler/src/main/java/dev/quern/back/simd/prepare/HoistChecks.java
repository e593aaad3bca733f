package dev.quern.back.simd.prepare;

import dev.quern.analysis.Affine;
import dev.quern.analysis.CountedLoop;
import dev.quern.analysis.Dominators;
import dev.quern.analysis.Loop;
import dev.quern.analysis.Loops;
import dev.quern.back.simd.plan.Pointee;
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
import dev.quern.transform.FunctionPass;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/**
 * Checks the first and the last access of a counted loop ahead of it, so that LLVM finds a plain
 * loop that it can vectorize.
 *
 * <p>The loop gets new counters for its iterations and its offsets, so it touches what was checked
 * however the old ones wrap. Buffers are below 2 GiB, where an index that wraps leads out of
 * bounds, so a valid kernel sees no change.
 *
 * <p>A read that {@linkplain Flags#RECOVERS recovers} cannot end the launch ahead of the loop. If
 * it would leave its buffer, a copy of the loop runs that has kept its checks.
 */
final class HoistChecks implements FunctionPass {
    /** With any stride, this many iterations run past the end of any buffer. */
    private static final long TOO_MANY_ITERATIONS = 1L << 31;

    /** A loop with more instructions keeps polling for a stop request, since it may run long. */
    private static final int LARGEST_UNWATCHED = 200;

    /**
     * An access that every iteration makes, a constant stride on from the last.
     *
     * @param index a part of its offset that may wrap unseen, and that grows by {@code step}
     */
    private record Walk(Inst access, long stride, Affine.@Nullable Index index, long step) {}

    /** An offset that stands for some of a walk's; those before it are {@code stride} apart. */
    private record Sample(Value offset, long stride) {}

    @Override
    public boolean run(Function fn) {
        var dominators = new Dominators(fn);
        boolean changed = false;
        for (Loop loop : new Loops(fn, dominators).innerFirst()) {
            FirstIteration first = FirstIteration.of(loop, dominators);
            if (!loop.children().isEmpty() || first == null || !first.leavesByHeader()) continue;
            CountedLoop counted = CountedLoop.of(loop);
            if (counted == null || !first.knowsEntry()) continue;
            List<Walk> walks = walks(loop, first);
            // Work-items that run different copies would wait at different barriers.
            if (hasBarrier(loop)) walks.removeIf(walk -> walk.access().has(Flags.RECOVERS));
            if (walks.isEmpty()) continue;
            hoist(loop, first, counted, walks);
            changed = true;
        }
        return changed;
    }

    private static boolean hasBarrier(Loop loop) {
        for (Block block : loop.blocks()) {
            for (Inst inst : block) {
                if (inst.op() == Op.BARRIER) return true;
            }
        }
        return false;
    }

    private static List<Walk> walks(Loop loop, FirstIteration first) {
        var walks = new ArrayList<Walk>();
        for (Block block : loop.blocks()) {
            if (block == loop.header() || !first.alwaysRuns(block)) continue;
            for (Inst inst : block) {
                if ((inst.op() != Op.LOAD && inst.op() != Op.STORE)
                        || inst.has(Flags.ATOMIC)
                        || !inst.operand(0).is(Op.PTRADD)) continue;
                Pointee address = Pointee.of(inst);
                long stride = Affine.stride(address.offset(), loop).orElse(0);
                if (stride == 0 || loop.defines(address.origin()) || !first.knows(inst.operand(0)))
                    continue;
                Affine offset = Affine.of(address.offset(), loop::defines);
                if (offset.indices().size() > 1) continue;
                Affine.Index index =
                        offset.showsWraps() || offset.indices().isEmpty()
                                ? null
                                : offset.indices().getFirst();
                OptionalLong step =
                        index == null
                                ? OptionalLong.of(0)
                                : Affine.stride(index.extension().operand(0), loop);
                if (step.isEmpty()) continue;
                walks.add(new Walk(inst, stride, index, step.getAsLong()));
            }
        }
        return walks;
    }

    private static void hoist(
            Loop loop, FirstIteration first, CountedLoop counted, List<Walk> walks) {
        Value entered = first.entered();
        Builder b = first.ahead();
        Value lastIteration =
                b.op(
                        Op.UMIN,
                        counted.lastIteration(b, first.valueOf(counted.counter().phi())),
                        TOO_MANY_ITERATIONS);
        Value iterations = b.select(entered, b.op(Op.ADD, lastIteration, 1), Constant.i64(0));
        // This computes each first offset and its parts, ahead of the checks.
        for (Walk walk : walks) first.valueOf(walk.access().operand(0));
        Value inside = null;
        for (Walk walk : walks) {
            if (!walk.access().has(Flags.RECOVERS)) continue;
            for (Sample sample : samples(b, first, walk, lastIteration)) {
                Value fits = fits(b, walk.access(), pointerTo(b, first, walk, sample));
                inside = inside == null ? fits : b.and(inside, fits);
            }
        }
        if (inside != null) first.copyUnless(inside);
        Builder checks = first.aheadIf(entered);
        for (Walk walk : walks) hoist(checks, first, walk, lastIteration);
        Inst branch = loop.header().terminator();
        Comparison relation = loop.contains(branch.block(0)) ? Comparison.NE : Comparison.EQ;
        branch.setOperand(
                0,
                Builder.before(branch)
                        .compare(relation, first.count(Constant.i64(0), 1), iterations));
        int size = 0;
        for (Block block : loop.blocks()) {
            for (Inst _ : block) size++;
        }
        if (size <= LARGEST_UNWATCHED) first.latch().terminator().setFlags(Flags.PROVEN);
    }

    private static void hoist(Builder b, FirstIteration first, Walk walk, Value lastIteration) {
        Inst access = walk.access();
        if (!access.has(Flags.RECOVERS)) {
            for (Sample sample : samples(b, first, walk, lastIteration))
                check(b, access, pointerTo(b, first, walk, sample), sample.stride());
        }
        Inst start = startOf(first, walk);
        access.setOperand(
                0,
                Builder.before(access)
                        .ptrAdd(start.operand(0), first.count(start.operand(1), walk.stride())));
        access.setFlags(access.flags() | Flags.PROVEN);
    }

    private static Inst startOf(FirstIteration first, Walk walk) {
        return (Inst) first.valueOf(walk.access().operand(0));
    }

    private static Value pointerTo(Builder b, FirstIteration first, Walk walk, Sample sample) {
        return b.ptrAdd(startOf(first, walk).operand(0), sample.offset());
    }

    /** The offsets that are in bounds only if the whole walk is. */
    private static List<Sample> samples(
            Builder b, FirstIteration first, Walk walk, Value lastIteration) {
        Value start = startOf(first, walk).operand(1);
        Value last = b.add(start, b.op(Op.MUL, lastIteration, walk.stride()));
        var samples =
                new ArrayList<>(List.of(new Sample(start, 0), new Sample(last, walk.stride())));
        Affine.Index index = walk.index();
        if (index == null) return samples;
        Value unwrapped =
                b.add(first.valueOf(index.extension()), b.op(Op.MUL, lastIteration, walk.step()));
        Value wrapped =
                b.cast(index.extension().op(), b.resize(unwrapped, Type.I32, false), Type.I64);
        Value lost = b.op(Op.MUL, b.sub(wrapped, unwrapped), index.factor());
        samples.add(new Sample(b.add(last, lost), 0));
        return samples;
    }

    /** Whether a load would be in bounds at this pointer. */
    private static Value fits(Builder b, Inst load, Value pointer) {
        Type element = Type.integer(Byte.SIZE * load.type().element().storeSize(64));
        Inst probe = b.emitLike(load, element.withLanes(load.type().lanes()), pointer);
        Pointee.onlyCheck(probe, 0);
        probe.setFlags(probe.flags() | Flags.RECOVERS);
        return b.compare(Comparison.NE, b.lane(probe, 0), 0);
    }

    private static void check(Builder b, Inst access, Value pointer, long stride) {
        Inst check =
                access.op() == Op.LOAD
                        ? b.emitLike(access, access.type(), pointer)
                        : b.emitLike(
                                access,
                                Type.VOID,
                                pointer,
                                Constant.zero(access.operand(1).type()));
        Pointee.onlyCheck(check, stride);
    }
}
