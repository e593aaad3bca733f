package dev.quern.ir.syntax;

import dev.quern.ir.syntax.Lexer.Kind;
import dev.quern.source.BuildException;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Parses one instruction or constant expression, and works out the type of its result. */
final class StatementParser {
    private static final Set<String> FLAGS =
            words(
                    "nsw nuw nusw exact disjoint nneg samesign inbounds volatile atomic weak inalloca swifterror"
                            + " fast nnan ninf nsz arcp contract afn reassoc");
    private static final Set<String> BINARY =
            words(
                    "add sub mul sdiv udiv srem urem shl lshr ashr and or xor fadd fsub fmul fdiv frem");
    private static final Set<String> CASTS =
            words(
                    "trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp ptrtoint inttoptr bitcast addrspacecast");
    private static final Set<String> ORDERINGS =
            words("unordered monotonic acquire release acq_rel seq_cst");

    private final Lexer in;
    private final TypeParser types;
    private final OperandParser values;
    private final List<String> words = new ArrayList<>(0);
    private final List<Operand> operands = new ArrayList<>(2);
    private final List<Name> labels = new ArrayList<>(0);
    private LlvmType subject = LlvmType.Special.VOID;
    private int alignment;

    StatementParser(Lexer in, TypeParser types, OperandParser values) {
        this.in = in;
        this.types = types;
        this.values = values;
    }

    static Set<String> words(String text) {
        return Set.of(text.split(" "));
    }

    static boolean isExpression(String word) {
        return word.equals("getelementptr") || BINARY.contains(word) || CASTS.contains(word);
    }

    static Name name(Lexer in) {
        var name = new Name(in.value(), in.isNumbered(), in.offset());
        in.next();
        return name;
    }

    Statement instruction() {
        int start = in.offset();
        Name name = in.kind() == Kind.LOCAL ? name(in) : null;
        if (name != null) in.expect("=");
        if (in.at("tail") || in.at("notail") || in.at("musttail")) in.next();
        int at = in.offset();
        String opcode = in.take(Kind.WORD, "an instruction");
        flags();
        LlvmType type = operation(opcode, at);
        if (name != null && type.isVoid()) throw in.error(start, "this gives no value to name");
        Map<String, Metadata> attachments = MetadataParser.attachments(in);
        return new Statement(
                name,
                opcode,
                words,
                type,
                subject,
                operands,
                labels,
                alignment,
                attachments,
                start);
    }

    Statement expression(LlvmType wanted) {
        int at = in.offset();
        String opcode = in.take(Kind.WORD, "a constant");
        flags();
        if (in.accept("inrange")) in.skipBrackets("(", ")");
        in.expect("(");
        LlvmType type = BINARY.contains(opcode) ? list(2) : operation(opcode, at);
        in.expect(")");
        if (!type.equals(wanted)) throw in.error(at, "this has type " + type + ", not " + wanted);
        for (Operand operand : operands) {
            if (operand.term() instanceof Operand.Variable)
                throw in.error(operand.offset(), "expected a constant");
        }
        return new Statement(null, opcode, words, type, subject, operands, labels, 0, Map.of(), at);
    }

    private void flags() {
        while (in.kind() == Kind.WORD && !in.startsLine() && FLAGS.contains(in.value()))
            word("a flag");
    }

    private void word(String what) {
        words.add(in.take(Kind.WORD, what));
    }

    private LlvmType operation(String opcode, int at) {
        if (BINARY.contains(opcode)) return pair();
        if (CASTS.contains(opcode)) {
            operand();
            in.expect("to");
            return types.type();
        }
        return switch (opcode) {
            case "fneg", "freeze" -> operand();
            case "icmp", "fcmp" -> {
                word("a relation");
                yield withScalar(pair(), TypeParser.I1);
            }
            case "select" -> {
                list(3);
                yield operands.get(1).type();
            }
            case "extractelement" -> list(2).scalar();
            case "insertelement" -> list(3);
            case "shufflevector" -> {
                LlvmType element = list(3).scalar();
                yield withScalar(operands.get(2).type(), element);
            }
            case "extractvalue" -> member(operand());
            case "insertvalue" -> insertValue();
            case "getelementptr" -> address();
            case "phi" -> phi();
            case "call", "invoke", "callbr" -> call(opcode);
            case "alloca", "load", "store", "atomicrmw", "cmpxchg", "fence", "va_arg" ->
                    memory(opcode);
            case "landingpad", "catchpad", "cleanuppad", "catchswitch" -> pad(opcode);
            default -> {
                terminator(opcode, at);
                yield LlvmType.Special.VOID;
            }
        };
    }

