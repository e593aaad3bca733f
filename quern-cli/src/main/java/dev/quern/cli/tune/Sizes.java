package dev.quern.cli.tune;

import dev.quern.cli.data.DataException;
import dev.quern.cli.syntax.UsageException;
import dev.quern.options.BuildOptions.MacroOption;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The sizes of a launch, worked out from their formulas for one combination. */
public final class Sizes {
    private static final String LOCAL = "local:";

    private final Combination combination;

    /** What each name stands for, as a formula. */
    private final Map<String, String> names = new LinkedHashMap<>();

    private final Set<String> open = new HashSet<>();
    private final Map<String, String> arguments = new LinkedHashMap<>();
    private final List<String> changedArguments = new ArrayList<>();
    private final List<Long> local;
    private final List<Long> global;

    /**
     * Evaluates {@code --local}, {@code --global} and each {@code local:N} among the arguments.
     *
     * @throws DataException if this combination gives one of them no value
     */
    public Sizes(Combination combination, @Nullable String globalText, Map<String, String> texts) {
        this.combination = combination;
        names.putAll(texts);
        names.putAll(combination.tuned());
        for (MacroOption macro : combination.options().macros()) {
            if (macro.defines()) names.put(macro.name(), macro.body());
        }
        for (int i = 0; i < 3; i++) names.putIfAbsent("local" + i, Space.AUTO);
        local = combination.local().equals(Space.AUTO) ? List.of() : sizes(combination.local());
        for (int i = 0; i < local.size(); i++)
            names.replace("local" + i, Space.AUTO, local.get(i).toString());
        global = globalText == null ? List.of() : sizes(globalText);
        texts.forEach((name, text) -> arguments.put(name, argument(name, text)));
    }

    /** Whether this is numbers joined by x, and no hexadecimal number. */
    static boolean isShape(String text) {
        return text.matches("[1-9]\\d*(x\\d+)+");
    }

    /** How many sizes a list of formulas has. */
    public static int dimensions(String text) {
        return Formula.split(text).size();
    }

    private String argument(String name, String text) {
        if (!text.startsWith(LOCAL) || text.matches(LOCAL + "\\d\\w*")) return text;
        String value = LOCAL + size(text.substring(LOCAL.length()));
        changedArguments.add(name + "=" + value);
        return value;
    }

    private List<Long> sizes(String list) {
        return Formula.split(list).stream().map(this::size).toList();
    }

    private long size(String formula) {
        long size = Formula.evaluate(formula, this::valueOf);
        if (size < 1) throw new DataException("the size '" + formula + "' is " + size);
        return size;
    }

    private long valueOf(String name) {
        String text = names.get(name);
        if (text == null)
            throw UsageException.unknown("macro or argument", name, List.copyOf(names.keySet()));
        if (!open.add(name)) throw new DataException(name + " is defined by itself");
        try {
            return Formula.evaluate(text, this::valueOf);
        } catch (UsageException _) {
            throw new DataException(
                    "a size needs " + name + ", which is '" + text + "' and no whole number");
        } finally {
            open.remove(name);
        }
    }

    /** Empty for the default range. */
    public List<Long> global() {
        return global;
    }

    /** Empty to leave it to the kernel or the device. */
    public List<Long> local() {
        return local;
    }

    /** Every argument's text, with numbers for formulas. */
    public Map<String, String> arguments() {
        return arguments;
    }

    /** The words that give {@code quern run} this combination, as a shell needs them. */
    String options() {
        var words = new ArrayList<String>();
        combination
                .tuned()
                .forEach((name, value) -> {
                    if (!value.equals(Space.UNSET)) words.add("-D" + name + "=" + value);
                });
        words.addAll(changedArguments);
        if (!global.isEmpty()) words.addAll(List.of("--global", joined(global)));
        if (!local.isEmpty()) words.addAll(List.of("--local", joined(local)));
        return words.stream().map(Sizes::quoted).collect(Collectors.joining(" "));
    }

    private static String joined(List<Long> sizes) {
        return sizes.stream().map(String::valueOf).collect(Collectors.joining(","));
    }

    private static String quoted(String word) {
        return word.matches("[\\w=,.:+/-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
