package dev.quern.front.c.check;

import dev.quern.front.c.tree.Expr;
import dev.quern.front.c.tree.FunctionSymbol;
import dev.quern.source.Diagnostic;
import dev.quern.source.Diagnostics;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/** Reports cycles of calls, which OpenCL C forbids. */
final class RecursionCheck {
    /** A function on the current path, and how many of its calls have been followed. */
    private static final class Visit {
        final FunctionSymbol function;
        int followed;

        Visit(FunctionSymbol function) {
            this.function = function;
        }

        Expr.Call lastCall() {
            return function.calls().get(followed - 1);
        }
    }

    private static final int FINISHED = -1;

    private final Diagnostics diagnostics;
    private final List<Visit> path = new ArrayList<>();
    private final Map<FunctionSymbol, Integer> placeOnPath = new HashMap<>();
    private final Set<FunctionSymbol> reported = new HashSet<>();

    private RecursionCheck(Diagnostics diagnostics) {
        this.diagnostics = diagnostics;
    }

    static void run(List<FunctionSymbol> functions, Diagnostics diagnostics) {
        var check = new RecursionCheck(diagnostics);
        for (FunctionSymbol function : functions) {
            check.reach(function);
            while (!check.path.isEmpty()) check.step();
        }
    }

    private void step() {
        Visit top = path.getLast();
        if (top.followed == top.function.calls().size()) {
            placeOnPath.put(path.removeLast().function, FINISHED);
        } else {
            reach(top.function.calls().get(top.followed++).callee());
        }
    }

    private void reach(FunctionSymbol function) {
        Integer place = placeOnPath.putIfAbsent(function, path.size());
        if (place == null) {
            path.add(new Visit(function));
        } else if (place != FINISHED && reported.add(function)) {
            report(path.subList(place, path.size()));
        }
    }

    private void report(List<Visit> cycle) {
        var names = new StringJoiner(" -> ");
        for (Visit visit : cycle) names.add(visit.function.name());
        names.add(cycle.getFirst().function.name());
        Diagnostic error =
                Diagnostic.error(
                        cycle.getLast().lastCall().span(),
                        "OpenCL C does not allow recursion: " + names);
        for (Visit visit : cycle.subList(0, cycle.size() - 1)) {
            Expr.Call call = visit.lastCall();
            error =
                    error.note(
                            call.span(),
                            "'%s' calls '%s' here"
                                    .formatted(visit.function.name(), call.callee().name()));
        }
        diagnostics.add(error);
    }
}
