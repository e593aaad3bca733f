package dev.quern.cli;

import dev.quern.cli.syntax.Completion;
import dev.quern.cli.syntax.Syntax;
import dev.quern.cli.syntax.UsageException;

import java.util.LinkedHashMap;

final class CompletionCommand extends Subcommand {
    CompletionCommand() {
        super("SHELL", "Prints a script that completes commands and options in bash, zsh or fish.");
        syntax.suggesting(Completion.SHELLS);
    }

    @Override
    int run(Terminal terminal) {
        if (syntax.operands().size() != 1) {
            throw new UsageException("name one shell: " + String.join(", ", Completion.SHELLS));
        }
        var commands = new LinkedHashMap<String, Syntax>();
        for (String name : Commands.names()) commands.put(name, Commands.create(name).syntax);
        terminal.out().print(Completion.script(syntax.operands().getFirst(), commands));
        return Exit.SUCCESS;
    }
}