    private static LlvmType withScalar(LlvmType shape, LlvmType scalar) {
        return shape instanceof LlvmType.Vector vector
                ? new LlvmType.Vector(scalar, vector.lanes(), vector.isScalable())
                : scalar;
    }

    private LlvmType operand() {
        operands.add(values.typed());
        return operands.getLast().type();
    }

    private LlvmType nextOperand() {
        in.expect(",");
        return operand();
    }

    /** Parses operands that each have their type written, and gives the type of the first. */
    private LlvmType list(int count) {
        LlvmType first = operand();
        for (int i = 1; i < count; i++) nextOperand();
        return first;
    }

    /** Parses two operands that share one written type. */
    private LlvmType pair() {
        LlvmType type = operand();
        in.expect(",");
        operands.add(values.of(type));
        return type;
    }

    /** Parses bare indices, which become {@code i32} operands, and gives the member they pick. */
    private LlvmType member(LlvmType aggregate) {
        LlvmType type = aggregate;
        in.expect(",");
        do {
            operands.add(values.constant(TypeParser.I32));
            long count = type instanceof LlvmType.Array array ? array.length() : Integer.MAX_VALUE;
            if (type instanceof LlvmType.Vector || index(operands.getLast()) >= count)
                throw picksNothing();
            type = step(type);
        } while (in.acceptSeparator());
        return type;
    }

    private LlvmType insertValue() {
        LlvmType aggregate = list(2);
        Operand inserted = operands.get(1);
        LlvmType member = member(aggregate);
        if (member.equals(inserted.type())) return aggregate;
        throw in.error(inserted.offset(), "this has type " + inserted.type() + ", not " + member);
    }

    private static long index(Operand operand) {
        if (operand.term() == Operand.Fill.ZERO) return 0;
        return operand.type() instanceof LlvmType.Int
                        && operand.term() instanceof Operand.Bits(BigInteger value)
                        && value.signum() >= 0
                        && value.bitLength() < 32
                ? value.longValue()
                : Long.MAX_VALUE;
    }

    /** The member of a type that the last operand picks. */
    private LlvmType step(LlvmType type) {
        if (type instanceof LlvmType.Array array) return array.element();
        if (type instanceof LlvmType.Vector vector) return vector.scalar();
        long index = index(operands.getLast());
        if (type instanceof LlvmType.Struct struct && index < struct.fields().size()) {
            return struct.fields().get((int) index);
        }
        throw picksNothing();
    }

    private BuildException picksNothing() {
        return in.error(operands.getLast().offset(), "this index picks no element or field");
    }

    private LlvmType address() {
        subject = types.type();
        LlvmType result = nextOperand();
        LlvmType reached = subject;
        while (in.acceptSeparator()) {
            LlvmType index = operand();
            if (index instanceof LlvmType.Vector) result = withScalar(index, result.scalar());
            if (operands.size() > 2) reached = step(reached);
        }
        return result;
    }

    private LlvmType phi() {
        LlvmType type = types.type();
        if (!in.at("[")) return type;
        do {
            in.expect("[");
            operands.add(values.of(type));
            in.expect(",");
            block();
            in.expect("]");
        } while (in.acceptSeparator());
        return type;
    }

