package dev.quern.front.c.check;

import dev.quern.abi.AddressSpace;
import dev.quern.builtin.family.ClangAtomic;
import dev.quern.builtin.family.ClangAtomic.Action;
import dev.quern.builtin.type.AtomicType;
import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.EnumType;
import dev.quern.builtin.type.PointerType;
import dev.quern.builtin.type.QualType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.builtin.type.SpecialType;
import dev.quern.front.c.tree.Expr;
import dev.quern.front.c.tree.Label;
import dev.quern.front.c.tree.Place;
import dev.quern.front.c.tree.Stmt;
import dev.quern.ir.AtomicOp;
import dev.quern.ir.Comparison;
import dev.quern.ir.Op;
import dev.quern.source.Span;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Checks a call of one of clang's atomic builtins, and makes it a call of OpenCL C 2.0's, in any
 * version. The scope is always the device, which serves for any other.
 */
final class ClangAtomics {
    private final Invocation call;
    private final ClangAtomic form;
    private final Checker checker;
    private final Span span;
    private final SequenceBuilder steps;
    private final List<Expr> arguments = new ArrayList<>();

    /** The type of the object's value. */
    private CType type = SpecialType.ERROR;

    /** The scalar type in which the atomic functions carry such a value. */
    private ScalarType carrier = ScalarType.UINT;

    ClangAtomics(Invocation call, ClangAtomic form) {
        this.call = call;
        this.form = form;
        checker = call.checker();
        span = call.span();
        steps = new SequenceBuilder(checker, span);
    }

    Expr check() {
        int count = form.operands() + form.options();
        List<Expr> values = call.takes(count, count) ? call.values() : null;
        if (values == null) return call.invalid();
        if (form.action() == Action.IS_LOCK_FREE) return isLockFree(values.getFirst());
        for (Expr value : values) {
            if (!value.type().isScalar()) return call.needs("numbers and pointers", value);
            arguments.add(steps.keep(value));
        }
        if (form.action() == Action.FENCE) return fence();
        Expr object = object(arguments.getFirst());
        if (object.isError() || !convertOperands()) return call.invalid();
        Expr result = access(object);
        return result.type().isVoid()
                ? Conversions.discard(steps.giving(result), span)
                : steps.giving(result);
    }

    private Expr isLockFree(Expr size) {
        Expr bytes = steps.keep(call.convert(size, checker.model.sizeType()));
        if (bytes.isError()) return call.invalid();
        boolean hasWide = checker.dialect.features().has("cl_khr_int64_base_atomics");
        Expr wide = hasWide ? equal(bytes, Long.BYTES) : Folder.truth(false, span);
        return steps.giving(checker.fold.logical(false, equal(bytes, Integer.BYTES), wide, span));
    }

    private Expr equal(Expr value, int number) {
        return checker.fold.compare(
                Comparison.EQ, value, Folder.integer(number, value.type(), span), span);
    }

    private Expr fence() {
        Expr allMemory = Folder.integer(3, ScalarType.UINT, span);
        return steps.giving(atomic("atomic_work_item_fence", allMemory, order(0), scope()));
    }

    /** Finds the object's type, and gives its address as the atomic functions take it. */
    private Expr object(Expr address) {
        if (!(address.type() instanceof PointerType pointer)
                || pointer.space() == AddressSpace.CONSTANT)
            return call.needs("a pointer to memory that is not constant", address);
        boolean needsAtomic = form.style().needsAtomicTypes();
        if ((pointer.target() instanceof AtomicType) != needsAtomic)
            return call.needs(
                    needsAtomic ? "a pointer to an atomic type" : "a pointer to a plain type",
                    address);
        if (pointer.pointee().isConst() && form.action() != Action.LOAD)
            return call.needs("a pointer to an object that is not const", address);
        type = pointer.target().withoutAtomic();
        if (!allowsType()) return call.error("cannot work on '" + type + "'");
        long bytes = checker.model.sizeOf(type);
        if ((bytes != Integer.BYTES && bytes != Long.BYTES) || checker.model.alignOf(type) < bytes)
            return call.needs("an object of 4 or 8 bytes that is aligned to its size", address);
        carrier =
                type.isArithmetic() && !form.byAddress()
                        ? Conversions.element(type)
                        : ScalarType.integer((int) bytes, false);
        if (form.style() == ClangAtomic.Style.SYNC && isExtreme())
            carrier = ScalarType.integer((int) bytes, !form.update().startsWith("u"));
        // OpenCL's atomic functions reach private memory only through generic pointers.
        AddressSpace space =
                pointer.space() == AddressSpace.PRIVATE ? AddressSpace.GENERIC : pointer.space();
        return checker.conversions.pointer(
                address, PointerType.to(new AtomicType(carrier), space, QualType.VOLATILE), span);
    }

