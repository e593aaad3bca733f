package dev.quern.back.simd.emit;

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
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;

/** A builder that knows the lane count and the active lanes, with the idioms of SIMD code. */
final class LaneBuilder {
    final Builder b;
    final int count;
    final Environment environment;

    /** The active lanes, of which there is at least one. */
    Value mask;

    /** Whether the code being emitted seldom runs, so that its size matters more than its speed. */
    boolean rare;

    private final Set<Value> concatenations = new HashSet<>();
    private final Map<Value, Integer> sliceStarts = new HashMap<>();

    LaneBuilder(Builder b, int count) {
        this.b = b;
        this.count = count;
        environment = new Environment(b.function());
        mask = allLanes();
    }

    Type vectorType(Type element) {
        return element.withLanes(count);
    }

    Constant allLanes() {
        return Constant.of(vectorType(Type.I1), 1);
    }

    /** Whether every lane is known to be active. */
    boolean isFull() {
        return Constant.matches(mask, 1);
    }

    /** The active lanes for which {@code condition} holds. */
    Value where(Value condition) {
        return isFull() ? condition : b.and(mask, condition);
    }

    /** {@code value} in the active lanes, and {@code otherwise} in the rest. */
    Value blend(Value value, Value otherwise) {
        return isFull() ? value : b.select(mask, value, otherwise);
    }

    /** 0, stride, 2 * stride and so on. */
    Constant steps(Type element, long stride) {
        var steps = new ArrayList<Constant>();
        for (int lane = 0; lane < count; lane++) steps.add(Constant.of(element, lane * stride));
        return count == 1 ? steps.getFirst() : Constant.vector(steps);
    }

    /** A scalar in every lane; a vector as it is. */
    Value spread(Value value) {
        return value.type().isVector() ? value : b.splat(value, count);
    }

    Value vector(Wide value) {
        if (value instanceof Wide.Varying varying) return varying.vector();
        Value spread = spread(value.first());
        return value.isUniform() ? spread : b.add(spread, drift(value));
    }

    /** A scalar if the value is uniform, otherwise a vector. */
    Value narrowest(Wide value) {
        return value.isUniform() ? value.first() : vector(value);
    }

    /** The inverse of {@link #narrowest}. */
    static Wide wide(Value value) {
        return value.type().isVector() ? new Wide.Varying(value) : Wide.uniform(value);
    }

    /** Each lane's distance from lane 0, for a linear or wrapping value. */
    Value drift(Wide value) {
        return value instanceof Wide.Wrapping wrapping
                ? wrapping.drift().get()
                : steps(value.first().type(), ((Wide.Linear) value).stride());
    }

    /** Whether the lanes of a linear or wrapping value may not lie at their strides. */
    static Value wraps(Wide value) {
        return value instanceof Wide.Wrapping wrapping ? wrapping.wraps().get() : Constant.FALSE;
    }

    /** Whether a 32-bit index that starts at {@code first} wraps before the last lane. */
    Value wraps(Value first, long stride, boolean signed) {
        long span = stride * (count - 1);
        long least = signed ? Integer.MIN_VALUE : 0;
        return stride > 0
                ? b.compare(signed ? Comparison.SGT : Comparison.UGT, first, least - 1 - span)
                : b.compare(signed ? Comparison.SLT : Comparison.ULT, first, least - span);
    }

    /** A binary operation on operands of which one may be a scalar and the other a vector. */
    Value mixed(Op op, Value left, Value right) {
        return left.type().equals(right.type())
                ? b.op(op, left, right)
                : b.op(op, spread(left), spread(right));
    }

    /** A mask as an integer with a bit for each lane. */
    Value bits(Value lanes) {
        Constant.Scalar same = Constant.splatOf(lanes);
        if (same != null) return Constant.of(Type.integer(count), -same.bits());
        return b.cast(Op.BITCAST, lanes, Type.integer(count));
    }

    Value any(Value lanes) {
        return b.compare(Comparison.NE, bits(lanes), 0);
    }

    Value none(Value lanes) {
        return b.compare(Comparison.EQ, bits(lanes), 0);
    }

    Value all(Value lanes) {
        return b.compare(Comparison.EQ, bits(lanes), -1);
    }

    /** The number of the first lane of a mask that is not empty. */
    Value firstOf(Value lanes) {
        return Constant.matches(lanes, 1)
                ? Constant.i32(0)
                : b.resize(b.op(Op.CTTZ, bits(lanes)), Type.I32, false);
    }

    /** One lane of a vector; a scalar itself. */
    Value lane(Value value, Value index) {
        return value.type().isVector() ? b.extract(value, index) : value;
    }

    /**
     * Lane 0 of an index as it would be without its clamps. The lanes that a clamp changes are
     * often inactive, and the others then still form a run from there.
     */
    Value unclampedFirst(Value index) {
        if (isFull() || !(index instanceof Inst inst)) return b.extract(index, 0);
        boolean clamps =
                switch (inst.op()) {
                    case SMIN, SMAX, UMIN, UMAX -> true;
                    default -> false;
                };
        for (int i = 0; i < 2 && (clamps || inst.is(Op.ADD)); i++) {
            if (!isSpread(inst.operand(i))) continue;
            Value first = unclampedFirst(inst.operand(1 - i));
            return clamps ? first : b.add(first, b.lane(inst.operand(i), 0));
        }
        return b.extract(index, 0);
    }

    /** Whether a vector is plainly one scalar in every lane. */
    static boolean isSpread(Value vector) {
        return Constant.splatOf(vector) != null
                || (vector.is(Op.SHUFFLE) && Constant.matches(((Inst) vector).operand(2), 0));
    }

