package dev.quern.cpu;

import dev.quern.abi.AddressSpace;
import dev.quern.abi.ImageField;
import dev.quern.back.simd.plan.Variant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.Type;
import dev.quern.runtime.spi.Argument;
import dev.quern.runtime.spi.Launch;
import dev.quern.runtime.spi.NdRange;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Chooses what a variant may assume about each argument. A small integer that steers a loop or an
 * address, such as a radius or a channel count, is taken as a constant until a launch changes it.
 * So is the size of a local argument.
 */
final class ArgumentFacts {
    private static final int LARGEST_CONSTANT = 64;

    /** A wrong guess costs one more compilation, which must stay cheap. */
    private static final int LARGEST_KERNEL = 4000;

    private static final long UNSEEN = Long.MIN_VALUE;
    private static final long UNSTEADY = Long.MAX_VALUE;

    /** A thread's copy of a buffer should stay in its cache. */
    private static final long LARGEST_PRIVATISED = 256 << 10;

    /** An update that changes nothing is only a load, and so many cost as much as one merge. */
    private static final int IDLE_UPDATES_A_MERGE = 32;

    private static final Set<Op> STEERING =
            EnumSet.of(Op.ICMP, Op.MUL, Op.SDIV, Op.UDIV, Op.SREM, Op.UREM, Op.SWITCH);
    private static final Set<Op> INDEX_ARITHMETIC =
            EnumSet.of(
                    Op.ADD, Op.SUB, Op.SHL, Op.LSHR, Op.ASHR, Op.SMIN, Op.SMAX, Op.UMIN, Op.UMAX,
                    Op.SEXT, Op.ZEXT, Op.TRUNC, Op.PHI);
    private static final Set<Op> INDEX_USES =
            EnumSet.of(
                    Op.ICMP,
                    Op.SDIV,
                    Op.UDIV,
                    Op.SREM,
                    Op.UREM,
                    Op.SWITCH,
                    Op.PTRADD,
                    Op.MEMCPY,
                    Op.MEMSET,
                    Op.SUB_GROUP_SHUFFLE,
                    Op.CALL);
    private static final Set<Op> NOT_INTO_DATA =
            EnumSet.complementOf(EnumSet.of(Op.SITOFP, Op.UITOFP, Op.ATOMIC_RMW, Op.CMPXCHG));

    private static final Variant.Fact ALIGNED = new Variant.Aligned();
    private static final Variant.Fact READ_ONLY = new Variant.ReadOnly();
    private static final Variant.Fact REGIONS = new Variant.Regions();

    /**
     * What a kernel does with an argument.
     *
     * @param isIndex whether it is an integer of 32 bits or more that is not just data, as a seed
     *     or a fill value is. Knowing more of those would cost compilations and gain nothing
     * @param isOnlyRead whether it is a pointer that is surely not written through
     * @param counters see {@link PrivatisedCounters#of}
     */
    record Use(
            boolean isIndex,
            boolean mayBeConstant,
            boolean isOnlyRead,
            Variant.@Nullable Counters counters) {}

    private final Use[] uses;
    private final int threads;

    /** By argument: the one value that it has had, or one of the two marks. Threads may race. */
    private final long[] seen;

    ArgumentFacts(List<Use> uses, int threads) {
        this.uses = uses.toArray(new Use[0]);
        this.threads = threads;
        seen = new long[uses.size()];
        for (int i = 0; i < seen.length; i++)
            seen[i] = uses.get(i).mayBeConstant() ? UNSEEN : UNSTEADY;
    }

    static List<Use> usesIn(Function kernel) {
        var uses = new ArrayList<Use>();
        boolean small = kernel.instructions().size() <= LARGEST_KERNEL;
        for (Param param : kernel.params()) {
            boolean isIndex =
                    param.type() instanceof Type.Int
                            && param.type().bits() >= 32
                            && reaches(param, INDEX_USES, NOT_INTO_DATA);
            boolean isLocal = param.type().equals(Type.pointer(AddressSpace.LOCAL));
            boolean mayBeConstant = small && (isLocal || (isIndex && steers(param)));
            uses.add(
                    new Use(
                            isIndex,
                            mayBeConstant,
                            PointerUses.isOnlyRead(param),
                            PrivatisedCounters.of(param)));
        }
        return uses;
    }

    /** Whether a comparison, a product or a quotient is computed from the parameter. */
    private static boolean steers(Param param) {
        return reaches(param, STEERING, INDEX_ARITHMETIC);
    }

