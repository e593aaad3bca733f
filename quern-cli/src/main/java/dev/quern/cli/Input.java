package dev.quern.cli;

import dev.quern.cli.data.DataException;
import dev.quern.cli.syntax.UsageException;
import dev.quern.compiler.Compiler;
import dev.quern.front.spirv.SpirvImport;
import dev.quern.ir.Module;
import dev.quern.ir.syntax.ModuleParser;
import dev.quern.ir.syntax.ModuleSyntax;
import dev.quern.options.BuildOptions;
import dev.quern.options.Features;
import dev.quern.runtime.BuiltInKernels;
import dev.quern.runtime.Device;
import dev.quern.runtime.Program;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The program that a command was given: files of OpenCL C to be joined, or one of IR. */
record Input(List<Source> sources, BuildOptions options) {
    static Input read(List<Path> files, BuildOptions options) throws IOException {
        return read(files, options, null);
    }

    /** The same, where the file {@code -} stands for a stream, if there is one. */
    static Input read(List<Path> files, BuildOptions options, @Nullable InputStream standard)
            throws IOException {
        if (files.isEmpty()) throw new UsageException("no source file was given");
        var sources = new ArrayList<Source>();
        for (Path file : files) {
            if (standard != null && file.toString().equals("-")) {
                sources.add(Source.read("<stdin>", standard));
                continue;
            }
            if (Files.isDirectory(file)) throw new DataException("is a directory").in(file);
            boolean builtIn =
                    BuiltInKernels.names().contains(file.toString()) && !Files.exists(file);
            sources.add(builtIn ? BuiltInKernels.source(file.toString()) : Source.read(file));
        }
        if (sources.size() > 1 && sources.stream().anyMatch(Source::isIr)) {
            throw new UsageException("SPIR-V or LLVM IR cannot be joined with other files");
        }
        return new Input(sources, options);
    }

    boolean isIr() {
        return sources.getFirst().isIr();
    }

    /** The tree of a program that is IR. */
    ModuleSyntax syntax() {
        Source source = sources.getFirst();
        return source.isSpirv() ? SpirvImport.syntax(source) : ModuleParser.parse(source);
    }

    /** The program's unoptimised IR. Warnings go to the terminal. */
    Module compile(Terminal terminal) {

        Compiler.Result result =
                new Compiler(Features.ALL).compile(sources, options, IncludeResolver.files());
        terminal.report(result.warnings());
        return result.module();
    }

    /** The program on a device. Warnings go to the terminal. */
    Program build(Device device, Terminal terminal) {
        Program program = device.build(sources, options, IncludeResolver.files());
        terminal.report(program.diagnostics());
        return program;
    }
}
