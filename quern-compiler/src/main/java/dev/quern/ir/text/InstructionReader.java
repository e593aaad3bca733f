package dev.quern.ir.text;

import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.ir.syntax.LlvmType;
import dev.quern.ir.syntax.Name;
import dev.quern.ir.syntax.Operand;
import dev.quern.ir.syntax.Statement;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Turns one statement into instructions. The verifier checks most of the types afterwards. */
final class InstructionReader {
    private final FunctionReader values;
    private final IrReader reader;
    private final Builder b;
    private final MemoryReader memory;
    private final CallReader calls;
    private final Map<String, Op> keywords = new HashMap<>();

    InstructionReader(FunctionReader values) {
        this.values = values;
        reader = values.reader;
        b = values.b;
        memory = new MemoryReader(values);
        calls = new CallReader(values, memory);
        for (Op op : Op.values()) {
            if (!op.isIntrinsic()) keywords.put(op.text(), op);
        }
    }

    /** The parts of the result. */
    List<Value> read(Statement s) {
        if (WideVectorReader.reads(s)) return new WideVectorReader(values, this, s).read();
        return switch (s.opcode()) {
            case "call" -> calls.read(s);
            case "frem" -> calls.remainder(s);
            case "freeze" -> freeze(s.operand(0));
            case "extractvalue", "insertvalue" -> member(s);
            case "select" -> select(s);
            case "alloca", "load", "store", "atomicrmw", "cmpxchg", "fence", "getelementptr" ->
                    memory.read(s);
            case "br", "switch", "ret", "unreachable" -> {
                terminator(s);
                yield List.of();
            }
            default -> computation(s);
        };
    }

    /** The flags that the IR records. */
    static int flags(Statement s) {
        int flags = 0;
        for (String word : s.words()) {
            int math = Syntax.MATH_FLAGS.indexOf(word);
            flags |=
                    switch (word) {
                        case "fast" -> Flags.FAST;
                        case "nsw" -> s.opcode().equals("trunc") ? 0 : Flags.NO_SIGNED_WRAP;
                        case "volatile" -> Flags.VOLATILE;
                        case "atomic" -> Flags.ATOMIC;
                        default -> math < 0 ? 0 : 1 << math;
                    };
        }
        return flags;
    }

    /** The IR has no poison, so {@code freeze} only has to fix undefined constants. */
    private List<Value> freeze(Operand operand) {
        var parts = new ArrayList<>(values.parts(operand));
        parts.replaceAll(
                part -> part instanceof Constant.Undefined ? Constant.zero(part.type()) : part);
        return parts;
    }

    private List<Value> member(Statement s) {
        boolean inserts = s.opcode().equals("insertvalue");
        var parts = new ArrayList<>(values.parts(s.operand(0)));
        LlvmType type = s.operand(0).type();
        int start = 0;
        for (int i = inserts ? 2 : 1; i < s.operands().size(); i++) {
            List<LlvmType> members =
                    type instanceof LlvmType.Array(LlvmType element, long length)
                            ? Collections.nCopies((int) length, element)
                            : ((LlvmType.Struct) type).fields();
            int index = GepIndex.number(s.operand(i));
            for (LlvmType skipped : members.subList(0, index))
                start += Part.of(skipped, s.offset()).size();
            type = members.get(index);
        }
        List<Value> picked = parts.subList(start, start + Part.of(type, s.offset()).size());
        if (!inserts) return picked;
        Collections.copy(picked, values.parts(s.operand(1)));
        return parts;
    }

    private List<Value> select(Statement s) {
        Value condition = values.value(s.operand(0));
        List<Value> then = values.parts(s.operand(1));
        List<Value> otherwise = values.parts(s.operand(2));
        if (then.size() != otherwise.size()) throw values.illTyped(s);
        var parts = new ArrayList<Value>();
        for (int i = 0; i < then.size(); i++)
            parts.add(b.select(condition, then.get(i), otherwise.get(i)).withFlags(flags(s)));
        return parts;
    }

    private List<Value> computation(Statement s) {
        Op op = keywords.get(s.opcode());
        if (op == null) throw new Unsupported(s.offset(), "the instruction '" + s.opcode() + "'");
        Comparison relation = op.kind() == Op.Kind.COMPARE ? relation(s, op) : null;
        if (op == Op.FCMP && relation == null) {
            Type truth = Part.whole(s.type(), s.offset());
            return List.of(Constant.of(truth, s.words().contains("true") ? 1 : 0));
        }
        if (WideIntegers.isWide(s.type()) || WideIntegers.isWide(s.operand(0).type())) {
            return new WideReader(values, s).read(op, relation);
        }
        Type type = Part.whole(s.type(), s.offset());
        var operands = new Value[s.operands().size()];
        for (int i = 0; i < operands.length; i++) {
            boolean isLane = (op == Op.EXTRACT || op == Op.INSERT) && i == operands.length - 1;
            Operand operand = s.operand(i);
            operands[i] = isLane ? memory.index(operand, Type.I32, false) : values.value(operand);
        }
        if (op == Op.BITCAST && (type.bits() == 0 || operands[0].type().bits() == 0)) {
            return List.of(castHandle(s, operands[0], type));
        }
        Inst inst = b.emit(op, type, operands);
        if (relation != null) inst.setComparison(relation);
        return List.of(inst.withFlags(flags(s)));
    }

    /** Null stands for {@code fcmp true} and {@code fcmp false}. */
    private @Nullable Comparison relation(Statement s, Op op) {
        String word = s.words().getLast();
        for (Comparison relation : Comparison.values()) {
            if (relation.isFloat() == (op == Op.FCMP) && relation.keyword().equals(word))
                return relation;
        }
        if (op == Op.FCMP && (word.equals("true") || word.equals("false"))) return null;
        throw reader.error(s.offset(), "'" + word + "' is not a relation");
    }

    private Value castHandle(Statement s, Value value, Type type) {
        Type from = value.type();
        if (from.equals(type)) return value;
        if (from instanceof Type.Image || from.equals(Type.Handle.SAMPLER))
            return values.bitsOf(value, type, s.offset());
        // This is how clang writes CLK_NULL_RESERVE_ID.
        if (value instanceof Constant && type instanceof Type.Handle) return Constant.zero(type);
        throw values.illTyped(s);
    }

    private void terminator(Statement s) {
        var targets = new ArrayList<Block>();
        for (Name label : s.labels()) targets.add(values.block(label));
        switch (s.opcode()) {
            case "br" -> {
                if (targets.size() == 1) b.jump(targets.getFirst());
                else b.branch(values.value(s.operand(0)), targets.get(0), targets.get(1));
            }
            case "switch" -> {
                boolean isWide = WideIntegers.isWide(s.operand(0).type());
                List<Value> keys =
                        isWide
                                ? new WideReader(values, s).switchOperands()
                                : values.all(s.operands());
                Inst inst = b.switchOn(keys.getFirst(), targets.getFirst());
                for (int i = 1; i < targets.size(); i++) inst.add(keys.get(i), targets.get(i));
            }
            case "ret" -> ret(s);
            default -> b.unreachable();
        }
    }

    private void ret(Statement s) {
        LlvmType result = values.resultType();
        if (!Part.isWhole(result)) {
            if (s.operands().isEmpty() || !s.operand(0).type().equals(result))
                throw values.illTyped(s);
            memory.store(b.function().param(0), s.operand(0), result.alignment(), 0);
            b.ret();
        } else if (s.operands().isEmpty()) {
            b.ret();
        } else {
            b.ret(values.value(s.operand(0)));
        }
    }
}
