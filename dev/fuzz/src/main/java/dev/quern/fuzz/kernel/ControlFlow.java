package dev.quern.fuzz.kernel;

import dev.quern.fuzz.kernel.Layout.Numeric;
import dev.quern.fuzz.kernel.Scope.Exit;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Writes branches, loops and jumps. Every cycle passes a counter that nothing else changes. */
final class ControlFlow {
    private static final int DEEPEST_LOOP = 3;

    private final Generation the;
    private int loopDepth;

    /** The scopes of a statement's tests and of its body. */
    private record Region(Scope tests, Scope body) {}

    ControlFlow(Generation generation) {
        the = generation;
    }

    boolean hasRoomForLoop() {
        return loopDepth < DEEPEST_LOOP;
    }

    boolean isInNestedLoop() {
        return loopDepth > 1;
    }

    /**
     * Uniform tests can still lead to a divergent body, so that work-items may leave one by one.
     */
    private Region region(Scope scope) {
        boolean waits = scope.convergent() && the.has(Feature.BARRIERS);
        if (the.dice.percent(waits ? 35 : 55)) return new Region(scope, scope.divergent());
        return new Region(
                scope.uniform(), the.dice.percent(waits ? 15 : 60) ? scope.divergent() : scope);
    }

    private Code test(Region region) {
        if (the.dice.percent(20)) return bound(region.tests);
        return the.expressions.condition(region.tests.deeper());
    }

    /** A bound on an id, which whole vectors of work-items may pass or fail. */
    private Code bound(Scope scope) {
        Index id = the.indices.atom(scope);
        return Code.fixed(
                the.dice.among(
                        "$0 < $1",
                        "$0 <= $1 + k",
                        "$0 >= $1",
                        "$0 > 0 && $0 < $1 + k",
                        "$1 - (int)$0 > k",
                        "$0 == 0"),
                id.code(),
                the.dice.below(id.bound()));
    }

    /** A loop in which work-items share out a range, a stride at a time. */
    private Code strided(Scope scope, int size) {
        Index start = the.indices.atom(scope);
        int end = start.bound() + the.dice.below(2 * start.bound());
        String i = the.dice.name("i");
        Scope body =
                scope.divergent()
                        .with(Index.named(i, end + the.geometry.k, false))
                        .withExit("break;")
                        .withExit("continue;");
        return Code.statement(
                "for ($0 $1 = $2; $1 < $3 + k; $1 += $4) {\n$5}",
                the.dice.among("int", "uint", "size_t"),
                i,
                start.code(),
                end,
                Math.max(start.bound(), 16),
                repeated(body, size));
    }

    Code branch(Scope scope, int size) {
        if (the.geometry.seesGroups && the.dice.percent(20))
            return Code.statement(
                    "if ($0) {\n$1}",
                    the.geometry.elected(),
                    the.statements.block(scope.divergent(), size));
        Region region = region(scope);
        int first = the.dice.between(1, size);
        Code then = the.statements.block(region.body, first);
        if (first == size) return Code.statement("if ($0) {\n$1}", test(region), then);
        Code otherwise = the.statements.block(region.body, size - first);
        return Code.statement("if ($0) {\n$1} else {\n$2}", test(region), then, otherwise);
    }

    Code loop(Scope scope, int size) {
        if (the.dice.percent(15)) return strided(scope, size);
        Region region = region(scope);
        int most = loopDepth == 0 ? the.dice.among(2, 3, 4, 8, 8, 17, 20) : the.dice.between(2, 4);
        Code limit =
                the.dice.percent(40)
                        ? Index.constant(most).code()
                        : Code.fixed("(int)$0", the.indices.below(most + 1, region.tests.deeper()));
        String i = the.dice.name("i");
        String template =
                the.dice.among(
                        "for ($0 $1 = 0; $1 < $2; $1++) {\n$3}",
                        "for ($0 $1 = 0; $1 < $2; $1++) {\n$3}",
                        "for ($0 $1 = 0; $1 < $2; $1++) {\n$3}",
                        "for ($0 $1 = $2; $1 < $5; $1 += 2) {\n$3}",
                        "for (int $1 = $2 - 1; $1 >= 0; $1--) {\n$3}",
                        "for ($0 $1 = 0; $1 < $5 && $4; $1++) {\n$3}",
                        "{\n$0 $1 = 0;\ndo {\n$3} while (++$1 < $5 && $4);\n}");
        Scope body =
                region.body
                        .with(Index.named(i, most, true))
                        .withExit("break;")
                        .withExit("continue;");
        String type = the.dice.among("int", "int", "uint", "size_t", "short");
        return Code.statement(template, type, i, limit, repeated(body, size), test(region), most);
    }

    private Code repeated(Scope body, int size) {
        loopDepth++;
        Code code = the.statements.block(body, size);
        loopDepth--;
        return code;
    }

    /** Blocks that jump to each other at random, which often makes loops with several entries. */
    Code tangle(Scope scope, int size) {
        Region region = region(scope);
        String fuel = the.dice.name("fuel");
        List<String> labels =
                Stream.generate(() -> the.dice.name("label"))
                        .limit(the.dice.between(2, 4))
                        .toList();
        var lines = new ArrayList<Code>();
        lines.add(Code.statement("if ($0) goto $1;", test(region), the.dice.among(labels)));
        for (String label : labels) {
            Code body = repeated(region.body, size / labels.size());
            Code jump =
                    Code.statement(
                            "if ($0 && $1-- > 0) goto $2;",
                            test(region),
                            fuel,
                            the.dice.among(labels));
            lines.add(Code.statement("$0: {\n$1$2}", label, body, jump));
        }
        return Code.statement(
                "{\nint $0 = $1;\n$2}", fuel, the.dice.between(2, 5), Code.block(lines));
    }

    Code labelled(Scope scope, int size) {
        String label = the.dice.name("label");
        Scope body = region(scope).body.withExit("goto " + label + ";");
        int first = the.dice.between(1, size);
        List<Code> parts =
                List.of(
                        the.statements.block(body, first),
                        jump(body),
                        the.statements.block(body, size - first));
        return Code.statement("{\n$0}\n$1:;", Code.block(parts), label);
    }

    Code cases(Scope scope, int size) {
        Region region = region(scope);
        Scope body = region.body.withExit("break;");
        int count = the.dice.between(2, 4);
        int fallback = the.dice.below(count + 1);
        int value = the.dice.below(2);
        var arms = new ArrayList<Code>();
        for (int i = 0; i < count; i++, value += the.dice.between(1, 2)) {
            Code code = the.statements.block(body, size / count);
            Code end = the.dice.percent(70) ? Code.statement("break;") : Code.NOTHING;
            arms.add(
                    Code.statement(
                            "$0: {\n$1$2}",
                            i == fallback ? "default" : "case " + value,
                            code,
                            end));
        }
        Code selector = the.expressions.of(Numeric.UINT, region.tests.deeper());
        return Code.statement("switch ($0 % $1) {\n$2}", selector, value, Code.block(arms));
    }

    /** The exits that may be taken from here. */
    List<Exit> exits(Scope scope) {
        return scope.exits().stream()
                .filter(exit -> scope.convergent() || !exit.convergent())
                .toList();
    }

    Code jump(Scope scope) {
        Exit exit = the.dice.among(exits(scope));
        Scope tests = exit.convergent() || the.dice.percent(25) ? scope.uniform() : scope;
        return Code.statement("if ($0) $1", the.expressions.condition(tests), exit.statement());
    }
}
