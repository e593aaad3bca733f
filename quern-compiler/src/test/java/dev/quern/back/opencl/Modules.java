package dev.quern.back.opencl;

import dev.quern.Quern;
import dev.quern.Target;
import dev.quern.compiler.Backend;
import dev.quern.options.BuildOptions;
import dev.quern.options.Features;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;
import dev.quern.testing.Tool;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Hands OpenCL SPIR-V to the tools that judge it. */
final class Modules {
    static final Target TARGET = Target.opencl();
    static final Backend BACKEND = Backend.opencl(Features.ALL);

    private Modules() {}

    static byte[] compile(List<Path> files, List<String> options) throws IOException {
        var sources = new ArrayList<Source>();
        for (Path file : files) sources.add(Source.read(file));
        return Quern.compile(sources, BuildOptions.parse(options), IncludeResolver.files(), TARGET)
                .bytes();
    }

    static byte[] validated(byte[] spirv) {
        Tool.of("spirv-val", "-").input(spirv).run().output();
        return spirv;
    }

    /** The text of a module, after checking that it is valid. */
    static String disassembled(byte[] spirv) {
        return Tool.of("spirv-dis", "--no-indent", "-").input(validated(spirv)).run().output();
    }

    /** Compiles a valid module to machine code for an Intel GPU. */
    static void buildForGpu(byte[] spirv, Path folder) throws IOException {
        Path file = Files.write(folder.resolve("module.spv"), validated(spirv));
        Tool.of("ocloc", "compile", "-spirv_input", "-file", file, "-device", "skl")
                .in(folder)
                .run()
                .output();
    }
}
