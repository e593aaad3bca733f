package dev.quern.bench.peer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.cli.host.Host;
import dev.quern.cli.host.HostException;
import dev.quern.cli.testfile.TestRunner;
import dev.quern.cli.testfile.TestSuite;

import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** The program behind {@code scripts/peer-test}. */
@Command(
        name = "scripts/peer-test",
        description = "Runs test files on another OpenCL implementation.")
public final class PeerTestCommand implements Callable<Integer> {
    @Parameters(index = "0", paramLabel = "PEER", description = "pocl or intel")
    private String peer = "";

    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "PATH",
            description = "Files or folders.")
    private List<Path> paths = new ArrayList<>();

    @Option(names = "--show", description = "Print every value that the kernels give.")
    private boolean show;

    @Option(names = "--spirv", description = "Give the peer Quern's SPIR-V, not the source.")
    private boolean spirv;

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    public static void main(String[] args) {
        System.exit(new CommandLine(new PeerTestCommand()).execute(args));
    }

    @Override
    public Integer call() throws IOException {
        var out = new PrintWriter(System.out, true, UTF_8);
        // A driver's default is 1.2, and Quern's is 3.0.
        try (Host host =
                spirv
                        ? Peer.named(peer).openForSpirv()
                        : Peer.named(peer).open(List.of("-cl-std=CL3.0"))) {
            var runner = new TestRunner(host, show);
            return TestSuite.find(paths).run(runner, 1, out, out, _ -> {}).failed() == 0 ? 0 : 1;
        } catch (HostException e) {
            System.err.println("error: " + e.getMessage());
            return 2;
        }
    }
}
