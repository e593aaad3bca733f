package dev.quern.back.simd.plan;

import dev.quern.abi.AddressSpace;
import dev.quern.analysis.Affine;
import dev.quern.analysis.CountedLoop;
import dev.quern.analysis.Induction;
import dev.quern.analysis.Loop;
import dev.quern.analysis.Loops;
import dev.quern.back.simd.isa.Family;
import dev.quern.back.simd.isa.Processor;
import dev.quern.ir.Block;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Prices a kernel at each lane count, in cycles of one processor family. A stretch of code takes as
 * long as its instructions do to issue, or its longest chain to finish, or its memory to arrive.
 * More lanes share the scalar work and overlap the chains, and need more registers.
 */
public final class CostModel {
    private static final int ASSUMED_ITERATIONS = 32;
    private static final int MOST_COUNTED_ITERATIONS = 1000;

    /** A bounds check, and an address. */
    private static final double CHECK = 3 * Family.SCALAR_OPERATION;

    /** Loading and storing a sum that has no register, at each iteration. */
    private static final double CARRIED_SPILL = 0.8;

    /** Starting a loop, and mispredicting its end. */
    private static final double LOOP_ENTRY = 15;

    /** How much longer a chunk stays in a loop that lanes leave unevenly than its average lane. */
    private static final double STRAGGLING = 1.5;

    private static final double STRAGGLING_PER_DOUBLING = 0.04;

    /**
     * The cycles' worth of instructions that a core looks ahead, to overlap one chunk with the
     * next.
     */
    private static final double LOOKAHEAD = 25;

    /** What a cache beyond the first delivers in a cycle. */
    private static final double STREAMED_BYTES = 16;

    /** As many rows as the first cache and its prefetcher follow at once. */
    private static final int FOLLOWED_ROWS = 16;

    private final LaneAnalysis analysis;
    private final Divergence shapes;
    private final Loops loops;
    private final Processor processor;
    private final Family family;
    private final int pressure;
    private final Map<Integer, AccessPlan> plans = new HashMap<>();

    /** The sides of each branch on an id, with a number that the lanes must divide not to part. */
    private final Map<Block, Long> sidesOfBounds = new HashMap<>();

    public CostModel(LaneAnalysis analysis, Processor processor) {
        this.analysis = analysis;
        this.processor = processor;
        family = processor.family();
        shapes = analysis.shapes();
        loops = analysis.order().loops();
        pressure = mostLive();
        analysis.order().blocks().forEach(this::noteBound);
    }

    private AccessPlan plan(int lanes) {
        return plans.computeIfAbsent(lanes, _ -> new AccessPlan(analysis, lanes, 0));
    }

    /** The cycles of one work-item. */
    public double cycles(int lanes) {
        return cost(null, lanes) / lanes;
    }

    /** The cycles of one chunk: in an iteration of a loop, or in the whole kernel for null. */
    private double cost(@Nullable Loop loop, int lanes) {
        boolean alongLoop = lanes == 1 && loop != null && llvmVectorizes(loop);
        double issue = 0;
        double streamed = 0;
        double inner = 0;
        for (Block block : loop == null ? analysis.order().blocks() : loop.blocks()) {
            Loop child = loops.of(block);
            if (child == loop) {
                double share = share(block, loop, lanes);
                for (Inst inst : block) {
                    issue +=
                            alongLoop
                                    ? arithmetic(inst, processor.lanes()) / processor.lanes()
                                    : share * issueCost(inst, lanes);
                    if (loop == null) streamed += streaming(inst, lanes);
                }
            } else if (child != null && child.header() == block && child.parent() == loop) {
                inner +=
                        share(block, loop, lanes)
                                * (LOOP_ENTRY + iterations(child) * cost(child, lanes));
            }
        }
        if (alongLoop) return issue;
        issue *= spilling(lanes);
        if (loop != null && lanes > 1) issue += CARRIED_SPILL * spilledAround(loop, lanes);
        double waiting = longestChain(loop, false, lanes) * issue / (issue + LOOKAHEAD);
        if (loop != null) waiting = Math.max(waiting, longestChain(loop, true, lanes));
        // Issuing and waiting overlap, but never wholly.
        double cost = inner + Math.max(streamed, Math.hypot(issue, waiting));
        if (lanes == 1 || loop == null || !shapes.diverges(loop)) return cost;
        return cost * (STRAGGLING + STRAGGLING_PER_DOUBLING * Integer.numberOfTrailingZeros(lanes));
    }

