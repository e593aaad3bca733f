package dev.quern.cli;

import dev.quern.cli.syntax.UsageException;
import dev.quern.options.BuildOptions;
import dev.quern.source.BuildException;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** A subcommand that builds a program, and so takes build options anywhere on its line. */
abstract class ProgramCommand extends Subcommand {
    private static final List<String> WITH_VALUE = List.of("-D", "-U", "-I", "--use-native");
    private static final List<String> WITHOUT_VALUE = List.of("-w", "-Werror", "-g", "--remarks");

    private BuildOptions options = BuildOptions.NONE;

    ProgramCommand(String operandLabel, String description) {
        super(operandLabel, description);
        syntax.footer(
                """
                FILE is OpenCL C, or LLVM IR if it ends in .ll. Several are joined in order.
                Build options are spelled as in OpenCL:
                  -DNAME[=VALUE], -UNAME, -IDIRECTORY, -cl-std=CL1.2, -cl-fast-relaxed-math and
                  the other -cl- options, -w, -Werror
                  --use-native=sin,exp|all  use the native_ form of these functions
                  --remarks                 say what was simplified or vectorized, and why not
                """);
    }

    @Override
    final List<String> claim(List<String> words) {
        var claimed = new ArrayList<String>();
        var others = new ArrayList<String>();
        for (Iterator<String> rest = words.iterator(); rest.hasNext(); ) {
            String word = rest.next();
            (isBuildOption(word) ? claimed : others).add(word);
            if (WITH_VALUE.contains(word) && rest.hasNext()) claimed.add(rest.next());
            if (word.equals("--")) rest.forEachRemaining(others::add);
        }
        try {
            options = BuildOptions.parse(claimed);
        } catch (BuildException e) {
            throw new UsageException(String.valueOf(e.getMessage()).replaceFirst("^error: ", ""));
        }
        return others;
    }

    private static boolean isBuildOption(String word) {
        for (String option : WITH_VALUE) {
            if (word.startsWith(option)) return true;
        }
        return word.startsWith("-cl-") || WITHOUT_VALUE.contains(word);
    }

    final BuildOptions options() {
        return options;
    }
}
