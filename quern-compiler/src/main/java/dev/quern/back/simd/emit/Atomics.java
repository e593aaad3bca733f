package dev.quern.back.simd.emit;

import dev.quern.ir.AtomicOp;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Atomic and volatile accesses. They run lane by lane, except that lanes which update one address
 * combine their operands first.
 */
final class Atomics {
    private final LaneBuilder lanes;
    private final Builder b;
    private final CheckEmitter checks;

    Atomics(LaneBuilder lanes, CheckEmitter checks) {
        this.lanes = lanes;
        this.checks = checks;
        b = lanes.b;
    }

    /** What an atomic update leaves in memory. */
    static Value updated(Builder b, Inst inst, Value old, List<Value> operands) {
        if (inst.op() == Op.CMPXCHG)
            return b.select(b.compare(Comparison.EQ, old, operands.get(0)), operands.get(1), old);
        Op combiner = inst.atomicOp().combiner();
        return combiner == null ? operands.getFirst() : b.op(combiner, old, operands.getFirst());
    }

    /** Emits the access. If {@code unshared}, no other thread can reach the memory. */
    List<Value> perform(ResolvedAccess access, List<Wide> operands, boolean unshared) {
        Inst inst = access.inst();
        checks.require(access);
        boolean indivisible =
                inst.has(Flags.ATOMIC) || (inst.op() != Op.LOAD && inst.op() != Op.STORE);
        boolean aligned =
                unshared
                        && access.offsets().shape().commonZeros()
                                >= Integer.numberOfTrailingZeros(access.bytes());
        if (indivisible && !aligned)
            checks.requireAligned(
                    access, b.cast(Op.PTRTOINT, access.base(), Type.I64), access.bytes());
        boolean oneAddress = access.offsets().shape().isUniform();
        Value offsets =
                oneAddress
                        ? access.offsets().linearStart()
                        : access.offsets().scaled().get().vector(lanes, Type.I64);
        if (oneAddress && (lanes.count == 1 || inst.op() == Op.LOAD || inst.op() == Op.STORE)) {
            Value result =
                    once(
                            access,
                            offsets,
                            operands.stream().map(lanes::anyActive).toList(),
                            unshared);
            return result.type().isVoid() ? List.of() : List.of(result);
        }
        if (oneAddress
                && inst.op() == Op.ATOMIC_RMW
                && inst.type().isInteger()
                && inst.atomicOp() != AtomicOp.XCHG) {
            boolean sums = inst.atomicOp() == AtomicOp.ADD || inst.atomicOp() == AtomicOp.SUB;
            if (sums && operands.getFirst().isUniform())
                return List.of(count(access, offsets, operands.getFirst().first(), unshared));
            if (inst.useCount() == 0)
                return List.of(
                        once(
                                access,
                                offsets,
                                List.of(reduce(inst.atomicOp(), operands.getFirst())),
                                unshared));
        }
        if (oneAddress && inst.op() == Op.CMPXCHG)
            return List.of(exchange(access, offsets, operands, unshared));
        List<Value> vectors = operands.stream().map(lanes::narrowest).toList();
        var results = new EmittedVariable(b.function(), lanes.vectorType(access.element()));
        results.clear(b);
        lanes.forEachActive(lane -> {
            Value old =
                    once(
                            access,
                            lanes.lane(offsets, lane),
                            vectors.stream().map(vector -> lanes.lane(vector, lane)).toList(),
                            unshared);
            if (inst.useCount() > 0) results.set(b, b.op(Op.INSERT, results.get(b), old, lane));
        });
        return inst.op() == Op.STORE ? List.of() : List.of(results.get(b));
    }

