package dev.quern.transform.memory;

import dev.quern.analysis.Address;
import dev.quern.analysis.Dominators;
import dev.quern.analysis.VariableAccess;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;

/**
 * What memory is known to hold, during a walk of the dominator tree. A barrier, an atomic or a call
 * ends all knowledge, since other work-items' writes may show after it.
 */
public final class KnownMemory {
    // These bound the work for each write and for each join.
    private static final int MAX_FACTS = 48;
    private static final int MAX_STEPS_BACK = 256;

    private record Fact(Address address, long size, int aliasClass, Value value) {}

    private final Dominators dominators;

    /** By block id: the facts at the block's end, oldest first. */
    private final List<List<Fact>> atEnd;

    private List<Fact> facts = new ArrayList<>();

    public KnownMemory(Function fn, Dominators dominators) {
        this.dominators = dominators;
        atEnd = new ArrayList<>(Collections.nCopies(fn.blockLimit(), List.of()));
    }

    /** Starts a block with the facts of its dominator that survive every path between the two. */
    public void enter(Block block) {
        Block parent = dominators.parent(block);
        facts = new ArrayList<>(parent == null ? List.of() : atEnd.get(parent.id()));
        atEnd.set(block.id(), facts);
        if (facts.isEmpty() || block.hasOnePredecessor()) return;
        var seen = new HashSet<Block>();
        var pending = new ArrayDeque<>(block.predecessors());
        int steps = 0;
        while (!pending.isEmpty() && !facts.isEmpty()) {
            Block between = pending.pop();
            if (between == parent || !seen.add(between)) continue;
            for (Inst inst : between) {
                if (++steps > MAX_STEPS_BACK) {
                    facts.clear();
                    return;
                }
                forgetWhatChanges(inst);
            }
            pending.addAll(between.predecessors());
        }
    }

    /** Takes note of the next instruction. If it is a load whose value is known, gives that. */
    public @Nullable Value step(Inst inst) {
        forgetWhatChanges(inst);
        if ((inst.op() != Op.LOAD && inst.op() != Op.STORE) || !VariableAccess.isPlain(inst))
            return null;
        Address address = Address.of(inst.operand(0));
        Value known = inst.op() == Op.LOAD ? lookUp(inst, address) : null;
        if (known != null) return known;
        if (facts.size() == MAX_FACTS) facts.removeFirst();
        Value value = inst.op() == Op.LOAD ? inst : inst.operand(1);
        facts.add(new Fact(address, VariableAccess.sizeOf(inst), inst.aliasClass(), value));
        return null;
    }

    private @Nullable Value lookUp(Inst load, Address address) {
        for (Fact fact : facts) {
            Address known = fact.address();
            if (known.base() != address.base() || known.offset() != address.offset()) continue;
            Type type = fact.value().type();
            if (type.equals(load.type())) return fact.value();
            boolean scalars = !type.isVector() && !load.type().isVector();
            if (scalars && type.bits() > 0 && type.bits() == load.type().bits()) {
                return Builder.before(load).cast(Op.BITCAST, fact.value(), load.type());
            }
        }
        return null;
    }

    private void forgetWhatChanges(Inst inst) {
        if (facts.isEmpty() || !inst.hasEffects() || inst.op().isTerminator()) return;
        if (!VariableAccess.isPlain(inst)) {
            facts.clear();
            return;
        }
        Address written = Address.of(inst.operand(0));
        long size = VariableAccess.sizeOf(inst);
        int aliasClass = inst.aliasClass();
        for (int i = facts.size() - 1; i >= 0; i--) {
            Fact fact = facts.get(i);
            boolean apart =
                    aliasClass != 0 && fact.aliasClass() != 0 && aliasClass != fact.aliasClass();
            if (!apart && written.mayOverlap(size, fact.address(), fact.size())) facts.remove(i);
        }
    }
}
