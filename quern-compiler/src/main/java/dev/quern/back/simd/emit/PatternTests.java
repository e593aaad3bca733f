package dev.quern.back.simd.emit;

import dev.quern.analysis.Affine;
import dev.quern.back.simd.plan.LanePatterns;
import dev.quern.back.simd.plan.LanePatterns.Pattern;
import dev.quern.back.simd.plan.Pointee;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * Tests at run time that an access's offsets have the pattern that {@link LanePatterns} guessed.
 * The tests are on the terms of the offset, which are mostly narrow, shared with other accesses and
 * the same on every iteration. The offset itself is then needed for lane 0 alone.
 */
final class PatternTests {
    private final LaneBuilder lanes;
    private final Builder b;
    private final WideValues values;
    private final LanePatterns patterns;

    PatternTests(LaneBuilder lanes, WideValues values) {
        this.lanes = lanes;
        this.values = values;
        b = lanes.b;
        patterns = values.analysis.patterns();
    }

    /** Gives lane 0's offset, or goes to {@code rare} if an active lane is off the pattern. */
    Value first(ResolvedAccess access, Block rare) {
        return first(Pointee.of(access.inst()).offset(), rare, new HashMap<>());
    }

    private Value first(Value term, Block rare, Map<Value, Value> done) {
        if (values.shape(term).isLinear()) {
            Wide linear = values.get(term);
            lanes.expectNot(LaneBuilder.wraps(linear), rare);
            return linear.first();
        }
        Value first = done.get(term);
        if (first != null) return first;
        var inst = (Inst) term;
        boolean isOpen = values.seesOperandsOf(inst);
        if (isOpen && (inst.op() == Op.ADD || inst.op() == Op.SUB || Affine.factorOf(inst) != 0)) {
            Value[] operands = inst.operands();
            for (int i = 0; i < operands.length; i++) operands[i] = first(operands[i], rare, done);
            first = b.op(inst.op(), operands);
        } else if (isOpen
                && (inst.op() == Op.SEXT || inst.op() == Op.ZEXT)
                && inst.operand(0).type().equals(Type.I32)) {
            first = b.resize(testedIndex(inst.operand(0), rare), inst.type(), false);
        } else {
            first = tested(term, patternOf(term), rare);
        }
        done.put(term, first);
        return first;
    }

    private Pattern patternOf(Value term) {
        return Objects.requireNonNull(patterns.at(term, values.block));
    }

    /** Extending an index keeps its pattern if no lane of it is negative. */
    private Value testedIndex(Value index, Block rare) {
        Pattern pattern = patternOf(index);
        Value first = tested(index, pattern, rare);
        long least = 0;
        long most = 0;
        for (int lane = 0; lane < lanes.count; lane++) {
            least = Math.min(least, pattern.distance(lane));
            most = Math.max(most, pattern.distance(lane));
        }
        lanes.expect(
                b.compare(
                        Comparison.ULE,
                        b.op(Op.ADD, first, least),
                        Integer.MAX_VALUE - (most - least)),
                rare);
        return first;
    }

    private Value tested(Value term, Pattern pattern, Block rare) {
        Wide wide = values.get(term);
        if (wide instanceof Wide.Linear linear) return linear.first();
        var distances = new ArrayList<Constant>();
        for (int lane = 0; lane < lanes.count; lane++)
            distances.add(Constant.of(term.type(), pattern.distance(lane)));
        Value vector = lanes.vector(wide);
        Value first = b.extract(vector, 0);
        Value expected = b.add(lanes.spread(first), Constant.vector(distances));
        lanes.expect(lanes.none(lanes.where(b.compare(Comparison.NE, vector, expected))), rare);
        return first;
    }
}
