package dev.quern.eval;

import dev.quern.eval.Monitor.Use;
import dev.quern.ir.Function;
import dev.quern.ir.InnerArray;
import dev.quern.ir.Param;
import dev.quern.ir.Type;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * Tracks which bits of one work-item's registers are undefined, as Valgrind's Memcheck does, and
 * reports to its {@link Monitor}. Copying and computing with an undefined value is harmless.
 *
 * <p>A builtin's body may branch on a lane that the program never uses. So a branch on an undefined
 * value in such a body only taints the call's result, and is not reported yet.
 */
final class Shadow {
    /** The origin of undefined bits that come from no variable. */
    private static final String UNNAMED = "";

    private static final String WAIT_GROUP_EVENTS = "_Z17wait_group_events";

    private final long[] r;
    private final long[] undefined;
    private final @Nullable String[] origins;
    private final Allocations allocations;
    private final ShadowMemory memory;
    private final Monitor monitor;

    /** For each call in progress, the origin of an undefined value that it has branched on. */
    private final @Nullable String[] taints;

    private int depth;

    /** How many of the calls in progress are of library functions. */
    private int libraryCalls;

    Shadow(
            RegisterCode code,
            long[] registers,
            Allocations allocations,
            InterpreterMemory values,
            Monitor monitor) {
        r = registers;
        undefined = new long[registers.length];
        origins = new String[registers.length];
        taints = new String[code.root().depth()];
        this.allocations = allocations;
        this.monitor = monitor;
        memory = new ShadowMemory(this, registers, values, code.privateSize(), monitor);
    }

    /** Looks at a step that is about to run, and tells whether it may. */
    boolean admits(Step s) {
        // Most steps end here, which spares them a second unpredictable jump on their kind.
        if (s.isLaneWise && (undefined[s.a] | undefined[s.b] | undefined[s.c]) == 0) {
            undefined[s.to] = 0;
            return true;
        }
        return inspect(s);
    }

    private boolean inspect(Step s) {
        switch (s.kind) {
            case MOVE -> copy(s.to, s.a);
            case JUMP, SUB_GROUP, BARRIER, UNREACHABLE -> {}
            case BRANCH, SWITCH -> use(s.a, Use.BRANCH);
            case LOAD, STORE, ATOMIC_RMW, CMPXCHG, MEMCPY, MEMSET -> {
                return memory.admits(s);
            }
            case SUBSCRIPT -> subscript(s);
            case LANE -> checkLane(s);
            case ENTER -> enter(s);
            case CALL -> call(s);
            case RETURN -> leave(s);
            case WORK_ITEM, IMAGE_INFO -> undefined[s.to] = 0;
            case REPACK -> repack(s);
            case EXTRACT -> copyLane(s.to, s.a + lane(s, s.b), s.b);
            case INSERT -> copyLane(s.to + lane(s, s.c), s.b, s.c);
            default -> compute(s);
        }
        return true;
    }

    private void compute(Step s) {
        boolean skipsB =
                undefined[s.b] == 0
                        || (s.kind == Step.Kind.SELECT && r[s.a] == 0 && undefined[s.c] != 0);
        int culprit = undefined[s.a] != 0 ? s.a : skipsB ? s.c : s.b;
        set(s.to, UndefinedBits.of(s, r, undefined), origins[culprit]);
    }

    private void subscript(Step s) {
        InnerArray array = Objects.requireNonNull(s.source.innerArray());
        long offset = Arithmetic.signed(s.bits, r[s.b]);
        if (undefined[s.b] == 0 && (offset < 0 || offset >= array.length() * array.stride())) {
            long pointer = Pointers.advance(r[s.a], offset);
            Allocation allocation = allocations.of(pointer);
            // Outside the allocation, the access itself is reported.
            if (allocation != null && allocation.contains(Pointers.offset(pointer), 1))
                monitor.badIndex(allocation, array, offset / array.stride());
        }
        if ((undefined[s.a] | undefined[s.b]) == 0) undefined[s.to] = 0;
        else compute(s);
    }

    private void checkLane(Step s) {
        long subscript = Arithmetic.signed(s.bits, r[s.a]);
        if (undefined[s.a] != 0) {
            compute(s);
            return;
        }
        undefined[s.to] = 0;
        if (subscript < 0 || subscript >= r[s.b]) monitor.badLane(subscript, (int) r[s.b]);
    }

    private void copy(int to, int from) {
        set(to, undefined[from], origins[from]);
    }

    private int lane(Step s, int register) {
        return (int) Long.remainderUnsigned(r[register], s.lanes);
    }

    private void copyLane(int to, int from, int index) {
        if (undefined[index] == 0) copy(to, from);
        else set(to, -1, origins[index]);
    }

    private void repack(Step s) {
        String origin = origin(s.a, s.lanes);
        Interpreter.repack(s, undefined);
        Arrays.fill(origins, s.to, s.to + s.source.type().lanes(), origin);
    }

    private void enter(Step s) {
        Step.Unset unset = Objects.requireNonNull(s.unset);
        System.arraycopy(unset.bits(), 0, undefined, s.to, s.values.length);
        System.arraycopy(unset.names(), 0, origins, s.to, s.values.length);
        memory.forgetPrivate(unset.privateStart(), unset.privateEnd());
    }

    private void call(Step s) {
        taints[++depth] = null;
        if (!s.source.callee().has(Function.Trait.LIBRARY) || ++libraryCalls > 1) return;
        List<Param> params = s.source.callee().params();
        if (params.isEmpty()) return;
        if (params.getFirst().type() instanceof Type.Image) {
            Allocation image = allocations.of(r[s.to]);
            if (image != null) monitor.imageCall(s.source, image, arguments(s));
        } else if (params.getLast().type().equals(Type.Handle.EVENT)) {
            monitor.asyncCopy(arguments(s));
        } else if (s.source.callee().name().startsWith(WAIT_GROUP_EVENTS)) {
            monitor.asyncWait();
        }
    }

    private long[] arguments(Step call) {
        return Arrays.copyOfRange(r, call.to, call.to + call.lanes);
    }

    private void leave(Step s) {
        if (depth == 0) return;
        if (libraryCalls > 0) libraryCalls--;
        String taint = taints[depth--];
        if (taint == null) return;
        for (int lane = 0; lane < s.lanes; lane++) set(s.to + lane, s.mask, taint);
        if (s.lanes > 0) return;
        // With no result to taint, the taint passes to the calling builtin, or is reported.
        if (libraryCalls > 0) taints[depth] = taint;
        else monitor.undefinedUse(Use.BRANCH, named(taint));
    }

    /** Notes that a register decides a branch or is an address. */
    void use(int register, Use use) {
        if (undefined[register] == 0) return;
        String origin = origins[register];
        if (libraryCalls > 0) taints[depth] = origin == null ? UNNAMED : origin;
        else monitor.undefinedUse(use, named(origin));
    }

    static @Nullable String named(@Nullable String origin) {
        return UNNAMED.equals(origin) ? null : origin;
    }

    long undefined(int register) {
        return undefined[register];
    }

    /** Where the first undefined bits of some registers came from. */
    @Nullable String origin(int first, int count) {
        for (int register = first; register < first + count; register++) {
            if (undefined[register] != 0) return origins[register];
        }
        return null;
    }

    void set(int register, long bits, @Nullable String origin) {
        undefined[register] = bits;
        if (bits != 0) origins[register] = origin;
    }
}
