package dev.quern.cli.accuracy;

import static dev.quern.cli.accuracy.Signature.BINARY;
import static dev.quern.cli.accuracy.Signature.BINARY_STORES_INT;
import static dev.quern.cli.accuracy.Signature.GIVES_INT;
import static dev.quern.cli.accuracy.Signature.STORES_INT;
import static dev.quern.cli.accuracy.Signature.STORES_REAL;
import static dev.quern.cli.accuracy.Signature.TAKES_BITS;
import static dev.quern.cli.accuracy.Signature.TAKES_INT;
import static dev.quern.cli.accuracy.Signature.TERNARY;
import static dev.quern.cli.accuracy.Signature.UNARY;
import static dev.quern.cli.accuracy.Wide.ONE;
import static dev.quern.cli.accuracy.WideMath.LN10;
import static dev.quern.cli.accuracy.WideMath.LN2;
import static dev.quern.cli.accuracy.WideMath.PI;
import static dev.quern.cli.accuracy.WideMath.atan2;
import static dev.quern.cli.accuracy.WideMath.power;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.DoubleFunction;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;

/**
 * The definition of division, and of every math builtin but {@code mad}, which rounds once or
 * twice.
 */
public final class Definitions {
    private final Map<String, Definition> byName = new TreeMap<>();

    public Definitions() {
        addExponentials();
        addPowers();
        addCircular();
        addInverses();
        addSpecial();
        addExact();
        addParts();
        addReducedForms();
    }

    /** In alphabetical order. */
    public Collection<Definition> all() {
        return byName.values();
    }

    public boolean has(String name) {
        return byName.containsKey(name);
    }

    public Definition named(String name) {
        Definition definition = byName.get(name);
        if (definition == null)
            throw new IllegalArgumentException("no math builtin '" + name + "'");
        return definition;
    }

    private void addExponentials() {
        unary("exp", StrictMath::exp, WideMath::exp);
        unary("exp2", x -> StrictMath.pow(2, x), x -> WideMath.exp(x.times(LN2)));
        unary("exp10", x -> StrictMath.pow(10, x), x -> WideMath.exp(x.times(LN10)));
        unary("expm1", StrictMath::expm1, WideMath::expm1);
        unary("log", StrictMath::log, WideMath::log);
        unary("log2", x -> StrictMath.log(x) / StrictMath.log(2), x -> WideMath.log(x).over(LN2));
        unary("log10", StrictMath::log10, x -> WideMath.log(x).over(LN10));
        unary("log1p", StrictMath::log1p, WideMath::log1p);
        unary("sinh", StrictMath::sinh, WideMath::sinh);
        unary("cosh", StrictMath::cosh, WideMath::cosh);
        unary("tanh", StrictMath::tanh, x -> WideMath.sinh(x).over(WideMath.cosh(x)));
    }

    private void addPowers() {
        Function<Arguments, Wide> pow =
                a -> power(a.x(), a.wideY()).negatedIf(a.x() < 0 && a.isYOdd());
        add("pow", BINARY, PlainMath::pow, pow);
        add("pown", TAKES_INT, PlainMath::pow, pow);
        add("powr", BINARY, PlainMath::powr, pow);
        add(
                "rootn",
                TAKES_INT,
                PlainMath::rootn,
                a -> power(a.x(), ONE.over(a.y())).negatedIf(a.x() < 0));
        ofDouble("cbrt", StrictMath::cbrt, x -> power(x, ONE.over(3)).negatedIf(x < 0));
        add(Definition.DIVISION, BINARY, a -> a.x() / a.y(), a -> a.wideX().over(a.y()));
        unary("sqrt", StrictMath::sqrt, Wide::sqrt);
        unary("rsqrt", x -> 1 / StrictMath.sqrt(x), x -> ONE.over(x.sqrt()));
        add(
                "hypot",
                BINARY,
                a -> StrictMath.hypot(a.x(), a.y()),
                a -> WideMath.hypot(a.wideX(), a.wideY()));
    }

    private void addCircular() {
        ofDouble("sin", StrictMath::sin, x -> WideMath.sin(x, 0));
        ofDouble("cos", StrictMath::cos, x -> WideMath.sin(x, 1));
        ofDouble("tan", StrictMath::tan, x -> WideMath.sin(x, 0).over(WideMath.sin(x, 1)));
        add(new Definition("sincos", STORES_REAL, named("sin").first(), named("cos").first()));
        ofDouble("sinpi", PlainMath::sinpi, x -> WideMath.sinpi(x, 0));
        ofDouble("cospi", PlainMath::cospi, x -> WideMath.sinpi(x, 1));
        ofDouble(
                "tanpi",
                x -> PlainMath.sinpi(x) / PlainMath.cospi(x),
                x -> WideMath.sinpi(x, 0).over(WideMath.sinpi(x, 1)));
    }

