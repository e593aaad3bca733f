package dev.quern.front.c.check;

import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.EnumType;
import dev.quern.builtin.type.QualType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.builtin.type.SpecialType;
import dev.quern.front.c.syntax.Expression;
import dev.quern.front.c.syntax.Identifier;
import dev.quern.front.c.syntax.Statement;
import dev.quern.front.c.tree.Expr;
import dev.quern.front.c.tree.FunctionSymbol;
import dev.quern.front.c.tree.Label;
import dev.quern.front.c.tree.Stmt;
import dev.quern.front.c.tree.Variable;
import dev.quern.source.Diagnostic;
import dev.quern.source.Span;
import dev.quern.source.Warning;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/** Checks the statements of one function. */
final class StatementChecker {
    private record InScope(Variable variable, int depth) {}

    private final Checker checker;
    private final FunctionSymbol function;
    private final NamedLabels labels;

    /** The private variables in scope whose initialisers no jump can have bypassed so far. */
    private final List<InScope> dominating = new ArrayList<>();

    /** The depth of the scope that the innermost switch is in. */
    private int switchDepth;

    private @Nullable Label breakTarget;
    private @Nullable Label continueTarget;
    private @Nullable SwitchCases cases;

    /** The type returned. It is null in a block that infers it, until the first {@code return}. */
    private @Nullable CType result;

    private final boolean infersResult;

    StatementChecker(Checker checker, FunctionSymbol function, @Nullable CType result) {
        this.result = result;
        infersResult = result == null;
        this.checker = checker;
        this.function = function;
        labels = new NamedLabels(checker);
    }

    FunctionSymbol function() {
        return function;
    }

    CType result() {
        return result == null ? SpecialType.VOID : result;
    }

    void noteDeclared(Variable variable) {
        dominating.add(new InScope(variable, checker.symbols.depth()));
    }

    /** Checks the outermost block, which shares its scope with the parameters. */
    Stmt functionBody(Statement.Compound syntax) {
        boolean contracts = checker.contracts;
        Stmt body = sequence(syntax.items());
        checker.contracts = contracts;
        labels.finish();
        return body;
    }

    private Stmt check(@Nullable Statement syntax) {
        Stmt checked = dispatch(syntax);
        if (checked instanceof Stmt.Jump || checked instanceof Stmt.Return) checker.isLive = false;
        return checked;
    }

    private Stmt dispatch(@Nullable Statement syntax) {
        if (syntax instanceof Statement.Evaluate statement) return evaluate(statement.expression());
        if (syntax instanceof Statement.Declare statement)
            return checker.declarations.check(statement.declaration());
        if (syntax instanceof Statement.Compound block) return block(block);
        if (syntax instanceof Statement.If chain) return ifChain(chain);
        if (syntax instanceof Statement.Loop loop) return loop(loop);
        if (syntax instanceof Statement.Return statement) return returnStatement(statement);
        if (syntax instanceof Statement.Labeled labeled) return labeled(labeled);
        if (syntax instanceof Statement.Switch statement) return switchStatement(statement);
        if (syntax instanceof Statement.Break jump)
            return jump(breakTarget, jump.span(), "'break' must be in a loop or a switch");
        if (syntax instanceof Statement.Continue jump)
            return jump(continueTarget, jump.span(), "'continue' must be in a loop");
        if (syntax instanceof Statement.Goto jump)
            return new Stmt.Jump(labels.use(jump.label()), jump.label().span());
        if (syntax instanceof Statement.LocalLabels local) {
            for (Identifier name : local.names()) labels.declareLocal(name);
            return Stmt.NOTHING;
        }
        if (syntax instanceof Statement.Assembly assembly) {
            for (Identifier label : assembly.labels()) labels.use(label);
            return new AssemblyChecker(checker, assembly).check();
        }
        if (syntax == null || syntax instanceof Statement.Empty) return Stmt.NOTHING;
        throw new IllegalArgumentException("an unknown kind of statement");
    }

    private Stmt evaluate(@Nullable Expression syntax) {
        return syntax == null
                ? Stmt.NOTHING
                : new Stmt.Evaluate(checker.expressions.discarded(syntax));
    }

    private Stmt sequence(List<Statement> items) {
        var checked = new ArrayList<Stmt>(items.size());
        for (Statement item : items) checked.add(check(item));
        return new Stmt.Sequence(checked);
    }

    /** Opens a scope, and returns the state of {@code FP_CONTRACT}, which its end restores. */
    private boolean openBlock() {
        checker.openScope();
        labels.openBlock();
        return checker.contracts;
    }

