package dev.quern.fuzz.kernel;

import dev.quern.fuzz.kernel.Layout.Numeric;
import dev.quern.fuzz.kernel.Places.Place;
import dev.quern.fuzz.kernel.Storage.Use;

import java.util.ArrayList;
import java.util.List;

/** Chooses statements, and writes the simple ones. */
final class Statements {
    final Sharing sharing;
    private final Generation the;
    private final ControlFlow control;
    private final Calls calls;
    private final Sweeps sweeps;

    Statements(Generation generation) {
        the = generation;
        control = new ControlFlow(generation);
        sharing = new Sharing(generation);
        calls = new Calls(generation);
        sweeps = new Sweeps(generation);
    }

    /** A block of about {@code size} statements, nested ones included. */
    Code block(Scope scope, int size) {
        var statements = new ArrayList<Code>();
        for (int left = Math.max(1, size); left > 0; ) {
            int share = the.dice.percent(35) ? 1 : the.dice.between(1, left);
            statements.add(share == 1 ? simple(scope) : compound(scope, share - 1));
            left -= share;
        }
        return Code.block(statements);
    }

    private Code compound(Scope scope, int size) {
        return the.dice
                .<Code>menu()
                .or(1, () -> block(scope, size))
                .or(the.has(Feature.BRANCHES), 8, () -> control.branch(scope, size))
                .or(
                        the.has(Feature.LOOPS) && control.hasRoomForLoop(),
                        8,
                        () -> control.loop(scope, size))
                .or(
                        the.has(Feature.GOTO) && control.hasRoomForLoop(),
                        5,
                        () -> control.tangle(scope, size))
                .or(the.has(Feature.GOTO), 3, () -> control.labelled(scope, size))
                .or(the.has(Feature.SWITCH), 6, () -> control.cases(scope, size))
                .or(
                        the.has(Feature.CALLS),
                        8,
                        () -> calls.call(scope, size, control.isInNestedLoop()))
                .take();
    }

    private Code simple(Scope scope) {
        boolean mayAgree = scope.convergent() || !the.has(Feature.BARRIERS);
        boolean mayWait = scope.convergent() && the.has(Feature.BARRIERS);
        List<Storage> aggregates = scope.where(s -> s.element() instanceof Layout.Aggregate);
        return the.dice
                .<Code>menu()
                .or(8, () -> assignment(scope))
                .or(6, () -> update(scope))
                .or(2, () -> mergeBits(scope))
                .or(the.has(Feature.SWEEPS), 3, () -> sweeps.burst(scope))
                .or(
                        the.has(Feature.SWEEPS) && control.hasRoomForLoop(),
                        7,
                        () -> sweeps.loop(scope))
                .or(
                        mayAgree && !scope.usedAs(Use.UNIFORM).isEmpty(),
                        2,
                        () -> uniformAssignment(scope))
                .or(
                        the.has(Feature.JUMPS) && !control.exits(scope).isEmpty(),
                        6,
                        () -> control.jump(scope))
                .or(the.has(Feature.DIVISION), 1, () -> guardedDivision(scope))
                .or(!scope.usedAs(Use.POINTER).isEmpty(), 3, () -> repoint(scope))
                .or(
                        aggregates.stream().anyMatch(Statements::takesCopies),
                        2,
                        () -> copy(aggregates, scope))
                .or(!the.buffers.withRows(scope).isEmpty(), 2, () -> rowAccess(scope))
                .or(the.has(Feature.ATOMICS), 7, () -> sharing.atomic(scope))
                .or(the.images.hasTargets(), 8, () -> the.images.write(scope))
                .or(the.has(Feature.HALVES), 7, () -> the.halves.store(scope))
                .or(
                        the.has(Feature.PRINTF) && !control.isInNestedLoop(),
                        7,
                        () -> new Printing(the).call(scope))
                .or(
                        the.has(Feature.WAITING) && !control.isInNestedLoop(),
                        7,
                        () -> the.waits.loop(scope))
                .or(
                        the.has(Feature.SWEEPS) && control.hasRoomForLoop(),
                        2,
                        () -> sweeps.recurrence(scope))
                .or(mayWait, 12, () -> sharing.collective(scope))
                .take();
    }

    Code assignment(Scope scope) {
        Place place = the.places.writable(scope);
        return Code.statement("$0 = $1;", place.code(), the.expressions.of(place.type(), scope));
    }

