package dev.quern.compiler;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.back.llvm.LlvmExport;
import dev.quern.back.opencl.OpenClCompiler;
import dev.quern.back.vulkan.VulkanCompiler;
import dev.quern.back.vulkan.model.BufferPieces;
import dev.quern.builtin.library.Library;
import dev.quern.intel.igc.IgcProfile;
import dev.quern.ir.Module;
import dev.quern.ir.TargetException;
import dev.quern.options.BuildOptions;
import dev.quern.options.BuildOptions.MacroOption;
import dev.quern.options.Features;
import dev.quern.options.VulkanOptions;
import dev.quern.source.BuildException;
import dev.quern.source.Diagnostic;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;

import java.util.ArrayList;
import java.util.List;

/** Writes one kind of file. It keeps the builtins it has compiled, and threads may share it. */
public abstract class Backend {
    final Library library;
    private final List<MacroOption> macros;

    private Backend(Features features, MacroOption... macros) {
        library = new Library(features);
        this.macros = List.of(macros);
    }

    /** SPIR-V for Vulkan. */
    public static Backend vulkan(VulkanOptions device) {
        return new Backend(device.features(), new MacroOption(true, "VULKAN", "100")) {
            @Override
            byte[] write(Module module, BuildOptions options) {
                return VulkanCompiler.compile(
                        module, options, device, library, null, null, BufferPieces.NONE, null);
            }
        };
    }

    /** SPIR-V for OpenCL drivers. */
    public static Backend opencl(Features device) {
        // SPIR-V has no such addressing mode.
        return new Backend(device.without("cl_intel_mirrored_repeat_101")) {
            @Override
            byte[] write(Module module, BuildOptions options) {
                return OpenClCompiler.compile(module, options, library);
            }
        };
    }

    /** SPIR-style LLVM IR, as text. */
    public static Backend llvm(int pointerBits, boolean forIgc) {
        return new Backend(Features.ALL.withPointerBits(pointerBits)) {
            @Override
            byte[] write(Module module, BuildOptions options) {
                return LlvmExport.write(module, options, library, forIgc ? new IgcProfile() : null)
                        .getBytes(UTF_8);
            }
        };
    }

    abstract byte[] write(Module module, BuildOptions options);

    public Features features() {
        return library.features();
    }

    /** The macros that it defines beside those of its features. */
    public List<MacroOption> macros() {
        return macros;
    }

    /** Runs only the front end, with this back end's features and macros. */
    public Compiler.Result toIr(
            List<Source> sources, BuildOptions options, IncludeResolver resolver) {
        var defined = new ArrayList<>(macros);
        defined.addAll(options.macros());
        return new Compiler(features()).compile(sources, options.withMacros(defined), resolver);
    }

    /** Translates IR whose sources are not at hand. */
    public byte[] emit(Module module, BuildOptions options) {
        return emit(module, options, new SeenSources(List.of(), IncludeResolver.none()));
    }

    /**
     * Translates a module whose builtins are still calls, and changes it on the way.
     *
     * @throws BuildException if the file's format cannot express something that the module does
     */
    public byte[] emit(Module module, BuildOptions options, SeenSources seen) {
        try {
            return write(module, options);
        } catch (TargetException e) {
            var failure =
                    new BuildException(Diagnostic.error(seen.span(e.location()), e.problem()));
            failure.initCause(e);
            throw failure;
        }
    }
}
