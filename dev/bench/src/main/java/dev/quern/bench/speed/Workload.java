package dev.quern.bench.speed;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.cli.host.Argument;
import dev.quern.cli.host.Grid;
import dev.quern.source.Source;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;

/**
 * One launch to be timed.
 *
 * @param files joined in order; each is a resource beside this class or, if it has folders, a path
 *     in the corpus
 * @param arguments makes the arguments, which are the same every time
 */
record Workload(
        String group,
        String name,
        List<String> files,
        List<String> options,
        String kernel,
        Grid grid,
        Function<Inputs, List<Argument>> arguments,
        Agreement agreement) {
    static final String SILX = "python3-silx/usr/lib/python3/dist-packages/silx/resources/opencl/";
    static final String DARKTABLE = "darktable/usr/share/darktable/kernels/";

    /** A workload whose kernel has its name and lies in {@code NAME.cl}. */
    static Workload of(
            String group,
            String name,
            Grid grid,
            Agreement agreement,
            Function<Inputs, List<Argument>> arguments) {
        return new Workload(
                group, name, List.of(name + ".cl"), List.of(), name, grid, arguments, agreement);
    }

    /** The same, with a kernel from the corpus. */
    Workload from(List<String> corpusFiles, String corpusKernel, String... buildOptions) {
        return new Workload(
                group,
                name,
                corpusFiles,
                List.of(buildOptions),
                corpusKernel,
                grid,
                arguments,
                agreement);
    }

    Source source() throws IOException {
        if (files.size() == 1) return read(files.getFirst());
        var text = new StringBuilder();
        for (String file : files) text.append(read(file).text()).append('\n');
        return Source.of(name + ".cl", text.toString());
    }

    private static Source read(String file) throws IOException {
        if (file.contains("/")) {
            return Source.read(
                    Path.of(System.getenv().getOrDefault("QUERN_CORPUS", ".cache/corpus"), file));
        }
        try (InputStream in = Workload.class.getResourceAsStream(file)) {
            if (in == null) throw new NoSuchFileException(file);
            return Source.of(file, new String(in.readAllBytes(), UTF_8));
        }
    }
}
