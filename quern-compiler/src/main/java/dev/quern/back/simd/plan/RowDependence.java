package dev.quern.back.simd.plan;

import dev.quern.abi.AddressSpace;
import dev.quern.analysis.Affine;
import dev.quern.analysis.Loop;
import dev.quern.ir.Block;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Finds what differs between the rows of a chunk: work-items that are neighbours in dimension 1.
 * The rest can be done once for all of them. A branch on which rows may disagree is either a guard,
 * which they are expected to pass alike, or lies in a region that they run one after another.
 */
public final class RowDependence {
    /**
     * Code with one way in and one way out.
     *
     * @param entry only its terminator belongs to the region
     * @param join the block that comes next, which other code may lead to as well
     */
    public record Region(Block entry, List<Block> blocks, Block join) {}

    private final LaneAnalysis kernel;
    private final LinearOrder order;
    private final boolean mayStartOver;
    private final BitSet differing = new BitSet();
    private final Set<Block> apart = new HashSet<>();
    private final List<Region> regions = new ArrayList<>();
    private final List<Inst> guards = new ArrayList<>();

    private RowDependence(LaneAnalysis kernel, boolean mayStartOver) {
        this.kernel = kernel;
        order = kernel.order();
        this.mayStartOver = mayStartOver;
    }

    /** Null if a kernel's rows cannot run together. */
    public static @Nullable RowDependence of(LaneAnalysis kernel, Variant variant) {
        List<Inst> all = kernel.fn().instructions();
        if (!all.stream().allMatch(RowDependence::isOrdinary)) return null;
        List<Inst> barriers = all.stream().filter(inst -> inst.op() == Op.BARRIER).toList();
        if (!barriers.isEmpty() && !variant.fullRows()) return null;
        var found = new RowDependence(kernel, barriers.isEmpty());
        for (Inst inst : all) {
            if (isRowId(inst) || inst.op() == Op.ALLOCA) found.mark(inst);
        }
        boolean changed = true;
        while (changed) changed = found.placeBranches();
        return barriers.stream().anyMatch(each -> found.isApart(each.parent())) ? null : found;
    }

    public static boolean isRowId(Inst inst) {
        return inst.op() == Op.LOCAL_ID && Constant.matches(inst.operand(0), 1);
    }

    /** A callee may ask for its position, and the others may tell when each work-item runs. */
    private static boolean isOrdinary(Inst inst) {
        return switch (inst.op()) {
            case CALL, ATOMIC_RMW, CMPXCHG, SUB_GROUP_ID -> false;
            case LOAD, STORE ->
                    inst.has(Flags.CHECK_ONLY)
                            || (inst.flags() & (Flags.ATOMIC | Flags.VOLATILE)) == 0;
            default -> inst.op() == Op.BARRIER || !inst.isConvergent();
        };
    }

    private void mark(Inst source) {
        var pending = new ArrayDeque<>(List.of(source));
        while (!pending.isEmpty()) {
            Inst inst = pending.pop();
            if (differing.get(inst.id())) continue;
            differing.set(inst.id());
            pending.addAll(inst.users());
        }
    }

    /** Says whether a region was added, which may make more branches differ. */
    private boolean placeBranches() {
        guards.clear();
        boolean added = false;
        var afterStore = new HashSet<Block>();
        for (Block block : order.blocks()) {
            if (afterStore.contains(block) || mayStore(block)) {
                afterStore.add(block);
                afterStore.addAll(block.successors());
                // The branch that leaves a loop may come before its stores.
                for (Loop loop = order.loops().of(block); loop != null; loop = loop.parent())
                    afterStore.addAll(loop.exits());
            }
            Inst branch = block.terminator();
            if (branch.op() != Op.BRANCH
                    || !differs(branch)
                    || apart.contains(block)
                    || regions.stream().anyMatch(each -> each.entry() == block)) continue;
            Region region = regionAround(block);
            if (!afterStore.contains(block) && isGuard(branch, region)) {
                guards.add(branch);
            } else {
                add(region);
                added = true;
            }
        }
        return added;
    }

    private static boolean mayStore(Block block) {
        for (Inst inst : block) {
            if (inst.op() == Op.STORE) return true;
        }
        return false;
    }

