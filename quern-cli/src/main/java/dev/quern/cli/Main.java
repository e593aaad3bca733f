package dev.quern.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import picocli.CommandLine;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Objects;

/** The {@code quern} command. */
public final class Main {
    private static final List<String> COMMANDS =
            List.of("run", "check", "test", "inspect", "opt", "verify", "devices");
    private static final String HELP =
            """
            Usage: quern COMMAND [OPTIONS]
            Compiles OpenCL C and runs it, with no OpenCL driver.

              run FILE NAME=VALUE...  build a kernel and run it
              check FILE              report errors and warnings
              test PATH...            run self-checking kernels in piglit's format
              inspect FILE            show kernels' arguments, bindings and samplers
              opt FILE --passes A,B   run passes and print the IR
              verify FILE             check IR against the verifier's rules
              devices                 list the devices with their limits and extensions

            'quern COMMAND --help' lists a command's options.
            Exit status: 0 success, 1 a fault in the program, data or test, 2 wrong usage,
            3 a bug in Quern.
            """;

    private Main() {}

    public static void main(String[] args) {
        var out = new PrintWriter(new FileOutputStream(FileDescriptor.out), false, UTF_8);
        var err = new PrintWriter(System.err, true, UTF_8);
        System.exit(run(List.of(args), out, err));
    }

    /** Runs a command line, and returns its exit status. */
    public static int run(List<String> args, PrintWriter out, PrintWriter err) {
        var terminal = new Terminal(out, err);
        try {
            int status = dispatch(args, terminal);
            if (out.checkError()) throw new IOException("cannot write to standard output");
            return status;
        } catch (IOException | RuntimeException | Error e) {
            return Failures.report(e, terminal);
        } finally {
            err.flush();
        }
    }

    private static int dispatch(List<String> args, Terminal terminal) throws IOException {
        if (args.isEmpty()) {
            terminal.err().print(HELP);
            return Exit.USAGE;
        }
        String name = args.getFirst();
        switch (name) {
            case "help", "--help", "-h" -> {
                if (args.size() > 1) return execute(args.get(1), List.of("--help"), terminal);
                terminal.out().print(HELP);
            }
            case "--version" -> {
                String version =
                        Objects.requireNonNull(Main.class.getPackage()).getImplementationVersion();
                terminal.out()
                        .println("quern " + Objects.requireNonNullElse(version, "unpackaged"));
            }
            default -> {
                return execute(name, args.subList(1, args.size()), terminal);
            }
        }
        return Exit.SUCCESS;
    }

    /** Reading a command's annotations is slow in a cold JVM, so only the chosen one is made. */
    private static Subcommand create(String name) {
        return switch (name) {
            case "run" -> new RunCommand();
            case "check" -> new CheckCommand();
            case "inspect" -> new InspectCommand();
            case "test" -> new TestCommand();
            case "opt" -> new OptCommand();
            case "verify" -> new VerifyCommand();
            case "devices" -> new DevicesCommand();
            default -> throw UsageException.unknown("command", name, COMMANDS);
        };
    }

    private static int execute(String name, List<String> words, Terminal terminal)
            throws IOException {
        Subcommand command = create(name);
        var parser =
                new CommandLine(command).setCommandName("quern " + name).setExpandAtFiles(false);
        parser.parseArgs(command.claim(words).toArray(String[]::new));
        if (!command.help) return command.run(terminal);
        parser.getCommandSpec().usageMessage().sortOptions(false).abbreviateSynopsis(true);
        parser.usage(terminal.out());
        return Exit.SUCCESS;
    }
}
