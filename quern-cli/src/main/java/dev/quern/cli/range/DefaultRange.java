package dev.quern.cli.range;

import dev.quern.analysis.Footprint;
import dev.quern.cli.range.Use.Fit;
import dev.quern.cli.range.Use.Style;
import dev.quern.cli.syntax.UsageException;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The one range that writes all of a kernel's outputs. Where an output gathers what many work-items
 * find, as a histogram does, the range must also read all of the inputs.
 */
public final class DefaultRange {
    /**
     * A range, and where it comes from.
     *
     * @param local the size of a group, or empty to leave it to the device
     * @param reason words that may follow the range in a sentence
     */
    public record Choice(List<Long> global, List<Long> local, String reason) {
        public String describe() {
            return "the range was " + Candidates.join(global, ",") + ", " + reason;
        }
    }

    private final Footprint footprint;
    private final Givens givens;
    private final int dimensions;
    private final boolean isOneGroup;
    private final List<Use> uses = new ArrayList<>();
    private final Candidates candidates;

    private DefaultRange(Footprint footprint, Givens givens) {
        this.footprint = footprint;
        this.givens = givens;
        int wide = givens.local().size();
        while (wide > 1 && givens.groupSize(wide - 1) == 1) wide--;
        dimensions = Math.max(footprint.dimensions(), wide);
        isOneGroup = !footprint.tellsGroupsApart();
        for (Footprint.Access access : footprint.accesses()) {
            Operand operand = givens.operands().get(access.argument());
            if (operand == null || isPipe(operand)) continue;
            uses.add(new Use(operand, access, dimensions, givens, isOneGroup));
        }
        candidates = new Candidates(dimensions, givens.operands().values());
    }

    /**
     * Chooses the range.
     *
     * @throws UsageException if there is no such range, or several; it lists the candidates
     */
    public static Choice choose(Footprint footprint, Givens givens) {
        return new DefaultRange(footprint, givens).choose();
    }

    private Choice choose() {
        if (isOneGroup && !footprint.accumulates()) {
            if (!givens.local().isEmpty())
                return new Choice(group(), givens.local(), "as the kernel asks for no global id");
            if (!footprint.asksAboutRange() && !footprint.cooperates())
                return new Choice(List.of(1L), List.of(), "as the kernel asks for no id");
        }
        for (Use use : uses) candidates.add(use);
        List<Operand> sources = pipes(Operand.Kind.SOURCE_PIPE);
        for (Operand pipe : sources) candidates.add(pipe.extent(), "fits '" + pipe.name() + "'");
        List<Long> range = best(fitting(sources));
        List<Long> local = givens.local();
        if (isOneGroup && sources.isEmpty()) local = requireOneGroup(range);
        else requireWholeGroups(range);
        return new Choice(range, local, "which " + candidates.reason(range));
    }

    /** The candidates that take each deciding argument to its end. */
    private List<List<Long>> fitting(List<Operand> sources) {
        List<Use> deciding = deciding(!sources.isEmpty());
        if (deciding.isEmpty() && sources.isEmpty())
            throw candidates.refusal("no argument's size tells the range");
        var fitting = new ArrayList<List<Long>>();
        for (List<Long> range : candidates.ranges()) {
            boolean fits = fitsEach(deciding, range);
            for (Operand pipe : sources) fits &= pipe.extent().equals(range);
            for (Use use : uses) {
                if (use.writes() && use.style() == Style.COMPUTED)
                    fits &= use.fit(range) != Fit.SHORT;
            }
            if (fits) fitting.add(range);
        }
        if (fitting.isEmpty()) throw candidates.refusal(whyNoneFits());
        return fitting;
    }

    /** The uses that a range must fit: the direct ones, or failing those the next plainest. */
    private List<Use> deciding(boolean readsPipes) {
        boolean inputsCount = !outputsSuffice();
        List<Use> direct =
                those(use -> use.style() == Style.DIRECT && (use.writes() || inputsCount));
        // Uses that count groups leave open how many work-items the last group has.
        if (readsPipes || !direct.stream().allMatch(Use::countsGroups)) return direct;
        List<Use> sweeping = those(use -> use.style() == Style.SWEEPING);
        if (!sweeping.isEmpty()) return direct.isEmpty() ? sweeping : direct;
        var deciding = new ArrayList<>(direct);
        deciding.addAll(those(use -> use.style() == Style.COMPUTED && !use.proposals().isEmpty()));
        return deciding;
    }

