package dev.quern.fuzz.kernel;

import dev.quern.abi.ScalarType;
import dev.quern.fuzz.kernel.Layout.Numeric;

import java.util.ArrayList;
import java.util.List;

/** Writes expressions. Each has exactly the type asked for, and binds as tightly as a cast. */
final class Expressions {
    private static final List<String> INTEGER_BUILTINS =
            List.of(
                    "min($0, $1)",
                    "max($0, $1)",
                    "clamp($0, (T)3, (T)100)",
                    "as_T(abs((T)($0 | (T)1)))",
                    "as_T(abs_diff($0, $1))",
                    "add_sat($0, $1)",
                    "sub_sat($0, $1)",
                    "mad_sat($0, $1, $2)",
                    "hadd($0, $1)",
                    "rhadd($0, $1)",
                    "mul_hi($0, $1)",
                    "rotate($0, $1)",
                    "clz($0)",
                    "ctz($0)",
                    "popcount($0)",
                    "bitselect($0, $1, $2)",
                    "select($0, $1, $2)");

    private final Generation the;

    Expressions(Generation generation) {
        the = generation;
    }

    Code of(Numeric type, Scope scope) {
        if (scope.isLeaf() || the.dice.percent(20)) return leaf(type, scope);
        Scope inner = scope.deeper();
        boolean integer = !type.isFloat();
        return the.dice
                .<Code>menu()
                .or(!integer, 12, () -> fill(Floats.operation(type, the.dice), type, inner))
                .or(integer, 8, () -> wrapping(type, inner))
                .or(
                        integer,
                        3,
                        () ->
                                fill(
                                        cast(
                                                type,
                                                "($0 "
                                                        + the.dice.among("&", "|", "^", "^", "& ~")
                                                        + " $1)"),
                                        type,
                                        inner))
                .or(integer, 3, () -> shift(type, inner))
                .or(integer && type.bits() == 32, 1, () -> highProduct(type, inner))
                .or(integer && type.scalar().isSigned(), 2, () -> withoutOverflow(type, inner))
                .or(integer && the.has(Feature.DIVISION), 7, () -> quotient(type, inner))
                .or(
                        integer && the.has(Feature.BUILTINS),
                        7,
                        () -> fill(cast(type, the.dice.among(INTEGER_BUILTINS)), type, inner))
                .or(2, () -> choice(type, inner))
                .or(1, () -> convert(comparison(type, inner), truth(type), type))
                .or(3, () -> converted(type, inner))
                .or(1, () -> the.buffers.guardedLoad(type, inner))
                .or(type.isVector(), 4, () -> assembled(type, inner))
                .or(type.isVector() && type.lanes() != 3, 1, () -> shuffled(type, inner))
                .or(integer && the.has(Feature.CASTS), 1, () -> reinterpreted(type, inner))
                .take();
    }

    private Code leaf(Numeric type, Scope scope) {
        return the.dice
                .<Code>menu()
                .or(2, () -> constant(type))
                .or(2, () -> fromIndex(type, scope))
                .or(9, () -> the.places.read(type, scope))
                .or(
                        the.has(Feature.IMAGES) && scope.depth() >= 0,
                        3,
                        () -> the.images.read(type, scope.deeper()))
                .or(
                        the.has(Feature.HALVES) && scope.depth() >= 0,
                        2,
                        () -> the.halves.load(type, scope.deeper()))
                .or(
                        the.has(Feature.CASTS) || type.isVector(),
                        1,
                        () -> the.buffers.viewedLoad(type, scope))
                .take();
    }

    Code constant(Numeric type) {
        if (!type.isVector()) return literal(type, the.number(type.scalar()));
        var lanes = new ArrayList<Code>();
        for (int i = the.dice.percent(40) ? 1 : type.lanes(); i > 0; i--) {
            lanes.add(constant(type.element()));
        }
        return Code.of(type, "(($0)($1))", type, Code.commaSeparated(lanes));
    }

    private static Code literal(Numeric type, long value) {
        if (type.bits() == 64 && !type.isFloat()) {
            return Code.of(type, "(($0)0x$1UL)", type, Long.toHexString(value));
        }
        return Code.of(type, "(($0)$1)", type, Parameter.spell(type.scalar(), value));
    }

