package dev.quern.back.vulkan.memory;

import dev.quern.analysis.CallGraph;
import dev.quern.analysis.CountedLoop;
import dev.quern.analysis.Dominators;
import dev.quern.analysis.Loop;
import dev.quern.analysis.Loops;
import dev.quern.back.vulkan.model.BoundsChecks;
import dev.quern.back.vulkan.model.EntryPoint;
import dev.quern.back.vulkan.model.Intrinsic;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.back.vulkan.model.ShaderMemory;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Value;
import dev.quern.transform.Pass;
import dev.quern.transform.flow.FixIrreducible;
import dev.quern.transform.flow.SimplifyCfg;
import dev.quern.transform.memory.PromoteLocals;
import dev.quern.transform.scalar.RemoveDeadCode;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Makes each work-item remember its first failed check, and report that when it ends.
 *
 * <p>It does not return at the fault: others may wait for it at a barrier, and drivers nest all the
 * code that follows a return, which they can only do so deep. It goes on with meaningless values,
 * so any loop that such a value could keep going gets a way out.
 */
public record ReportFaults(Shader shader) implements Pass {
    /** A loop that is counted up to here ends soon by itself. */
    private static final long FEW_ITERATIONS = 1 << 20;

    /** A loop, and a branch out of it that every iteration comes to, if it has one. */
    private record OpenLoop(Block header, @Nullable Inst exit, boolean leavesIfTrue) {}

    @Override
    public boolean run(Module module) {
        BoundsChecks checks = shader.boundsChecks();
        if (checks == null) return false;
        EntryPoint entry = shader.entryPoints().getFirst();
        ShaderMemory record = Objects.requireNonNull(entry.faultRecord());
        List<Function> functions = CallGraph.calleesFirst(List.of(entry.function()));
        functions.removeIf(Function::isDeclaration);

        boolean mayFail = false;
        boolean interacts = false;
        for (Function fn : functions) {
            // Checks that constants have decided leave branches behind.
            new SimplifyCfg().run(fn);
            for (Inst inst : fn.instructions()) {
                interacts |= waitsForOthers(inst, record);
                if (!isCheck(inst)) continue;
                if (Constant.matches(inst.operand(0), 0)) inst.erase();
                else mayFail = true;
            }
        }
        if (!mayFail) return true;

        // With one kernel, even functions of their arguments alone are its own to change.
        entry.setFunctions(functions);
        var state = new FaultState.Home(shader, record, checks.endsLoops() && interacts);
        var tracking = new HashSet<Function>();
        for (Function fn : functions) {
            List<OpenLoop> loops = checks.endsLoops() ? openLoops(fn) : List.of();
            if (loops.isEmpty() && !needsState(fn, tracking)) continue;
            track(fn, new FaultState(state, fn), loops, tracking, fn == entry.function());
            tracking.add(fn);
        }
        return true;
    }

    private boolean isCheck(Inst inst) {
        return shader.intrinsicOf(inst) instanceof Intrinsic.Check;
    }

    /** Whether an instruction waits for another work-item, or may see what one has done. */
    private boolean waitsForOthers(Inst inst, ShaderMemory record) {
        Intrinsic intrinsic = shader.intrinsicOf(inst);
        if (intrinsic instanceof Intrinsic.ByteAccess access) {
            boolean isLive =
                    Site.of(inst, access).isAtomic() || (access.flags() & Flags.VOLATILE) != 0;
            return isLive && inst.useCount() > 0 && access.memory() != record;
        }
        return inst.op().kind() == Op.Kind.CONVERGENT
                || (intrinsic instanceof Intrinsic.Core core && !core.isPure());
    }

    private boolean needsState(Function fn, Set<Function> tracking) {
        for (Inst call : CallGraph.calls(fn)) {
            if (isCheck(call) || tracking.contains(call.callee())) return true;
        }
        return false;
    }

    private static List<OpenLoop> openLoops(Function fn) {
        new FixIrreducible().run(fn);
        var dominators = new Dominators(fn);
        var open = new ArrayList<OpenLoop>();
        for (Loop loop : new Loops(fn, dominators).innerFirst()) {
            if (CountedLoop.maxIterations(loop, dominators) <= FEW_ITERATIONS) continue;
            List<Inst> exits = loop.exitsOfEveryIteration(dominators);
            Inst exit = exits.isEmpty() ? null : exits.getLast();
            open.add(
                    new OpenLoop(
                            loop.header(), exit, exit != null && !loop.contains(exit.block(0))));
        }
        return open;
    }

    private void track(
            Function fn,
            FaultState state,
            List<OpenLoop> loops,
            Set<Function> tracking,
            boolean isKernel) {
        for (OpenLoop loop : loops) end(loop, state);
        new NoteFaults(shader, state).run(fn);
        Block report = isKernel ? fn.addBlock() : null;
        for (Inst inst : fn.instructions()) {
            Builder b = Builder.before(inst);
            if (inst.op() == Op.CALL && tracking.contains(inst.callee())) {
                state.save(b);
                state.restore(Builder.before(Objects.requireNonNull(inst.next())));
            } else if (inst.op() == Op.RET && report == null) {
                state.save(b);
            } else if (inst.op() == Op.RET) {
                b.jump(Objects.requireNonNull(report));
                inst.erase();
            }
        }
        Builder start = Builder.before(fn.entry().afterPhis());
        if (report == null) {
            state.restore(start);
        } else {
            state.clear(start);
            state.reportAndReturn(new Builder(report));
        }
        new PromoteLocals().run(fn);
        new RemoveDeadCode().run(fn);
    }

    /** Prefers an exit that the loop has, which leaves the flow as it is. */
    private static void end(OpenLoop loop, FaultState state) {
        Inst first = loop.header().afterPhis();
        state.countIteration(first);
        Inst exit = loop.exit();
        if (exit != null) {
            Builder b = Builder.before(exit);
            Value givesUp = state.givesUp(b);
            exit.setOperand(
                    0,
                    loop.leavesIfTrue()
                            ? b.or(exit.operand(0), givesUp)
                            : b.and(exit.operand(0), b.not(givesUp)));
            return;
        }
        var b = new Builder(first.parent());
        Block body = first.parent().splitAt(first);
        Block out = body.function().addBlock();
        b.branch(state.givesUp(b), out, body);
        new Builder(out).retAnything();
    }
}