    private Value once(
            ResolvedAccess access, Value offset, List<Value> operands, boolean unshared) {
        Inst inst = access.inst();
        Value pointer = b.ptrAdd(access.base(), offset);
        if (unshared) {
            Value old = access.load(b, access.element(), pointer);
            access.store(b, pointer, updated(b, inst, old, operands));
            return old;
        }
        if (!inst.is(Op.ATOMIC_RMW) || inst.useCount() > 0 || !inst.atomicOp().settles())
            return indivisibly(access, pointer, operands);
        // Nobody can tell whether an update that changes nothing, and gives nothing, was made.
        Inst old = b.load(access.element(), pointer, access.bytes());
        old.setFlags(Flags.ATOMIC);
        Block changes = lanes.newBlock();
        Block done = lanes.newBlock();
        b.branch(b.compare(Comparison.EQ, updated(b, inst, old, operands), old), done, changes);
        b.moveToEnd(changes);
        indivisibly(access, pointer, operands);
        b.jump(done);
        b.moveToEnd(done);
        return old;
    }

    private Value indivisibly(ResolvedAccess access, Value pointer, List<Value> operands) {
        Inst inst = access.inst();
        var all = new ArrayList<>(List.of(pointer));
        all.addAll(operands);
        Inst copy =
                b.emitLike(
                        inst,
                        inst.op() == Op.STORE ? Type.VOID : access.element(),
                        all.toArray(new Value[0]));
        copy.setAlignment(
                inst.has(Flags.VOLATILE)
                                && !inst.has(Flags.ATOMIC)
                                && (inst.op() == Op.LOAD || inst.op() == Op.STORE)
                        ? 1
                        : access.bytes());
        return copy;
    }

    /**
     * Compares and exchanges at one address. Once a lane has had its turn, all that expect
     * something other than what it left fail without touching memory, so a retry loop makes one
     * atomic access an iteration.
     */
    private Value exchange(
            ResolvedAccess access, Value offset, List<Wide> operands, boolean unshared) {
        Value expected = lanes.vector(operands.getFirst());
        var results = new EmittedVariable(b.function(), expected.type());
        results.clear(b);
        lanes.inTurns(() -> {
            Value lane = lanes.firstOf(lanes.mask);
            List<Value> own = operands.stream().map(lanes::anyActive).toList();
            Value old = once(access, offset, own, unshared);
            Value now = lanes.spread(updated(b, access.inst(), old, own));
            results.set(b, b.op(Op.INSERT, lanes.blend(now, results.get(b)), old, lane));
            Value others = b.compare(Comparison.NE, lanes.steps(Type.I32, 1), lanes.spread(lane));
            return lanes.where(b.and(others, b.compare(Comparison.EQ, expected, now)));
        });
        return results.get(b);
    }

    /** Adds or subtracts one amount for all lanes at once. Each sees the lanes below it as done. */
    private Value count(ResolvedAccess access, Value offset, Value amount, boolean unshared) {
        Type type = amount.type();
        Value bits =
                b.resize(lanes.bits(lanes.mask), lanes.count > 32 ? Type.I64 : Type.I32, false);
        Value old =
                once(
                        access,
                        offset,
                        List.of(b.mul(amount, b.resize(b.op(Op.CTPOP, bits), type, false))),
                        unshared);
        Value lower =
                b.op(
                        Op.SUB,
                        b.op(
                                Op.SHL,
                                Constant.of(lanes.vectorType(bits.type()), 1),
                                lanes.steps(bits.type(), 1)),
                        1);
        Value earlier =
                b.resize(
                        b.op(Op.CTPOP, lanes.mixed(Op.AND, lower, bits)),
                        lanes.vectorType(type),
                        false);
        return updated(
                b, access.inst(), lanes.spread(old), List.of(lanes.mixed(Op.MUL, earlier, amount)));
    }

    private Value reduce(AtomicOp atomicOp, Wide operand) {
        Op op = atomicOp == AtomicOp.SUB ? Op.ADD : Objects.requireNonNull(atomicOp.combiner());
        Value vector = lanes.vector(operand);
        // For the other operations, repeating an operand changes nothing.
        vector =
                lanes.blend(
                        vector,
                        op == Op.ADD || op == Op.XOR
                                ? Constant.zero(vector.type())
                                : lanes.spread(lanes.anyActive(operand)));
        for (int width = lanes.count / 2; width > 1; width /= 2) {
            int half = width;
            vector =
                    b.op(
                            op,
                            lanes.pick(vector, half, i -> i),
                            lanes.pick(vector, half, i -> half + i));
        }
        return b.op(op, b.extract(vector, 0), b.extract(vector, 1));
    }
}
