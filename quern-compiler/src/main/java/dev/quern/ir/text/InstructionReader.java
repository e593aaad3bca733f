package dev.quern.ir.text;

import dev.quern.ir.AtomicOp;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.ir.text.Lexer.Kind;

import org.jspecify.annotations.Nullable;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Reads one instruction at a time. The verifier checks the types afterwards. */
final class InstructionReader {
    /** Promises that the IR does not record. */
    private static final Set<String> DROPPED_FLAGS =
            Set.of("nuw", "nusw", "exact", "disjoint", "nneg", "samesign", "inbounds");

    private static final Set<String> ORDERINGS =
            Set.of("unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst");

    private final Lexer in;
    private final TypeReader types;
    private final FunctionReader values;
    private final CallReader calls;
    private final Builder b;
    private final Map<String, Op> keywords = new HashMap<>();

    InstructionReader(IrReader reader, FunctionReader values, Block entry) {
        in = reader.in;
        types = reader.types;
        this.values = values;
        b = new Builder(entry);
        calls = new CallReader(reader, values, b);
        for (Op op : Op.values()) {
            if (!op.isIntrinsic()) keywords.put(op.text(), op);
        }
    }

    void moveTo(Block block) {
        b.moveToEnd(block);
    }

    /** Reads from the keyword up to the metadata. Null is for a hint that leaves no instruction. */
    @Nullable Value read() {
        if (in.at("tail") || in.at("notail")) in.next();
        int at = in.offset();
        String keyword = in.take(Kind.WORD, "an instruction");
        // Nothing in the IR is poison.
        if (keyword.equals("freeze")) return values.typedValue();
        Op op = keywords.get(keyword);
        if (op == null) throw in.error(at, "'" + keyword + "' is not a supported instruction");
        int flags = flags();
        Inst inst = op == Op.CALL ? calls.read() : operation(op);
        if (inst != null) inst.setFlags(inst.flags() | flags);
        return inst;
    }

    private int flags() {
        int flags = 0;
        for (; in.kind() == Kind.WORD && !in.startsLine(); in.next()) {
            String word = in.value();
            int math = Syntax.MATH_FLAGS.indexOf(word);
            if (math >= 0) flags |= 1 << math;
            else if (word.equals("fast")) flags |= Flags.FAST;
            else if (word.equals("nsw")) flags |= Flags.NO_SIGNED_WRAP;
            else if (word.equals("volatile")) flags |= Flags.VOLATILE;
            else if (word.equals("atomic")) flags |= Flags.ATOMIC;
            else if (!DROPPED_FLAGS.contains(word)) break;
        }
        return flags;
    }

    private Inst operation(Op op) {
        return switch (op) {
            case FNEG -> b.op(op, values.typedValue());
            case ICMP, FCMP -> comparison(op);
            case SELECT -> b.select(values.typedValue(), nextValue(), nextValue());
            case PTRADD -> offset();
            case EXTRACT -> b.extract(values.typedValue(), lane());
            case INSERT -> b.op(op, values.typedValue(), nextValue(), lane());
            case SHUFFLE -> shuffle();
            case PHI -> phi();
            case ALLOCA -> alloca();
            case LOAD -> access(op, types.type(), nextValue());
            case STORE -> {
                Value stored = values.typedValue();
                yield access(op, Type.VOID, nextValue(), stored);
            }
            case ATOMIC_RMW -> atomic();
            case FENCE -> {
                skipOrdering();
                yield b.emit(op, Type.VOID);
            }
            case JUMP, BRANCH ->
                    in.at("label")
                            ? b.jump(label())
                            : b.branch(values.typedValue(), nextLabel(), nextLabel());
            case SWITCH -> switchOn();
            case RET -> in.accept("void") ? b.ret() : b.ret(values.typedValue());
            case UNREACHABLE -> b.unreachable();
            default -> op.kind() == Op.Kind.CAST ? cast(op) : binary(op);
        };
    }

    private Value nextValue() {
        in.expect(",");
        return values.typedValue();
    }

    private Value second(Value first) {
        in.expect(",");
        return values.value(first.type());
    }

    private Inst binary(Op op) {
        Value first = values.typedValue();
        return b.op(op, first, second(first));
    }

    private Inst cast(Op op) {
        Value value = values.typedValue();
        in.expect("to");
        return b.emit(op, types.type(), value);
    }

