package dev.quern.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.Quern;
import dev.quern.Target;
import dev.quern.cli.data.OutputFiles;
import dev.quern.cli.syntax.Option;
import dev.quern.cli.syntax.UsageException;
import dev.quern.options.Features;
import dev.quern.options.VulkanOptions;
import dev.quern.source.IncludeResolver;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

final class CompileCommand extends ProgramCommand {
    private static final List<String> TARGETS = List.of("vulkan", "opencl", "llvm");

    private final Option target =
            syntax.value(
                            "--target",
                            "TARGET",
                            "vulkan (SPIR-V for Vulkan 1.2, the default), opencl (SPIR-V for OpenCL) or llvm (IR as text).")
                    .suggesting(TARGETS.toArray(new String[0]));
    private final Option file =
            syntax.value(
                    "-o, --output",
                    "FILE",
                    "Write the result here. LLVM IR goes to standard output by default.");
    private final Option pointerBits =
            syntax.value(
                            "--pointer-bits",
                            "32|64",
                            "The width of pointers and size_t: 32 by default for vulkan, and otherwise 64.")
                    .suggesting("32", "64");
    private final Option profile =
            syntax.value(
                    "--profile",
                    "igc",
                    "For llvm: keep within what Intel's graphics compiler accepts.");

    CompileCommand() {
        super(
                "FILE...",
                "Compiles a program to a file. 'quern clspv' has options for a particular Vulkan device.");
    }

    @Override
    int run(Terminal terminal) throws IOException {
        String name = target.text("vulkan");
        Target chosen = target(name);
        Path path = file.text("-").equals("-") ? null : file.path();
        if (path != null) OutputFiles.requireWritable(path);
        else if (!name.equals("llvm"))
            throw new UsageException("SPIR-V is binary: name its file with -o");
        Input input = Input.read(syntax.files(), options());
        Quern.Output output =
                Quern.compile(input.sources(), options(), IncludeResolver.files(), chosen);
        terminal.report(output.warnings());
        if (path == null) {
            terminal.out().print(new String(output.bytes(), UTF_8));
            return Exit.SUCCESS;
        }
        try (var outputs = new OutputFiles()) {
            outputs.add(path, out -> out.write(output.bytes()));
            outputs.commit();
        }
        return Exit.SUCCESS;
    }

    private Target target(String name) {
        if (!TARGETS.contains(name)) throw UsageException.unknown("target", name, TARGETS);
        if (!profile.text("igc").equals("igc"))
            throw UsageException.unknown("profile", profile.text(""), List.of("igc"));
        if (profile.isSet() && !name.equals("llvm"))
            throw new UsageException("--profile needs --target llvm");
        int bits =
                pointerBits.count(name.equals("vulkan") ? VulkanOptions.DEFAULT.pointerBits() : 64);
        if (bits != 32 && bits != 64)
            throw new UsageException("--pointer-bits must be 32 or 64, not " + bits);
        return switch (name) {
            case "vulkan" -> Target.vulkan(VulkanOptions.DEFAULT.withPointerBits(bits));
            case "opencl" -> Target.opencl(Features.ALL.withPointerBits(bits));
            default -> Target.llvm(bits, profile.isSet());
        };
    }
}
