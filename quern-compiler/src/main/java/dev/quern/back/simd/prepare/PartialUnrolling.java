package dev.quern.back.simd.prepare;

import dev.quern.analysis.CountedLoop;
import dev.quern.analysis.Dominators;
import dev.quern.analysis.Induction;
import dev.quern.analysis.Loop;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Unrolls a counted loop by four, and keeps the original as the remainder loop. Accesses to
 * consecutive elements then lie in one block, where they can be combined.
 */
public record PartialUnrolling(
        Loop loop, FirstIteration first, CountedLoop counted, List<Inst> body) {
    private static final int ITERATIONS = 4;
    private static final int LARGEST_BODY = 64;

    /** Null unless the loop is counted, short, and has no branch but its test. */
    public static @Nullable PartialUnrolling of(Loop loop, Dominators dominators) {
        FirstIteration first = FirstIteration.of(loop, dominators);
        if (first == null || !first.leavesByHeader() || !first.knowsEntry()) return null;
        CountedLoop counted = CountedLoop.of(loop);
        if (counted == null || CountedLoop.maxIterations(loop, dominators) <= 2 * ITERATIONS)
            return null;
        var body = new ArrayList<Inst>();
        for (Block block : loop.blocks()) {
            for (Inst inst : block) {
                if (inst.op().isPure() || Aliases.isPlain(inst)) body.add(inst);
                else if (block == loop.header()
                        ? inst.op() != Op.PHI && inst.op() != Op.BRANCH
                        : inst.op() != Op.JUMP) return null;
            }
        }
        return body.size() > LARGEST_BODY ? null : new PartialUnrolling(loop, first, counted, body);
    }

    /** Adds the new loop, with a preheader and a latch as the vectorizer wants them. */
    public void apply() {
        Value entered = first.entered();
        Builder b = first.ahead();
        Value iterations =
                b.op(Op.ADD, counted.lastIteration(b, first.valueOf(counted.counter().phi())), 1);
        Value rounds = b.select(entered, b.op(Op.UDIV, iterations, ITERATIONS), Constant.i64(0));

        Block before = b.block();
        Block after = before.splitAt(before.terminator());
        Block header = before.function().addBlock();
        Block work = before.function().addBlock();
        new Builder(before).jump(header);
        Inst round = Builder.phi(header, Type.I64);
        b.moveToEnd(header);
        b.branch(b.compare(Comparison.ULT, round, rounds), work, after);

        var carried = new LinkedHashMap<Inst, Inst>();
        for (Inst phi : loop.header().phis()) {
            Inst twin = Builder.phi(header, phi.type());
            twin.add(phi.incoming(after), before);
            phi.setOperand(phi.indexOf(after), twin);
            carried.put(phi, twin);
        }
        b.moveToEnd(work);
        Map<Value, Value> values = new HashMap<>(carried);
        for (int iteration = 1; iteration <= ITERATIONS; iteration++)
            values = copyIteration(b, values, carried, iteration);
        for (Map.Entry<Inst, Inst> each : carried.entrySet())
            each.getValue().add(Objects.requireNonNull(values.get(each.getKey())), work);
        round.add(Constant.i64(0), before);
        round.add(b.op(Op.ADD, round, 1), work);
        b.jump(header);
    }

    /** Copies one iteration, and gives what the header's phis are after it. */
    private Map<Value, Value> copyIteration(
            Builder b, Map<Value, Value> values, Map<Inst, Inst> carried, int iteration) {
        for (Inst inst : body) {
            Value[] operands = inst.operands();
            Arrays.setAll(operands, i -> values.getOrDefault(operands[i], operands[i]));
            values.put(inst, b.emitLike(inst, inst.type(), operands));
        }
        var next = new HashMap<Value, Value>();
        carried.forEach((phi, twin) -> {
            // Counting from the first iteration keeps the distances between offsets plain to see.
            long step = Induction.constantStep(phi, loop);
            Value value = phi.incoming(first.latch());
            next.put(
                    phi,
                    step != 0
                            ? advance(b, (Inst) value, twin, iteration * step)
                            : values.getOrDefault(value, value));
        });
        return next;
    }

    /** Several steps at once overflow only if one of them does, provided that their sum fits. */
    private static Value advance(Builder b, Inst step, Value from, long distance) {
        Inst sum = b.op(Op.ADD, from, distance);
        if (distance == (short) distance) sum.setFlags(step.flags());
        return sum;
    }
}
