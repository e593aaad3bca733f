package dev.quern.ir;

import dev.quern.abi.AddressSpace;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Inserts instructions at a point in a function, with the current location and fast-math flags. */
public final class Builder {
    private Block block;
    private @Nullable Inst before;
    private @Nullable Location location;
    private int mathFlags;

    /** A builder at the end of {@code block}. */
    public Builder(Block block) {
        this.block = block;
    }

    /** A builder just ahead of {@code inst}, with its location. */
    public static Builder before(Inst inst) {
        var builder = new Builder(inst.parent());
        builder.moveBefore(inst);
        return builder;
    }

    public void moveToEnd(Block target) {
        block = target;
        before = null;
    }

    /** Moves just ahead of {@code inst}, and takes its location. */
    public void moveBefore(Inst inst) {
        block = inst.parent();
        before = inst;
        location = inst.location();
    }

    public Block block() {
        return block;
    }

    public Function function() {
        return block.function();
    }

    public @Nullable Location location() {
        return location;
    }

    public void setLocation(@Nullable Location location) {
        this.location = location;
    }

    /** Sets the fast-math flags of the float arithmetic, comparisons and calls made from now on. */
    public void setMathFlags(int flags) {
        mathFlags = flags & Flags.FAST;
    }

    /** Makes any instruction. */
    public Inst emit(Op op, Type type, Value... operands) {
        Inst inst = function().newInst(op, type, operands);
        inst.setLocation(location);
        if (op == Op.FCMP || (type.isFloat() && (op.kind() == Op.Kind.ARITHMETIC || op == Op.CALL)))
            inst.setFlags(mathFlags);
        block.insert(inst, before);
        return inst;
    }

    /** Makes an instruction with the operation and attributes of {@code model}. */
    public Inst emitLike(Inst model, Type type, Value... operands) {
        Inst inst = emit(model.op(), type, operands);
        inst.copyAttributes(model);
        return inst;
    }

    /** Makes an operation whose result has the type of its operands. */
    public Inst op(Op op, Value... operands) {
        return emit(op, operands[0].type(), operands);
    }

    /** Makes a binary operation with a constant on the right. */
    public Inst op(Op op, Value left, long right) {
        return op(op, left, Constant.of(left.type(), right));
    }

    public Inst add(Value left, Value right) {
        return op(Op.ADD, left, right);
    }

    public Inst sub(Value left, Value right) {
        return op(Op.SUB, left, right);
    }

    public Inst mul(Value left, Value right) {
        return op(Op.MUL, left, right);
    }

    public Inst and(Value left, Value right) {
        return op(Op.AND, left, right);
    }

    public Inst or(Value left, Value right) {
        return op(Op.OR, left, right);
    }

    public Inst not(Value value) {
        return op(Op.XOR, value, -1);
    }

    public Inst compare(Comparison comparison, Value left, Value right) {
        Op op = comparison.isFloat() ? Op.FCMP : Op.ICMP;
        Inst inst = emit(op, left.type().withElement(Type.I1), left, right);
        inst.setComparison(comparison);
        return inst;
    }

    /** Compares with the constant that has these bits. */
    public Inst compare(Comparison comparison, Value left, long right) {
        return compare(comparison, left, Constant.of(left.type(), right));
    }

    public Inst select(Value condition, Value then, Value otherwise) {
        return emit(Op.SELECT, then.type(), condition, then, otherwise);
    }

    /** Casts a value, unless it has the type already. */
    public Value cast(Op op, Value value, Type type) {
        return value.type().equals(type) ? value : emit(op, type, value);
    }

    /** The bits of a number or a vector, as integers of the same width. */
    public Value bitsOf(Value value) {
        Type type = value.type();
        return cast(Op.BITCAST, value, type.withElement(Type.integer(type.bits())));
    }

    /** Truncates or extends an integer as needed. */
    public Value resize(Value value, Type type, boolean signed) {
        Op op = type.bits() < value.type().bits() ? Op.TRUNC : signed ? Op.SEXT : Op.ZEXT;
        return cast(op, value, type);
    }

    /**
     * The i32 lane index for a subscript of 32 or 64 bits. It is taken modulo the lane count, as an
     * unsigned number, so that all targets agree and none reads outside the vector.
     */
    public Value laneOf(Value subscript, int lanes) {
        if (subscript instanceof Constant.Scalar known && known.bits() >= 0 && known.bits() < lanes)
            return Constant.i32((int) known.bits());
        return resize(op(Op.UREM, subscript, lanes).withFlags(Flags.SUBSCRIPT), Type.I32, false);
    }

    public Inst extract(Value vector, int lane) {
        return extract(vector, Constant.i32(lane));
    }

    public Inst extract(Value vector, Value lane) {
        return emit(Op.EXTRACT, vector.type().element(), vector, lane);
    }

    /** One lane of a vector, with no instruction if that is constant. A scalar is every lane. */
    public Value lane(Value value, int lane) {
        if (value instanceof Constant constant) return constant.lane(lane);
        return value.type().isVector() ? extract(value, lane) : value;
    }

    public Inst insert(Value vector, Value element, int lane) {
        return op(Op.INSERT, vector, element, Constant.i32(lane));
    }

