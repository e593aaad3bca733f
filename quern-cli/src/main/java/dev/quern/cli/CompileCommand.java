package dev.quern.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.Quern;
import dev.quern.Target;
import dev.quern.cli.data.OutputFiles;
import dev.quern.cli.syntax.Option;
import dev.quern.cli.syntax.UsageException;
import dev.quern.options.BuildOptions;
import dev.quern.options.ClspvFlags;
import dev.quern.options.Features;
import dev.quern.options.Flag;
import dev.quern.options.VulkanOptions;
import dev.quern.options.VulkanProfile;
import dev.quern.source.BuildException;
import dev.quern.source.IncludeResolver;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

final class CompileCommand extends ProgramCommand {
    private static final List<String> TARGETS = List.of("vulkan", "opencl", "llvm");
    private static final String IGC = "igc";

    /** This one is also a build option, which any target takes. */
    private static final String ARGUMENT_INFO = Flag.KERNEL_ARG_INFO.spelling();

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
                            "NAME",
                            "For vulkan, a kind of device or a language to translate to: "
                                    + String.join(", ", VulkanProfile.names())
                                    + ". For llvm, igc: keep within what Intel's graphics compiler accepts.")
                    .suggesting(
                            Stream.concat(VulkanProfile.names().stream(), Stream.of(IGC))
                                    .toArray(String[]::new));

    /** The words that describe a Vulkan device or host. */
    private final List<String> deviceWords = new ArrayList<>();

    CompileCommand() {
        super("FILE...", "Compiles a program to a file.");
        syntax.claiming(
                ClspvFlags.names().stream()
                        .filter(name -> !name.equals("profile"))
                        .map(name -> "-" + name)
                        .toList());
        syntax.footer(
                """
                For vulkan, the flags of 'quern clspv' describe the device and the host, and
                refine a profile. They take one dash or two, and =0 turns a switch off:
                  -spv-version=1.0 to 1.6, -max-pushconstant-size=N, -max-ubo-size=N
                  -int8, -int16, -int64, -int64-atomics, -fp16, -fp64, -sub-groups, -images
                  -8bit-storage, -16bit-storage, -fused-fma, -denorm-preserve=16,32,64
                  -pod-ubo, -pod-pushconstant, -physical-storage-buffers, -global-offset
                docs/moving-from-clspv.md lists them all.
                """);
    }

    @Override
    List<String> claim(List<String> words) {
        var others = new ArrayList<String>();
        for (Iterator<String> rest = words.iterator(); rest.hasNext(); ) {
            String word = rest.next();
            boolean isOwn =
                    word.equals("--profile")
                            || word.startsWith("--profile=")
                            || word.equals(ARGUMENT_INFO);
            int taken = isOwn ? 0 : ClspvFlags.wordsTakenBy(word);
            List<String> owner = taken > 0 ? deviceWords : others;
            owner.add(word);
            boolean hasValue =
                    taken > 1 || BuildOptions.wordsTakenBy(word) > 1 || syntax.expectsValue(word);
            if (hasValue && rest.hasNext()) owner.add(rest.next());
            if (word.equals("--")) rest.forEachRemaining(others::add);
        }
        return super.claim(others);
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
        if (profile.isSet()) checkProfile(profile.text(""), name);
        if (!deviceWords.isEmpty() && !name.equals("vulkan"))
            throw new UsageException("'" + deviceWords.getFirst() + "' needs --target vulkan");
        int bits =
                pointerBits.count(name.equals("vulkan") ? VulkanOptions.DEFAULT.pointerBits() : 64);
        if (bits != 32 && bits != 64)
            throw new UsageException("--pointer-bits must be 32 or 64, not " + bits);
        return switch (name) {
            case "vulkan" -> Target.vulkan(vulkan(bits));
            case "opencl" -> Target.opencl(Features.ALL.withPointerBits(bits));
            default -> Target.llvm(bits, profile.isSet());
        };
    }

    private static void checkProfile(String profile, String target) {
        var known = new ArrayList<>(VulkanProfile.names());
        known.add(IGC);
        if (!known.contains(profile)) throw UsageException.unknown("profile", profile, known);
        String needed = profile.equals(IGC) ? "llvm" : "vulkan";
        if (!target.equals(needed))
            throw new UsageException("--profile " + profile + " needs --target " + needed);
    }

    private VulkanOptions vulkan(int bits) {
        var words = new ArrayList<String>();
        if (profile.isSet()) words.add("-profile=" + profile.text());
        if (options().has(Flag.KERNEL_ARG_INFO)) words.add(ARGUMENT_INFO);
        words.addAll(deviceWords);
        VulkanOptions device;
        try {
            device = ClspvFlags.parse(words).applyTo(VulkanOptions.DEFAULT.withPointerBits(bits));
        } catch (BuildException e) {
            throw UsageException.of(e);
        }
        if (pointerBits.isSet() && device.pointerBits() != bits)
            throw new UsageException("'-arch' and --pointer-bits disagree");
        return device;
    }
}
