package dev.quern.cli;

import dev.quern.cli.syntax.UsageException;
import dev.quern.options.BuildOptions;
import dev.quern.source.BuildException;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** A subcommand that builds a program, and so takes build options anywhere on its line. */
abstract class ProgramCommand extends Subcommand {
    private BuildOptions options = BuildOptions.NONE;

    ProgramCommand(String operandLabel, String description) {
        super(operandLabel, description);
        syntax.footer(
                """
                FILE is OpenCL C, OpenCL's SPIR-V, or LLVM IR if it ends in .ll. Several files of
                OpenCL C are joined in order.
                Build options are spelled as in OpenCL:
                  -DNAME[=VALUE], -UNAME, -IDIRECTORY, -cl-std=CL1.2, -cl-fast-relaxed-math and
                  the other -cl- options
                  -w, -Werror, -Wall, -Wextra, -WNAME, -Wno-NAME, -Werror=NAME  as in clang
                  --use-native=sin,exp|all  use the native_ form of these functions
                  --remarks                 say what was simplified or vectorized, and why not
                """);
    }

    @Override
    List<String> claim(List<String> words) {
        var claimed = new ArrayList<String>();
        var others = new ArrayList<String>();
        for (Iterator<String> rest = words.iterator(); rest.hasNext(); ) {
            String word = rest.next();
            int taken = BuildOptions.wordsTakenBy(word);
            (taken > 0 ? claimed : others).add(word);
            if (taken > 1 && rest.hasNext()) claimed.add(rest.next());
            if (word.equals("--")) rest.forEachRemaining(others::add);
        }
        try {
            options = BuildOptions.parse(claimed);
        } catch (BuildException e) {
            throw UsageException.of(e);
        }
        return others;
    }

    final BuildOptions options() {
        return options;
    }
}
