package dev.quern.vulkan.lower;

import static dev.quern.transform.Form.CONTROL_BLOCK;
import static dev.quern.transform.Form.INLINED_IMAGES;
import static dev.quern.transform.Form.ONE_KERNEL;
import static dev.quern.transform.Form.UNOPTIMISED;

import dev.quern.back.vulkan.model.BoundsChecks;
import dev.quern.builtin.library.Library;
import dev.quern.ir.Cloner;
import dev.quern.ir.Function;
import dev.quern.ir.Global;
import dev.quern.ir.Module;
import dev.quern.transform.PassDriver;
import dev.quern.transform.Steps;
import dev.quern.transform.call.InlineCalls;
import dev.quern.transform.legalize.GuardOffsets;
import dev.quern.transform.pipeline.Pipeline;
import dev.quern.transform.scalar.RemoveUnusedSymbols;

import org.jspecify.annotations.Nullable;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The device's own steps, which make the module of one variant for the Vulkan back end. */
public final class VariantLowering {
    /**
     * A module with one kernel.
     *
     * @param extras the arguments that follow those in the source
     * @param checks what to ask of the compiler, or null if accesses are not checked
     */
    public record Result(Module module, List<Extra> extras, @Nullable BoundsChecks checks) {}

    private final Function original;
    private final Variant variant;
    private final Library library;
    private final Global control;
    private final Map<Global, Extra> variables = new LinkedHashMap<>();
    private @Nullable Result result;

    /** The host will pass the memory of {@code hostVariables}. */
    public VariantLowering(
            Function original, Variant variant, Collection<Global> hostVariables, Library library) {
        this.original = original;
        this.variant = variant;
        this.library = library;
        control = ControlBlock.variableFor(original.module());
        for (Global variable : hostVariables) variables.put(variable, new Extra.Variable());
        variables.put(control, new Extra.Control());
    }

    /** Lowers a copy of a kernel. */
    public static Result run(
            Function original, Variant variant, Collection<Global> hostVariables, Library library) {
        var lowering = new VariantLowering(original, variant, hostVariables, library);
        new PassDriver().run(lowering.steps(), original.module());
        return Objects.requireNonNull(lowering.result);
    }

    public Steps steps() {
        var steps = new Steps();
        steps.translate("extract-kernel", _ -> Cloner.extractKernel(original).module())
                .ensures(ONE_KERNEL);
        steps.add(new GuardOffsets()).when(variant.checksBounds()).needs(UNOPTIMISED);
        steps.add(new SoftwareSampling(variant.software(), library)).needs(ONE_KERNEL);
        boolean saturates = !variant.saturated().isEmpty();
        steps.add(
                        "inline-images",
                        List.of(new InlineCalls(Pipeline.cleanUp()), new RemoveUnusedSymbols()))
                .when(saturates)
                .ensures(INLINED_IMAGES);
        steps.add(new SaturateWrites(variant.saturated())).when(saturates).needs(INLINED_IMAGES);
        // A poll would keep a short loop from being unrolled.
        steps.add("unroll-before-polls", Pipeline.afterLinking())
                .when(variant.polls())
                .undoes(CONTROL_BLOCK);
        steps.add("add-control-block", this::addControlBlock).ensures(CONTROL_BLOCK);
        steps.add(new PollInLoops(control, variant.polling()))
                .when(variant.polls())
                .needs(CONTROL_BLOCK);
        steps.add(new ExitEndlessLoops(control)).when(variant.checksLoopCap()).needs(CONTROL_BLOCK);
        steps.add(new CheckLoopCap(control)).when(variant.checksLoopCap()).needs(CONTROL_BLOCK);
        steps.add(new TrimRange()).when(variant.trimsRange());
        int alignment = variant.views().values().stream().reduce(Variant.FULL_ALIGNMENT, Math::min);
        steps.add(new WeakenAlignment(alignment, library)).when(alignment < Variant.FULL_ALIGNMENT);
        steps.translate("add-arguments", this::addArguments)
                .needs(ONE_KERNEL, CONTROL_BLOCK)
                .undoes(CONTROL_BLOCK);
        return steps.output(ONE_KERNEL);
    }

    private boolean addControlBlock(Module module) {
        module.addGlobal(control);
        return true;
    }

    private Module addArguments(Module module) {
        var adder = new AddArguments(module.kernels().getFirst(), variant, variables);
        result = adder.run(original.module().globals());
        return result.module();
    }
}
