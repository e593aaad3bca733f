package dev.quern.front.c.check;

import dev.quern.builtin.type.ArrayType;
import dev.quern.builtin.type.AtomicType;
import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.QualType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.builtin.type.VectorType;
import dev.quern.front.c.syntax.Expression;
import dev.quern.front.c.syntax.TypeName;
import dev.quern.front.c.tree.Expr;
import dev.quern.front.c.tree.Place;
import dev.quern.front.c.tree.Stmt;
import dev.quern.front.c.tree.Symbol;
import dev.quern.front.c.tree.Variable;
import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/**
 * Dispatches each kind of expression to its checker, and checks names and GNU extensions itself.
 */
final class ExpressionChecker {
    private final Checker checker;
    private final Folder fold;
    private int unevaluatedDepth;

    ExpressionChecker(Checker checker, Folder fold) {
        this.checker = checker;
        this.fold = fold;
    }

    /** Checks an expression, leaving an lvalue as a {@link Place}. */
    Expr check(Expression syntax) {
        if (syntax instanceof Expression.Name name) return name(name);
        if (syntax instanceof Expression.Parenthesized group) return check(group.inner());
        if (syntax instanceof Expression.Numeral number) {
            Expr value = checker.literals.number(number.text(), number.span());
            if (checker.doubles != null) checker.doubles.literal(value);
            return value;
        }
        if (syntax instanceof Expression.Binary binary) return checker.operators.binary(binary);
        if (syntax instanceof Expression.Index index) return checker.accesses.index(index);
        if (syntax instanceof Expression.Assignment assignment)
            return checker.operators.assignment(assignment);
        if (syntax instanceof Expression.Call call) return checker.calls.call(call);
        if (syntax instanceof Expression.Member member) return checker.accesses.member(member);
        if (syntax instanceof Expression.Cast cast) return checker.casts.cast(cast);
        if (syntax instanceof Expression.Unary unary) return checker.operators.unary(unary);
        if (syntax instanceof Expression.Increment increment)
            return checker.operators.increment(increment);
        if (syntax instanceof Expression.Conditional conditional)
            return checker.conditionals.check(conditional);
        if (syntax instanceof Expression.Comma comma) return comma(comma);
        if (syntax instanceof Expression.CharacterLiteral character)
            return checker.literals.character(character.text(), character.span());
        if (syntax instanceof Expression.StringLiteral string)
            return Literals.string(checker.literals.bytes(string), string.span());
        if (syntax instanceof Expression.CompoundLiteral literal)
            return checker.declarations.compoundLiteral(literal);
        if (syntax instanceof Expression.Measure measure) return measure(measure);
        if (syntax instanceof Expression.OffsetOf offsetOf)
            return checker.accesses.offsetOf(offsetOf);
        if (syntax instanceof Expression.Retype retype) return checker.casts.retype(retype);
        if (syntax instanceof Expression.SameType same) return sameType(same);
        if (syntax instanceof Expression.Generic generic) {
            Expression chosen = choose(generic);
            return chosen == null ? new Expr.Invalid(generic.span()) : check(chosen);
        }
        if (syntax instanceof Expression.StatementExpression block)
            return checker.body == null
                    ? checker.error(
                            block.span(), "a statement expression must be inside a function")
                    : checker.body.statementExpression(block);
        if (syntax instanceof Expression.BlockLiteral block) return checker.blocks().literal(block);
        return checker.error(syntax.span(), "a braced list cannot stand here");
    }

    /** Checks an expression for its value. */
    Expr value(Expression syntax) {
        return read(check(syntax));
    }

    /** The value of an operand that is skipped where the condition has the given truth. */
    Expr valueUnless(Expr condition, boolean truth, Expression syntax) {
        boolean wasLive = checker.isLive;
        if (condition.type().isScalar() && Conversions.withoutPromotion(condition).isAlways(truth))
            checker.isLive = false;
        Expr value = value(syntax);
        checker.isLive = wasLive;
        return value;
    }

    /** Checks an expression whose value is thrown away. */
    Expr discarded(Expression syntax) {
        Expr value = value(syntax);
        checker.valueWarnings.discarded(syntax, value);
        if (checker.unused != null) checker.unused.discarded(value);
        return value;
    }

    /** A modifiable list of the values of all, or null if one has a fault. */
    @Nullable List<Expr> values(List<Expression> written) {
        var values = new ArrayList<Expr>(written.size());
        boolean valid = true;
        for (Expression syntax : written) {
            values.add(value(syntax));
            valid &= !values.getLast().isError();
        }
        return valid ? values : null;
    }

    /** Reads a place, or turns an array into a pointer to its first element. */
    Expr read(Expr expression) {
        if (!(expression instanceof Place place)) return expression;
        CType type = place.type();
        Span span = place.span();
        if (type instanceof ArrayType array)
            return checker.accesses.addressOf(place, array.element(), span);
        if (type.isVoid() && place instanceof Place.Pointee pointee)
            return Conversions.discard(pointee.pointer(), span);
        if (type instanceof AtomicType)
            return checker.calls.callBuiltin(
                    "atomic_load", checker.accesses.addressOf(place, span));
        if (!type.isComplete())
            return checker.error(
                    span, "cannot read an object of the incomplete type '" + type + "'");
        checker.valueWarnings.accessed(place);
        return type.isError() || !checker.allowsAccessTo(place, span)
                ? new Expr.Invalid(span)
                : fold.load(place);
    }

    /** Checks an expression that is never run. */
    Expr unevaluated(Expression syntax) {
        unevaluatedDepth++;
        Expr result = check(syntax);
        unevaluatedDepth--;
        return result;
    }