    private LlvmType call(String opcode) {
        Attributes.parse(in, types);
        LlvmType result = types.type();
        operands.add(values.of(types.pointer(0)));
        alignment = Integer.MAX_VALUE;
        in.expect("(");
        while (!in.accept(")")) {
            if (operands.size() > 1) in.expect(",");
            if (in.accept("...")) continue;
            LlvmType type = types.type();
            int promised = Attributes.parse(in, types).alignment;
            if (type instanceof LlvmType.Pointer) alignment = Math.min(alignment, promised);
            operands.add(values.of(type));
        }
        if (alignment == Integer.MAX_VALUE) alignment = 0;
        Attributes.parse(in, types);
        if (in.at("[")) in.skipBrackets("[", "]");
        if (opcode.equals("call")) return result;
        in.expect("to");
        label();
        if (opcode.equals("invoke")) unwind();
        else labelList();
        return result;
    }

    private LlvmType memory(String opcode) {
        LlvmType result = LlvmType.Special.VOID;
        switch (opcode) {
            case "alloca" -> {
                subject = types.type();
                result = types.pointer(0);
            }
            case "load" -> {
                result = types.type();
                nextOperand();
            }
            case "store" -> list(2);
            case "atomicrmw" -> {
                word("an atomic operation");
                operand();
                result = nextOperand();
            }
            case "cmpxchg" -> {
                list(3);
                LlvmType old = operands.get(1).type();
                result = new LlvmType.Struct("", List.of(old, TypeParser.I1), false);
            }
            case "va_arg" -> {
                operand();
                in.expect(",");
                result = types.type();
            }
            default -> {}
        }
        if (in.accept("syncscope")) in.skipBrackets("(", ")");
        while (in.kind() == Kind.WORD && !in.startsLine() && ORDERINGS.contains(in.value()))
            in.next();
        while (in.acceptSeparator()) {
            if (in.accept("align")) alignment = Attributes.alignment(in);
            else if (!opcode.equals("alloca")) throw in.expected("'align'");
            else if (in.at("addrspace")) result = types.pointer(types.addressSpace());
            else operand();
        }
        return result;
    }

    private LlvmType pad(String opcode) {
        if (opcode.equals("landingpad")) {
            LlvmType type = types.type();
            if (!in.touches(':')) in.accept("cleanup");
            while (!in.touches(':') && (in.accept("catch") || in.accept("filter"))) operand();
            return type;
        }
        in.expect("within");
        operands.add(values.of(LlvmType.Special.TOKEN));
        if (opcode.equals("catchswitch")) {
            labelList();
            unwind();
        } else {
            in.skipBrackets("[", "]");
        }
        return LlvmType.Special.TOKEN;
    }

    private void terminator(String opcode, int at) {
        switch (opcode) {
            case "unreachable" -> {}
            case "resume" -> operand();
            case "ret" -> {
                LlvmType type = types.type();
                if (!type.isVoid()) operands.add(values.of(type));
            }
            case "br" -> {
                if (in.at("label")) {
                    label();
                } else {
                    operandAndLabel();
                    in.expect(",");
                    label();
                }
            }
            case "switch" -> {
                operandAndLabel();
                in.expect("[");
                while (!in.accept("]")) operandAndLabel();
            }
            case "indirectbr" -> {
                operand();
                in.expect(",");
                labelList();
            }
            case "catchret", "cleanupret" -> {
                in.expect("from");
                operands.add(values.of(LlvmType.Special.TOKEN));
                if (in.accept("to")) label();
                else unwind();
            }
            default -> throw in.error(at, "'" + opcode + "' is not an instruction");
        }
    }

    private void operandAndLabel() {
        operand();
        in.expect(",");
        label();
    }

    private void unwind() {
        in.expect("unwind");
        if (in.accept("to")) in.expect("caller");
        else label();
    }

    private void labelList() {
        in.expect("[");
        for (boolean first = true; !in.accept("]"); first = false) {
            if (!first) in.expect(",");
            label();
        }
    }

    private void label() {
        in.expect("label");
        block();
    }

    private void block() {
        if (in.kind() != Kind.LOCAL) throw in.expected("a block");
        labels.add(name(in));
    }
}
