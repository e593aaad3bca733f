package dev.quern.front.c.flow;

import dev.quern.front.c.tree.Expr;

import java.util.List;

/** The operands of the expressions that evaluate all of theirs, and touch no variable. */
final class Operands {
    private Operands() {}

    static List<Expr> of(Expr value) {
        if (value instanceof Expr.Binary binary) return List.of(binary.left(), binary.right());
        if (value instanceof Expr.Unary unary) return List.of(unary.operand());
        if (value instanceof Expr.Compare test) return List.of(test.left(), test.right());
        if (value instanceof Expr.Call call) return call.arguments();
        if (value instanceof Expr.BuiltinCall call) return call.arguments();
        if (value instanceof Expr.Compose vector) return vector.parts();
        if (value instanceof Expr.Extract lane) return List.of(lane.vector(), lane.index());
        if (value instanceof Expr.Select select)
            return List.of(select.mask(), select.then(), select.otherwise());
        if (!(value instanceof Expr.Swizzle swizzle)) return List.of();
        Expr second = swizzle.second();
        return second == null ? List.of(swizzle.first()) : List.of(swizzle.first(), second);
    }
}
