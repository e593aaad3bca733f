package dev.quern.front.c.check;

import dev.quern.builtin.Overload;
import dev.quern.builtin.PipeFunction;
import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.PipeType;
import dev.quern.builtin.type.PointerType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.front.c.tree.Expr;

import java.util.List;

/**
 * Checks the calls that take a pipe (OpenCL C 6.15.16). They work on any type of packet, which no
 * row of the table can express, so each becomes a call that is passed the packet's size and
 * alignment.
 */
final class PipeChecker {
    private PipeChecker() {}

    static boolean handles(String name) {
        return name.contains("_pipe") && PipeFunction.isSourceName(name);
    }

    static Expr check(Invocation call) {
        List<Expr> arguments = call.values();
        if (arguments == null) return call.invalid();
        if (arguments.isEmpty() || !(arguments.getFirst().type() instanceof PipeType pipe)) {
            return call.error("takes a pipe as its first argument");
        }
        PipeFunction function = PipeFunction.called(call.text(), pipe.access(), arguments.size());
        if (function == null)
            return call.error("cannot take a " + pipe.access().keyword() + " pipe");
        List<Overload> rows = call.checker().builtins.overloads(function.symbol());
        if (rows.isEmpty()) return call.error("needs sub-groups, which this target lacks");
        Overload row = rows.getFirst();
        int count = row.parameters().size() - 2;
        if (arguments.size() != count) {
            String counts =
                    function.movesPacket()
                            ? "2 or 4 arguments"
                            : count == 1 ? "1 argument" : count + " arguments";
            return call.error("takes " + counts + ", not " + arguments.size());
        }
        if (function.movesPacket() && !pointsToPacket(arguments.getLast().type(), pipe)) {
            return call.needs("a pointer to '" + pipe.packet() + "'", arguments.getLast());
        }
        return bind(call, row, arguments, pipe.packet());
    }

    private static boolean pointsToPacket(CType type, PipeType pipe) {
        return type instanceof PointerType pointer
                && TypeResolver.compatible(pointer.target(), pipe.packet());
    }

    private static Expr bind(Invocation call, Overload row, List<Expr> arguments, CType packet) {
        Checker checker = call.checker();
        for (int i = 1; i < arguments.size(); i++) {
            String purpose = "for argument " + (i + 1) + " of '" + call.text() + "'";
            arguments.set(
                    i,
                    checker.conversions.assign(arguments.get(i), row.parameters().get(i), purpose));
        }
        arguments.add(Folder.integer(checker.model.sizeOf(packet), ScalarType.UINT, call.span()));
        arguments.add(Folder.integer(checker.model.alignOf(packet), ScalarType.UINT, call.span()));
        return new Expr.BuiltinCall(row, arguments, row.result(), call.span());
    }
}
