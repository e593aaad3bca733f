package dev.quern.shader;

import dev.quern.ir.Location;
import dev.quern.ir.Module;
import dev.quern.ir.TargetException;
import dev.quern.library.Library;
import dev.quern.options.BuildOptions;
import dev.quern.options.VulkanOptions;

/** The passes from IR to a Vulkan module. */
public final class VulkanCompiler {
    private VulkanCompiler() {}

    /**
     * Translates a module whose builtins are still calls, and changes it on the way.
     *
     * @throws TargetException if the device cannot express something that the module does
     */
    @SuppressWarnings("DoNotCallSuggester")
    public static byte[] compile(
            Module module, BuildOptions build, VulkanOptions options, Library library) {
        throw new TargetException((Location) null, "the Vulkan target is not written yet");
    }
}
