package dev.quern.cli;

import dev.quern.builtin.Overload;
import dev.quern.builtin.Signature;
import dev.quern.builtin.table.Builtins;
import dev.quern.cli.syntax.UsageException;
import dev.quern.options.Features;

final class DemangleCommand extends Subcommand {
    DemangleCommand() {
        super("NAME...", "Prints the OpenCL C signature of each mangled name.");
    }

    @Override
    int run(Terminal terminal) {
        if (syntax.operands().isEmpty()) throw new UsageException("no name was given");
        Builtins wide = Builtins.all(Features.ALL);
        Builtins narrow = Builtins.all(Features.ALL.withPointerBits(Integer.SIZE));
        int status = Exit.SUCCESS;
        for (String operand : syntax.operands()) {
            String symbol = operand.startsWith("@") ? operand.substring(1) : operand;
            Signature signature = Signature.of(symbol);
            String plain = symbol.startsWith("_Z") ? Signature.ofVariable(symbol) : symbol;
            if (signature != null) {
                String result = result(signature, wide);
                terminal.out()
                        .println(
                                (result.isEmpty() ? result(signature, narrow) : result)
                                        + signature);
            } else if (plain == null) {
                terminal.err().println("error: cannot demangle '" + symbol + "'");
                status = Exit.FAULT;
            } else {
                terminal.out().println(plain);
            }
        }
        return status;
    }

    private static String result(Signature signature, Builtins builtins) {
        for (Overload overload : builtins.overloads(signature.name())) {
            if (signature.names(overload)) return overload.result() + " ";
        }
        return "";
    }
}
