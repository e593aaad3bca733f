package dev.quern.back.simd.emit;

import dev.quern.analysis.Dominators;
import dev.quern.analysis.Loop;
import dev.quern.analysis.Loops;
import dev.quern.back.simd.emit.Bundles.Bundle;
import dev.quern.back.simd.emit.Interleaving.Join;
import dev.quern.back.simd.plan.AccessPatterns;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Computes on OpenCL vectors in the form that memory holds, wherever all components are treated
 * alike and that saves shuffles. A sum of {@code float4} over a loop, for one, then adds what it
 * loads, and is taken apart once at the end. Each element still gets the same operations.
 *
 * <p>Costs are in shuffles of one byte for each lane.
 */
final class WholeVectors {
    private static final double ASSUMED_ITERATIONS = 8;
    private static final double IMPOSSIBLE = Double.POSITIVE_INFINITY;

    /** An operand of an instruction. */
    private record Use(Inst user, int index) {
        /** Where the value is needed. */
        Inst place() {
            return user.is(Op.PHI) ? user.block(index).terminator() : user;
        }
    }

    private final LaneBuilder lanes;
    private final Builder b;
    private final Interleaving interleaving;
    private final Bundles bundles;
    private final Dominators dominators;
    private final Loops loops;
    private final int[] positions;
    private final Comparator<Bundle> inOrder =
            Comparator.comparingInt(bundle -> position(last(bundle)));
    private final Map<Bundle, Value> wholes = new HashMap<>();

    WholeVectors(LaneBuilder lanes, Interleaving interleaving, Bundles bundles) {
        this.lanes = lanes;
        this.interleaving = interleaving;
        this.bundles = bundles;
        b = lanes.b;
        dominators = new Dominators(b.function());
        loops = new Loops(b.function(), dominators);
        positions = new int[b.function().valueLimit()];
        int count = 0;
        for (Block block : dominators.order()) {
            for (Inst inst : block) positions[inst.id()] = count++;
        }
    }

    void run() {
        var chosen = new ArrayList<Bundle>();
        for (List<Bundle> web : bundles.webs()) {
            web.sort(inOrder);
            for (Bundle bundle : List.copyOf(web).reversed()) {
                if (dropIfUseless(bundle)) web.remove(bundle);
            }
            double change = 0;
            for (Bundle bundle : web) change += costChange(bundle);
            if (change < 0) chosen.addAll(web);
            else web.forEach(bundles::remove);
        }
        rewrite(chosen);
    }

    /** Drops a bundle that no other needs, if its operands cost no more to split than it does. */
    private boolean dropIfUseless(Bundle bundle) {
        int uses = 0;
        for (Value member : bundle.members) uses += ((Inst) member).useCount();
        if (bundle.isSplit || partUses(bundle).size() < uses) return false;
        double saved = costChange(bundle);
        var operands = new ArrayList<Bundle>();
        for (int i = 0; i < bundle.operandCount(); i++) {
            Bundle operand = bundles.of(bundle.operands(i));
            if (operand == null || operands.contains(operand)) continue;
            operands.add(operand);
            if (partUses(operand).isEmpty())
                saved -= transposing(operand.members) * weight(bundle.model());
        }
        // Both are infinite for masks, which go until data is reached.
        if (saved < 0 && saved != -IMPOSSIBLE) return false;
        bundles.remove(bundle);
        return true;
    }

    /** What having a bundle whole adds to the cost of the function. */
    private double costChange(Bundle bundle) {
        double transposing = transposing(bundle.members);
        double change = 0;
        for (Join join : bundle.joins) change -= transposing * weight(join.whole());
        List<Use> uses = partUses(bundle);
        if (bundle.isSplit)
            return uses.isEmpty() ? change - transposing * weight(bundle.model()) : change;
        if (!uses.isEmpty()) {
            Inst place = placeOfSplit(bundle, uses);
            change += place == null ? IMPOSSIBLE : transposing * weight(place);
        }
        int padding = padded(bundle.members) - bundle.members.size();
        if (!bundle.model().is(Op.PHI))
            change += padding * bytes(bundle.model()) * weight(bundle.model());
        for (int i = 0; i < bundle.operandCount(); i++) {
            List<Value> operands = bundle.operands(i);
            if (bundles.of(operands) == null)
                change += assembling(operands) * weight(new Use(bundle.model(), i).place());
        }
        return change;
    }

    private static double transposing(List<Value> parts) {
        return isMask(parts.getFirst())
                ? IMPOSSIBLE
                : Math.min(parts.size(), 3) * padded(parts) * bytes(parts.getFirst());
    }

    private static double assembling(List<Value> parts) {
        if (isUniform(parts)) return 0;
        return isRepeated(parts) ? 2 * padded(parts) * bytes(parts.getFirst()) : transposing(parts);
    }

    private static int padded(List<Value> parts) {
        return AccessPatterns.powerOfTwoAbove(parts.size());
    }

    private static int bytes(Value part) {
        return isMask(part) ? Integer.BYTES : part.type().element().storeSize(64);
    }

    private static boolean isMask(Value part) {
        return part.type().element().equals(Type.I1);
    }

