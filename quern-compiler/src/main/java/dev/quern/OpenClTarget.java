package dev.quern;

import dev.quern.back.opencl.OpenClCompiler;
import dev.quern.builtin.library.Library;
import dev.quern.ir.Module;
import dev.quern.options.BuildOptions;
import dev.quern.options.Features;

/** SPIR-V for OpenCL drivers. */
final class OpenClTarget implements Target {
    private final Library library;

    OpenClTarget(Features device) {
        // SPIR-V has no such addressing mode.
        library = new Library(device.without("cl_intel_mirrored_repeat_101"));
    }

    @Override
    public Features features() {
        return library.features();
    }

    @Override
    public byte[] emit(Module module, BuildOptions options) {
        return OpenClCompiler.compile(module, options, library);
    }
}
