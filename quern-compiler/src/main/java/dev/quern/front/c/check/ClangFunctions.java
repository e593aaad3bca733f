package dev.quern.front.c.check;

import dev.quern.abi.AddressSpace;
import dev.quern.builtin.Overload;
import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.PointerType;
import dev.quern.front.c.tree.Expr;
import dev.quern.ir.Constant;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;

/** Checks calls of those of clang's builtins that are rows of the table. */
final class ClangFunctions {
    private ClangFunctions() {}

    static Expr call(Invocation call, List<Expr> arguments) {
        Checker checker = call.checker();
        List<Overload> overloads = checker.builtins.overloads(call.text());
        if (overloads.size() > 1) unify(checker, overloads.getFirst(), arguments);
        Overload chosen = forAddressSpaces(overloads, arguments);
        Expr checked =
                chosen != null
                        ? checker.calls.bind(chosen, arguments, call.name())
                        : checker.calls.choose(call.name(), List.of(), arguments);
        if (!(checked instanceof Expr.BuiltinCall bound)) return checked;
        Constant known = evaluate(checker, bound);
        if (known != null) return new Expr.Literal(known, bound.type(), bound.span());
        // Under its usual name, a math function is seen by the call simplifier and by each target.
        return new Expr.BuiltinCall(
                checker.builtins.original(bound.callee()),
                bound.arguments(),
                bound.type(),
                bound.span());
    }

    /** Where all parameters have one type, applies the usual arithmetic conversions. */
    private static void unify(Checker checker, Overload model, List<Expr> arguments) {
        if (arguments.size() < 2
                || model.parameters().size() != arguments.size()
                || new HashSet<>(model.parameters()).size() > 1) return;
        CType common = arguments.getFirst().type();
        for (Expr argument : arguments) {
            if (!argument.type().isArithmetic()) return;
            common = checker.operators.commonType(common, argument.type(), argument.span());
        }
        for (int i = 0; i < arguments.size(); i++)
            arguments.set(
                    i,
                    checker.conversions.numeric(arguments.get(i), common, arguments.get(i).span()));
    }

    /** Overloads that take pointers differ only in their spaces: the one that matches, if any. */
    private static @Nullable Overload forAddressSpaces(
            List<Overload> overloads, List<Expr> arguments) {
        List<AddressSpace> given = spaces(CallChecker.typesOf(arguments));
        if (given.isEmpty()) return null;
        for (Overload overload : overloads) {
            if (spaces(overload.parameters()).equals(given)) return overload;
        }
        return null;
    }

    private static List<AddressSpace> spaces(List<CType> types) {
        var spaces = new ArrayList<AddressSpace>();
        for (CType type : types) {
            if (type instanceof PointerType pointer) spaces.add(pointer.space());
        }
        return spaces;
    }

    private static @Nullable Constant evaluate(Checker checker, Expr.BuiltinCall call) {
        BuiltinEvaluator evaluator = checker.dialect.evaluator();
        if (evaluator == null || !call.callee().isPure()) return null;
        var constants = new ArrayList<Constant>();
        for (Expr argument : call.arguments()) {
            if (!(argument instanceof Expr.Literal literal)) return null;
            constants.add(literal.value());
        }
        return evaluator.evaluate(call.callee(), constants);
    }
}
