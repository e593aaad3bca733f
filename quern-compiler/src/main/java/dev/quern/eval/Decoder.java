package dev.quern.eval;

import dev.quern.analysis.BlockOrder;
import dev.quern.analysis.Dominators;
import dev.quern.analysis.Loop;
import dev.quern.analysis.Loops;
import dev.quern.eval.Step.Kind;
import dev.quern.ir.Block;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Lays out one function's blocks as steps, and decodes its control flow.
 *
 * <p>Lanes of a sub-group reconverge by always running those with the lowest program counter. For
 * that, blocks are in topological order, each loop is contiguous, and the lanes that take a back
 * edge wait for each other at the loop's end.
 */
final class Decoder {
    private final RegisterCode code;
    private final Function function;
    private final List<Step> steps;
    private final Frame frame;
    private final OperationDecoder operations;
    private final int[] blockStarts;
    private final BitSet subGroupBlocks = new BitSet();
    private final List<Step> branches = new ArrayList<>();

    /** For the header of a loop with sub-group operations, the step where its lanes reconverge. */
    private final Map<Block, Integer> reconvergence = new HashMap<>();

    private int depth = 1;

    /** A decoder that appends to {@code steps}. The function's callees must be decoded. */
    Decoder(RegisterCode code, Function function, List<Step> steps) {
        this.code = code;
        this.function = function;
        this.steps = steps;
        blockStarts = new int[function.blockLimit()];
        int firstRegister = 0;
        long firstPrivateByte = 0;
        for (Inst inst : function.instructions()) {
            boolean usesSubGroups =
                    inst.op().kind() == Op.Kind.CONVERGENT && inst.op() != Op.BARRIER;
            if (inst.op() == Op.CALL) {
                Routine callee = code.routine(inst.callee());
                firstRegister = Math.max(firstRegister, callee.registerEnd());
                firstPrivateByte = Math.max(firstPrivateByte, callee.privateEnd());
                depth = Math.max(depth, callee.depth() + 1);
                usesSubGroups = callee.usesSubGroups();
            }
            if (usesSubGroups) subGroupBlocks.set(inst.parent().id());
        }
        frame = new Frame(code, function, firstRegister, firstPrivateByte);
        operations = new OperationDecoder(code, frame, steps, function.module().pointerBits());
    }

    Routine decode() {
        int entry = steps.size();
        Inst first = function.entry().afterPhis();
        Step enter = operations.add(Kind.ENTER, first);
        for (Param param : function.params()) copyIfByValue(param, first);
        if (subGroupBlocks.isEmpty()) {
            for (Block block : BlockOrder.reversePostorder(function)) decode(block);
        } else {
            var dominators = new Dominators(function);
            decodeLevel(dominators.order(), null, new Loops(function, dominators));
        }
        for (Step branch : branches) resolveTargets(branch);
        frame.fillEntry(enter);
        return frame.routine(entry, depth, !subGroupBlocks.isEmpty());
    }

    private void copyIfByValue(Param param, Inst source) {
        Param.ByValue byValue = param.byValue();
        if (byValue == null) return;
        Step copy = operations.add(Kind.MEMCPY, source);
        copy.a = frame.of(param);
        copy.b = frame.incoming(param);
        copy.c = frame.of(Constant.i64(byValue.size()));
    }

    /** Decodes the blocks directly in {@code level}, and each inner loop at its header's turn. */
    private void decodeLevel(List<Block> blocks, @Nullable Loop level, Loops loops) {
        for (Block block : blocks) {
            Loop loop = loops.of(block);
            if (loop == null || loop == level) {
                decode(block);
            } else if (loop.header() == block && loop.parent() == level) {
                decodeLevel(loop.blocks(), loop, loops);
                if (usesSubGroups(loop)) addReconvergence(block);
            }
        }
    }

    private boolean usesSubGroups(Loop loop) {
        for (Block block : loop.blocks()) {
            if (subGroupBlocks.get(block.id())) return true;
        }
        return false;
    }

    private void addReconvergence(Block header) {
        reconvergence.put(header, steps.size());
        operations.add(Kind.SUB_GROUP, header.terminator());
        operations.add(Kind.JUMP, header.terminator()).targets =
                new int[] {blockStarts[header.id()]};
    }

    private void resolveTargets(Step branch) {
        Inst terminator = branch.source;
        branch.targets = new int[terminator.blockCount()];
        for (int i = 0; i < branch.targets.length; i++) {
            Block target = terminator.block(i);
            int start = blockStarts[target.id()];
            boolean goesBack = start <= blockStarts[terminator.parent().id()];
            branch.targets[i] = goesBack ? reconvergence.getOrDefault(target, start) : start;
        }
    }

    private void decode(Block block) {
        blockStarts[block.id()] = steps.size();
        for (Inst inst : block) {
            switch (inst.op()) {
                case PHI -> move(inst, frame.of(inst), frame.pending(inst), inst);
                case CALL -> decodeCall(inst);
                case RET -> decodeReturn(inst);
                case UNREACHABLE -> operations.add(Kind.UNREACHABLE, inst);
                case JUMP -> decodeBranch(Kind.JUMP, inst);
                case BRANCH -> decodeBranch(Kind.BRANCH, inst);
                case SWITCH -> decodeBranch(Kind.SWITCH, inst);
                default -> operations.decode(inst);
            }
        }
    }

    private void decodeCall(Inst call) {
        Routine callee = code.routine(call.callee());
        int parameter = callee.parameters();
        for (Param param : call.callee().params()) {
            move(call, parameter, frame.of(call.operand(param.index())), param);
            parameter += param.type().lanes();
        }
        Step step = operations.add(Kind.CALL, call);
        step.targets = new int[] {callee.entry()};
        step.to = callee.parameters();
        step.lanes = parameter - callee.parameters();
        if (!call.type().isVoid()) move(call, frame.of(call), callee.result(), call);
    }

    private void decodeReturn(Inst ret) {
        for (Value result : ret.operands()) move(ret, frame.result(), frame.of(result), result);
        Step step = operations.add(Kind.RETURN, ret);
        step.to = frame.result();
        step.lanes = function.returnType().isVoid() ? 0 : function.returnType().lanes();
        step.mask = Arithmetic.mask(OperationDecoder.width(function.returnType()));
    }

    private void decodeBranch(Kind kind, Inst terminator) {
        // Each phi copies from its second set of registers on entry to its block, so the copies for
        // all outgoing edges can precede the branch.
        Block block = terminator.parent();
        for (Block successor : block.successors()) {
            for (Inst phi : successor.phis()) {
                move(terminator, frame.pending(phi), frame.of(phi.incoming(block)), phi);
            }
        }
        Step step = operations.add(kind, terminator);
        if (kind != Kind.JUMP) step.a = frame.of(terminator.operand(0));
        if (kind == Kind.SWITCH) {
            step.values = new long[terminator.operandCount() - 1];
            for (int i = 0; i < step.values.length; i++) {
                step.values[i] = ((Constant.Scalar) terminator.operand(i + 1)).bits();
            }
        }
        branches.add(step);
    }

    private void move(Inst source, int to, int from, Value shape) {
        operations.move(source, to, from, shape.type().lanes());
    }
}
