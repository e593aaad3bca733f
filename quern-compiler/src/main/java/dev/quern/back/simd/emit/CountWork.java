package dev.quern.back.simd.emit;

import dev.quern.back.simd.plan.Allocation;
import dev.quern.back.simd.plan.Arithmetic;
import dev.quern.back.simd.plan.MemoryPlan;
import dev.quern.ir.AtomicOp;
import dev.quern.ir.Block;
import dev.quern.ir.Builder;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.transform.PassDriver;
import dev.quern.transform.memory.PromoteLocals;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Makes vectorized code count its arithmetic, and the bytes that it asks of each buffer. A function
 * keeps its counts in variables, and adds them to this object's totals when it returns.
 */
public final class CountWork {
    /** Stands for whatever is reached by atomics, or through a pointer's tag. */
    public static final int UNTRACED = 0;

    /** Threads add to different copies of the totals, chosen by where their stacks lie. */
    private static final int COPIES = 61;

    private static final int STACK_BITS = 20;
    private static final int KINDS = Arithmetic.values().length;

    private final GroupCode code;
    private final Set<Integer> buffers = new HashSet<>();
    private final long copySize;
    private final MemorySegment totals;

    /** The code must not run once the arena is closed. */
    public CountWork(GroupCode code, MemoryPlan plan, Arena arena) {
        this.code = code;
        for (Allocation each : plan.allocations()) {
            if (each.kind() == Allocation.Kind.ARGUMENT) buffers.add(each.number());
        }
        long size = (long) Long.BYTES * counter(plan.numberLimit() + 1, false);
        copySize = Math.ceilDiv(size, MemoryPlan.LINE) * MemoryPlan.LINE;
        totals = arena.allocate(COPIES * copySize, MemoryPlan.LINE);
    }

    /** Adds the counting to the code's module, and gives that. */
    public Module instrument() {
        for (Function fn : code.module().functions()) {
            if (!fn.isDeclaration()) instrument(fn);
        }
        return code.module();
    }

    public long operations(Arithmetic kind) {
        return total(kind.ordinal());
    }

    /** By an allocation's number. Each lane of a gather or a scatter asks for a cache line. */
    public long bytes(int number, boolean written) {
        return total(counter(number, written));
    }

    private static int counter(int number, boolean written) {
        return KINDS + 2 * number + (written ? 1 : 0);
    }

    private long total(int counter) {
        long sum = 0;
        for (int i = 0; i < COPIES; i++)
            sum += totals.get(ValueLayout.JAVA_LONG, i * copySize + (long) Long.BYTES * counter);
        return sum;
    }

    private void instrument(Function fn) {
        var amounts = new LinkedHashMap<Block, Map<Integer, Long>>();
        for (Block block : fn.blocks()) amounts.put(block, workIn(block));
        var counts = new TreeMap<Integer, EmittedVariable>();
        amounts.forEach((block, work) -> {
            Builder b = Builder.before(block.terminator());
            work.forEach((counter, amount) -> {
                EmittedVariable count =
                        counts.computeIfAbsent(counter, _ -> new EmittedVariable(fn, Type.I64));
                count.set(b, b.op(Op.ADD, count.get(b), amount));
            });
        });
        Builder entry = Builder.before(fn.entry().terminator());
        Value stack = entry.cast(Op.PTRTOINT, entry.alloca(1, 1), Type.I64);
        Value copy = entry.op(Op.UREM, entry.op(Op.LSHR, stack, STACK_BITS), COPIES);
        Value address = entry.op(Op.ADD, entry.op(Op.MUL, copy, copySize), totals.address());
        Value own = entry.cast(Op.INTTOPTR, address, Environment.POINTER);
        for (Block block : fn.blocks()) {
            if (!block.terminator().is(Op.RET)) continue;
            Builder b = Builder.before(block.terminator());
            counts.forEach((counter, count) ->
                    b.atomic(
                            AtomicOp.ADD,
                            b.ptrAdd(own, (long) Long.BYTES * counter),
                            count.get(b)));
        }
        new PassDriver().run(new PromoteLocals(), fn);
    }

    /** What one pass through a block adds to each counter. */
    private Map<Integer, Long> workIn(Block block) {
        var work = new TreeMap<Integer, Long>();
        for (Inst inst : block) {
            switch (inst.op()) {
                case LOAD, MASKED_LOAD, GATHER -> addAccess(work, inst, inst.type(), false);
                case STORE, MASKED_STORE, SCATTER ->
                        addAccess(work, inst, inst.operand(1).type(), true);
                case ATOMIC_RMW, CMPXCHG -> {
                    addAccess(work, inst, inst.type(), false);
                    addAccess(work, inst, inst.type(), true);
                }
                default -> {
                    Arithmetic kind = Arithmetic.of(inst);
                    if (kind != null)
                        work.merge(kind.ordinal(), kind.operationsIn(inst), Long::sum);
                }
            }
        }
        return work;
    }

    private void addAccess(Map<Integer, Long> work, Inst access, Type type, boolean writes) {
        boolean isTraced = access.aliasClass() != 0 && access.aliasClass() != Environment.BUFFERS;
        int number = isTraced ? access.aliasClass() - Environment.BUFFERS : UNTRACED;
        if (isTraced && !buffers.contains(number)) return;
        long bytes = type.storeSize(64);
        if (access.is(Op.GATHER) || access.is(Op.SCATTER))
            bytes = (long) MemoryPlan.LINE * type.lanes();
        else if (code.scattered().contains(number)) bytes = Math.max(bytes, MemoryPlan.LINE);
        work.merge(counter(number, writes), bytes, Long::sum);
    }
}
