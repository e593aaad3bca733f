package dev.quern.back.opencl;

import dev.quern.analysis.CallGraph;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.FunctionPass;
import dev.quern.transform.call.Inlining;
import dev.quern.transform.legalize.Scalarize;

import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;

/** Rewrites the IR that OpenCL's SPIR-V has no instruction for. */
final class LegalizeForOpenCl implements FunctionPass {
    private static final int MOST_STORES = 16;

    @Override
    public boolean run(Function fn) {
        boolean changed = inlineKernels(fn);
        if (hasOddVectors(fn)) changed |= new Scalarize().run(fn);
        for (Inst inst : fn.instructions()) {
            Value replacement = rewrite(Builder.before(inst), inst);
            if (replacement == inst) continue;
            inst.replaceWith(replacement);
            changed = true;
        }
        for (Block block : List.copyOf(fn.blocks())) changed |= mergeRepeatedEdges(block);
        return changed;
    }

    /** An entry point cannot be called. */
    private static boolean inlineKernels(Function fn) {
        boolean changed = false;
        var pending = new ArrayDeque<>(CallGraph.calls(fn));
        while (!pending.isEmpty()) {
            Inst call = pending.remove();
            if (!call.isPlaced() || !call.callee().isKernel()) continue;
            Inlining.inline(call);
            pending.addAll(CallGraph.calls(fn));
            changed = true;
        }
        return changed;
    }

    private static boolean hasOddVectors(Function fn) {
        for (Inst inst : fn.instructions()) {
            if (!Types.isLegal(inst.type()) || packsBools(inst)) return true;
            for (Value operand : inst.operands()) {
                if (!Types.isLegal(operand.type())) return true;
            }
        }
        return false;
    }

    private static boolean packsBools(Inst inst) {
        return inst.is(Op.BITCAST) && (isBool(inst) || isBool(inst.operand(0)));
    }

    private static Value rewrite(Builder b, Inst inst) {
        if (inst.is(Op.MEMSET)) return fill(b, inst);
        if (inst.is(Op.FSHL) && inst.operand(0) != inst.operand(1)) return funnelShift(b, inst);
        if (inst.is(Op.LOAD) && isBool(inst)) {
            Inst bytes = b.emitLike(inst, inst.type().withElement(Type.I8), inst.operands());
            return b.compare(Comparison.NE, bytes, 0);
        }
        boolean needsNumbers =
                switch (inst.op()) {
                    case AND, OR, XOR -> false;
                    case ICMP, STORE, SWITCH -> true;
                    default -> inst.op().kind() == Op.Kind.ARITHMETIC;
                };
        if (!needsNumbers || !isBool(inst.operand(inst.is(Op.STORE) ? 1 : 0))) return inst;
        return onBytes(b, inst);
    }

    private static boolean isBool(Value value) {
        return value.type().bits() == 1;
    }

    /** A bool is no number in SPIR-V. */
    private static Value onBytes(Builder b, Inst inst) {
        boolean signed =
                inst.is(Op.ICMP)
                        ? inst.comparison().isSigned()
                        : inst.is(Op.SMIN) || inst.is(Op.SMAX);
        Value[] operands = inst.operands();
        for (int i = 0; i < operands.length; i++) {
            Value operand = operands[i];
            if (!isBool(operand)) continue;
            operands[i] =
                    inst.is(Op.SWITCH) && i > 0
                            ? Constant.of(Type.I8, ((Constant.Scalar) operand).bits())
                            : b.resize(operand, operand.type().withElement(Type.I8), signed);
        }
        if (inst.op().kind() == Op.Kind.ARITHMETIC) {
            return b.resize(b.op(inst.op(), operands), inst.type(), false);
        }
        Inst copy = b.emitLike(inst, inst.type(), operands);
        for (int i = 0; i < inst.blockCount(); i++) copy.addTarget(inst.block(i));
        return copy;
    }

    private static Value funnelShift(Builder b, Inst inst) {
        int last = inst.type().bits() - 1;
        Value count = b.op(Op.AND, inst.operand(2), last);
        // Two steps, so that a count of 0 is no shift by the whole width.
        Value low = b.op(Op.LSHR, b.op(Op.LSHR, inst.operand(1), 1), b.op(Op.XOR, count, last));
        return b.or(b.op(Op.SHL, inst.operand(0), count), low);
    }

    /** Fills memory with a few stores or with a loop. Returns any value. */
    private static Value fill(Builder b, Inst inst) {
        long size = ((Constant.Scalar) inst.operand(2)).bits();
        int step = (int) Long.lowestOneBit(size | inst.alignment() | Integer.BYTES);
        Value unit = b.resize(inst.operand(1), Type.integer(step * Byte.SIZE), false);
        if (step > 1) unit = b.op(Op.MUL, unit, 0x01010101);
        if (size <= (long) MOST_STORES * step) {
            for (long at = 0; at < size; at += step)
                b.store(b.ptrAdd(inst.operand(0), at), unit, step);
            return inst.operand(0);
        }
        Block before = inst.parent();
        Block after = before.splitAt(inst);
        Block loop = before.function().addBlock();
        new Builder(before).jump(loop);
        b.moveToEnd(loop);
        Inst at = Builder.phi(loop, before.function().module().sizeType());
        b.store(b.ptrAdd(inst.operand(0), at), unit, step);
        Value next = b.op(Op.ADD, at, step);
        b.branch(b.compare(Comparison.ULT, next, size), loop, after);
        at.add(Constant.zero(at.type()), before);
        at.add(next, loop);
        return inst.operand(0);
    }

    /** Drivers built on LLVM miscount a phi's inputs when two edges come from one block. */
    private static boolean mergeRepeatedEdges(Block source) {
        Inst terminator = source.terminator();
        var seen = new HashSet<Block>();
        boolean changed = false;
        var repeated = new LinkedHashSet<Block>();
        for (int i = 0; i < terminator.blockCount(); i++) {
            if (!seen.add(terminator.block(i))) repeated.add(terminator.block(i));
        }
        for (Block target : repeated) {
            if (target.phis().isEmpty()) continue;
            Block middle = source.function().addBlock();
            terminator.replaceBlock(target, middle);
            new Builder(middle).jump(target);
            target.replacePhiSource(source, middle);
            changed = true;
        }
        return changed;
    }
}