    /** Picks lanes from two vectors of one type; -1 leaves a lane undefined. */
    public Inst shuffle(Value first, Value second, int... lanes) {
        var picks = new ArrayList<Constant>(lanes.length);
        for (int lane : lanes)
            picks.add(lane < 0 ? Constant.undefined(Type.I32) : Constant.i32(lane));
        Type type = new Type.Vector(first.type().element(), lanes.length);
        return emit(Op.SHUFFLE, type, first, second, Constant.vector(picks));
    }

    /** A vector with {@code scalar} in every lane, or the scalar itself for one lane. */
    public Value splat(Value scalar, int lanes) {
        if (lanes == 1) return scalar;
        if (scalar instanceof Constant constant)
            return Constant.vector(Collections.nCopies(lanes, constant));
        Constant blank = Constant.undefined(scalar.type().withLanes(lanes));
        return shuffle(insert(blank, scalar, 0), blank, new int[lanes]);
    }

    /** A vector of these scalars, or the scalar itself if there is one. */
    public Value vector(List<? extends Value> elements) {
        if (elements.size() == 1) return elements.getFirst();
        Value vector = Constant.undefined(elements.getFirst().type().withLanes(elements.size()));
        for (int i = 0; i < elements.size(); i++) vector = insert(vector, elements.get(i), i);
        return vector;
    }

    /** Makes an alloca at the start of the entry block, wherever the builder is. */
    public Inst alloca(long size, int alignment) {
        Inst inst = function().newInst(Op.ALLOCA, Type.pointer(AddressSpace.PRIVATE));
        inst.setSize(size);
        inst.setAlignment(alignment);
        inst.setLocation(location);
        function().entry().insert(inst, function().entry().first());
        return inst;
    }

    /** Offsets a pointer by bytes. If either is a vector, so is the result. */
    public Inst ptrAdd(Value pointer, Value offset) {
        int lanes = Math.max(pointer.type().lanes(), offset.type().lanes());
        return emit(Op.PTRADD, pointer.type().withLanes(lanes), pointer, offset);
    }

    public Value ptrAdd(Value pointer, long offset) {
        return offset == 0 ? pointer : ptrAdd(pointer, sizeOf(offset));
    }

    /** Makes any instruction that has an alignment. */
    public Inst access(Op op, Type type, int alignment, Value... operands) {
        Inst inst = emit(op, type, operands);
        inst.setAlignment(alignment);
        return inst;
    }

    public Inst load(Type type, Value pointer, int alignment) {
        return access(Op.LOAD, type, alignment, pointer);
    }

    public Inst store(Value pointer, Value value, int alignment) {
        return access(Op.STORE, Type.VOID, alignment, pointer, value);
    }

    public Inst memcpy(Value to, Value from, long size, int alignment) {
        return access(Op.MEMCPY, Type.VOID, alignment, to, from, sizeOf(size));
    }

    public Inst memset(Value to, Value value, long size, int alignment) {
        return access(Op.MEMSET, Type.VOID, alignment, to, value, sizeOf(size));
    }

    private Constant sizeOf(long bytes) {
        return Constant.of(function().module().sizeType(), bytes);
    }

    public Inst atomic(AtomicOp atomicOp, Value pointer, Value value) {
        int size = value.type().storeSize(function().module().pointerBits());
        Inst inst = access(Op.ATOMIC_RMW, value.type(), size, pointer, value);
        inst.setAtomicOp(atomicOp);
        return inst;
    }

    public Inst call(Function callee, Value... arguments) {
        Inst inst = emit(Op.CALL, callee.returnType(), arguments);
        inst.setCallee(callee);
        return inst;
    }

    public Inst call(Function callee, List<? extends Value> arguments) {
        return call(callee, arguments.toArray(new Value[0]));
    }

    /** Makes a phi with no inputs at the start of {@code at}. */
    public static Inst phi(Block at, Type type) {
        Inst inst = at.function().newInst(Op.PHI, type);
        at.insert(inst, at.first());
        return inst;
    }

    public Inst jump(Block target) {
        Inst inst = emit(Op.JUMP, Type.VOID);
        inst.addTarget(target);
        return inst;
    }

    public Inst branch(Value condition, Block then, Block otherwise) {
        Inst inst = emit(Op.BRANCH, Type.VOID, condition);
        inst.addTarget(then);
        inst.addTarget(otherwise);
        return inst;
    }

    /** Makes a switch; {@link Inst#add} gives it cases. */
    public Inst switchOn(Value selector, Block otherwise) {
        Inst inst = emit(Op.SWITCH, Type.VOID, selector);
        inst.addTarget(otherwise);
        return inst;
    }

    /** Returns a value, or none. */
    public Inst ret(Value... value) {
        return emit(Op.RET, Type.VOID, value);
    }

    /** Returns an undefined value, or none. */
    public Inst retAnything() {
        Type type = function().returnType();
        return type.isVoid() ? ret() : ret(Constant.undefined(type));
    }

    public Inst unreachable() {
        return emit(Op.UNREACHABLE, Type.VOID);
    }
}
