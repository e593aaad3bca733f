package dev.quern.front.c.check;

import dev.quern.abi.AddressSpace;
import dev.quern.builtin.type.PointerType;
import dev.quern.front.c.tree.Expr;
import dev.quern.front.c.tree.Initializer;
import dev.quern.front.c.tree.Place;
import dev.quern.front.c.tree.StaticData;
import dev.quern.front.c.tree.Variable;
import dev.quern.ir.Constant;
import dev.quern.ir.Type;
import dev.quern.source.Diagnostic;
import dev.quern.source.Limits;
import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Turns an initialiser into bytes at compile time. */
final class StaticEvaluator {
    private final Checker checker;
    private final NavigableMap<Long, StaticData.Address> addresses = new TreeMap<>();
    private final byte[] bytes;

    private StaticEvaluator(Checker checker, Initializer initializer, Span span) {
        this.checker = checker;
        long end = 0;
        for (Initializer.Entry entry : initializer.entries())
            end = Math.max(end, entry.offset() + entry.size());
        checker.initialBytes += end;
        if (checker.initialBytes > Limits.INITIAL_BYTES)
            throw checker.diagnostics.fatal(
                    Diagnostic.error(
                            span,
                            "initialisers give more than " + Limits.INITIAL_BYTES + " bytes"));
        bytes = new byte[(int) end];
    }

    /** Whether every value is a literal, so that {@link #evaluate} cannot fail. */
    static boolean isAllLiterals(Initializer initializer) {
        for (Initializer.Entry entry : initializer.entries()) {
            if (entry.value() != null && !(entry.value() instanceof Expr.Literal)) return false;
        }
        return true;
    }

    /** The initial data of a variable. The first value that is not constant is reported. */
    static StaticData evaluate(Checker checker, Initializer initializer, Variable variable) {
        var evaluator = new StaticEvaluator(checker, initializer, variable.span());
        for (Initializer.Entry entry : initializer.entries()) {
            Expr value = entry.value();
            evaluator.clear((int) entry.offset(), (int) entry.size());
            if (value != null
                    && !value.isError()
                    && !evaluator.write(value, (int) entry.offset())) {
                checker.error(
                        value.span(),
                        "the initialiser of %s variable '%s' must be known at compile time"
                                .formatted(variable.space().keyword(), variable.name()));
                break;
            }
        }
        return new StaticData(evaluator.bytes, new ArrayList<>(evaluator.addresses.values()));
    }

    private void clear(int offset, int size) {
        Arrays.fill(bytes, offset, offset + size, (byte) 0);
        if (!addresses.isEmpty()) addresses.subMap((long) offset, (long) offset + size).clear();
    }

    private boolean write(Expr value, int offset) {
        if (value instanceof Expr.Literal literal) {
            if (value.type().scalar() != null) Folder.write(literal.value(), bytes, offset);
            return true;
        }
        if (value instanceof Expr.Load load) return copy(load.place(), offset);
        return value.type() instanceof PointerType
                && writeAddress(StaticAddress.heldBy(value), offset);
    }

    private boolean writeAddress(@Nullable StaticAddress address, int offset) {
        if (address == null) return false;
        Variable base = address.base();
        if (base == null) {
            Folder.write(
                    Constant.of(Type.integer(checker.model.pointerBits()), address.offset()),
                    bytes,
                    offset);
            return true;
        }
        addresses.put((long) offset, new StaticData.Address(offset, base, address.offset()));
        return base.space() == AddressSpace.GLOBAL || base.space() == AddressSpace.CONSTANT;
    }

    /** Copies from a read-only variable whose data is known. */
    private boolean copy(Place source, int offset) {
        StaticAddress from = StaticAddress.of(source);
        StaticData data = from == null ? null : checker.fold.constantData(from, source.type());
        if (from == null || data == null) return false;
        long size = checker.model.sizeOf(source.type());
        long present = Math.min(size, data.bytes().length - from.offset());
        if (present > 0)
            System.arraycopy(data.bytes(), (int) from.offset(), bytes, offset, (int) present);
        for (StaticData.Address address : data.addresses()) {
            long within = address.at() - from.offset();
            if (within < 0 || within >= size) continue;
            addresses.put(
                    offset + within,
                    new StaticData.Address(offset + within, address.target(), address.offset()));
        }
        return true;
    }
}
