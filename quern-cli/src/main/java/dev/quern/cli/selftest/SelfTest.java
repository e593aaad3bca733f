package dev.quern.cli.selftest;

import dev.quern.cli.testfile.Outcome;
import dev.quern.cli.testfile.Outcome.Verdict;
import dev.quern.cli.testfile.TestSuite;

import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;

/** Runs as many checks as there is time for, and reports them as it goes. */
public final class SelfTest {
    /** Each leans on something else of the driver's: quotients, roots, rounding, long products. */
    private static final List<String> FUNCTIONS =
            List.of(
                    "float divide",
                    "float sqrt",
                    "float fma",
                    "float exp",
                    "float log",
                    "float pow",
                    "float sin",
                    "double divide",
                    "double sqrt",
                    "half divide",
                    "half exp",
                    "float rsqrt",
                    "float rint",
                    "float fmax",
                    "float fmod",
                    "float atan2",
                    "float tanh",
                    "float cbrt",
                    "double exp",
                    "double sin");

    private static final int MOST_DETAIL_LINES = 10;
    private static final int WIDEST_LINE = 300;

    /** However short the whole, a check gets this long. */
    private static final Duration LEAST_PATIENCE = Duration.ofSeconds(5);

    private final Path tests;
    private final Duration budget;
    private final PrintWriter out;
    private final Consumer<String> progress;
    private final long start = System.nanoTime();
    private final List<Verdict> verdicts = new ArrayList<>();

    public SelfTest(Path tests, Duration budget, PrintWriter out, Consumer<String> progress) {
        this.tests = tests;
        this.budget = budget;
        this.out = out;
        this.progress = progress;
    }

    /**
     * Says whether nothing failed.
     *
     * @param heading the report's first lines
     * @param command starts a process that serves a {@link Checker}
     */
    public boolean run(String heading, List<String> command) throws IOException {
        List<String> files =
                TestSuite.find(List.of(tests)).files().stream()
                        .map(file -> tests.relativize(file).toString())
                        .toList();
        try (var worker = new Worker(command)) {
            progress.accept("opening the device");
            Outcome opening = worker.run(new Check(Check.Kind.DEVICE, ""), patience());
            out.println(heading);
            if (opening.verdict().isFailure()) {
                record("opening the device", opening);
            } else {
                out.print(opening.detail());
                part(worker, "Kernel files", Check.Kind.FILE, files, 70);
                part(worker, "Accuracy", Check.Kind.ACCURACY, FUNCTIONS, 88);
                part(worker, "Benchmark", Check.Kind.BENCHMARK, Benchmarks.NAMES, 100);
            }
        }
        var all = new TestSuite.Tally(verdicts);
        out.println("\nIn all: " + all + ", in " + elapsed().toSeconds() + " s");
        return all.failed() == 0;
    }

    /** No check of a part starts after this percentage of the time. */
    private void part(
            Worker worker, String title, Check.Kind kind, List<String> subjects, int percent)
            throws IOException {
        out.println("\n" + title);
        out.flush();
        Duration end = budget.multipliedBy(percent).dividedBy(100);
        int first = verdicts.size();
        int done = 0;
        for (; done < subjects.size() && elapsed().compareTo(end) < 0; done++) {
            progress.accept(title + ", " + (done + 1) + " of " + subjects.size());
            record(subjects.get(done), worker.run(new Check(kind, subjects.get(done)), patience()));
        }
        if (done < subjects.size()) {
            out.println(
                    "  SKIP "
                            + subjects.get(done)
                            + " and all after it: out of time; see --seconds");
            verdicts.addAll(Collections.nCopies(subjects.size() - done, Verdict.SKIP));
        }
        out.println("  " + new TestSuite.Tally(verdicts.subList(first, verdicts.size())));
    }

    /** How long a check may take before it is taken to hang. */
    private Duration patience() {
        return Collections.max(List.of(budget.dividedBy(4), LEAST_PATIENCE));
    }

    private Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - start);
    }

    /** A pass with nothing more to say is only counted. */
    private void record(String subject, Outcome outcome) {
        verdicts.add(outcome.verdict());
        if (outcome.reason().isEmpty()) return;
        String word = outcome.verdict().isFailure() ? "FAIL" : outcome.verdict().name();
        print("  " + word + " " + subject + ": " + outcome.reason());
        List<String> detail = outcome.detail().lines().toList();
        detail.stream().limit(MOST_DETAIL_LINES).forEach(line -> print("      " + line));
        if (detail.size() > MOST_DETAIL_LINES)
            print("      and " + (detail.size() - MOST_DETAIL_LINES) + " more lines");
        out.flush();
    }

    /** The report is for pasting, so it does not say where the tests are. */
    private void print(String line) {
        String bare = line.replace(tests + File.separator, "");
        out.println(bare.length() > WIDEST_LINE ? bare.substring(0, WIDEST_LINE) + "..." : bare);
    }
}
