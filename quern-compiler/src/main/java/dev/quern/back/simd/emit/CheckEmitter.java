package dev.quern.back.simd.emit;

import dev.quern.back.simd.plan.FaultSite;
import dev.quern.back.simd.plan.Shape;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.function.Consumer;

/** Emits the tests that keep accesses inside their allocations. */
final class CheckEmitter {
    private final LaneBuilder lanes;
    private final Builder b;
    private final FaultExits faults;
    private final boolean smallBuffers;

    /** Where an access that is out of bounds goes on; null if it ends the launch. */
    @Nullable Block recovery;

    CheckEmitter(LaneBuilder lanes, FaultExits faults, boolean smallBuffers) {
        this.smallBuffers = smallBuffers;
        this.lanes = lanes;
        this.faults = faults;
        b = lanes.b;
    }

    /** Whether {@code span} bytes from {@code start} lie inside: one unsigned comparison. */
    Value fits(ResolvedAccess access, Value start, long span) {
        Value limit = limit(access, span);
        // Comparing the index with an element count needs no overflow guard.
        if (start instanceof Inst offset
                && offset.op() == Op.SCALE
                && offset.operand(1) instanceof Constant.Scalar size
                && size.bits() > 0)
            return b.compare(Comparison.ULT, offset.operand(0), elementsBelow(limit, size.bits()));
        return b.compare(Comparison.ULT, start, limit);
    }

    private Value elementsBelow(Value limit, long size) {
        return b.op(Op.UDIV, b.op(Op.ADD, limit, size - 1), size);
    }

    /** The least offset from which {@code span} bytes do not fit. */
    Value limit(ResolvedAccess access, long span) {
        return b.op(Op.USUB_SAT, access.size(), span - 1);
    }

    private void requireInside(Value condition, Runnable failure) {
        if (recovery != null) lanes.expect(condition, recovery);
        else faults.require(condition, failure);
    }

    /** Goes on only if every active lane is in bounds. */
    void require(ResolvedAccess access) {
        if (!access.checked()) return;
        if (access.offsets().shape().isUniform()) {
            Value offset = access.offsets().linearStart();
            requireInside(
                    fits(access, offset, access.bytes()),
                    () -> faults.fail(access.site(), lanes.mask, access.number(), offset));
            return;
        }
        LaneOffsets.Scaled scaled = access.offsets().scaled().get();
        if (!lanes.rare && hasNarrowTest(scaled)) {
            requireUnless(
                    rare ->
                            lanes.expect(
                                    lanes.none(lanes.where(mayBeOutside(access, scaled))), rare),
                    access);
            return;
        }
        Value faulty = lanes.where(outside(scaled, limit(access, access.bytes())));
        requireInside(lanes.none(faulty), () -> fail(faulty, access, access.site(), scaled));
    }

    /** Whether {@link #mayBeOutside} costs less than the exact test, which would take 64 bits. */
    private boolean hasNarrowTest(LaneOffsets.Scaled scaled) {
        return smallBuffers
                && scaled.scale() > 0
                && scaled.scale() <= 1L << 31
                && !(scaled.isFromStart() && scaled.index().type().bits() <= Integer.SIZE);
    }

    /** The lanes that are outside, and any that get inside from a negative start or index. */
    private Value mayBeOutside(ResolvedAccess access, LaneOffsets.Scaled scaled) {
        Value room = b.op(Op.USUB_SAT, limit(access, access.bytes()), scaled.start());
        Value count = b.resize(elementsBelow(room, scaled.scale()), Type.I32, false);
        Type narrow = lanes.vectorType(Type.I32);
        Value index = b.resize(scaled.index(), narrow, false);
        if (scaled.index().type().bits() > Integer.SIZE) {
            // In a loop, this part is seldom done anew.
            Value high = b.resize(b.op(Op.LSHR, scaled.index(), Integer.SIZE), narrow, false);
            index = b.or(index, b.resize(b.compare(Comparison.NE, high, 0), narrow, true));
        }
        return b.compare(Comparison.UGE, index, lanes.spread(count));
    }

