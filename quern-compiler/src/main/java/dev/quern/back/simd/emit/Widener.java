package dev.quern.back.simd.emit;

import dev.quern.analysis.Affine;
import dev.quern.back.simd.isa.Processor;
import dev.quern.back.simd.plan.Shape;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.legalize.ExpandScales;

import java.util.ArrayList;
import java.util.List;

/** Emits pure operations for all lanes, in the cheapest form that their shapes allow. */
final class Widener {
    private final LaneBuilder lanes;
    private final Builder b;
    private final Division division;
    private final Processor processor;

    Widener(LaneBuilder lanes, Processor processor) {
        division = new Division(lanes, processor);
        this.lanes = lanes;
        this.processor = processor;
        b = lanes.b;
    }

    Wide emit(Inst inst, Shape shape, List<Wide> operands) {
        if (inst.op() == Op.EXTRACT)
            return conform(operands.getFirst().parts().get(laneOf(inst, 1)), shape);
        if (inst.op() == Op.INSERT) {
            var parts = new ArrayList<>(operands.getFirst().parts());
            parts.set(laneOf(inst, 2), operands.get(1));
            return Wide.of(parts);
        }
        var values = new Value[operands.size()];
        for (int i = 0; i < values.length; i++) {
            Wide operand = operands.get(i);
            boolean scalar =
                    shape.isLinear() || (operand.isUniform() && mayStayScalar(inst.op(), i));
            values[i] = scalar ? operand.first() : lanes.vector(operand);
        }
        if (!shape.isLinear()
                && Division.isOne(inst)
                && operands.getFirst() instanceof Wide.Linear dividend)
            return new Wide.Varying(division.ofLinear(inst.op(), dividend, values[1]));
        if (!shape.isLinear()) return new Wide.Varying(apply(inst, lanes.count, values));
        if (shape.kind() == Shape.Kind.EXACT)
            return new Wide.Linear(apply(inst, 1, values), shape.stride());
        // Lane 0's offset may overflow while the others, which are derived from it, do not.
        Value first = inst.op() == Op.SCALE ? b.op(Op.MUL, values) : apply(inst, 1, values);
        return new Wide.Wrapping(
                first,
                shape.stride(),
                () -> drift(inst, first, operands),
                () -> wraps(inst, operands));
    }

    private static boolean mayStayScalar(Op op, int operand) {
        return switch (op) {
            case SELECT -> operand == 0;
            case SDIV, UDIV, SREM, UREM -> operand == 1;
            default -> false;
        };
    }

    private Wide conform(Wide value, Shape shape) {
        return shape.isLinear() ? value : new Wide.Varying(lanes.vector(value));
    }

    private static int laneOf(Inst inst, int operand) {
        return (int) ((Constant.Scalar) inst.operand(operand)).bits();
    }

    /**
     * Each lane's true distance from lane 0. Adding a uniform value does not change it, so a loop
     * that steps a pointer need not update it.
     */
    private Value drift(Inst inst, Value first, List<Wide> operands) {
        Wide left = operands.getFirst();
        Wide right = operands.getLast();
        return switch (inst.op()) {
            case ZEXT, SEXT ->
                    b.sub(apply(inst, lanes.count, lanes.vector(left)), lanes.spread(first));
            case SCALE ->
                    b.sub(
                            b.op(Op.SCALE, lanes.vector(left), lanes.vector(right)),
                            lanes.spread(first));
            case ADD, PTRADD ->
                    right.isUniform()
                            ? lanes.drift(left)
                            : left.isUniform()
                                    ? lanes.drift(right)
                                    : b.add(lanes.drift(left), lanes.drift(right));
            case SUB ->
                    right.isUniform()
                            ? lanes.drift(left)
                            : b.sub(lanes.drift(left), lanes.drift(right));
            case MUL, SHL ->
                    right.isUniform()
                            ? lanes.mixed(inst.op(), lanes.drift(left), right.first())
                            : lanes.mixed(inst.op(), lanes.drift(right), left.first());
            case SELECT -> b.select(left.first(), lanes.drift(operands.get(1)), lanes.drift(right));
            default -> lanes.drift(left.isUniform() ? right : left);
        };
    }

    private Value wraps(Inst inst, List<Wide> operands) {
        if (operands.getFirst() instanceof Wide.Linear(Value first, long stride)
                && (inst.op() == Op.SEXT || inst.op() == Op.ZEXT))
            return lanes.wraps(first, stride, inst.op() == Op.SEXT);
        Value any = Constant.FALSE;
        if (inst.op() == Op.SCALE) {
            Value index = operands.getFirst().first();
            any = b.not(ExpandScales.isInReach(b, index, Affine.factorOf(inst)));
        }
        for (Wide operand : operands) {
            if (operand instanceof Wide.Wrapping) any = b.or(any, LaneBuilder.wraps(operand));
        }
        return any;
    }

    private Value apply(Inst inst, int width, Value... values) {
        Type type = Wide.laneType(inst.type()).withLanes(width);
        return switch (inst.op()) {
            case PTRADD -> b.add(values[0], values[1]);
            case ADDRSPACECAST, PTRTOINT, INTTOPTR, IMAGE_DATA, MAKE_SAMPLER, SAMPLER_BITS ->
                    b.resize(values[0], type, false);
            case SDIV, UDIV, SREM, UREM ->
                    width == 1
                            ? b.emitLike(inst, type, values)
                            : division.emit(inst.op(), values[0], values[1]);
            // LLVM would saturate in some vectors and wrap in others, and pack what is widened
            // next.
            case FPTOSI, FPTOUI ->
                    type.bits() < Integer.SIZE
                            ? b.cast(
                                    Op.TRUNC,
                                    b.cast(Op.FPTOSI, values[0], type.withElement(Type.I32)),
                                    type)
                            : b.emitLike(inst, type, values);
            case MUL -> product(inst, type, values);
            default -> b.emitLike(inst, type, values);
        };
    }

    /** Two shifts take the place of a product that would be made lane by lane. */
    private Value product(Inst inst, Type type, Value[] factors) {
        Constant.Scalar known = Constant.splatOf(factors[1]);
        if (known == null || !type.isVector() || processor.multiplies(type.bits()))
            return b.emitLike(inst, type, factors);
        long low = Long.lowestOneBit(known.bits());
        boolean adds = Long.bitCount(known.bits()) == 2;
        long high = adds ? known.bits() - low : known.bits() + low;
        if (Long.bitCount(high) != 1 || low == known.bits()) return b.emitLike(inst, type, factors);
        return b.op(
                adds ? Op.ADD : Op.SUB,
                Fences.opaque(b, b.op(Op.SHL, factors[0], Long.numberOfTrailingZeros(high))),
                b.op(Op.SHL, factors[0], Long.numberOfTrailingZeros(low)));
    }
}
