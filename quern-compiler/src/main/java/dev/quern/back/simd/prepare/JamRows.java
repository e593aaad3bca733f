package dev.quern.back.simd.prepare;

import dev.quern.analysis.BlockOrder;
import dev.quern.back.simd.plan.Pointee;
import dev.quern.back.simd.plan.RowDependence;
import dev.quern.back.simd.plan.RowTag;
import dev.quern.back.simd.plan.Variant;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Cloner;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.flow.Cfg;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * Makes a kernel do the work of several neighbours in dimension 1: unroll-and-jam of the loop over
 * rows. What does not {@linkplain RowDependence differ} between them is done once, so a product
 * loads each element of a column for all its rows, whose sums stay in registers. Each work-item
 * still makes the same operations in the same order.
 *
 * <p>A chunk that has fewer rows, or whose rows disagree at a guard, goes to a loop that runs the
 * original code for each.
 */
public final class JamRows {
    /** The most loads that all rows share in one stretch. */
    private static final int SHARED_LOADS = 2;

    private final Function fn;
    private final Variant variant;
    private final RowDependence dependence;
    private final Consumer<Cloner> onCopy;

    /** For each row but the first, which keeps the original instructions. */
    private final List<Cloner> rows = new ArrayList<>();

    /** With {@code onCopy} told of each set of copies. */
    public JamRows(
            Function kernel, Variant variant, RowDependence dependence, Consumer<Cloner> onCopy) {
        fn = kernel;
        this.variant = variant;
        this.dependence = dependence;
        this.onCopy = onCopy;
        for (int row = 1; row < variant.rows(); row++) rows.add(new Cloner(kernel));
    }

    public void run() {
        Map<Block, List<Block>> regions = new HashMap<>();
        for (RowDependence.Region region : dependence.regions()) {
            List<Block> blocks = isolate(region);
            regions.put(blocks.getFirst(), blocks);
        }
        if (variant.fullRows() && dependence.guards().isEmpty()) {
            jam(BlockOrder.reversePostorder(fn), regions);
            return;
        }
        Block body = fn.entry().splitAt(afterVariables());
        var b = new Builder(fn.entry());
        Value left = b.sub(position(b, Op.LOCAL_SIZE), position(b, Op.LOCAL_ID));
        Value count = b.op(Op.UMIN, left, variant.rows());
        Inst start = b.jump(body);
        List<Block> blocks = BlockOrder.reversePostorder(fn);
        Block oneByOne = loopOverRows(blocks.subList(1, blocks.size()), count);
        jam(blocks, regions);
        if (!variant.fullRows()) {
            b.moveBefore(start);
            leaveUnless(b.compare(Comparison.EQ, count, variant.rows()), start, oneByOne);
        }
        for (Inst guard : dependence.guards()) {
            b.moveBefore(guard);
            Value disagree = Constant.FALSE;
            for (Cloner row : rows)
                disagree =
                        b.or(
                                b.op(Op.XOR, guard.operand(0), row.copyOf(guard.operand(0))),
                                disagree);
            leaveUnless(b.not(disagree), guard, oneByOne);
        }
    }

    /** Gives a region a first and a last block of its own, and returns all its blocks. */
    private static List<Block> isolate(RowDependence.Region region) {
        Block head = region.entry().splitAt(region.entry().terminator());
        new Builder(region.entry()).jump(head);
        var blocks = new ArrayList<>(List.of(head));
        blocks.addAll(region.blocks());
        List<Block> sources =
                blocks.stream().filter(each -> each.successors().contains(region.join())).toList();
        blocks.add(Cfg.splitPredecessors(region.join(), sources));
        return blocks;
    }

    /** Moves the variables to the start of the entry block, and gives what comes next. */
    private Inst afterVariables() {
        Block entry = fn.entry();
        Inst next = Objects.requireNonNull(entry.first());
        while (next.op() == Op.ALLOCA) next = Objects.requireNonNull(next.next());
        for (Inst inst : fn.instructions()) {
            if (inst.op() != Op.ALLOCA) continue;
            inst.detach();
            entry.insert(inst, next);
        }
        return next;
    }

    private static Value position(Builder b, Op op) {
        return b.emit(op, Type.I64, Constant.i32(1));
    }

    private static void leaveUnless(Value condition, Inst before, Block other) {
        Block test = before.parent();
        Block rest = test.splitAt(before);
        new Builder(test).branch(condition, rest, other).setFlags(Flags.LIKELY);
    }

