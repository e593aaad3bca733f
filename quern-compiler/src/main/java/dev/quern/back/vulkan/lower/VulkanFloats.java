package dev.quern.back.vulkan.lower;

import dev.quern.back.vulkan.model.Glsl;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Inst;
import dev.quern.ir.OddRounding;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.options.VulkanFeature;
import dev.quern.options.VulkanOptions.FloatMode.Kind;
import dev.quern.transform.legalize.FloatExpansion;

import java.util.ArrayList;
import java.util.Arrays;

/** Float operations in terms of simpler ones, where Vulkan lacks them or promises too little. */
final class VulkanFloats {
    private final Shader shader;
    private final Builder b;

    VulkanFloats(Shader shader, Builder b) {
        this.shader = shader;
        this.b = b;
    }

    /** Whether sums, products, comparisons and conversions keep subnormal numbers of a type. */
    static boolean keepsSubnormals(Shader shader, Type type) {
        return shader.options().has(Kind.DENORM_PRESERVE, type.bits())
                || shader.has(VulkanFeature.KEEPS_SUBNORMALS)
                || (type.bits() == 16 && shader.has(VulkanFeature.KEEPS_HALF_SUBNORMALS));
    }

    /** An equivalent of the instruction, or itself if Vulkan has it. */
    Value expand(Inst inst) {
        Value x = inst.operand(0);
        if (inst.op().kind() == Op.Kind.CAST) return convert(inst, x, inst.type());
        if (inst.op() == Op.COPYSIGN) return new FloatBits(b, x).withSignOf(inst.operand(1));
        // A driver's half division and root may be as loose as its float ones, in ulps.
        boolean isLoose = x.type().bits() == 16 && (inst.op() == Op.FDIV || inst.op() == Op.SQRT);
        if (isLoose || !shader.isNative(x.type())) return widen(inst);
        return switch (inst.op()) {
            case FADD, FSUB, FMUL, FMA, FMULADD, FDIV ->
                    new SpecialValues(shader, b).arithmetic(inst);
            case FMIN, FMAX -> mayExposeSubnormal(inst) ? flushedExtreme(inst) : inst;
            case FABS, FNEG -> mayLoseSubnormal(inst) ? changeSign(inst) : inst;
            case FCMP -> new SpecialValues(shader, b).compare(inst);
            case FLOOR, CEIL, FTRUNC, RINT -> round(inst);
            default -> inst;
        };
    }

    /**
     * Whether the driver may pick the wrong one of two tiny numbers, and the kernel see it.
     * Arithmetic would flush it, and no such choice arises beside a normal number.
     */
    private boolean mayExposeSubnormal(Inst extreme) {
        if (!shader.has(VulkanFeature.FLUSH_EXTREMES) || extreme.has(Flags.APPROXIMATE))
            return false;
        Constant.Scalar limit = Constant.splatOf(extreme.operand(1));
        if (limit != null && Math.abs(limit.real()) >= 0x1p-14) return false;
        return escapesArithmetic(extreme);
    }

    private boolean mayLoseSubnormal(Inst inst) {
        return inst.type().bits() == 64
                && shader.has(VulkanFeature.FLUSHES_DOUBLES)
                && escapesArithmetic(inst);
    }

    private Value changeSign(Inst inst) {
        var bits = new FloatBits(b, inst.operand(0));
        Value always = Constant.of(inst.type().withElement(Type.I1), 1);
        return bits.negatedIf(inst.is(Op.FABS) ? bits.isNegative() : always);
    }

    private static boolean escapesArithmetic(Inst inst) {
        for (Inst user : inst.users()) {
            switch (user.op()) {
                case FADD, FSUB, FMUL, FMULADD, FDIV, FCMP, FPTOSI, FPTOUI -> {}
                default -> {
                    return true;
                }
            }
        }
        return false;
    }

    /** Doubling and halving flushes, in a way that the driver does not fold. */
    private Value flushedExtreme(Inst inst) {
        Glsl instruction = inst.op() == Op.FMIN ? Glsl.N_MIN : Glsl.N_MAX;
        Value picked = shader.call(b, instruction, inst.operands());
        Type type = inst.type();
        Value again = b.op(Op.FMUL, b.op(Op.FADD, picked, picked), Constant.real(type, 0.5));
        Value isSmall = b.compare(Comparison.FOLT, b.op(Op.FABS, picked), Constant.real(type, 1));
        return b.select(isSmall, again, picked);
    }