    private boolean isExtreme() {
        return form.update().endsWith("min") || form.update().endsWith("max");
    }

    private boolean updates() {
        return form.action() == Action.FETCH_THEN_UPDATE
                || form.action() == Action.UPDATE_THEN_FETCH;
    }

    private boolean allowsType() {
        if (form.byAddress()) return type.isComplete();
        if (!type.isFloating()) return type.isScalar();
        boolean isArithmetic =
                isExtreme() || form.update().equals("add") || form.update().equals("sub");
        return form.style() != ClangAtomic.Style.SYNC && (!updates() || isArithmetic);
    }

    /** Converts each operand to the carrier type, or to an lvalue of it. False after an error. */
    private boolean convertOperands() {
        for (int i = 1; i < form.operands(); i++) {
            Expr given = arguments.get(i);
            boolean isExpected = form.action() == Action.COMPARE_EXCHANGE && i == 1;
            boolean isResult = form.byAddress() && givesValue() && i == form.operands() - 1;
            Expr converted =
                    form.byAddress() || isExpected
                            ? placeOf(given, isExpected || isResult)
                            : carried(given);
            if (converted.isError()) return false;
            arguments.set(i, converted instanceof Place ? converted : steps.keep(converted));
        }
        return true;
    }

    private boolean givesValue() {
        return form.action() == Action.LOAD || form.action() == Action.EXCHANGE;
    }

    private Expr placeOf(Expr address, boolean isWritten) {
        if (!(address.type() instanceof PointerType pointer)
                || checker.model.sizeOf(pointer.target()) != carrier.bytes())
            return call.needs("a pointer to '" + type + "'", address);
        QualType pointee =
                pointer.pointee()
                        .withType(carrier)
                        .aligned(checker.model.alignOf(pointer.pointee()));
        var place = new Place.Pointee(address, pointee, span);
        return isWritten && checker.accesses.writable(place, span) == null ? call.invalid() : place;
    }

    /** As in GNU C, what is added to a pointer is a number of bytes. */
    private Expr carried(Expr value) {
        if (!(type instanceof PointerType) || (updates() && value.type().isInteger()))
            return call.convert(value, carrier);
        Expr pointer = call.convert(value, type);
        return pointer.isError()
                ? pointer
                : checker.conversions.pointerToInteger(pointer, carrier, span);
    }

    private Expr operand(int index) {
        return arguments.get(index) instanceof Place place
                ? new Expr.Load(place)
                : arguments.get(index);
    }

    private Expr access(Expr object) {
        return switch (form.action()) {
            case INIT -> atomic("atomic_init", object, operand(1));
            case LOAD -> result(atomic("atomic_load_explicit", object, order(0), scope()));
            case STORE -> ordered("store", object, operand(1));
            case RELEASE -> ordered("store", object, Folder.zero(carrier, span));
            case EXCHANGE -> result(ordered("exchange", object, operand(1)));
            case FETCH_THEN_UPDATE -> result(update(object));
            case UPDATE_THEN_FETCH -> result(combined(update(object)));
            default -> compareExchange(object);
        };
    }

    private Expr result(Expr carried) {
        if (form.byAddress()) {
            var target = (Place) arguments.get(form.operands() - 1);
            return Conversions.discard(new Expr.Assign(target, carried, carrier, span), span);
        }
        return type instanceof PointerType pointer
                ? checker.conversions.integerToPointer(carried, pointer, span)
                : checker.conversions.numeric(carried, type, span);
    }

