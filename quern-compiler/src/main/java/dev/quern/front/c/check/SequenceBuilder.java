package dev.quern.front.c.check;

import dev.quern.abi.AddressSpace;
import dev.quern.builtin.type.QualType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.front.c.tree.Expr;
import dev.quern.front.c.tree.Initializer;
import dev.quern.front.c.tree.Place;
import dev.quern.front.c.tree.Stmt;
import dev.quern.front.c.tree.Variable;
import dev.quern.source.Span;

import java.util.ArrayList;
import java.util.List;

/** Builds an expression out of statements, for constructs that use an operand more than once. */
final class SequenceBuilder {
    private final Checker checker;
    private final Span span;
    private final List<Stmt> statements = new ArrayList<>();

    SequenceBuilder(Checker checker, Span span) {
        this.checker = checker;
        this.span = span;
    }

    void add(Stmt statement) {
        statements.add(statement);
    }

    /** Evaluates an expression for its effects. */
    void run(Expr value) {
        if (!(value instanceof Expr.Literal)) add(new Stmt.Evaluate(value));
    }

    void assign(Place target, Expr value) {
        run(new Expr.Assign(target, value, target.type(), span));
    }

    /** Evaluates an expression now, and gives one that stands for its value. */
    Expr keep(Expr value) {
        return value instanceof Expr.Literal ? value : new Expr.Load(variable(value));
    }

    /** A new private variable that starts with a value. */
    Place.Named variable(Expr value) {
        var variable =
                new Variable("temporary", QualType.of(value.type(), AddressSpace.PRIVATE), span);
        add(new Stmt.Initialize(variable, Initializer.of(value, checker.model)));
        return new Place.Named(variable, span);
    }

    /** As {@link #keep}, but fast math must not reassociate or contract across the value. */
    Expr hide(Expr value) {
        ScalarType element = value.type().scalar();
        checker.fencesFloats |= element != null && element.isFloating();
        return keep(value);
    }

    /** Adds a fence for global and local memory. */
    void fence() {
        Expr allMemory = Folder.integer(3, ScalarType.UINT, span);
        run(checker.calls.callHidden("mem_fence", span, allMemory));
    }

    /** The steps so far, and then a value. */
    Expr giving(Expr result) {
        if (statements.isEmpty() || result.isError()) return result;
        return new Expr.Sequence(asStatement(), result, result.type(), span);
    }

    Stmt asStatement() {
        return new Stmt.Sequence(List.copyOf(statements));
    }
}