    /**
     * Whether a branch decides on a loop or a transposed access by a bound on the row. Few chunks
     * lie across a bound, while the rows of most would disagree on a test of data or of a
     * remainder.
     */
    private boolean isGuard(Inst branch, Region region) {
        if (!mayStartOver
                || order.loops().of(branch.parent()) != null
                || region.blocks().stream().noneMatch(this::gainsFromRows)) return false;
        var seen = new HashSet<Value>();
        var pending = new ArrayDeque<>(List.of(branch.operand(0)));
        while (!pending.isEmpty()) {
            if (!(pending.pop() instanceof Inst inst) || !differs(inst) || !seen.add(inst))
                continue;
            if (!keepsOrder(inst)) return false;
            pending.addAll(List.of(inst.operands()));
        }
        return true;
    }

    private boolean gainsFromRows(Block block) {
        for (Inst inst : block) {
            if (isTransposed(inst)) return true;
        }
        return order.loops().of(block) != null;
    }

    private static boolean keepsOrder(Inst inst) {
        return switch (inst.op()) {
            case LOCAL_ID, ADD, SUB, MUL, SHL, SEXT, ZEXT, TRUNC, SMIN, SMAX, UMIN, UMAX -> true;
            case ICMP -> inst.comparison() != Comparison.EQ && inst.comparison() != Comparison.NE;
            case AND, OR, XOR, SELECT, PHI -> inst.type().equals(Type.I1);
            default -> false;
        };
    }

    private void add(Region region) {
        regions.removeIf(inner ->
                inner.entry() == region.entry() || region.blocks().contains(inner.entry()));
        regions.add(region);
        apart.addAll(region.blocks());
        for (Block block : region.blocks()) block.forEach(this::mark);
        region.join().phis().forEach(this::mark);
    }

    /** The smallest region that holds a block's branch. That of the whole function always does. */
    private Region regionAround(Block block) {
        Block entry = block;
        Region region = regionFrom(entry, block);
        while (region == null) {
            entry = Objects.requireNonNull(order.dominators().parent(entry));
            region = regionFrom(entry, block);
        }
        return region;
    }

    private @Nullable Region regionFrom(Block entry, Block inside) {
        Loop loop = order.loops().of(entry);
        var blocks = new ArrayList<Block>();
        var waiting = new BitSet();
        for (Block block = entry; ; ) {
            for (Block target : block.successors()) {
                if (loop != null && (!loop.contains(target) || target == loop.header()))
                    return null;
                if (order.position(target) > order.position(block))
                    waiting.set(order.position(target));
            }
            int next = waiting.nextSetBit(0);
            waiting.clear(next);
            block = order.blocks().get(next);
            if (waiting.isEmpty()
                    && order.loops().of(block) == loop
                    && next > order.position(inside)) return new Region(entry, blocks, block);
            if (!order.dominators().dominates(entry, block)) return null;
            blocks.add(block);
        }
    }

    /** Whether each row needs its own copy of an instruction. */
    public boolean differs(Inst inst) {
        return differing.get(inst.id());
    }

    /**
     * Whether the lanes of an access lie far apart in a buffer and its rows side by side, so that
     * one vector for each lane can serve all the rows.
     */
    public boolean isTransposed(Inst inst) {
        if (!differs(inst)
                || !AccessPatterns.isScattered(inst, kernel)
                || inst.accessType().isVector()
                || kernel.rules().spaceOf(inst.operand(0)) != AddressSpace.GLOBAL) return false;
        long stride = 0;
        for (Map.Entry<Value, Long> term :
                Affine.of(Pointee.of(inst).offset(), this::differs).terms().entrySet()) {
            if (!(term.getKey() instanceof Inst source) || !differs(source)) continue;
            if (!isRowId(source)) return false;
            stride += term.getValue();
        }
        return Math.abs(stride) == inst.accessType().storeSize(64);
    }

    /** Whether a block is in a region. */
    public boolean isApart(Block block) {
        return apart.contains(block);
    }

    /** The code that rows run one after another. No two regions overlap. */
    public List<Region> regions() {
        return regions;
    }

    /** The branches ahead of any store, at which rows that disagree can start over, one by one. */
    public List<Inst> guards() {
        return guards;
    }
}
