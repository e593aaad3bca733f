package dev.quern.shader;

import dev.quern.ir.Global;
import dev.quern.ir.Module;
import dev.quern.library.Library;
import dev.quern.options.BuildOptions;
import dev.quern.options.Flag;
import dev.quern.options.VulkanFeature;
import dev.quern.options.VulkanOptions;
import dev.quern.pass.FlushSubnormals;
import dev.quern.pass.HoistInvariants;
import dev.quern.pass.InlineCalls;
import dev.quern.pass.NumberValues;
import dev.quern.pass.Pass;
import dev.quern.pass.PassDriver;
import dev.quern.pass.Pipeline;
import dev.quern.pass.PromoteLocals;
import dev.quern.pass.RemoveDeadCode;
import dev.quern.pass.Repeat;
import dev.quern.pass.ReturnAtTraps;
import dev.quern.pass.Simplify;
import dev.quern.pass.SplitLocals;
import dev.quern.printf.LowerPrintf;
import dev.quern.shader.lower.AssignBindings;
import dev.quern.shader.lower.BuildQuotients;
import dev.quern.shader.lower.ChooseMath;
import dev.quern.shader.lower.DegradeFloats;
import dev.quern.shader.lower.ExpandOperations;
import dev.quern.shader.lower.HideMergeMasks;
import dev.quern.shader.lower.HideSignExtensions;
import dev.quern.shader.lower.LowerArguments;
import dev.quern.shader.lower.LowerImages;
import dev.quern.shader.lower.LowerWorkItems;
import dev.quern.shader.lower.NarrowIndices;
import dev.quern.shader.lower.NarrowProducts;
import dev.quern.shader.lower.RetireIdleLanes;
import dev.quern.shader.lower.SeparateKernels;
import dev.quern.shader.lower.SplitWideVectors;
import dev.quern.shader.lower.WeakenBarriers;
import dev.quern.shader.memory.ClearMemory;
import dev.quern.shader.memory.ExpandBlockMemory;
import dev.quern.shader.memory.LowerAccesses;
import dev.quern.shader.memory.LowerPointers;
import dev.quern.shader.memory.ReportFaults;
import dev.quern.shader.model.AtomicOrder;
import dev.quern.shader.model.BoundsChecks;
import dev.quern.shader.model.Shader;
import dev.quern.shader.write.ShaderWriter;

import org.jspecify.annotations.Nullable;

import java.util.List;

/** The passes from IR to a Vulkan module. */
public final class VulkanCompiler {
    private VulkanCompiler() {}

    /**
     * Translates a module whose builtins are still calls, and changes it on the way.
     *
     * @param checks how the module is to report bad accesses, or null if it is not to
     * @throws dev.quern.ir.TargetException if the device cannot express something that the module
     *     does
     */
    public static byte[] compile(
            Module module,
            BuildOptions build,
            VulkanOptions options,
            Library library,
            @Nullable BoundsChecks checks) {
        var shader = new Shader(module, options, build.has(Flag.DEBUG_INFO), checks);
        if (!module.kernels().isEmpty()) {
            List<Global> variables = LowerPointers.programVariables(module);
            AtomicOrder order = AtomicOrder.of(module);
            var driver = new PassDriver();
            optimize(shader, build, library, driver);
            if (build.has(Flag.DENORMS_ARE_ZERO) && options.has(VulkanFeature.KEEPS_SUBNORMALS)) {
                driver.run(List.of(new FlushSubnormals()), module);
            }
            driver.run(lowering(shader, variables, order), module);
            new AssignBindings(shader).run();
        }
        return ShaderWriter.write(shader);
    }

    private static void optimize(
            Shader shader, BuildOptions build, Library library, PassDriver driver) {
        Module module = shader.module();
        driver.run(Pipeline.beforeLinking(library), module);
        shader.setPrintf(
                LowerPrintf.runForOtherHosts(module, shader.options().limits().printfBuffer()));
        var chooseMath = new ChooseMath(shader, library.builtins());
        var quotients =
                new BuildQuotients(
                        shader, library.builtins(), build.has(Flag.CORRECTLY_ROUNDED_DIVIDE_SQRT));
        driver.run(List.of(chooseMath), module);
        library.link(
                module,
                overload -> LowerImages.handles(overload.name()) || quotients.handles(overload));
        driver.run(Pipeline.afterLinking(), module);
        // A module with checks reports a trap instead.
        if (shader.boundsChecks() == null) driver.run(List.of(new ReturnAtTraps()), module);
        driver.run(List.of(quotients), module);
        if (!quotients.callsLibrary()) return;
        // These bodies start from the driver's estimates.
        library.link(
                module,
                overload ->
                        LowerImages.handles(overload.name())
                                || overload.name().startsWith("native_"));
        driver.run(List.of(chooseMath, new InlineCalls(Pipeline.cleanUp())), module);
    }

    private static List<Pass> lowering(Shader shader, List<Global> variables, AtomicOrder order) {
        var tidy = new Repeat(1, new Simplify(), new NumberValues(), new RemoveDeadCode());
        return List.of(
                new SeparateKernels(shader),
                new LowerArguments(shader),
                new LowerImages(shader),
                new LowerWorkItems(shader),
                new ExpandBlockMemory(),
                new Repeat(1, new SplitLocals(), new PromoteLocals()),
                new SplitWideVectors(shader),
                new WeakenBarriers(shader, order != AtomicOrder.RELAXED),
                new LowerPointers(shader, variables),
                new NarrowIndices(),
                new NarrowProducts(shader),
                new Repeat(1, new Simplify(), new RemoveDeadCode()),
                new ReportFaults(shader),
                new LowerAccesses(shader, order),
                new ClearMemory(shader),
                // Those two ask for ids of their own.
                new LowerWorkItems(shader),
                tidy,
                new HoistInvariants(),
                new ExpandOperations(shader),
                new DegradeFloats(shader),
                new HideMergeMasks(shader),
                new HideSignExtensions(shader),
                new RetireIdleLanes(shader));
    }
}
