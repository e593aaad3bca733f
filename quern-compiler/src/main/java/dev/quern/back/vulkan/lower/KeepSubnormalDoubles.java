package dev.quern.back.vulkan.lower;

import dev.quern.builtin.table.Builtins;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.FunctionPass;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * Gives doubles the gradual underflow that OpenCL asks for, on a driver that flushes them. Each
 * operation that a subnormal number could affect becomes a call, which is still to be linked.
 */
public final class KeepSubnormalDoubles implements FunctionPass {
    private final Builtins builtins;
    private boolean callsLibrary;

    public KeepSubnormalDoubles(Builtins builtins) {
        this.builtins = builtins;
    }

    public boolean callsLibrary() {
        return callsLibrary;
    }

    @Override
    public boolean run(Function fn) {
        var updates =
                fn.instructions().stream()
                        .filter(KeepSubnormalDoubles::isAtomicArithmetic)
                        .toList();
        for (Inst update : updates) update.replaceWith(byExchanges(update));
        var polynomials = new HashMap<Value, Value>();
        var exposed = fn.instructions().stream().filter(i -> isExposed(i, polynomials)).toList();
        for (Inst inst : exposed) inst.replaceWith(byLanes(inst));
        callsLibrary |= !exposed.isEmpty();
        return !exposed.isEmpty() || !updates.isEmpty();
    }

    private static boolean isAtomicArithmetic(Inst inst) {
        return inst.is(Op.ATOMIC_RMW)
                && inst.type().equals(Type.F64)
                && inst.atomicOp().combiner() != null;
    }

    /** Brings an atomic update's arithmetic into the open. The first exchange guesses a zero. */
    private static Value byExchanges(Inst update) {
        Builder b = Builder.before(update);
        Block before = update.parent();
        Block after = before.splitAt(update);
        Block body = before.function().addBlock();
        b.moveToEnd(before);
        b.jump(body);
        b.moveToEnd(body);
        Inst expected = Builder.phi(body, Type.I64);
        Value old = b.cast(Op.BITCAST, expected, Type.F64);
        Op combiner = Objects.requireNonNull(update.atomicOp().combiner());
        Value desired = b.bitsOf(b.op(combiner, old, update.operand(1)));
        Value found =
                b.access(Op.CMPXCHG, Type.I64, Long.BYTES, update.operand(0), expected, desired);
        expected.add(Constant.zero(Type.I64), before);
        expected.add(found, body);
        b.branch(b.compare(Comparison.EQ, found, expected), after, body);
        return old;
    }

    private static boolean isExposed(Inst inst, Map<Value, Value> polynomials) {
        if (inst.operandCount() == 0 || !inst.operand(0).type().element().equals(Type.F64))
            return false;
        if (Arrays.stream(inst.operands()).allMatch(KeepSubnormalDoubles::isZeroOrModerate))
            return false;
        return switch (inst.op()) {
            case FADD, FSUB -> !hasLargeOperand(inst);
            case FCMP -> inst.operand(0) != inst.operand(1) && !hasLargeOperand(inst);
            case FMULADD -> !extendsPolynomial(inst, polynomials);
            case FMUL, FMIN, FMAX, FLOOR, CEIL, FDIV, SQRT -> true;
            default -> false;
        };
    }

    private static boolean hasLargeOperand(Inst inst) {
        return isLarge(inst.operand(0)) || isLarge(inst.operand(1));
    }

    /** Whether this is a constant beside which, in a sum or a comparison, no subnormal counts. */
    private static boolean isLarge(Value value) {
        Constant.Scalar known = Constant.splatOf(value);
        return known != null && Math.abs(known.real()) >= 0x1p-960;
    }

    /** Whether this is a constant in the range of float, far from both ends of double's. */
    private static boolean isModerate(Value value) {
        Constant.Scalar known = Constant.splatOf(value);
        return known != null && Math.abs(Math.getExponent(known.real())) <= Float.MAX_EXPONENT;
    }

    private static boolean isZeroOrModerate(Value value) {
        return isModerate(value)
                || (value instanceof Inst cast
                        && (cast.is(Op.FPEXT) || cast.is(Op.SITOFP) || cast.is(Op.UITOFP)));
    }

    /**
     * Whether a multiply-add is a step of a polynomial in one variable with moderate coefficients,
     * which it is then recorded as. A term can underflow there only beside a coefficient.
     */
    private static boolean extendsPolynomial(Inst step, Map<Value, Value> variables) {
        for (int i = 0; i < 2; i++) {
            Value factor = step.operand(i);
            Value variable = rootOfSquare(factor);
            if (isPolynomial(step.operand(1 - i), variable, variables)
                    && isPolynomial(step.operand(2), variable, variables)) {
                variables.put(step, variable);
                return true;
            }
        }
        return false;
    }

    private static Value rootOfSquare(Value value) {
        return value instanceof Inst product
                        && product.is(Op.FMUL)
                        && product.operand(0) == product.operand(1)
                ? product.operand(0)
                : value;
    }

    private static boolean isPolynomial(Value value, Value variable, Map<Value, Value> variables) {
        return isModerate(value) || variables.get(value) == variable;
    }

    private Value byLanes(Inst inst) {
        Builder b = Builder.before(inst);
        var lanes = new ArrayList<Value>();
        for (int lane = 0; lane < inst.type().lanes(); lane++) {
            Value[] operands = inst.operands();
            for (int i = 0; i < operands.length; i++) operands[i] = b.lane(operands[i], lane);
            lanes.add(gradual(b, inst, operands));
        }
        return b.vector(lanes);
    }

    private Value gradual(Builder b, Inst inst, Value[] x) {
        return switch (inst.op()) {
            case FADD -> sum(b, x[0], x[1]);
            case FSUB -> sum(b, x[0], b.op(Op.FNEG, x[1]));
            case FMUL -> product(b, x[0], x[1]);
            case FMULADD -> sum(b, product(b, x[0], x[1]), x[2]);
            case FDIV -> call(b, "divide", x);
            case SQRT -> call(b, "sqrt", x);
            case FCMP -> compare(b, inst.comparison(), x[0], x[1]);
            case FMIN -> extreme(b, Comparison.FOLT, x[0], x[1]);
            case FMAX -> extreme(b, Comparison.FOGT, x[0], x[1]);
            // The rank of a subnormal number is still between 0 and 1 in size.
            default -> b.op(inst.op(), call(b, "rank", x[0], x[0]));
        };
    }

    private Value sum(Builder b, Value x, Value y) {
        return isLarge(y) ? b.op(Op.FADD, x, y) : call(b, "add", x, y);
    }

    /** {@link SpecialValues} makes a product with zero from the other factor's bits. */
    private Value product(Builder b, Value x, Value y) {
        boolean hasZero = SpecialValues.hasZero(x) || SpecialValues.hasZero(y);
        return hasZero ? b.op(Op.FMUL, x, y) : call(b, "multiply", x, y);
    }

    private Value compare(Builder b, Comparison relation, Value x, Value y) {
        return b.compare(relation, call(b, "rank", x, y), call(b, "rank", y, x));
    }

    private Value extreme(Builder b, Comparison beyond, Value x, Value y) {
        Value takesY = b.or(compare(b, beyond, y, x), b.compare(Comparison.FUNO, x, x));
        return b.select(takesY, y, x);
    }

    private Value call(Builder b, String name, Value... operands) {
        return ChooseMath.call(b, builtins, "__gradual_" + name, operands);
    }
}
