package dev.quern.vulkan;

import dev.quern.runtime.spi.Backend;
import dev.quern.runtime.spi.CodeCache;
import dev.quern.runtime.spi.CodedException;
import dev.quern.runtime.spi.DeviceOptions;
import dev.quern.runtime.spi.VulkanService;
import dev.quern.vulkan.driver.Gpu;

import java.io.File;
import java.util.List;

/** Offers the {@code vulkan} device, which needs a Vulkan 1.2 driver. */
public final class VulkanProvider implements VulkanService {
    static final String NAME = "vulkan";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public List<String> gpus() {
        if (!mayHaveGpu()) return List.of();
        try {
            return Gpu.realOnes().stream().map(index -> "index=" + index).toList();
        } catch (CodedException | LinkageError _) {
            // There is no loader, or no driver.
            return List.of();
        }
    }

    /**
     * Linux's GPUs have device files: the kernel's own, NVIDIA's, WSL's, Adreno's or Mali's. Asking
     * Vulkan would load every driver, and software ones are large.
     */
    private static boolean mayHaveGpu() {
        if (!"Linux".equals(System.getProperty("os.name"))) return true;
        for (String file : List.of("dri", "nvidiactl", "dxg", "kgsl-3d0", "mali0")) {
            if (new File("/dev", file).exists()) return true;
        }
        return false;
    }

    @Override
    public Backend open(DeviceOptions options) {
        return VulkanBackend.open(Settings.read(options), CodeCache.open(options));
    }
}
