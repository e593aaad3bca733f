package dev.quern.front.llvm;

import dev.quern.ir.syntax.FunctionSyntax;
import dev.quern.ir.syntax.FunctionSyntax.Labelled;
import dev.quern.ir.syntax.GlobalSyntax;
import dev.quern.ir.syntax.ModuleSyntax;
import dev.quern.ir.syntax.Operand;
import dev.quern.ir.syntax.Statement;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Drops what no kernel uses, so that it cannot stop a build. */
final class Reachable {
    private final Set<String> reached = new HashSet<>();
    private final Deque<String> pending = new ArrayDeque<>();

    private Reachable() {}

    /** A module with no kernel is kept whole. */
    static ModuleSyntax from(ModuleSyntax syntax) {
        var search = new Reachable();
        var functions = new HashMap<String, FunctionSyntax>();
        for (FunctionSyntax function : syntax.functions()) {
            functions.put(function.name(), function);
            if (function.attributes().contains("spir_kernel")) search.reach(function.name());
        }
        if (search.reached.isEmpty()) return syntax;
        search.reach(Constructors.LIST);
        var values = new HashMap<>(syntax.aliases());
        for (GlobalSyntax global : syntax.globals()) {
            if (global.value() != null) values.put(global.name(), global.value());
        }
        while (!search.pending.isEmpty()) {
            String name = search.pending.pop();
            if (values.containsKey(name)) search.visit(List.of(values.get(name)));
            if (!functions.containsKey(name)) continue;
            for (Labelled block : functions.get(name).blocks()) {
                for (Statement statement : block.statements()) search.visit(statement.operands());
            }
        }
        return new ModuleSyntax(
                syntax.source(),
                syntax.triple(),
                syntax.pointerBits(),
                syntax.types(),
                syntax.globals().stream()
                        .filter(global -> search.reached.contains(global.name()))
                        .toList(),
                syntax.aliases(),
                syntax.functions().stream()
                        .filter(fn -> search.reached.contains(fn.name()))
                        .toList(),
                syntax.metadata());
    }

    private void reach(String name) {
        if (reached.add(name)) pending.push(name);
    }

    private void visit(List<Operand> operands) {
        for (Operand operand : operands) {
            if (operand.term() instanceof Operand.Symbol(String name)) reach(name);
            if (operand.term() instanceof Operand.Elements(List<Operand> elements)) visit(elements);
            if (operand.term() instanceof Operand.Expression(Statement inner))
                visit(inner.operands());
        }
    }
}