    private void closeBlock(boolean contracts) {
        labels.closeBlock();
        checker.closeScope();
        checker.contracts = contracts;
        while (hasVariableDeeperThan(checker.symbols.depth())) dominating.removeLast();
    }

    private boolean hasVariableDeeperThan(int depth) {
        return !dominating.isEmpty() && dominating.getLast().depth() > depth;
    }

    private Stmt block(Statement.Compound syntax) {
        boolean contracts = openBlock();
        Stmt body = sequence(syntax.items());
        closeBlock(contracts);
        return body;
    }

    /** A statement expression has the value of its last statement, if that is an expression. */
    Expr statementExpression(Expression.StatementExpression syntax) {
        List<Statement> items = syntax.body().items();
        int count = items.size();
        while (count > 0 && items.get(count - 1) instanceof Statement.Empty) count--;
        if (count > 0 && items.get(count - 1) instanceof Statement.Labeled labeled) {
            items = new ArrayList<>(items.subList(0, count - 1));
            items.add(new Statement.Labeled(labeled.labels(), new Statement.Empty()));
            items.add(labeled.body());
            count++;
        }
        Expression last =
                count > 0 && items.get(count - 1) instanceof Statement.Evaluate statement
                        ? statement.expression()
                        : null;
        SwitchCases outerCases = cases;
        cases = null;
        labels.enterStatementExpression();
        boolean contracts = openBlock();
        Stmt effects = sequence(items.subList(0, last == null ? count : count - 1));
        Expr result = last == null ? null : checker.expressions.value(last);
        closeBlock(contracts);
        labels.leaveStatementExpression();
        cases = outerCases;
        return new Expr.Sequence(
                effects, result, result == null ? SpecialType.VOID : result.type(), syntax.span());
    }

    private Expr condition(Expression syntax) {
        if (syntax instanceof Expression.Assignment assignment && assignment.operator() == null) {
            checker.diagnostics.add(
                    Diagnostic.warning(
                                    Warning.ASSIGNED_CONDITION,
                                    syntax.span(),
                                    "this condition is an assignment")
                            .help("write '==' to compare, or put the assignment in parentheses"));
        }
        return checker.conversions.condition(checker.expressions.value(syntax));
    }

    private Stmt ifChain(Statement.If syntax) {
        var arms = new ArrayList<Stmt.Arm>();
        boolean goesOn = false;
        for (Statement.Arm arm : syntax.arms()) {
            Expr condition = condition(arm.condition());
            boolean isTested = checker.isLive;
            checker.isLive = isTested && !condition.isAlways(false);
            arms.add(new Stmt.Arm(condition, check(arm.body())));
            goesOn |= checker.isLive;
            checker.isLive = isTested && !condition.isAlways(true);
        }
        Stmt otherwise = check(syntax.otherwise());
        checker.isLive |= goesOn;
        return new Stmt.If(arms, otherwise);
    }

    private Stmt loop(Statement.Loop syntax) {
        boolean contracts = openBlock();
        Stmt.Unrolling unrolling = unrolling(syntax.unroll());
        Stmt setup = check(syntax.setup());
        var next = new Label("loop.next");
        var exit = new Label("loop.end");
        Stmt body = syntax.testsFirst() ? Stmt.NOTHING : loopBody(syntax.body(), next, exit);
        Expression test = syntax.condition();
        Expr condition = test == null ? Folder.truth(true, syntax.span()) : condition(test);
        if (test != null) checker.operatorWarnings.loopCondition(test, condition);
        boolean wasLive = checker.isLive;
        checker.isLive = wasLive && !condition.isAlways(false);
        Stmt step = evaluate(syntax.step());
        if (syntax.testsFirst()) body = loopBody(syntax.body(), next, exit);
        checker.isLive = wasLive;
        closeBlock(contracts);
        return new Stmt.Sequence(
                List.of(
                        setup,
                        new Stmt.Loop(
                                condition,
                                body,
                                step,
                                syntax.testsFirst(),
                                unrolling,
                                next,
                                exit,
                                syntax.span())));
    }

    private Stmt loopBody(Statement syntax, Label next, Label exit) {
        Label outerBreak = breakTarget;
        Label outerContinue = continueTarget;
        breakTarget = exit;
        continueTarget = next;
        boolean wasLive = checker.isLive;
        Stmt body = check(syntax);
        checker.isLive = wasLive;
        breakTarget = outerBreak;
        continueTarget = outerContinue;
        return body;
    }

    private Stmt.Unrolling unrolling(Statement.@Nullable Unroll request) {
        if (request == null) return Stmt.Unrolling.UNSPECIFIED;
        Expr.Literal count =
                checker.expressions.integerConstant(
                        request.count(), "the number of times to unroll");
        if (count != null && count.integer() < 0)
            checker.error(count.span(), "the number of times to unroll cannot be negative");
        return count != null && count.integer() <= 1
                ? Stmt.Unrolling.FORBIDDEN
                : Stmt.Unrolling.WANTED;
    }

