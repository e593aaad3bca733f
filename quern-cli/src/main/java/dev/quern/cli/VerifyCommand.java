package dev.quern.cli;

import dev.quern.ir.verify.Verifier;

import java.io.IOException;

final class VerifyCommand extends ProgramCommand {

    VerifyCommand() {
        super(
                "FILE...",
                "Checks a program's IR against the verifier's rules, and prints what breaks them.");
    }

    @Override
    int run(Terminal terminal) throws IOException {
        // The reader reports bad IR as the user's fault. Bad IR from OpenCL C is Quern's.
        Verifier.require(Input.read(syntax.files(), options()).compile(terminal));
        return Exit.SUCCESS;
    }
}
