package dev.quern;

import dev.quern.back.vulkan.VulkanCompiler;
import dev.quern.builtin.library.Library;
import dev.quern.ir.Module;
import dev.quern.options.BuildOptions;
import dev.quern.options.Features;
import dev.quern.options.VulkanOptions;

import java.util.List;

/** SPIR-V for Vulkan. */
final class VulkanTarget implements Target {
    private final VulkanOptions device;
    private final Library library;

    VulkanTarget(VulkanOptions device) {
        this.device = device;
        library = new Library(device.features());
    }

    @Override
    public Features features() {
        return library.features();
    }

    @Override
    public List<BuildOptions.MacroOption> macros() {
        return List.of(new BuildOptions.MacroOption(true, "VULKAN", "100"));
    }

    @Override
    public byte[] emit(Module module, BuildOptions options) {
        return VulkanCompiler.compile(module, options, device, library, null);
    }
}
