package dev.quern.compiler;

import dev.quern.analysis.CallGraph;
import dev.quern.back.simd.plan.Shape;
import dev.quern.builtin.Mangler;
import dev.quern.ir.Block;
import dev.quern.ir.Cloner;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Location;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.source.Diagnostic;
import dev.quern.source.Diagnostics;
import dev.quern.source.Warning;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds barriers, and other functions of a whole work-group, that only some work-items reach. */
final class DivergentBarriers {
    /** For each function that waits for its group, a builtin with which it does so. */
    private final Map<Function, String> waits = new HashMap<>();

    private final Set<GroupVariation.Use> visited = new HashSet<>();
    private final Compiler.Spans spans;
    private final Diagnostics diagnostics;

    private DivergentBarriers(Compiler.Spans spans, Diagnostics diagnostics) {
        this.spans = spans;
        this.diagnostics = diagnostics;
    }

    /** Checks a module whose blocks are in reverse postorder, and leaves it as it is. */
    static void check(Module module, Compiler.Spans spans, Diagnostics diagnostics) {
        var check = new DivergentBarriers(spans, diagnostics);
        var doubtful = new HashSet<Function>();
        for (Function fn : CallGraph.calleesFirst(module.kernels())) {
            if (check.noteWaits(fn, doubtful)) doubtful.add(fn);
        }
        for (Function kernel : module.kernels()) {
            if (doubtful.contains(kernel)) check.analyse(Cloner.extractKernel(kernel));
        }
    }

    private void analyse(Function kernel) {
        for (Function fn : CallGraph.calleesFirst(List.of(kernel))) noteWaits(fn, Set.of());
        var variation = new GroupVariation(kernel);
        List<Shape> arguments = Collections.nCopies(kernel.params().size(), Shape.UNIFORM);
        visit(variation, new GroupVariation.Use(kernel, arguments), new ArrayList<>());
    }

    /**
     * Notes whether a function waits. Says whether it, or a callee, does so in a loop or a branch:
     * only that needs the analysis, which costs more than all the other warnings.
     */
    private boolean noteWaits(Function fn, Set<Function> doubtful) {
        if (fn.isDeclaration()) {
            String name = Mangler.baseName(fn.name());
            boolean isOfGroup =
                    name.equals("barrier")
                            || name.equals("wait_group_events")
                            || name.contains("work_group_");
            if (isOfGroup && fn.traits().contains(Function.Trait.CONVERGENT)) waits.put(fn, name);
            return false;
        }
        List<Block> blocks = fn.blocks();
        int[] positions = new int[fn.blockLimit()];
        for (int i = 0; i < blocks.size(); i++) positions[blocks.get(i).id()] = i;
        boolean isDoubtful = false;
        int reach = 0;
        int lastWait = -1;
        for (int i = 0; i < blocks.size(); i++) {
            for (Inst inst : blocks.get(i)) {
                String builtin = inst.op() == Op.CALL ? waits.get(inst.callee()) : null;
                if (builtin == null) continue;
                waits.putIfAbsent(fn, builtin);
                isDoubtful |= reach > i || doubtful.contains(inst.callee());
                lastWait = i;
            }
            if (blocks.get(i).terminator().op() == Op.RET) reach = blocks.size();
            for (Block next : blocks.get(i).successors()) {
                reach = Math.max(reach, positions[next.id()]);
                isDoubtful |= positions[next.id()] <= lastWait;
            }
        }
        return isDoubtful;
    }

    /** {@code callers} are the calls that lead to this use of a function, outermost first. */
    private void visit(GroupVariation variation, GroupVariation.Use use, List<Inst> callers) {
        if (!visited.add(use)) return;
        GroupVariation.Result known = variation.of(use);
        var blamed = new HashSet<@Nullable Location>();
        for (Block block : known.order().blocks()) {
            for (Inst call : block) {
                if (call.op() != Op.CALL || !waits.containsKey(call.callee())) continue;
                Inst branch = known.branchOver(block);
                if (branch != null) {
                    // One condition is one mistake, however many barriers follow it.
                    Location condition = branch.location();
                    if (blamed.add(condition)) report(call, condition, callers);
                } else if (!call.callee().isDeclaration()) {
                    callers.add(call);
                    visit(variation, GroupVariation.Use.of(call, known.shapes()), callers);
                    callers.removeLast();
                }
            }
        }
    }

    private void report(Inst call, @Nullable Location condition, List<Inst> callers) {
        String subject = "'" + waits.get(call.callee()) + "'";
        if (!call.callee().isDeclaration()) subject = "call, which leads to " + subject + ",";
        Diagnostic warning =
                Diagnostic.warning(
                        Warning.DIVERGENT_BARRIER,
                        spans.find(call.location()),
                        "this " + subject + " may be reached by only some work-items of a group");
        if (condition != null)
            warning = warning.note(spans.find(condition), "this condition differs between them");
        for (Inst caller : callers.reversed())
            warning = warning.note(spans.find(caller.location()), "called from here");
        diagnostics.add(warning.help("let all of them reach it, and guard only the work"));
    }
}
