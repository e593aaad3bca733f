package dev.quern.cli.accuracy;

import dev.quern.builtin.table.Builtins;
import dev.quern.options.Features;
import dev.quern.runtime.Device;

import org.jspecify.annotations.Nullable;

/**
 * What a builtin should give.
 *
 * @param second the result that is stored through a pointer
 */
public record Definition(
        String name, Signature signature, Reference first, @Nullable Reference second) {
    /** The name under which the operator {@code /} is measured. */
    static final String DIVISION = "divide";

    /** What Quern holds itself to where the specification sets no bound. */
    private static final double OWN_BOUND = 64;

    private static final double OWN_NATIVE_BOUND = 256;

    /** On Vulkan, a native function is the driver's, and OpenCL sets it no bound. */
    public boolean isBoundedOn(Device device) {
        return !isNative() || !device.info().name().equals("vulkan");
    }

    public boolean isNative() {
        return name.startsWith("native_");
    }

    boolean isHalfForm() {
        return name.startsWith("half_");
    }

    public boolean existsIn(Precision precision) {
        return precision == Precision.FLOAT || !(isNative() || isHalfForm());
    }

    /** The name without a {@code native_} or {@code half_} prefix. */
    String baseName() {
        return isNative() || isHalfForm() ? name.substring(name.indexOf('_') + 1) : name;
    }

    /** The specification's bound in ulps, from the builtin table: 0 if exact, infinite if none. */
    public double specifiedBound(Precision precision) {
        if (name.equals(DIVISION)) return precision == Precision.FLOAT ? 2.5 : 0;
        var row = Builtins.all(Features.ALL).overloads(name).getFirst().row();
        return row.ulpBound().in(precision.type);
    }

    double bound(Precision precision) {
        double specified = specifiedBound(precision);
        if (Double.isFinite(specified)) return specified;
        return isNative() ? OWN_NATIVE_BOUND : OWN_BOUND;
    }

    /** Whether the error near a zero of the function is counted in ulps of 1. */
    boolean hasAbsoluteError(Arguments call) {
        return switch (name) {
            case "lgamma", "lgamma_r" -> call.x() < 0;
            case "native_sin", "native_cos", "native_tan" -> true;
            default -> false;
        };
    }

    /** Whether the reference may give the least normal number for a value just below it. */
    boolean isRoundedByReference() {
        return name.equals("fma") || name.equals("ldexp") || name.equals(DIVISION);
    }

    boolean mayGiveEitherZero(Arguments call) {
        return switch (name) {
            case "fmin", "fmax", "minmag", "maxmag" -> call.x() == call.y();
            default -> hasAbsoluteError(call);
        };
    }
}
