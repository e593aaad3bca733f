package dev.quern.ir.text;

import dev.quern.abi.AddressSpace;
import dev.quern.ir.AtomicOp;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.ir.syntax.LlvmType;
import dev.quern.ir.syntax.Operand;
import dev.quern.ir.syntax.Statement;

import java.util.ArrayList;
import java.util.List;

/** Turns the statements that address or access memory into instructions. */
final class MemoryReader {
    private final FunctionReader values;
    private final Builder b;

    MemoryReader(FunctionReader values) {
        this.values = values;
        b = values.b;
    }

    /** Every atomic of the IR is sequentially consistent, which is right for any ordering. */
    List<Value> read(Statement s) {
        int flags = InstructionReader.flags(s);
        return switch (s.opcode()) {
            case "getelementptr" -> List.of(address(s));
            case "alloca" -> List.of(alloca(s));
            case "load" ->
                    load(values.value(s.operand(0)), s.type(), alignment(s), flags, s.offset());
            case "store" -> {
                store(values.value(s.operand(1)), s.operand(0), alignment(s), flags);
                yield List.of();
            }
            case "atomicrmw" -> List.of(update(s, flags));
            case "cmpxchg" -> exchange(s);
            default -> {
                b.emit(Op.FENCE, Type.VOID);
                yield List.of();
            }
        };
    }

    /** As written, or else that of one lane of the data. */
    private static int alignment(Statement s) {
        LlvmType data = s.type().isVoid() ? s.operand(0).type() : s.type();
        return s.alignment() != 0 ? s.alignment() : data.scalar().alignment();
    }

    /** An integer operand, brought to the width of an index. */
    Value index(Operand operand, Type type, boolean signed) {
        Value index =
                WideIntegers.isWide(operand.type())
                        ? new WideIntegers(b, Long.SIZE).low(values.parts(operand), Type.I64)
                        : values.value(operand);
        if (!(index.type() instanceof Type.Int)) return index;
        if (!(index instanceof Constant.Scalar c)) return b.resize(index, type, signed);
        return Constant.of(type, signed ? c.signed() : c.bits());
    }

    /** An index too large to scale stays out of bounds. */
    private static long times(long index, long bytes) {
        long limit = Long.MAX_VALUE / Math.max(1, bytes);
        return Math.clamp(index, -limit, limit) * bytes;
    }

    /** Each index becomes an offset in bytes. Those of 0 are dropped, unless there is no other. */
    private Value address(Statement s) {
        Value pointer = values.value(s.operand(0));
        Type size = b.function().module().sizeType();
        if (!pointer.type().isPointer()) throw values.illTyped(s);
        List<GepIndex> steps = GepIndex.of(s);
        for (GepIndex step : steps) {
            Value offset =
                    step.index() == null ? Constant.of(size, 1) : index(step.index(), size, true);
            if (!offset.type().isInteger()) throw values.illTyped(s);
            if (offset instanceof Constant.Scalar known) {
                offset = Constant.of(size, times(known.signed(), step.bytes()));
                if (steps.size() > 1 && Constant.matches(offset, 0)) continue;
            } else if (step.bytes() != 1 || offset.type().bits() < Integer.SIZE) {
                Value wide = b.resize(offset, offset.type().withElement(size), true);
                Inst product = b.op(Op.MUL, wide, step.bytes());
                if (s.words().contains("inbounds")) product.setFlags(Flags.NO_SIGNED_WRAP);
                offset = product;
            }
            pointer = b.ptrAdd(pointer, offset);
        }
        if (!pointer.type().equals(Part.whole(s.type(), s.offset()))) throw values.illTyped(s);
        return pointer;
    }

    private Inst alloca(Statement s) {
        long size = s.subject().size();
        if (!s.operands().isEmpty()) {
            if (!(values.value(s.operand(0)) instanceof Constant.Scalar count)
                    || count.bits() >>> Integer.SIZE != 0
                    || size >>> 30 != 0) {
                throw new Unsupported(s.offset(), "an alloca whose size is not a small constant");
            }
            size *= count.bits();
        }
        Inst alloca = b.emit(Op.ALLOCA, Type.pointer(AddressSpace.PRIVATE));
        if (!alloca.type().equals(Part.whole(s.type(), s.offset())))
            throw new Unsupported(s.offset(), "an alloca of " + s.type());
        alloca.setSize(size);
        alloca.setAlignment(s.alignment() != 0 ? s.alignment() : s.subject().alignment());
        return alloca;
    }

    List<Value> load(Value pointer, LlvmType type, int alignment, int flags, int at) {
        var loaded = new ArrayList<Value>();
        for (Part part : parts(type, flags, at)) {
            Value address = b.ptrAdd(pointer, part.offset());
            Inst load = b.load(part.stored(), address, alignment(alignment, part));
            loaded.add(b.cast(Op.ZEXT, load.withFlags(flags), part.type()));
        }
        return loaded;
    }

    void store(Value pointer, Operand operand, int alignment, int flags) {
        List<Value> stored = values.parts(operand);
        int next = 0;
        for (Part part : parts(operand.type(), flags, operand.offset())) {
            Value value = b.cast(Op.TRUNC, stored.get(next++), part.stored());
            b.store(b.ptrAdd(pointer, part.offset()), value, alignment(alignment, part))
                    .setFlags(flags);
        }
    }

    private static List<Part> parts(LlvmType type, int flags, int at) {
        // The lanes of a vector lie bit by bit, with no padding.
        if (WideVectorReader.isWideVector(type)
                && !type.scalar().equals(new LlvmType.Int(8 * (int) type.scalar().size()))) {
            throw new Unsupported(at, "keeping " + type + " in memory");
        }
        if ((flags & Flags.ATOMIC) == 0 || Part.isWhole(type)) return Part.of(type, at);
        throw new Unsupported(at, "an atomic access of " + type);
    }

    private static int alignment(int whole, Part part) {
        return (int) Long.lowestOneBit(whole | part.offset());
    }

    private Inst update(Statement s, int flags) {
        for (AtomicOp atomicOp : AtomicOp.values()) {
            if (!atomicOp.keyword().equals(s.words().getLast())) continue;
            Inst inst = b.atomic(atomicOp, values.value(s.operand(0)), values.value(s.operand(1)));
            inst.setAlignment(alignment(s));
            return inst.withFlags(flags);
        }
        throw new Unsupported(s.offset(), "the atomic operation '" + s.words().getLast() + "'");
    }

    private List<Value> exchange(Statement s) {
        LlvmType type = s.operand(1).type();
        if (type instanceof LlvmType.Pointer)
            throw new Unsupported(s.offset(), "cmpxchg on pointers");
        Value[] operands = values.all(s.operands()).toArray(new Value[0]);
        Value expected = operands[1];
        int alignment = s.alignment() != 0 ? s.alignment() : type.scalar().alignment();
        Inst old = b.access(Op.CMPXCHG, expected.type(), alignment, operands);
        return List.of(old, b.compare(Comparison.EQ, old, expected));
    }
}
