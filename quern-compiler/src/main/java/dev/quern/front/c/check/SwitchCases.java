package dev.quern.front.c.check;

import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.front.c.syntax.Expression;
import dev.quern.front.c.syntax.Statement;
import dev.quern.front.c.tree.Expr;
import dev.quern.front.c.tree.Label;
import dev.quern.front.c.tree.Stmt;
import dev.quern.source.Diagnostic;
import dev.quern.source.Span;
import dev.quern.source.Warning;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The labels of one switch statement. */
final class SwitchCases {
    private record Claim(Stmt.Case range, Span span) {}

    private final Checker checker;
    private final CType type;
    private final NavigableMap<Long, Claim> claims;
    private final Comparator<Long> order;
    private final boolean isLive;

    /** The value switched on, if it is a constant. */
    private final @Nullable Long chosen;

    private boolean isChosenTaken;
    private @Nullable Label defaultLabel;

    /** Starts on a switch on this promoted value. */
    SwitchCases(Checker checker, Expr value) {
        this.checker = checker;
        type = value.type();
        isLive = checker.isLive;
        chosen = value instanceof Expr.Literal literal ? literal.integer() : null;
        order = type == ScalarType.ULONG ? Long::compareUnsigned : Comparator.naturalOrder();
        claims = new TreeMap<>(order);
    }

    void add(Statement.CaseLabel syntax, Label target) {
        Expression end = syntax.last();
        Long first = value(syntax.first());
        Long last = end == null ? first : value(end);
        if (first == null || last == null) return;
        if (order.compare(first, last) > 0) {
            checker.diagnostics.warning(
                    Warning.EMPTY_CASE_RANGE, syntax.span(), "this case range is empty");
            return;
        }
        if (chosen == null
                || (order.compare(first, chosen) <= 0 && order.compare(chosen, last) <= 0)) {
            checker.isLive |= isLive;
            isChosenTaken = chosen != null;
        }
        Map.Entry<Long, Claim> below = claims.floorEntry(last);
        if (below != null && order.compare(below.getValue().range().last(), first) >= 0) {
            checker.error(
                    Diagnostic.error(syntax.first().span(), "this value already has a case")
                            .note(below.getValue().span(), "the earlier case is here"));
        } else {
            claims.put(first, new Claim(new Stmt.Case(first, last, target), syntax.span()));
        }
    }

    private @Nullable Long value(Expression syntax) {
        Expr.Literal value = checker.expressions.integerConstant(syntax, "a case's value");
        return value == null || type.isError()
                ? null
                : Folder.integer(value.integer(), type, value.span()).integer();
    }

    void addDefault(Label target, Span span) {
        if (defaultLabel != null) checker.error(span, "this switch already has a default");
        defaultLabel = target;
        checker.isLive |= isLive && !isChosenTaken;
    }

    List<Stmt.Case> cases() {
        var cases = new ArrayList<Stmt.Case>();
        for (Claim claim : claims.values()) cases.add(claim.range());
        return cases;
    }

    Label defaultOr(Label exit) {
        return defaultLabel != null ? defaultLabel : exit;
    }
}
