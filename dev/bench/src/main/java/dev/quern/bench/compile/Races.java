package dev.quern.bench.compile;

import dev.quern.Quern;
import dev.quern.Target;
import dev.quern.bench.compile.Race.Entrant;
import dev.quern.bench.peer.Peer;
import dev.quern.bench.peer.ScratchFolder;
import dev.quern.options.BuildOptions;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;
import dev.quern.testing.Checkout;
import dev.quern.testing.Corpus;
import dev.quern.testing.Tool;

import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The measurements. Every compiler must succeed, and no cache outlives a run.
 *
 * @param sample how many programs to take from a set
 */
record Races(ScratchFolder scratch, int rounds, int sample) {
    private static final Path LAUNCHER = Checkout.ROOT.resolve("quern");
    private static final Path SAXPY = Checkout.ROOT.resolve("examples/saxpy.cl");
    private static final int WARM_UP_ROUNDS = 10;

    /** Darktable to Vulkan SPIR-V in a warm JVM, against clang. */
    Race warm() throws IOException {
        List<Corpus.Entry> programs = programs(Corpus.DARKTABLE);
        Target target = Target.vulkan();
        for (int i = 0; i < WARM_UP_ROUNDS; i++) {
            for (Corpus.Entry program : programs) compile(program, target);
        }
        var race = new Race(rounds);
        for (Corpus.Entry program : programs) {
            race.add(new Entrant(Race.QUERN, () -> compile(program, target)), clang(program));
        }
        return race;
    }

    private static Duration compile(Corpus.Entry program, Target target) throws IOException {
        long start = System.nanoTime();
        var sources = List.of(Source.read(file(program)));
        Quern.compile(
                sources, BuildOptions.parse(program.options()), IncludeResolver.files(), target);
        return Duration.ofNanos(System.nanoTime() - start);
    }

    /**
     * The hashcat set, one process each within a 2 GB heap, against clang. It is long: one round.
     */
    Race hashcat() throws IOException {
        var race = new Race(1);
        for (Corpus.Entry program : programs(Corpus.HASHCAT)) {
            Tool quern = quernCompile(program).environment(Map.of("QUERN_JAVA_OPTIONS", "-Xmx2g"));
            race.add(process(Race.QUERN, quern), clang(program));
        }
        return race;
    }

    /** The whole {@code quern compile} process on darktable, against Intel's offline compiler. */
    Race process() throws IOException {
        var race = new Race(rounds);
        for (Corpus.Entry program : programs(Corpus.DARKTABLE)) {
            String options = String.join(" ", program.options());
            Tool ocloc =
                    Tool.of(
                            "ocloc",
                            "compile",
                            "-q",
                            "-device",
                            "skl",
                            "-file",
                            file(program),
                            "-options",
                            options);
            race.add(
                    process(Race.QUERN, quernCompile(program)),
                    process("ocloc", ocloc.in(scratch.resolve("."))));
        }
        return race;
    }

    /** A new build and its first launch in a warm process, against both peers. */
    Race rebuild() throws IOException {
        var race = new Race(rounds);
        race.add(rebuilds(Race.QUERN), rebuilds(Peer.POCL.label()), rebuilds(Peer.INTEL.label()));
        return race;
    }

    private Entrant rebuilds(String host) {
        var jvm = ManagementFactory.getRuntimeMXBean();
        String java = System.getProperty("java.home") + "/bin/java";
        Tool worker =
                Tool.of(
                        java,
                        jvm.getInputArguments(),
                        "-cp",
                        jvm.getClassPath(),
                        Rebuilds.class.getName(),
                        host);
        return new Entrant(
                host,
                () -> {
                    String median =
                            worker.environment(scratch.caches())
                                    .environment(Peer.signalChaining())
                                    .run()
                                    .output()
                                    .lines()
                                    .toList()
                                    .getLast();
                    return Duration.ofNanos(Long.parseLong(median));
                });
    }

    /** The whole {@code quern run} process on a new kernel, against a C program that uses PoCL. */
    Race firstResult() throws IOException {
        Path host = scratch.resolve("first-result");
        Path libraries = Peer.POCL.prefix().resolve("lib");
        try (InputStream source =
                Objects.requireNonNull(Races.class.getResourceAsStream("first_result.c"))) {
            Tool.of(
                            "clang-19",
                            "-o",
                            host,
                            libraries.resolve("libOpenCL.so.1"),
                            "-Wl,-rpath," + libraries,
                            "-x",
                            "c",
                            "-")
                    .input(source.readAllBytes())
                    .run()
                    .output();
        }
        Path file = scratch.resolve("saxpy.cl");
        Tool quern =
                Tool.of(
                        LAUNCHER,
                        "run",
                        file,
                        "a=2",
                        "x=[1,2,3,4]",
                        "y=[10,20,30,40]",
                        "--print",
                        "y");
        Tool pocl =
                Tool.of(host, file)
                        .environment(Map.of("OCL_ICD_VENDORS", Peer.POCL.vendors().toString()));
        Files.copy(SAXPY, file);
        // The first use of a cache folder unpacks LLVM into it, which happens once for a user.
        firstResult(quern);
        var race = new Race(rounds);
        race.add(
                new Entrant(Race.QUERN, () -> firstResult(quern)),
                new Entrant(Peer.POCL.label(), () -> firstResult(pocl)));
        return race;
    }

    private Duration firstResult(Tool tool) throws IOException {
        scratch.forgetKernels();
        tool.environment(scratch.caches());
        return Race.time(() -> {
            String out = tool.run().output().strip();
            if (!out.equals("y = [12.0, 24.0, 36.0, 48.0]"))
                throw new AssertionError("wrong result: " + out);
        });
    }

    private List<Corpus.Entry> programs(String set) {
        return Corpus.sample(Corpus.programs(set), sample);
    }

    private static Path file(Corpus.Entry program) {
        if (program.files().size() > 1) throw new AssertionError(program + " has several files");
        return program.files().getFirst();
    }

    private Tool quernCompile(Corpus.Entry program) {
        return Tool.of(
                LAUNCHER,
                "compile",
                file(program),
                program.options(),
                "-o",
                scratch.resolve("out.spv"));
    }

    private Entrant clang(Corpus.Entry program) {
        var toBitcode = List.of("-target", "spir64", "-O2", "-w", "-c", "-emit-llvm");
        return process(
                "clang-19",
                Tool.of(
                        "clang-19",
                        toBitcode,
                        program.options(),
                        file(program),
                        "-o",
                        scratch.resolve("out.bc")));
    }

    private static Entrant process(String name, Tool tool) {
        return new Entrant(name, () -> Race.time(() -> tool.run().output()));
    }
}
