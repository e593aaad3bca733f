package dev.quern.vulkan;

import dev.quern.options.VulkanOptions;
import dev.quern.runtime.spi.Backend;
import dev.quern.runtime.spi.BackendInfo;
import dev.quern.runtime.spi.CacheKeys;
import dev.quern.runtime.spi.CodeCache;
import dev.quern.runtime.spi.Executable;
import dev.quern.runtime.spi.Hardware;
import dev.quern.runtime.spi.ProgramCode;
import dev.quern.runtime.spi.Work;
import dev.quern.vulkan.driver.Adapter;
import dev.quern.vulkan.driver.Gpu;
import dev.quern.vulkan.driver.Samplers;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** An open {@code vulkan} device. */
final class VulkanBackend implements Backend {
    final Gpu gpu;
    final Settings settings;
    final VulkanOptions target;
    final SubGroups subGroups;
    final Samplers samplers;
    final Probes probes = new Probes(this);
    final Arithmetic arithmetic = new Arithmetic(this);

    final CodeCache cache;

    /** See {@link CacheKeys#ofBuild}. */
    final CodeCache.@Nullable Place build;

    /** The place of this device under this driver, or null if the cache is off. */
    final CodeCache.@Nullable Place driverPlace;

    /** The most bytes of a buffer that a kernel reaches through one descriptor or address. */
    final long bindingRange;

    /** The most groups along each side of a dispatch. */
    final int[] maxGroups = new int[3];

    /** Bound in place of a null buffer, since Vulkan needs some buffer there. */
    final VulkanStorage nothing;

    private final BackendInfo info;

    private VulkanBackend(Gpu gpu, Settings settings, CodeCache cache) {
        this.gpu = gpu;
        this.settings = settings;
        Adapter adapter = gpu.adapter();
        this.cache = cache;
        build = CacheKeys.ofBuild(cache, VulkanBackend.class);
        driverPlace = cache.isOff() ? null : cache.placeOf(adapter.identity());
        target = Capabilities.target(adapter, settings, false);
        info =
                new BackendInfo(
                        VulkanProvider.NAME,
                        adapter.description(),
                        Capabilities.features(target, settings),
                        Capabilities.limits(adapter, settings));
        bindingRange =
                gpu.hasAddresses() ? Long.MAX_VALUE : Capabilities.bindingRange(adapter, settings);
        Arrays.setAll(
                maxGroups,
                d -> Capabilities.atMostInt(adapter.limits().maxComputeWorkGroupCount(d)));
        subGroups = SubGroups.of(adapter, settings, target);
        samplers = new Samplers(gpu);
        nothing = allocate(0);
    }

    static VulkanBackend open(Settings settings, CodeCache cache) {
        Gpu gpu =
                Gpu.open(
                        settings.gpu(),
                        settings.index(),
                        settings.validates(),
                        settings.flags().isPhysical());
        try {
            return new VulkanBackend(gpu, settings, cache);
        } catch (RuntimeException e) {
            gpu.close();
            throw e;
        }
    }

    @Override
    public BackendInfo info() {
        return info;
    }

    @Override
    public Map<String, String> details() {
        return DriverDetails.of(gpu.adapter(), target);
    }

    @Override
    public Hardware hardware() {
        return new Hardware(
                gpu.adapter().gpu(), subGroups.usualSize(), Hardware.HOST.subGroupSizes());
    }

    @Override
    public VulkanStorage allocate(long size) {
        return VulkanStorage.allocate(
                gpu, size, gpu.adapter().hasUnifiedMemory() && !settings.stages());
    }

    @Override
    public boolean usesHostMemory() {
        return false;
    }

    VulkanStorage copyOf(MemorySegment segment) {
        VulkanStorage storage = allocate(segment.byteSize());
        try {
            storage.write(0, segment);
        } catch (RuntimeException e) {
            storage.free();
            throw e;
        }
        return storage;
    }

    @Override
    public Executable load(ProgramCode program) {
        return new VulkanProgram(this, program);
    }

    @Override
    public void run(List<Work> batch, Work.Progress progress) {
        GpuBatch.run(gpu, batch, progress);
    }

    @Override
    public long submissions() {
        return gpu.submissions();
    }

    @Override
    public void close() {
        nothing.free();
        samplers.close();
        gpu.close();
    }
}
