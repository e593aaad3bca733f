package dev.quern.eval;

import dev.quern.ir.Inst;
import dev.quern.ir.Location;
import dev.quern.ir.Op;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** Runs one work-item at a time, stopping wherever it needs others. It can be started again. */
public final class Interpreter {
    /** Why {@link #resume} returned. */
    public enum Status {
        FINISHED,
        /** It has run for a while, and lets its caller decide whether to go on. */
        PAUSED,
        AT_BARRIER,
        /** At a sub-group operation, or at a point where its sub-group's lanes reconverge. */
        AT_SUB_GROUP,
        UNREACHABLE
    }

    /** Answers the operations of kind {@code WORK_ITEM}. */
    @FunctionalInterface
    public interface Position {
        /** The operation's value. For one that takes no dimension, that argument means nothing. */
        long query(Op op, int dimension);
    }

    /**
     * A scalar that passes between work-items.
     *
     * @param undefined a mask of its undefined bits
     * @param origin the variable that they came from, if known
     */
    public record Datum(long bits, long undefined, @Nullable String origin) {}

    /** How many jumps and calls {@link #resume} makes before it pauses. */
    private static final int JUMPS_PER_SLICE = 20_000;

    private static final Object ATOMICS = new Object();

    private final Step[] steps;
    private final Routine root;
    private final InterpreterMemory memory;
    private final Position position;
    private final long[] registers;
    private final @Nullable Shadow shadow;

    /** The step of each call in progress, and then the step where the work-item has stopped. */
    private final int[] stack;

    private int depth;
    private int next;

    /** One without a monitor, that stops at any bad access. */
    public Interpreter(RegisterCode code, Allocations allocations, Position position) {
        this(code, allocations, position, null, null);
    }

    /**
     * With a monitor, the work-item runs more slowly and goes on after a bad access.
     *
     * @param badReads if given, takes the bad reads in place of the monitor; what lies outside
     *     reads as zero
     */
    public Interpreter(
            RegisterCode code,
            Allocations allocations,
            Position position,
            @Nullable Monitor monitor,
            @Nullable Consumer<MemoryFault> badReads) {
        steps = code.steps();
        root = code.root();
        memory = new InterpreterMemory(allocations, code.privateSize(), badReads);
        this.position = position;
        registers = new long[root.registerEnd()];
        stack = new int[root.depth()];
        shadow = monitor == null ? null : new Shadow(code, registers, allocations, memory, monitor);
    }

    /** Goes to the function's start. The arguments are bit patterns, one for each lane. */
    public void start(long[] arguments) {
        System.arraycopy(arguments, 0, registers, root.parameters(), arguments.length);
        depth = 0;
        next = root.entry();
    }

    /**
     * Runs until the next stop.
     *
     * @throws MemoryFault at a bad access
     */
    public Status resume() {
        long[] r = registers;
        int jumps = JUMPS_PER_SLICE;
        int at = next;
        try {
            while (jumps > 0) {
                Step s = steps[at++];
                if (shadow != null) {
                    stack[depth] = at - 1;
                    if (!shadow.admits(s)) continue;
                }
                switch (s.kind) {
                    case MOVE -> r[s.to] = r[s.a];
                    case ADD -> r[s.to] = (r[s.a] + r[s.b]) & s.mask;
                    case SUB -> r[s.to] = (r[s.a] - r[s.b]) & s.mask;
                    case MUL -> r[s.to] = (r[s.a] * r[s.b]) & s.mask;
                    case AND -> r[s.to] = r[s.a] & r[s.b];
                    case OR -> r[s.to] = r[s.a] | r[s.b];
                    case XOR -> r[s.to] = r[s.a] ^ r[s.b];
                    case SHL -> r[s.to] = (r[s.a] << r[s.b]) & s.mask;
                    case LSHR -> r[s.to] = r[s.a] >>> r[s.b];
                    case FADD32 -> r[s.to] = bits(real(r[s.a]) + real(r[s.b]));
                    case FSUB32 -> r[s.to] = bits(real(r[s.a]) - real(r[s.b]));
                    case FMUL32 -> r[s.to] = bits(real(r[s.a]) * real(r[s.b]));
                    case SELECT -> r[s.to] = r[s.a] != 0 ? r[s.b] : r[s.c];
                    case JUMP, BRANCH, SWITCH, CALL -> {
                        if (s.kind == Step.Kind.CALL) stack[depth++] = at - 1;
                        at = target(s, r[s.a]);
                        jumps--;
                    }
                    case RETURN -> {
                        if (depth == 0) return Status.FINISHED;
                        at = stack[--depth] + 1;
                    }
                    case BARRIER -> {
                        return Status.AT_BARRIER;
                    }
                    case SUB_GROUP -> {
                        return Status.AT_SUB_GROUP;
                    }
                    case UNREACHABLE -> {
                        return Status.UNREACHABLE;
                    }
                    default -> {
                        // A tolerated read asks where the work-item is.
                        stack[depth] = at - 1;
                        compute(s, r);
                    }
                }
            }
            return Status.PAUSED;
        } finally {
            next = at;
            stack[depth] = at - 1;
        }
    }

    private static int target(Step s, long selector) {
        if (s.kind == Step.Kind.BRANCH) return s.targets[selector != 0 ? 0 : 1];
        for (int i = 0; i < s.values.length; i++) {
            if (s.values[i] == selector) return s.targets[i + 1];
        }
        return s.targets[0];
    }

