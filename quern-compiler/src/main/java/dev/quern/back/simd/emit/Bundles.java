package dev.quern.back.simd.emit;

import dev.quern.back.simd.emit.Interleaving.Join;
import dev.quern.back.simd.emit.Interleaving.Split;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds, in vectorized code, the instructions that do one thing to every component of a vector. The
 * search starts where wholes are split, and follows users and operands.
 */
final class Bundles {
    /** An instruction for each component, all alike and in one block. */
    static final class Bundle {
        final List<Value> members;

        /** Whether the members are what a whole was split into. */
        final boolean isSplit;

        /** The joins of just these members. */
        final List<Join> joins = new ArrayList<>();

        private @Nullable List<Bundle> web;

        private Bundle(List<Value> members, boolean isSplit) {
            this.members = members;
            this.isSplit = isSplit;
        }

        Inst model() {
            return (Inst) members.getFirst();
        }

        int operandCount() {
            return isSplit ? 0 : model().operandCount();
        }

        List<Value> operands(int index) {
            var operands = new ArrayList<Value>();
            for (Value member : members) {
                var inst = (Inst) member;
                operands.add(
                        inst.is(Op.PHI)
                                ? inst.incoming(model().block(index))
                                : inst.operand(index));
            }
            return operands;
        }
    }

    private final int lanes;
    private final Map<Value, Bundle> byMember = new HashMap<>();
    private final List<List<Bundle>> webs = new ArrayList<>();

    Bundles(int lanes, Interleaving interleaving, List<Split> splits, List<Join> joins) {
        this.lanes = lanes;
        var seeds = new ArrayList<Bundle>();
        for (Split split : splits) {
            if (split.parts().stream().allMatch(part -> ((Inst) part).isPlaced()))
                seeds.add(add(split.parts(), true));
        }
        for (Bundle seed : seeds) {
            if (seed.web == null) grow(seed);
        }
        for (Join join : joins) {
            Bundle joined = of(interleaving.partsOf(join));
            if (joined != null) joined.joins.add(join);
        }
    }

    /** The sets of bundles that are operands of each other. */
    List<List<Bundle>> webs() {
        return webs;
    }

    /** The bundle of just these values, in this order. */
    @Nullable Bundle of(List<Value> values) {
        Bundle bundle = byMember.get(values.getFirst());
        return bundle != null && bundle.members.equals(values) ? bundle : null;
    }

    @Nullable Bundle containing(Value member) {
        return byMember.get(member);
    }

    void remove(Bundle bundle) {
        bundle.members.forEach(byMember::remove);
    }

    private Bundle add(List<Value> members, boolean isSplit) {
        var bundle = new Bundle(members, isSplit);
        for (Value member : members) byMember.put(member, bundle);
        return bundle;
    }

    private void grow(Bundle seed) {
        var web = new ArrayList<>(List.of(seed));
        seed.web = web;
        webs.add(web);
        for (int i = 0; i < web.size(); i++) {
            Bundle bundle = web.get(i);
            for (int k = 0; k < bundle.operandCount(); k++) reach(bundle.operands(k), web);
            for (List<Value> users : likeUsers(bundle)) reach(users, web);
        }
    }

    private void reach(List<Value> values, List<Bundle> web) {
        Bundle bundle = of(values);
        if (bundle == null && canBundle(values)) bundle = add(values, false);
        if (bundle == null || bundle.web == web) return;
        List<Bundle> joining = bundle.web == null ? List.of(bundle) : bundle.web;
        webs.remove(joining);
        for (Bundle each : joining) each.web = web;
        web.addAll(joining);
    }

    /** Pairs each user of the first member with the earliest like user of each other member. */
    private static List<List<Value>> likeUsers(Bundle bundle) {
        var unpaired = new ArrayList<Set<Inst>>();
        for (Value member : bundle.members) {
            var users = new ArrayList<>(((Inst) member).users());
            users.sort(Comparator.comparingInt(Inst::id));
            unpaired.add(new LinkedHashSet<>(users));
        }
        var found = new ArrayList<List<Value>>();
        for (Inst model : unpaired.getFirst()) {
            int index = List.of(model.operands()).indexOf(bundle.model());
            var users = new ArrayList<Value>(List.of(model));
            for (int i = 1; i == users.size() && i < unpaired.size(); i++) {
                for (Inst user : unpaired.get(i)) {
                    if (!areAlike(model, user) || user.operand(index) != bundle.members.get(i))
                        continue;
                    users.add(user);
                    unpaired.get(i).remove(user);
                    break;
                }
            }
            if (users.size() == unpaired.size()) found.add(users);
        }
        return found;
    }

    private boolean canBundle(List<Value> values) {
        if (!(values.getFirst() instanceof Inst model && isLaneByLane(model))) return false;
        for (Value value : values) {
            if (!(value instanceof Inst inst && areAlike(model, inst))
                    || byMember.containsKey(inst)) return false;
        }
        return new HashSet<>(values).size() == values.size();
    }

    private boolean isLaneByLane(Inst inst) {
        boolean suits =
                switch (inst.op()) {
                    case PHI, SELECT -> true;
                    // These would trap on what pads a vector of three.
                    case SDIV, UDIV, SREM, UREM -> false;
                    default -> inst.op().kind().compareTo(Op.Kind.CAST) <= 0;
                };
        for (Value operand : inst.operands()) suits &= hasLanes(operand.type());
        return suits && hasLanes(inst.type());
    }

    private boolean hasLanes(Type type) {
        return type.lanes() == lanes && type.bits() > 0;
    }

    private static boolean areAlike(Inst model, Inst other) {
        if (other.op() != model.op()
                || other.flags() != model.flags()
                || other.parent() != model.parent()
                || other.operandCount() != model.operandCount()
                || !other.type().equals(model.type())
                || (model.op().kind() == Op.Kind.COMPARE
                        && other.comparison() != model.comparison())) return false;
        for (int i = 0; i < model.operandCount(); i++) {
            if (!other.operand(i).type().equals(model.operand(i).type())) return false;
        }
        return true;
    }
}
