package dev.quern.back.opencl;

import static org.lwjgl.util.spvc.Spv.*;

import dev.quern.back.spirv.Section;
import dev.quern.builtin.Overload;
import dev.quern.builtin.type.ScalarType;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.spirv.Opcodes;
import dev.quern.spirv.StdSet;

import org.jspecify.annotations.Nullable;

import java.util.Objects;

/** The math, integer, common and geometric functions, conversions, and vector loads and stores. */
final class ValueCalls {
    private ValueCalls() {}

    static @Nullable CallWriter find(Overload overload) {
        String name = overload.name();
        if (name.startsWith("vload")) return ValueCalls::load;
        if (name.startsWith("vstore")) return ValueCalls::store;
        if (name.startsWith("convert_")) {
            // The body of a plain conversion is one IR cast.
            return name.contains("_sat") || rounding(name) >= 0 ? ValueCalls::convert : null;
        }
        return switch (name) {
            // A mask is mostly constant, and then the linked body folds away.
            case "shuffle", "shuffle2" -> null;
            case "printf", "prefetch" -> call -> call.code().std(name, call.type(), call.ids());
            case "dot" -> overload.scalar().isFloating() ? ValueCalls::dot : null;
            case "isnan" -> call -> test(SpvOpIsNan, call);
            case "isinf" -> call -> test(SpvOpIsInf, call);
            case "isfinite" -> call -> test(SpvOpIsFinite, call);
            case "isnormal" -> call -> test(SpvOpIsNormal, call);
            case "signbit" -> call -> test(SpvOpSignBitSet, call);
            default -> {
                String function = stdName(overload);
                yield function == null ? null : call -> std(function, call);
            }
        };
    }

    private static @Nullable String stdName(Overload overload) {
        String name = overload.name();
        if (StdSet.has(name)) return name;
        if (!StdSet.has("s_" + name)) return null;
        ScalarType scalar = overload.scalar();
        // A float min or max becomes fmin or fmax, which ignores a NaN as on Quern's devices.
        return (scalar.isFloating() ? "f" : scalar.isSigned() ? "s_" : "u_") + name;
    }

    /** OpenCL.std has no forms that mix scalars with vectors. */
    private static int std(String function, Call call) {
        int[] arguments = call.ids();
        for (int i = 0; i < arguments.length; i++) {
            Value value = call.value(i);
            if (value.type().isVector() || value.type().isPointer()) continue;
            arguments[i] = call.code().widened(value, call.type().lanes());
        }
        return call.code().std(function, call.type(), arguments);
    }

    private static int dot(Call call) {
        return call.emit(call.value(0).type().isVector() ? SpvOpDot : SpvOpFMul, call.ids());
    }

    private static int test(int opcode, Call call) {
        int truth = call.code().emit(opcode, call.type().withElement(Type.I1), call.id(0));
        return call.code().fromBool(truth, call.type(), call.type().isVector() ? -1 : 1);
    }

    /** SPIR-V's number for the rounding mode that a name ends in, or -1. */
    private static int rounding(String name) {
        return Opcodes.ROUNDINGS.indexOf(name.substring(Math.max(name.lastIndexOf('_'), 0)));
    }

    private static int convert(Call call) {
        ScalarType from = call.scalar();
        ScalarType to = Objects.requireNonNull(call.overload().result().scalar());
        boolean saturates = call.name().contains("_sat");
        boolean integers = from.isInteger() && to.isInteger();
        if (integers && saturates && from.isSigned() != to.isSigned()) {
            return call.emit(
                    from.isSigned() ? SpvOpSatConvertSToU : SpvOpSatConvertUToS, call.id(0));
        }
        if (call.type().equals(call.value(0).type())) return call.id(0);
        int id = call.emit(conversion(from, to), call.id(0));
        if (saturates) call.code().out.decorate(id, SpvDecorationSaturatedConversion);
        int mode = rounding(call.name());
        if (mode >= 0 && !integers) call.code().out.decorate(id, SpvDecorationFPRoundingMode, mode);
        return id;
    }

    private static int conversion(ScalarType from, ScalarType to) {
        if (from.isFloating()) {
            return to.isFloating()
                    ? SpvOpFConvert
                    : to.isSigned() ? SpvOpConvertFToS : SpvOpConvertFToU;
        }
        if (to.isFloating()) return from.isSigned() ? SpvOpConvertSToF : SpvOpConvertUToF;
        return from.isSigned() ? SpvOpSConvert : SpvOpUConvert;
    }

    private static int load(Call call) {
        int lanes = call.type().lanes();
        int[] operands = lanes == 1 ? call.ids() : Section.concat(call.ids(), lanes);
        return call.code().std(dataFunction("vload", call.name(), lanes), call.type(), operands);
    }

    private static int store(Call call) {
        String function = dataFunction("vstore", call.name(), call.value(0).type().lanes());
        int mode = rounding(call.name());
        if (mode < 0) return call.code().std(function, Type.VOID, call.ids());
        return call.code().std(function + "_r", Type.VOID, Section.concat(call.ids(), mode));
    }

    private static String dataFunction(String verb, String name, int lanes) {
        if (lanes == 1) return verb + "_half";
        return verb
                + (name.contains("a_half") ? "a_halfn" : name.contains("_half") ? "_halfn" : "n");
    }
}
