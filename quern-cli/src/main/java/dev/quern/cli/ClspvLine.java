package dev.quern.cli;

import dev.quern.cli.syntax.UsageException;
import dev.quern.options.BuildOptions;
import dev.quern.options.ClspvFlags;
import dev.quern.options.Flag;
import dev.quern.options.VulkanFeature;
import dev.quern.options.VulkanOptions;
import dev.quern.source.BuildException;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** A command line as clspv takes it. */
final class ClspvLine {
    /** Stands for standard input or output. */
    static final String STANDARD = "-";

    private static final List<String> FORMATS = List.of("spv", "c", "bc", "ll");
    private static final List<String> LANGUAGES = List.of("cl", "ir");

    final List<String> inputs = new ArrayList<>();
    final BuildOptions build;
    final VulkanOptions device;
    String format = "spv";
    boolean readsIr;
    private @Nullable String output;

    private final List<String> buildWords = new ArrayList<>(List.of("-cl-std=CL1.2"));

    ClspvLine(List<String> words) {
        try {
            ClspvFlags flags = ClspvFlags.parse(words);
            for (Iterator<String> rest = flags.others().iterator(); rest.hasNext(); ) {
                take(rest.next(), rest);
            }
            build = BuildOptions.parse(buildWords);
            VulkanOptions given = flags.applyTo(VulkanOptions.DEFAULT.withSpirvMinor(0));
            // From OpenCL 2.0 on, groups may be non-uniform unless the build says otherwise.
            boolean mayVary =
                    given.has(VulkanFeature.NON_UNIFORM_GROUPS) || build.version().number() >= 200;
            device =
                    given.with(
                            VulkanFeature.NON_UNIFORM_GROUPS,
                            mayVary && !build.has(Flag.UNIFORM_WORK_GROUP_SIZE));
        } catch (BuildException e) {
            throw new UsageException(
                    String.valueOf(e.getMessage()).replaceFirst("^error: ", "").strip());
        }
        if (inputs.isEmpty()) inputs.add(STANDARD);
    }

    private void take(String word, Iterator<String> rest) {
        if (word.equals(STANDARD) || !word.startsWith("-")) {
            inputs.add(word);
            return;
        }
        String option = word.startsWith("--") ? word.substring(1) : word;
        String name = option.split("=", 2)[0];
        switch (name) {
            case "-o" -> output = value(option, rest);
            case "-x" -> readsIr = choice("language", value(option, rest), LANGUAGES).equals("ir");
            case "-output-format" -> format = choice("output format", value(option, rest), FORMATS);
            case "-cl-std" -> buildWords.add("-cl-std=" + value(option, rest));
            case "-D", "-U", "-I" -> buildWords.addAll(List.of(name, value(option, rest)));
            case "-O" -> level(value(option, rest));
            case "-O0", "-O1", "-O2", "-O3", "-Os", "-Oz" -> level(name.substring(2));
            case "-uniform-workgroup-size" ->
                    buildWords.add(Flag.UNIFORM_WORK_GROUP_SIZE.spelling());
            case "-cl-native-math" ->
                    buildWords.addAll(
                            List.of(Flag.FAST_RELAXED_MATH.spelling(), "--use-native=all"));
            case "-create-library", "-enable-link-options" -> {}
            case "-use-native", "-remarks" -> buildWords.add("-" + option);
            default -> buildWords.add(option);
        }
    }

    private void level(String level) {
        choice("optimisation level", level, List.of("0", "1", "2", "3", "s", "z"));
        if (level.equals("0")) buildWords.add(Flag.OPT_DISABLE.spelling());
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

    /** The build options for one source of several. */
    BuildOptions separately() {
        var words = new ArrayList<>(buildWords);
        words.add(Flag.COMPILE_ONLY.spelling());
        return BuildOptions.parse(words);
    }

    String output() {
        return output != null ? output : format.equals("c") ? "a.spvinc" : "a." + format;
    }
}
