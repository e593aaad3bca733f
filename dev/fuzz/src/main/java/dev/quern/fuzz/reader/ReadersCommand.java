package dev.quern.fuzz.reader;

import static java.nio.charset.StandardCharsets.UTF_8;

import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The program behind {@code scripts/fuzz readers}. */
@Command(name = "scripts/fuzz readers", description = "Fuzzes Quern's readers with Jazzer.")
public final class ReadersCommand implements Callable<Integer> {
    private static final int SECONDS_AN_INPUT = 60;
    private static final int MOST_FINDINGS = 20;

    /** Jazzer's detectors of injection, which would call a test file's own regex a finding. */
    private static final String DETECTORS =
            Stream.of("RegexInjection", "RegexRoadblocks", "FilePathTraversal", "ReflectiveCall")
                    .map(name -> "com.code_intelligence.jazzer.sanitizers." + name)
                    .collect(Collectors.joining(File.pathSeparator));

    /** A compiler compares so many strings that tracing them takes most of its time. */
    private static final String STRING_TRACING =
            "com.code_intelligence.jazzer.runtime.TraceCmpHooks";

    @Parameters(
            paramLabel = "READER",
            description = "opencl, llvm, spirv, reflection, npy, test_file (all).")
    private List<Reader> readers = List.of(Reader.values());

    @Option(names = "--seconds", paramLabel = "N", description = "The time for each reader (600).")
    private int seconds = 600;

    @Option(names = "--out", paramLabel = "FOLDER", description = "Where inputs and findings go.")
    private Path folder = Path.of(".cache/fuzz");

    /** The folder of its jars. */
    @Option(names = "--jazzer", required = true, hidden = true)
    private Path jazzer = Path.of("");

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    public static void main(String[] args) {
        var line = new CommandLine(new ReadersCommand()).setCaseInsensitiveEnumValuesAllowed(true);
        System.exit(line.execute(args));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        boolean clean = true;
        for (Reader reader : readers) clean &= fuzz(reader, folder.resolve(reader.label()));
        return clean ? 0 : 1;
    }

    private boolean fuzz(Reader reader, Path home) throws IOException, InterruptedException {
        Path corpus = Files.createDirectories(home.resolve("corpus"));
        var seeds = new Seeds(Path.of(System.getProperty("quern.root", "")));
        List<byte[]> inputs = seeds.inputs(reader);
        for (int i = 0; i < inputs.size(); i++)
            Files.write(corpus.resolve("seed-" + i), inputs.get(i));
        Files.write(home.resolve("dictionary"), seeds.dictionary(reader, inputs));
        Path log = home.resolve("log");
        Process process =
                new ProcessBuilder(command(reader))
                        .directory(home.toFile())
                        .redirectErrorStream(true)
                        .redirectOutput(log.toFile())
                        .start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
        boolean clean = process.waitFor() == 0;
        for (String line : new String(Files.readAllBytes(log), UTF_8).lines().toList()) {
            boolean finding = line.startsWith("== Java Exception");
            if (finding || line.startsWith("Done "))
                System.out.println(reader.label() + ": " + line);
            clean &= !finding;
        }
        if (!clean) System.out.println(reader.label() + ": see " + log);
        return clean;
    }

    private List<String> command(Reader reader) {
        boolean isCompiler = List.of(Reader.OPENCL, Reader.LLVM, Reader.SPIRV).contains(reader);
        var command =
                new ArrayList<>(List.of(ProcessHandle.current().info().command().orElseThrow()));
        command.addAll(
                List.of(
                        "-XX:+EnableDynamicAgentLoading",
                        "-XX:+UseSerialGC",
                        "--enable-native-access=ALL-UNNAMED",
                        "--sun-misc-unsafe-memory-access=allow",
                        "-Xshare:off",
                        "-Xss16m",
                        "-Xmx3g",
                        "-ea",
                        "-D" + JazzerTarget.PROPERTY + "=" + reader.name(),
                        "-cp",
                        jazzer.toAbsolutePath().resolve("*")
                                + File.pathSeparator
                                + System.getProperty("java.class.path"),
                        "com.code_intelligence.jazzer.Jazzer",
                        "--target_class=" + JazzerTarget.class.getName(),
                        "--instrumentation_includes=" + reader.classes(),
                        "--custom_hook_includes=" + reader.classes(),
                        "--disabled_hooks="
                                + DETECTORS
                                + (isCompiler ? File.pathSeparator + STRING_TRACING : ""),
                        "--trace=" + (isCompiler ? "cov" : "cmp"),
                        "--keep_going=" + MOST_FINDINGS,
                        "-max_total_time=" + seconds,
                        "-max_len=" + Seeds.LONGEST,
                        "-timeout=" + SECONDS_AN_INPUT,
                        "-rss_limit_mb=0",
                        "-entropic_scale_per_exec_time=1",
                        "-dict=dictionary",
                        "corpus"));
        return command;
    }
}
