package dev.quern.analysis;

import dev.quern.ir.Block;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;

/** A natural loop: a header, and the blocks that it dominates and that lead back to it. */
public final class Loop {
    private final Block header;
    final List<Block> blocks = new ArrayList<>();
    final List<Loop> children = new ArrayList<>();
    final BitSet members = new BitSet();
    @Nullable Loop parent;

    Loop(Block header) {
        this.header = header;
    }

    public Block header() {
        return header;
    }

    /** The blocks in reverse postorder, those of inner loops included. */
    public List<Block> blocks() {
        return Collections.unmodifiableList(blocks);
    }

    /** The loops directly inside this one. */
    public List<Loop> children() {
        return Collections.unmodifiableList(children);
    }

    public @Nullable Loop parent() {
        return parent;
    }

    public boolean contains(Block block) {
        return members.get(block.id());
    }

    /** Whether an instruction of this kind is inside the loop. */
    public boolean has(Op op) {
        for (Block block : blocks) {
            for (Inst inst : block) {
                if (inst.op() == op) return true;
            }
        }
        return false;
    }

    /** Whether the value is computed inside the loop. */
    public boolean defines(Value value) {
        return value instanceof Inst inst && contains(inst.parent());
    }

    /** The blocks inside that lead back to the header. */
    public List<Block> latches() {
        List<Block> latches = header.predecessors();
        latches.removeIf(block -> !contains(block));
        return latches;
    }

    /** The blocks outside that lead to the header. */
    public List<Block> entries() {
        List<Block> entries = header.predecessors();
        entries.removeIf(this::contains);
        return entries;
    }

    /** The two-way branches out of the loop that every iteration comes to, last first. */
    public List<Inst> exitsOfEveryIteration(Dominators dominators) {
        Block block = null;
        for (Block latch : latches())
            block = block == null ? latch : dominators.common(block, latch);
        var exits = new ArrayList<Inst>();
        for (; block != null && contains(block); block = dominators.parent(block)) {
            Inst branch = block.terminator();
            if (branch.op() == Op.BRANCH && contains(branch.block(0)) != contains(branch.block(1)))
                exits.add(branch);
        }
        return exits;
    }

    /** The distinct blocks outside that the loop leads to. */
    public List<Block> exits() {
        var exits = new LinkedHashSet<Block>();
        for (Block block : blocks) {
            for (Block successor : block.successors()) {
                if (!contains(successor)) exits.add(successor);
            }
        }
        return new ArrayList<>(exits);
    }
}
