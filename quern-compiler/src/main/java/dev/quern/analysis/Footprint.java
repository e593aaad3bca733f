package dev.quern.analysis;

import dev.quern.abi.AddressSpace;
import dev.quern.analysis.Symbol.Kind;
import dev.quern.ir.Block;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Where a kernel reads and writes the buffers and images that it is passed, in terms of its
 * work-items' ids. It is most exact once calls are inlined, builtins that take pointers are linked,
 * vectors are split and invariants are out of their loops.
 */
public final class Footprint {
    /** What an access does. */
    public enum Mode {
        READ,
        WRITE,
        ATOMIC
    }

    /**
     * One read or write of an argument.
     *
     * @param index a buffer's offset in bytes, or an image's coordinates; empty if not known
     * @param isCertain whether every work-item makes the access
     * @param sweeps whether a loop repeats it in strides of the whole range until some limit, so
     *     that the range does not decide how far it gets. The index leaves that loop out
     */
    public record Access(
            int argument, Mode mode, List<Polynomial> index, boolean isCertain, boolean sweeps) {}

    private final List<Access> accesses = new ArrayList<>();
    private final Set<Symbol> sweepCounters = new HashSet<>();
    private final Function kernel;
    private final int dimensions;
    private final PointerOrigins origins;
    private final Polynomials polynomials;
    private final KernelSummary summary;

    /** Analyses a kernel for which {@link #dimensionsAsked} gave {@code dimensions}. */
    public Footprint(Function kernel, int dimensions) {
        this.kernel = kernel;
        this.dimensions = Math.max(1, dimensions);
        var dominators = new Dominators(kernel);
        var loops = new Loops(kernel, dominators);
        origins = new PointerOrigins(kernel);
        polynomials = new Polynomials(dominators, loops, origins, this.dimensions);
        for (Loop loop : loops.innerFirst()) {
            if (endsById(loop)) sweepCounters.add(Polynomials.counter(loop));
        }
        Block exit = null;
        for (Block block : dominators.order()) {
            if (block.terminator().op() != Op.RET) continue;
            exit = exit == null ? block : dominators.common(exit, block);
        }
        for (Block block : dominators.order()) {
            boolean isCertain = exit != null && dominators.dominates(block, exit);
            for (Inst inst : block) visit(inst, isCertain);
        }
        summary = KernelSummary.of(kernel);
    }

    /** One more than the last dimension in which the program's own code asks for an id. */
    public static int dimensionsAsked(Function kernel) {
        long count = 0;
        for (Function fn : CallGraph.calleesFirst(List.of(kernel))) {
            if (fn.has(Function.Trait.LIBRARY)) continue;
            for (Inst inst : fn.instructions()) {
                if (!inst.is(Op.GLOBAL_ID) && !inst.is(Op.GROUP_ID) && !inst.is(Op.LOCAL_ID))
                    continue;
                count = Math.max(count, ((Constant.Scalar) inst.operand(0)).bits() + 1);
            }
        }
        return (int) count;
    }

    /** The dimensions that a launch needs, at least 1. */
    public int dimensions() {
        return dimensions;
    }

    public List<Access> accesses() {
        return List.copyOf(accesses);
    }

    /** Whether the kernel asks for any id or size. */
    public boolean asksAboutRange() {
        return uses(Op.Kind.WORK_ITEM);
    }

    /** Whether atomics change an argument, or may hand out the places that are written. */
    public boolean accumulates() {
        boolean hasAtomics = summary.usesAny(Op.ATOMIC_RMW, Op.CMPXCHG);
        for (Access access : accesses) {
            if (access.mode() == Mode.ATOMIC) return true;
            for (Polynomial coordinate : access.index()) {
                if (hasAtomics && coordinate.has(Kind.LOADED)) return true;
            }
        }
        return false;
    }

    /** Whether the kernel asks for a global or a group id. */
    public boolean tellsGroupsApart() {
        return summary.usesAny(Op.GLOBAL_ID, Op.GROUP_ID);
    }

    /** Whether work-items wait for one another, or exchange values. */
    public boolean cooperates() {
        return uses(Op.Kind.CONVERGENT)
                || summary.functions().stream().anyMatch(fn -> fn.has(Function.Trait.CONVERGENT));
    }

    private boolean uses(Op.Kind kind) {
        return summary.operations().stream().anyMatch(op -> op.kind() == kind);
    }

