package dev.quern.back.vulkan.lower;

import dev.quern.back.vulkan.model.Glsl;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.builtin.IrTypes;
import dev.quern.builtin.Overload;
import dev.quern.builtin.table.Builtins;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.TargetException;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.legalize.InstructionPass;

import java.util.List;

/**
 * Decides, ahead of linking, between the driver's math and the library's. The driver gets the
 * {@code native_} functions and what Vulkan bounds as tightly as OpenCL. The library gets a fused
 * multiply-add that the driver does not promise.
 */
public final class ChooseMath implements InstructionPass {
    private final Shader shader;
    private final Builtins builtins;

    public ChooseMath(Shader shader, Builtins builtins) {
        this.shader = shader;
        this.builtins = builtins;
    }

    @Override
    public Value rewrite(Builder b, Inst inst) {
        if (!inst.is(Op.FMA)) return driverCall(b, inst);
        return isFused(inst.type()) ? inst : call(b, builtins, "fma", inst.operands());
    }

    private boolean isFused(Type type) {
        return type.bits() == 64
                ? shader.options().hasFusedFma()
                : type.bits() == 32 && shader.options().fusesFloats();
    }

    /** Calls the overload of a builtin whose result has the type of its operands. */
    static Inst call(Builder b, Builtins builtins, String name, Value... operands) {
        Type type = operands[0].type();
        for (Overload overload : builtins.overloads(name)) {
            if (IrTypes.of(overload.result()).equals(type))
                return b.call(overload.declareIn(b.function().module()), operands);
        }
        throw new TargetException(
                b.location(),
                type.bits() == 64 && !type.isVector()
                        ? "double needs the device feature shaderFloat64"
                        : "there is no " + name + " for " + type);
    }

    private Value driverCall(Builder b, Inst call) {
        if (call.op() != Op.CALL || !call.callee().isDeclaration()) return call;
        if (!call.type().element().equals(Type.F32) || call.operandCount() == 0) return call;
        b.setMathFlags(call.flags());
        Value x = call.operand(0);
        Overload overload = builtins.forSymbol(call.callee().name());
        if (overload == null) return call;
        // Relaxed math bounds exp and exp2 by 3 + floor(|2x|) ulp, and Vulkan by 3 + |2x|. A scaled
        // log2 may be twice as far off as log10 may.
        boolean isTighter = List.of("exp", "exp2", "log10").contains(overload.name());
        return switch ((isTighter ? overload : builtins.serving(overload, call.flags())).name()) {
            case "native_rsqrt" -> shader.call(b, Glsl.INVERSE_SQRT, x);
            case "rsqrt" ->
                    call.has(Flags.APPROXIMATE) ? shader.call(b, Glsl.INVERSE_SQRT, x) : call;
            // Relaxed math turns sqrt into this, and still bounds it by 3 ulp.
            case "native_sqrt" -> call.has(Flags.APPROXIMATE) ? call : shader.call(b, Glsl.SQRT, x);
            case "native_sin" -> shader.call(b, Glsl.SIN, x);
            case "native_cos" -> shader.call(b, Glsl.COS, x);
            case "native_tan" -> shader.call(b, Glsl.TAN, x);
            case "native_exp" -> shader.call(b, Glsl.EXP, x);
            case "native_exp2" -> shader.call(b, Glsl.EXP2, x);
            case "native_exp10" ->
                    shader.call(b, Glsl.EXP2, scale(b, x, Math.log(10) / Math.log(2)));
            case "native_log" -> shader.call(b, Glsl.LOG, x);
            case "native_log2" -> shader.call(b, Glsl.LOG2, x);
            case "native_log10" -> scale(b, shader.call(b, Glsl.LOG2, x), Math.log10(2));
            case "native_powr" -> shader.call(b, Glsl.POW, x, call.operand(1));
            case "native_divide" -> divide(b, x, call.operand(1));
            case "native_recip" -> divide(b, Constant.real(x.type(), 1), x);
            case "fma" -> {
                if (call.has(Flags.APPROXIMATE)) yield b.op(Op.FMULADD, call.operands());
                yield isFused(call.type()) ? b.op(Op.FMA, call.operands()) : call;
            }
            default -> call;
        };
    }

    private static Value scale(Builder b, Value x, double factor) {
        return b.op(Op.FMUL, x, Constant.real(x.type(), factor));
    }

    private static Value divide(Builder b, Value x, Value y) {
        Inst quotient = b.op(Op.FDIV, x, y);
        return quotient.withFlags(quotient.flags() | Flags.RECIPROCAL);
    }
}
