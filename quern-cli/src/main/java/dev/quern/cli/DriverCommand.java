package dev.quern.cli;

import dev.quern.cli.syntax.Option;
import dev.quern.cli.syntax.UsageException;

import java.util.List;

/** The help and the checks of {@code quern driver}. The launcher does the work. */
final class DriverCommand extends Subcommand {
    private static final List<String> ACTIONS = List.of("install", "uninstall", "path");

    private final Option prefix =
            syntax.value("--prefix", "FOLDER", "Install or uninstall under FOLDER, in place of /.");

    DriverCommand() {
        super(
                "ACTION",
                """
                Lets OpenCL programs find Quern without 'quern exec'.

                  install                 Copy Quern to /opt/quern, and register it in /etc/OpenCL/vendors.
                  uninstall               Remove both.
                  path                    Print a folder for OCL_ICD_VENDORS.
                """);
        syntax.suggesting(ACTIONS);
    }

    static UsageException unsupported() {
        return new UsageException("the OpenCL driver needs Linux, and Quern's own launcher");
    }

    @Override
    int run(Terminal terminal) {
        if (syntax.operands().size() != 1)
            throw new UsageException("name one action: " + String.join(", ", ACTIONS));
        String action = syntax.operands().getFirst();
        if (!ACTIONS.contains(action)) throw UsageException.unknown("action", action, ACTIONS);
        if (action.equals("path") && prefix.isSet())
            throw new UsageException("'path' takes no " + prefix);
        throw unsupported();
    }
}
