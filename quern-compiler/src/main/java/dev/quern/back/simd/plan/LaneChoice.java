package dev.quern.back.simd.plan;

import dev.quern.analysis.Affine;
import dev.quern.analysis.CountedLoop;
import dev.quern.analysis.Induction;
import dev.quern.analysis.Loop;
import dev.quern.analysis.Loops;
import dev.quern.back.simd.isa.Processor;
import dev.quern.ir.Block;
import dev.quern.ir.Flags;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.HashMap;
import java.util.List;

/**
 * Chooses how many lanes suit a kernel. Two registers to a value hide latency, unless registers run
 * out. One lane wins where each work-item walks memory of its own, since that gathers across lanes
 * but is contiguous along the loop. Costs are rough cycles for one work-item.
 */
public final class LaneChoice {
    private static final double SCALAR_OPERATION = 0.25;
    private static final double VECTOR_OPERATION = 0.4;
    private static final double LANE_ACCESS = 1.3;
    private static final double ATOMIC = 20;
    private static final double MISPREDICTION = 3;

    /** How much longer a chunk stays in a loop that lanes leave unevenly than its average lane. */
    private static final double STRAGGLING = 1.7;

    private static final int ASSUMED_ITERATIONS = 32;
    private static final int MOST_COUNTED_ITERATIONS = 1000;

    /** Past this many instructions, compile time matters more than latency. */
    private static final int LARGE_KERNEL = 1500;

    private static final int TINY_KERNEL = 40;

    private final LaneAnalysis analysis;
    private final Divergence shapes;
    private final Loops loops;
    private final Processor processor;

    public LaneChoice(LaneAnalysis analysis, Processor processor) {
        this.analysis = analysis;
        this.processor = processor;
        shapes = analysis.shapes();
        loops = analysis.order().loops();
    }

    /** The best lane count that is no more than {@code most}. */
    public int atMost(int most) {
        List<Inst> all = analysis.fn().instructions();
        int lanes = Math.min(most, processor.lanes());
        boolean plain =
                all.stream().noneMatch(inst -> inst.op() == Op.BARRIER || inst.op() == Op.CALL);
        if (plain && 1.25 * cost(null, 1) < cost(null, lanes)) return 1;
        boolean crowded =
                all.size() > LARGE_KERNEL
                        || 4 * mostLive() > 3 * processor.registers()
                        || all.stream().anyMatch(this::walksOwnRow);
        return crowded || onlyStreams(all) ? lanes : most;
    }

    /** Such a kernel waits for memory, whose prefetcher does best with one cache line at a time. */
    private boolean onlyStreams(List<Inst> all) {
        if (!loops.innerFirst().isEmpty() || all.size() > TINY_KERNEL) return false;
        return all.stream()
                .filter(Pointee::isAccess)
                .allMatch(access ->
                        access.accessType().storeSize(64) >= 4
                                && !AccessPatterns.isScattered(access, analysis));
    }

    /** Whether each lane streams through its own row. More lanes would only crowd the cache. */
    private boolean walksOwnRow(Inst inst) {
        Loop loop = loops.of(inst.parent());
        return loop != null
                && AccessPatterns.isScattered(inst, analysis)
                && Affine.stride(Pointee.of(inst).offset(), loop).orElse(0) != 0;
    }

    /** The cost of one iteration of a loop, or of the whole kernel for null. */
    private double cost(@Nullable Loop loop, int lanes) {
        double cost = 0;
        for (Block block : loop == null ? analysis.order().blocks() : loop.blocks()) {
            Loop inner = loops.of(block);
            if (inner == loop) {
                double own =
                        shapes.splits(block)
                                        && lanes == 1
                                        && (loop == null || block != loop.header())
                                ? MISPREDICTION
                                : 0;
                for (Inst inst : block) own += operationCost(inst, lanes);
                cost += own;
            } else if (inner != null && inner.header() == block && inner.parent() == loop) {
                long iterations = CountedLoop.maxIterations(inner, analysis.order().dominators());
                cost +=
                        cost(inner, lanes)
                                * (iterations == CountedLoop.UNKNOWN
                                        ? ASSUMED_ITERATIONS
                                        : Math.min(iterations, MOST_COUNTED_ITERATIONS));
            }
        }
        if (loop == null) return cost;
        if (lanes > 1)
            return Math.max(cost, recurrence(loop) / lanes)
                    * (shapes.diverges(loop) ? STRAGGLING : 1);
        return llvmVectorizes(loop) ? cost / processor.lanes() : Math.max(cost, recurrence(loop));
    }