    private void compute(Step s, long[] r) {
        long a = r[s.a];
        long b = r[s.b];
        switch (s.kind) {
            case ARITHMETIC, LANE ->
                    r[s.to] = Arithmetic.apply(s.source.op(), s.bits, a, b, r[s.c]);
            case UNFUSED_MULADD -> r[s.to] = Arithmetic.multiplyAdd(s.bits, a, b, r[s.c], false);
            case COMPARE ->
                    r[s.to] = Arithmetic.compare(s.source.comparison(), s.bits, a, b) ? 1 : 0;
            case CAST -> r[s.to] = Arithmetic.cast(s.source.op(), s.bits, Long.bitCount(s.mask), a);
            case PTRADD, SUBSCRIPT -> r[s.to] = Pointers.advance(a, Arithmetic.signed(s.bits, b));
            case LOAD -> memory.load(s, r);
            case STORE -> memory.store(a, s.bits, s.lanes, r, s.b);
            case ENTER -> System.arraycopy(s.values, 0, r, s.to, s.values.length);
            case WORK_ITEM -> r[s.to] = position.query(s.source.op(), (int) a) & s.mask;
            case REPACK -> repack(s, r);
            case EXTRACT -> r[s.to] = r[s.a + (int) Long.remainderUnsigned(b, s.lanes)];
            case INSERT -> r[s.to + (int) Long.remainderUnsigned(r[s.c], s.lanes)] = b;
            case ADDRESS_SPACE -> r[s.to] = memory.addressSpace(a);
            case IMAGE_INFO -> r[s.to] = memory.imageInfo(a, (int) b) & s.mask;
            case MEMCPY -> memory.copy(s, a, b, r[s.c]);
            case MEMSET -> memory.fill(a, (byte) b, r[s.c]);
            case ATOMIC_RMW, CMPXCHG -> atomic(s, r);
            default -> throw new AssertionError(s.kind);
        }
    }

    static void repack(Step s, long[] r) {
        int toBits = Long.bitCount(s.mask);
        int total = s.bits * s.lanes;
        Arrays.fill(r, s.to, s.to + total / toBits, 0);
        for (int bit = 0, count; bit < total; bit += count) {
            count = Math.min(s.bits - bit % s.bits, toBits - bit % toBits);
            long piece = (r[s.a + bit / s.bits] >>> (bit % s.bits)) & Arithmetic.mask(count);
            r[s.to + bit / toBits] |= piece << (bit % toBits);
        }
    }

    private void atomic(Step s, long[] r) {
        long pointer = r[s.a];
        memory.check(pointer, s.bits / Byte.SIZE, true);
        // Launches on other threads may share the buffer.
        synchronized (ATOMICS) {
            update(s, r, pointer);
        }
    }

    private void update(Step s, long[] r, long pointer) {
        memory.load(pointer, s.bits, 1, r, s.to);
        long old = r[s.to];
        if (s.kind == Step.Kind.CMPXCHG) {
            if (old == r[s.b]) r[s.to] = r[s.c];
        } else {
            Op combiner = s.source.atomicOp().combiner();
            r[s.to] =
                    combiner == null ? r[s.b] : Arithmetic.apply(combiner, s.bits, old, r[s.b], 0);
        }
        memory.store(pointer, s.bits, 1, r, s.to);
        r[s.to] = old;
    }

    private static float real(long bits) {
        return Float.intBitsToFloat((int) bits);
    }

    private static long bits(float real) {
        return Integer.toUnsignedLong(Float.floatToRawIntBits(real));
    }

    /** One lane of the finished function's result. */
    long result(int lane) {
        return registers[root.result() + lane];
    }

    /**
     * The operation at which the work-item has stopped; a terminator where lanes only reconverge.
     */
    public Op operation() {
        return steps[stack[depth]].source.op();
    }

    /**
     * The first or second operand of the barrier or sub-group operation at which it has stopped.
     */
    public long operand(int index) {
        Step step = steps[stack[depth]];
        return registers[index == 0 ? step.a : step.b];
    }

    /** That operation's first operand, with what a monitored work-item knows about it. */
    public Datum datum() {
        int register = steps[stack[depth]].a;
        if (shadow == null) return new Datum(registers[register], 0, null);
        return new Datum(
                registers[register], shadow.undefined(register), shadow.origin(register, 1));
    }

    /** Gives that operation its result. */
    public void setResult(Datum result) {
        Step step = steps[stack[depth]];
        registers[step.to] = result.bits();
        if (shadow != null) shadow.set(step.to, result.undefined() & step.mask, result.origin());
    }

    /**
     * Orders two stopped work-items by how far they have come. Zero means the same step and call
     * stack.
     */
    public int compareProgress(Interpreter other) {
        return Arrays.compare(stack, 0, depth + 1, other.stack, 0, other.depth + 1);
    }

    /** The instruction at which the work-item has stopped, and then the calls that led there. */
    public List<Inst> trace() {
        var trace = new ArrayList<Inst>();
        for (int level = depth; level >= 0; level--) trace.add(steps[stack[level]].source);
        return trace;
    }

    /** Where in the user's source it has stopped. Inside a builtin, that is the call. */
    public @Nullable Location location() {
        return steps[site()].source.location();
    }

    /** The same location, with the calls that led there. */
    public @Nullable Location locationWithCalls() {
        Location location = null;
        for (Inst inst : trace()) {
            if (location == null) location = inst.location();
            else if (inst.location() != null)
                location = location.within(inst.callee().name(), inst.location());
        }
        return location;
    }

    /** The same location as a number, for {@link RegisterCode#location}. */
    public int site() {
        int level = depth;
        while (level > 0 && steps[stack[level]].source.location() == null) level--;
        return stack[level];
    }
}
