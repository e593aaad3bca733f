package dev.quern.ir;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;

/** A basic block: phis, then other instructions, then one terminator. */
public final class Block implements Iterable<Inst> {
    private final Function function;
    private final int id;
    private @Nullable String name;
    private @Nullable Inst first;
    private @Nullable Inst last;

    /** The predecessor for each edge into this block. Terminators keep it up to date. */
    final List<Block> edges = new ArrayList<>(2);

    Block(Function function, int id) {
        this.function = function;
        this.id = id;
    }

    public Function function() {
        return function;
    }

    /** A number below {@link Function#blockLimit()}, unique in the function. */
    public int id() {
        return id;
    }

    public @Nullable String name() {
        return name;
    }

    public void setName(@Nullable String name) {
        this.name = name;
    }

    public @Nullable Inst first() {
        return first;
    }

    public @Nullable Inst last() {
        return last;
    }

    public boolean isTerminated() {
        return last != null && last.op().isTerminator();
    }

    public Inst terminator() {
        return Objects.requireNonNull(last);
    }

    /** The first instruction that is not a phi, in a terminated block. */
    public Inst afterPhis() {
        Inst inst = Objects.requireNonNull(first);
        while (inst.op() == Op.PHI) inst = Objects.requireNonNull(inst.next);
        return inst;
    }

    /** A new list of the phis. */
    public List<Inst> phis() {
        var phis = new ArrayList<Inst>();
        for (Inst inst = first; inst != null && inst.op() == Op.PHI; inst = inst.next)
            phis.add(inst);
        return phis;
    }

    /** A new list of the distinct predecessors. */
    public List<Block> predecessors() {
        return distinct(new ArrayList<>(edges));
    }

    /** The number of incoming edges. */
    public int edgeCount() {
        return edges.size();
    }

    /** Whether there is exactly one incoming edge. */
    public boolean hasOnePredecessor() {
        return edges.size() == 1;
    }

    /** A new list of the distinct successors. */
    public List<Block> successors() {
        var targets = new ArrayList<Block>(2);
        if (!isTerminated()) return targets;
        Inst terminator = terminator();
        for (int i = 0; i < terminator.blockCount(); i++) targets.add(terminator.block(i));
        return distinct(targets);
    }

    private static List<Block> distinct(List<Block> blocks) {
        boolean plain = blocks.size() < 2 || (blocks.size() == 2 && blocks.get(0) != blocks.get(1));
        return plain ? blocks : new ArrayList<>(new LinkedHashSet<>(blocks));
    }

    /** Inserts a detached instruction ahead of {@code before}, or at the end if that is null. */
    public void insert(Inst inst, @Nullable Inst before) {
        inst.parent = this;
        inst.next = before;
        inst.previous = before == null ? last : before.previous;
        if (inst.previous == null) first = inst;
        else inst.previous.next = inst;
        if (before == null) last = inst;
        else before.previous = inst;
        if (!inst.op().isTerminator()) return;
        for (int i = 0; i < inst.blockCount(); i++) inst.block(i).edges.add(this);
    }

    void unlink(Inst inst) {
        if (inst.previous == null) first = inst.next;
        else inst.previous.next = inst.next;
        if (inst.next == null) last = inst.previous;
        else inst.next.previous = inst.previous;
        inst.parent = null;
        inst.previous = null;
        inst.next = null;
        if (!inst.op().isTerminator()) return;
        for (int i = 0; i < inst.blockCount(); i++) inst.block(i).edges.remove(this);
    }

    /** Drops the phi inputs from a block that is no longer a predecessor. */
    public void removePhiInputs(Block source) {
        for (Inst phi : phis()) {
            int index = phi.indexOf(source);
            if (index >= 0) phi.remove(index);
        }
    }

    /** Makes the phis name {@code replacement} as their source in place of {@code old}. */
    public void replacePhiSource(Block old, Block replacement) {
        for (Inst phi : phis()) phi.replaceBlock(old, replacement);
    }

    /**
     * Moves {@code start} and all after it to a new block, leaving this one unterminated. Allocas
     * stay, since they belong in the entry block.
     */
    public Block splitAt(Inst start) {
        Block rest = function.addBlock();
        for (Inst inst = start, following; inst != null; inst = following) {
            following = inst.next;
            if (inst.op() == Op.ALLOCA) continue;
            unlink(inst);
            rest.insert(inst, null);
        }
        for (Block successor : rest.successors()) successor.replacePhiSource(this, rest);
        return rest;
    }

    /** Iterates in order. The current instruction may be erased or moved, but not the next one. */
    @Override
    public Iterator<Inst> iterator() {
        return new Iterator<>() {
            private @Nullable Inst upcoming = first;

            @Override
            public boolean hasNext() {
                return upcoming != null;
            }

            @Override
            public Inst next() {
                Inst inst = upcoming;
                if (inst == null) throw new NoSuchElementException();
                upcoming = inst.next;
                return inst;
            }
        };
    }

    /** The id, so that hashed collections of blocks have the same order in every run. */
    @Override
    public int hashCode() {
        return id;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other;
    }

    @Override
    public String toString() {
        return name == null ? "b" + id : name;
    }
}
