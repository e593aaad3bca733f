package dev.quern.front.c.check;

import dev.quern.abi.AddressSpace;
import dev.quern.builtin.Overload;
import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.FunctionType;
import dev.quern.builtin.type.QualType;
import dev.quern.front.c.tree.Expr;
import dev.quern.front.c.tree.FunctionSymbol;
import dev.quern.front.c.tree.Place;
import dev.quern.front.c.tree.Stmt;
import dev.quern.front.c.tree.Variable;
import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;

/** Defines the functions that {@code asm} labels make aliases of other functions or of builtins. */
final class FunctionAliases {
    private FunctionAliases() {}

    static void define(Checker checker, List<FunctionSymbol> functions) {
        var defined = new HashMap<String, FunctionSymbol>();
        for (FunctionSymbol function : functions) {
            if (function.definition() == null) continue;
            FunctionSymbol earlier = defined.putIfAbsent(function.linkName(), function);
            if (earlier != null && !function.is(FunctionSymbol.Property.KERNEL))
                checker.conflict(
                        function.span(),
                        "the symbol '" + function.linkName() + "' is already defined",
                        earlier.span());
        }
        for (FunctionSymbol alias : functions) {
            if (alias.definition() != null) continue;
            FunctionSymbol own = defined.get(alias.linkName());
            Overload builtin = checker.builtins.forSymbol(alias.linkName());
            FunctionType type = own != null ? own.type() : builtin != null ? builtin.type() : null;
            if (type == null) continue;
            if (type.equals(alias.type())) {
                forward(alias, own, builtin);
            } else {
                checker.error(
                        alias.span(),
                        "'%s' has the symbol of '%s', but another type"
                                .formatted(alias, type.prototype(alias.linkName())));
            }
        }
    }

    private static void forward(
            FunctionSymbol alias, @Nullable FunctionSymbol own, @Nullable Overload builtin) {
        Span span = alias.span();
        var parameters = new ArrayList<Variable>();
        var arguments = new ArrayList<Expr>();
        for (CType type : alias.parameters()) {
            parameters.add(new Variable("", QualType.of(type, AddressSpace.PRIVATE), span));
            arguments.add(new Expr.Load(new Place.Named(parameters.getLast(), span)));
        }
        CType result = alias.type().result();
        Expr call =
                own != null
                        ? new Expr.Call(own, arguments, result, span)
                        : new Expr.BuiltinCall(
                                Objects.requireNonNull(builtin), arguments, result, span);
        if (call instanceof Expr.Call ownCall) alias.calls().add(ownCall);
        Stmt body = result.isVoid() ? new Stmt.Evaluate(call) : new Stmt.Return(call, span);
        // The symbol stays the other function's.
        alias.setLabel(alias.name() + ".alias");
        alias.add(FunctionSymbol.Property.STATIC);
        alias.define(new FunctionSymbol.Definition(parameters, body, span, span));
    }
}
