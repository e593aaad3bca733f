package dev.quern.ir;

import dev.quern.abi.KernelInfo;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/** A function. One with no blocks is a declaration: a builtin whose body is not yet linked. */
public final class Function {
    /** Function attributes, for passes that look at its calls. */
    public enum Trait {
        /**
         * The result depends on the arguments and the work-item alone, and there are no effects.
         */
        PURE,
        /** It may reach a barrier or a sub-group operation. Set on declarations only. */
        CONVERGENT,
        /** Calls may pass more arguments than there are parameters, as for printf. */
        VARIADIC,
        ALWAYS_INLINE,
        NO_INLINE,
        /** The body comes from the builtin library. */
        LIBRARY
    }

    private final Module module;
    private final String name;
    private final Type returnType;
    private final List<Param> params;
    private final List<Block> blocks = new ArrayList<>();
    private final Set<Trait> traits = EnumSet.noneOf(Trait.class);
    private @Nullable KernelInfo kernelInfo;
    private @Nullable Location location;
    private int valueLimit;
    private int blockLimit;

    Function(Module module, String name, Type returnType, List<? extends Type> parameterTypes) {
        this.module = module;
        this.name = name;
        this.returnType = returnType;
        var made = new ArrayList<Param>();
        for (Type type : parameterTypes) made.add(new Param(valueLimit++, type));
        params = List.copyOf(made);
    }

    public Module module() {
        return module;
    }

    public String name() {
        return name;
    }

    public Type returnType() {
        return returnType;
    }

    public List<Param> params() {
        return params;
    }

    public Param param(int index) {
        return params.get(index);
    }

    public List<Type> parameterTypes() {
        return Value.types(params);
    }

    public boolean has(Trait trait) {
        return traits.contains(trait);
    }

    /** The function's own, modifiable set of traits. */
    public Set<Trait> traits() {
        return traits;
    }

    public boolean isKernel() {
        return kernelInfo != null;
    }

    /** The interface of a function that is a kernel. */
    public KernelInfo kernelInfo() {
        return Objects.requireNonNull(kernelInfo);
    }

    public void setKernelInfo(@Nullable KernelInfo kernelInfo) {
        this.kernelInfo = kernelInfo;
    }

    public @Nullable Location location() {
        return location;
    }

    public void setLocation(@Nullable Location location) {
        this.location = location;
    }

    public boolean isDeclaration() {
        return blocks.isEmpty();
    }

    /** The first block, which has no predecessors. */
    public Block entry() {
        return blocks.getFirst();
    }

    /** A view of the blocks. The entry is first; the order of the rest means nothing. */
    public List<Block> blocks() {
        return Collections.unmodifiableList(blocks);
    }

    /** A new list of all instructions, block by block. */
    public List<Inst> instructions() {
        var all = new ArrayList<Inst>();
        for (Block block : blocks) {
            for (Inst inst : block) all.add(inst);
        }
        return all;
    }

    public Block addBlock() {
        var block = new Block(this, blockLimit++);
        blocks.add(block);
        return block;
    }

    /** Deletes blocks with their instructions, and their inputs to other blocks' phis. */
    public boolean removeBlocks(Predicate<Block> dead) {
        var removed = new BitSet();
        for (Block block : blocks) removed.set(block.id(), dead.test(block));
        for (Block block : blocks) {
            if (!removed.get(block.id())) continue;
            for (Block successor : block.successors()) {
                if (!removed.get(successor.id())) successor.removePhiInputs(block);
            }
            for (Inst inst : block) inst.erase();
        }
        return blocks.removeIf(block -> removed.get(block.id()));
    }

    /** Rearranges the blocks; {@code order} holds each of them once, with the entry first. */
    public void reorderBlocks(List<Block> order) {
        if (order.size() != blocks.size())
            throw new IllegalArgumentException("blocks are missing from the order");
        Collections.copy(blocks, order);
    }

    /** Makes an instruction that is in no block yet. {@link Builder} is the usual way. */
    public Inst newInst(Op op, Type type, Value... operands) {
        return new Inst(valueLimit++, op, type, operands);
    }

    /** The size of an array indexed by {@link Local#id()}. */
    public int valueLimit() {
        return valueLimit;
    }

    /** The size of an array indexed by {@link Block#id()}. */
    public int blockLimit() {
        return blockLimit;
    }

    @Override
    public String toString() {
        return "@" + name;
    }
}