    /** The value in the first active lane. */
    Value anyActive(Wide value) {
        return value.isUniform() ? value.first() : b.extract(vector(value), firstOf(mask));
    }

    /** The values, with the last repeated until their number is a power of two. */
    static List<Value> padded(List<Value> values) {
        var padded = new ArrayList<>(values);
        while (Integer.bitCount(padded.size()) > 1) padded.add(values.getLast());
        return padded;
    }

    /** Joins vectors of one type end to end, {@link #padded}. */
    Value concatenate(List<Value> vectors) {
        if (vectors.size() == 1) return vectors.getFirst();
        List<Value> all = padded(vectors);
        Value low = concatenate(all.subList(0, all.size() / 2));
        Value high = concatenate(all.subList(all.size() / 2, all.size()));
        Value joined = pick(low, high, 2 * low.type().lanes(), i -> i);
        concatenations.add(joined);
        return joined;
    }

    /** Neighbouring elements of a vector, taken from the piece that has them if it was joined. */
    Value slice(Value vector, int start, int length) {
        if (length == vector.type().lanes()) return vector;
        int half = vector.type().lanes() / 2;
        if (concatenations.contains(vector) && start % half + length <= half)
            return slice(((Inst) vector).operand(start / half), start % half, length);
        Value slice = pick(vector, length, i -> start + i);
        sliceStarts.put(slice, start);
        return slice;
    }

    /** Replaces a vector, and takes its slices anew from the pieces of the replacement. */
    void replaceSliced(Inst old, Value replacement) {
        for (Inst user : List.copyOf(old.users())) {
            Integer start = sliceStarts.get(user);
            if (start != null) user.replaceWith(slice(replacement, start, user.type().lanes()));
        }
        old.replaceWith(replacement);
    }

    /** A vector with each element of another so many times in a row. */
    Value repeatEach(Value vector, int times) {
        if (!vector.type().element().equals(Type.I1))
            return pick(vector, times * count, i -> i / times);
        // LLVM would shuffle a mask as bytes, and then widen those.
        return b.compare(
                Comparison.SLT,
                repeatEach(b.cast(Op.SEXT, vector, vectorType(Type.I32)), times),
                0);
    }

    /** A vector of {@code length} elements of two others; an index of -1 leaves one undefined. */
    Value pick(Value first, Value second, int length, IntUnaryOperator index) {
        var indices = new int[length];
        Arrays.setAll(indices, index);
        return b.shuffle(first, second, indices);
    }

    Value pick(Value vector, int length, IntUnaryOperator index) {
        return pick(vector, Constant.undefined(vector.type()), length, index);
    }

    Block newBlock() {
        return b.function().addBlock();
    }

    /** Goes on in a new block if the condition holds, as it nearly always does. */
    void expect(Value condition, Block otherwise) {
        Block next = newBlock();
        b.branch(condition, next, otherwise).setFlags(Flags.LIKELY);
        b.moveToEnd(next);
    }

    /** The same for a condition that seldom holds, or never. */
    void expectNot(Value condition, Block otherwise) {
        if (!Constant.matches(condition, 0)) expect(b.not(condition), otherwise);
    }

    /** Emits {@code body} to run only if the condition holds. */
    void when(Value condition, Runnable body) {
        Block then = newBlock();
        Block after = newBlock();
        b.branch(condition, then, after);
        b.moveToEnd(then);
        body.run();
        b.jump(after);
        b.moveToEnd(after);
    }

    /**
     * Emits a fast path and a slow path for the same values. {@code guards} branch to the slow one.
     */
    List<Value> either(
            Consumer<Block> guards, Supplier<List<Value>> usual, Supplier<List<Value>> unusual) {
        Block otherwise = newBlock();
        Block merge = newBlock();
        guards.accept(otherwise);
        var results = new ArrayList<Value>();
        for (Value value : usual.get()) {
            Inst phi = Builder.phi(merge, value.type());
            phi.add(value, b.block());
            results.add(phi);
        }
        b.jump(merge);
        b.moveToEnd(otherwise);
        boolean wasRare = rare;
        rare = true;
        List<Value> others = unusual.get();
        rare = wasRare;
        for (int i = 0; i < results.size(); i++)
            ((Inst) results.get(i)).add(others.get(i), b.block());
        b.jump(merge);
        b.moveToEnd(merge);
        return results;
    }

    /** Emits a loop whose body serves some of the active lanes, and gives those that are left. */
    void inTurns(Supplier<Value> body) {
        Value all = mask;
        Block turn = newBlock();
        Inst left = Builder.phi(turn, all.type());
        left.add(all, b.block());
        b.jump(turn);
        b.moveToEnd(turn);
        mask = left;
        Value rest = body.get();
        left.add(rest, b.block());
        Block done = newBlock();
        b.branch(any(rest), turn, done);
        b.moveToEnd(done);
        mask = all;
    }

    /** Emits {@code body} for each active lane in turn, given the lane's number. */
    void forEachActive(Consumer<Value> body) {
        if (isFull() && !rare) {
            for (int lane = 0; lane < count; lane++) body.accept(Constant.i32(lane));
            return;
        }
        loopOverActive(body);
    }

    /** The same, as a loop however many lanes are active. */
    void loopOverActive(Consumer<Value> body) {
        Block loop = newBlock();
        Block done = newBlock();
        Value initial = bits(mask);
        Inst left = Builder.phi(loop, initial.type());
        left.add(initial, b.block());
        b.jump(loop);
        b.moveToEnd(loop);
        body.accept(b.resize(b.op(Op.CTTZ, left), Type.I32, false));
        Value rest = b.and(left, b.op(Op.SUB, left, 1));
        left.add(rest, b.block());
        b.branch(b.compare(Comparison.NE, rest, 0), loop, done);
        b.moveToEnd(done);
    }
}
