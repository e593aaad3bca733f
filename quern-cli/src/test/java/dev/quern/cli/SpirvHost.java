package dev.quern.cli;

import dev.quern.Quern;
import dev.quern.Target;
import dev.quern.cli.host.Host;
import dev.quern.cli.host.QuernHost;
import dev.quern.options.BuildOptions;
import dev.quern.runtime.Device;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;
import dev.quern.testing.Tool;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Runs test files on a device of Quern's, from the SPIR-V that some compiler makes of them. */
final class SpirvHost implements Host {
    enum Producer {
        QUERN,
        /** clang at {@code -O0 -g}, and Khronos's translator. */
        TRANSLATOR,
        /** The same at {@code -O2}, for SPIR-V 1.0. */
        OPTIMISING_TRANSLATOR,
        OCLOC
    }

    private final Host device;
    private final Producer producer;
    private final Path folder;

    SpirvHost(String device, Producer producer, Path folder) {
        // A missing tool skips the test from here, where the runner cannot take it for a failure.
        for (String tool : List.of("clang-15", "llvm-spirv-15", "ocloc"))
            Tool.of(tool, "--help").run();
        this.device = new QuernHost(Device.open(device), UnaryOperator.identity());
        this.producer = producer;
        this.folder = folder;
    }

    /** Writes Intel's SPIR-V for a file into a folder. */
    static Path ocloc(Path file, List<String> options, Path folder) {
        Tool.of(
                        "ocloc",
                        "compile",
                        "-device",
                        "skl",
                        "-spv_only",
                        "-file",
                        file,
                        "-output_no_suffix",
                        "-output",
                        "module",
                        "-options",
                        "-I" + file.getParent() + " " + String.join(" ", options))
                .in(folder)
                .run()
                .output();
        return folder.resolve("module.spv");
    }

    /** Writes the SPIR-V of clang and Khronos's translator, given the flags of each. */
    static Path translated(
            Path file,
            List<String> options,
            List<String> clang,
            List<String> translator,
            Path folder) {
        Tool.of(
                        "clang-15",
                        "-target",
                        "spir64",
                        "-Xclang",
                        "-no-opaque-pointers",
                        "-x",
                        "cl",
                        "-fgnu89-inline",
                        "-w",
                        "-c",
                        "-emit-llvm",
                        clang,
                        options,
                        file,
                        "-o",
                        folder.resolve("module.bc"))
                .in(file.getParent())
                .run()
                .output();
        Tool.of("llvm-spirv-15", translator, "module.bc", "-o", "module.spv")
                .in(folder)
                .run()
                .output();
        return folder.resolve("module.spv");
    }

    private byte[] produce(Source source, List<String> options) throws IOException {
        Path file = Path.of(source.name()).toAbsolutePath();
        boolean isOld = Pattern.compile("clc_version_min: *1").matcher(source.text()).find();
        var versioned = new ArrayList<>(options);
        versioned.addFirst(isOld ? "-cl-std=CL1.2" : "-cl-std=CL2.0");
        return switch (producer) {
            case QUERN ->
                    Quern.compile(
                                    List.of(source),
                                    BuildOptions.parse(options),
                                    IncludeResolver.files(),
                                    Target.opencl())
                            .bytes();
            case TRANSLATOR ->
                    Files.readAllBytes(
                            translated(
                                    file,
                                    versioned,
                                    List.of("-O0", "-g"),
                                    List.of("--spirv-ext=+all"),
                                    folder));
            case OPTIMISING_TRANSLATOR ->
                    Files.readAllBytes(
                            translated(
                                    file,
                                    versioned,
                                    List.of("-O2"),
                                    List.of("--spirv-max-version=1.0"),
                                    folder));
            case OCLOC -> Files.readAllBytes(ocloc(file, versioned, folder));
        };
    }

    @Override
    public Traits traits() {
        return device.traits();
    }

    @Override
    public Program build(Source source, List<String> options) {
        try {
            return device.build(Source.ofSpirv("module.spv", produce(source, options)), options);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        device.close();
    }
}
