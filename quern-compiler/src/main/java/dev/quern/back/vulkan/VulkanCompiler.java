package dev.quern.back.vulkan;

import static dev.quern.transform.Form.*;

import dev.quern.analysis.Ranges;
import dev.quern.back.vulkan.group.ChooseReductions;
import dev.quern.back.vulkan.group.LowerSubGroups;
import dev.quern.back.vulkan.group.PermuteLanes;
import dev.quern.back.vulkan.lower.AssignBindings;
import dev.quern.back.vulkan.lower.BuildQuotients;
import dev.quern.back.vulkan.lower.ChooseDotProducts;
import dev.quern.back.vulkan.lower.ChooseMath;
import dev.quern.back.vulkan.lower.DegradeFloats;
import dev.quern.back.vulkan.lower.EmulateLongs;
import dev.quern.back.vulkan.lower.ExpandOperations;
import dev.quern.back.vulkan.lower.HideMergeMasks;
import dev.quern.back.vulkan.lower.HideSignExtensions;
import dev.quern.back.vulkan.lower.HideZeroTests;
import dev.quern.back.vulkan.lower.KeepSubnormalDoubles;
import dev.quern.back.vulkan.lower.LowerArguments;
import dev.quern.back.vulkan.lower.LowerImages;
import dev.quern.back.vulkan.lower.LowerWorkItems;
import dev.quern.back.vulkan.lower.NarrowIndices;
import dev.quern.back.vulkan.lower.NarrowProducts;
import dev.quern.back.vulkan.lower.RetireIdleLanes;
import dev.quern.back.vulkan.lower.SeparateKernels;
import dev.quern.back.vulkan.lower.SplitUnsignedConversions;
import dev.quern.back.vulkan.lower.SplitWideVectors;
import dev.quern.back.vulkan.lower.WeakenBarriers;
import dev.quern.back.vulkan.memory.ClearMemory;
import dev.quern.back.vulkan.memory.ExpandBlockMemory;
import dev.quern.back.vulkan.memory.LowerAccesses;
import dev.quern.back.vulkan.memory.LowerPointers;
import dev.quern.back.vulkan.memory.ReportFaults;
import dev.quern.back.vulkan.memory.SplitBuffers;
import dev.quern.back.vulkan.model.AtomicOrder;
import dev.quern.back.vulkan.model.BoundsChecks;
import dev.quern.back.vulkan.model.BufferPieces;
import dev.quern.back.vulkan.model.DeviceClock;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.back.vulkan.model.SubGroupLayout;
import dev.quern.back.vulkan.proof.FixGroupSize;
import dev.quern.back.vulkan.proof.LaunchProof;
import dev.quern.back.vulkan.proof.ProveAccesses;
import dev.quern.back.vulkan.proof.ProveInitialized;
import dev.quern.back.vulkan.write.ShaderWriter;
import dev.quern.builtin.Overload;
import dev.quern.builtin.library.Library;
import dev.quern.ir.Global;
import dev.quern.ir.Module;
import dev.quern.options.BuildOptions;
import dev.quern.options.Flag;
import dev.quern.options.VulkanFeature;
import dev.quern.options.VulkanOptions;
import dev.quern.transform.PassDriver;
import dev.quern.transform.Repeat;
import dev.quern.transform.Steps;
import dev.quern.transform.WhileChanging;
import dev.quern.transform.call.InlineCalls;
import dev.quern.transform.call.ReturnAtTraps;
import dev.quern.transform.legalize.DropOffsetGuards;
import dev.quern.transform.legalize.ExpandScales;
import dev.quern.transform.legalize.FlushSubnormals;
import dev.quern.transform.legalize.GuardDivisions;
import dev.quern.transform.legalize.GuardOffsets;
import dev.quern.transform.loop.HoistInvariants;
import dev.quern.transform.loop.HoistLoopBounds;
import dev.quern.transform.loop.UnrollTrees;
import dev.quern.transform.lower.printf.LowerPrintf;
import dev.quern.transform.memory.PromoteLocals;
import dev.quern.transform.memory.SplitLocals;
import dev.quern.transform.pipeline.Pipeline;
import dev.quern.transform.scalar.NumberValues;
import dev.quern.transform.scalar.RemoveDeadCode;
import dev.quern.transform.scalar.Simplify;

import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.function.Predicate;

/** The steps from IR to a Vulkan module. */
public final class VulkanCompiler {
    private VulkanCompiler() {}

