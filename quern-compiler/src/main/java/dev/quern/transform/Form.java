package dev.quern.transform;

import dev.quern.analysis.Dominators;
import dev.quern.analysis.Loop;
import dev.quern.analysis.Loops;
import dev.quern.ir.Block;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;

import java.util.List;
import java.util.Locale;

/** A property of the IR that a {@link Step} needs, ensures or undoes. */
public enum Form {
    /** The newest code, the program's or the library's, is as the front end wrote it. */
    UNOPTIMISED,
    /** Builtins have bodies, apart from those that the target takes as calls. */
    LINKED,
    NO_PRINTF,
    /** No kernel can reach an {@code unreachable}. */
    NO_TRAPS,
    /** There is no {@code memcpy} or {@code memset}. */
    NO_BLOCK_MEMORY,
    /** Each operation is one that the target has. */
    LEGAL_OPERATIONS,
    /** No division can trap. In the IR none does, so the optimiser would undo the guards. */
    GUARDED_DIVISIONS,
    /** No arithmetic is done on vectors. */
    SCALAR_ARITHMETIC,
    /** Every cycle has one header. */
    REDUCIBLE,

    // The SIMD back end.
    /** The module is a copy that holds one kernel and what it calls. */
    ONE_KERNEL,
    /** Work-item functions are written in terms of chunks and lanes. */
    LANE_IDS,
    NO_SWITCHES,
    /** Each function has one return, and no other way to end. */
    ONE_EXIT,
    /** Each loop has one preheader and one latch, which both jump to the header. */
    SIMPLE_LOOPS,
    /** Each derived pointer is one offset from its origin. */
    REBASED_POINTERS,
    /** The module runs whole work-groups, one work-item to a lane. */
    VECTORIZED,

    // The Vulkan back end and device.
    /** Images and samplers are used only in the kernel that they are passed to. */
    INLINED_IMAGES,
    /** The module has the variable through which a kernel and its host signal each other. */
    CONTROL_BLOCK,
    /** Quotients and square roots are built from what Vulkan promises. */
    BUILT_QUOTIENTS,
    /** Each kernel has an entry point, and its own copy of the functions that touch memory. */
    ENTRY_POINTS,
    /** It is decided how each argument is passed. */
    SHADER_ARGUMENTS,
    /** Image builtins are Vulkan's instructions. */
    SHADER_IMAGES,
    /** Ids and sizes come from Vulkan's built-in variables and the host's constants. */
    SHADER_IDS,
    /** Vectors have at most four lanes, except where they cross a call. */
    NARROW_VECTORS,
    /** Memory is reached by byte offsets into known blocks. */
    NO_POINTERS,
    /** Memory is reached as elements of arrays. */
    ELEMENT_ACCESSES,
    /** Descriptors are numbered, and the host's values have their places. */
    BINDINGS;

    /** Whether a function visibly lacks this form. Not every form shows in the IR. */
    boolean isBrokenIn(Function fn) {
        if (this == SIMPLE_LOOPS) {
            for (Loop loop : new Loops(fn, new Dominators(fn)).innerFirst()) {
                if (!isOneJump(loop.entries()) || !isOneJump(loop.latches())) return true;
            }
        }
        if (this == REDUCIBLE) return !new Dominators(fn).isReducible();
        List<Inst> all = fn.instructions();
        if (this == ONE_EXIT && all.stream().filter(inst -> inst.op() == Op.RET).count() > 1)
            return true;
        return all.stream().anyMatch(this::forbids);
    }

    private static boolean isOneJump(List<Block> blocks) {
        return blocks.size() == 1 && blocks.getFirst().terminator().op() == Op.JUMP;
    }

    private boolean forbids(Inst inst) {
        Op op = inst.op();
        return switch (this) {
            case NO_PRINTF ->
                    op == Op.CALL
                            && inst.callee().isDeclaration()
                            && inst.callee().name().equals("printf");
            case NO_TRAPS -> op == Op.UNREACHABLE && inst.parent().function().isKernel();
            case ONE_EXIT -> op == Op.UNREACHABLE;
            case NO_BLOCK_MEMORY -> op == Op.MEMCPY || op == Op.MEMSET;
            case SCALAR_ARITHMETIC -> op.kind() == Op.Kind.ARITHMETIC && inst.type().isVector();
            case NARROW_VECTORS -> op.kind() == Op.Kind.ARITHMETIC && inst.type().lanes() > 4;
            case LANE_IDS -> op == Op.GLOBAL_ID;
            case NO_SWITCHES -> op == Op.SWITCH;
            case SHADER_IDS, VECTORIZED -> op.kind() == Op.Kind.WORK_ITEM;
            case NO_POINTERS -> op == Op.PTRADD || op == Op.LOAD || op == Op.STORE;
            default -> false;
        };
    }

    /** The name in messages and listings, such as {@code no-switches}. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
