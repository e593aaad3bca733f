package dev.quern.cli;

import dev.quern.cli.syntax.Option;
import dev.quern.cli.syntax.UsageException;

import java.util.ArrayList;
import java.util.List;

/**
 * The help and the checks of {@code quern exec}. The launcher runs the program itself, which saves
 * a JVM, and comes here only with a line that it cannot take or a device that it cannot check.
 */
final class ExecCommand extends Subcommand {
    private final Option device =
            syntax.value(
                            "--device",
                            "NAME",
                            "Offer only this device: cpu, vulkan or debug. It may be repeated.")
                    .suggesting("cpu", "vulkan", "debug");
    private final Option dryRun;

    ExecCommand() {
        super("-- COMMAND...", "Runs a program with Quern as its only OpenCL platform.");
        syntax.flag("--as-gpu", "Report the device as a GPU, for programs that take nothing else.");
        syntax.flag(
                "--strict", "Fail a command that reads out of bounds, as one that writes does.");
        dryRun = syntax.flag("--dry-run", "Check the options and the devices, and run nothing.");
        syntax.footer(
                """
                The exit status is the program's. It is 1 if the debug device found bugs,
                126 if the program cannot run, and 127 if there is no such program.
                """);
    }

    /** The program's own options start at its name, even without {@code --}. */
    @Override
    List<String> claim(List<String> words) {
        var marked = new ArrayList<>(words);
        for (int i = 0; i < words.size() && !words.get(i).equals("--"); i++) {
            boolean isValue = i > 0 && words.get(i - 1).equals(device.toString());
            if (isValue || words.get(i).startsWith("-")) continue;
            marked.add(i, "--");
            break;
        }
        return marked;
    }

    @Override
    int run(Terminal terminal) {
        if (syntax.operands().isEmpty())
            throw new UsageException("missing COMMAND, as in 'quern exec -- clinfo'");
        for (String names : device.texts()) {
            for (String name : names.split(";", -1)) DeviceChoice.open(name).close();
        }
        if (!dryRun.isSet()) throw DriverCommand.unsupported();
        return Exit.SUCCESS;
    }
}