    /**
     * Translates a module whose builtins are still calls, and changes it on the way.
     *
     * @param checks how the module is to report bad accesses, or null if it is not to
     * @param subGroups what the host has settled about them, or null for any driver and host
     * @param proof the launch that the module is for, or null if it is for any
     * @throws dev.quern.ir.TargetException if the device cannot express something that the module
     *     does
     */
    public static byte[] compile(
            Module module,
            BuildOptions build,
            VulkanOptions options,
            Library library,
            @Nullable BoundsChecks checks,
            @Nullable SubGroupLayout subGroups,
            BufferPieces pieces,
            @Nullable LaunchProof proof) {

        var shader = new Shader(module, options, build.has(Flag.DEBUG_INFO), checks);
        shader.setSubGroups(subGroups);
        shader.setBufferPieces(pieces);
        if (!module.kernels().isEmpty())
            new PassDriver().run(steps(shader, build, library, proof), module);
        return ShaderWriter.write(shader);
    }

    /** The list for a shader whose module is still as the front end left it. */
    public static Steps steps(
            Shader shader, BuildOptions build, Library library, @Nullable LaunchProof proof) {
        List<Global> variables = LowerPointers.programVariables(shader.module());
        AtomicOrder order = AtomicOrder.of(shader.module());
        var chooseMath = new ChooseMath(shader, library.builtins());
        var quotients =
                new BuildQuotients(
                        shader, library.builtins(), build.has(Flag.CORRECTLY_ROUNDED_DIVIDE_SQRT));
        var subnormals = new KeepSubnormalDoubles(library.builtins());

        var reductions = new ChooseReductions(shader, library.builtins());
        Predicate<Overload> keep = call -> quotients.handles(call) || reductions.handles(call);

        var steps = new Steps();
        boolean isChecked = shader.boundsChecks() != null;
        // Vulkan's ids have 32 bits.
        var dropGuards = new DropOffsetGuards(new Ranges.Launch(1L << Integer.SIZE, List.of()));
        steps.add(new DeviceClock(shader));
        steps.optimise(Pipeline.beforeLinking(library));
        steps.add("lower-printf", _ -> lowerPrintf(shader)).ensures(NO_PRINTF);
        steps.add(chooseMath);
        steps.add(new ChooseDotProducts(shader, library.builtins()))
                .when(shader.has(VulkanFeature.INTEGER_DOT_PRODUCT));
        steps.add("link", module -> link(module, library, keep)).ensures(LINKED, UNOPTIMISED);
        steps.add(reductions).when(shader.subGroups() != null).needs(LINKED);
        // The device, which asks for the checks, has guarded the program's own offsets.
        steps.add(new GuardOffsets()).when(isChecked).needs(LINKED, UNOPTIMISED);
        steps.add(dropGuards).when(isChecked);
        steps.optimise(new WhileChanging(1, new FixGroupSize(), Pipeline.cleanUp()))
                .when(proof != null);
        steps.optimise(Pipeline.afterLinking());
        steps.optimise(new UnrollTrees(Pipeline.cleanUp())).when(proof != null);
        steps.optimise(new HoistLoopBounds());
        steps.add(dropGuards).when(isChecked);
        // A module with checks reports a trap instead.
        steps.add(new ReturnAtTraps()).when(!isChecked);
        steps.add(quotients).needs(LINKED).undoes(LINKED).ensures(BUILT_QUOTIENTS);
        steps.add(subnormals).when(mendsDoubles(shader, build)).needs(BUILT_QUOTIENTS);
        steps.add(
                        "link-quotients",
                        module ->
                                (quotients.callsLibrary() || subnormals.callsLibrary())
                                        && linkQuotients(module, library, chooseMath))
                .needs(BUILT_QUOTIENTS)
                .ensures(LINKED);
        boolean flushes =
                build.has(Flag.DENORMS_ARE_ZERO) && shader.has(VulkanFeature.KEEPS_SUBNORMALS);
        steps.add(new FlushSubnormals()).when(flushes).needs(LINKED);

        steps.add(new SeparateKernels(shader)).needs(LINKED, NO_PRINTF).ensures(ENTRY_POINTS);
        steps.add(new LowerArguments(shader)).needs(ENTRY_POINTS).ensures(SHADER_ARGUMENTS);
        steps.add(new LowerImages(shader)).needs(SHADER_ARGUMENTS).ensures(SHADER_IMAGES);
        steps.add(new ExpandBlockMemory()).ensures(NO_BLOCK_MEMORY);
        steps.optimise(new Repeat(1, new SplitLocals(), new PromoteLocals()));
        steps.add(new SplitWideVectors(shader)).ensures(NARROW_VECTORS);
        steps.add(new WeakenBarriers(shader, order != AtomicOrder.RELAXED)).needs(ENTRY_POINTS);
        steps.add(new ProveAccesses(shader, proof))
                .needs(SHADER_ARGUMENTS, NO_BLOCK_MEMORY, NARROW_VECTORS);
        steps.add(new ProveInitialized()).when(proof != null);
        steps.add(new ExpandScales(false)).when(isChecked);
        steps.add(new LowerWorkItems(shader)).needs(ENTRY_POINTS).ensures(SHADER_IDS);
        steps.add(new LowerPointers(shader, variables))
                .needs(SHADER_ARGUMENTS, SHADER_IMAGES, SHADER_IDS, NO_BLOCK_MEMORY, NARROW_VECTORS)
                .ensures(NO_POINTERS);
        steps.add(new NarrowIndices());
        steps.add(new NarrowProducts(shader));
        steps.optimise(new Repeat(1, new Simplify(), new RemoveDeadCode()));
        steps.add(new ReportFaults(shader)).needs(NO_POINTERS).undoes(SHADER_IDS);
        steps.add(new LowerAccesses(shader, order)).needs(NO_POINTERS).ensures(ELEMENT_ACCESSES);
        steps.add(new ClearMemory(shader)).needs(ELEMENT_ACCESSES).undoes(SHADER_IDS);
        steps.add(new LowerWorkItems(shader)).needs(ENTRY_POINTS).ensures(SHADER_IDS);
        steps.add(new LowerSubGroups(shader)).needs(ELEMENT_ACCESSES, SHADER_IDS);
        steps.add(new PermuteLanes(shader)).needs(SHADER_IDS);
        steps.optimise(new Repeat(1, new Simplify(), new NumberValues(), new RemoveDeadCode()));
        // Proofs take a division by zero to give what it does in the IR.
        steps.add(new GuardDivisions()).when(proof != null);
        steps.optimise(new HoistInvariants());

        steps.add(
                        "emulate-longs",
                        List.of(
                                new EmulateLongs(shader),
                                new SplitWideVectors(shader),
                                new Repeat(
                                        2,
                                        new Simplify(),
                                        new NumberValues(),
                                        new RemoveDeadCode())))
                .when(!shader.has(VulkanFeature.INT64))
                .needs(ELEMENT_ACCESSES, SHADER_IDS);
        steps.add(new SplitBuffers(shader)).needs(ELEMENT_ACCESSES);
        steps.add(new ExpandOperations(shader)).needs(NARROW_VECTORS).ensures(LEGAL_OPERATIONS);
        steps.add(new SplitUnsignedConversions())
                .when(shader.has(VulkanFeature.SPLIT_UNSIGNED_CONVERSIONS))
                .needs(LEGAL_OPERATIONS);
        steps.add(new DegradeFloats(shader)).needs(LEGAL_OPERATIONS);
        steps.add(new HideMergeMasks(shader)).needs(ENTRY_POINTS, LEGAL_OPERATIONS);
        steps.add(new HideZeroTests(shader)).needs(ENTRY_POINTS, LEGAL_OPERATIONS);
        steps.add(new HideSignExtensions(shader)).needs(ENTRY_POINTS, LEGAL_OPERATIONS);
        steps.add(new RetireIdleLanes(shader)).needs(ELEMENT_ACCESSES, LEGAL_OPERATIONS);
        steps.add(new AssignBindings(shader)).needs(ELEMENT_ACCESSES, SHADER_IDS).ensures(BINDINGS);
        return steps.output(LINKED, SHADER_IDS, LEGAL_OPERATIONS, BINDINGS);
    }

    private static boolean mendsDoubles(Shader shader, BuildOptions build) {
        return shader.has(VulkanFeature.FLUSHES_DOUBLES) && !mayFlushDoubles(build);
    }

    /** Whether a program has given up subnormal doubles. */
    public static boolean mayFlushDoubles(BuildOptions build) {
        return build.has(Flag.DENORMS_ARE_ZERO) || build.has(Flag.UNSAFE_MATH);
    }

    private static boolean lowerPrintf(Shader shader) {
        long size = shader.options().limits().printfBuffer();
        shader.setPrintf(LowerPrintf.runForOtherHosts(shader.module(), size));
        return shader.printf() != null;
    }

    /** Links all but the image builtins and those to {@code keep}, which later steps replace. */
    private static boolean link(Module module, Library library, Predicate<Overload> keep) {
        return library.link(module, call -> LowerImages.handles(call.name()) || keep.test(call));
    }

    /** Inlines the correctly rounded quotients and roots, built on the driver's estimates. */
    private static boolean linkQuotients(Module module, Library library, ChooseMath chooseMath) {
        link(module, library, call -> call.name().startsWith("native_"));
        new PassDriver().run(List.of(chooseMath, new InlineCalls(Pipeline.cleanUp())), module);
        return true;
    }
}