    private static boolean isRepeated(List<Value> parts) {
        return Collections.frequency(parts, parts.getFirst()) == parts.size();
    }

    private static boolean isUniform(List<Value> parts) {
        for (Value part : parts) {
            boolean isSplat = part.is(Op.SHUFFLE) && Constant.matches(((Inst) part).operand(2), 0);
            if (!isSplat && Constant.splatOf(part) == null) return false;
        }
        return true;
    }

    private double weight(Inst place) {
        double weight = 1;
        for (Loop loop = loops.of(place.parent()); loop != null; loop = loop.parent())
            weight *= ASSUMED_ITERATIONS;
        return weight;
    }

    private int position(Inst inst) {
        return positions[inst.id()];
    }

    private Inst last(Bundle bundle) {
        Inst last = bundle.model();
        for (Value member : bundle.members) {
            if (position((Inst) member) > position(last)) last = (Inst) member;
        }
        return last;
    }

    /** The uses of a bundle's members that need them apart. */
    private List<Use> partUses(Bundle bundle) {
        var uses = new ArrayList<Use>();
        for (Value member : bundle.members) {
            for (Inst user : new LinkedHashSet<>(((Inst) member).users())) {
                if (feedsJoin(user, bundle)) continue;
                Bundle other = bundles.containing(user);
                for (int i = 0; i < user.operandCount(); i++) {
                    if (user.operand(i) != member) continue;
                    int index =
                            other != null && user.is(Op.PHI)
                                    ? other.model().indexOf(user.block(i))
                                    : i;
                    if (other == null || !other.operands(index).equals(bundle.members))
                        uses.add(new Use(user, i));
                }
            }
        }
        return uses;
    }

    private static boolean feedsJoin(Inst user, Bundle bundle) {
        for (Inst at = user; at.is(Op.SHUFFLE); at = at.users().getFirst()) {
            for (Join join : bundle.joins) {
                if (join.whole() == at) return true;
            }
            if (at.useCount() != 1) break;
        }
        return false;
    }

    /** What a split for these uses goes ahead of; null if one comes before the last member. */
    private @Nullable Inst placeOfSplit(Bundle bundle, List<Use> uses) {
        Inst last = last(bundle);
        Block common = uses.getFirst().place().parent();
        for (Use use : uses) {
            if (position(use.place()) <= position(last)) return null;
            common = dominators.common(common, use.place().parent());
        }
        if (weight(common.terminator()) < weight(last)) return common.afterPhis();
        return last.is(Op.PHI) ? last.parent().afterPhis() : last.next();
    }

    private void rewrite(List<Bundle> chosen) {
        chosen.sort(inOrder);
        // What is emitted has no position, so splits are placed first.
        var splits = new HashMap<Bundle, Inst>();
        for (Bundle bundle : chosen) {
            List<Use> uses = bundle.isSplit ? List.of() : partUses(bundle);
            if (!uses.isEmpty())
                splits.put(bundle, Objects.requireNonNull(placeOfSplit(bundle, uses)));
        }
        var replacements = new LinkedHashMap<Inst, Value>();
        for (Bundle bundle : chosen) {
            b.moveBefore(last(bundle));
            Value whole = emit(bundle);
            wholes.put(bundle, whole);
            for (Join join : bundle.joins) replacements.put(join.whole(), whole);
            Inst place = splits.get(bundle);
            if (place == null) continue;
            b.moveBefore(place);
            List<Value> parts = interleaving.split(whole, bundle.members.size());
            for (int i = 0; i < parts.size(); i++)
                replacements.put((Inst) bundle.members.get(i), parts.get(i));
        }
        for (Bundle bundle : chosen) {
            if (bundle.model().is(Op.PHI)) connect(bundle);
        }
        replacements.forEach(Inst::replaceUsesWith);
    }

    private Value emit(Bundle bundle) {
        Inst model = bundle.model();
        if (bundle.isSplit) return model.operand(0);
        Type type = model.type().withLanes(padded(bundle.members) * lanes.count);
        if (model.is(Op.PHI)) return Builder.phi(model.parent(), type);
        var operands = new Value[model.operandCount()];
        for (int i = 0; i < operands.length; i++) operands[i] = whole(bundle.operands(i));
        return b.emitLike(model, type, operands);
    }

    private void connect(Bundle phis) {
        var phi = (Inst) whole(phis.members);
        for (int i = 0; i < phis.operandCount(); i++) {
            Block source = phis.model().block(i);
            b.moveBefore(source.terminator());
            phi.add(
                    phi.indexOf(source) < 0 ? whole(phis.operands(i)) : phi.incoming(source),
                    source);
        }
    }

    private Value whole(List<Value> parts) {
        Bundle bundle = bundles.of(parts);
        if (bundle != null) return Objects.requireNonNull(wholes.get(bundle));
        int padded = padded(parts);
        if (isUniform(parts)) {
            var scalars = new ArrayList<Value>();
            for (Value part : LaneBuilder.padded(parts)) scalars.add(b.extract(part, 0));
            return lanes.pick(b.vector(scalars), padded * lanes.count, i -> i % padded);
        }
        return isRepeated(parts)
                ? lanes.repeatEach(parts.getFirst(), padded)
                : interleaving.join(parts);
    }
}