    private static boolean reaches(Param param, Set<Op> goals, Set<Op> through) {
        var pending = new ArrayDeque<>(param.users());
        var visited = new BitSet();
        while (!pending.isEmpty()) {
            Inst inst = pending.pop();
            if (visited.get(inst.id())) continue;
            visited.set(inst.id());
            if (goals.contains(inst.op())) return true;
            if (through.contains(inst.op())) pending.addAll(inst.users());
        }
        return false;
    }

    /** The facts for a launch. A {@code general} variant assumes nothing of integers. */
    List<Variant.Fact> of(Launch launch, int lanes, boolean general, boolean distinctBuffers) {
        List<Argument> arguments = launch.arguments();
        var facts = new ArrayList<Variant.Fact>(arguments.size());
        for (int i = 0; i < arguments.size(); i++)
            facts.add(of(launch, i, lanes, general, distinctBuffers));
        return facts;
    }

    /**
     * Whether each integer argument that one lane count divides, and that may vary, a larger
     * divides too.
     */
    boolean alignAlike(Launch launch, int lanes, int more) {
        for (int i = 0; i < uses.length; i++) {
            if (!uses[i].isIndex() || !(launch.arguments().get(i) instanceof Argument.Bytes given))
                continue;
            long value = integer(given.bytes());
            if (value > LARGEST_CONSTANT && value % lanes == 0 && value % more != 0) return false;
        }
        return true;
    }

    private static long integer(byte[] bytes) {
        long value = bytes[bytes.length - 1];
        for (int i = bytes.length - 2; i >= 0; i--) value = (value << 8) | (bytes[i] & 0xFF);
        return value;
    }

    /** Whether a launch has just the facts of a variant that is not general. */
    boolean hold(Variant variant, Launch launch, boolean distinctBuffers) {
        List<Variant.Fact> facts = variant.arguments();
        for (int i = 0; i < facts.size(); i++) {
            if (!Objects.equals(
                    facts.get(i), of(launch, i, variant.lanes(), false, distinctBuffers)))
                return false;
        }
        return true;
    }

    /** Each launch comes here, and a pattern switch is slow until the JVM has compiled it. */
    private Variant.Fact of(
            Launch launch, int index, int lanes, boolean general, boolean distinctBuffers) {
        Argument argument = launch.arguments().get(index);
        if (argument instanceof Argument.Memory memory) {
            if (memory.segment().isReadOnly()) return READ_ONLY;
            return distinctBuffers ? ofBuffer(index, memory, launch.range()) : Variant.Fact.NONE;
        }
        if (argument instanceof Argument.Bytes value && !general && uses[index].isIndex())
            return ofIndex(index, value.bytes(), lanes);
        if (argument instanceof Argument.LocalMemory local && !general)
            return staysAt(index, local.size())
                    ? new Variant.Room(local.size())
                    : Variant.Fact.NONE;
        if (argument instanceof Argument.Image image) {
            return new Variant.Format(
                    image.descriptor().field(ImageField.CHANNEL_ORDER),
                    image.descriptor().field(ImageField.CHANNEL_TYPE));
        }
        if (argument instanceof Argument.Regions) return REGIONS;
        return argument instanceof Argument.Sampler sampler
                ? new Variant.Exactly(sampler.bits())
                : Variant.Fact.NONE;
    }

    private Variant.Fact ofIndex(int index, byte[] bytes, int lanes) {
        long value = integer(bytes);
        if (staysAt(index, value >= 0 && value <= LARGEST_CONSTANT ? value : UNSTEADY))
            return new Variant.Exactly(value);
        return lanes > 1 && value % lanes == 0 ? ALIGNED : Variant.Fact.NONE;
    }

    /** Notes an argument's value, and says whether it has had no other. */
    private boolean staysAt(int index, long value) {
        long before = seen[index];
        if (before != value && before != UNSTEADY)
            seen[index] = before == UNSEEN ? value : UNSTEADY;
        return value != UNSTEADY && (before == UNSEEN || before == value);
    }

    /**
     * Merging takes an atomic update for each element and thread, so there must be many more
     * updates than that.
     */
    private Variant.Fact ofBuffer(int index, Argument.Memory buffer, NdRange range) {
        Variant.Counters counters = uses[index].counters();
        if (counters == null) return Variant.Fact.NONE;
        MemorySegment memory = buffer.segment();
        long size = memory.byteSize();
        long merged = size / counters.elementSize() * threads;
        if (counters.operation().settles()) merged *= IDLE_UPDATES_A_MERGE;
        boolean pays = size <= LARGEST_PRIVATISED && merged <= range.size();
        return pays && memory.address() % counters.elementSize() == 0
                ? counters
                : Variant.Fact.NONE;
    }
}
