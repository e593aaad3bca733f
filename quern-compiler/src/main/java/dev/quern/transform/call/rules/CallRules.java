package dev.quern.transform.call.rules;

import static dev.quern.transform.call.rules.Freedom.FINITE;
import static dev.quern.transform.call.rules.Freedom.UNSAFE;
import static dev.quern.transform.call.rules.Freedom.UNSIGNED_ZEROS;

import dev.quern.builtin.library.Library;
import dev.quern.ir.Constant;
import dev.quern.ir.Op;
import dev.quern.ir.Value;
import dev.quern.transform.scalar.rules.Reals;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/** Picks the rules for a call, and holds those for products and quotients. */
public final class CallRules {
    private CallRules() {}

    /** A simpler equivalent of the call, made just ahead of it; or null. */
    public static @Nullable Value simplify(Call call, Library library) {
        Value known = evaluate(call, library);
        if (known != null) return known;
        return switch (call.baseName()) {
            case "pow", "powr", "pown" -> new PowerRules(call).power();
            case "rootn" -> new PowerRules(call).root();
            case "fma", "mad" -> multiplyAdd(call);
            case "divide" -> divide(call);
            case "sqrt" -> squareRoot(call);
            default -> null;
        };
    }

    /** Computes a call on constants with the library's own body, so that folding changes no bit. */
    private static @Nullable Value evaluate(Call call, Library library) {
        int count = call.inst().operandCount();
        // The work-item functions are the commonest calls on constants, and never fold.
        if (count == 0 || call.name().startsWith("get_")) return null;
        boolean stores = call.argument(count - 1).type().isPointer();
        var arguments = new ArrayList<Constant>();
        for (int i = 0; i < (stores ? count - 1 : count); i++) {
            if (!(call.argument(i) instanceof Constant constant)) return null;
            arguments.add(constant);
        }
        List<Constant> results = library.evaluate(call.overload(), call.inst().flags(), arguments);
        if (results.isEmpty()) return null;
        if (stores) call.storeSecondResult(results.get(1));
        call.remark("evaluated " + call.name() + " on constants");
        return results.getFirst();
    }

    private static @Nullable Value multiplyAdd(Call call) {
        String name = call.name();
        Value c = call.argument(2);
        for (int i = 0; i < 2; i++) {
            Value factor = call.argument(i);
            if (Reals.is(factor, 1)) {
                Value sum = call.builder().op(Op.FADD, call.argument(1 - i), c);
                return call.rewrote(name + "(a, 1, c) to a + c", sum);
            }
            // 0 * inf is NaN, and +0 + -0 is +0.
            if (Reals.isZero(factor)
                    && call.permits(name + "(a, 0, c) to c", FINITE, UNSIGNED_ZEROS)) return c;
        }
        // A product of -0 plus +0 is +0.
        boolean addsNothing =
                (Reals.is(c, -0.0) && call.permits(name + "(a, b, -0) to a * b"))
                        || (Reals.is(c, 0.0)
                                && call.permits(name + "(a, b, 0) to a * b", UNSIGNED_ZEROS));
        return addsNothing ? call.builder().op(Op.FMUL, call.argument(0), call.argument(1)) : null;
    }

    /** The reciprocal of a subnormal number may overflow, and that of a huge one loses digits. */
    private static @Nullable Value divide(Call call) {
        double reciprocal = 1 / Facts.constant(call.argument(1));
        if (!Reals.isNormal(call.type(), reciprocal)) return null;
        Value product =
                call.builder()
                        .op(Op.FMUL, call.argument(0), Constant.real(call.type(), reciprocal));
        return call.rewrote(call.name() + "(x, c) to x * (1 / c)", product);
    }

    /** Makes no remark when unsafe math is off, since every sqrt would get one. */
    private static @Nullable Value squareRoot(Call call) {
        if (!call.prefix().isEmpty() || !call.has(UNSAFE) || !call.canApply("native_sqrt"))
            return null;
        Value root = call.apply(call.builder(), "native_sqrt", call.argument(0));
        return call.rewrote("sqrt(x) to native_sqrt(x)", root);
    }
}
