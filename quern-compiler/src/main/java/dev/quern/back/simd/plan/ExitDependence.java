package dev.quern.back.simd.plan;

import dev.quern.analysis.Loop;
import dev.quern.ir.Block;
import dev.quern.ir.Inst;
import dev.quern.ir.Value;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * Finds whether a loop's exit depends on an atomic or volatile read of shared memory, through data,
 * memory or control dependence.
 */
final class ExitDependence {
    private final Loop loop;
    private final LinearOrder order;
    private final MemoryEffects footprints;
    private final Predicate<Inst> ignored;
    private final Deque<Inst> pending = new ArrayDeque<>();
    private final BitSet reached = new BitSet();

    /** The blocks that are control-dependent on such a read. */
    private final BitSet steered = new BitSet();

    private final Set<Value> written = new HashSet<>();

    /** By origin: the instructions that read there, and that no write has reached yet. */
    private final Map<Value, List<Inst>> readers = new HashMap<>();

    /** Dependence is not followed through {@code ignored} instructions. */
    ExitDependence(
            Loop loop, LinearOrder order, MemoryEffects footprints, Predicate<Inst> ignored) {
        this.loop = loop;
        this.order = order;
        this.footprints = footprints;
        this.ignored = ignored;
    }

    boolean exists() {
        for (Block block : loop.blocks()) {
            for (Inst inst : block) {
                MemoryEffects.Footprint footprint = footprints.of(inst);
                if (footprint.listens()) pending.push(inst);
                for (Value origin : footprint.reads())
                    readers.computeIfAbsent(origin, _ -> new ArrayList<>()).add(inst);
            }
        }
        while (!pending.isEmpty()) {
            Inst inst = pending.pop();
            if (!loop.defines(inst) || reached.get(inst.id()) || ignored.test(inst)) continue;
            reached.set(inst.id());
            pending.addAll(inst.users());
            footprints.of(inst).writes().forEach(this::write);
            if (inst.op().isTerminator()
                    && !steered.get(inst.parent().id())
                    && steersOut(inst.parent())) return true;
        }
        return false;
    }

    private void write(Value origin) {
        if (!written.add(origin)) return;
        readers.forEach((source, reads) -> {
            if (!MemoryEffects.mayMeet(origin, source)) return;
            pending.addAll(reads);
            reads.clear();
        });
    }

    /** Follows a branch's paths until they meet, and says whether one leaves the loop first. */
    private boolean steersOut(Block branch) {
        var heads = new TreeSet<Block>(Comparator.comparingInt(order::position));
        var seen = new HashSet<Block>();
        // The one latch comes last, so paths meet there at the latest.
        for (Block block = branch; ; ) {
            for (Block successor : block.successors()) {
                if (!loop.contains(successor)) return true;
                if (seen.add(successor)) heads.add(successor);
            }
            if (heads.size() <= 1) break;
            block = heads.removeFirst();
            steered.set(block.id());
            for (Inst inst : block) pending.push(inst);
        }
        for (Block join : heads) pending.addAll(join.phis());
        return false;
    }
}
