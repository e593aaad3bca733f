package dev.quern.front.c.check;

import dev.quern.abi.AddressSpace;
import dev.quern.builtin.type.ArrayType;
import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.PointerType;
import dev.quern.builtin.type.QualType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.front.c.syntax.Expression;
import dev.quern.front.c.tree.Expr;
import dev.quern.front.c.tree.Place;
import dev.quern.front.c.tree.Stmt;
import dev.quern.source.Span;

import java.util.ArrayList;
import java.util.List;

/** Checks clang's builtins that read or write through a pointer to any type. */
final class ClangAccesses {
    /** A larger {@code memmove} is a loop, not a copy through a temporary. */
    private static final int MAX_MOVED_AT_ONCE = 256;

    private final Invocation call;
    private final Checker checker;
    private final Span span;

    ClangAccesses(Invocation call) {
        this.call = call;
        checker = call.checker();
        span = call.span();
    }

    /** A non-temporal load. No target uses the hint. */
    Expr load() {
        return checker.expressions.read(pointee(call.value(0)));
    }

    Expr store() {
        Expr value = call.value(0);
        Place target = checker.accesses.writable(pointee(call.value(1)), span);
        Expr converted = target == null ? call.invalid() : call.convert(value, target.type());
        if (target == null || converted.isError()) return call.invalid();
        return Conversions.discard(new Expr.Assign(target, converted, target.type(), span), span);
    }

    private Expr pointee(Expr address) {
        if (address.type() instanceof PointerType pointer
                && (pointer.target().scalar() != null || pointer.target() instanceof PointerType))
            return checker.accesses.dereference(address, span);
        return call.needs("a pointer to a number, a vector or a pointer", address);
    }

    Expr loadHalf() {
        Expr address = call.value(0);
        if (address.isError()) return address;
        return call.convert(callWithHalf("vload_half", start(), address), widenedHalf());
    }

    Expr storeHalf() {
        Expr value = call.convert(call.value(0), widenedHalf());
        Expr address = call.value(1);
        if (value.isError() || address.isError()) return call.invalid();
        return callWithHalf("vstore_half", value, start(), address);
    }

    private CType widenedHalf() {
        ScalarType type = call.text().endsWith("ff") ? ScalarType.FLOAT : ScalarType.DOUBLE;
        return checker.types.available(type, span).type();
    }

    private Expr start() {
        return Folder.zero(checker.model.sizeType(), span);
    }

    private Expr callWithHalf(String name, Expr... arguments) {
        return checker.calls.choose(
                new Expression.Name(name, span), List.of(), new ArrayList<>(List.of(arguments)));
    }

    /** {@code memcpy}, {@code memmove}, {@code memset}, or the inline form of one. */
    Expr writeBytes() {
        List<Expr> values = call.values();
        if (values == null) return call.invalid();
        boolean isInline = call.text().endsWith("_inline");
        boolean moves = call.text().endsWith("move");
        if (values.get(2) instanceof Expr.Literal count
                && count.type().isInteger()
                && !(moves && count.integer() > MAX_MOVED_AT_ONCE)) {
            Expr written = writeBytes(values.get(0), values.get(1), count.integer(), moves);
            return isInline ? Conversions.discard(written, span) : written;
        }
        return isInline
                ? call.error("needs a size that is known at compile time")
                : ClangFunctions.call(call, values);
    }

    private Expr writeBytes(Expr destination, Expr source, long count, boolean mayOverlap) {
        if (!checker.types.fits(ScalarType.CHAR, count, span)) return call.invalid();
        boolean copies = !call.text().contains("memset");
        if (!(destination.type() instanceof PointerType to)
                || to.space() == AddressSpace.CONSTANT
                || copies != (source.type() instanceof PointerType))
            return call.error(
                    "cannot take '" + destination.type() + "' and '" + source.type() + "'");
        var steps = new SequenceBuilder(checker, span);
        Expr start = steps.keep(destination);
        Place target = bytesAt(start, count);
        if (copies) {
            Expr bytes = new Expr.Load(bytesAt(source, count));
            steps.assign(target, mayOverlap ? steps.keep(bytes) : bytes);
        } else {
            steps.add(new Stmt.Fill(target, call.convert(source, ScalarType.CHAR)));
        }
        return steps.giving(checker.conversions.toVoidPointer(start));
    }

    private Place bytesAt(Expr pointer, long count) {
        AddressSpace space = ((PointerType) pointer.type()).space();
        return new Place.Pointee(
                pointer, QualType.of(new ArrayType(ScalarType.CHAR, count), space), span);
    }
}
