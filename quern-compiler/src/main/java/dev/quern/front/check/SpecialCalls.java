package dev.quern.front.check;

import dev.quern.abi.AddressSpace;
import dev.quern.builtin.Overload;
import dev.quern.front.syntax.Expression;
import dev.quern.front.tree.Expr;
import dev.quern.front.tree.Initializer;
import dev.quern.front.tree.Place;
import dev.quern.front.tree.Stmt;
import dev.quern.front.tree.Variable;
import dev.quern.front.type.ArrayType;
import dev.quern.front.type.CType;
import dev.quern.front.type.PointerType;
import dev.quern.front.type.QualType;
import dev.quern.front.type.ScalarType;
import dev.quern.front.type.SpecialType;
import dev.quern.front.type.VectorType;
import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/**
 * The names that are called like functions but handled by the checker: {@code as_type} and GNU C's.
 */
final class SpecialCalls {
    private final Checker checker;

    SpecialCalls(Checker checker) {
        this.checker = checker;
    }

    /** The checked call, or null if the name is not special. */
    @Nullable Expr call(Expression.Name name, List<Expression> arguments) {
        String text = name.text();
        if (text.startsWith("as_")) return reinterpret(name, arguments);
        if (PipeCalls.handles(text)) return new PipeCalls(checker, name).call(arguments);
        if (text.startsWith("to_")) return narrowPointer(name, arguments);
        if (!text.startsWith("__builtin_")) return null;
        return switch (text.substring("__builtin_".length())) {
            case "inff", "huge_valf" ->
                    constant(name, arguments, 0, Double.POSITIVE_INFINITY, ScalarType.FLOAT);
            case "inf", "huge_val" ->
                    constant(name, arguments, 0, Double.POSITIVE_INFINITY, ScalarType.DOUBLE);
            case "nanf" -> constant(name, arguments, 1, Double.NaN, ScalarType.FLOAT);
            case "nan" -> constant(name, arguments, 1, Double.NaN, ScalarType.DOUBLE);
            case "expect" ->
                    takes(name, arguments, 2) ? expect(arguments) : new Expr.Invalid(name.span());
            case "expect_with_probability" ->
                    takes(name, arguments, 3) ? expect(arguments) : new Expr.Invalid(name.span());
            case "unpredictable" ->
                    takes(name, arguments, 1) ? expect(arguments) : new Expr.Invalid(name.span());
            case "constant_p" ->
                    takes(name, arguments, 1)
                            ? isConstant(arguments.getFirst())
                            : new Expr.Invalid(name.span());
            case "choose_expr" ->
                    takes(name, arguments, 3) ? choose(arguments) : new Expr.Invalid(name.span());
            case "assume" -> hint(name, arguments, 1);
            case "unreachable" -> hint(name, arguments, 0);
            case "shufflevector" -> shuffle(name.span(), arguments);
            case "memcpy" ->
                    takes(name, arguments, 3)
                            ? writeBytes(name, arguments, true)
                            : new Expr.Invalid(name.span());
            case "memset" ->
                    takes(name, arguments, 3)
                            ? writeBytes(name, arguments, false)
                            : new Expr.Invalid(name.span());
            default -> checker.builtins.has(text) ? null : mathOfC(name, arguments);
        };
    }

    private boolean takes(Expression.Name name, List<Expression> arguments, int count) {
        if (arguments.size() == count) return true;
        checker.diagnostics.error(
                name.span(),
                "'"
                        + name.text()
                        + "' takes "
                        + count
                        + (count == 1 ? " argument" : " arguments")
                        + ", not "
                        + arguments.size());
        return false;
    }

    private @Nullable Expr reinterpret(Expression.Name name, List<Expression> arguments) {
        String typeName = name.text().substring("as_".length());
        CType type = ScalarType.named(typeName);
        if (type == null && !typeName.isEmpty()) type = Predeclared.type(typeName, checker.dialect);
        if (type == null || type.scalar() == null || type == ScalarType.BOOL) return null;
        if (!takes(name, arguments, 1)) return new Expr.Invalid(name.span());
        return checker.casts.reinterpret(
                checker.expressions.value(arguments.getFirst()),
                checker.types.available(type, name.span()).type(),
                name.span());
    }

    /**
     * {@code to_global} and its kin keep the type pointed to, which no row of the table can say.
     */
    private @Nullable Expr narrowPointer(Expression.Name name, List<Expression> arguments) {
        List<Overload> rows = checker.builtins.overloads("__" + name.text());
        if (rows.isEmpty()) return null;
        Span span = name.span();
        if (!takes(name, arguments, 1)) return new Expr.Invalid(span);
        Expr value = checker.expressions.value(arguments.getFirst());
        if (!(value.type() instanceof PointerType pointer)
                || pointer.space() == AddressSpace.CONSTANT) {
            return value.isError()
                    ? value
                    : checker.error(
                            span,
                            "'"
                                    + name.text()
                                    + "' needs a generic pointer, not '"
                                    + value.type()
                                    + "'");
        }
        Overload row = rows.getFirst();
        Expr generic =
                checker.conversions.pointer(value, (PointerType) row.parameters().getFirst(), span);
        var result = new PointerType(pointer.pointee().in(((PointerType) row.result()).space()));
        return new Expr.BuiltinCall(row, List.of(generic), result, span);
    }

    private Expr constant(
            Expression.Name name,
            List<Expression> arguments,
            int count,
            double value,
            ScalarType type) {
        return takes(name, arguments, count)
                ? Folder.real(value, type, name.span())
                : new Expr.Invalid(name.span());
    }