    /** Puts a copy of the kernel's body in a loop, and gives the way into that. */
    private Block loopOverRows(List<Block> body, Value count) {
        var cloner = new Cloner(fn);
        cloner.copyBlocks(body);
        onCopy.accept(cloner);
        Block start = fn.addBlock();
        Block header = fn.addBlock();
        Block exit = fn.addBlock();
        new Builder(start).jump(header);
        new Builder(exit).ret();
        Inst row = Builder.phi(header, Type.I64);
        RowTag.set(row, RowTag.COUNTED);
        row.add(Constant.i64(0), start);
        var b = new Builder(header);
        Value id = b.add(position(b, Op.LOCAL_ID), row);
        b.branch(b.compare(Comparison.ULT, row, count), cloner.copyOf(body.getFirst()), exit);
        for (Block block : body) {
            Block copy = cloner.copyOf(block);
            for (Inst inst : copy) {
                if (RowDependence.isRowId(inst)) inst.replaceWith(id);
                else if (Pointee.isAccess(inst)) RowTag.set(inst, RowTag.COUNTED);
            }
            if (block.terminator().op() != Op.RET) continue;
            block.terminator().erase();
            new Builder(block).jump(exit);
            copy.terminator().erase();
            b.moveToEnd(copy);
            row.add(b.op(Op.ADD, row, 1), copy);
            b.jump(header);
        }
        return start;
    }

    /** Copies what differs, in blocks that come after their dominators. */
    private void jam(List<Block> blocks, Map<Block, List<Block>> regions) {
        var apart = new HashSet<Block>();
        var phis = new ArrayList<Inst>();
        for (Block block : blocks) {
            List<Block> region = regions.get(block);
            if (region != null) {
                apart.addAll(region);
                repeat(region);
            }
            if (apart.contains(block)) continue;
            phis.addAll(block.phis().stream().filter(dependence::differs).toList());
            jam(block);
        }
        for (Inst phi : phis) {
            for (Cloner row : rows) {
                for (int i = 0; i < phi.operandCount(); i++)
                    ((Inst) row.copyOf(phi)).add(row.copyOf(phi.operand(i)), phi.block(i));
            }
        }
        rows.forEach(onCopy);
    }

    /**
     * Rows take turns by short stretches. With longer ones, many shared values would be live at
     * once; with single instructions, the temporaries of all rows would.
     */
    private void jam(Block block) {
        Inst start = block.afterPhis();
        copy(block.phis().stream().filter(dependence::differs).toList(), start);
        var stretch = new ArrayList<Inst>();
        int shared = 0;
        for (Inst inst = start; inst != null; inst = inst.next()) {
            boolean differs = dependence.differs(inst);
            if (inst.op() == Op.LOAD && !differs) shared++;
            if (inst.hasEffects() || shared > SHARED_LOADS) {
                copy(stretch, inst);
                stretch.clear();
                shared = inst.op() == Op.LOAD ? 1 : 0;
            }
            if (differs) stretch.add(inst);
        }
    }

    private void copy(List<Inst> stretch, Inst before) {
        Builder b = Builder.before(before);
        for (int number = 1; number <= rows.size(); number++) {
            Cloner row = rows.get(number - 1);
            for (Inst inst : stretch) {
                Value[] operands = inst.op() == Op.PHI ? new Value[0] : inst.operands();
                Arrays.setAll(operands, i -> row.copyOf(operands[i]));
                Inst copy = b.emitLike(inst, inst.type(), operands);
                copy.setName(inst.name());
                row.map(inst, copy);
                moveToRow(inst, number);
            }
        }
    }

    /** Makes the copy of an instruction that of a row. */
    private void moveToRow(Inst original, int number) {
        Cloner row = rows.get(number - 1);
        var copy = (Inst) row.copyOf(original);
        if (Pointee.isAccess(copy)) RowTag.set(copy, number);
        if (!RowDependence.isRowId(copy)) return;
        Builder b = Builder.before(copy);
        Value id = b.op(Op.ADD, original, number);
        copy.replaceWith(id);
        row.map(original, id);
    }

    /** Runs a region once for each row. */
    private void repeat(List<Block> region) {
        for (int number = 1; number <= rows.size(); number++) {
            rows.get(number - 1).copyBlocks(region);
            for (Block block : region) {
                for (Inst inst : block) moveToRow(inst, number);
            }
        }
        Block tail = region.getLast();
        Block join = tail.terminator().block(0);
        Block previous = tail;
        for (Cloner row : rows) {
            previous.terminator().setBlock(0, row.copyOf(region.getFirst()));
            previous = row.copyOf(tail);
        }
        for (Inst phi : join.phis()) phi.replaceBlock(tail, previous);
    }
}
