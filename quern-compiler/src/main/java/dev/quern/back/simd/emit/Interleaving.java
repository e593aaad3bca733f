package dev.quern.back.simd.emit;

import dev.quern.back.simd.isa.Processor;
import dev.quern.back.simd.plan.AccessPatterns;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Converts between a vector for each component, which code computes on, and the lanes' OpenCL
 * vectors end to end, which memory holds. Where a kernel treats all components alike on the way
 * from its loads to a store, it does so on the form in memory, and nothing is shuffled.
 */
final class Interleaving {
    private static final int LARGEST_EXPRESSION = 32;

    /** A vector that is component {@code index} of {@code whole}. */
    private record Source(Value whole, int index) {}

    private final LaneBuilder lanes;
    private final Processor processor;
    private final Map<Value, Source> sources = new HashMap<>();

    Interleaving(LaneBuilder lanes, Processor processor) {
        this.processor = processor;
        this.lanes = lanes;
    }

    /** The first {@code components} of a whole that has a power of two for each lane. */
    List<Value> split(Value whole, int components) {
        List<Value> parts = transposition(whole, components).split(whole).subList(0, components);
        // Shifts take a single word apart for less than it costs to work on it whole.
        if (components == 1 || whole.type().storeSize(64) <= Integer.BYTES * lanes.count)
            return parts;
        for (int i = 0; i < components; i++) sources.put(parts.get(i), new Source(whole, i));
        return parts;
    }

    private Transposition transposition(Value sample, int components) {
        return new Transposition(
                lanes,
                processor,
                sample.type().element(),
                AccessPatterns.powerOfTwoAbove(components));
    }

    /** The inverse of {@link #split}. */
    Value join(List<Value> parts) {
        var expression = new LinkedHashSet<List<Value>>();
        boolean alike =
                parts.size() > 1
                        && collect(parts, expression, 0)
                        && expression.stream().anyMatch(node -> wholeOf(node) != null);
        if (!alike)
            return transposition(parts.getFirst(), parts.size()).join(LaneBuilder.padded(parts));
        var joined = new HashMap<List<Value>, Value>();
        for (List<Value> node : expression) joined.put(node, joinNode(node, joined));
        return Objects.requireNonNull(joined.get(parts));
    }

    /**
     * Collects, operands first, the operations that compute every component in the same way. Gives
     * false if the components differ.
     */
    private boolean collect(List<Value> node, Set<List<Value>> expression, int depth) {
        if (expression.contains(node)) return true;
        if (wholeOf(node) == null && !isCheap(node)) {
            if (!isOneOperation(node) || depth == LARGEST_EXPRESSION) return false;
            for (int i = 0; i < ((Inst) node.getFirst()).operandCount(); i++) {
                if (!collect(operands(node, i), expression, depth + 1)) return false;
            }
        }
        expression.add(node);
        return expression.size() <= LARGEST_EXPRESSION;
    }

    private Value joinNode(List<Value> node, Map<List<Value>, Value> joined) {
        Value whole = wholeOf(node);
        if (whole != null) return whole;
        List<Value> padded = LaneBuilder.padded(node);
        int length = padded.size() * lanes.count;
        if (isCheap(node))
            return lanes.pick(
                    lanes.concatenate(padded),
                    length,
                    i -> i % padded.size() * lanes.count + i / padded.size());
        var model = (Inst) node.getFirst();
        var operands = new Value[model.operandCount()];
        Arrays.setAll(operands, i -> Objects.requireNonNull(joined.get(operands(node, i))));
        return lanes.b.emitLike(model, model.type().withLanes(length), operands);
    }

    /** What these were split from, if they are its components in order. */
    @Nullable Value wholeOf(List<Value> node) {
        Source first = sources.get(node.getFirst());
        if (first == null
                || first.whole().type().lanes()
                        != AccessPatterns.powerOfTwoAbove(node.size()) * lanes.count) return null;
        for (int i = 0; i < node.size(); i++) {
            if (!new Source(first.whole(), i).equals(sources.get(node.get(i)))) return null;
        }
        return first.whole();
    }

    /** One vector for all components, or the same for all lanes. */
    private static boolean isCheap(List<Value> node) {
        return node.getFirst().type().isVector()
                && (Collections.frequency(node, node.getFirst()) == node.size()
                        || node.stream()
                                .allMatch(part ->
                                        part instanceof Constant
                                                || (part.is(Op.SHUFFLE)
                                                        && Constant.matches(
                                                                ((Inst) part).operand(2), 0))));
    }

    private boolean isOneOperation(List<Value> node) {
        if (!(node.getFirst() instanceof Inst model)
                || (model.op().kind().compareTo(Op.Kind.CAST) > 0 && model.op() != Op.SELECT))
            return false;
        for (Value part : node) {
            if (!(part instanceof Inst inst)
                    || inst.op() != model.op()
                    || inst.flags() != model.flags()) return false;
            if (model.op().kind() == Op.Kind.COMPARE && inst.comparison() != model.comparison())
                return false;
            for (int i = 0; i < inst.operandCount(); i++) {
                Type type = inst.operand(i).type();
                if (type.lanes() != lanes.count || !type.equals(model.operand(i).type()))
                    return false;
            }
        }
        return true;
    }

    private static List<Value> operands(List<Value> node, int index) {
        return node.stream().map(part -> ((Inst) part).operand(index)).toList();
    }
}