    /** Whether every work-item that matters has a place of its own in each output. */
    private boolean outputsSuffice() {
        Set<Operand> outputs = operandsOf(those(Use::writes));
        if (outputs.isEmpty() || !pipes(Operand.Kind.SINK_PIPE).isEmpty()) return false;
        for (Use use : those(Use::writes)) {
            if (!use.separatesItems() && !use.isPlainStore()) return false;
            // In a group that works together, a few may write what all have found.
            if (use.separatesItems() && (use.isCertain() || !footprint.cooperates()))
                outputs.remove(use.operand());
        }
        return outputs.isEmpty();
    }

    /** Whether each argument has a use that a range takes just to its end. */
    private static boolean fitsEach(List<Use> uses, List<Long> range) {
        Set<Operand> open = operandsOf(uses);
        for (Use use : uses) {
            if (use.style() == Style.SWEEPING || use.fit(range) == Fit.EXACT)
                open.remove(use.operand());
        }
        return open.isEmpty();
    }

    /** Breaks a tie, which an argument with several accesses can leave. */
    private List<Long> best(List<List<Long>> fitting) {
        List<Use> outputs = those(use -> use.writes() && use.style() == Style.DIRECT);
        List<Use> inputs = those(use -> !use.writes() && use.style() == Style.DIRECT);
        prefer(fitting, range -> uses.stream().noneMatch(use -> use.overruns(range)));
        prefer(fitting, range -> outputs.stream().anyMatch(use -> use.proposals().contains(range)));
        prefer(fitting, range -> fitsEach(inputs, range));
        if (fitting.size() > 1 && outputs.stream().anyMatch(Use::separatesItems))
            throw candidates.refusal("several ranges fit the arguments");
        // Too many work-items end in a bad access, where too few would go unnoticed.
        return Collections.max(
                fitting, (a, b) -> Long.compare(Operand.product(a), Operand.product(b)));
    }

    private static void prefer(List<List<Long>> ranges, Predicate<List<Long>> better) {
        if (ranges.size() > 1 && ranges.stream().anyMatch(better)) ranges.removeIf(better.negate());
    }

    /** A second group could only repeat the work of the first. */
    private List<Long> requireOneGroup(List<Long> range) {
        if (givens.local().isEmpty()) return range;
        if (range.equals(group())) return givens.local();
        candidates.add(group(), "is one group");
        throw candidates.refusal("the kernel asks for no global id");
    }

    /** A kernel that guards its accesses may count on every group being whole. */
    private void requireWholeGroups(List<Long> range) {
        if (!footprint.cooperates()) return;
        var whole = new ArrayList<Long>();
        for (int d = 0; d < dimensions; d++)
            whole.add(Math.ceilDiv(range.get(d), givens.groupSize(d)) * givens.groupSize(d));
        if (whole.equals(range) || uses.stream().anyMatch(use -> use.overruns(whole))) return;
        candidates.add(whole, "makes whole groups");
        throw candidates.refusal("the arguments do not fill the last work-group");
    }

    private String whyNoneFits() {
        if (givens.local().isEmpty() && those(Use::writes).stream().anyMatch(Use::countsGroups))
            return "the kernel writes a result for each work-group, and --local is not given";
        if (dimensions > 1 && candidates.ranges().isEmpty())
            return "the kernel works in "
                    + dimensions
                    + " dimensions, but no argument's shape fits";
        return "no one range fits the arguments";
    }

    private List<Long> group() {
        var sizes = new ArrayList<Long>();
        for (int d = 0; d < Math.max(dimensions, givens.local().size()); d++)
            sizes.add(givens.groupSize(d));
        return sizes;
    }

    private List<Use> those(Predicate<Use> test) {
        return uses.stream().filter(test).toList();
    }

    private static Set<Operand> operandsOf(List<Use> uses) {
        var operands = new LinkedHashSet<Operand>();
        for (Use use : uses) operands.add(use.operand());
        return operands;
    }

    private List<Operand> pipes(Operand.Kind end) {
        return givens.operands().values().stream().filter(each -> each.kind() == end).toList();
    }

    private static boolean isPipe(Operand operand) {
        return operand.kind() != Operand.Kind.BUFFER && operand.kind() != Operand.Kind.IMAGE;
    }
}
