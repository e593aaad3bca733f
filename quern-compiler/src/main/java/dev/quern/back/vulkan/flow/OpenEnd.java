package dev.quern.back.vulkan.flow;

import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Value;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * A new, unterminated block, with the original blocks that control may go to next from there.
 *
 * @param targets by their positions in reverse postorder
 * @param selector at run time, the position of the target that is meant
 */
record OpenEnd(Block block, SortedMap<Integer, OpenEnd.Target> targets, Value selector) {
    /**
     * An old block.
     *
     * @param edges how many of the edges into it have come this way
     * @param inputs the values for its phis
     */
    record Target(Block block, int edges, List<Value> inputs) {}

    static OpenEnd toward(Block block, int position, Target target) {
        return new OpenEnd(block, new TreeMap<>(Map.of(position, target)), Constant.i32(position));
    }

    Target first() {
        return Objects.requireNonNull(targets.get(targets.firstKey()));
    }

    OpenEnd at(Block other) {
        return new OpenEnd(other, targets, selector);
    }

    /** The end at {@code merge}, which the blocks of all these ends lead to. */
    static OpenEnd join(List<OpenEnd> ends, Block merge) {
        if (ends.size() == 1) return ends.getFirst().at(merge);
        var targets = new TreeMap<Integer, Target>();
        var selectors = new ArrayList<Value>();
        for (OpenEnd end : ends) {
            selectors.add(end.selector);
            for (int position : end.targets.keySet()) {
                if (!targets.containsKey(position))
                    targets.put(position, joinTarget(ends, position, merge));
            }
        }
        Value selector =
                targets.size() == 1
                        ? Constant.i32(targets.firstKey())
                        : choose(ends, selectors, merge);
        return new OpenEnd(merge, targets, selector);
    }

    private static Target joinTarget(List<OpenEnd> ends, int position, Block merge) {
        var known = new ArrayList<Target>();
        for (OpenEnd end : ends) {
            Target target = end.targets.get(position);
            if (target != null) known.add(target);
        }
        Target first = known.getFirst();
        if (known.size() == 1) return first;
        int edges = 0;
        for (Target target : known) edges += target.edges;
        var inputs = new ArrayList<Value>();
        for (int i = 0; i < first.inputs.size(); i++) {
            var values = new ArrayList<Value>();
            for (OpenEnd end : ends) {
                Target target = end.targets.get(position);
                values.add(
                        target == null
                                ? Constant.undefined(first.inputs.get(i).type())
                                : target.inputs.get(i));
            }
            inputs.add(choose(ends, values, merge));
        }
        return new Target(first.block, edges, inputs);
    }

    /** A phi of the values, or the only one that is defined, even if it does not dominate. */
    private static Value choose(List<OpenEnd> ends, List<Value> values, Block merge) {
        Value only = values.getFirst();
        boolean agree = true;
        for (Value value : values) {
            if (only instanceof Constant.Undefined) only = value;
            agree &= value instanceof Constant.Undefined || value.equals(only);
        }
        if (agree) return only;
        Inst phi = Builder.phi(merge, only.type());
        for (int i = 0; i < ends.size(); i++) phi.add(values.get(i), ends.get(i).block);
        return phi;
    }
}
