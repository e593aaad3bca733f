package dev.quern.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.Quern;
import dev.quern.Target;
import dev.quern.cli.data.DataException;
import dev.quern.cli.data.OutputFiles;
import dev.quern.compiler.Backend;
import dev.quern.compiler.Compiler;
import dev.quern.front.link.ModuleLinker;
import dev.quern.front.link.ObjectFile;
import dev.quern.options.BuildOptions;
import dev.quern.options.Flag;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

final class ClspvCommand extends Subcommand {
    private static final List<String> HELP =
            List.of(
                    "-h",
                    "-help",
                    "--help",
                    "-help-hidden",
                    "--help-hidden",
                    "-help-list",
                    "--help-list");

    private List<String> words = List.of();

    ClspvCommand() {
        super("FILE...", "Compiles and links for Vulkan, with clspv's command line and defaults.");
        syntax.footer(
                """
                FILE is OpenCL C, an object, LLVM IR, OpenCL's SPIR-V, or - for standard input.
                  -o FILE                   where to write, or - for standard output
                  --output-format=spv|c|bc  a module, a C initialiser, or an object to link
                  -x cl|ir                  the language of the inputs
                  -spv-version=1.0|1.3|1.4|1.5|1.6, -arch=spir|spir64, -O0, @FILE
                  -pod-ubo, -pod-pushconstant, -cluster-pod-kernel-args=0, -constant-args-ubo
                  --profile=NAME            a kind of device; see 'quern compile --help'
                  -physical-storage-buffers, -fp16=0, -fp64=0, -int8=0, -no-8bit-storage=ssbo
                  -DNAME[=VALUE], -IDIRECTORY, -cl-std=CL1.2 and OpenCL's other build options
                docs/moving-from-clspv.md lists them all.
                """);
    }

    @Override
    List<String> claim(List<String> all) {
        words = all;
        return all.stream().anyMatch(HELP::contains) ? List.of("--help") : List.of();
    }

    @Override
    int run(Terminal terminal) throws IOException {
        if (words.contains("-version") || words.contains("--version")) {
            return Main.run(List.of("--version"), terminal.out(), terminal.err());
        }
        var line = new ClspvLine(expanded(words));
        var sources = new ArrayList<Source>();
        for (String input : line.inputs) sources.add(read(input, line.readsIr));
        terminal.report(line.dialect.warnings());
        byte[] bytes;
        Source first = sources.getFirst();
        if (line.makesObject() || sources.size() > 1 || first.isObject()) {
            bytes = link(objects(sources, line, terminal), line);
        } else {
            Quern.Output output =
                    Quern.compile(
                            sources,
                            line.build(),
                            IncludeResolver.files(),
                            Target.vulkan(line.dialect.targetFor(first)));
            terminal.report(output.warnings());
            bytes = output.bytes();
        }
        write(line.output(), line.format.equals("c") ? initializer(bytes) : bytes);
        return Exit.SUCCESS;
    }

    private static byte[] link(List<ObjectFile> objects, ClspvLine line) {
        boolean roundsCorrectly = objects.stream().anyMatch(ObjectFile::roundsCorrectly);
        if (line.makesObject()) {
            var library =
                    new ObjectFile(line.output(), ModuleLinker.library(objects), roundsCorrectly);
            return line.format.equals("bc") ? library.bytes() : library.text().getBytes(UTF_8);
        }
        BuildOptions build =
                roundsCorrectly ? line.build(Flag.CORRECTLY_ROUNDED_DIVIDE_SQRT) : line.build();
        return Backend.vulkan(line.dialect.targetForIr())
                .emit(ModuleLinker.program(objects), build);
    }

    /** {@code @FILE} stands for the words in that file. */
    private static List<String> expanded(List<String> words) throws IOException {
        var all = new ArrayList<String>();
        for (String word : words) {
            if (word.startsWith("@"))
                all.addAll(BuildOptions.split(Source.read(Path.of(word.substring(1))).text()));
            else all.add(word);
        }
        return all;
    }

    private static Source read(String input, boolean isIr) throws IOException {
        boolean isStandard = input.equals(ClspvLine.STANDARD);
        if (!isStandard && Files.isDirectory(Path.of(input))) {
            throw new DataException("is a directory").in(Path.of(input));
        }
        byte[] bytes = isStandard ? System.in.readAllBytes() : Files.readAllBytes(Path.of(input));
        Source source = Source.decode(isStandard ? "<stdin>" : input, bytes);
        return isIr ? source.asLlvmIr() : source;
    }

    private static List<ObjectFile> objects(
            List<Source> sources, ClspvLine line, Terminal terminal) {
        var objects = new ArrayList<ObjectFile>();
        BuildOptions build = line.build(Flag.COMPILE_ONLY);
        for (Source source : sources) {
            if (source.isObject()) {
                objects.add(ObjectFile.read(source));
                requirePointerBits(objects.getLast(), line.dialect.pointerBits());
                continue;
            }
            Compiler.Result result =
                    Backend.vulkan(line.dialect.targetFor(source))
                            .toIr(List.of(source), build, IncludeResolver.files());
            terminal.report(result.warnings());
            objects.add(
                    new ObjectFile(
                            source.name(),
                            result.module(),
                            build.has(Flag.CORRECTLY_ROUNDED_DIVIDE_SQRT)));
        }
        return objects;
    }

    private static void requirePointerBits(ObjectFile object, int bits) {
        int found = object.module().pointerBits();
        if (found == bits) return;
        throw new DataException(
                "%s was compiled with %s-bit pointers, so it needs -arch=%s"
                        .formatted(object.name(), found, found == 64 ? "spir64" : "spir"));
    }

    /** The words of a module, to be included where C expects an array's initialiser. */
    private static byte[] initializer(byte[] module) {
        var text = new StringJoiner(",\n", "{", "}\n");
        IntBuffer words = ByteBuffer.wrap(module).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer();
        while (words.hasRemaining()) text.add(Integer.toUnsignedString(words.get()));
        return text.toString().getBytes(UTF_8);
    }

    private static void write(String output, byte[] bytes) throws IOException {
        if (output.equals(ClspvLine.STANDARD)) {
            System.out.writeBytes(bytes);
            if (System.out.checkError()) throw new IOException("cannot write to standard output");
            return;
        }
        try (var files = new OutputFiles()) {
            files.add(Path.of(output), out -> out.write(bytes));
            files.commit();
        }
    }
}