    private Code fromIndex(Numeric type, Scope scope) {
        Index index = the.indices.any(scope);
        if (type.isFloat()) index = the.indices.fit(index, Floats.LIMIT + 1);
        return Code.of(type, "(($0)($1)$2)", type, type.element(), index.code());
    }

    /** Undoes the promotion of a narrow scalar. */
    private static String cast(Numeric type, String template) {
        return type.isVector() || type.bits() >= 32 ? template : "(T)" + template;
    }

    /** Fills a template's holes with operands of one type, which it calls {@code T}. */
    private Code fill(String template, Numeric type, Scope scope) {
        var operands = new ArrayList<Code>();
        while (template.contains("$" + operands.size())) operands.add(of(type, scope));
        return new Code(type.toString(), template.replace("T", type.toString()), operands);
    }

    private static Code typed(Numeric type, String template, Object... operands) {
        return Code.of(type, template.replace("T", type.toString()), operands);
    }

    private Code wrapping(Numeric type, Scope scope) {
        return fill(unsigned(type, the.dice.among("+", "+", "-", "*")), type, scope);
    }

    /** An operation carried out in an unsigned type, where it cannot overflow. */
    private static String unsigned(Numeric type, String operator) {
        Numeric bits = type.integer(false);
        if (type.equals(bits) && (type.isVector() || type.bits() >= 32)) {
            return "($0 " + operator + " $1)";
        }
        if (type.isVector()) return "as_T(as_%s($0) %s as_%s($1))".formatted(bits, operator, bits);
        Numeric wide = type.bits() == 64 ? bits : Numeric.UINT;
        return "(T)((%s)$0 %s (%s)$1)".formatted(wide, operator, wide);
    }

    /** Signed arithmetic, which the optimiser may assume does not wrap. */
    private Code withoutOverflow(Numeric type, Scope scope) {
        int half = type.bits() / 2;
        String template =
                the.dice.among(
                        "(($0 >> 1) + ($1 >> 1))",
                        "(($0 >> 1) - ($1 >> 1))",
                        "(($0 >> " + half + ") * ($1 >> " + half + "))",
                        "(-($0 | (T)1))");
        return fill(cast(type, template), type, scope);
    }

    /** The top half of a product, written out. */
    private Code highProduct(Numeric type, Scope scope) {
        Numeric wide = type.with(type.scalar().isSigned() ? ScalarType.LONG : ScalarType.ULONG);
        Code factor = operand(type, scope, the.number(type.scalar()));
        return typed(
                type,
                "convert_T(convert_$0($1) * convert_$0($2) >> 32)",
                wide,
                of(type, scope),
                factor);
    }

    private Code shift(Numeric type, Scope scope) {
        Code count = operand(type, scope, the.dice.below(type.bits() + 3));
        String template = the.dice.percent(50) ? cast(type, "($0 >> $1)") : unsigned(type, "<<");
        return typed(type, template, of(type, scope), count);
    }

    /** A constant, a uniform or a varying second operand: each has code of its own. */
    private Code operand(Numeric type, Scope scope, long constant) {
        return switch (the.dice.below(4)) {
            case 0, 1 -> splat(literal(type.element(), constant), type);
            case 2 -> splat(of(type.element(), scope.uniform()), type);
            default -> of(type, scope);
        };
    }

    private static Code splat(Code scalar, Numeric type) {
        return type.isVector() ? Code.of(type, "(($0)($1))", type, scalar) : scalar;
    }

    private Code quotient(Numeric type, Scope scope) {
        long constant =
                the.dice.percent(60) ? the.dice.between(-20, 70) : the.number(type.scalar());
        Code divisor = operand(type, scope, constant);
        // No form is 0. In a signed type none is -1 unless the dividend is odd, and so not the
        // least.
        String template =
                the.dice.among(
                        "($0 $2 (T)(($1 | (T)2) & (T)-2))",
                        "($0 $2 max($1, (T)1))",
                        "($0 $2 (T)(($1 & (T)63) + (T)1))",
                        "((T)($0 | (T)1) $2 (T)($1 | (T)1))");
        return typed(
                type, cast(type, template), of(type, scope), divisor, the.dice.among("/", "%"));
    }

    private Code choice(Numeric type, Scope scope) {
        boolean byLane = type.isVector() && the.dice.percent(50);
        Code test = byLane ? comparison(type, scope) : condition(scope);
        return typed(type, cast(type, "($0 ? $1 : $2)"), test, of(type, scope), of(type, scope));
    }