    /** Whether a loop ends when a value that starts from the work-item's id reaches a limit. */
    private boolean endsById(Loop loop) {
        for (Block block : loop.blocks()) {
            Inst branch = block.terminator();
            if (branch.op() != Op.BRANCH) continue;
            if (loop.contains(branch.block(0)) && loop.contains(branch.block(1))) continue;
            if (!(branch.operand(0) instanceof Inst test) || test.op() != Op.ICMP) continue;
            Polynomial gap = polynomials.of(test.operand(0)).minus(polynomials.of(test.operand(1)));
            boolean hasId = gap.has(Kind.GLOBAL_ID) || gap.has(Kind.GROUP_ID);
            if (hasId && gap.symbols().contains(Polynomials.counter(loop))) return true;
        }
        return false;
    }

    private void visit(Inst inst, boolean isCertain) {
        switch (inst.op()) {
            case LOAD -> addBuffer(inst.operand(0), Mode.READ, true, isCertain);
            case STORE, MEMSET -> addBuffer(inst.operand(0), Mode.WRITE, true, isCertain);
            case ATOMIC_RMW, CMPXCHG -> addBuffer(inst.operand(0), Mode.ATOMIC, true, isCertain);
            case MEMCPY -> {
                addBuffer(inst.operand(0), Mode.WRITE, true, isCertain);
                addBuffer(inst.operand(1), Mode.READ, true, isCertain);
            }
            case CALL -> visitCall(inst, isCertain);
            default -> {}
        }
    }

    private void visitCall(Inst call, boolean isCertain) {
        Mode mode = call.hasEffects() ? Mode.WRITE : Mode.READ;
        for (Value operand : call.operands()) {
            if (operand.type() instanceof Type.Pointer) addBuffer(operand, mode, false, false);
        }
        if (call.operandCount() < 2 || !(call.operand(0) instanceof Param image)) return;
        if (!(image.type() instanceof Type.Image type)) return;
        Value place = call.operand(call.operand(1).type().equals(Type.Handle.SAMPLER) ? 2 : 1);
        var index = new ArrayList<Polynomial>();
        // The block functions, which a whole sub-group calls, count in bytes.
        if (!call.callee().has(Function.Trait.CONVERGENT)) {
            for (int axis = 0; axis < type.shape().axes(); axis++)
                index.add(polynomials.lane(place, axis));
        }
        add(image, call.type().isVoid() ? Mode.WRITE : Mode.READ, index, isCertain);
    }

    /** Adds an access for each argument that a pointer may lead into. */
    private void addBuffer(Value pointer, Mode mode, boolean isExact, boolean isCertain) {
        record Path(Value pointer, Polynomial beyond) {}
        var seen = new HashSet<Value>();
        var pending = new ArrayDeque<>(List.of(new Path(pointer, Polynomial.ZERO)));
        while (!pending.isEmpty()) {
            Path path = pending.remove();
            Value origin = origins.of(path.pointer());
            Polynomial offset = polynomials.of(path.pointer()).plus(path.beyond());
            if (origin instanceof Param param) {
                if (!isBuffer(param)) continue;
                add(
                        param,
                        mode,
                        isExact ? List.of(offset) : List.of(),
                        isCertain && seen.isEmpty());
            } else if (origin instanceof Inst source && seen.add(source)) {
                if (source.op() != Op.PHI && source.op() != Op.SELECT) {
                    addUntraced(source, mode);
                    continue;
                }
                for (Value choice : source.operands()) {
                    if (choice.type() instanceof Type.Pointer)
                        pending.add(new Path(choice, offset));
                }
            }
        }
    }

    /** A pointer that comes from memory, an integer or a call may lead into any buffer. */
    private void addUntraced(Inst origin, Mode mode) {
        AddressSpace space = Address.spaceOf(origin);
        if (space != AddressSpace.GLOBAL && space != AddressSpace.GENERIC) return;
        for (Param param : kernel.params()) {
            if (param.type().equals(Type.pointer(AddressSpace.GLOBAL)))
                add(param, mode, List.of(), false);
        }
    }

    private static boolean isBuffer(Param param) {
        AddressSpace space = Address.spaceOf(param);
        return space == AddressSpace.GLOBAL || space == AddressSpace.CONSTANT;
    }

    private void add(Param param, Mode mode, List<Polynomial> index, boolean isCertain) {
        boolean sweeps = false;
        var firstIteration = new ArrayList<Polynomial>();
        for (Polynomial coordinate : index) {
            for (Symbol symbol : coordinate.symbols()) {
                if (!sweepCounters.contains(symbol)) continue;
                Polynomial step = coordinate.coefficientOf(symbol);
                if (!step.has(Kind.GLOBAL_SIZE) && !step.has(Kind.NUM_GROUPS)) continue;
                sweeps = true;
                coordinate = coordinate.without(symbol);
            }
            firstIteration.add(coordinate);
        }
        accesses.add(new Access(param.index(), mode, firstIteration, isCertain, sweeps));
    }
}
