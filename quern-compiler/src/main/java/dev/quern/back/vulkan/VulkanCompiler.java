package dev.quern.back.vulkan;

import dev.quern.back.vulkan.lower.AssignBindings;
import dev.quern.back.vulkan.lower.BuildQuotients;
import dev.quern.back.vulkan.lower.ChooseMath;
import dev.quern.back.vulkan.lower.DegradeFloats;
import dev.quern.back.vulkan.lower.ExpandOperations;
import dev.quern.back.vulkan.lower.HideMergeMasks;
import dev.quern.back.vulkan.lower.HideSignExtensions;
import dev.quern.back.vulkan.lower.LowerArguments;
import dev.quern.back.vulkan.lower.LowerImages;
import dev.quern.back.vulkan.lower.LowerWorkItems;
import dev.quern.back.vulkan.lower.NarrowIndices;
import dev.quern.back.vulkan.lower.NarrowProducts;
import dev.quern.back.vulkan.lower.RetireIdleLanes;
import dev.quern.back.vulkan.lower.SeparateKernels;
import dev.quern.back.vulkan.lower.SplitWideVectors;
import dev.quern.back.vulkan.lower.WeakenBarriers;
import dev.quern.back.vulkan.memory.ClearMemory;
import dev.quern.back.vulkan.memory.ExpandBlockMemory;
import dev.quern.back.vulkan.memory.LowerAccesses;
import dev.quern.back.vulkan.memory.LowerPointers;
import dev.quern.back.vulkan.memory.ReportFaults;
import dev.quern.back.vulkan.model.AtomicOrder;
import dev.quern.back.vulkan.model.BoundsChecks;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.back.vulkan.write.ShaderWriter;
import dev.quern.builtin.library.Library;
import dev.quern.ir.Global;
import dev.quern.ir.Module;
import dev.quern.options.BuildOptions;
import dev.quern.options.Flag;
import dev.quern.options.VulkanFeature;
import dev.quern.options.VulkanOptions;
import dev.quern.transform.Pass;
import dev.quern.transform.PassDriver;
import dev.quern.transform.Repeat;
import dev.quern.transform.call.InlineCalls;
import dev.quern.transform.call.ReturnAtTraps;
import dev.quern.transform.legalize.FlushSubnormals;
import dev.quern.transform.loop.HoistInvariants;
import dev.quern.transform.lower.printf.LowerPrintf;
import dev.quern.transform.memory.PromoteLocals;
import dev.quern.transform.memory.SplitLocals;
import dev.quern.transform.pipeline.Pipeline;
import dev.quern.transform.scalar.NumberValues;
import dev.quern.transform.scalar.RemoveDeadCode;
import dev.quern.transform.scalar.Simplify;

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
