package dev.quern.back.simd.plan;

import dev.quern.back.simd.isa.Processor;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/**
 * How many work-items run as one vector, and what else was considered. One lane wins where each
 * work-item walks memory of its own, which gathers across lanes but is contiguous along the loop.
 *
 * @param candidates from the fewest lanes to the most
 */
public record LanePlan(int lanes, List<Candidate> candidates) {
    /** What one lane must gain. The model flatters it, as it cannot see mispredictions. */
    private static final double SCALAR_MARGIN = 1.1;

    /** What more than two registers to a value must gain, since LLVM compiles each of them. */
    private static final double WIDE_MARGIN = 1.15;

    /** Past this many instructions times registers to a value, compile time matters more. */
    private static final int MOST_CODE = 3000;

    /**
     * The same for a rival, which is compiled only for a kernel that has run for long. More would
     * not fit the cache of decoded instructions.
     */
    private static final int MOST_RIVAL_CODE = 8000;

    /**
     * How far the model may be out. A candidate that is no slower than this might be the fastest.
     */
    static final double DOUBT = 1.35;

    /** A lane count, and the cycles that a work-item would take. */
    public record Candidate(int lanes, double cycles) {
        /** The model counts every block as run, though one work-item may skip many of them. */
        private double hope() {
            return lanes == 1 ? cycles / 1.5 : cycles;
        }
    }

    /** Plans a kernel for no more than {@code most} lanes. */
    public static LanePlan of(LaneAnalysis kernel, Processor processor, int most) {
        var model = new CostModel(kernel, processor);
        List<Inst> all = kernel.fn().instructions();
        int natural = Math.min(most, processor.lanes());
        var candidates = new ArrayList<>(List.of(new Candidate(natural, model.cycles(natural))));
        Candidate best = candidates.getFirst();
        for (int width = 2;
                natural * width <= most && all.size() * width <= MOST_RIVAL_CODE;
                width *= 2) {
            var wider = new Candidate(natural * width, model.cycles(natural * width));
            candidates.add(wider);
            if (all.size() * width <= MOST_CODE
                    && wider.cycles * (width > 2 ? WIDE_MARGIN : 1) < best.cycles) best = wider;
        }
        if (natural > 1
                && all.stream()
                        .noneMatch(inst -> inst.op() == Op.BARRIER || inst.op() == Op.CALL)) {
            candidates.addFirst(new Candidate(1, model.cycles(1)));
            if (SCALAR_MARGIN * candidates.getFirst().cycles < best.cycles)
                best = candidates.getFirst();
        }
        return new LanePlan(best.lanes, List.copyOf(candidates));
    }

    /** The lane counts that were considered. */
    public List<Integer> counts() {
        return candidates.stream().map(Candidate::lanes).toList();
    }

    /** The other lane counts that the model cannot rule out, most promising first. */
    public List<Integer> rivals() {
        double chosen =
                candidates.stream()
                        .filter(each -> each.lanes == lanes)
                        .findFirst()
                        .orElseThrow()
                        .cycles;
        return candidates.stream()
                .filter(each -> each.lanes != lanes && each.hope() < DOUBT * chosen)
                .sorted(Comparator.comparingDouble(Candidate::hope))
                .map(Candidate::lanes)
                .toList();
    }

    @Override
    public String toString() {
        var text = new StringJoiner(", ", "estimated cycles for a work-item, by lanes: ", "");
        for (Candidate each : candidates)
            text.add(String.format(Locale.ROOT, "%.1f at %d", each.cycles, each.lanes));
        return text.toString();
    }
}
