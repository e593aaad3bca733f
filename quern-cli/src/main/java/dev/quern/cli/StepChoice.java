package dev.quern.cli;

import dev.quern.cli.syntax.UsageException;
import dev.quern.transform.Form;
import dev.quern.transform.Step;
import dev.quern.transform.Steps;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Picks steps from a pipeline by name, and adds those that they need. Steps hand state to each
 * other beside the IR, so each runs at most once, and in the pipeline's order.
 */
final class StepChoice {
    private final List<Step> all;

    /** A name for each step. The second of one name is NAME.2, and so on. */
    private final List<String> labels = new ArrayList<>();

    private final TreeSet<Integer> chosen = new TreeSet<>();

    StepChoice(Steps steps) {
        all = steps.list();
        var names = new ArrayList<String>();
        for (Step step : all) {
            names.add(step.name);
            int count = Collections.frequency(names, step.name);
            labels.add(count == 1 ? step.name : step.name + "." + count);
        }
    }

    List<String> labels() {
        return labels;
    }

    /** A line for each step: its name, then what it needs, ensures and undoes. */
    List<String> table() {
        var lines = new ArrayList<String>();
        for (int i = 0; i < all.size(); i++) {
            Step step = all.get(i);
            String line =
                    "%-24s".formatted(labels.get(i))
                            + forms("needs", step.needed)
                            + forms("ensures", step.ensured)
                            + forms("undoes", undone(i));
            lines.add(line.strip());
        }
        return lines;
    }

    /** Of what a step may undo, the forms that hold before it. */
    private List<Form> undone(int index) {
        Set<Form> forms = EnumSet.of(Form.UNOPTIMISED);
        for (Step step : all.subList(0, index)) step.update(forms);
        return all.get(index).undone.stream().filter(forms::contains).toList();
    }

    private static String forms(String verb, List<Form> forms) {
        if (forms.isEmpty()) return "";
        return forms.stream()
                .map(Form::toString)
                .collect(Collectors.joining(",", "  " + verb + " ", ""));
    }

    /**
     * Picks the next step of this name, and says whether there is one after those picked so far.
     */
    boolean pick(String name) {
        for (int i = chosen.isEmpty() ? 0 : chosen.last() + 1; i < all.size(); i++) {
            if (!labels.get(i).equals(name) && !all.get(i).name.equals(name)) continue;
            pick(i);
            return true;
        }
        return false;
    }

    /** Whether the last step picked is one that the pipeline would skip with these options. */
    boolean isForced() {
        return !chosen.isEmpty() && !all.get(chosen.last()).isEnabled();
    }

    /** Picks all that the pipeline itself would run, up to and including a step. */
    void pickThrough(String label) {
        if (!labels.contains(label)) throw UsageException.unknown("pass", label, labels);
        for (int i = labels.indexOf(label); i >= 0; i--) {
            if (all.get(i).isEnabled()) chosen.add(i);
        }
    }

    private void pick(int index) {
        for (int i = 0; i < index; i++) {
            if (all.get(i).replacesModule() && all.get(i).isEnabled()) supply(i);
        }
        supply(index);
    }

    /** Picks a step and, if it lacks something, every step before it. */
    private void supply(int index) {
        chosen.add(index);
        List<Form> needs = all.get(index).needed;
        Set<Form> forms = EnumSet.of(Form.UNOPTIMISED);
        for (int i : chosen.headSet(index)) all.get(i).update(forms);
        if (forms.containsAll(needs)) return;
        for (int i = 0; i < index; i++) {
            Step step = all.get(i);
            if (step.isEnabled() || !Collections.disjoint(step.ensured, needs)) chosen.add(i);
        }
    }

    Steps steps() {
        var steps = new Steps();
        for (int i : chosen) steps.list().add(all.get(i).when(true));
        return steps;
    }
}