    private Value outside(LaneOffsets.Scaled scaled, Value limit) {
        Type type = scaled.index().type().element();
        if (!scaled.isFromStart()
                || (type.bits() == 64 && scaled.kind() != LaneOffsets.Index.GUARDED))
            return b.compare(Comparison.UGE, scaled.vector(lanes, Type.I64), lanes.spread(limit));
        // A narrow index implies a size below 2 GiB, so a negative one compares above the count.
        Value count = elementsBelow(limit, scaled.scale());
        return b.compare(
                Comparison.UGE, scaled.index(), lanes.spread(b.resize(count, type, false)));
    }

    private void fail(
            Value faulty, ResolvedAccess access, FaultSite site, LaneOffsets.Scaled scaled) {
        Value index = b.extract(scaled.index(), lanes.firstOf(faulty));
        faults.fail(site, faulty, access.number(), scaled.apply(lanes, index, Type.I64));
    }

    /** As {@link #require}, for an access whose lanes' offsets are not needed afterwards. */
    void requireCheaply(ResolvedAccess access) {
        Shape shape = access.offsets().shape();
        if (shape.isUniform() || !shape.isClose()) require(access);
        else requireSpan(access, lowest(access), span(access));
    }

    /** Whether one test shows that every lane, active or not, is in bounds. */
    Value allFit(ResolvedAccess access) {
        if (!access.offsets().shape().isClose()) return Constant.FALSE;
        if (!access.checked()) return Constant.TRUE;
        return b.and(
                fits(access, lowest(access), span(access)), b.not(access.offsets().wraps().get()));
    }

    private Value lowest(ResolvedAccess access) {
        long last = access.offsets().shape().stride() * (lanes.count - 1);
        return b.op(Op.ADD, access.offsets().linearStart(), Math.min(0, last));
    }

    /** The bytes from the lowest lane of a close access to the end of the highest. */
    private long span(ResolvedAccess access) {
        return Math.abs(access.offsets().shape().stride()) * (lanes.count - 1) + access.bytes();
    }

    /** The same for a linear access whose lanes, active or not, cover {@code span} bytes. */
    void requireSpan(ResolvedAccess access, Value start, long span) {
        if (!access.checked()) return;
        Value wraps = access.offsets().wraps().get();
        if (lanes.isFull() && Constant.matches(wraps, 0)) {
            requireWhole(access, fits(access, start, span));
            return;
        }
        requireUnless(
                rare -> {
                    lanes.expect(fits(access, start, span), rare);
                    lanes.expectNot(wraps, rare);
                },
                access);
    }

    /** Checks each lane only if {@code guards}, which would prove them all in bounds, branch. */
    void requireUnless(Consumer<Block> guards, ResolvedAccess access) {
        lanes.either(
                guards,
                List::of,
                () -> {
                    require(access);
                    return List.of();
                });
    }

    /** Checks all lanes with one test. The host works out from the stride which lane failed. */
    private void requireWhole(ResolvedAccess access, Value fits) {
        requireInside(
                fits,
                () ->
                        faults.fail(
                                access.site(),
                                Constant.zero(lanes.mask.type()),
                                access.number(),
                                access.offsets().linearStart()));
    }

    /** Ends the launch unless {@code alignment} divides {@code bias} plus each active offset. */
    void requireAligned(ResolvedAccess access, Value bias, int alignment) {
        if (alignment == 1) return;
        var site =
                new FaultSite(
                        FaultSite.Kind.MISALIGNED,
                        access.inst().location(),
                        alignment,
                        0,
                        List.of());
        if (access.offsets().shape().isUniform()) {
            Value offset = access.offsets().linearStart();
            faults.require(
                    b.compare(Comparison.EQ, b.op(Op.AND, b.add(offset, bias), alignment - 1), 0),
                    () -> faults.fail(site, lanes.mask, access.number(), offset));
            return;
        }
        LaneOffsets.Scaled scaled = access.offsets().scaled().get();
        Value low = b.op(Op.AND, scaled.plus(b, bias).vector(lanes, Type.I32), alignment - 1);
        Value faulty = lanes.where(b.compare(Comparison.NE, low, 0));
        faults.require(lanes.none(faulty), () -> fail(faulty, access, site, scaled));
    }
}
