package dev.quern.intel.resource;

import dev.quern.abi.Addressing;
import dev.quern.abi.Filter;
import dev.quern.abi.ImageShape;
import dev.quern.abi.KernelInfo;
import dev.quern.abi.Parameter;
import dev.quern.abi.SamplerState;
import dev.quern.analysis.KernelSummary;
import dev.quern.analysis.image.DerivedFromInt;
import dev.quern.analysis.image.ImageCall;
import dev.quern.analysis.image.ImageUse;
import dev.quern.analysis.image.Origin;
import dev.quern.ir.Function;

import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The result of resource analysis for one kernel. Arguments are named by their positions. */
public final class KernelResources {
    /** Whether negative coordinates must become -1 so that a GPU gives the border colour. */
    public enum Snap {
        NO,
        YES,
        /** The sampler is an argument, so the kernel takes a hidden flag beside it. */
        AT_RUN_TIME
    }

    private final KernelInfo kernel;
    private final ImageUses uses;
    private final Set<Origin.Literal> literals = new LinkedHashSet<>();
    private final KernelSummary summary;

    /** Analyses an optimised kernel whose image builtins are still calls. */
    public KernelResources(Function function) {
        kernel = function.kernelInfo();
        uses = ImageUses.of(function);
        for (ImageUse use : uses.all()) {
            // Motion estimation takes a sampler, but binds none for a literal.
            if (use.sampler() instanceof Origin.Literal literal
                    && use.kind() != ImageCall.Kind.MOTION_ESTIMATION) literals.add(literal);
        }
        summary = KernelSummary.of(function);
    }

    public KernelInfo kernel() {
        return kernel;
    }

    public ImageUses uses() {
        return uses;
    }

    /** The bindings of all buffers, samplers and images, in the order they are numbered. */
    public List<Binding> bindings(Binding.Mode mode) {
        return new SlotAllocator(kernel.parameters(), mode).allocate(privateMemory() > 0, literals);
    }

    public Snap snapOf(Origin sampler) {
        if (uses.taking(sampler).stream().noneMatch(use -> use.kind() == ImageCall.Kind.READ))
            return Snap.NO;
        if (!(sampler instanceof Origin.Literal literal)) return Snap.AT_RUN_TIME;
        return picksTexels(literal, EnumSet.of(Addressing.CLAMP)) ? Snap.YES : Snap.NO;
    }

    /**
     * Whether an argument is a 3D image that may be bound as a 2D array. A 3D image picks a slice
     * by floor(z) and an array by rint(z), which agree on whole numbers. The host must still check
     * that any sampler arguments are nearest, unnormalized and clamp to the edge.
     */
    public boolean canBindAsArray(int argument) {
        if (!(kernel.parameters().get(argument).kind() instanceof Parameter.Image image)
                || image.shape() != ImageShape.IMAGE3D) return false;
        for (Origin.Literal literal : literals) {
            if (!picksTexels(literal, EnumSet.of(Addressing.NONE, Addressing.CLAMP_TO_EDGE))) {
                return false;
            }
        }
        boolean isRead = false;
        for (ImageUse use : uses.taking(new Origin.Argument(argument))) {
            if (use.kind() != ImageCall.Kind.READ) continue;
            var z = new DerivedFromInt.Lane(use.call().coordinate(), 2);
            if (use.call().hasGradients() || !DerivedFromInt.holds(z)) return false;
            isRead = true;
        }
        return isRead;
    }

    private static boolean picksTexels(Origin.Literal literal, Set<Addressing> modes) {
        SamplerState state = SamplerState.ofBits(literal.bits());
        return !state.normalized()
                && state.filter() == Filter.NEAREST
                && modes.contains(state.addressing());
    }

    /** The bytes of a work-item's variables that could not become values. */
    public long privateMemory() {
        return summary.totalPrivateMemory();
    }

    /** The bytes of the kernel's local variables, without its local arguments. */
    public long localMemory() {
        return summary.localMemory(1);
    }
}
