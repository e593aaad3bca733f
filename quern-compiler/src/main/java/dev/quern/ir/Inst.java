package dev.quern.ir;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.Objects;

/**
 * An instruction, and the value it gives. Beside its operands it may name blocks (a terminator's
 * targets or a phi's sources) and have one detail: a comparison, an atomic operation, a callee, a
 * size or an inner array.
 */
public final class Inst extends Local {
    private static final Block[] NO_BLOCKS = {};

    private final Op op;
    private Value[] operands;
    private int[] usePlaces;
    private int operandCount;
    private Block[] blocks = NO_BLOCKS;
    private int blockCount;
    private @Nullable Object detail;
    private int flags;
    private int alignment;
    private int aliasClass;
    private @Nullable Location location;
    @Nullable Block parent;
    @Nullable Inst previous;
    @Nullable Inst next;

    Inst(int id, Op op, Type type, Value[] operands) {
        super(id, type);
        this.op = op;
        this.operands = new Value[operands.length];
        System.arraycopy(operands, 0, this.operands, 0, operands.length);
        operandCount = operands.length;
        usePlaces = new int[operandCount];
        Arrays.fill(usePlaces, -1);
        for (int i = 0; i < operandCount; i++) link(i);
    }

    public Op op() {
        return op;
    }

    public int operandCount() {
        return operandCount;
    }

    public Value operand(int index) {
        return operands[Objects.checkIndex(index, operandCount)];
    }

    /** A copy of the operands. */
    public Value[] operands() {
        return resized(operands, operandCount);
    }

    public void setOperand(int index, Value value) {
        unlink(index);
        operands[index] = value;
        link(index);
    }

    public void replaceOperand(Value old, Value replacement) {
        for (int i = 0; i < operandCount; i++) {
            if (operands[i].equals(old)) setOperand(i, replacement);
        }
    }

    @SuppressWarnings("NullAway") // Elements past the count are never read.
    private static <T> T[] resized(T[] array, int length) {
        return Arrays.copyOf(array, length);
    }

    private void link(int index) {
        if (operands[index] instanceof Local local) usePlaces[index] = local.addUser(this);
    }

    private void unlink(int index) {
        int place = usePlaces[index];
        usePlaces[index] = -1;
        if (place >= 0) ((Local) operands[index]).removeUser(place);
    }

    void useMoved(Local value, int from, int to) {
        for (int i = 0; i < operandCount; i++) {
            if (operands[i] == value && usePlaces[i] == from) usePlaces[i] = to;
        }
    }

    /** How many targets a terminator has, or how many sources a phi has. */
    public int blockCount() {
        return blockCount;
    }

    public Block block(int index) {
        return blocks[Objects.checkIndex(index, blockCount)];
    }

    /** Changes a target or a source. The caller must update the affected phis. */
    public void setBlock(int index, Block block) {
        if (op.isTerminator() && parent != null) {
            blocks[index].edges.remove(parent);
            block.edges.add(parent);
        }
        blocks[index] = block;
    }

    public void replaceBlock(Block old, Block replacement) {
        for (int i = 0; i < blockCount; i++) {
            if (blocks[i] == old) setBlock(i, replacement);
        }
    }

    /** Appends a target to a terminator. */
    public void addTarget(Block block) {
        if (blockCount == blocks.length) blocks = resized(blocks, Math.max(2, 2 * blockCount));
        blocks[blockCount++] = block;
        if (op.isTerminator() && parent != null) block.edges.add(parent);
    }

    /** Appends an input to a phi, or a case to a switch. */
    public void add(Value value, Block block) {
        if (operandCount == operands.length) {
            operands = resized(operands, Math.max(2, 2 * operandCount));
            usePlaces = Arrays.copyOf(usePlaces, operands.length);
        }
        operands[operandCount] = value;
        usePlaces[operandCount] = -1;
        link(operandCount++);
        addTarget(block);
    }

    /** Drops a phi's input or a switch's case. The last one takes its place. */
    public void remove(int index) {
        int last = operandCount - 1;
        if (op.isTerminator() && parent != null) blocks[index].edges.remove(parent);
        unlink(index);
        operands[index] = operands[last];
        usePlaces[index] = usePlaces[last];
        blocks[index] = blocks[last];
        operandCount--;
        blockCount--;
    }

