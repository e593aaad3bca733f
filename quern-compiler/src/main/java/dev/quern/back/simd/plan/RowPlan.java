package dev.quern.back.simd.plan;

import dev.quern.analysis.Loop;
import dev.quern.back.simd.isa.Family;
import dev.quern.back.simd.isa.Processor;
import dev.quern.ir.Block;
import dev.quern.ir.Flags;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * How many rows a chunk has, and how many lanes each. Several rows pay where they load the same
 * vectors, and what they carry round a loop still fits the registers; and where they turn an access
 * that is {@linkplain RowDependence#isTransposed transposed} into whole vectors.
 *
 * @param rivals the other lane counts that the model cannot rule out, most promising first
 */
public record RowPlan(int rows, int lanes, List<Integer> rivals) {
    /** What several rows must gain, since they take longer to compile. */
    private static final double MARGIN = 1.15;

    /** What twice the work-items to a chunk must gain. */
    private static final double STEP_MARGIN = 1.04;

    /** The most instructions, each counted once for every register that it is repeated for. */
    private static final int MOST_CODE = 2000;

    /** Cores load two vectors in a cycle, and a broadcast counts as one. */
    private static final double LOAD = 0.5;

    /** Working out an offset afresh, and checking it. */
    private static final double CHECKED_ADDRESS = 6 * Family.SCALAR_OPERATION;

    /** Bringing a line of its own into the first cache, for one lane of a transposed access. */
    private static final double LINE_FETCH = 2;

    private record Candidate(int rows, int lanes, double cycles) {}

    /** Plans a kernel for any of these lane counts. Null if it is best left at one row. */
    public static @Nullable RowPlan of(
            LaneAnalysis kernel, Processor processor, Variant variant, List<Integer> laneCounts) {
        RowDependence dependence = RowDependence.of(kernel, variant);
        if (dependence == null) return null;
        var transposed = new HashSet<Inst>();
        for (Inst inst : kernel.fn().instructions()) {
            if (dependence.isTransposed(inst) && !dependence.isApart(inst.parent()))
                transposed.add(inst);
        }
        var model =
                new Model(
                        kernel,
                        dependence,
                        processor,
                        new CostModel(kernel, processor),
                        PanelLoads.of(kernel, dependence, variant),
                        transposed);
        if (transposed.isEmpty() && !model.sharesLoads()) return null;
        double single = Double.MAX_VALUE;
        var candidates = new ArrayList<Candidate>();
        for (int lanes : laneCounts) {
            if (lanes == 1) {
                // Scalar code may be vectorized along its loops, which only the other model knows.
                candidates.add(new Candidate(1, 1, model.costs.cycles(1)));
                single = Math.min(single, candidates.getLast().cycles);
                continue;
            }
            single = Math.min(single, model.cycles(1, lanes));
            Candidate best = null;
            for (int rows = 2; rows <= variant.mostRows() && model.fits(rows, lanes); rows *= 2) {
                var next = new Candidate(rows, lanes, model.cycles(rows, lanes));
                if (best == null || next.cycles * STEP_MARGIN < best.cycles) best = next;
            }
            if (best != null) candidates.add(best);
        }
        candidates.sort(Comparator.comparingDouble(Candidate::cycles));
        if (candidates.isEmpty() || candidates.getFirst().cycles * MARGIN > single) return null;
        Candidate best = candidates.removeFirst();
        candidates.removeIf(each -> each.cycles >= LanePlan.DOUBT * best.cycles);
        return new RowPlan(
                best.rows, best.lanes, candidates.stream().map(Candidate::lanes).toList());
    }

    /**
     * Unlike {@link CostModel}, it counts what a loop streams, which is what rows save, and takes
     * addresses and checks to be hoisted from any loop that has no barrier.
     */
    private record Model(
            LaneAnalysis kernel,
            RowDependence dependence,
            Processor processor,
            CostModel costs,
            Set<Inst> packed,
            Set<Inst> transposed) {
        boolean sharesLoads() {
            for (Inst inst : kernel.fn().instructions()) {
                if (inst.op() == Op.LOAD && isVector(inst) && !dependence.differs(inst))
                    return true;
            }
            return false;
        }

        boolean fits(int rows, int lanes) {
            double width = Math.max(1.0, (double) lanes / processor.lanes());
            double code = 0;
            for (Inst inst : kernel.fn().instructions())
                code += copies(inst, rows) * (isVector(inst) ? width : 1);
            for (Loop loop : kernel.order().loops().innerFirst()) {
                if (!loop.children().isEmpty() || dependence.isApart(loop.header())) continue;
                double carried = 0;
                for (Inst phi : loop.header().phis()) {
                    if (isVector(phi))
                        carried += copies(phi, rows) * costs.registers(phi.type(), lanes);
                }
                // The rest hold what is loaded.
                if (carried > 0.75 * processor.registers()) return false;
            }
            return code <= MOST_CODE;
        }

        /** The cycles of one work-item. */
        double cycles(int rows, int lanes) {
            return cost(null, rows, lanes) / (rows * lanes);
        }

        private double cost(@Nullable Loop loop, int rows, int lanes) {
            boolean hasBarrier = loop != null && loop.has(Op.BARRIER);
            double issue = 0;
            double streamed = 0;
            double inner = 0;
            for (Block block : loop == null ? kernel.order().blocks() : loop.blocks()) {
                Loop child = kernel.order().loops().of(block);
                if (child == loop) {
                    for (Inst inst : block) {
                        double check =
                                hasBarrier && Pointee.isAccess(inst) && !inst.has(Flags.PROVEN)
                                        ? CHECKED_ADDRESS
                                        : 0;
                        issue += copies(inst, rows) * (check + issueCost(inst, rows, lanes));
                        streamed +=
                                copies(inst, rows)
                                        * costs.streaming(
                                                inst, Math.max(lanes, lanesToALine(inst)));
                    }
                } else if (child != null && child.header() == block && child.parent() == loop) {
                    double iteration =
                            dependence.isApart(block)
                                    ? rows * cost(child, 1, lanes)
                                    : cost(child, rows, lanes);
                    inner += costs.iterations(child) * iteration;
                }
            }
            // Between barriers, the chunks of a group overlap their chains by themselves.
            double waiting = loop == null || hasBarrier ? 0 : costs.longestChain(loop, true, lanes);
            return inner + Math.hypot(Math.max(issue, waiting), streamed);
        }

        private double issueCost(Inst inst, int rows, int lanes) {
            if (rows > 1 && packed.contains(inst))
                return LOAD * costs.registers(inst.type(), lanes);
            if (transposed.contains(inst))
                return (costs.access(inst, lanes) + LINE_FETCH * lanes) / rows
                        + (rows > 1
                                ? processor.family().shuffle
                                        * costs.registers(inst.accessType(), lanes)
                                : 0);
            if (Pointee.isAccess(inst)) return Math.max(LOAD, costs.access(inst, lanes));
            return isVector(inst) || inst.op() == Op.BRANCH ? costs.issueCost(inst, lanes) : 0;
        }

        /** A loop that walks down a column fetches whole cache lines, however few lanes it has. */
        private static int lanesToALine(Inst inst) {
            return Pointee.isAccess(inst) ? MemoryPlan.LINE / inst.accessType().storeSize(64) : 1;
        }

        private int copies(Inst inst, int rows) {
            return dependence.differs(inst) ? rows : 1;
        }

        private boolean isVector(Inst inst) {
            return !inst.type().isVoid() && !kernel.shapes().of(inst).isLinear();
        }
    }
}
