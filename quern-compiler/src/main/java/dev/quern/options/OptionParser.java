package dev.quern.options;

import dev.quern.options.BuildOptions.MacroOption;
import dev.quern.source.BuildException;
import dev.quern.source.Diagnostic;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Turns the words of a command line into {@link BuildOptions}. */
final class OptionParser {
    private static final String STD = "-cl-std=";
    private static final String USE_NATIVE = "--use-native";

    /** The options whose value may be the next word. */
    static final List<String> WITH_VALUE = List.of("-D", "-U", "-I", USE_NATIVE);

    private static final List<String> NATIVE_CHOICES =
            List.of(
                    "all", "cos", "divide", "exp", "exp2", "exp10", "log", "log2", "log10", "powr",
                    "recip", "rsqrt", "sin", "sincos", "sqrt", "tan");

    private final Iterator<String> words;
    private final List<MacroOption> macros = new ArrayList<>();
    private final List<String> includeDirectories = new ArrayList<>();
    private final Set<Flag> flags = EnumSet.noneOf(Flag.class);
    private final List<String> nativeFunctions = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();
    private LanguageVersion version = LanguageVersion.DEFAULT;

    OptionParser(List<String> words) {
        this.words = words.iterator();
    }

    /** A backslash escapes only a quote or a space, so Windows paths need no doubling. */
    static List<String> split(String options) {
        var words = new ArrayList<String>();
        var word = new StringBuilder();
        char quote = 0;
        for (int i = 0; i < options.length(); i++) {
            char c = options.charAt(i);
            char next = i + 1 < options.length() ? options.charAt(i + 1) : 0;
            if (c == '\\' && (next == '"' || (next == ' ' && quote == 0))) {
                word.append(options.charAt(++i));
            } else if (quote != 0 && c == quote) {
                quote = 0;
            } else if (quote == 0 && (c == '"' || (c == '\'' && opens(word)))) {
                quote = c;
            } else if (quote != 0 || !Character.isWhitespace(c)) {
                word.append(c);
            } else if (!word.isEmpty()) {
                words.add(word.toString());
                word.setLength(0);
            }
        }
        if (quote != 0)
            throw new BuildException("the build options have a quote that is never closed");
        if (!word.isEmpty()) words.add(word.toString());
        return List.copyOf(words);
    }

    /** An apostrophe further into a word belongs to a character constant or a path. */
    private static boolean opens(CharSequence word) {
        return word.isEmpty() || (word.length() == 2 && word.charAt(0) == '-');
    }

    BuildOptions parse() {
        while (words.hasNext()) option(words.next());
        if (flags.contains(Flag.FAST_RELAXED_MATH)) {
            flags.addAll(List.of(Flag.UNSAFE_MATH, Flag.FINITE_MATH_ONLY));
        }
        if (flags.contains(Flag.UNSAFE_MATH)) {
            flags.addAll(List.of(Flag.MAD_ENABLE, Flag.NO_SIGNED_ZEROS));
        }
        return new BuildOptions(
                version, macros, includeDirectories, flags, nativeFunctions, warnings);
    }

    /** Whether a word is a build option, or is meant for one: it may be misspelt or malformed. */
    static boolean recognises(String word) {
        for (String start : WITH_VALUE) {
            if (word.startsWith(start)) return true;
        }
        if (word.startsWith("-cl-") || word.startsWith("-W") || word.startsWith("-O")) return true;
        for (Flag flag : Flag.values()) {
            // Only a linker can use what this one makes.
            if (flag.spelling().equals(word)) return flag != Flag.COMPILE_ONLY;
        }
        return false;
    }

    private void option(String word) {
        if (word.startsWith("-D")) {
            define(value(word, "a macro name"));
        } else if (word.startsWith("-U")) {
            macros.add(new MacroOption(false, value(word, "a macro name"), ""));
        } else if (word.startsWith("-I")) {
            includeDirectories.add(value(word, "a directory"));
        } else if (word.startsWith(STD)) {
            version = version(word.substring(STD.length()));
        } else if (word.startsWith(USE_NATIVE + "=")) {
            useNative(word.substring(USE_NATIVE.length() + 1));
        } else if (word.equals(USE_NATIVE)) {
            useNative(words.hasNext() ? words.next() : "");
        } else if (word.equals("-Wno-error")) {
            flags.remove(Flag.WARNINGS_AS_ERRORS);
        } else if (word.startsWith("-W") && !word.equals(Flag.WARNINGS_AS_ERRORS.spelling())) {
            warnings.add(word);
        } else if (!tunesAnotherCompiler(word)) {
            flags.add(flag(word));
        }
    }

    /** Hosts pass these to whatever driver they find, and none changes what a program means. */
    private static boolean tunesAnotherCompiler(String word) {
        return List.of("-O0", "-O1", "-O2", "-O3", "-Os").contains(word)
                || word.startsWith("-cl-nv-")
                || word.startsWith("-cl-intel-");
    }

    /** The value of a one-letter option: the rest of its word, or else the next word. */
    private String value(String word, String what) {
        if (word.length() > 2) return word.substring(2);
        if (!words.hasNext()) throw new BuildException("build option '" + word + "' needs " + what);
        return words.next();
    }

    private void define(String definition) {
        int equals = definition.indexOf('=');
        String name = equals < 0 ? definition : definition.substring(0, equals);
        if (name.isEmpty() || !Character.isJavaIdentifierStart(name.charAt(0))) {
            throw new BuildException(
                    "build option '-D' needs a macro name, not '" + definition + "'");
        }
        String body = equals < 0 ? "1" : definition.substring(equals + 1);
        macros.add(new MacroOption(true, name, body));
    }

    private static LanguageVersion version(String name) {
        return switch (name.toUpperCase(Locale.ROOT)) {
            case "CL", "CL1.0" -> LanguageVersion.CL1_0;
            case "CL1.1" -> LanguageVersion.CL1_1;
            case "CL1.2" -> LanguageVersion.CL1_2;
            case "CL2.0" -> LanguageVersion.CL2_0;
            case "CL3.0" -> LanguageVersion.CL3_0;
            case "CLC++", "CLC++1.0", "CLC++2021" ->
                    throw new BuildException(
                            Diagnostic.error(null, "C++ for OpenCL is not supported")
                                    .help("clang can turn it into LLVM IR, which Quern reads"));
            default ->
                    throw new BuildException(
                            Diagnostic.error(null, "unsupported language version '" + name + "'")
                                    .help("-cl-std takes CL1.0, CL1.1, CL1.2, CL2.0 or CL3.0"));
        };
    }

    private void useNative(String list) {
        for (String name : list.split(",", -1)) {
            if (!NATIVE_CHOICES.contains(name)) {
                throw new BuildException(
                        Diagnostic.error(null, "'" + name + "' has no native form")
                                .help(USE_NATIVE + " takes " + String.join(", ", NATIVE_CHOICES)));
            }
            nativeFunctions.add(name);
        }
    }

    private static Flag flag(String word) {
        // The specification has used both spellings.
        if (word.equals("-cl-no-signed-zeroes")) return Flag.NO_SIGNED_ZEROS;
        var known = new ArrayList<String>();
        for (Flag flag : Flag.values()) {
            if (flag.spelling().equals(word)) return flag;
            known.add(flag.spelling());
        }
        throw new BuildException(
                Diagnostic.error(null, "unknown build option '" + word + "'").suggest(word, known));
    }
}