    /** The first position of {@code block} among the targets or sources, or -1. */
    public int indexOf(Block block) {
        for (int i = 0; i < blockCount; i++) {
            if (blocks[i] == block) return i;
        }
        return -1;
    }

    /** A phi's value on entry from {@code source}. */
    public Value incoming(Block source) {
        return operand(indexOf(source));
    }

    public Comparison comparison() {
        return (Comparison) Objects.requireNonNull(detail);
    }

    public void setComparison(Comparison comparison) {
        detail = comparison;
    }

    public AtomicOp atomicOp() {
        return (AtomicOp) Objects.requireNonNull(detail);
    }

    public void setAtomicOp(AtomicOp atomicOp) {
        detail = atomicOp;
    }

    public Function callee() {
        return (Function) Objects.requireNonNull(detail);
    }

    public void setCallee(Function callee) {
        detail = callee;
    }

    /** An alloca's size in bytes. */
    public long size() {
        return (Long) Objects.requireNonNull(detail);
    }

    public void setSize(long size) {
        detail = size;
    }

    /** For a pointer addition on the way to an access, the array that it must stay in, if known. */
    public @Nullable InnerArray innerArray() {
        return detail instanceof InnerArray array ? array : null;
    }

    public void setInnerArray(InnerArray array) {
        detail = array;
    }

    /** The alignment in bytes that the source promises for an access, or wants for an alloca. */
    public int alignment() {
        return alignment;
    }

    public void setAlignment(int alignment) {
        this.alignment = alignment;
    }

    /** Accesses in different classes never overlap. Class 0 may overlap any. */
    public int aliasClass() {
        return aliasClass;
    }

    public void setAliasClass(int aliasClass) {
        this.aliasClass = aliasClass;
    }

    /** A set of {@link Flags}. */
    public int flags() {
        return flags;
    }

    public void setFlags(int flags) {
        this.flags = flags;
    }

    /** Sets the flags, and returns this instruction. */
    public Inst withFlags(int flags) {
        this.flags = flags;
        return this;
    }

    /** Whether all of these {@link Flags} are set. */
    public boolean has(int wanted) {
        return (flags & wanted) == wanted;
    }

    /** Where in the user's source this comes from; null in library code that is not inlined. */
    public @Nullable Location location() {
        return location;
    }

    public void setLocation(@Nullable Location location) {
        this.location = location;
    }

    /** Takes all but the operands, blocks and name from another instruction. */
    public void copyAttributes(Inst other) {
        detail = other.detail;
        flags = other.flags;
        alignment = other.alignment;
        aliasClass = other.aliasClass;
        location = other.location;
    }

    /** Whether the instruction must stay even if nothing uses its value. */
    public boolean hasEffects() {
        return switch (op.kind()) {
            case READ -> (flags & (Flags.VOLATILE | Flags.ATOMIC)) != 0;
            case EFFECT -> op != Op.CALL || !callee().has(Function.Trait.PURE);
            case CONVERGENT, TERMINATOR -> true;
            default -> false;
        };
    }

    /** Whether this is a barrier or a sub-group operation, or calls a builtin that is one. */
    public boolean isConvergent() {
        return op.kind() == Op.Kind.CONVERGENT
                || (op == Op.CALL && callee().has(Function.Trait.CONVERGENT));
    }

    /** The type that a load, a store or an atomic operation has in memory. */
    public Type accessType() {
        return op == Op.STORE ? operand(1).type() : type();
    }

    /** Whether the instruction is in a block: it has been inserted, and not erased. */
    public boolean isPlaced() {
        return parent != null;
    }

    public Block parent() {
        return Objects.requireNonNull(parent);
    }

    public @Nullable Inst previous() {
        return previous;
    }

    public @Nullable Inst next() {
        return next;
    }

    /** Takes the instruction out of its block, to be inserted elsewhere. */
    public void detach() {
        parent().unlink(this);
    }

    /** Deletes the instruction. Any users that remain must be deleted too. */
    public void erase() {
        if (parent != null) detach();
        for (int i = 0; i < operandCount; i++) unlink(i);
    }

    /** Redirects all users to {@code replacement}, and deletes the instruction. */
    public void replaceWith(Value replacement) {
        replaceUsesWith(replacement);
        erase();
    }

    @Override
    public String toString() {
        return "%" + (name() == null ? id() : name()) + " (" + op.text() + ")";
    }
}
