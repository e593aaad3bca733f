package dev.quern.back.vulkan.lower;

import static org.lwjgl.util.spvc.Spv.SpvOpIsNan;

import dev.quern.back.vulkan.model.Glsl;
import dev.quern.back.vulkan.model.Intrinsic;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.options.VulkanFeature;
import dev.quern.options.VulkanOptions.FloatMode.Kind;
import dev.quern.transform.FunctionPass;
import dev.quern.transform.legalize.FloatExpansion;

import org.jspecify.annotations.Nullable;

import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Makes a good driver act like the poorest that Vulkan allows, to test for GPUs that are not at
 * hand. It runs on the instructions that are about to be written. Nothing is fused, estimates are
 * off by their whole tolerance, and what the declared modes do not protect is lost: subnormal
 * numbers are flushed, and identities are folded as if there were no -0, infinity or NaN.
 */
public final class DegradeFloats implements FunctionPass {
    private final Shader shader;

    public DegradeFloats(Shader shader) {
        this.shader = shader;
    }

    @Override
    public boolean run(Function fn) {
        if (!shader.has(VulkanFeature.DEGRADED_FLOATS)) return false;
        if (!shader.options().fusesFloats()) unfuse(fn);
        var flushed = new HashSet<Value>();
        for (Inst inst : fn.instructions()) {
            if (!computesFloats(inst)) continue;
            Builder b = Builder.before(inst);
            Value folded = folded(inst, b);
            if (folded != null) inst.replaceWith(folded);
            else degrade(inst, b, flushed);
        }
        return true;
    }

    private static void unfuse(Function fn) {
        for (Inst inst : fn.instructions()) {
            if (inst.is(Op.FMULADD) || inst.is(Op.FMA))
                inst.replaceWith(FloatExpansion.unfuse(Builder.before(inst), inst.operands()));
        }
    }

    private boolean computesFloats(Inst inst) {
        boolean computes =
                switch (inst.op().kind()) {
                    case ARITHMETIC, COMPARE, CAST -> inst.op() != Op.BITCAST;
                    default -> extended(inst) != null || isNanTest(inst);
                };
        return computes && (inst.type().isFloat() || inst.operand(0).type().isFloat());
    }

    private @Nullable Glsl extended(Inst inst) {
        if (inst.op() == Op.SQRT) return Glsl.SQRT;
        return shader.intrinsicOf(inst) instanceof Intrinsic.Extended call
                ? call.instruction()
                : null;
    }

    private boolean isNanTest(Inst inst) {
        return shader.intrinsicOf(inst) instanceof Intrinsic.Core core
                && core.opcode() == SpvOpIsNan;
    }

    /** What the instruction is among finite numbers with one zero, if that is simpler. */
    private @Nullable Value folded(Inst inst, Builder b) {
        Value x = inst.operand(0);
        if (shader.options().has(Kind.SIGNED_ZERO_INF_NAN_PRESERVE, x.type().bits())) return null;
        Constant nothing = Constant.zero(inst.type());
        if (isNanTest(inst)) return nothing;
        if (inst.operandCount() != 2) return null;
        Value y = inst.operand(1);
        return switch (inst.op()) {
            case FADD -> isZero(y) ? x : isZero(x) ? y : null;
            case FSUB -> x == y ? nothing : isZero(y) ? x : isZero(x) ? b.op(Op.FNEG, y) : null;
            case FMUL -> isZero(x) || isZero(y) ? nothing : null;
            case FDIV -> isZero(x) ? nothing : null;
            case FCMP -> {
                Constant.Scalar limit = Constant.splatOf(y);
                if (x == y) yield SpecialValues.outcome(inst, 0, 0);
                yield limit != null && Double.isInfinite(limit.real())
                        ? SpecialValues.outcome(inst, 0, limit.real())
                        : null;
            }
            default -> null;
        };
    }

    private static boolean isZero(Value value) {
        Constant.Scalar known = Constant.splatOf(value);
        return known != null && known.real() == 0;
    }

    private void degrade(Inst inst, Builder b, Set<Value> flushed) {
        Glsl extended = extended(inst);
        boolean isExact = extended == null || extended == Glsl.N_MIN || extended == Glsl.N_MAX;
        boolean obeysMode = isExact && inst.op() != Op.FDIV;
        for (int i = 0; i < inst.operandCount(); i++) {
            if (!flushed.contains(inst.operand(i)))
                inst.setOperand(i, flush(inst.operand(i), obeysMode, b));
        }
        List<Inst> users = List.copyOf(inst.users());
        b.moveBefore(Objects.requireNonNull(inst.next()));
        var poor = new PoorEstimates(shader, b);
        Value result = inst;
        if (extended != null && !isExact) result = poor.extended(extended, inst);
        else if (inst.op() == Op.FDIV) result = poor.quotient(inst.operand(0), inst.operand(1));
        Value normal = flush(result, obeysMode, b);
        if (normal != result) flushed.add(normal);
        for (Inst user : users) user.replaceOperand(inst, normal);
    }

    private Value flush(Value x, boolean obeysMode, Builder b) {
        Type type = x.type();
        if (!type.isFloat() || !shader.isNative(Type.integer(type.bits()))) return x;
        if (obeysMode && VulkanFloats.keepsSubnormals(shader, type)) return x;
        Constant.Scalar known = Constant.splatOf(x);
        boolean isNormal = known != null && (known.real() == 0 || Math.abs(known.real()) > 0x1p-14);
        return isNormal ? x : new FloatBits(b, x).flushed();
    }
}
