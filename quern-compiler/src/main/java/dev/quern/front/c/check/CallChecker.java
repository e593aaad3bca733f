package dev.quern.front.c.check;

import dev.quern.builtin.Overload;
import dev.quern.builtin.Overloading;
import dev.quern.builtin.Resolution;
import dev.quern.builtin.table.Builtins;
import dev.quern.builtin.type.BlockType;
import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.PointerType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.builtin.type.SpecialType;
import dev.quern.front.c.syntax.Expression;
import dev.quern.front.c.tree.Expr;
import dev.quern.front.c.tree.FunctionSymbol;
import dev.quern.front.c.tree.Symbol;
import dev.quern.source.Diagnostic;
import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;

/** Checks calls: finds the function or overload, and converts the arguments. */
final class CallChecker {
    private static final int MAX_LISTED_OVERLOADS = 12;

    private final Checker checker;

    /** The table with nothing hidden, once a call has needed it. */
    private @Nullable Builtins wholeTable;

    CallChecker(Checker checker) {
        this.checker = checker;
    }

    Expr call(Expression.Call syntax) {
        Expression callee = ExpressionChecker.withoutParentheses(syntax.callee());
        if (callee instanceof Expression.Generic generic) {
            Expression chosen = checker.expressions.choose(generic);
            return chosen == null
                    ? new Expr.Invalid(syntax.span())
                    : call(new Expression.Call(chosen, syntax.arguments(), syntax.span()));
        }
        Symbol symbol =
                callee instanceof Expression.Name name ? checker.symbols.find(name.text()) : null;
        if (!(callee instanceof Expression.Name name)
                || (symbol != null && !(symbol instanceof Symbol.Functions))) {
            Expr value = checker.expressions.check(callee);
            if (value.type() instanceof BlockType) return checker.blocks().call(value, syntax);
            return value.isError()
                    ? value
                    : checker.error(
                            syntax.span(), "cannot call a value of type '" + value.type() + "'");
        }
        Expr special = symbol == null ? SpecialCalls.call(checker, name, syntax.arguments()) : null;
        if (special != null) return special;
        List<FunctionSymbol> own =
                symbol instanceof Symbol.Functions functions ? functions.overloads() : List.of();
        return call(name, own, syntax.arguments());
    }

    /** A call of the program's functions of a name, or of the builtins. */
    Expr call(Expression.Name name, List<FunctionSymbol> own, List<Expression> written) {
        boolean isKnown = !own.isEmpty() || checker.builtins.has(name.text());
        if (!isKnown) reportUnknown(name);
        List<Expr> arguments = checker.expressions.values(written);
        return isKnown && arguments != null
                ? choose(name, own, arguments)
                : new Expr.Invalid(name.span());
    }

    static List<CType> typesOf(List<Expr> values) {
        var types = new ArrayList<CType>(values.size());
        for (Expr value : values) types.add(value.type());
        return types;
    }

    /** The same, for arguments that have been checked. They are converted in place. */
    Expr choose(Expression.Name name, List<FunctionSymbol> own, List<Expr> arguments) {
        List<Overload> builtins = checker.builtins.overloads(name.text());
        List<CType> types = typesOf(arguments);
        if (own.size() == 1 && builtins.isEmpty()) return bind(own.getFirst(), arguments, name);
        Resolution<? extends Overloading.Candidate> resolution = resolve(own, builtins, types);
        Overloading.Candidate match = resolution.match();
        // Where 64-bit atomics are hidden, atom_add on a long must not become the one on an int.
        boolean isDoubtful = own.isEmpty() && (match == null || !Overloading.suits(match, types));
        String lack = isDoubtful ? checker.builtins.lackFor(name.text(), types) : null;
        if (lack != null)
            return checker.error(name.span(), "this form of '" + name.text() + "' needs " + lack);
        if (match != null) return bind(match, arguments, name);
        for (FunctionSymbol function : own) {
            if (function.parameters().contains(SpecialType.ERROR))
                return new Expr.Invalid(name.span());
        }
        return checker.error(noMatch(name, types, resolution));
    }

    /** A call of a builtin that the source implies but does not spell. */
    Expr callBuiltin(String name, Expr argument) {
        var arguments = new ArrayList<>(List.of(argument));
        Overload match = checker.builtins.resolve(name, List.of(argument.type())).match();
        if (match == null)
            return checker.error(
                    argument.span(),
                    "no overload of '" + name + "' takes (" + argument.type() + ")");
        return bind(match, arguments, new Expression.Name(name, argument.span()));
    }

    /** The same, even if the version or the target hides it. The types must match exactly. */
    Expr callHidden(String name, Span span, Expr... arguments) {
        if (wholeTable == null) wholeTable = Builtins.all(checker.dialect.features());
        List<Expr> values = List.of(arguments);
        Overload callee = Objects.requireNonNull(wholeTable.exactly(name, typesOf(values)), name);
        return new Expr.BuiltinCall(callee, values, callee.result(), span);
    }

    private void reportUnknown(Expression.Name name) {
        if (checker.dialect.isPredeclaredType(name.text())) {
            checker.error(
                    Diagnostic.error(name.span(), "the type '" + name.text() + "' cannot be called")
                            .help("write '(" + name.text() + ")(...)'"));
        } else {
            checker.unknown.reportValue(name, true);
        }
    }

