package dev.quern.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.Compiler;
import dev.quern.Quern;
import dev.quern.Target;
import dev.quern.cli.data.DataException;
import dev.quern.cli.data.OutputFiles;
import dev.quern.ir.Module;
import dev.quern.link.ModuleLinker;
import dev.quern.link.ObjectFile;
import dev.quern.options.BuildOptions;
import dev.quern.source.Disassembler;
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
    private static final List<String> HELP = List.of("-h", "-help", "--help");

    /** The first bytes of LLVM bitcode, bare and in its wrapper. */
    private static final List<Integer> BITCODE = List.of(0x4243C0DE, 0xDEC0170B);

    private List<String> words = List.of();

    ClspvCommand() {
        super("FILE...", "Compiles and links for Vulkan, with clspv's command line and defaults.");
        syntax.footer(
                """
                FILE is OpenCL C, an object, LLVM IR, or - for standard input.
                  -o FILE                   where to write, or - for standard output
                  --output-format=spv|c|bc  a module, a C initialiser, or an object to link
                  -x cl|ir                  the language of the inputs
                  -spv-version=1.0|1.3|1.4|1.5|1.6, -arch=spir|spir64, -O0, @FILE
                  -pod-ubo, -pod-pushconstant, -cluster-pod-kernel-args=0, -constant-args-ubo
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
        Target target = Target.vulkan(line.device);
        byte[] bytes;
        if (line.makesObject()) {
            Module library = ModuleLinker.library(objects(sources, line, target, terminal));
            bytes = new ObjectFile(line.output(), library).text().getBytes(UTF_8);
        } else if (sources.size() > 1 || ObjectFile.isObject(sources.getFirst())) {
            Module program = ModuleLinker.program(objects(sources, line, target, terminal));
            bytes = Quern.compile(program, line.build, target).bytes();
        } else {
            Quern.Output output =
                    Quern.compile(sources, line.build, IncludeResolver.files(), target);
            terminal.report(output.warnings());
            bytes = output.bytes();
        }
        write(line.output(), line.format.equals("c") ? initializer(bytes) : bytes);
        return Exit.SUCCESS;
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
        String name = isStandard ? "<stdin>" : input;
        boolean isBitcode =
                bytes.length >= Integer.BYTES && BITCODE.contains(ByteBuffer.wrap(bytes).getInt());
        String text = isBitcode ? Disassembler.textOf(name, bytes) : new String(bytes, UTF_8);
        Source source = Source.of(name, text);
        // The compiler tells IR by the end of its name.
        return (isIr || isBitcode) && !source.isLlvmIr() ? Source.of(name + ".ll", text) : source;
    }

    private static List<ObjectFile> objects(
            List<Source> sources, ClspvLine line, Target target, Terminal terminal) {
        var objects = new ArrayList<ObjectFile>();
        for (Source source : sources) {
            if (ObjectFile.isObject(source)) {
                objects.add(ObjectFile.read(source));
                requirePointerBits(objects.getLast(), line.device.pointerBits());
                continue;
            }
            Compiler.Result result =
                    Quern.toIr(List.of(source), line.separately(), IncludeResolver.files(), target);
            terminal.report(result.warnings());
            objects.add(new ObjectFile(source.name(), result.module()));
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