    long iterations(Loop loop) {
        long most = CountedLoop.maxIterations(loop, analysis.order().dominators());
        if (most == CountedLoop.UNKNOWN) most = window(loop);
        return most == CountedLoop.UNKNOWN
                ? ASSUMED_ITERATIONS
                : Math.min(most, MOST_COUNTED_ITERATIONS);
    }

    /** The likely iterations of a loop whose ends lie a constant apart, but for clamps. */
    private static long window(Loop loop) {
        CountedLoop counted = CountedLoop.of(loop);
        if (counted == null) return CountedLoop.UNKNOWN;
        for (Affine start : unclamped(counted.counter().start())) {
            for (Affine end : unclamped(counted.bound())) {
                long count = (end.constant() - start.constant()) / counted.counter().constantStep();
                if (!start.terms().isEmpty() && start.terms().equals(end.terms()) && count > 0)
                    return count;
            }
        }
        return CountedLoop.UNKNOWN;
    }

    private static List<Affine> unclamped(Value value) {
        boolean clamps =
                value.is(Op.SMIN) || value.is(Op.SMAX) || value.is(Op.UMIN) || value.is(Op.UMAX);
        return Stream.of(clamps ? ((Inst) value).operands() : new Value[] {value})
                .map(each -> Affine.of(each, _ -> true))
                .toList();
    }

    /**
     * How often a block runs, for each time that its loop's header does. Chunks run both sides of a
     * bound on an id, unless they are so narrow that it falls between them.
     */
    private double share(Block block, @Nullable Loop loop, int lanes) {
        if (lanes == 1) return 1;
        for (Map.Entry<Block, Long> side : sidesOfBounds.entrySet()) {
            if (loops.of(side.getKey()) == loop
                    && side.getValue() % lanes == 0
                    && analysis.order().dominators().dominates(side.getKey(), block)) return 0.5;
        }
        return 1;
    }

    /** Notes where a branch leads if it parts the lanes at a constant, as in {@code id < 16}. */
    private void noteBound(Block block) {
        if (!shapes.splits(block)
                || !(block.terminator().operand(0) instanceof Inst test)
                || !test.is(Op.ICMP)
                || !(test.operand(1) instanceof Constant.Scalar bound)) return;
        Shape id = shapes.operand(test, 0);
        if (!id.isLinear() || id.stride() != 1 || id.zeros() == 0) return;
        long first =
                switch (test.comparison()) {
                    case SLT, ULT, SGE, UGE -> bound.bits();
                    case SLE, ULE, SGT, UGT -> bound.bits() + 1;
                    default -> 1;
                };
        for (Block side : block.successors()) {
            if (side.hasOnePredecessor())
                sidesOfBounds.put(side, first | (1L << Math.min(32, id.zeros())));
        }
    }

    /** The cycles that an instruction's data takes to arrive, if it is not in the first cache. */
    double streaming(Inst inst, int lanes) {
        return isInBuffer(inst) ? inst.accessType().storeSize(64) * lanes / STREAMED_BYTES : 0;
    }

    private boolean isInBuffer(Inst inst) {
        return Pointee.isAccess(inst)
                && analysis.rules().spaceOf(inst.operand(0)) == AddressSpace.GLOBAL
                && !shapeOfOffset(inst).isUniform();
    }

    private Shape shapeOfOffset(Inst access) {
        return shapes.at(Pointee.of(access).offset(), access.parent());
    }

    /** What spills add. Most reloads fold into their users, and few wait for anything. */
    private double spilling(int lanes) {
        double needed = pressure * Math.max(1.0, (double) lanes / processor.lanes());
        return lanes == 1 ? 1 : 1 + 0.25 * Math.max(0, 1 - processor.registers() / needed);
    }

