package dev.quern.ir.verify;

import dev.quern.analysis.Dominators;
import dev.quern.ir.Block;
import dev.quern.ir.Function;
import dev.quern.ir.Global;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;

/**
 * Finds every violation of the IR's invariants:
 *
 * <ol>
 *   <li>A block is phis, then other instructions, then exactly one terminator.
 *   <li>Branches stay within the function, and none targets the entry block.
 *   <li>A phi has one input for each distinct predecessor, and no other.
 *   <li>Allocas are in the entry block.
 *   <li>Operands and results have the number and types that {@link Op} gives for the operation, and
 *       alignments are powers of two.
 *   <li>An operand is a constant, a global of the module, or a value of the same function whose
 *       definition dominates the use. A phi uses its input at the end of the predecessor. Dominance
 *       is not asked of unreachable blocks.
 *   <li>A callee belongs to the module.
 *   <li>A kernel returns nothing and its interface describes each parameter. Only pointers are
 *       passed {@code byval}.
 *   <li>A global's data and addresses lie within it, and the addresses are of globals of the
 *       module.
 * </ol>
 */
public final class Verifier {
    private final Function fn;
    private final List<Violation> found;
    private final @Nullable Block[] blocks;

    /** By value id: the instruction's position in the function, counted from 1. */
    private final int[] places;

    private Verifier(Function fn, List<Violation> found) {
        this.fn = fn;
        this.found = found;
        blocks = new Block[fn.blockLimit()];
        places = new int[fn.valueLimit()];
    }

    public static List<Violation> verify(Module module) {
        var found = new ArrayList<Violation>();
        for (Global global : module.globals()) checkGlobal(module, global, found);
        for (Function fn : module.functions()) new Verifier(fn, found).check();
        return found;
    }

    public static List<Violation> verify(Function fn) {
        var found = new ArrayList<Violation>();
        new Verifier(fn, found).check();
        return found;
    }

    /** Throws {@link IllegalStateException} with every violation, if there is one. */
    public static void require(Module module) {
        require(verify(module));
    }

    /** Throws {@link IllegalStateException} with every violation, if there is one. */
    public static void require(Function fn) {
        require(verify(fn));
    }

    private static void require(List<Violation> violations) {
        if (violations.isEmpty()) return;
        var message = new StringBuilder("invalid IR");
        for (Violation violation : violations) message.append("\n  ").append(violation);
        throw new IllegalStateException(message.toString());
    }

    private static void checkGlobal(Module module, Global global, List<Violation> found) {
        var faults = new ArrayList<String>();
        if (Integer.bitCount(global.alignment()) != 1) faults.add(TypeRules.BAD_ALIGNMENT);
        if (global.data().length > global.size()) faults.add("has more data than room");
        for (Global.Address address : global.addresses()) {
            if (address.at() < 0 || address.at() + module.pointerBits() / 8 > global.size()) {
                faults.add("has an address outside its data");
            }
            Global target = address.target();
            if (module.global(target.name()) != target) {
                faults.add("holds the address of " + target + ", which is not in the module");
            }
        }
        for (String fault : faults) found.add(new Violation(global.name(), null, fault));
    }

    private void report(@Nullable Inst inst, String message) {
        found.add(new Violation(fn.name(), inst, message));
    }

    private void check() {
        checkSignature();
        if (fn.isDeclaration()) return;
        for (Block block : fn.blocks()) blocks[block.id()] = block;
        boolean graphIsSound = true;
        int place = 0;
        for (Block block : fn.blocks()) {
            graphIsSound &= checkEnd(block);
            checkLayout(block);
            for (Inst inst : block) {
                if (inst.id() < places.length) places[inst.id()] = ++place;
            }
        }
        Dominators dominators = graphIsSound ? new Dominators(fn) : null;
        for (Block block : fn.blocks()) {
            for (Inst inst : block) checkInstruction(inst, dominators);
        }
    }

    private void checkSignature() {
        for (Param param : fn.params()) {
            if (param.type().isVoid()) report(null, param + " has no type");
            if (param.byValue() != null && !param.type().isPointer()) {
                report(null, param + " is byval but not a pointer");
            }
        }
        if (!fn.isKernel()) return;
        if (!fn.returnType().isVoid()) report(null, "a kernel must return void");
        if (fn.kernelInfo().parameters().size() != fn.params().size()) {
            report(null, "the kernel's interface does not have one entry for each parameter");
        }
    }

    private boolean contains(Block block) {
        return block.id() < blocks.length && blocks[block.id()] == block;
    }

    /** Whether the block ends in a terminator whose targets can be followed. */
    private boolean checkEnd(Block block) {
        if (!block.isTerminated()) {
            report(block.last(), "leaves block " + block + " without a terminator");
            return false;
        }
        boolean sound = true;
        for (Block target : block.successors()) {
            if (target == fn.entry()) report(block.last(), "leads to the entry block");
            if (contains(target)) continue;
            report(block.last(), "leads to " + target + ", which is not in the function");
            sound = false;
        }
        return sound;
    }

    private void checkLayout(Block block) {
        List<Block> predecessors = block.predecessors();
        for (Inst inst : block) {
            Inst previous = inst.previous();
            if (inst.op() == Op.PHI) {
                if (previous != null && previous.op() != Op.PHI) {
                    report(inst, "is not at the start of its block");
                }
                checkSources(inst, predecessors);
            }
            if (inst.op().isTerminator() && inst.next() != null) {
                report(inst, "is not at the end of its block");
            }
            if (inst.op() == Op.ALLOCA && block != fn.entry()) {
                report(inst, "is not in the entry block");
            }
        }
    }

    private void checkSources(Inst phi, List<Block> predecessors) {
        if (phi.parent() == fn.entry()) report(phi, "is in the entry block");
        var unmatched = new HashSet<>(predecessors);
        for (int i = 0; i < phi.blockCount(); i++) {
            if (!unmatched.remove(phi.block(i))) {
                report(phi, "has an input from " + phi.block(i) + " that matches no predecessor");
            }
        }
        for (Block source : predecessors) {
            if (unmatched.contains(source)) report(phi, "has no input from " + source);
        }
    }

    private void checkInstruction(Inst inst, @Nullable Dominators dominators) {
        String fault = TypeRules.check(inst);
        if (fault != null) report(inst, fault);
        if (inst.op() == Op.CALL && fn.module().function(inst.callee().name()) != inst.callee()) {
            report(inst, "calls " + inst.callee() + ", which is not in the module");
        }
        for (int i = 0; i < inst.operandCount(); i++) {
            Value operand = inst.operand(i);
            if (!isInScope(operand)) {
                report(inst, "uses " + operand + ", which was deleted or belongs elsewhere");
            } else if (dominators != null
                    && operand instanceof Inst definition
                    && !dominatesUse(definition, inst, i, dominators)) {
                report(inst, "uses " + operand + ", which does not dominate it");
            }
        }
    }

    private boolean isInScope(Value value) {
        if (value instanceof Inst inst) return inst.isPlaced() && contains(inst.parent());
        if (value instanceof Global global) return fn.module().global(global.name()) == global;
        return !(value instanceof Param param)
                || (param.index() < fn.params().size() && fn.param(param.index()) == param);
    }

    private boolean dominatesUse(Inst definition, Inst user, int index, Dominators dominators) {
        boolean onEdge = user.op() == Op.PHI && index < user.blockCount();
        Block at = onEdge ? user.block(index) : user.parent();
        if (!dominators.isReachable(at)) return true;
        if (!onEdge && definition.parent() == at)
            return places[definition.id()] < places[user.id()];
        return dominators.dominates(definition.parent(), at);
    }
}
