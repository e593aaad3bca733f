package dev.quern.cli;

import dev.quern.back.llvm.LlvmExport;
import dev.quern.back.opencl.OpenClCompiler;
import dev.quern.back.simd.SimdCompiler;
import dev.quern.back.simd.isa.Processor;
import dev.quern.back.simd.plan.Variant;
import dev.quern.back.vulkan.VulkanCompiler;
import dev.quern.back.vulkan.model.BufferPieces;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.builtin.library.Library;
import dev.quern.cli.data.DataException;
import dev.quern.cli.syntax.Option;
import dev.quern.cli.syntax.Syntax;
import dev.quern.cli.syntax.UsageException;
import dev.quern.compiler.Backend;
import dev.quern.compiler.Compiler;
import dev.quern.ir.Function;
import dev.quern.ir.Module;
import dev.quern.options.BuildOptions;
import dev.quern.options.Features;
import dev.quern.options.VulkanFeature;
import dev.quern.options.VulkanOptions;
import dev.quern.source.IncludeResolver;
import dev.quern.transform.Remarks;
import dev.quern.transform.Steps;
import dev.quern.vulkan.lower.VariantLowering;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The options of {@code quern opt} that choose a target, and the list of steps that they give. */
final class OptTarget {
    static final List<String> NAMES = List.of("cpu", "vulkan", "vulkan-device", "opencl", "llvm");

    final Option name;
    private final Option kernelName;
    private final Option isa;
    private final Option lanes;
    private final Option unchecked;
    private final Option features;

    OptTarget(Syntax syntax) {
        name =
                syntax.value(
                                "--target",
                                "TARGET",
                                "Use the pipeline of cpu, vulkan, opencl or llvm. vulkan-device is what that device does ahead of vulkan.")
                        .suggesting(NAMES.toArray(new String[0]));
        kernelName =
                syntax.value(
                        "--kernel", "NAME", "For cpu and vulkan-device, if there are several.");
        isa =
                syntax.value("--isa", "ISA", "For cpu: avx512, avx2 (the default), sse4 or neon.")
                        .suggesting(Processor.NAMED.toArray(new String[0]));
        lanes = syntax.value("--lanes", "N", "For cpu: the work-items in one vector.");
        unchecked = syntax.flag("--no-bounds-checks", "For cpu and vulkan-device: leave them out.");
        features =
                syntax.value(
                        "--features",
                        "A,B",
                        "For vulkan: more device features or workarounds, such as clear-memory.");
    }

    /** Refuses an option that this target, which is empty if there is none, would ignore. */
    void checkOptions(String target) {
        if (!target.isEmpty() && !NAMES.contains(target))
            throw UsageException.unknown("target", target, NAMES);
        if (features.isSet() && !target.equals("vulkan"))
            throw new UsageException(features + " needs --target vulkan");
        if (target.equals("cpu")) return;
        for (Option option : List.of(isa, lanes)) {
            if (option.isSet()) throw new UsageException(option + " needs --target cpu");
        }
        for (Option option : List.of(kernelName, unchecked)) {
            if (option.isSet() && !target.equals("vulkan-device"))
                throw new UsageException(option + " needs --target cpu or vulkan-device");
        }
    }

    /** Runs the front end with the target's features and macros. IR keeps its pointer width. */
    Compiler.Result toIr(String target, Input input) {
        int bits = target.equals("vulkan") ? VulkanOptions.DEFAULT.pointerBits() : Long.SIZE;
        if (input.isIr()) bits = input.syntax().pointerBits();
        if (target.equals("cpu") && bits != Long.SIZE)
            throw new DataException("the program has 32-bit pointers, but cpu has 64-bit ones");
        Backend backend = backend(target, bits);
        return backend.toIr(input.sources(), input.options(), IncludeResolver.files());
    }

    private Backend backend(String target, int bits) {
        return switch (target) {
            case "vulkan", "vulkan-device" -> Backend.vulkan(vulkan(bits));
            case "opencl" -> Backend.opencl(Features.ALL.withPointerBits(bits));
            default -> Backend.llvm(bits, false);
        };
    }

    private VulkanOptions vulkan(int bits) {
        VulkanOptions device = VulkanOptions.DEFAULT.withPointerBits(bits);
        List<String> known =
                Arrays.stream(VulkanFeature.values())
                        .map(feature -> feature.name().toLowerCase(Locale.ROOT).replace('_', '-'))
                        .toList();
        for (String feature : features.items()) {
            if (!known.contains(feature)) throw UsageException.unknown("feature", feature, known);
            try {
                device = device.with(VulkanFeature.values()[known.indexOf(feature)]);
            } catch (IllegalArgumentException e) {
                throw new UsageException(String.valueOf(e.getMessage()));
            }
        }
        return device;
    }

    Steps steps(String target, Module module, BuildOptions options) {
        if (target.equals("cpu")) return cpuSteps(kernel(module), options);
        var library = new Library(backend(target, module.pointerBits()).features());
        return switch (target) {
            case "vulkan" -> {
                if (module.kernels().isEmpty())
                    throw new DataException("the program has no kernel");
                var shader = new Shader(module, vulkan(module.pointerBits()), false, null);
                yield VulkanCompiler.steps(shader, options, library, null);
            }
            case "vulkan-device" -> {
                var variant =
                        new dev.quern.vulkan.lower.Variant(
                                List.of(),
                                true,
                                !unchecked.isSet(),
                                false,
                                dev.quern.vulkan.lower.Variant.Polling.BY_COUNT,
                                true,
                                Map.of(),
                                null,
                                Map.of(),
                                BufferPieces.NONE);
                yield new VariantLowering(kernel(module), variant, List.of(), library).steps();
            }
            case "opencl" -> OpenClCompiler.steps(library);
            default -> LlvmExport.steps(library, null);
        };
    }

    private Function kernel(Module module) {
        List<Function> kernels = module.kernels();
        List<String> names = kernels.stream().map(kernel -> kernel.kernelInfo().name()).toList();
        if (names.isEmpty()) throw new DataException("the program has no kernel");
        if (names.size() > 1 && !kernelName.isSet())
            throw new UsageException("choose a kernel with --kernel: " + String.join(", ", names));
        String wanted = kernelName.text(names.getFirst());
        if (!names.contains(wanted)) throw UsageException.unknown("kernel", wanted, names);
        return kernels.get(names.indexOf(wanted));
    }

    private Steps cpuSteps(Function kernel, BuildOptions options) {
        Processor processor = TypicalLaunch.processor(isa);
        int count = lanes.count(processor.lanes());
        if (Integer.bitCount(count) != 1 || count > Variant.MOST_LANES)
            throw new UsageException("--lanes must be a power of two up to " + Variant.MOST_LANES);
        return new TypicalLaunch(processor, options, !unchecked.isSet(), Remarks.NONE)
                .steps(kernel, lanes.isSet() ? count : SimdCompiler.ANY_LANES);
    }
}
