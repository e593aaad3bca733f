package dev.quern.cli;

import dev.quern.cli.data.DataException;
import dev.quern.cli.host.QuernHost;
import dev.quern.cli.syntax.Option;
import dev.quern.cli.syntax.UsageException;
import dev.quern.cli.testfile.Outcome.Verdict;
import dev.quern.cli.testfile.TestRunner;
import dev.quern.cli.testfile.TestSuite;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;

import java.io.IOException;
import java.time.Duration;

final class TestCommand extends Subcommand {
    private static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(2);

    private final DeviceChoice choice = new DeviceChoice(syntax);
    private final Option jobs =
            syntax.value("-j, --jobs", "N", "Files to run at once. Default: one for each core.");
    private final Option show =
            syntax.flag("--show", "Also print every value that the kernels give.");
    private final Option findings =
            syntax.flag("--findings", "With --device debug: also fail on races and other bugs.");

    TestCommand() {
        super(
                "PATH...",
                """
                Runs self-checking kernels in piglit's format, and prints a line for each file.
                A PATH is a test file, or a folder with .cl and .program_test files in it.
                Without --timeout, a launch may take 120 seconds.
                """);
    }

    @Override
    int run(Terminal terminal) throws IOException {
        int threads = jobs.count(Runtime.getRuntime().availableProcessors());
        TestSuite suite = TestSuite.find(syntax.files());
        if (suite.files().isEmpty()) throw new DataException("found no .cl or .program_test file");
        Device device = choice.open();
        device.setPrintfOutput(terminal.err());
        try (var host = new QuernHost(device, this::configure)) {
            if (findings.isSet() && !device.findsBugs())
                throw new UsageException("--findings needs --device debug");
            TestSuite.Tally tally =
                    suite.run(
                            new TestRunner(host, show.isSet()),
                            threads,
                            terminal.out(),
                            terminal.err(),
                            terminal.progress()::set);
            if (tally.count(Verdict.CRASH) > 0) return Exit.BUG;
            return tally.failed() > 0 ? Exit.FAULT : Exit.SUCCESS;
        }
    }

    private Kernel configure(Kernel kernel) {
        Kernel chosen = findings.isSet() ? kernel.withBugChecks() : kernel;
        return choice.configure(chosen.withTimeout(DEFAULT_TIMEOUT));
    }
}
