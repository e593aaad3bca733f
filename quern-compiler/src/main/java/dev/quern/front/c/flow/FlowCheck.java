package dev.quern.front.c.flow;

import dev.quern.front.c.tree.CheckedProgram;
import dev.quern.front.c.tree.Expr;
import dev.quern.front.c.tree.FunctionSymbol;
import dev.quern.front.c.tree.Initializer;
import dev.quern.front.c.tree.Label;
import dev.quern.front.c.tree.Place;
import dev.quern.front.c.tree.Stmt;
import dev.quern.front.c.tree.Variable;
import dev.quern.ir.Block;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.source.Diagnostic;
import dev.quern.source.Diagnostics;
import dev.quern.source.Span;
import dev.quern.source.Warning;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Walks a function once, in the order of its text. Writing any part of a variable, or taking its
 * address, counts as setting it.
 */
@SuppressWarnings("IfChainToSwitch") // See the guide in dev.quern.front.c.
public final class FlowCheck {
    private record Read(int variable, Span span, int depth) {}

    private final Diagnostics diagnostics;
    private final List<Variable> variables;
    private final boolean checksEnd;
    private final Map<Variable, Integer> numbers = new HashMap<>();
    private final Map<Label, Paths> arrivals = new HashMap<>();
    private final Set<Label> cases = new HashSet<>();
    private final BitSet reported = new BitSet();

    /** Reads of unset variables that an earlier iteration of a loop may yet prove to set. */
    private final List<Read> doubtful = new ArrayList<>();

    private Paths paths = new Paths();

    /** The variables that the innermost loop or branch has set so far. */
    private BitSet written = new BitSet();

    /** Whether any branch so far has set a variable on only some of its paths. */
    private boolean hasMissed;

    /** How many loops and branches are around this point. */
    private int depth;

    private int loopDepth;
    private int jumpCount;

    /** Whether the first iteration of the one loop around this point must come here. */
    private boolean isCertain;

    private FlowCheck(List<Variable> variables, boolean checksEnd, Diagnostics diagnostics) {
        this.variables = variables;
        this.checksEnd = checksEnd;
        this.diagnostics = diagnostics;
        paths.exist = true;
        for (int i = 0; i < variables.size(); i++) {
            Variable variable = variables.get(i);
            if (!variable.type().isVolatile() && numbers.putIfAbsent(variable, i) == null)
                paths.unset.set(i);
        }
    }

    /** Warns of faults in a program that has no errors, and has been lowered to this module. */
    public static void run(CheckedProgram program, Module module, Diagnostics diagnostics) {
        for (FunctionSymbol function : program.functions()) {
            FunctionSymbol.Definition definition = function.definition();
            if (definition == null) continue;
            boolean checksEnd =
                    !function.type().result().isVoid() && !endsInReturn(definition.body());
            if (!checksEnd && function.unsetVariables().isEmpty()) continue;
            var check = new FlowCheck(function.unsetVariables(), checksEnd, diagnostics);
            check.run(definition.body());
            if (!checksEnd || !check.paths.exist) continue;
            // Lowering settles more conditions than this walk does.
            Function lowered = module.function(function.linkName());
            if (lowered != null && !returnsAnything(lowered)) continue;
            diagnostics.warning(
                    lowered != null ? Warning.MISSING_RETURN : Warning.MISSING_RETURN_IF_CALLED,
                    definition.end(),
                    "'" + function.name() + "' may end without returning a value");
        }
    }

    private static boolean returnsAnything(Function function) {
        for (Block block : function.blocks()) {
            Inst end = block.terminator();
            // A struct is returned through a parameter.
            if (end.op() == Op.RET
                    && (end.operandCount() == 0 || end.operand(0) instanceof Constant.Undefined))
                return true;
        }
        return false;
    }

    private static boolean endsInReturn(Stmt body) {
        return body instanceof Stmt.Sequence sequence
                && !sequence.items().isEmpty()
                && sequence.items().getLast() instanceof Stmt.Return;
    }

