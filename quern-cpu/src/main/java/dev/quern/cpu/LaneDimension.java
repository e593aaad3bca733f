package dev.quern.cpu;

import dev.quern.analysis.Affine;
import dev.quern.analysis.Dominators;
import dev.quern.analysis.Loop;
import dev.quern.analysis.Loops;
import dev.quern.back.simd.plan.Pointee;
import dev.quern.back.simd.plan.Variant;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.runtime.spi.NdRange;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Finds the dimension along which neighbouring work-items touch neighbouring memory. Kernels that
 * index {@code a[x * n + y]} are common, and would gather everything along the first. Also finds
 * the one along which several rows may gain from running together.
 *
 * @param scattered by the dimension of the lanes: how many gathers and scatters a work-item makes
 * @param shared by three times that plus the dimension of the rows: how much the rows share
 */
record LaneDimension(List<Double> scattered, List<Double> shared) {
    /** Stands for a distance that is unknown, or too long for a wide access. */
    private static final long FAR = 128;

    private static final double ASSUMED_ITERATIONS = 16;

    /** How many loads rows must share for the compiler to consider them. */
    private static final double LEAST_SHARED = 8;

    static LaneDimension in(Function kernel) {
        var loops = new Loops(kernel, new Dominators(kernel));
        var distances = List.of(distances(kernel, 0), distances(kernel, 1), distances(kernel, 2));
        var scattered = new ArrayList<>(Collections.nCopies(3, 0.0));
        var shared = new ArrayList<>(Collections.nCopies(9, 0.0));
        for (Inst access : kernel.instructions()) {
            if (!Pointee.isAccess(access) || !(access.operand(0) instanceof Inst pointer)) continue;
            double runs = 1;
            for (Loop loop = loops.of(access.parent()); loop != null; loop = loop.parent())
                runs *= ASSUMED_ITERATIONS;
            for (int along = 0; along < 3; along++) {
                long lanes = distances.get(along).getOrDefault(pointer, 0L);
                if (lanes == FAR) scattered.set(along, scattered.get(along) + runs);
                for (int across = 0; across < 3 && lanes > 0; across++) {
                    long rows = distances.get(across).getOrDefault(pointer, 0L);
                    int at = 3 * along + across;
                    shared.set(at, shared.get(at) + share(access, lanes, rows, runs));
                }
            }
        }
        return new LaneDimension(List.copyOf(scattered), List.copyOf(shared));
    }

    /** Rows share a vector that they all load, and a gather or scatter in which they adjoin. */
    private static double share(Inst access, long lanesApart, long rowsApart, double runs) {
        if (rowsApart == 0) return access.is(Op.LOAD) ? Math.min(runs, ASSUMED_ITERATIONS) : 0;
        return lanesApart == FAR && rowsApart == access.accessType().storeSize(64)
                ? LEAST_SHARED
                : 0;
    }

    /** The best dimension for a range. */
    int of(NdRange range, boolean seesGroups, int lanes) {
        int best = 0;
        double least = Double.MAX_VALUE;
        for (int d = 0; d < range.dimensions(); d++) {
            // Short rows of a group that the kernel sees are run together, unless they are single.
            long row = seesGroups ? (range.local(d) > 1 ? lanes : 1) : range.global(d);
            double cost = (1 + scattered.get(d)) / Math.min(row, lanes) * (d == 0 ? 1 : 1.5);
            if (cost < least) best = d;
            least = Math.min(least, cost);
        }
        return best;
    }

    /**
     * The dimension whose neighbours share most of the lanes' accesses, as it is numbered once that
     * of the lanes is first; 0 if none shares enough.
     */
    int forRows(NdRange range, int along) {
        int best = 0;
        double most = 0;
        for (int d = 1; d < Math.min(range.dimensions(), along == 0 ? 3 : 2); d++) {
            int original = Variant.turned(d, along, 1);
            double gain = shared.get(3 * along + original);
            if (range.global(original) == 1 || gain < LEAST_SHARED || gain <= most) continue;
            best = d;
            most = gain;
        }
        return best;
    }

    /** How far apart the values are that neighbours along a dimension compute. */
    private static Map<Inst, Long> distances(Function kernel, int dimension) {
        var distances = new HashMap<Inst, Long>();
        var pending = new ArrayDeque<Inst>();
        for (Inst inst : kernel.instructions()) {
            if ((inst.op() != Op.GLOBAL_ID && inst.op() != Op.LOCAL_ID)
                    || !Constant.matches(inst.operand(0), dimension)) continue;
            distances.put(inst, 1L);
            pending.add(inst);
        }
        while (!pending.isEmpty()) {
            Inst source = pending.remove();
            for (Inst user : source.users()) {
                long distance =
                        Math.min(
                                FAR, distance(user, Objects.requireNonNull(distances.get(source))));
                if (distance <= distances.getOrDefault(user, 0L)) continue;
                distances.put(user, distance);
                pending.add(user);
            }
        }
        return distances;
    }

    /** How far apart neighbours' results are, if one of their operands is this far apart. */
    private static long distance(Inst user, long operand) {
        return switch (user.op()) {
            case MUL, SCALE, SHL -> {
                long factor = Affine.factorOf(user);
                yield factor > 0 && factor < 32 ? operand * factor : FAR;
            }
            case LOAD, CALL, ATOMIC_RMW, CMPXCHG, FMUL, FMULADD, FMA -> FAR;
            case ICMP, FCMP -> 0;
            default -> operand;
        };
    }
}
