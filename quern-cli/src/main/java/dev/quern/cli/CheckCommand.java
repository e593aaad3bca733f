package dev.quern.cli;

import java.io.IOException;

final class CheckCommand extends ProgramCommand {

    CheckCommand() {
        super("FILE...", "Reports a program's errors and warnings, and nothing else.");
    }

    @Override
    int run(Terminal terminal) throws IOException {
        Input.read(syntax.files(), options()).compile(terminal);
        return Exit.SUCCESS;
    }
}