    private void run(Stmt statement) {
        if (statement instanceof Stmt.Evaluate evaluate) {
            evaluate(evaluate.expression());
        } else if (statement instanceof Stmt.Sequence sequence) {
            for (Stmt item : sequence.items()) run(item);
        } else if (statement instanceof Stmt.Initialize initialize) {
            evaluate(initialize.initializer());
            write(initialize.variable());
        } else if (statement instanceof Stmt.If chain) {
            choose(chain.arms(), chain.otherwise());
        } else if (statement instanceof Stmt.Loop loop) {
            loop(loop);
        } else if (statement instanceof Stmt.Switch selection) {
            select(selection);
        } else if (statement instanceof Stmt.Mark mark) {
            arrive(mark.label());
            if (!cases.contains(mark.label())) {
                // A later goto may come here with anything set.
                paths.unset.clear();
                doubtful.clear();
            }
        } else if (statement instanceof Stmt.Fill fill) {
            evaluate(fill.value());
            write(locate(fill.target()));
        } else {
            if (statement instanceof Stmt.Jump jump) leadTo(jump.target(), paths);
            if (statement instanceof Stmt.Return exit) evaluate(exit.value());
            jumpCount++;
            paths = new Paths();
        }
    }

    private void leadTo(Label target, Paths from) {
        Paths earlier = arrivals.get(target);
        if (earlier == null) arrivals.put(target, from.branch(true));
        else earlier.join(from);
    }

    private void arrive(Label label) {
        Paths jumps = arrivals.remove(label);
        if (jumps != null) paths.join(jumps);
    }

    /** Starts to note what a part of the function sets, and returns the note so far. */
    private BitSet open() {
        BitSet outer = written;
        written = new BitSet();
        depth++;
        return outer;
    }

    /** Ends that part. A branch before it still leads straight on, unless the part has a jump. */
    private void close(BitSet outer, Paths before, int jumpsBefore) {
        before.forget(written);
        if (jumpCount == jumpsBefore) paths.missed.putAll(before.missed);
        outer.or(written);
        written = outer;
        depth--;
    }

    private void choose(List<Stmt.Arm> arms, Stmt otherwise) {
        evaluate(arms.getFirst().condition());
        Paths before = paths;
        int jumps = jumpCount;
        boolean wasCertain = isCertain;
        BitSet outer = open();
        var ends = new ArrayList<Paths>();
        isCertain = false;
        for (Stmt.Arm arm : arms) {
            if (!ends.isEmpty()) evaluate(arm.condition());
            Paths rest = paths.branch(!arm.condition().isAlways(true));
            paths = paths.branch(!arm.condition().isAlways(false));
            run(arm.body());
            ends.add(paths);
            paths = rest;
        }
        run(otherwise);
        ends.add(paths);
        paths = new Paths();
        for (Paths end : ends) paths.join(end);
        if (loopDepth == 0 && !written.isEmpty()) noteMissed(arms, ends);
        close(outer, before, jumps);
        isCertain = wasCertain && jumpCount == jumps;
    }

    private void noteMissed(List<Stmt.Arm> arms, List<Paths> ends) {
        for (int i = 0; i < ends.size(); i++) {
            Paths end = ends.get(i);
            if (!end.exist) continue;
            paths.missed.putAll(end.missed);
            Span condition = arms.get(Math.min(i, arms.size() - 1)).condition().span();
            for (int v = written.nextSetBit(0); v >= 0; v = written.nextSetBit(v + 1)) {
                if (end.unset.get(v) && !paths.unset.get(v)) paths.missed.put(v, condition);
            }
        }
        hasMissed |= !paths.missed.isEmpty();
    }

    private void loop(Stmt.Loop loop) {
        Paths before = paths;
        int jumps = jumpCount;
        int firstDoubt = doubtful.size();
        boolean wasCertain = isCertain;
        BitSet outer = open();
        paths = paths.branch(true);
        isCertain = loopDepth++ == 0;
        if (loop.testsFirst()) test(loop);
        run(loop.body());
        arrive(loop.next());
        run(loop.step());
        if (!loop.testsFirst()) test(loop);
        paths = new Paths();
        arrive(loop.exit());
        paths.forget(written);
        loopDepth--;
        for (int i = doubtful.size() - 1; i >= firstDoubt; i--) {
            if (written.get(doubtful.get(i).variable)) doubtful.remove(i);
        }
        if (loopDepth == 0) {
            for (Read read : doubtful) reportUnset(read.variable, read.span);
            doubtful.clear();
        }
        close(outer, before, jumps);
        isCertain = wasCertain && jumpCount == jumps;
    }

    private void test(Stmt.Loop loop) {
        evaluate(loop.condition());
        if (!loop.condition().isAlways(true)) leadTo(loop.exit(), paths);
        if (loop.condition().isAlways(false)) paths = new Paths();
    }