    private static Numeric truth(Numeric compared) {
        return compared.isVector() ? compared.integer(true) : compared.with(ScalarType.INT);
    }

    private Code comparison(Numeric type, Scope scope) {
        return Code.of(truth(type), "($0 $1 $2)", of(type, scope), relation(), of(type, scope));
    }

    private String relation() {
        return the.dice.among("<", "<", "<=", ">", ">=", "==", "!=");
    }

    Code condition(Scope scope) {
        Dice dice = the.dice;
        Scope inner = scope.deeper();
        Numeric type = the.type();
        String reduction = type.isVector() ? dice.among("any", "all") : "";
        return dice.<Code>menu()
                .or(4, () -> threshold(inner))
                .or(
                        2,
                        () ->
                                Code.of(
                                        Code.CONDITION,
                                        "((int)$0 $1 (int)$2)",
                                        the.indices.any(inner).code(),
                                        relation(),
                                        the.indices.any(inner).code()))
                .or(3, () -> Code.of(Code.CONDITION, "$0$1", reduction, comparison(type, inner)))
                .or(
                        3,
                        () ->
                                Code.of(
                                        Code.CONDITION,
                                        "($0 & $1)",
                                        of(Numeric.UINT, inner),
                                        dice.among(1, 2, 4, 5, 64)))
                .or(
                        !scope.isLeaf(),
                        3,
                        () ->
                                Code.of(
                                        Code.CONDITION,
                                        "($0 $1 $2)",
                                        condition(inner),
                                        dice.among("&&", "||", "&& !"),
                                        condition(inner)))
                .take();
    }

    private Code threshold(Scope scope) {
        Index index = the.indices.any(scope);
        int limit = the.dice.below(index.bound() + 1);
        if (the.dice.percent(40))
            limit = Math.max(0, (limit & -the.dice.among(4, 16)) - the.dice.below(2));
        return Code.of(Code.CONDITION, "($0 $1 $2)", index.code(), relation(), limit);
    }

    private Code converted(Numeric type, Scope scope) {
        Numeric from =
                the.dice.percent(60) ? the.type() : type.with(the.dice.among(Numeric.INTEGERS));
        return convert(of(from, scope), from, type);
    }

    Code convert(Code value, Numeric from, Numeric to) {
        if (from.lanes() == to.lanes()) return convertLanes(value, from, to);
        if (!from.isVector()) return splat(convertLanes(value, from, to.element()), to);
        Numeric picked = to.with(from.scalar());
        var lanes = new StringBuilder();
        for (int i = 0; i < to.lanes(); i++) {
            lanes.append(Integer.toHexString(the.dice.below(from.lanes())));
        }
        return convertLanes(Code.of(picked, "($0).s$1", value, lanes), picked, to);
    }

    private Code convertLanes(Code value, Numeric from, Numeric to) {
        if (from.equals(to)) return value;
        if (from.isFloat() && !to.isFloat()) return Floats.toInteger(value, from, to, the.dice);
        if (to.isFloat() && !from.isFloat()) return Floats.fromInteger(value, from, to);
        if (!to.isFloat() && the.dice.percent(10)) return typed(to, "convert_T_sat($0)", value);
        return typed(to, to.isVector() ? "convert_T($0)" : "(T)$0", value);
    }

    private Code assembled(Numeric type, Scope scope) {
        var pieces = new ArrayList<Code>();
        int size =
                type.lanes() > 4 || (type.lanes() == 4 && the.dice.percent(50))
                        ? type.lanes() / 2
                        : 1;
        for (int i = 0; i < type.lanes(); i += size) {
            pieces.add(of(new Numeric(type.scalar(), size), scope.deeper()));
        }
        return typed(type, "((T)($0))", Code.commaSeparated(pieces));
    }

    private Code shuffled(Numeric type, Scope scope) {
        return Code.of(type, "shuffle($0, $1)", of(type, scope), of(type.integer(false), scope));
    }

    private Code reinterpreted(Numeric type, Scope scope) {
        ScalarType scalar = the.dice.among(Numeric.INTEGERS);
        int lanes = type.size() / scalar.size();
        if (type.lanes() == 3 || lanes < 1 || lanes > 16) return leaf(type, scope);
        return typed(type, "as_T($0)", of(new Numeric(scalar, lanes), scope));
    }
}