    private Stmt switchStatement(Statement.Switch syntax) {
        Expr value = checker.expressions.value(syntax.value());
        if (value.type().isInteger()) {
            value = checker.conversions.promote(value);
        } else if (!value.isError()) {
            value =
                    checker.error(
                            value.span(), "a switch needs an integer, not '" + value.type() + "'");
        }
        SwitchCases outerCases = cases;
        Label outerBreak = breakTarget;
        int outerDepth = switchDepth;
        var own = new SwitchCases(checker, value);
        var exit = new Label("switch.end");
        cases = own;
        breakTarget = exit;
        switchDepth = checker.symbols.depth();
        boolean wasLive = checker.isLive;
        checker.isLive = false;
        Stmt body = check(syntax.body());
        checker.isLive = wasLive;
        cases = outerCases;
        breakTarget = outerBreak;
        switchDepth = outerDepth;
        return new Stmt.Switch(value, own.cases(), own.defaultOr(exit), body, exit, syntax.span());
    }

    private Stmt labeled(Statement.Labeled syntax) {
        var items = new ArrayList<Stmt>();
        Label caseTarget = null;
        for (Statement.Label label : syntax.labels()) {
            if (label instanceof Statement.NamedLabel named) {
                items.add(new Stmt.Mark(labels.define(named.name())));
                bypassInitializers(0);
                checker.isLive = true;
                continue;
            }
            if (caseTarget == null) {
                caseTarget = new Label("case");
                items.add(new Stmt.Mark(caseTarget));
                bypassInitializers(switchDepth);
            }
            addCase(label, caseTarget);
        }
        items.add(check(syntax.body()));
        return new Stmt.Sequence(items);
    }

    /** Notes that a jump from a scope of this depth skips the declarations in deeper ones. */
    private void bypassInitializers(int depth) {
        while (hasVariableDeeperThan(depth)) dominating.removeLast().variable().markNeedsMemory();
    }

    private void addCase(Statement.Label label, Label target) {
        Span span =
                label instanceof Statement.CaseLabel value
                        ? value.span()
                        : ((Statement.DefaultLabel) label).span();
        if (cases == null) {
            checker.error(span, "this label must be in a switch");
        } else if (label instanceof Statement.CaseLabel value) {
            cases.add(value, target);
        } else {
            cases.addDefault(target, span);
        }
    }

    private Stmt jump(@Nullable Label target, Span span, String misplaced) {
        if (target != null) return new Stmt.Jump(target, span);
        checker.error(span, misplaced);
        return Stmt.NOTHING;
    }

    /**
     * Takes a block's result type from a {@code return}. Says whether it agrees with the others.
     */
    private boolean infer(CType type, Span span) {
        if (result == null) result = checker.functions.resultType(QualType.of(type), span);
        if (result.isError() || type.isError()) return false;
        // An enumerator is an int, and may be returned beside a variable of its enum.
        boolean mixesEnum =
                (result instanceof EnumType && type == ScalarType.INT)
                        || (type instanceof EnumType && result == ScalarType.INT);
        if (mixesEnum || TypeResolver.compatible(result, type)) return true;
        checker.error(
                Diagnostic.error(
                                span,
                                "this block returns '%s' here, but '%s' earlier"
                                        .formatted(type, result))
                        .help("write the result's type after the '^'"));
        return false;
    }

    private Stmt returnStatement(Statement.Return syntax) {
        Span span = syntax.span();
        Expression written = syntax.value();
        Expr value = written == null ? null : checker.expressions.value(written);
        if (infersResult && !infer(value == null ? SpecialType.VOID : value.type(), span))
            return Stmt.NOTHING;
        CType result = result();
        if (value == null) {
            if (!result.isVoid()
                    && !result.isError()
                    && !function.is(FunctionSymbol.Property.KERNEL)) {
                checker.error(
                        span,
                        "'" + function.name() + "' must return a value of type '" + result + "'");
            }
            return new Stmt.Return(null, span);
        }
        checker.valueWarnings.returned(value, result);
        if (!result.isVoid())
            return new Stmt.Return(
                    checker.conversions.assign(value, result, "for the function's result"), span);
        if (!value.type().isVoid() && !value.isError())
            checker.error(
                    span, "the void function '" + function.name() + "' cannot return a value");
        return new Stmt.Sequence(List.of(new Stmt.Evaluate(value), new Stmt.Return(null, span)));
    }
}