    private void select(Stmt.Switch selection) {
        evaluate(selection.value());
        Label chosen = selection.value() instanceof Expr.Literal ? selection.otherwise() : null;
        for (Stmt.Case range : selection.cases()) {
            cases.add(range.target());
            if (!(selection.value() instanceof Expr.Literal known)) leadTo(range.target(), paths);
            else if (Long.compareUnsigned(
                            known.integer() - range.first(), range.last() - range.first())
                    <= 0) chosen = range.target();
        }
        cases.add(selection.otherwise());
        leadTo(chosen == null ? selection.otherwise() : chosen, paths);
        paths = new Paths();
        isCertain = false;
        run(selection.body());
        arrive(selection.exit());
        paths.missed.clear();
    }

    private void evaluate(Initializer initializer) {
        for (Initializer.Entry entry : initializer.entries()) evaluate(entry.value());
    }

    private void evaluate(@Nullable Expr value) {
        if (value == null || value instanceof Expr.Literal) return;
        if (!checksEnd && !hasMissed && paths.unset.isEmpty()) return;
        if (value instanceof Expr.Load load) {
            read(locate(load.place()), load.span());
        } else if (value instanceof Expr.Assign assign) {
            int firstDoubt = doubtful.size();
            evaluate(assign.value());
            Variable target = locate(assign.target());
            // x = x + 1 sets nothing that was not set, but x = i ? x + 1 : 0 may.
            boolean feedsItself = false;
            for (int i = firstDoubt; i < doubtful.size(); i++) {
                Read read = doubtful.get(i);
                feedsItself |= variables.get(read.variable) == target && read.depth == depth;
            }
            if (!feedsItself) write(target);
        } else if (value instanceof Expr.Update update) {
            evaluate(update.value());
            read(locate(update.target()), update.target().span());
        } else if (value instanceof Expr.AddressOf address) {
            write(locate(address.place()));
        } else if (value instanceof Expr.Logical logical) {
            Stmt right = new Stmt.Evaluate(logical.right());
            choose(
                    List.of(new Stmt.Arm(logical.left(), logical.isAnd() ? right : Stmt.NOTHING)),
                    logical.isAnd() ? Stmt.NOTHING : right);
            // What the right side sets is mostly read where the whole condition says that it ran.
            paths.missed.clear();
        } else if (value instanceof Expr.Conditional choice) {
            choose(
                    List.of(new Stmt.Arm(choice.condition(), new Stmt.Evaluate(choice.then()))),
                    new Stmt.Evaluate(choice.otherwise()));
        } else if (value instanceof Expr.Sequence sequence) {
            // (void) x only silences a warning.
            if (!(sequence.first() instanceof Stmt.Evaluate only
                    && only.expression() instanceof Expr.Load load
                    && load.place() instanceof Place.Named)) run(sequence.first());
            evaluate(sequence.result());
        } else {
            for (Expr operand : Operands.of(value)) evaluate(operand);
        }
    }

    /** Evaluates what a place's address depends on, and gives the variable that holds it. */
    private @Nullable Variable locate(Place place) {
        if (place instanceof Place.Named named) return named.variable();
        if (place instanceof Place.Part part) {
            evaluate(part.offset());
            return locate(part.base());
        }
        if (place instanceof Place.Lanes lanes) return locate(lanes.base());
        if (place instanceof Place.Lane lane) {
            evaluate(lane.index());
            return locate(lane.base());
        }
        if (place instanceof Place.Pointee pointee) evaluate(pointee.pointer());
        else evaluate(((Place.Temporary) place).initializer());
        return null;
    }

    private void write(@Nullable Variable variable) {
        Integer number = numbers.get(variable);
        if (number == null || !paths.exist) return;
        written.set(number);
        paths.unset.clear(number);
        paths.missed.remove(number);
    }

    private void read(@Nullable Variable variable, Span span) {
        Integer number = numbers.get(variable);
        if (number == null || !paths.exist) return;
        Span condition = paths.missed.get(number);
        if (condition != null) {
            String message = "'" + variables.get(number).name() + "' may be read before it is set";
            report(
                    number,
                    Diagnostic.warning(Warning.SOMETIMES_UNINITIALIZED, span, message)
                            .note(condition, "one outcome of this condition leaves it unset"));
        } else if (paths.unset.get(number)) {
            if (loopDepth == 0 || isCertain) reportUnset(number, span);
            else doubtful.add(new Read(number, span, depth));
        }
    }

    private void reportUnset(int number, Span span) {
        String message = "'" + variables.get(number).name() + "' is read before it is set";
        report(number, Diagnostic.warning(Warning.UNINITIALIZED, span, message));
    }

    private void report(int number, Diagnostic warning) {
        if (reported.get(number)) return;
        reported.set(number);
        diagnostics.add(warning.note(variables.get(number).span(), "declared here"));
    }
}