    /** How many registers' worth of what a loop carries must live in memory. */
    private double spilledAround(Loop loop, int lanes) {
        double carried = 0;
        for (Inst phi : loop.header().phis()) {
            if (!shapes.of(phi).isLinear()) carried += registers(phi.type(), lanes);
        }
        return Math.max(0, carried - 0.75 * processor.registers());
    }

    double issueCost(Inst inst, int lanes) {
        if (inst.op() == Op.ATOMIC_RMW || inst.op() == Op.CMPXCHG) {
            boolean isShared = analysis.rules().spaceOf(inst.operand(0)) != AddressSpace.LOCAL;
            return CHECK + lanes * (isShared ? Family.ATOMIC : 2 * family.laneAccess);
        }
        if (Pointee.isAccess(inst)) return CHECK + access(inst, lanes);
        if (inst.op() == Op.BRANCH && shapes.splits(inst.parent())) {
            Loop loop = loops.of(inst.parent());
            boolean endsLoop = loop != null && loop.header() == inst.parent();
            return (endsLoop ? Family.SCALAR_OPERATION : Family.BRANCH)
                    + (lanes == 1 ? 0 : 3 * family.operation * registers(Type.I32, lanes));
        }
        boolean isScalar = lanes == 1 || inst.type().isVoid() || shapes.of(inst).isLinear();
        if (!isScalar) return arithmetic(inst, lanes);
        return isFree(inst) ? 0 : divides(inst) ? Family.SCALAR_DIVISION : Family.SCALAR_OPERATION;
    }

    /** How many registers hold a value of this type for each lane. */
    double registers(Type type, int lanes) {
        int bits = Math.max(type.bits(), Integer.SIZE);
        return type.lanes()
                * Math.max(1.0, (double) lanes * bits / Integer.SIZE / processor.lanes());
    }

    private double arithmetic(Inst inst, int lanes) {
        if (isFree(inst)) return 0;
        Type type = inst.op().kind() == Op.Kind.COMPARE ? inst.operand(0).type() : inst.type();
        double each =
                switch (inst.op()) {
                    case MUL ->
                            type.bits() <= Integer.SIZE || isHighProduct(inst)
                                    ? family.multiply
                                    : family.wideMultiply;
                    // Integers are divided as doubles.
                    case SDIV, UDIV, SREM, UREM ->
                            divides(inst) ? 3 * family.divide : 4 * family.multiply;
                    case FDIV, SQRT -> family.divide;
                    default -> family.operation;
                };
        return each * registers(type.isVoid() || type.isPointer() ? Type.I32 : type, lanes);
    }

    /** Whether a product is of words, for its high half. Every processor does that in one step. */
    private static boolean isHighProduct(Inst product) {
        for (Value factor : product.operands()) {
            boolean isWord =
                    factor.is(Op.ZEXT)
                            || factor.is(Op.SEXT)
                            || (factor instanceof Constant.Scalar known
                                    && known.bits() >>> Integer.SIZE == 0);
            if (!isWord) return false;
        }
        return product.users().stream().anyMatch(user -> user.is(Op.LSHR) || user.is(Op.ASHR));
    }

    private static boolean divides(Inst inst) {
        return switch (inst.op()) {
            case SDIV, UDIV, SREM, UREM -> !(inst.operand(1) instanceof Constant);
            case FDIV, SQRT -> true;
            default -> false;
        };
    }

    double access(Inst inst, int lanes) {
        Type type = inst.accessType();
        Way way = lanes == 1 ? null : plan(lanes).wayOf(inst);
        if (way == null || way == Way.SCALAR) return Family.SCALAR_OPERATION * type.lanes();
        double registers = registers(type.isPointer() ? Type.I64 : type, lanes);
        // Vectors are split as words, in a round of shuffles or two.
        int words = Math.ceilDiv(type.storeSize(64), Integer.BYTES);
        int rounds = Math.min(2, Math.min(words, type.lanes()) - 1);
        double shuffles =
                words
                        * registers(Type.I32, lanes)
                        * rounds
                        * family.shuffle
                        * (lanes > 2 * processor.lanes() ? 1.5 : 1);
        if (way == Way.LOOKUP) return lookingUp(inst, lanes);
        if (way == Way.NEAR) return registers * (4 * family.shuffle + 4 * family.operation);
        if (!way.isByLane()) {
            boolean isMaskedStore = way == Way.MASKED && inst.is(Op.STORE);
            return registers * (isMaskedStore ? family.maskedStore : family.operation) + shuffles;
        }
        // Under a mask, a loop is taken to serve half of the lanes.
        double each =
                way == Way.INDEXED
                        ? family.gatheredLane
                        : way == Way.LOOP && analysis.masks().isFull(inst.parent())
                                ? family.loopedLane()
                                : family.laneAccess;
        if (walksOwnRow(inst) && lanes > FOLLOWED_ROWS)
            each *= 1 + 0.15 * Integer.numberOfTrailingZeros(lanes / FOLLOWED_ROWS);
        return lanes * each + shuffles;
    }

