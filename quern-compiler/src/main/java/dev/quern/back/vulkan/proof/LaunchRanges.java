package dev.quern.back.vulkan.proof;

import dev.quern.analysis.CallGraph;
import dev.quern.analysis.IntRange;
import dev.quern.analysis.Ranges;
import dev.quern.back.vulkan.proof.LaunchFacts.Kind;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The ranges of a kernel's integers and pointers, in whichever launch was last assumed. */
final class LaunchRanges implements Ranges.Known, FixedValues.Leaves {
    /** Vulkan's ids have 32 bits. */
    private static final long LARGEST_ID = (1L << Integer.SIZE) - 1;

    /** The fact that a word which the host sets stands for. */
    record ArgumentWord(Kind kind, int ordinal, int offset) {}

    private final List<Integer> groupSize;
    private final int pointerBits;
    private final Map<String, ArgumentWord> words;
    private final FixedValues fixed;
    private final Map<Function, Ranges> ranges = new HashMap<>();
    private final Map<Param, List<Inst>> calls = new HashMap<>();
    private final Map<Param, IntRange> parameters = new HashMap<>();
    private final List<Premises.Premise> read = new ArrayList<>();
    private LaunchFacts launch = LaunchFacts.NONE;

    /**
     * Analyses a kernel and its callees, which must not change while it is in use.
     *
     * @param words by the name of the intrinsic that reads each
     */
    LaunchRanges(Function kernel, List<Function> functions, Map<String, ArgumentWord> words) {
        this.words = words;
        groupSize = kernel.kernelInfo().requiredGroupSize();
        pointerBits = kernel.module().pointerBits();
        for (Function fn : functions) {
            for (Inst call : CallGraph.calls(fn)) {
                for (Param param : call.callee().params())
                    calls.computeIfAbsent(param, _ -> new ArrayList<>()).add(call);
            }
        }
        fixed = new FixedValues(functions, this);
    }

    void assume(LaunchFacts facts) {
        launch = facts;
        fixed.forget();
        parameters.clear();
        read.clear();
    }

    /** The facts that have been read since {@link #assume}. */
    Premises premises() {
        return new Premises(List.copyOf(read));
    }

    long fact(Kind kind, int index) {
        return fact(kind, index, 0);
    }

    private long fact(Kind kind, int index, int offset) {
        if (kind == Kind.LOCAL_SIZE && !groupSize.isEmpty()) return groupSize.get(index);
        for (Premises.Premise each : read) {
            if (each.kind() == kind && each.index() == index && each.offset() == offset)
                return each.value();
        }
        long value = launch.get(kind, index, offset);
        read.add(new Premises.Premise(kind, index, offset, value));
        return value;
    }

    /** The range of an instruction's operand. That of a pointer is its offset from its origin. */
    IntRange at(Value operand, Inst user) {
        Function fn = user.parent().function();
        return ranges.computeIfAbsent(fn, _ -> new Ranges(fn, this)).at(operand, user.parent());
    }

    /** The calls that pass a parameter. The kernel's own have none. */
    List<Inst> callsOf(Param param) {
        return calls.getOrDefault(param, List.of());
    }

    @Override
    public boolean cutsLoopsShort() {
        return true;
    }

    @Override
    public @Nullable IntRange ofInput(Value input) {
        if (input.type().isPointer()) return IntRange.constant(pointerBits, 0);
        if (!(input instanceof Param param) || !(param.type() instanceof Type.Int)) return null;
        IntRange range = parameters.get(param);
        if (range != null) return range;
        for (Inst call : callsOf(param)) {
            IntRange passed = at(call.operand(param.index()), call);
            range = range == null ? passed : range.union(passed);
            if (range.isAny()) break;
        }
        if (range != null) parameters.put(param, range);
        return range;
    }

    @Override
    public @Nullable IntRange of(Inst inst) {
        if (inst.is(Op.ALLOCA)) return IntRange.constant(pointerBits, 0);
        if (inst.op().kind() == Op.Kind.WORK_ITEM) return ofQuery(inst);
        return fixed.of(inst) instanceof Constant.Scalar known
                ? IntRange.constant(known.type().bits(), known.bits())
                : null;
    }

    @Override
    public boolean isLeaf(Inst inst) {
        return switch (inst.op()) {
            case GLOBAL_OFFSET, GLOBAL_SIZE, LOCAL_SIZE, ENQUEUED_LOCAL_SIZE, NUM_GROUPS -> true;
            case CALL -> words.containsKey(inst.callee().name());
            default -> false;
        };
    }

    @Override
    public @Nullable Constant valueOf(Inst leaf) {
        if (!leaf.is(Op.CALL)) {
            IntRange range = ofQuery(leaf);
            return range.min() == range.max() ? Constant.of(leaf.type(), range.min()) : null;
        }
        ArgumentWord word = Objects.requireNonNull(words.get(leaf.callee().name()));
        long value = fact(word.kind(), word.ordinal(), word.offset());
        return value == LaunchFacts.UNKNOWN ? null : Constant.i32((int) value);
    }

    private IntRange ofQuery(Inst query) {
        int bits = query.type().bits();
        IntRange any = IntRange.between(bits, 0, LARGEST_ID);
        if (query.operandCount() == 0) return any;
        int axis = (int) ((Constant.Scalar) query.operand(0)).bits();
        long local = fact(Kind.LOCAL_SIZE, axis);
        if (local == LaunchFacts.UNKNOWN) return any;
        if (query.is(Op.LOCAL_ID)) return IntRange.between(bits, 0, local - 1);
        if (query.is(Op.ENQUEUED_LOCAL_SIZE)) return IntRange.constant(bits, local);
        long global = fact(Kind.GLOBAL_SIZE, axis);
        long offset = fact(Kind.GLOBAL_OFFSET, axis);
        if (global == LaunchFacts.UNKNOWN || offset == LaunchFacts.UNKNOWN) return any;
        return switch (query.op()) {
            // Work-items that overhang the range return before they access anything.
            case GLOBAL_ID -> IntRange.between(bits, offset, offset + global - 1);
            case GROUP_ID -> IntRange.between(bits, 0, Math.ceilDiv(global, local) - 1);
            case LOCAL_SIZE -> IntRange.between(bits, (global - 1) % local + 1, local);
            case NUM_GROUPS -> IntRange.constant(bits, Math.ceilDiv(global, local));
            case GLOBAL_SIZE -> IntRange.constant(bits, global);
            case GLOBAL_OFFSET -> IntRange.constant(bits, offset);
            default -> any;
        };
    }
}
