package dev.quern.fuzz.kernel;

import dev.quern.fuzz.kernel.Layout.Numeric;
import dev.quern.fuzz.kernel.Places.Place;
import dev.quern.fuzz.kernel.Storage.Use;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Writes a new function, which shares some of its caller's memory, and the calls to it. */
final class Calls {
    /** Makes a function as long as a hash's, which a compiler may share, cut or split. */
    private static final String ROUNDS =
            "#pragma unroll\nfor (uint turn = 0; turn < 500; turn++) r = rotate(r, 5u) + (r ^ turn * 2654435761u) + (r >> 3);";

    private final Generation the;

    /** A parameter, and a way to make an argument for it. */
    private record Passed(String declaration, Supplier<Code> argument) {
        static Passed byName(String declaration, String name) {
            return new Passed(declaration, () -> Code.fixed(name));
        }
    }

    Calls(Generation generation) {
        the = generation;
    }

    Code call(Scope caller, int size, boolean isFrequent) {
        var passed =
                new ArrayList<>(List.of(Passed.byName("int w", "w"), Passed.byName("int k", "k")));
        for (Parameter each : the.everywhere)
            passed.add(Passed.byName(each.declaration(), each.name()));
        var scope =
                new Scope(
                        List.of(),
                        the.geometry.indices(),
                        List.of(),
                        caller.convergent(),
                        caller.depth());
        if (the.dice.percent(40)) scope = scope.divergent();
        for (Storage array : caller.where(Storage::isArray)) {
            if (array.use() != Use.COUNTER && the.dice.percent(40)) continue;
            boolean generic =
                    array.use() != Use.COUNTER
                            && !array.space().equals("constant")
                            && the.dice.percent(25);
            Storage parameter = generic ? array.in("") : array;
            passed.add(Passed.byName(parameter.pointerDeclaration(), array.name()));
            scope = scope.with(parameter);
        }
        scope = scope.with(value(caller, passed));
        if (the.dice.percent(70)) scope = scope.with(pointer(caller, passed));
        String name = define(scope, passed, size, !isFrequent && the.dice.percent(4));
        var calls = new ArrayList<Code>();
        for (int i = the.dice.among(1, 1, 2); i > 0; i--) {
            List<Code> arguments = passed.stream().map(each -> each.argument.get()).toList();
            calls.add(
                    Code.statement(
                            "{\nuint result = $0($1);\nr += result;\n}",
                            name,
                            Code.commaSeparated(arguments)));
        }
        return Code.block(calls);
    }

    private Storage value(Scope caller, List<Passed> passed) {
        String name = the.dice.name("a");
        Storage source = the.dice.among(caller.usedAs(Use.OWNED));
        if (source.element() instanceof Layout.Aggregate type) {
            passed.add(new Passed(type.declare(name), () -> source.pick().apply(caller.deeper())));
            return Storage.variable(name, type, Use.OWNED);
        }
        Numeric type = the.type();
        boolean uniform = the.dice.percent(30);
        Scope from = uniform ? caller.uniform() : caller;
        passed.add(new Passed(type.declare(name), () -> the.expressions.of(type, from.deeper())));
        return Storage.variable(name, type, uniform ? Use.UNIFORM : Use.OWNED);
    }

    private Storage pointer(Scope caller, List<Passed> passed) {
        boolean isFixed = the.dice.percent(40);
        Place target =
                isFixed
                        ? new Place(Code.fixed("r"), Numeric.UINT, "private", true)
                        : the.variables.addressable(caller);
        String space = the.dice.percent(50) ? "" : target.space();
        Code first = Places.addressOf(target, space);
        String name = the.dice.name("p");
        Storage pointer = Storage.pointer(name, space, target.type());
        passed.add(
                new Passed(
                        pointer.pointerDeclaration(),
                        () ->
                                isFixed
                                        ? first
                                        : the.places.address(target.type(), space, caller, first)));
        return pointer;
    }

    private String define(Scope scope, List<Passed> passed, int size, boolean isLong) {
        String name = the.dice.name("function");
        Variables.Frame frame = the.variables.declare(scope, 1);
        Code body = the.statements.block(frame.scope().withExit("return r + 1;"), size);
        if (isLong) body = Code.block(List.of(body, Code.statement(ROUNDS)));
        the.definitions.add(
                Code.statement(
                        "$0uint $1($2)\n{\n$3$4$5$6return r;\n}\n",
                        isLong || the.dice.percent(50)
                                ? "__attribute__((noinline)) "
                                : the.dice.among("static ", ""),
                        name,
                        String.join(", ", passed.stream().map(Passed::declaration).toList()),
                        the.geometry.declarations(),
                        frame.start(),
                        body,
                        frame.end()));
        return name;
    }
}