    /**
     * A program's overloadable functions join the builtins of their name: they replace equal ones,
     * and win ties. A function that is not overloadable wins whenever it is viable.
     */
    private static Resolution<? extends Overloading.Candidate> resolve(
            List<FunctionSymbol> own, List<Overload> builtins, List<CType> types) {
        if (own.isEmpty()) return Overloading.best(builtins, types);
        if (own.size() == 1 && !own.getFirst().is(FunctionSymbol.Property.OVERLOADABLE)) {
            Resolution<FunctionSymbol> plain = Overloading.best(own, types);
            if (plain.match() != null) return plain;
        }
        var all = new ArrayList<Overloading.Candidate>(own);
        all.addAll(builtins);
        for (FunctionSymbol function : own) all.remove(function.builtin());
        Resolution<Overloading.Candidate> resolution = Overloading.best(all, types);
        if (!resolution.ambiguous()) return resolution;
        var tied = new ArrayList<>(own);
        tied.retainAll(resolution.candidates());
        return tied.size() == 1 ? Overloading.best(tied, types) : resolution;
    }

    private static Diagnostic noMatch(
            Expression.Name name, List<CType> types, Resolution<?> resolution) {
        var arguments = new StringJoiner(", ", "(", ")");
        for (CType type : types) arguments.add(type.toString());
        Diagnostic error =
                Diagnostic.error(
                        name.span(),
                        resolution.ambiguous()
                                ? "the call of '%s' with %s is ambiguous"
                                        .formatted(name.text(), arguments)
                                : "no overload of '" + name.text() + "' takes " + arguments);
        List<?> candidates = resolution.candidates();
        int listed = Math.min(candidates.size(), MAX_LISTED_OVERLOADS);
        for (Object candidate : candidates.subList(0, listed))
            error = error.note("candidate: " + candidate);
        return listed < candidates.size()
                ? error.note("and " + (candidates.size() - listed) + " more")
                : error;
    }

    /** Converts the arguments, in place, for a function or builtin. */
    Expr bind(Overloading.Candidate callee, List<Expr> arguments, Expression.Name name) {
        if (!convert(callee, arguments, name)) return new Expr.Invalid(name.span());
        if (!(callee instanceof Overload builtin))
            return callOwn((FunctionSymbol) callee, arguments, name.span());
        var call = new Expr.BuiltinCall(builtin, arguments, builtin.result(), name.span());
        checker.valueWarnings.called(call);
        if (checker.doubles != null) checker.doubles.combined(arguments, call);
        return call;
    }

    /** The same without the call. Says whether there is the right number of arguments. */
    boolean convert(Overloading.Candidate callee, List<Expr> arguments, Expression.Name name) {
        List<CType> parameters = callee.parameters();
        Span span = name.span();
        if (arguments.size() < parameters.size()
                || (arguments.size() > parameters.size() && !callee.variadic())) {
            String count =
                    parameters.size() + (parameters.size() == 1 ? " argument" : " arguments");
            Diagnostic error =
                    Diagnostic.error(
                            span,
                            "'" + name.text() + "' takes " + count + ", not " + arguments.size());
            checker.diagnostics.add(
                    callee instanceof FunctionSymbol function
                            ? error.note(function.span(), "declared here")
                            : error);
            return false;
        }
        for (int i = 0; i < arguments.size(); i++) {
            Expr argument = arguments.get(i);
            if (i >= parameters.size()) {
                arguments.set(i, promoteVariadic(argument));
            } else if (argument.type().isArithmetic() && parameters.get(i).isArithmetic()) {
                arguments.set(i, checker.conversions.implicitly(argument, parameters.get(i)));
            } else if (!argument.type().equals(parameters.get(i))) {
                arguments.set(
                        i,
                        checker.conversions.assign(
                                argument,
                                parameters.get(i),
                                "for argument " + (i + 1) + " of '" + name.text() + "'"));
            }
        }
        return true;
    }

    Expr callOwn(FunctionSymbol function, List<Expr> arguments, Span span) {
        CType result = function.type().result();
        if (!result.isVoid() && !result.isComplete())
            return checker.error(
                    span, "'" + function.name() + "' returns the incomplete type '" + result + "'");
        if (checker.unused != null) checker.unused.use(function);
        var call = new Expr.Call(function, arguments, result, span);
        if (checker.body != null && checker.expressions.isEvaluated())
            checker.body.function().calls().add(call);
        return call;
    }

    /** The default argument promotions; without {@code double}, a {@code float} stays one. */
    private Expr promoteVariadic(Expr argument) {
        CType type = argument.type();
        if (type.scalar() == null && !(type instanceof PointerType)) {
            return checker.error(
                    argument.span(), "a value of type '" + type + "' cannot be printed");
        }
        if (!type.isFloating()) return checker.conversions.promote(argument);
        return checker.conversions.numeric(
                argument,
                checker.dialect.features().hasDouble() ? ScalarType.DOUBLE : ScalarType.FLOAT,
                argument.span());
    }
}