    /** Each instruction that covers a part of the table needs a comparison and a select too. */
    private double lookingUp(Inst load, int lanes) {
        Strategy strategy = Objects.requireNonNull(plan(lanes).inShared(load));
        Strategy.Table table = Objects.requireNonNull(strategy.table());
        int instructions =
                Objects.requireNonNull(table.lookup())
                        .instructions(strategy.unit().storeSize(64), table.entries(), lanes);
        return instructions * (family.shuffle + 2 * family.operation);
    }

    /** Whether each lane streams through its own row. */
    private boolean walksOwnRow(Inst access) {
        Loop loop = loops.of(access.parent());
        return loop != null && Affine.stride(Pointee.of(access).offset(), loop).orElse(0) != 0;
    }

    private static boolean isFree(Inst inst) {
        return switch (inst.op()) {
            case PHI, JUMP, PTRADD, EXTRACT, INSERT, BITCAST, ADDRSPACECAST, SEXT, ZEXT, TRUNC ->
                    true;
            default -> false;
        };
    }

    /**
     * The latency of the longest chain among a loop's own instructions, or those outside any loop.
     *
     * @param isCarried whether to count only chains from one iteration into the next
     */
    double longestChain(@Nullable Loop loop, boolean isCarried, int lanes) {
        var ready = new HashMap<Value, Integer>();
        List<Inst> carried = loop == null ? List.of() : loop.header().phis();
        for (Inst phi : carried) {
            if (loop != null && Induction.constantStep(phi, loop) == 0) ready.put(phi, 0);
        }
        int longest = 0;
        for (Block block : loop == null ? analysis.order().blocks() : loop.blocks()) {
            if (loops.of(block) != loop) continue;
            for (Inst inst : block) {
                if (loop != null && inst.op() == Op.PHI && block == loop.header()) continue;
                int start = isCarried ? -1 : 0;
                for (int i = 0; i < inst.operandCount(); i++)
                    start = Math.max(start, ready.getOrDefault(inst.operand(i), -1));
                if (start < 0) continue;
                int end = start + latency(inst, lanes);
                ready.put(inst, end);
                longest = Math.max(longest, end);
            }
        }
        if (!isCarried || loop == null) return longest;
        longest = 0;
        for (Inst phi : carried)
            longest =
                    Math.max(
                            longest,
                            ready.getOrDefault(phi.incoming(loop.latches().getFirst()), 0));
        return longest;
    }

    private int latency(Inst inst, int lanes) {
        return switch (inst.op()) {
            case LOAD -> lanes == 1 ? 4 : plan(lanes).isByLane(inst) ? 25 : 8;
            case SDIV, UDIV, SREM, UREM -> divides(inst) ? 12 * inst.type().bits() / Short.SIZE : 8;
            case FDIV, SQRT -> 12;
            case MUL -> 3;
            default -> isFree(inst) ? 0 : inst.type().isFloat() ? 4 : lanes == 1 ? 1 : 2;
        };
    }

    /**
     * Whether a loop is sure to be vectorized along its iterations if left scalar. Only one that
     * walks memory has its checks, and its poll for a stop, taken out.
     */
    private boolean llvmVectorizes(Loop loop) {
        if (!loop.children().isEmpty() || CountedLoop.of(loop) == null) return false;
        boolean walks = false;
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
                walks |= Pointee.isAccess(inst);
            }
        }
        return walks;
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