    private Expr expect(List<Expression> arguments) {
        for (Expression hint : arguments.subList(1, arguments.size()))
            checker.expressions.unevaluated(hint);
        return checker.conversions.assign(
                checker.expressions.value(arguments.getFirst()),
                checker.model.ptrdiffType(),
                "for '__builtin_expect'");
    }

    private Expr isConstant(Expression argument) {
        Expr value = checker.expressions.read(checker.expressions.unevaluated(argument));
        return Folder.integer(
                value instanceof Expr.Literal ? 1 : 0, ScalarType.INT, argument.span());
    }

    private Expr choose(List<Expression> arguments) {
        Expr.Literal condition =
                checker.expressions.integerConstant(
                        arguments.getFirst(), "the condition of '__builtin_choose_expr'");
        if (condition == null) return new Expr.Invalid(arguments.getFirst().span());
        return checker.expressions.check(arguments.get(condition.integer() != 0 ? 1 : 2));
    }

    /**
     * A promise to the optimiser. It is dropped, so that a false one cannot remove a bounds check.
     */
    private Expr hint(Expression.Name name, List<Expression> arguments, int count) {
        if (!takes(name, arguments, count)) return new Expr.Invalid(name.span());
        for (Expression argument : arguments) checker.expressions.unevaluated(argument);
        return new Expr.Sequence(Stmt.NOTHING, null, SpecialType.VOID, name.span());
    }

    /** {@code memcpy} or {@code memset}, of a constant number of bytes. */
    private Expr writeBytes(Expression.Name name, List<Expression> arguments, boolean copies) {
        Span span = name.span();
        Expr destination = checker.expressions.value(arguments.get(0));
        Expr source = checker.expressions.value(arguments.get(1));
        Expr.Literal count =
                checker.expressions.integerConstant(
                        arguments.get(2), "the size for '" + name.text() + "'");
        if (count == null
                || !checker.types.fits(ScalarType.CHAR, count.integer(), span)
                || destination.isError()
                || source.isError()) return new Expr.Invalid(span);
        if (!(destination.type() instanceof PointerType to)
                || to.space() == AddressSpace.CONSTANT
                || copies != (source.type() instanceof PointerType)) {
            return checker.error(
                    span,
                    "'"
                            + name.text()
                            + "' cannot take '"
                            + destination.type()
                            + "' and '"
                            + source.type()
                            + "'");
        }
        var saved = new Variable("destination", QualType.of(to, AddressSpace.PRIVATE), span);
        Expr result = new Expr.Load(new Place.Named(saved, span));
        Place target = bytesAt(result, count.integer(), span);
        Stmt write =
                copies
                        ? new Stmt.Evaluate(
                                new Expr.Assign(
                                        target,
                                        new Expr.Load(bytesAt(source, count.integer(), span)),
                                        target.type(),
                                        span))
                        : new Stmt.Fill(
                                target,
                                checker.conversions.assign(
                                        source, ScalarType.CHAR, "for '" + name.text() + "'"));
        Stmt save = new Stmt.Initialize(saved, Initializer.of(destination, checker.model));
        return new Expr.Sequence(new Stmt.Sequence(List.of(save, write)), result, to, span);
    }

    private static Place bytesAt(Expr pointer, long count, Span span) {
        AddressSpace space = ((PointerType) pointer.type()).space();
        return new Place.Pointee(
                pointer, QualType.of(new ArrayType(ScalarType.CHAR, count), space), span);
    }

    /** C's math functions, such as {@code __builtin_fmaf}, are OpenCL's of one precision. */
    private @Nullable Expr mathOfC(Expression.Name name, List<Expression> arguments) {
        String function = name.text().substring("__builtin_".length());
        Overload row = inPrecision(function, ScalarType.DOUBLE);
        if (row == null && function.endsWith("f"))
            row = inPrecision(function.substring(0, function.length() - 1), ScalarType.FLOAT);
        if (row == null) return null;
        var values = new ArrayList<Expr>();
        for (Expression argument : arguments) values.add(checker.expressions.value(argument));
        return checker.calls.bind(row, values, name);
    }

    private @Nullable Overload inPrecision(String function, ScalarType precision) {
        for (Overload row : checker.builtins.overloads(function)) {
            List<CType> parameters = row.parameters();
            if (!parameters.isEmpty()
                    && parameters.getFirst() == precision
                    && parameters.getLast().isArithmetic()) return row;
        }
        return null;
    }

    private Expr shuffle(Span span, List<Expression> arguments) {
        String usage =
                "'__builtin_shufflevector' takes two vectors of one type, then 2, 3, 4, 8 or 16 of their lanes' numbers";
        if (!VectorType.isValidLength(arguments.size() - 2L)) return checker.error(span, usage);
        Expr first = checker.expressions.value(arguments.get(0));
        Expr second = checker.expressions.value(arguments.get(1));
        if (first.isError() || second.isError()) return new Expr.Invalid(span);
        if (!(first.type() instanceof VectorType type) || !type.equals(second.type()))
            return checker.error(span, usage);
        var lanes = new ArrayList<Integer>();
        for (Expression argument : arguments.subList(2, arguments.size())) {
            Expr.Literal lane = checker.expressions.integerConstant(argument, "a lane's number");
            if (lane == null) return new Expr.Invalid(span);
            if (lane.integer() < -1 || lane.integer() >= 2L * type.lanes())
                return checker.error(argument.span(), usage);
            lanes.add((int) lane.integer());
        }
        return new Expr.Swizzle(first, second, lanes, type.element().withLanes(lanes.size()), span);
    }
}
