package dev.quern.cli.tune;

import dev.quern.cli.syntax.UsageException;
import dev.quern.options.BuildOptions;
import dev.quern.options.BuildOptions.MacroOption;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The values that each macro and the local size may take. A point has an index into each list. */
public final class Space {
    /** The value that leaves a macro undefined. */
    static final String UNSET = "unset";

    /** The local size that leaves the choice to the kernel or the device. */
    static final String AUTO = "auto";

    private static final Pattern RANGE = Pattern.compile("(\\d{1,9})\\.\\.(\\d{1,9})");
    private static final int LONGEST_RANGE = 1000;

    private final BuildOptions options;
    private final List<MacroOption> macros = new ArrayList<>();

    /** One for each macro, and last the local sizes. */
    private final List<List<String>> lists = new ArrayList<>();

    /**
     * The macros' lists, with no local size.
     *
     * @param options in which a macro's body may be a list
     */
    public Space(BuildOptions options) {
        this(options, List.of(AUTO));
    }

    private Space(BuildOptions options, List<String> locals) {
        this.options = options;
        for (MacroOption macro : options.macros()) {
            macros.removeIf(earlier -> earlier.name().equals(macro.name()));
            macros.add(macro);
        }
        for (MacroOption macro : macros) lists.add(values(macro.body()));
        lists.add(locals);
    }

    /**
     * This space with the local sizes of each {@code --local}. Commas part the dimensions of one
     * size, unless the sizes are written {@code 8x8} or the launch has only one dimension.
     */
    public Space withLocals(List<String> texts, IntSupplier dimensions) {
        var sizes = new LinkedHashSet<String>();
        for (String text : texts) {
            List<String> items = Formula.split(text);
            boolean isList =
                    items.size() == 1
                            || items.stream()
                                    .anyMatch(item -> item.equals(AUTO) || Sizes.isShape(item))
                            || dimensions.getAsInt() <= 1;
            if (!isList) sizes.add(text);
            else
                for (String item : values(text))
                    sizes.add(Sizes.isShape(item) ? item.replace('x', ',') : item);
        }
        return sizes.isEmpty() ? this : new Space(options, List.copyOf(sizes));
    }

    private static List<String> values(String list) {
        var values = new LinkedHashSet<String>();
        for (String item : Formula.split(list)) {
            Matcher range = RANGE.matcher(item);
            if (!range.matches()) {
                values.add(item);
                continue;
            }
            int first = Integer.parseInt(item, 0, range.end(1), 10);
            int last = Integer.parseInt(item, range.start(2), item.length(), 10);
            if (last < first || last - first >= LONGEST_RANGE)
                throw new UsageException(
                        "'"
                                + item
                                + "' must count up, through at most "
                                + LONGEST_RANGE
                                + " values");
            for (int value = first; value <= last; value++) values.add(Integer.toString(value));
        }
        return List.copyOf(values);
    }

    /** The number of combinations. */
    public long size() {
        try {
            return lists.stream().mapToLong(List::size).reduce(1, Math::multiplyExact);
        } catch (ArithmeticException _) {
            throw new UsageException("the lists have too many combinations to count");
        }
    }

    List<Integer> lengths() {
        return lists.stream().map(List::size).toList();
    }

    /** The first value of every list. */
    public Combination first() {
        return at(Collections.nCopies(lists.size(), 0));
    }

    Combination at(List<Integer> point) {
        var defined = new ArrayList<MacroOption>();
        var tuned = new LinkedHashMap<String, String>();
        for (int axis = 0; axis < macros.size(); axis++) {
            MacroOption macro = macros.get(axis);
            String value = lists.get(axis).get(point.get(axis));
            boolean isTuned = lists.get(axis).size() > 1;
            if (isTuned) tuned.put(macro.name(), value);
            if (!isTuned || !value.equals(UNSET))
                defined.add(new MacroOption(macro.defines(), macro.name(), value));
        }
        var chosen = options.withMacros(defined);
        String label =
                IntStream.range(0, lists.size())
                        .filter(axis -> lists.get(axis).size() > 1)
                        .mapToObj(axis -> describe(axis, point.get(axis)))
                        .collect(Collectors.joining(" "));
        return new Combination(point, label, chosen, tuned, lists.getLast().get(point.getLast()));
    }

    private String describe(int axis, int index) {
        String name = axis < macros.size() ? macros.get(axis).name() : "local";
        return name + "=" + lists.get(axis).get(index);
    }

    /** The values that are in none of the trials. */
    List<String> valuesOutside(List<Trial> trials) {
        var values = new ArrayList<String>();
        for (int axis = 0; axis < lists.size(); axis++) {
            var tried = new HashSet<Integer>();
            for (Trial trial : trials) tried.add(trial.combination().point().get(axis));
            for (int index = 0; index < lists.get(axis).size(); index++) {
                if (!tried.contains(index) && lists.get(axis).size() > 1)
                    values.add(describe(axis, index));
            }
        }
        return values;
    }
}