    private void addInverses() {
        unary("asin", StrictMath::asin, WideMath::asin);
        unary("acos", StrictMath::acos, WideMath::acos);
        unary("atan", StrictMath::atan, x -> atan2(x, ONE));
        add("atan2", BINARY, a -> StrictMath.atan2(a.x(), a.y()), a -> atan2(a.wideX(), a.wideY()));
        unary("asinpi", x -> StrictMath.asin(x) / Math.PI, x -> WideMath.asin(x).over(PI));
        unary("acospi", x -> StrictMath.acos(x) / Math.PI, x -> WideMath.acos(x).over(PI));
        unary("atanpi", x -> StrictMath.atan(x) / Math.PI, x -> atan2(x, ONE).over(PI));
        add(
                "atan2pi",
                BINARY,
                a -> StrictMath.atan2(a.x(), a.y()) / Math.PI,
                a -> atan2(a.wideX(), a.wideY()).over(PI));
        unary("asinh", PlainMath::asinh, WideMath::asinh);
        unary("acosh", PlainMath::acosh, WideMath::acosh);
        unary("atanh", PlainMath::atanh, WideMath::atanh);
    }

    private void addSpecial() {
        ofDouble("erf", PlainMath::erf, SpecialFunctions::erf);
        ofDouble("erfc", PlainMath::erfc, SpecialFunctions::erfc);
        ofDouble("tgamma", PlainMath::tgamma, SpecialFunctions::gamma);
        ofDouble("lgamma", PlainMath::lgamma, SpecialFunctions::logGamma);
        var sign = new Reference(a -> PlainMath.signOfGamma(a.x()), null);
        add(new Definition("lgamma_r", STORES_INT, named("lgamma").first(), sign));
    }

    private void addExact() {
        exact("fabs", UNARY, a -> Math.abs(a.x()));
        exact("floor", UNARY, a -> Math.floor(a.x()));
        exact("ceil", UNARY, a -> Math.ceil(a.x()));
        exact("rint", UNARY, a -> Math.rint(a.x()));
        exact("trunc", UNARY, a -> ExactMath.trunc(a.x()));
        exact("round", UNARY, a -> ExactMath.round(a.x()));
        exact("copysign", BINARY, a -> Math.copySign(a.x(), a.y()));
        exact("fmax", BINARY, a -> ExactMath.fmax(a.x(), a.y()));
        exact("fmin", BINARY, a -> -ExactMath.fmax(-a.x(), -a.y()));
        exact("maxmag", BINARY, ExactMath::maxmag);
        exact("minmag", BINARY, ExactMath::minmag);
        exact("fdim", BINARY, a -> a.x() <= a.y() ? 0 : a.x() - a.y());
        exact("fma", TERNARY, ExactMath::fma);
        exact("ldexp", TAKES_INT, ExactMath::ldexp);
        exact("nextafter", BINARY, ExactMath::nextafter);
        exact("nan", TAKES_BITS, _ -> Double.NaN);
    }

    private void addParts() {
        ToDoubleFunction<Arguments> remainder = a -> StrictMath.IEEEremainder(a.x(), a.y());
        exact("fmod", BINARY, a -> a.x() % a.y());
        exact("remainder", BINARY, remainder);
        exact("remquo", BINARY_STORES_INT, remainder, ExactMath::quotientBits);
        exact("fract", STORES_REAL, ExactMath::fract, a -> Math.floor(a.x()));
        exact("modf", STORES_REAL, ExactMath::modf, a -> ExactMath.trunc(a.x()));
        exact(
                "frexp",
                STORES_INT,
                a -> Math.scalb(a.x(), -ExactMath.frexpExponent(a.x())),
                a -> ExactMath.frexpExponent(a.x()));
        exact("logb", UNARY, a -> ExactMath.logb(a.x()));
        exact("ilogb", GIVES_INT, a -> ExactMath.ilogb(a.x()));
    }

    private void addReducedForms() {
        var shared = "cos exp exp2 exp10 log log2 log10 powr rsqrt sin sqrt tan";
        for (String prefix : List.of("half_", "native_")) {
            exact(prefix + "recip", UNARY, a -> 1 / a.x());
            exact(prefix + "divide", BINARY, a -> a.x() / a.y());
            for (String name : shared.split(" ", -1)) {
                Definition full = named(name);
                add(new Definition(prefix + name, full.signature(), full.first(), null));
            }
        }
    }

    private void unary(String name, DoubleUnaryOperator plain, UnaryOperator<Wide> precise) {
        add(name, UNARY, a -> plain.applyAsDouble(a.x()), a -> precise.apply(a.wideX()));
    }

    private void ofDouble(String name, DoubleUnaryOperator plain, DoubleFunction<Wide> precise) {
        add(name, UNARY, a -> plain.applyAsDouble(a.x()), a -> precise.apply(a.x()));
    }

    private void exact(String name, Signature signature, ToDoubleFunction<Arguments> value) {
        add(new Definition(name, signature, new Reference(value, null), null));
    }

    private void exact(
            String name,
            Signature signature,
            ToDoubleFunction<Arguments> returned,
            ToDoubleFunction<Arguments> stored) {
        var first = new Reference(returned, null);
        add(new Definition(name, signature, first, new Reference(stored, null)));
    }

    private void add(
            String name,
            Signature signature,
            ToDoubleFunction<Arguments> plain,
            Function<Arguments, Wide> precise) {
        add(new Definition(name, signature, new Reference(plain, precise), null));
    }

    private void add(Definition definition) {
        byName.put(definition.name(), definition);
    }
}