    /** Updates the object, and gives its old value. */
    private Expr update(Expr object) {
        String update = form.update();
        if (!update.equals("nand"))
            return ordered(
                    "fetch_" + update.substring(update.startsWith("u") ? 1 : 0),
                    object,
                    operand(1));
        Place old = steps.variable(Folder.zero(carrier, span));
        Expr swapped =
                swap(
                        object,
                        old,
                        combined(new Expr.Load(old)),
                        order(0),
                        named("memory_order_relaxed"));
        steps.add(
                new Stmt.Loop(
                        checker.fold.binary(Op.XOR, swapped, 1, span),
                        Stmt.NOTHING,
                        Stmt.NOTHING,
                        true,
                        Stmt.Unrolling.UNSPECIFIED,
                        new Label("retry"),
                        new Label("swapped"),
                        span));
        return new Expr.Load(old);
    }

    /** What the update makes of an old value. */
    private Expr combined(Expr old) {
        boolean real = carrier.isFloating();
        String word = form.update().replace("nand", "and");
        Op op = Objects.requireNonNull(AtomicOp.named(word, real, carrier.isSigned()).combiner());
        // Atomic arithmetic wraps, even if it is signed.
        Expr value =
                new Expr.Binary(
                        op, old, operand(1), false, real ? carrier : carrier.toUnsigned(), span);
        if (form.update().equals("nand")) value = checker.fold.binary(Op.XOR, value, -1, span);
        return checker.conversions.numeric(value, carrier, span);
    }

    private Expr compareExchange(Expr object) {
        int first = form.style().takesWeakness() ? 1 : 0;
        Place found = steps.variable(operand(1));
        Expr swapped = steps.keep(swap(object, found, operand(2), order(first), order(first + 1)));
        if (form.action() == Action.SWAP_GIVING_OLD) return result(new Expr.Load(found));
        if (arguments.get(1) instanceof Place expected) {
            var report =
                    new Stmt.Evaluate(
                            new Expr.Assign(expected, new Expr.Load(found), carrier, span));
            steps.add(new Stmt.If(List.of(new Stmt.Arm(swapped, Stmt.NOTHING)), report));
        }
        return swapped;
    }

    private Expr swap(Expr object, Place expected, Expr desired, Expr success, Expr failure) {
        Expr address = checker.accesses.addressOf(expected, span);
        if (((PointerType) object.type()).space() == AddressSpace.GENERIC)
            address =
                    checker.conversions.pointer(
                            address, PointerType.to(carrier, AddressSpace.GENERIC), span);
        return atomic(
                "atomic_compare_exchange_strong_explicit",
                object,
                address,
                desired,
                success,
                failure,
                scope());
    }

    private Expr ordered(String operation, Expr object, Expr value) {
        return atomic("atomic_" + operation + "_explicit", object, value, order(0), scope());
    }

    /** The order that an option gives, or the strongest if there is none that is constant. */
    private Expr order(int option) {
        if (option < form.options()
                && arguments.get(form.operands() + option) instanceof Expr.Literal literal
                && literal.type().isInteger()) {
            // OpenCL C numbers the orders as C does, but lacks consume, which becomes acquire.
            long order = literal.integer();
            if (order == 1) return named("memory_order_acquire");
            if (order >= 0 && order < Predeclared.enumerator("memory_order_seq_cst"))
                return Folder.integer(order, EnumType.MEMORY_ORDER, span);
        }
        return named("memory_order_seq_cst");
    }

    private Expr named(String order) {
        return Folder.integer(Predeclared.enumerator(order), EnumType.MEMORY_ORDER, span);
    }

    private Expr scope() {
        return Folder.integer(
                Predeclared.enumerator("memory_scope_device"), EnumType.MEMORY_SCOPE, span);
    }

    private Expr atomic(String name, Expr... operands) {
        return checker.calls.callHidden(name, span, operands);
    }
}
