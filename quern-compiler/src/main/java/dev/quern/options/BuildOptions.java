package dev.quern.options;

import dev.quern.source.BuildException;
import dev.quern.source.Diagnostics;
import dev.quern.source.WarningSettings;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The options of one build, as OpenCL spells them.
 *
 * @param macros the {@code -D} and {@code -U} options, in order
 * @param flags the options without a value, along with those they imply
 * @param nativeFunctions the names given to {@code --use-native}, which may be {@code all}
 * @param warnings the {@code -W} options in order, apart from {@code -Werror}, which is a flag
 */
public record BuildOptions(
        LanguageVersion version,
        List<MacroOption> macros,
        List<String> includeDirectories,
        Set<Flag> flags,
        List<String> nativeFunctions,
        List<String> warnings) {

    /** A build with no options. */
    public static final BuildOptions NONE =
            new BuildOptions(LanguageVersion.DEFAULT, List.of(), List.of(), Set.of(), List.of());

    /** {@code -D name=body}, where the name may have parameters, or else {@code -U name}. */
    public record MacroOption(boolean defines, String name, String body) {}

    public BuildOptions {
        macros = List.copyOf(macros);
        includeDirectories = List.copyOf(includeDirectories);
        flags = Set.copyOf(flags);
        nativeFunctions = List.copyOf(nativeFunctions);
        warnings = List.copyOf(warnings);
    }

    /** Options that name no warning. */
    public BuildOptions(
            LanguageVersion version,
            List<MacroOption> macros,
            List<String> includeDirectories,
            Set<Flag> flags,
            List<String> nativeFunctions) {
        this(version, macros, includeDirectories, flags, nativeFunctions, List.of());
    }

    /**
     * Parses options separated by white space. Quotes keep a path or a value together.
     *
     * @throws BuildException if an option is unknown or malformed
     */
    public static BuildOptions parse(String options) {
        return parse(split(options));
    }

    /**
     * Parses options that are already separate words. Quotes in them are plain text.
     *
     * @throws BuildException if an option is unknown or malformed
     */
    public static BuildOptions parse(List<String> words) {
        return new OptionParser(words).parse();
    }

    /** The words of an option string, with the quotes that group them removed. */
    public static List<String> split(String options) {
        return OptionParser.split(options);
    }

    /** How many words the build option that starts with this one takes up; 0 if it starts none. */
    public static int wordsTakenBy(String word) {
        if (OptionParser.WITH_VALUE.contains(word)) return 2;
        return OptionParser.recognises(word) ? 1 : 0;
    }

    /** A copy that also has a flag, but not those that it would imply. */
    public BuildOptions with(Flag flag) {
        var more = new HashSet<>(flags);
        more.add(flag);
        return new BuildOptions(
                version, macros, includeDirectories, more, nativeFunctions, warnings);
    }

    /** A copy for another version of the language. */
    public BuildOptions with(LanguageVersion other) {
        return new BuildOptions(
                other, macros, includeDirectories, flags, nativeFunctions, warnings);
    }

    /** A copy with other {@code -D} and {@code -U} options. */
    public BuildOptions withMacros(List<MacroOption> others) {
        return new BuildOptions(
                version, others, includeDirectories, flags, nativeFunctions, warnings);
    }

    public boolean has(Flag flag) {
        return flags.contains(flag);
    }

    /** Whether calls of a math function, such as {@code sin}, are to use its native form. */
    public boolean usesNative(String function) {
        return nativeFunctions.contains("all") || nativeFunctions.contains(function);
    }

    /** An empty collector that honours {@code -w} and the {@code -W} options. */
    public Diagnostics newDiagnostics() {
        return new Diagnostics(
                WarningSettings.of(has(Flag.NO_WARNINGS), has(Flag.WARNINGS_AS_ERRORS), warnings));
    }
}
