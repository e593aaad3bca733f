package dev.quern.ir.text;

import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Value;
import dev.quern.ir.syntax.LlvmType;
import dev.quern.ir.syntax.Operand;
import dev.quern.ir.syntax.Statement;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Reads a statement on vectors of integers past 64 bits, which LLVM's vectorizer makes of its loop
 * sums, as one statement for each lane.
 */
final class WideVectorReader {
    private static final String REDUCE = "llvm.vector.reduce.";
    private static final Set<String> LANE_BY_LANE =
            Set.of(
                    "add sub mul sdiv udiv srem urem shl lshr ashr and or xor icmp select trunc zext sext sitofp uitofp fptosi fptoui"
                            .split(" "));

    private final FunctionReader values;
    private final InstructionReader instructions;
    private final Statement s;
    private final Builder b;

    WideVectorReader(FunctionReader values, InstructionReader instructions, Statement s) {
        this.values = values;
        this.instructions = instructions;
        this.s = s;
        b = values.b;
    }

    static boolean isWideVector(LlvmType type) {
        return type instanceof LlvmType.Vector vector
                && !vector.isScalable()
                && WideIntegers.isWide(vector.scalar());
    }

    /** Whether a statement computes on the lanes of such vectors. Others only move their parts. */
    static boolean reads(Statement s) {
        boolean takes =
                !s.operands().isEmpty()
                        && isWideVector(
                                s.operand(s.opcode().equals("call") ? s.operands().size() - 1 : 0)
                                        .type());
        if (!takes && !isWideVector(s.type())) return false;
        String callee = s.callee();
        return LANE_BY_LANE.contains(s.opcode())
                || s.opcode().endsWith("element")
                || s.opcode().equals("shufflevector")
                || (callee != null && callee.startsWith(REDUCE));
    }

    List<Value> read() {
        if (s.opcode().equals("call")) return reduce();
        if (s.opcode().equals("extractelement")) return extract();
        if (!(s.type() instanceof LlvmType.Vector result)) throw values.illTyped(s);
        var operands = new ArrayList<List<Operand>>();
        for (Operand operand : s.operands()) operands.add(lanes(operand, result.lanes()));
        var parts = new ArrayList<Value>();
        for (int lane = 0; lane < result.lanes(); lane++) parts.addAll(compute(operands, lane));
        if (isWideVector(result)) return parts;
        Value vector = Constant.undefined(Part.whole(result, s.offset()));
        for (int lane = 0; lane < parts.size(); lane++)
            vector = b.insert(vector, parts.get(lane), lane);
        return List.of(vector);
    }

    /** A vector's lanes, or a scalar {@code count} times. */
    private List<Operand> lanes(Operand operand, int count) {
        if (!(operand.type() instanceof LlvmType.Vector vector))
            return Collections.nCopies(count, operand);
        List<Value> parts = values.parts(operand);
        int size = parts.size() / vector.lanes();
        var lanes = new ArrayList<Operand>();
        for (int i = 0; i < vector.lanes(); i++) {
            List<Value> lane =
                    isWideVector(vector)
                            ? parts.subList(i * size, (i + 1) * size)
                            : List.of(b.lane(parts.getFirst(), i));
            lanes.add(values.standingFor(lane, vector.scalar(), operand.offset()));
        }
        return lanes;
    }

    private List<Value> compute(List<List<Operand>> operands, int lane) {
        if (s.opcode().equals("shufflevector")) {
            var both = new ArrayList<>(operands.get(0));
            both.addAll(operands.get(1));
            long index =
                    values.value(operands.get(2).get(lane)) instanceof Constant.Scalar known
                            ? known.bits()
                            : 0;
            if (index < 0 || index >= both.size()) throw values.illTyped(s);
            return values.parts(both.get((int) index));
        }
        var picked = new ArrayList<Operand>();
        for (List<Operand> lanes : operands) {
            if (lanes.size() <= lane) throw values.illTyped(s);
            picked.add(lanes.get(lane));
        }
        if (s.opcode().equals("insertelement"))
            return ifIndexIs(lane, picked.get(1), picked.get(0));
        return apply(s.opcode(), picked);
    }

    private List<Value> apply(String opcode, List<Operand> operands) {
        LlvmType type = s.type().scalar();
        return instructions.read(
                new Statement(
                        null,
                        opcode,
                        s.words(),
                        type,
                        s.subject(),
                        operands,
                        List.of(),
                        0,
                        Map.of(),
                        s.offset()));
    }

    private List<Value> ifIndexIs(int lane, Operand then, Operand otherwise) {
        Value index = values.value(s.operands().getLast());
        if (index instanceof Constant.Scalar known)
            return values.parts(known.bits() == lane ? then : otherwise);
        Operand condition =
                values.standingFor(
                        List.of(b.compare(Comparison.EQ, index, lane)),
                        new LlvmType.Int(1),
                        s.offset());
        return apply("select", List.of(condition, then, otherwise));
    }

    private List<Value> extract() {
        List<Operand> lanes = lanes(s.operand(0), 1);
        Operand picked = lanes.getFirst();
        for (int i = 1; i < lanes.size(); i++)
            picked = values.standingFor(ifIndexIs(i, lanes.get(i), picked), s.type(), s.offset());
        return values.parts(picked);
    }

    private List<Value> reduce() {
        String callee = Objects.requireNonNull(s.callee());
        String opcode = callee.substring(REDUCE.length()).replaceFirst("\\..*", "");
        if (!List.of("add", "mul", "and", "or", "xor").contains(opcode))
            throw new Unsupported(s.offset(), "the intrinsic " + callee);
        List<Operand> lanes = lanes(s.operands().getLast(), 1);
        Operand total = lanes.getFirst();
        if (!total.type().equals(s.type())) throw values.illTyped(s);
        for (Operand lane : lanes.subList(1, lanes.size()))
            total = values.standingFor(apply(opcode, List.of(total, lane)), s.type(), s.offset());
        return values.parts(total);
    }
}
