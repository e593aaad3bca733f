package dev.quern.cli;

import dev.quern.cli.data.DataException;
import dev.quern.cli.host.QuernHost;
import dev.quern.cli.testfile.Outcome.Verdict;
import dev.quern.cli.testfile.TestRunner;
import dev.quern.cli.testfile.TestSuite;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

@Command(
        name = "test",
        description = {
            "Runs self-checking kernels in piglit's format, and prints a line for each file.",
            "Without --timeout, a launch may take 120 seconds."
        })
final class TestCommand extends Subcommand {
    private static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(2);

    @Parameters(
            paramLabel = "PATH",
            arity = "1..*",
            description = "Test files, or folders with .cl and .program_test files in them.")
    private List<Path> paths = new ArrayList<>();

    @Mixin private DeviceChoice choice = new DeviceChoice();

    @Option(
            names = {"-j", "--jobs"},
            paramLabel = "N",
            description = "Files to run at once. Default: one for each core.")
    private int jobs = Runtime.getRuntime().availableProcessors();

    @Option(names = "--show", description = "Also print every value that the kernels give.")
    private boolean show;

    @Override
    int run(Terminal terminal) throws IOException {
        if (jobs < 1) throw new UsageException("--jobs must be at least 1");
        TestSuite suite = TestSuite.find(paths);
        if (suite.files().isEmpty()) throw new DataException("found no .cl or .program_test file");
        Device device = choice.open();
        device.setPrintfOutput(terminal.err());
        try (var host = new QuernHost(device, this::configure)) {
            TestSuite.Tally tally =
                    suite.run(new TestRunner(host, show), jobs, terminal.out(), terminal.err());
            if (tally.count(Verdict.CRASH) > 0) return Exit.BUG;
            return tally.failed() > 0 ? Exit.FAULT : Exit.SUCCESS;
        }
    }

    private Kernel configure(Kernel kernel) {
        return choice.configure(kernel.withTimeout(DEFAULT_TIMEOUT));
    }
}
