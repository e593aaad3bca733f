package dev.quern.cli;

import dev.quern.ir.verify.Verifier;

import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

@Command(
        name = "verify",
        description =
                "Checks a program's IR against the verifier's rules, and prints what breaks them.")
final class VerifyCommand extends ProgramCommand {
    @Parameters(paramLabel = "FILE", arity = "1..*", description = Input.HELP)
    private List<Path> files = new ArrayList<>();

    @Override
    int run(Terminal terminal) throws IOException {
        // The reader reports bad IR as the user's fault. Bad IR from OpenCL C is Quern's.
        Verifier.require(Input.read(files, options()).compile(terminal));
        return Exit.SUCCESS;
    }
}