    boolean isEvaluated() {
        return unevaluatedDepth == 0;
    }

    QualType typeOf(Expression syntax) {
        Expr operand = unevaluated(syntax);
        if (operand instanceof Place.Named named)
            return named.qualType().aligned(named.variable().alignment(checker.model));
        return operand instanceof Place place ? place.qualType() : QualType.of(operand.type());
    }

    /** The value of an integer constant expression, or null if there is none or after a report. */
    Expr.@Nullable Literal integerConstant(@Nullable Expression syntax, String what) {
        if (syntax == null) return null;
        Expr value = value(syntax);
        if (value instanceof Expr.Literal literal && value.type().isInteger()) return literal;
        if (!value.isError())
            checker.error(syntax.span(), what + " must be an integer known at compile time");
        return null;
    }

    static Expression withoutParentheses(Expression syntax) {
        Expression inner = syntax;
        while (inner instanceof Expression.Parenthesized group) inner = group.inner();
        return inner;
    }

    private Expr name(Expression.Name name) {
        Span span = name.span();
        Symbol symbol = checker.symbols.find(name.text());
        if (symbol instanceof Variable variable) {
            checker.declarations.noteUse(variable);
            return checker.blocks == null
                    ? new Place.Named(variable, span)
                    : checker.blocks.use(variable, name);
        }
        if (symbol instanceof Symbol.Enumerator constant)
            return new Expr.Literal(constant.value().value(), constant.value().type(), span);
        Expr predeclared = symbol == null ? predeclared(name.text(), span) : null;
        if (predeclared != null) return predeclared;
        if (symbol instanceof Symbol.Typedef
                || (symbol == null && checker.dialect.isPredeclaredType(name.text()))) {
            return checker.error(
                    span, "expected an expression, found the type '" + name.text() + "'");
        }
        if (symbol != null || checker.builtins.has(name.text())) {
            return checker.error(
                    span,
                    "the function '"
                            + name.text()
                            + "' can only be called: OpenCL C has no pointers to functions");
        }
        checker.unknown.reportValue(name, false);
        return new Expr.Invalid(span);
    }

    private @Nullable Expr predeclared(String name, Span span) {
        return switch (name) {
            case "true", "false" -> Folder.truth(name.equals("true"), span);
            case "__func__", "__FUNCTION__", "__PRETTY_FUNCTION__" -> {
                String function = checker.body == null ? "" : checker.body.function().name();
                yield Literals.string(function.getBytes(StandardCharsets.UTF_8), span);
            }
            default -> {
                int value = Predeclared.enumerator(name);
                yield value < 0 ? null : Folder.integer(value, ScalarType.INT, span);
            }
        };
    }

    private Expr comma(Expression.Comma comma) {
        var effects = new ArrayList<Stmt>();
        for (Expression item : comma.items().subList(0, comma.items().size() - 1)) {
            Expr value = discarded(item);
            if (!(value instanceof Expr.Literal)) effects.add(new Stmt.Evaluate(value));
        }
        Expr last = value(comma.items().getLast());
        return effects.isEmpty()
                ? last
                : new Expr.Sequence(new Stmt.Sequence(effects), last, last.type(), comma.span());
    }

    private Expr measure(Expression.Measure measure) {
        Span span = measure.span();
        QualType measured = checker.types.resolve(measure.type());
        CType type = measured.type();
        if (type.isError()) return new Expr.Invalid(span);
        if (measure.dimension() == Expression.Dimension.VECTOR_ELEMENTS) {
            return type instanceof VectorType
                    ? Folder.integer(type.lanes(), checker.model.sizeType(), span)
                    : checker.error(
                            span, "'__builtin_vectorelements' needs a vector, not '" + type + "'");
        }
        if (measure.dimension() == Expression.Dimension.VEC_STEP) {
            if (type.scalar() == null && !type.isVoid())
                return checker.error(
                        span, "vec_step needs a number or a vector, not '" + type + "'");
            return Folder.integer(
                    type instanceof VectorType vector ? vector.storedLanes() : 1,
                    checker.model.sizeType(),
                    span);
        }
        checker.valueWarnings.measured(measure);
        if (!type.isComplete())
            return checker.error(
                    span, "the incomplete type '" + type + "' has no size or alignment");
        long bytes =
                measure.dimension() == Expression.Dimension.SIZEOF
                        ? checker.model.sizeOf(type)
                        : checker.model.alignOf(measured);
        return Folder.integer(bytes, checker.model.sizeType(), span);
    }

    private Expr sameType(Expression.SameType same) {
        CType first = checker.types.resolve(same.first()).type();
        CType second = checker.types.resolve(same.second()).type();
        return Folder.integer(
                TypeResolver.compatible(first, second) ? 1 : 0, ScalarType.INT, same.span());
    }

    /** The expression that a {@code _Generic} selects, or null after a report. */
    @Nullable Expression choose(Expression.Generic generic) {
        CType control = read(unevaluated(generic.control())).type();
        Expression chosen = null;
        Expression fallback = null;
        for (Expression.Association choice : generic.choices()) {
            TypeName written = choice.type();
            QualType type = written == null ? null : checker.types.resolve(written);
            if (type == null) {
                fallback = choice.value();
            } else if (type.qualifiers() == 0 && TypeResolver.compatible(type.type(), control)) {
                if (chosen != null)
                    checker.error(
                            choice.value().span(),
                            "'_Generic' has two choices for '" + control + "'");
                chosen = choice.value();
            }
        }
        if (control.isError()) return null;
        if (chosen == null && fallback == null)
            checker.error(generic.span(), "'_Generic' has no choice for '" + control + "'");
        return chosen != null ? chosen : fallback;
    }
}
