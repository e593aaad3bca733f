package dev.quern.back.vulkan.group;

import dev.quern.back.vulkan.model.EntryPoint;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.back.vulkan.model.SubGroupLayout;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Cloner;
import dev.quern.ir.Comparison;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Value;
import dev.quern.transform.Pass;
import dev.quern.transform.PassDriver;
import dev.quern.transform.pipeline.Pipeline;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * Replaces sub-group operations, which inlining has left in kernels alone. No later step may add a
 * barrier, or a way out of a loop.
 */
public record LowerSubGroups(Shader shader) implements Pass {
    @Override
    public boolean run(Module module) {
        for (EntryPoint entry : shader.entryPoints()) {
            if (shader.usesSubGroups(entry)) lower(entry);
        }
        return shader.hasFlatGroups();
    }

    private void lower(EntryPoint entry) {
        Function fn = entry.function();
        SubGroupLayout layout = shader.subGroups();
        boolean communicates = fn.instructions().stream().anyMatch(LowerSubGroups::isAmongLanes);
        if (layout != null && layout.isEmulated()) {
            if (communicates) keepInStep(entry, fn, Inst::isConvergent);
        } else if (layout == null && entry.info().requiredSubGroupSize() != 0 && communicates) {
            lowerBothWays(entry);
        } else {
            new DriverLanes(shader, entry).run(fn);
            if (layout != null) retirePadding(entry, layout.lanes());
        }
    }

    private static boolean isAmongLanes(Inst inst) {
        return inst.isConvergent() && !inst.is(Op.BARRIER);
    }

    private void keepInStep(EntryPoint entry, Function fn, Predicate<Inst> isStop) {
        if (Lockstep.run(fn, isStop, new Exchanges(shader, entry)))
            new PassDriver().run(Pipeline.cleanUp(), fn);
    }

    /** The invocations that only fill the driver's last sub-group do nothing but pass barriers. */
    private void retirePadding(EntryPoint entry, int lanes) {
        Function fn = entry.function();
        var b = new Builder(fn.entry());
        var ids = new GroupIds(shader, entry, b);
        if (ids.itemsAreMultipleOf(lanes)) return;
        Block body = fn.entry().splitAt(fn.entry().afterPhis());
        Block idle = fn.addBlock();
        b.branch(b.compare(Comparison.ULT, ids.index(), ids.items()), body, idle);
        new Builder(idle).ret();
        keepInStep(entry, fn, inst -> inst.is(Op.BARRIER));
    }

    /** For an unknown driver, a copy of the kernel stands by that needs nothing of its lanes. */
    private void lowerBothWays(EntryPoint entry) {
        Function fn = entry.function();
        Module module = fn.module();
        Function copy = Cloner.declareLike(fn, module, module.freeName(fn.name() + ".emulated"));
        copy.setKernelInfo(null);
        new Cloner(copy).copyBody(fn);
        var functions = new ArrayList<>(entry.functions());
        functions.add(functions.size() - 1, copy);
        entry.setFunctions(List.copyOf(functions));
        keepInStep(entry, copy, Inst::isConvergent);

        var driver = new DriverLanes(shader, entry);
        driver.run(fn);
        Block body = fn.entry().splitAt(fn.entry().afterPhis());
        Block otherwise = fn.addBlock();
        var b = new Builder(fn.entry());
        b.branch(suits(driver, new GroupIds(shader, entry, b)), body, otherwise);
        b.moveToEnd(otherwise);
        b.call(copy, fn.params());
        b.ret();
    }

    /**
     * Whether the driver's sub-groups are wide enough, and either full or just one whose lanes are
     * in order. The whole work-group agrees on that.
     */
    private static Value suits(DriverLanes driver, GroupIds ids) {
        Builder b = ids.b();
        Value isWide = b.compare(Comparison.UGE, ids.driversSize(), ids.size());
        if (ids.lanesFollowIds()) return isWide;
        Value strays =
                driver.wholeBallot(b, b.compare(Comparison.NE, ids.driversLane(), ids.index()));
        Value isOneRun = b.compare(Comparison.EQ, ids.driversCount(), 1);
        for (int i = 0; i < strays.type().lanes(); i++)
            isOneRun = b.and(isOneRun, b.compare(Comparison.EQ, b.extract(strays, i), 0));

        return b.and(isWide, b.or(ids.areDriversFull(), isOneRun));
    }
}
