package dev.quern.front.c.check;

import dev.quern.abi.AddressSpace;
import dev.quern.builtin.Overload;
import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.PointerType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.front.c.syntax.Expression;
import dev.quern.front.c.tree.Expr;
import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

import java.util.List;

/** The names that are called like functions but handled by the checker, such as {@code as_type}. */
final class SpecialCalls {
    private SpecialCalls() {}

    /** The checked call, or null if the name is not special. */
    static @Nullable Expr call(Checker checker, Expression.Name name, List<Expression> arguments) {
        String text = name.text();
        var call = new Invocation(checker, name, arguments);
        if (text.startsWith("as_")) return reinterpret(call);
        if (PipeChecker.handles(text)) return PipeChecker.check(call);
        if (text.startsWith("to_")) return narrowPointer(call);
        return text.startsWith("__") ? new ClangCalls(call).check() : null;
    }

    private static @Nullable Expr reinterpret(Invocation call) {
        Checker checker = call.checker();
        String typeName = call.text().substring("as_".length());
        CType type = ScalarType.named(typeName);
        if (type == null && !typeName.isEmpty()) type = Predeclared.type(typeName, checker.dialect);
        if (type == null || type.scalar() == null || type == ScalarType.BOOL) return null;
        if (!call.takes(1, 1)) return call.invalid();
        return checker.casts.reinterpret(
                call.value(0), checker.types.available(type, call.span()).type(), call.span());
    }

    /** {@code to_global} and the like keep the pointee type, which no table row can express. */
    private static @Nullable Expr narrowPointer(Invocation call) {
        Checker checker = call.checker();
        List<Overload> rows = checker.builtins.overloads("__" + call.text());
        if (rows.isEmpty()) return null;
        if (!call.takes(1, 1)) return call.invalid();
        Expr value = call.value(0);
        if (!(value.type() instanceof PointerType pointer)
                || pointer.space() == AddressSpace.CONSTANT)
            return call.needs("a generic pointer", value);
        Overload row = rows.getFirst();
        Span span = call.span();
        Expr generic =
                checker.conversions.pointer(value, (PointerType) row.parameters().getFirst(), span);
        var result = new PointerType(pointer.pointee().in(((PointerType) row.result()).space()));
        return new Expr.BuiltinCall(row, List.of(generic), result, span);
    }
}
