package dev.quern.resource;

import dev.quern.abi.AddressSpace;
import dev.quern.abi.Addressing;
import dev.quern.abi.Filter;
import dev.quern.abi.ImageShape;
import dev.quern.abi.KernelInfo;
import dev.quern.abi.Parameter;
import dev.quern.abi.SamplerState;
import dev.quern.abi.ScalarType;
import dev.quern.ir.Function;
import dev.quern.ir.Global;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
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
    private final List<Problem> problems = new ArrayList<>();
    private final List<ImageUse> uses;
    private final Map<Integer, MediaRole> roles;
    private final Set<Origin.Literal> literals = new LinkedHashSet<>();
    private long privateMemory;
    private long localMemory;

    private KernelResources(Function function) {
        kernel = function.kernelInfo();
        uses = List.copyOf(new UseFinder(function, problems).find());
        roles = new MediaArguments(kernel, uses, problems).classify();
        for (ImageUse use : uses) {
            // Motion estimation has a sampler in name only.
            if (use.sampler() instanceof Origin.Literal literal
                    && use.kind() != ImageCall.Kind.MOTION_ESTIMATION) literals.add(literal);
        }
        measure(function);
    }

    /** Analyses a kernel that calls nothing but builtins, and whose constants are folded. */
    public static KernelResources of(Function kernel) {
        return new KernelResources(kernel);
    }

    private void measure(Function function) {
        var locals = new HashSet<Global>();
        for (Inst inst : function.instructions()) {
            if (inst.op() == Op.ALLOCA) privateMemory += inst.size();
            for (Value operand : inst.operands()) {
                if (operand instanceof Global global
                        && global.space() == AddressSpace.LOCAL
                        && locals.add(global)) localMemory += global.size();
            }
        }
    }

    public KernelInfo kernel() {
        return kernel;
    }

    /** The errors found. If there are any, the other results are incomplete. */
    public List<Problem> problems() {
        return List.copyOf(problems);
    }

    /** Every image call, in the order of the code. */
    public List<ImageUse> uses() {
        return uses;
    }

    /** The calls that take an image or sampler argument, or a literal sampler. */
    public List<ImageUse> usesOf(Origin origin) {
        int index = origin instanceof Origin.Argument argument ? argument.index() : -1;
        var found = new ArrayList<ImageUse>();
        for (ImageUse use : uses) {
            if (origin.equals(use.sampler()) || use.images().contains(index)) found.add(use);
        }
        return found;
    }

    /** Which of {@code FLOAT}, {@code INT} and {@code UINT} an image is read or written as. */
    public Set<ScalarType> sampledTypes(int image) {
        Set<ScalarType> types = EnumSet.noneOf(ScalarType.class);
        for (ImageUse use : usesOf(new Origin.Argument(image))) {
            ScalarType type = use.call().sampledType();
            if (type != null) types.add(type);
        }
        return types;
    }

    /** The bindings of all buffers, samplers and images, in the order they are numbered. */
    public List<Binding> bindings(Binding.Mode mode) {
        return new SlotAllocator(kernel.parameters(), mode).allocate(privateMemory > 0, literals);
    }

    /** An argument's part in Intel's media extensions, or null if it is an ordinary one. */
    public @Nullable MediaRole roleOf(int argument) {
        return roles.get(argument);
    }

    public Snap snapOf(Origin sampler) {
        boolean samples = false;
        for (ImageUse use : usesOf(sampler)) samples |= use.kind() == ImageCall.Kind.READ;
        if (!samples) return Snap.NO;
        if (!(sampler instanceof Origin.Literal literal)) return Snap.AT_RUN_TIME;
        return picksTexels(literal, EnumSet.of(Addressing.CLAMP)) ? Snap.YES : Snap.NO;
    }

    /**
     * Whether an argument is a 3D image that may be bound as a 2D array. The one picks a slice by
     * floor(z) and the other by rint(z), which agree on whole numbers. The host must still check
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
        for (ImageUse use : usesOf(new Origin.Argument(argument))) {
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
        return privateMemory;
    }

    /** The bytes of the kernel's local variables, without its local arguments. */
    public long localMemory() {
        return localMemory;
    }

    /** Why no device of Quern's can run the kernel, or null if they can. */
    public @Nullable Problem whyUnrunnable() {
        for (ImageUse use : uses) {
            String reason =
                    switch (use.kind()) {
                        case MOTION_ESTIMATION ->
                                "device-side AVC motion estimation needs Intel's video hardware,"
                                        + " whose results have no exact public definition";
                        case VIDEO_ANALYTICS ->
                                "video analytics needs Intel's video hardware, whose results and"
                                        + " settings have no public definition";
                        default -> null;
                    };
            if (reason == null) continue;
            return new Problem(use.location(), "cannot run '" + use.call().name() + "': " + reason);
        }
        return null;
    }
}
