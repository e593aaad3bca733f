package dev.quern.cli.testfile;

import dev.quern.cli.testfile.Outcome.Verdict;
import dev.quern.support.LargeStack;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Test files, in the order they are reported. */
public record TestSuite(List<Path> files) {
    /** The verdicts of a run. */
    public record Tally(List<Verdict> verdicts) {
        public long count(Verdict verdict) {
            return verdicts.stream().filter(verdict::equals).count();
        }

        public long failed() {
            return verdicts.stream().filter(Verdict::isFailure).count();
        }

        @Override
        public String toString() {
            return "%s passed, %s failed, %s skipped"
                    .formatted(count(Verdict.PASS), failed(), count(Verdict.SKIP));
        }
    }

    /**
     * The given files, and the {@code .cl} and {@code .program_test} files in the given folders.
     */
    public static TestSuite find(List<Path> paths) throws IOException {
        var files = new ArrayList<Path>();
        for (Path path : paths) {
            if (!Files.isDirectory(path)) {
                files.add(path);
                continue;
            }
            try (Stream<Path> tree = Files.walk(path, FileVisitOption.FOLLOW_LINKS)) {
                files.addAll(tree.filter(TestSuite::isTest).sorted().toList());
            } catch (UncheckedIOException e) {
                throw new IOException(e.getMessage(), e);
            }
        }
        return new TestSuite(files);
    }

    private static boolean isTest(Path path) {
        String name = path.toString().toLowerCase(Locale.ROOT);
        return (name.endsWith(".cl") || name.endsWith(TestFile.DESCRIPTION_ONLY))
                && Files.isRegularFile(path);
    }

    /**
     * Runs several files at a time. Their lines go to {@code out} in order, details to {@code err},
     * and the count so far to {@code progress}.
     */
    public Tally run(
            TestRunner runner,
            int threads,
            PrintWriter out,
            PrintWriter err,
            Consumer<String> progress) {
        var verdicts = new ArrayList<Verdict>();
        var factory = LargeStack.threads("quern-test").factory();
        try (ExecutorService pool = Executors.newFixedThreadPool(threads, factory)) {
            List<CompletableFuture<Outcome>> outcomes =
                    files.stream()
                            .map(file ->
                                    CompletableFuture.supplyAsync(() -> runner.run(file), pool))
                            .toList();
            for (int i = 0; i < files.size(); i++) {
                progress.accept("file " + (i + 1) + " of " + files.size());
                Outcome outcome = outcomes.get(i).join();
                verdicts.add(outcome.verdict());
                out.println(outcome.line(files.get(i)));
                out.flush();
                err.print(outcome.detail().indent(2));
                err.flush();
            }
        }
        var tally = new Tally(verdicts);
        out.println(tally);
        out.flush();
        return tally;
    }
}