    /**
     * Builds {@code floor}, {@code ceil}, {@code trunc} and {@code rint}. No mode makes Vulkan's
     * own instructions keep -0, infinities, NaNs or subnormal operands.
     */
    private Value round(Inst inst) {
        Value x = inst.operand(0);
        Op op = inst.op();
        Type type = x.type();
        boolean isDouble = type.bits() == 64;
        Value whole = isDouble ? nearbyWhole(op, x) : shader.call(b, instruction(op), x);
        if ((op == Op.FLOOR || op == Op.CEIL) && (isDouble || keepsSubnormals(shader, type))) {
            Value passes = b.compare(op == Op.FLOOR ? Comparison.FOGT : Comparison.FOLT, whole, x);
            Value back = b.op(Op.FADD, whole, Constant.real(type, op == Op.FLOOR ? -1 : 1));
            whole = b.select(passes, back, whole);
        }
        if (!isDouble && (inst.has(Flags.FINITE | Flags.NO_SIGNED_ZEROS) || becomesInteger(inst)))
            return whole;
        Value hasFraction =
                b.compare(Comparison.FOLT, b.op(Op.FABS, x), leastWithoutFraction(type));
        return b.select(hasFraction, b.op(Op.COPYSIGN, whole, x), x);
    }

    private static Glsl instruction(Op rounding) {
        return switch (rounding) {
            case FLOOR -> Glsl.FLOOR;
            case CEIL -> Glsl.CEIL;
            case FTRUNC -> Glsl.TRUNC;
            default -> Glsl.ROUND_EVEN;
        };
    }

    private static Constant leastWithoutFraction(Type type) {
        return Constant.real(
                type, type.bits() == 64 ? 0x1p52 : type.bits() == 32 ? 0x1p23 : 0x1p10);
    }

    private static boolean becomesInteger(Inst inst) {
        for (Inst user : inst.users()) {
            if (user.op() != Op.FPTOSI && user.op() != Op.FPTOUI) return false;
        }
        return true;
    }

    /**
     * A double rounded by addition: toward zero for {@code FTRUNC}, and else to the nearest. Vulkan
     * promises its own rounding only a float's precision, and lavapipe's misses ties.
     */
    private Value nearbyWhole(Op op, Value x) {
        Value size = b.op(Op.FABS, x);
        Constant shift = leastWithoutFraction(x.type());
        Value whole = b.op(Op.FSUB, b.op(Op.FADD, size, shift), shift);
        if (op == Op.RINT) return whole;
        if (op != Op.FTRUNC) return b.op(Op.COPYSIGN, whole, x);
        Value less = b.op(Op.FSUB, whole, Constant.real(x.type(), 1));
        return b.select(b.compare(Comparison.FOGT, whole, size), less, whole);
    }

    private Value widen(Inst inst) {
        Type wide = inst.type().withElement(Type.F32);
        Value[] operands = inst.operands();
        Arrays.setAll(operands, i -> extended(inst.operand(i), wide));
        if (inst.op() == Op.FCMP) return b.emitLike(inst, inst.type(), operands);
        return b.cast(Op.FPTRUNC, b.emitLike(inst, wide, operands), inst.type());
    }

    /** A constant stays one, so that a zero among the operands is still seen. */
    private Value extended(Value x, Type wide) {
        if (!(x instanceof Constant known)) return b.cast(Op.FPEXT, x, wide);
        var lanes = new ArrayList<Constant>();
        for (int i = 0; i < wide.lanes(); i++) {
            double value = known.lane(i) instanceof Constant.Scalar lane ? lane.real() : 0;
            lanes.add(Constant.real(wide.element(), value));
        }
        return wide.isVector() ? Constant.vector(lanes) : lanes.getFirst();
    }

    private Value convert(Inst cast, Value x, Type to) {
        Type from = x.type();
        Type floats = to.withElement(Type.F32);
        Type words = to.withElement(Type.I32);
        if (from.isInteger() && isSoft(from)) {
            return b.cast(cast.op(), b.resize(x, words, cast.op() == Op.SITOFP), to);
        }
        if (to.isInteger() && isSoft(to)) return b.resize(b.cast(cast.op(), x, words), to, false);
        if (from.isFloat() && from.bits() == 16 && !convertsExactly(from)) {
            return b.cast(cast.op(), FloatExpansion.halfToFloat(b, x), to);
        }
        if (!to.isFloat() || to.bits() != 16) return cast;
        if (from.isInteger()) return b.cast(Op.FPTRUNC, b.cast(cast.op(), x, floats), to);
        if (from.bits() == 64) return b.cast(Op.FPTRUNC, OddRounding.toFloat(b, x), to);
        // Without this mode, Vulkan's own conversion may round toward zero.
        boolean rounds = shader.options().has(Kind.ROUND_TO_NEAREST_EVEN, 16);
        return convertsExactly(to) && rounds ? cast : FloatExpansion.floatToHalf(b, x);
    }

    /** OpenCL lets half arithmetic flush, but not {@code vload_half} and {@code vstore_half}. */
    private boolean convertsExactly(Type half) {
        return shader.isNative(half) && keepsSubnormals(shader, half);
    }

    private boolean isSoft(Type integer) {
        return integer.bits() == 1 || !shader.isNative(integer);
    }
}
