package dev.quern.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

@Command(name = "check", description = "Reports a program's errors and warnings, and nothing else.")
final class CheckCommand extends ProgramCommand {
    @Parameters(paramLabel = "FILE", arity = "1..*", description = Input.HELP)
    private List<Path> files = new ArrayList<>();

    @Override
    int run(Terminal terminal) throws IOException {
        Input.read(files, options()).compile(terminal);
        return Exit.SUCCESS;
    }
}
