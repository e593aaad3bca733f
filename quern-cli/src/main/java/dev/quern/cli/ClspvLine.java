package dev.quern.cli;

import dev.quern.cli.syntax.UsageException;
import dev.quern.options.BuildOptions;
import dev.quern.options.ClspvFlags;
import dev.quern.options.Flag;
import dev.quern.source.BuildException;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A command line as clspv takes it. */
final class ClspvLine {
    /** Stands for standard input or output. */
    static final String STANDARD = "-";

    private static final List<String> FORMATS = List.of("spv", "c", "bc", "ll");
    private static final List<String> LANGUAGES = List.of("cl", "ir");

    final List<String> inputs = new ArrayList<>();
    final ClspvDialect dialect;
    String format = "spv";
    boolean readsIr;
    private @Nullable String output;

    private final List<String> buildWords = new ArrayList<>(List.of("-cl-std=CL1.2"));

    /** The last value of each switch that stands for build options. */
    private final Map<String, Boolean> switches = new LinkedHashMap<>();

    private boolean optimizes = true;

    ClspvLine(List<String> words) {
        try {
            ClspvFlags flags = ClspvFlags.parse(words);
            for (Iterator<String> rest = flags.others().iterator(); rest.hasNext(); ) {
                take(rest.next(), rest);
            }
            switches.forEach((name, isOn) -> {
                if (isOn) buildWords.addAll(meaning(name));
            });
            if (!optimizes) buildWords.add(Flag.OPT_DISABLE.spelling());
            dialect = new ClspvDialect(flags, BuildOptions.parse(buildWords));
        } catch (BuildException e) {
            throw UsageException.of(e);
        }
        if (inputs.isEmpty()) inputs.add(STANDARD);
    }

    private void take(String word, Iterator<String> rest) {
        if (word.equals(STANDARD) || !word.startsWith("-")) {
            inputs.add(word);
            return;
        }
        String option = word.startsWith("--") ? word.substring(1) : word;
        String[] parts = option.split("=", 2);
        String name = parts[0];
        switch (name) {
            case "-o" -> output = value(option, rest);
            case "-x" -> readsIr = choice("language", value(option, rest), LANGUAGES).equals("ir");
            case "-output-format" -> format = choice("output format", value(option, rest), FORMATS);
            case "-cl-std" -> buildWords.add("-cl-std=" + value(option, rest));
            case "-D", "-U", "-I" -> buildWords.addAll(List.of(name, value(option, rest)));
            case "-O" -> level(value(option, rest));
            case "-O0", "-O1", "-O2", "-O3", "-Os", "-Oz" -> level(name.substring(2));
            case "-create-library", "-enable-link-options" -> {}
            case "-use-native", "-remarks" -> buildWords.add("-" + option);
            case "-verify" ->
                    throw new UsageException(
                            "'-verify' checks clang's own diagnostics, which Quern does not give");
            default -> {
                if (meaning(name).isEmpty()) buildWords.add(option);
                else switches.put(name, parts.length == 1 || ClspvFlags.isOn(name, parts[1]));
            }
        }
    }

    /** The build options that a switch stands for. Any other word has none. */
    private static List<String> meaning(String name) {
        return switch (name) {
            case "-uniform-workgroup-size" -> List.of(Flag.UNIFORM_WORK_GROUP_SIZE.spelling());
            case "-cl-native-math" ->
                    List.of(Flag.FAST_RELAXED_MATH.spelling(), "--use-native=all");
            default -> Stream.of(Flag.values()).map(Flag::spelling).filter(name::equals).toList();
        };
    }

    private void level(String level) {
        choice("optimisation level", level, List.of("0", "1", "2", "3", "s", "z"));
        optimizes = !level.equals("0");
    }

    private static String value(String option, Iterator<String> rest) {
        int equals = option.indexOf('=');
        if (equals >= 0) return option.substring(equals + 1);
        if (!rest.hasNext()) throw new UsageException("'" + option + "' needs a value");
        return rest.next();
    }

    private static String choice(String what, String value, List<String> known) {
        if (!known.contains(value)) throw UsageException.unknown(what, value, known);
        return value;
    }

    /** Whether the output is for linking later. */
    boolean makesObject() {
        return format.equals("bc") || format.equals("ll");
    }

    /** The line's build options, with more flags. */
    BuildOptions build(Flag... more) {
        var words = new ArrayList<>(dialect.macroOptions());
        words.addAll(buildWords);
        for (Flag flag : more) words.add(flag.spelling());
        return BuildOptions.parse(words);
    }

    String output() {
        return output != null ? output : format.equals("c") ? "a.spvinc" : "a." + format;
    }
}
