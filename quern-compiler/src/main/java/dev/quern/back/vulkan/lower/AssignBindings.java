package dev.quern.back.vulkan.lower;

import dev.quern.back.vulkan.model.Descriptor;
import dev.quern.back.vulkan.model.EntryPoint;
import dev.quern.back.vulkan.model.HostValue;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.back.vulkan.model.ShaderArgument;
import dev.quern.back.vulkan.model.ShaderMemory;
import dev.quern.ir.Module;
import dev.quern.ir.TargetException;
import dev.quern.options.VulkanFeature;
import dev.quern.options.VulkanOptions;
import dev.quern.spirv.reflect.ReflectionOp;
import dev.quern.transform.Pass;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Numbers the descriptors and places the host's values, as clspv does. */
public final class AssignBindings implements Pass {
    // The sets of a module that will be translated.
    private static final int BUFFERS = 0;
    private static final int IMAGES = 1;
    private static final int SAMPLERS = 2;

    private final Shader shader;
    private final VulkanOptions.Limits limits;

    public AssignBindings(Shader shader) {
        this.shader = shader;
        limits = shader.options().limits();
    }

    @Override
    public boolean run(Module module) {
        int shared = 0;
        for (HostValue value : shader.pushConstants().values()) shared = value.push(shared);
        for (EntryPoint entry : shader.entryPoints()) placeValues(entry, shared);
        if (shader.has(VulkanFeature.TRANSLATED)) placeByKind();
        else placeAsClspv();
        return false;
    }

    /** Other languages have no sets, but number their buffers, images and samplers apart. */
    private void placeByKind() {
        var most = new int[SAMPLERS + 1];
        for (EntryPoint entry : shader.entryPoints()) {
            var sets = new HashMap<Descriptor, Integer>();
            for (ShaderArgument argument : entry.arguments().values()) {
                if (argument instanceof ShaderArgument.Bound bound)
                    sets.put(bound.descriptor(), setOf(bound.report()));
            }
            var counts = new int[most.length];
            for (Descriptor descriptor : descriptors(entry)) {
                int set = sets.getOrDefault(descriptor, BUFFERS);
                descriptor.place(set, counts[set]++);
                most[set] = Math.max(most[set], counts[set]);
            }
        }
        for (Descriptor sampler : shader.literalSamplers().values())
            sampler.place(SAMPLERS, most[SAMPLERS]++);
        for (Shader.SharedBuffer buffer : shader.sharedBuffers())
            buffer.memory().descriptor().place(BUFFERS, most[BUFFERS]++);
    }

    private static int setOf(ReflectionOp argument) {
        return switch (argument) {
            case ARGUMENT_STORAGE_BUFFER, ARGUMENT_UNIFORM -> BUFFERS;
            case ARGUMENT_SAMPLER -> SAMPLERS;
            default -> IMAGES;
        };
    }

    private void placeAsClspv() {
        if (hasSetAfterArguments()) giveEachKernelASet();

        int set = 0;
        if (place(List.copyOf(shader.literalSamplers().values()), set)) set++;
        boolean isTaken = false;
        for (EntryPoint entry : shader.entryPoints()) {
            if (!place(descriptors(entry), set)) continue;
            if (shader.has(VulkanFeature.DISTINCT_DESCRIPTOR_SETS)) set++;
            else isTaken = true;
        }
        if (isTaken) set++;
        for (Shader.SharedBuffer buffer : shader.sharedBuffers()) {
            if (buffer.memory().kind() != ShaderMemory.Kind.ADDRESSED)
                buffer.memory().descriptor().place(set++, 0);
        }
    }

    private static boolean place(List<Descriptor> descriptors, int set) {
        for (int i = 0; i < descriptors.size(); i++) descriptors.get(i).place(set, i);
        return !descriptors.isEmpty();
    }