    Code update(Scope scope) {
        Place place = the.places.writable(scope);
        Numeric type = place.type();
        Code value = the.expressions.of(type, scope);
        if (type.isFloat())
            return Code.statement("$0 = floor(($0 + $1) * ($2)0.5f);", place.code(), value, type);
        boolean wraps = !type.scalar().isSigned() || (type.bits() < 32 && !type.isVector());
        if (wraps && the.dice.percent(10)) return Code.statement("$0++;", place.code());
        return Code.statement(
                "$0 $1= $2;",
                place.code(),
                wraps ? the.dice.among("+", "+", "-", "^") : "^",
                value);
    }

    /** Some work-items replace some bits of a variable, which back ends make one instruction of. */
    private Code mergeBits(Scope scope) {
        var type = new Numeric(the.dice.among(Numeric.INTEGERS), 1);
        String merged =
                the.dice.among(
                        "bitselect($1, $3, ($0)$4)",
                        "bitselect($3, $1, ($0)$4)",
                        "($1 & $4) | ($3 & ~$4)",
                        "($3 & $4) | ($1 & ~$4)");
        return Code.statement(
                "{\n$0 $1 = $2, $3 = $5;\nif ($3 > $1) $1 = " + merged + ";\nr ^= $1;\n}",
                type,
                the.dice.name("m"),
                the.expressions.of(type, scope.deeper()),
                the.dice.name("m"),
                the.dice.among("0xFFL", "0xFF0L", "0xFFFF00L", "0x55555555L"),
                the.expressions.of(type, scope.deeper()));
    }

    private Code uniformAssignment(Scope scope) {
        Storage variable = the.dice.among(scope.usedAs(Use.UNIFORM));
        Code value = the.expressions.of((Numeric) variable.element(), scope.uniform());
        return Code.statement("$0 = $1;", variable.name(), value);
    }

    /** A division that would trap in the work-items that skip it. */
    private Code guardedDivision(Scope scope) {
        var type = new Numeric(the.dice.among(Numeric.INTEGERS), 1);
        return Code.statement(
                "{\n$0 $1 = $2 % 3;\nif ($1 > 0) r ^= $3 $4 $1;\n}",
                type,
                the.dice.name("d"),
                the.expressions.of(type, scope.deeper()),
                the.expressions.of(type, scope.deeper()),
                the.dice.among("/", "%"));
    }

    private Code repoint(Scope scope) {
        Storage pointer = the.dice.among(scope.usedAs(Use.POINTER));
        Code same = Code.fixed(pointer.name());
        Code target = the.places.address(pointer.element(), pointer.space(), scope, same);
        if (the.dice.percent(20)) return Code.statement("r += $0 == $1;", same, target);
        if (pointer.space().isEmpty() && the.dice.percent(30)) {
            String space = the.dice.among("global", "local", "private");
            return Code.statement(
                    "r += to_$0($1 ? $2 : $3) != NULL;",
                    space,
                    the.expressions.condition(scope),
                    same,
                    target);
        }
        if (the.dice.percent(20)) {
            return Code.statement(
                    "{\n$0 $1 *both[2] = {$2, $3};\n$2 = both[$4];\n}",
                    pointer.space(),
                    pointer.element(),
                    same,
                    target,
                    the.indices.below(2, scope));
        }
        return Code.statement("$0 = $1;", same, target);
    }

    /** A copy into a buffer would leave its padding unspecified. */
    private static boolean takesCopies(Storage storage) {
        return storage.isWritable() && storage.space().equals("private");
    }

    private Code copy(List<Storage> aggregates, Scope scope) {
        Storage to = the.dice.among(aggregates.stream().filter(Statements::takesCopies).toList());
        Storage from = the.dice.among(aggregates);
        return Code.statement(
                "$0 = $1;", to.pick().apply(scope.deeper()), from.pick().apply(scope.deeper()));
    }

    /** Takes a work-item's row as a vector, or walks a pointer along it. */
    private Code rowAccess(Scope scope) {
        Storage storage = the.dice.among(the.buffers.withRows(scope));
        Numeric element = (Numeric) storage.element();
        Code row = the.buffers.row(storage);
        int lanes = the.dice.between(2, 4);
        if (the.dice.percent(50)) {
            Code value = the.expressions.of(new Numeric(element.scalar(), lanes), scope);
            return Code.statement("vstore$0($1, 0, $2);", lanes, value, row);
        }
        Storage pointer = Storage.pointer(the.dice.name("p"), storage.space(), element);
        return Code.statement(
                "for ($0 = $1; $2 $3 $1 + $4; $2++) *$2 = $5;",
                pointer.pointerDeclaration(),
                row,
                pointer.name(),
                the.dice.among("<", "!="),
                lanes,
                the.expressions.of(element, scope.with(pointer)));
    }
}
