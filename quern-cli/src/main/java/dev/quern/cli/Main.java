package dev.quern.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.cli.syntax.UsageException;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.util.List;
import java.util.Objects;

/** The {@code quern} command. */
public final class Main {
    private static final String HELP =
            """
            Usage: quern COMMAND [OPTIONS]
            Compiles OpenCL C and runs it, by itself or as any program's OpenCL driver.

            """
                    + Commands.SUMMARY
                    + """

                    'quern COMMAND --help' lists a command's options.
                    Exit status: 0 success, 1 a fault in the program, data or test, 2 wrong usage,
                    3 a bug in Quern.
                    """;

    private Main() {}

    public static void main(String[] args) throws IOException {
        var screen = new FileOutputStream(FileDescriptor.err);
        var progress = new Progress(screen);
        // Java cannot tell whether standard error is a terminal, so the launcher says.
        if (Boolean.getBoolean("quern.progress")) progress.start();
        var out =
                new PrintWriter(
                        progress.share(new FileOutputStream(FileDescriptor.out)), false, UTF_8);
        var err = new PrintWriter(progress.share(screen), true, UTF_8);
        int status = run(List.of(args), new Terminal(out, err, progress));
        progress.end();
        // System.exit first searches every jar for a logger, which takes 15 ms.
        if (status != Exit.SUCCESS) System.exit(status);
    }

    /** Runs a command line, and returns its exit status. */
    public static int run(List<String> args, PrintWriter out, PrintWriter err) {
        return run(args, new Terminal(out, err, new Progress(OutputStream.nullOutputStream())));
    }

    private static int run(List<String> args, Terminal terminal) {
        try {
            int status = dispatch(args, terminal);
            if (terminal.out().checkError())
                throw new IOException("cannot write to standard output");
            return status;
        } catch (IOException | RuntimeException | Error e) {
            return Failures.report(e, terminal);
        } finally {
            terminal.err().flush();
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
            case "--version" -> terminal.out().println(version());
            default -> {
                return execute(name, args.subList(1, args.size()), terminal);
            }
        }
        return Exit.SUCCESS;
    }

    static String version() {
        String version = Objects.requireNonNull(Main.class.getPackage()).getImplementationVersion();
        return "quern " + Objects.requireNonNullElse(version, "unpackaged");
    }

    private static int execute(String name, List<String> words, Terminal terminal)
            throws IOException {
        Subcommand command = Commands.create(name);
        try {
            command.syntax.parse(command.claim(words));
        } catch (UsageException e) {
            throw new UsageException(e.getMessage() + "\nSee 'quern " + name + " --help'.");
        }
        if (command instanceof ProgramCommand) terminal.progress().set("compiling");
        if (!command.syntax.asksForHelp()) return command.run(terminal);
        terminal.out().print(command.syntax.help("quern " + name));
        return Exit.SUCCESS;
    }
}
