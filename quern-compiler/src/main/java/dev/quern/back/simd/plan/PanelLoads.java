package dev.quern.back.simd.plan;

import dev.quern.abi.AddressSpace;
import dev.quern.analysis.Affine;
import dev.quern.analysis.CountedLoop;
import dev.quern.analysis.Loop;
import dev.quern.ir.Block;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Global;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Chooses the loads that are worth copying into a panel: those that every row of the range repeats
 * in a loop, and that are far apart from one iteration or one lane to the next. A column of a large
 * matrix falls into a few sets of the cache, where it cannot stay, and a gather is slow each time.
 */
public final class PanelLoads {
    /** Loads this many bytes apart are a stream, which the cache keeps well as it is. */
    private static final int CLOSE = 128;

    /** Fewer lines than this stay in the cache wherever they lie. */
    private static final int FEW_ITERATIONS = 64;

    /** The panels of a wider group would not fit the second cache together. */
    private static final int MOST_COLUMNS = 4;

    private PanelLoads() {}

    /** The loads of a kernel whose rows have not been jammed yet. */
    public static Set<Inst> of(LaneAnalysis kernel, RowDependence dependence, Variant variant) {
        var loads = new HashSet<Inst>();
        if (columns(variant) > MOST_COLUMNS
                || (!variant.groupSize().isEmpty() && variant.groupSize().get(2) > 1)
                || variant.hasOffset()
                || !variant.distinctBuffers()
                || !variant.smallBuffers()) return loads;
        var written = new HashSet<Value>();
        for (Inst inst : kernel.fn().instructions()) {
            if (inst.op() == Op.BARRIER) return loads;
            if (inst.op() != Op.STORE) continue;
            Value origin = Pointee.of(inst).origin();
            if (!(origin instanceof Param || origin instanceof Global || origin.is(Op.ALLOCA)))
                return loads;
            written.add(origin);
        }
        for (Loop loop : kernel.order().loops().innerFirst()) {
            if (dependence.isApart(loop.header())
                    || !isPlain(loop, kernel)
                    || !isAlikeInAllRows(loop.header().terminator(), loop, written)) continue;
            for (Block block : loop.blocks()) {
                for (Inst inst : block) {
                    if (inst.op() == Op.LOAD
                            && isSpreadOut(inst, loop, kernel)
                            && isAlikeInAllRows(inst, loop, written)) loads.add(inst);
                }
            }
        }
        return loads;
    }

    /** How many chunks wide a group is. */
    public static int columns(Variant variant) {
        return variant.groupSize().isEmpty()
                ? 1
                : Math.ceilDiv(variant.groupSize().getFirst(), variant.lanes());
    }

    /**
     * Whether a value comes only from the arguments, the loop's counters, the position in other
     * dimensions, and buffers that are not written. Any other phi might stand for a branch on the
     * row.
     */
    private static boolean isAlikeInAllRows(Inst value, Loop loop, Set<Value> written) {
        var seen = new HashSet<Inst>();
        var pending = new ArrayDeque<Value>(List.of(value));
        while (!pending.isEmpty()) {
            if (!(pending.pop() instanceof Inst inst) || !seen.add(inst)) continue;
            boolean isAlike =
                    switch (inst.op()) {
                        case LOCAL_ID, GROUP_ID, LOCAL_SIZE ->
                                !Constant.matches(inst.operand(0), 1);
                        case PHI -> inst.parent() == loop.header();
                        case LOAD -> isReadOnly(Pointee.of(inst).origin(), written);
                        default -> inst.op().isPure() || inst.is(Op.BRANCH);
                    };
            if (!isAlike) return false;
            pending.addAll(List.of(inst.operands()));
        }
        return true;
    }

    private static boolean isReadOnly(Value origin, Set<Value> written) {
        return origin instanceof Param && !written.contains(origin);
    }

    /** Whether a chunk runs a loop once, and all of its body each time round. */
    private static boolean isPlain(Loop loop, LaneAnalysis kernel) {
        return loop.parent() == null
                && !kernel.shapes().diverges(loop)
                && CountedLoop.of(loop) != null
                && loop.blocks().stream()
                        .allMatch(
                                block -> block == loop.header() || block.terminator().is(Op.JUMP));
    }

    private static boolean isSpreadOut(Inst load, Loop loop, LaneAnalysis kernel) {
        Pointee address = Pointee.of(load);
        if (kernel.rules().spaceOf(address.origin()) != AddressSpace.GLOBAL
                || load.has(Flags.CHECK_ONLY)
                || load.type() instanceof Type.Pointer
                || Integer.bitCount(load.type().lanes()) > 1
                || kernel.shapes().of(load).isUniform()) return false;
        return AccessPatterns.isScattered(load, kernel)
                || (Math.abs(Affine.stride(address.offset(), loop).orElse(Long.MAX_VALUE)) > CLOSE
                        && CountedLoop.maxIterations(loop, kernel.order().dominators())
                                > FEW_ITERATIONS);
    }
}