    /** In the arguments' order, except that the buffer of clustered values comes last. */
    private List<Descriptor> descriptors(EntryPoint entry) {
        var descriptors = new ArrayList<Descriptor>();
        var last = new LinkedHashSet<Descriptor>();
        for (ShaderArgument argument : entry.arguments().values()) {
            if (argument instanceof ShaderArgument.Bound bound) {
                descriptors.add(bound.descriptor());
                descriptors.addAll(bound.descriptor().followers());
            }
            if (argument instanceof ShaderArgument.ByValue value
                    && value.holder().place() != HostValue.Place.PUSH_CONSTANTS) {
                (shader.has(VulkanFeature.CLUSTER_POD) ? last : descriptors)
                        .add(value.holder().descriptor());
            }
        }
        descriptors.addAll(last);
        return descriptors;
    }

    /** What holds the arguments that a kernel takes by value: one cluster, or one holder each. */
    private static Set<HostValue> holders(EntryPoint entry) {
        var holders = new LinkedHashSet<HostValue>();
        for (ShaderArgument argument : entry.arguments().values()) {
            if (argument instanceof ShaderArgument.ByValue value) holders.add(value.holder());
        }
        return holders;
    }

    private void placeValues(EntryPoint entry, int start) {
        int end = start;
        int room = limits.pushConstants() - Integer.BYTES * entry.facts().size();
        for (HostValue holder : holders(entry)) {
            HostValue.Place place = choose(entry, holder, holder.push(end) <= room);
            if (place == HostValue.Place.PUSH_CONSTANTS) end = holder.push(end);
            else holder.moveTo(place);
        }
        for (EntryPoint.Fact fact : entry.facts()) end = fact.value().push(end);
        require(entry, end, limits.pushConstants(), "push constants");
    }

    private HostValue.Place choose(EntryPoint entry, HostValue holder, boolean fits) {
        return switch (shader.options().pod()) {
            case PUSH_CONSTANTS -> HostValue.Place.PUSH_CONSTANTS;
            case STORAGE_BUFFER -> HostValue.Place.STORAGE_BUFFER;
            case UNIFORM_BUFFER -> {
                require(entry, holder.size(), limits.uniformBuffer(), "a uniform buffer");
                yield HostValue.Place.UNIFORM_BUFFER;
            }
            case FIRST_FIT ->
                    fits
                                    && shader.has(VulkanFeature.CLUSTER_POD)
                                    && !shader.has(VulkanFeature.TRANSLATED)
                            ? HostValue.Place.PUSH_CONSTANTS
                            : bufferFor(holder);
        };
    }

    private HostValue.Place bufferFor(HostValue holder) {
        return holder.size() <= limits.uniformBuffer()
                ? HostValue.Place.UNIFORM_BUFFER
                : HostValue.Place.STORAGE_BUFFER;
    }

    private boolean hasSetAfterArguments() {
        if (shader.sharedBuffers().isEmpty() || shader.has(VulkanFeature.PHYSICAL_STORAGE_BUFFERS))
            return false;
        for (EntryPoint entry : shader.entryPoints()) {
            if (!descriptors(entry).isEmpty()) return true;
        }
        return false;
    }

    /**
     * clvk skips the arguments' set of a kernel with no descriptor, which renumbers the sets after.
     * Such a kernel's values go in a buffer instead.
     */
    private void giveEachKernelASet() {
        if (shader.options().pod() == VulkanOptions.PodPlace.PUSH_CONSTANTS) return;
        for (EntryPoint entry : shader.entryPoints()) {
            if (!descriptors(entry).isEmpty()) continue;
            for (HostValue holder : holders(entry)) holder.moveTo(bufferFor(holder));
        }
    }

    private static void require(EntryPoint entry, int bytes, int limit, String place) {
        if (bytes <= limit) return;
        throw new TargetException(
                entry.location(),
                "kernel '%s' needs %d bytes of %s, and the limit is %d"
                        .formatted(entry.info().name(), bytes, place, limit));
    }
}
