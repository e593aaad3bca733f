package dev.quern.cli.testfile;

import dev.quern.cli.data.DataException;
import dev.quern.cli.data.FileErrors;
import dev.quern.cli.host.Host;
import dev.quern.cli.host.HostException;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;

/** Runs test files on a host. It may be used by as many threads as the host may. */
public final class TestRunner {
    private final Host host;
    private final boolean showsResults;

    public TestRunner(Host host) {
        this(host, false);
    }

    /** If {@code showsResults}, an outcome's detail lists every value that the kernels gave. */
    public TestRunner(Host host, boolean showsResults) {
        this.host = host;
        this.showsResults = showsResults;
    }

    public Outcome run(Path path) {
        try {
            return run(TestFile.read(path));
        } catch (IOException e) {
            return Outcome.fail(FileErrors.describe(e), "");
        } catch (DataException e) {
            return Outcome.fail(e.getMessage(), "");
        } catch (RuntimeException | AssertionError | StackOverflowError e) {
            return Outcome.crash(e);
        }
    }

    private Outcome run(TestFile file) {
        String unmet = file.needs().unmetBy(host.traits());
        if (unmet != null) return Outcome.skip(unmet);
        Host.Program program;
        try {
            program = host.build(file.source(), file.options());
        } catch (HostException e) {
            if (file.mustNotBuild()) return Outcome.PASS;
            return Outcome.fail(
                    "the build failed: " + Outcome.headline(e.getMessage()), e.getMessage());
        }
        try (program) {
            if (file.mustNotBuild()) return Outcome.fail("the build should have failed", "");
            return run(program, file.cases());
        }
    }

    private Outcome run(Host.Program program, List<TestCase> cases) {
        var possible = new ArrayList<TestCase>();
        var needs = new TreeSet<String>();
        for (TestCase test : cases) {
            String lack = lack(test);
            if (lack == null) possible.add(test);
            else needs.add(lack);
        }
        String unmet = "needs " + String.join(" and ", needs);
        if (possible.isEmpty() && !cases.isEmpty()) return Outcome.skip(unmet);
        var failures = new ArrayList<String>();
        var detail = new ArrayList<String>();
        for (TestCase test : possible) {
            String failure = check(program, test, detail);
            if (failure != null) failures.add(test.name() + ": " + failure);
        }
        if (failures.isEmpty()) {
            int leftOut = cases.size() - possible.size();
            String note =
                    leftOut == 0
                            ? ""
                            : leftOut + " of " + cases.size() + " tests left out: " + unmet;
            return new Outcome(Outcome.Verdict.PASS, note, String.join("\n", detail));
        }
        String reason = Outcome.headline(failures.getFirst());
        if (!reason.equals(String.join("\n", failures))) detail.addAll(failures);
        if (failures.size() > 1) reason += "; " + failures.size() + " tests failed in all";
        return Outcome.fail(reason, String.join("\n", detail));
    }

    /** What the device lacks for a test, or null. */
    private @Nullable String lack(TestCase test) {
        for (String extension : test.extensions()) {
            if (!host.traits().extensions().contains(extension)) return extension;
        }
        double items = 1;
        for (long size : test.grid().local()) items *= (double) size;
        return items <= (double) host.traits().largestGroup() ? null : "larger work-groups";
    }

    /** Why a test fails, or null if it passes. */
    private @Nullable String check(Host.Program program, TestCase test, List<String> detail) {
        try (Host.Launch launch = program.prepare(test.kernel(), test.grid(), test.arguments())) {
            launch.run();
            String failure = null;
            for (Expectation expectation : test.expectations()) {
                MemorySegment actual = launch.read(expectation.argument());
                if (showsResults) {
                    String values = expectation.values(actual);
                    detail.add(
                            test.name() + ": argument " + expectation.argument() + ": " + values);
                }
                if (failure == null) failure = expectation.mismatch(actual);
            }
            return failure;
        } catch (HostException e) {
            return e.getMessage();
        }
    }
}
