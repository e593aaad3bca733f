package dev.quern.fuzz.reader;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.cli.data.DataException;
import dev.quern.cli.data.Npy;
import dev.quern.cli.host.Host;
import dev.quern.cli.host.HostException;
import dev.quern.cli.inspect.ModuleReport;
import dev.quern.cli.testfile.Outcome;
import dev.quern.cli.testfile.TestRunner;
import dev.quern.compiler.Backend;
import dev.quern.intel.igc.IgcProfile;
import dev.quern.ir.syntax.ModuleParser;
import dev.quern.ir.syntax.ModuleSyntax;
import dev.quern.ir.text.IrReader;
import dev.quern.ir.verify.Verifier;
import dev.quern.options.BuildOptions;
import dev.quern.options.VulkanOptions;
import dev.quern.source.BuildException;
import dev.quern.source.Diagnostic;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;
import dev.quern.spirv.reflect.DescriptorMap;
import dev.quern.spirv.reflect.Reflection;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** The readers that Quern wrote, each called as the commands call it. */
enum Reader {
    OPENCL(
            "docs/language.md",
            "dev.quern.compiler.*",
            "dev.quern.front.c.**",
            "dev.quern.builtin.type.*",
            "dev.quern.source.**"),
    LLVM(
            "docs/llvm.md",
            "dev.quern.ir.syntax.**",
            "dev.quern.ir.text.**",
            "dev.quern.ir.verify.**",
            "dev.quern.front.llvm.**",
            "dev.quern.front.normalize.**",
            "dev.quern.intel.igc.**"),
    SPIRV(
            "docs/opencl-spirv.md",
            "dev.quern.spirv.*",
            "dev.quern.front.spirv.**",
            "dev.quern.ir.text.**",
            "dev.quern.ir.verify.**",
            "dev.quern.front.llvm.**",
            "dev.quern.front.normalize.**"),
    REFLECTION("docs/moving-from-clspv.md", "dev.quern.spirv.**", "dev.quern.cli.inspect.**"),
    NPY("docs/command-line.md", "dev.quern.cli.data.**"),
    TEST_FILE("docs/test-files.md", "dev.quern.cli.**", "dev.quern.options.**");

    /** A description that might name a program outside the scratch folder. */
    private static final Pattern LEAVES_FOLDER =
            Pattern.compile("program_source_file.*[/\\\\]", Pattern.UNIX_LINES);

    /** The page whose quoted words go into the dictionary. */
    final String manual;

    /** The classes whose coverage guides the search, as Jazzer's patterns. */
    private final String classes;

    Reader(String manual, String... classes) {
        this.manual = manual;
        this.classes = String.join(":", classes);
    }

    String classes() {
        return classes;
    }

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Tells whether an input is accepted. Any exception is a bug in the reader. */
    boolean accepts(byte[] input, Path scratch) throws IOException {
        try {
            switch (this) {
                case OPENCL -> compile(Source.of("input.cl", new String(input, UTF_8)));
                case LLVM -> readIr(Source.of("input.ll", new String(input, UTF_8)));
                case SPIRV -> compile(Source.ofSpirv("input.spv", input));
                case REFLECTION -> report(Reflection.read(input));
                case NPY -> Npy.parse(MemorySegment.ofArray(input));
                case TEST_FILE -> {
                    return readTestFile(input, scratch);
                }
            }
            return true;
        } catch (BuildException e) {
            e.diagnostics().forEach(Diagnostic::render);
            return false;
        } catch (DataException _) {
            return false;
        }
    }

    private static void compile(Source source) {
        BuildOptions options = BuildOptions.parse("");
        var result =
                Backend.vulkan(VulkanOptions.DEFAULT)
                        .toIr(List.of(source), options, IncludeResolver.none());
        result.warnings().forEach(Diagnostic::render);
        Verifier.require(result.module());
    }

    private static void readIr(Source source) {
        ModuleSyntax syntax = ModuleParser.parse(source);
        IrReader.faults(syntax).forEach(Diagnostic::render);
        new IgcProfile().check(syntax).forEach(Diagnostic::render);
        compile(source);
    }

    private static void report(Reflection reflection) {
        var report = new ModuleReport(reflection, reflection.kernels());
        report.text();
        report.json();
        DescriptorMap.of(reflection);
    }

    private static boolean readTestFile(byte[] input, Path scratch) throws IOException {
        if (LEAVES_FOLDER.matcher(new String(input, UTF_8)).find()) return false;
        Path file = Files.write(scratch.resolve("input.cl"), input);
        Outcome outcome = new TestRunner(new NoDevice()).run(file);
        if (outcome.verdict() == Outcome.Verdict.CRASH) throw new AssertionError(outcome.detail());
        return outcome.verdict() != Outcome.Verdict.FAIL
                || outcome.reason().endsWith(NoDevice.REFUSAL);
    }

    /** Ends a test once its file has been read. */
    private static final class NoDevice implements Host {
        static final String REFUSAL = "no device";

        @Override
        public Traits traits() {
            return new Traits("none", List.of(), 1, true);
        }

        @Override
        public Program build(Source source, List<String> options) {
            throw new HostException(REFUSAL);
        }

        @Override
        public void close() {}
    }
}
