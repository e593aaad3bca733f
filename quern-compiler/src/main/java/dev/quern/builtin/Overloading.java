package dev.quern.builtin;

import dev.quern.abi.AddressSpace;
import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.EnumType;
import dev.quern.builtin.type.OpaqueType;
import dev.quern.builtin.type.PointerType;
import dev.quern.builtin.type.QualType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.builtin.type.VectorType;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Overload resolution as in C++: the best candidate's conversion is no worse than any other's for
 * every argument, and better for at least one. Only types are seen, so the caller still converts
 * each argument as if by assignment, and reports those conversions that depend on a value or
 * deserve a warning.
 */
public final class Overloading {
    /** A function that can be chosen: a builtin, or one marked {@code overloadable}. */
    public interface Candidate {
        List<CType> parameters();

        boolean variadic();
    }

    /** The rank of an argument's conversion, best first. */
    private enum Fit {
        EXACT,
        QUALIFIED,
        GENERIC,
        GENERIC_QUALIFIED,
        PROMOTED,
        CONVERTED,
        CONVERTED_AND_QUALIFIED,
        SPLAT,
        DROPS_QUALIFIER,
        GENERIC_DROPS_QUALIFIER,
        INCOMPATIBLE,
        GENERIC_INCOMPATIBLE,
        ELLIPSIS,
        NONE
    }

    private Overloading() {}

    /** Picks a candidate for arguments whose arrays have already decayed to pointers. */
    public static <C extends Candidate> Resolution<C> best(
            List<C> candidates, List<CType> arguments) {
        var viable = new ArrayList<C>();
        for (C candidate : candidates) {
            if (candidate.parameters().equals(arguments)) {
                return new Resolution<>(candidate, List.of(), false);
            }
            if (isViable(candidate, arguments)) viable.add(candidate);
        }
        if (viable.isEmpty())
            return new Resolution<>(null, nearestFirst(candidates, arguments), false);
        var unbeaten = new ArrayList<C>();
        for (C candidate : viable) {
            if (!isBeaten(candidate, viable, arguments)) unbeaten.add(candidate);
        }
        if (unbeaten.size() > 1) return new Resolution<>(null, unbeaten, true);
        return new Resolution<>(unbeaten.getFirst(), List.of(), false);
    }

    /** Whether a candidate takes these arguments without mistaking what a pointer points to. */
    public static boolean suits(Candidate candidate, List<CType> arguments) {
        return isViable(candidate, arguments) && incompatibles(candidate, arguments) == 0;
    }

    private static boolean isViable(Candidate candidate, List<CType> arguments) {
        if (arguments.size() < candidate.parameters().size()) return false;
        for (int i = 0; i < arguments.size(); i++) {
            if (fit(candidate, arguments, i) == Fit.NONE) return false;
        }
        return true;
    }

    private static boolean isBeaten(
            Candidate candidate, List<? extends Candidate> rivals, List<CType> arguments) {
        for (Candidate rival : rivals) {
            if (beats(rival, candidate, arguments)) return true;
        }
        return false;
    }

    private static boolean beats(Candidate a, Candidate b, List<CType> arguments) {
        // atomic_add(uint *, 1) means the overload for uint, although 1 is an int.
        int mismatch = Integer.compare(incompatibles(a, arguments), incompatibles(b, arguments));
        if (mismatch != 0) return mismatch < 0;
        boolean better = false;
        for (int i = 0; i < arguments.size(); i++) {
            int order = fit(a, arguments, i).compareTo(fit(b, arguments, i));
            if (order > 0) return false;
            better |= order < 0;
        }
        return better;
    }

    /** How many arguments are incompatible pointers, or integers passed for pointers. */
    private static int incompatibles(Candidate candidate, List<CType> arguments) {
        int count = 0;
        for (int i = 0; i < arguments.size(); i++) {
            Fit fit = fit(candidate, arguments, i);
            if (fit == Fit.INCOMPATIBLE || fit == Fit.GENERIC_INCOMPATIBLE) count++;
        }
        return count;
    }

    private static <C extends Candidate> List<C> nearestFirst(List<C> all, List<CType> arguments) {
        var sorted = new ArrayList<>(all);
        sorted.sort(Comparator.comparingInt(candidate -> distance(candidate, arguments)));
        return sorted;
    }

    private static int distance(Candidate candidate, List<CType> arguments) {
        int missing = Math.max(0, candidate.parameters().size() - arguments.size());
        int sum = missing * Fit.NONE.ordinal();
        for (int i = 0; i < arguments.size(); i++) sum += fit(candidate, arguments, i).ordinal();
        return sum;
    }

    private static Fit fit(Candidate candidate, List<CType> arguments, int index) {
        List<CType> parameters = candidate.parameters();
        if (index < parameters.size()) return fit(arguments.get(index), parameters.get(index));
        return candidate.variadic() ? Fit.ELLIPSIS : Fit.NONE;
    }

    private static Fit fit(CType from, CType to) {
        if (from.equals(to)) return Fit.EXACT;
        if (from instanceof PointerType pointer) {
            if (to instanceof PointerType target) return pointerFit(pointer, target);
            return to == ScalarType.BOOL ? Fit.CONVERTED : Fit.NONE;
        }
        if (!from.isArithmetic()) return Fit.NONE;
        if (to.isArithmetic()) return promoted(from) == to ? Fit.PROMOTED : Fit.CONVERTED;
        if (to instanceof VectorType) return Fit.SPLAT;
        if (!from.isInteger()) return Fit.NONE;
        // An integer constant may stand for a sampler, and zero for an event or a pointer.
        if (to.equals(OpaqueType.SAMPLER) || to.equals(OpaqueType.EVENT)) return Fit.CONVERTED;
        return to instanceof PointerType ? Fit.INCOMPATIBLE : Fit.NONE;
    }

    private static CType promoted(CType type) {
        if (type instanceof EnumType enumeration) return enumeration.scalar();
        if (type == ScalarType.FLOAT) return ScalarType.DOUBLE;
        boolean small =
                type instanceof ScalarType scalar && scalar.isInteger() && scalar.bytes() < 4;
        return small ? ScalarType.INT : type;
    }

    private static Fit pointerFit(PointerType from, PointerType to) {
        boolean sameSpace = from.space() == to.space();
        boolean widens =
                to.space() == AddressSpace.GENERIC && from.space() != AddressSpace.CONSTANT;
        if (!sameSpace && !widens) return Fit.NONE;
        int lost = from.pointee().qualifiers() & ~to.pointee().qualifiers();
        boolean drops = (lost & (QualType.CONST | QualType.VOLATILE)) != 0;
        boolean adds = from.pointee().qualifiers() != to.pointee().qualifiers();
        if (from.target().equals(to.target())) {
            if (drops) return sameSpace ? Fit.DROPS_QUALIFIER : Fit.GENERIC_DROPS_QUALIFIER;
            return sameSpace ? Fit.QUALIFIED : adds ? Fit.GENERIC_QUALIFIED : Fit.GENERIC;
        }
        if (to.target().isVoid() && !drops) {
            int gained = to.pointee().qualifiers() & ~from.pointee().qualifiers();
            return gained == 0 ? Fit.CONVERTED : Fit.CONVERTED_AND_QUALIFIED;
        }
        return sameSpace ? Fit.INCOMPATIBLE : Fit.GENERIC_INCOMPATIBLE;
    }
}
