package dev.quern.back.simd.emit;

import dev.quern.back.simd.plan.Strategy;
import dev.quern.back.simd.plan.Way;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import java.util.ArrayList;
import java.util.List;

/**
 * Accesses to private variables. Memory holds the first granule of every lane's copy, then the
 * second of each, and so on, so that a uniform index is a plain vector access. A value moves in
 * pieces that do not cross a granule.
 */
final class PrivateMemory {
    private final LaneBuilder lanes;
    private final Builder b;
    private final CheckEmitter checks;
    private final ScatteredMemory scattered;

    PrivateMemory(LaneBuilder lanes, CheckEmitter checks, ScatteredMemory scattered) {
        this.lanes = lanes;
        this.checks = checks;
        this.scattered = scattered;
        b = lanes.b;
    }

    /** Emits any memory instruction. No other work-item can see it, so none needs to be atomic. */
    List<Value> perform(
            ResolvedAccess access,
            Strategy.Private ways,
            List<Wide> operands,
            boolean alignedBase) {
        checks.require(access);
        int piece = checkedPiece(access, alignedBase);
        Value offset =
                access.offsets().shape().isUniform()
                        ? access.offsets().linearStart()
                        : access.offsets().scaled().get().vector(lanes, Type.I32);
        List<Value> stored = operands.stream().map(lanes::vector).toList();
        var results = new ArrayList<Value>();
        for (int i = 0; i < access.components(); i++) {
            Value at = by(Op.ADD, offset, (long) i * access.elementSize());
            if (access.inst().op() == Op.STORE) {
                store(access, ways, at, piece, stored.get(i));
                continue;
            }
            results.add(load(access, ways.load(), at, piece));
            if (access.inst().op() != Op.LOAD)
                store(
                        access,
                        ways,
                        at,
                        piece,
                        Atomics.updated(b, access.inst(), results.getLast(), stored));
        }
        return results;
    }

    /** How many bytes move at a time. Ends the launch if the offsets are no multiples of that. */
    private int checkedPiece(ResolvedAccess access, boolean alignedBase) {
        if (lanes.count == 1) return access.elementSize();
        int piece = Math.min(access.elementSize(), access.granule());
        if (alignedBase) {
            int zeros = access.offsets().shape().commonZeros();
            return zeros < Integer.numberOfTrailingZeros(piece) ? 1 : piece;
        }
        if (access.inst().alignment() < piece) return 1;
        checks.requireAligned(access, Constant.i64(0), piece);
        return piece;
    }

    /** Loads one component of an access, at offsets that are in bounds. */
    Value loadComponent(ResolvedAccess access, Way way, Value offset, boolean alignedBase) {
        return load(access, way, offset, checkedPiece(access, alignedBase));
    }

    private Value load(ResolvedAccess access, Way way, Value offset, int piece) {
        if (lanes.count == 1)
            return access.load(b, access.element(), b.ptrAdd(access.base(), offset));
        Type whole = integers(access.elementSize());
        Value value = Constant.zero(whole);
        for (int done = 0; done < access.elementSize(); done += piece) {
            Value at = by(Op.ADD, offset, done);
            Value granules = loadGranules(access, way, at);
            if (piece < access.granule())
                granules =
                        b.resize(
                                b.op(Op.LSHR, granules, shift(access, at)), integers(piece), false);
            Value bits = by(Op.SHL, b.resize(granules, whole, false), 8L * done);
            value = done == 0 ? bits : b.or(value, bits);
        }
        return b.cast(Op.BITCAST, value, lanes.vectorType(access.element()));
    }

    private void store(
            ResolvedAccess access, Strategy.Private ways, Value offset, int piece, Value value) {
        if (lanes.count == 1) {
            access.store(b, b.ptrAdd(access.base(), offset), value);
            return;
        }
        Value bits = b.cast(Op.BITCAST, value, integers(access.elementSize()));
        Type granuleType = integers(access.granule());
        for (int done = 0; done < access.elementSize(); done += piece) {
            Value at = by(Op.ADD, offset, done);
            Value granules =
                    b.resize(
                            b.resize(by(Op.LSHR, bits, 8L * done), integers(piece), false),
                            granuleType,
                            false);
            if (piece < access.granule()) {
                Value shift = shift(access, at);
                Value kept =
                        b.not(
                                b.op(
                                        Op.SHL,
                                        Constant.of(granuleType, (1L << (8 * piece)) - 1),
                                        shift));
                granules =
                        b.or(
                                b.and(loadGranules(access, ways.load(), at), kept),
                                b.op(Op.SHL, granules, shift));
            }
            storeGranules(access, ways.store(), at, granules);
        }
    }

    /** Adds or shifts. Most amounts are zero, and large kernels consist of these accesses. */
    private Value by(Op op, Value value, long amount) {
        return amount == 0 ? value : b.op(op, value, amount);
    }

    private Type integers(int size) {
        return lanes.vectorType(Type.integer(8 * size));
    }

    /** How many bits into its granule each lane's offset lies. */
    private Value shift(ResolvedAccess access, Value offset) {
        Value bits = b.op(Op.SHL, b.op(Op.AND, offset, access.granule() - 1), 3);
        return lanes.spread(
                b.resize(bits, bits.type().withElement(Type.integer(8 * access.granule())), false));
    }

    /** Where the granule at an offset lies: lane 0's for a scalar, each lane's own for a vector. */
    private Value place(ResolvedAccess access, Value offset) {
        Value row = b.op(Op.MUL, b.op(Op.AND, offset, -access.granule()), lanes.count);
        return offset.type().isVector()
                ? b.add(row, lanes.steps(Type.I32, access.granule()))
                : b.ptrAdd(access.base(), row);
    }

    private Value loadGranules(ResolvedAccess access, Way way, Value offset) {
        Type type = integers(access.granule());
        if (way.isByLane())
            return scattered.load(access, way, place(access, offset), type.element());
        return access.load(b, type, place(access, offset));
    }

    private void storeGranules(ResolvedAccess access, Way way, Value offset, Value granules) {
        Value place = place(access, offset);
        if (way.isByLane()) scattered.store(access, way, place, granules, 1);
        else if (lanes.isFull()) access.store(b, place, granules);
        else access.store(b, place, lanes.blend(granules, access.load(b, granules.type(), place)));
    }
}
