package dev.quern.cli.syntax;

import dev.quern.source.Spelling;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/**
 * What one command accepts, and what it was given. Options and operands may come in any order. A
 * value is the next word or is attached, as in {@code --jobs=2} and {@code -j2}, and all words
 * after {@code --} are operands.
 */
public final class Syntax {
    private static final int LINE_WIDTH = 80;

    final List<Option> options = new ArrayList<>();
    List<String> operandSuggestions = List.of();
    private final Option help = new Option("-h, --help", "", "Show this help.");
    private final List<String> operands = new ArrayList<>();
    private final String operandLabel;
    private final String description;
    private String footer = "";
    List<String> claimedNames = List.of();

    /**
     * A command with no options yet.
     *
     * @param operandLabel such as {@code FILE...}, or empty if the command takes no operand
     * @param description the help's opening lines
     */
    public Syntax(String operandLabel, String description) {
        this.operandLabel = operandLabel;
        this.description = description;
    }

    /**
     * Declares an option without a value. Its names are joined by commas: {@code "-q, --quiet"}.
     */
    public Option flag(String names, String help) {
        return value(names, "", help);
    }

    /** Declares an option with a value, which the help calls {@code label}. */
    public Option value(String names, String label, String help) {
        var option = new Option(names, label, help);
        options.add(option);
        return option;
    }

    /** Names the operands that shell completion offers, in place of files. */
    public void suggesting(List<String> words) {
        operandSuggestions = words;
    }

    /** Names options that the command takes for itself, for completion and for misspellings. */
    public void claiming(List<String> names) {
        claimedNames = names;
    }

    /** Adds a paragraph to the end of the help. */
    public void footer(String paragraph) {
        footer += "\n" + paragraph;
    }

    public void parse(List<String> words) {
        for (Iterator<String> rest = words.iterator(); rest.hasNext(); ) {
            String word = rest.next();
            if (word.equals("--")) {
                rest.forEachRemaining(operands::add);
            } else if (word.length() > 1 && word.startsWith("-")) {
                parseOption(word, rest);
            } else {
                operands.add(word);
            }
        }
        if (operandLabel.isEmpty() && !operands.isEmpty()) {
            throw new UsageException("unexpected '" + operands.getFirst() + "'");
        }
    }

    private void parseOption(String word, Iterator<String> rest) {
        int equals = word.indexOf('=');
        String name = equals < 0 ? word : word.substring(0, equals);
        for (Option option : all()) {
            if (!option.names.contains(name)) continue;
            if (option.takesValue() ? equals < 0 && !rest.hasNext() : equals >= 0) {
                String need = option.takesValue() ? " needs " + option.label : " takes no value";
                throw new UsageException(name + need);
            }
            boolean follows = option.takesValue() && equals < 0;
            option.values.add(follows ? rest.next() : word.substring(equals + 1));
            return;
        }
        for (Option option : options) {
            // '-output' is a misspelling, and no wish to write a file named 'utput'.
            boolean attached =
                    option.names.contains(word.substring(0, 2))
                            && !option.names.contains("-" + name);
            if (attached && option.takesValue()) {
                option.values.add(word.substring(2));
                return;
            }
        }
        String closest = Spelling.closest(name, names());
        throw new UsageException(
                "unknown option '"
                        + name
                        + (closest == null ? "'" : "'; did you mean '" + closest + "'?"));
    }

    /** Whether a word is an option whose value is the next word. */
    public boolean expectsValue(String word) {
        return options.stream()
                .anyMatch(option -> option.takesValue() && option.names.contains(word));
    }

    private List<Option> all() {
        var all = new ArrayList<>(options);
        all.add(help);
        return all;
    }

    List<String> names() {
        var names = new ArrayList<String>();
        for (Option option : all()) names.addAll(option.names);
        names.addAll(claimedNames);
        return names;
    }

    /** The words that belong to no option. */
    public List<String> operands() {
        return List.copyOf(operands);
    }

    /** The operands as files, of which there must be one at least. */
    public List<Path> files() {
        if (operands.isEmpty())
            throw new UsageException("missing " + operandLabel.replace("...", ""));
        return operands.stream().map(Path::of).toList();
    }

    public boolean asksForHelp() {
        return help.isSet();
    }

    public String help(String command) {
        var text = new StringBuilder(("Usage: " + command + " [OPTIONS] " + operandLabel).strip());
        text.append('\n').append(description.strip()).append("\n\n");
        for (Option option : all()) {
            String names = (String.join(", ", option.names) + " " + option.label).strip();
            text.append(String.format("  %-22s  %s\n", names, option.help));
        }
        var wrapped = new StringBuilder();
        (text + footer).lines().forEach(line -> wrap(line, wrapped));
        return wrapped.toString();
    }

    /** Breaks a long line at spaces. A row of a table goes on under its last column. */
    private static void wrap(String line, StringBuilder out) {
        int gap = line.lastIndexOf("  ", LINE_WIDTH / 2);
        String indent = " ".repeat(gap < 0 ? 0 : gap + 2);
        String rest = line;
        while (rest.length() > LINE_WIDTH) {
            int end = rest.lastIndexOf(' ', LINE_WIDTH);
            if (end <= indent.length()) break;
            out.append(rest, 0, end).append('\n');
            rest = indent + rest.substring(end + 1);
        }
        out.append(rest).append('\n');
    }
}
