package dev.quern.fuzz.kernel;

import dev.quern.abi.ScalarType;

import java.util.ArrayList;
import java.util.List;

/** Makes the kernel for a seed. */
public final class KernelGenerator {
    private static final int EXPRESSION_DEPTH = 2;

    private KernelGenerator() {}

    public static Sample generate(long seed) {
        var the = new Generation(seed);
        Dice dice = the.dice;
        Scope scope = memory(the);
        Variables.Frame frame = the.variables.declare(scope, dice.between(1, 2));
        scope = frame.scope();
        Code start = Code.fixed("$0$1", the.geometry.arguments(), the.geometry.declarations());
        if (!the.has(Feature.BARRIERS) && dice.percent(the.has(Feature.ROWS) ? 60 : 30)) {
            scope = scope.divergent().withExit("{ out[g] = ~r; return; }");
            if (dice.percent(70))
                start =
                        Code.fixed(
                                "$0$1",
                                start,
                                Code.statement("if ($0) return;", the.geometry.outside()));
        }
        Code body = the.statements.block(scope, size(the));
        if (the.has(Feature.ROWS) || dice.percent(15))
            body = Code.block(List.of(new Products(the).sum(scope), body));
        if (the.has(Feature.WAITING)) body = Code.block(List.of(the.waits.loop(scope), body));
        if (the.has(Feature.SUB_GROUPS))
            body = Code.block(List.of(body, the.statements.sharing.subGroupFunction(scope)));
        if (dice.percent(35)) body = Code.block(List.of(body, the.buffers.sink(scope)));
        Code kernel =
                Code.fixed(
                        "kernel $0void "
                                + Sample.KERNEL
                                + "("
                                + Sample.PARAMETERS
                                + ")\n{\n$1$2$3$4$5$6$7}\n",
                        the.geometry.attribute()
                                + (the.has(Feature.SUB_GROUPS) ? Sharing.SUB_GROUP_SIZE : ""),
                        start,
                        Code.block(the.buffers.start),
                        frame.start(),
                        body,
                        frame.end(),
                        Code.block(the.buffers.end),
                        Code.block(List.of(the.geometry.foldIds(), Code.statement("out[g] = r;"))));
        var parameters = new ArrayList<>(the.buffers.parameters());
        parameters.add(the.buffers.output("out", the.geometry.items()));
        boolean hasHalf = the.palette.stream().anyMatch(type -> type.scalar() == ScalarType.HALF);
        return new Sample(
                Code.fixed(
                        "$0$1$2",
                        hasHalf ? Sample.HALF_PRAGMA : "",
                        Code.block(the.definitions),
                        kernel),
                the.geometry.grid(),
                dice.percent(7)
                        ? List.of(dice.among("-cl-opt-disable", "-cl-denorms-are-zero"))
                        : List.of(),
                parameters,
                the.has(Feature.BAD_READS));
    }

    /** About how many statements the kernel has. */
    private static int size(Generation the) {
        if (the.geometry.isLarge()) return the.dice.between(1, 2);
        return the.dice.percent(10) ? the.dice.between(10, 20) : the.dice.between(3, 9);
    }

    /** Declares the memory that is not private. */
    private static Scope memory(Generation the) {
        Dice dice = the.dice;
        Buffers buffers = the.buffers;
        var scope = new Scope(List.of(), the.geometry.indices(), List.of(), true, EXPRESSION_DEPTH);
        if (the.has(Feature.IMAGES)) the.images.declare();
        if (the.has(Feature.WAITING)) the.waits.declare();
        if (the.has(Feature.HALVES)) the.halves.declare();
        for (int i = dice.between(1, 3); i > 0; i--) scope = scope.with(buffers.input());
        if (dice.percent(50)) scope = scope.with(buffers.value());
        if (dice.percent(20)) scope = scope.with(buffers.table());
        for (int i = dice.among(0, 1, 1, 1, 2); i > 0; i--) {
            for (Storage buffer : buffers.owned()) scope = scope.with(buffer);
        }
        if (the.has(Feature.GROUPS) && dice.percent(50)) scope = scope.with(buffers.scratch());
        for (int i = the.has(Feature.BARRIERS) ? dice.among(1, 1, 2) : 0; i > 0; i--) {
            for (Storage tile : buffers.tile(scope)) scope = scope.with(tile);
        }
        if (the.has(Feature.ATOMICS)) {
            the.everywhere.add(buffers.output(Sharing.LEDGER, 1));
            for (int i = dice.between(1, 2); i > 0; i--) {
                scope = scope.with(buffers.counter(scope));
            }
        }
        return scope;
    }
}
