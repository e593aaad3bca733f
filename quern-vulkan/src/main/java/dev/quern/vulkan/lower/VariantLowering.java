package dev.quern.vulkan.lower;

import dev.quern.back.vulkan.model.BoundsChecks;
import dev.quern.builtin.library.Library;
import dev.quern.ir.Cloner;
import dev.quern.ir.Function;
import dev.quern.ir.Global;
import dev.quern.ir.Module;
import dev.quern.transform.Pass;
import dev.quern.transform.PassDriver;
import dev.quern.transform.call.InlineCalls;
import dev.quern.transform.pipeline.Pipeline;
import dev.quern.transform.scalar.RemoveUnusedSymbols;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;

/** Makes the module of one variant of a kernel. */
public final class VariantLowering {
    /**
     * A module with one kernel.
     *
     * @param extras the arguments that follow those in the source
     * @param checks what to ask of the compiler, or null if accesses are not checked
     */
    public record Result(Module module, List<Extra> extras, @Nullable BoundsChecks checks) {}

    private VariantLowering() {}

    /** Lowers a copy of a kernel. The host will pass the memory of {@code hostVariables}. */
    public static Result run(
            Function original, Variant variant, Collection<Global> hostVariables, Library library) {
        Function kernel = Cloner.extractKernel(original);
        Module module = kernel.module();
        if (variant.software() != null) SoftwareSampling.apply(kernel, variant.software(), library);
        var driver = new PassDriver();
        if (!variant.saturated().isEmpty()) {
            driver.run(
                    List.of(
                            new InlineCalls(Pipeline.cleanUp()),
                            new RemoveUnusedSymbols(),
                            new SaturateWrites(variant.saturated())),
                    module);
        }
        // Short loops are unrolled first, as a poll would keep them from it.
        if (variant.polls()) driver.run(Pipeline.afterLinking(), module);
        Global control = ControlBlock.addTo(module);
        var passes = new ArrayList<Pass>();
        if (variant.polls()) passes.add(new PollInLoops(control));
        if (variant.checksLoopCap()) passes.add(new CheckLoopCap(control));
        if (variant.trimsRange()) passes.add(new TrimRange());
        driver.run(passes, module);
        int alignment = variant.views().values().stream().reduce(Variant.FULL_ALIGNMENT, Math::min);
        if (alignment < Variant.FULL_ALIGNMENT) WeakenAlignment.apply(module, alignment, library);
        var variables = new LinkedHashMap<Global, Extra>();
        for (Global variable : hostVariables) variables.put(variable, new Extra.Variable(variable));
        variables.put(control, new Extra.Control());
        return new AddArguments(kernel, variant, variables).run(original.module().globals());
    }
}
