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

import org.jspecify.annotations.Nullable;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Finds the dimension along which neighbouring work-items touch neighbouring memory. Kernels that
 * index {@code a[x * n + y]} are common, and would gather everything along the first. Also finds
 * the one along which neighbours load the same memory, so that several rows may run together.
 */
final class LaneDimension {
    /** Stands for a distance that is unknown, or too long for a wide access. */
    private static final long FAR = 128;

    private static final double ASSUMED_ITERATIONS = 16;

    /** How a work-item's accesses depend on one of its ids. */
    private record Use(double scattered, Set<Inst> loadsInLoops) {}

    private final Function kernel;

    /** By dimension. Found on first use. */
    private volatile @Nullable List<Use> uses;

    LaneDimension(Function kernel) {
        this.kernel = kernel;
    }

    /** The best dimension for a range. */
    int of(NdRange range, boolean seesGroups, int lanes) {
        if (range.dimensions() == 1) return 0;

        int best = 0;
        double least = Double.MAX_VALUE;
        for (int d = 0; d < range.dimensions(); d++) {
            // Short rows of a group that the kernel sees are run together, unless they are single.
            long row = seesGroups ? (range.local(d) > 1 ? lanes : 1) : range.global(d);
            double cost = (1 + use(d).scattered()) / Math.min(row, lanes) * (d == 0 ? 1 : 1.5);
            if (cost < least) best = d;
            least = Math.min(least, cost);
        }
        return best;
    }

    /**
     * The dimension whose neighbours share most of the vectors that loops load, as it is numbered
     * once that of the lanes is first; 0 if none shares any.
     */
    int forRows(NdRange range, int along) {
        int best = 0;
        long most = 0;
        for (int d = 1; d < Math.min(range.dimensions(), along == 0 ? 3 : 2); d++) {
            int original = Variant.turned(d, along, 1);
            var shared = new HashSet<>(use(along).loadsInLoops());
            shared.removeAll(use(original).loadsInLoops());
            if (range.global(original) == 1 || shared.size() <= most) continue;
            best = d;
            most = shared.size();
        }
        return best;
    }

    private Use use(int dimension) {
        List<Use> known = uses;
        if (known == null) {
            var loops = new Loops(kernel, new Dominators(kernel));
            uses = known = List.of(find(0, loops), find(1, loops), find(2, loops));
        }
        return known.get(dimension);
    }

    private Use find(int dimension, Loops loops) {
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
        var loads = new HashSet<Inst>();
        for (Inst inst : distances.keySet()) {
            if (inst.op() == Op.LOAD && loops.of(inst.parent()) != null) loads.add(inst);
        }
        double cost = 0;
        for (Inst inst : kernel.instructions()) {
            if (!Pointee.isAccess(inst)
                    || !(inst.operand(0) instanceof Inst pointer)
                    || distances.getOrDefault(pointer, 0L) < FAR) continue;
            double weight = 1;
            for (Loop loop = loops.of(inst.parent()); loop != null; loop = loop.parent())
                weight *= ASSUMED_ITERATIONS;
            cost += weight;
        }
        return new Use(cost, loads);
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