    private Inst comparison(Op op) {
        for (Comparison relation : Comparison.values()) {
            if (relation.isFloat() != (op == Op.FCMP) || !in.accept(relation.keyword())) continue;
            Value first = values.typedValue();
            return b.compare(relation, first, second(first));
        }
        throw in.expected("a relation");
    }

    private Value lane() {
        return resize(nextValue(), Type.I32, false);
    }

    private Value resize(Value index, Type type, boolean signed) {
        if (!(index.type() instanceof Type.Int)) return index;
        if (!(index instanceof Constant.Scalar c)) return b.resize(index, type, signed);
        return Constant.of(type, signed ? c.signed() : c.bits());
    }

    private Inst shuffle() {
        Value first = values.typedValue();
        Value second = nextValue();
        Value mask = nextValue();
        return b.emit(
                Op.SHUFFLE, mask.type().withElement(first.type().element()), first, second, mask);
    }

    /** Each index of a {@code getelementptr} becomes an offset in bytes. */
    private Inst offset() {
        Shape shape = types.shape();
        Inst pointer = b.ptrAdd(nextValue(), scaled(nextValue(), shape.size()));
        while (in.acceptSeparator()) {
            int at = in.offset();
            Value index = values.typedValue();
            if (shape instanceof Shape.Array array) {
                shape = array.element();
                pointer = b.ptrAdd(pointer, scaled(index, shape.size()));
            } else if (shape instanceof Shape.Struct struct
                    && index instanceof Constant.Scalar field
                    && Long.compareUnsigned(field.bits(), struct.fields().size()) < 0) {
                shape = struct.fields().get((int) field.bits());
                pointer =
                        b.ptrAdd(
                                pointer,
                                scaled(Constant.i32(1), struct.offsets().get((int) field.bits())));
            } else {
                throw in.error(at, "this index picks no element or field");
            }
        }
        return pointer;
    }

    private Value scaled(Value index, long size) {
        Value wide = resize(index, b.function().module().sizeType(), true);
        if (wide instanceof Constant.Scalar c) return Constant.of(c.type(), c.bits() * size);
        return size == 1 ? wide : b.op(Op.MUL, wide, size);
    }

    private Inst phi() {
        Inst phi = b.emit(Op.PHI, types.type());
        if (!in.at("[")) return phi;
        var inputs = new HashMap<Block, Value>();
        do {
            int at = in.offset();
            in.expect("[");
            Value value = values.value(phi.type());
            in.expect(",");
            Block source = values.block();
            in.expect("]");
            Value earlier = inputs.putIfAbsent(source, value);
            if (earlier == null) phi.add(value, source);
            else if (!earlier.equals(value))
                throw in.error(at, "this block has another input already");
        } while (in.acceptSeparator());
        return phi;
    }

    private Inst alloca() {
        Shape shape = types.shape();
        Inst alloca = b.alloca(shape.size(), alignment(shape.alignment()));
        alloca.detach();
        b.block().insert(alloca, null);
        return alloca;
    }

    private int alignment(int otherwise) {
        if (!in.acceptSeparator()) return otherwise;
        in.expect("align");
        return Attributes.alignment(in);
    }

    /** Every atomic of the IR is sequentially consistent, which is right for any ordering. */
    private void skipOrdering() {
        if (in.accept("syncscope")) in.skipBrackets("(", ")");
        if (in.kind() == Kind.WORD && ORDERINGS.contains(in.value())) in.next();
    }

    private Inst access(Op op, Type type, Value... operands) {
        skipOrdering();
        Type data = op == Op.STORE ? operands[1].type() : type;
        int natural =
                Integer.highestOneBit(
                        data.element().storeSize(b.function().module().pointerBits()));
        return b.access(op, type, alignment(natural), operands);
    }

    private Inst atomic() {
        for (AtomicOp atomicOp : AtomicOp.values()) {
            if (!in.accept(atomicOp.keyword())) continue;
            Value pointer = values.typedValue();
            Value operand = nextValue();
            Inst inst = access(Op.ATOMIC_RMW, operand.type(), pointer, operand);
            inst.setAtomicOp(atomicOp);
            return inst;
        }
        throw in.expected("a supported atomic operation");
    }

    private Block label() {
        in.expect("label");
        return values.block();
    }

    private Block nextLabel() {
        in.expect(",");
        return label();
    }

    private Inst switchOn() {
        Inst inst = b.switchOn(values.typedValue(), nextLabel());
        in.expect("[");
        while (!in.accept("]")) inst.add(values.typedValue(), nextLabel());
        return inst;
    }
}