    private double operationCost(Inst inst, int lanes) {
        if (inst.op() == Op.ATOMIC_RMW || inst.op() == Op.CMPXCHG) return ATOMIC;
        if (isFree(inst)) return 0;
        int components = Pointee.isAccess(inst) ? inst.accessType().lanes() : 1;
        if (lanes == 1) return SCALAR_OPERATION * components;
        if (AccessPatterns.isScattered(inst, analysis)) return LANE_ACCESS * Math.sqrt(components);
        boolean scalar = inst.type().isVoid() ? inst.op() != Op.STORE : shapes.of(inst).isLinear();
        return (scalar ? SCALAR_OPERATION : VECTOR_OPERATION * components) / lanes;
    }

    private static boolean isFree(Inst inst) {
        return switch (inst.op()) {
            case PHI, JUMP, PTRADD, EXTRACT, INSERT, BITCAST, ADDRSPACECAST, SEXT, ZEXT, TRUNC ->
                    true;
            default -> false;
        };
    }

    /** The latency of the longest loop-carried dependence. */
    private double recurrence(Loop loop) {
        if (!loop.children().isEmpty()) return 0;
        var ready = new HashMap<Value, Integer>();
        List<Inst> carried = loop.header().phis();
        for (Inst phi : carried) {
            if (Induction.constantStep(phi, loop) == 0) ready.put(phi, 0);
        }
        for (Block block : loop.blocks()) {
            for (Inst inst : block) {
                if (inst.op() == Op.PHI && block == loop.header()) continue;
                for (Value operand : inst.operands()) {
                    Integer time = ready.get(operand);
                    if (time != null) ready.merge(inst, time + latency(inst), Math::max);
                }
            }
        }
        int longest = 0;
        for (Inst phi : carried)
            longest =
                    Math.max(
                            longest,
                            ready.getOrDefault(phi.incoming(loop.latches().getFirst()), 0));
        return longest;
    }

    private static int latency(Inst inst) {
        return switch (inst.op()) {
            case LOAD -> 8;
            case SDIV, UDIV, SREM, UREM, FDIV, SQRT -> 12;
            case MUL -> 3;
            default -> isFree(inst) ? 0 : inst.type().isFloat() ? 4 : 1;
        };
    }

    /** Whether a loop is sure to be vectorized along its iterations if left scalar. */
    private boolean llvmVectorizes(Loop loop) {
        if (!loop.children().isEmpty() || CountedLoop.of(loop) == null) return false;
        for (Block block : loop.blocks()) {
            if (block != loop.header() && block.terminator().op() != Op.JUMP) return false;
            for (Inst inst : block) {
                boolean fits =
                        switch (inst.op()) {
                            case LOAD, STORE -> isContiguous(inst, loop);
                            case PHI ->
                                    Induction.constantStep(inst, loop) != 0
                                            || isReduction(inst, loop);
                            default -> inst.op().isPure() || inst.op().isTerminator();
                        };
                if (!fits) return false;
            }
        }
        return true;
    }

    private static boolean isContiguous(Inst access, Loop loop) {
        Type type = access.accessType();
        return !type.isVector()
                && Affine.stride(Pointee.of(access).offset(), loop).orElse(0) == type.storeSize(64);
    }

    private static boolean isReduction(Inst phi, Loop loop) {
        if (!(phi.incoming(loop.latches().getFirst()) instanceof Inst next)
                || phi.users().stream().anyMatch(user -> loop.defines(user) && user != next))
            return false;
        return switch (next.op()) {
            case ADD, AND, OR, XOR, SMIN, SMAX, UMIN, UMAX -> true;
            case FADD -> next.has(Flags.REASSOCIATE);
            default -> false;
        };
    }

    /** The peak register pressure, counting one vector register for each 32 bits of a value. */
    private int mostLive() {
        var positions = new int[analysis.fn().valueLimit()];
        int count = 0;
        for (Block block : analysis.order().blocks()) {
            for (Inst inst : block) positions[inst.id()] = count++;
        }
        var changes = new int[count + 1];
        for (Inst inst : analysis.fn().instructions()) {
            if (inst.type().bits() <= 1 || shapes.of(inst).isLinear() || inst.op() == Op.INSERT)
                continue;
            int end = positions[inst.id()];
            for (Inst user : inst.users()) {
                Loop entered = analysis.order().outermostLeft(user.parent(), inst.parent());
                Inst last =
                        entered == null || user.op() == Op.PHI
                                ? user
                                : entered.latches().getFirst().terminator();
                end = Math.max(end, positions[last.id()]);
            }
            int registers = inst.type().lanes() * Math.ceilDiv(inst.type().bits(), 32);
            changes[positions[inst.id()]] += registers;
            changes[end] -= registers;
        }
        int live = 0;
        int most = 0;
        for (int change : changes) {
            live += change;
            most = Math.max(most, live);
        }
        return most;
    }
}
