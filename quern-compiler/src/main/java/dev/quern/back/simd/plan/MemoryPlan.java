package dev.quern.back.simd.plan;

import dev.quern.abi.AddressSpace;
import dev.quern.abi.ImageField;
import dev.quern.abi.Parameter;
import dev.quern.analysis.KernelSummary;
import dev.quern.back.simd.plan.Allocation.Kind;
import dev.quern.eval.Pointers;
import dev.quern.ir.Function;
import dev.quern.ir.Global;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** Numbers a kernel's allocations, and gives each its place in the launch or worker block. */
public final class MemoryPlan {
    /**
     * The unused bytes on either side of local memory. The inactive lanes of a short run may lie
     * there, so the run is safe to move whole if one lane is in bounds.
     */
    public static final int LOCAL_SLACK = 256;

    public static final int LINE = 64;

    private final int lanes;
    private final Map<Global, Integer> numbers;
    private final IdentityHashMap<Value, Allocation> byRoot = new IdentityHashMap<>();
    private final List<Allocation> allocations = new ArrayList<>();
    private final List<Global> globals = new ArrayList<>();
    private final long[] slots;
    private final int firstArgument;
    private final int numberLimit;
    private long launchSize = LaunchBlock.SLOTS;
    private long localsEnd;
    private long frameSize;
    private long regionsSlot = -1;

    /**
     * Plans for a kernel that is ready to be vectorized.
     *
     * @param program the unoptimised module, whose variables keep their numbers in every kernel
     */
    public MemoryPlan(Module program, Function kernel, Variant variant) {
        lanes = variant.lanes();
        numbers = Pointers.numberGlobals(program);
        globals.addAll(program.globals());
        for (Global global : kernel.module().globals()) {
            if (numbers.putIfAbsent(global, numbers.size() + 1) == null) globals.add(global);
        }
        var allocas = new ArrayList<Inst>();

        for (Function fn : kernel.module().functions()) {
            for (Inst inst : fn.instructions()) {
                if (inst.op() == Op.ALLOCA) allocas.add(inst);
            }
        }
        firstArgument = numbers.size() + 1;
        slots = new long[kernel.params().size()];
        numberLimit = firstArgument + slots.length + allocas.size();
        localsEnd = align(WorkerBlock.TABLE + (numberLimit + 1) * WorkerBlock.ENTRY_SIZE);
        Set<Global> used = KernelSummary.of(kernel).globals();
        globals.removeIf(global -> global.space() == AddressSpace.LOCAL && !used.contains(global));
        for (Global global : globals) placeGlobal(global);
        for (Param param : kernel.params())
            placeArgument(
                    param,
                    kernel.kernelInfo().parameters().get(param.index()),
                    variant.arguments().get(param.index()));
        int number = firstArgument + slots.length;
        for (Inst alloca : allocas) placePrivate(alloca, number++);
    }

    private void placeGlobal(Global global) {
        boolean local = global.space() == AddressSpace.LOCAL;
        long place = local ? localsEnd + LOCAL_SLACK : newSlot(LaunchBlock.SIZE);
        if (local) localsEnd = afterLocal(localsEnd, global.size());
        add(
                global,
                new Allocation(
                        Objects.requireNonNull(numbers.get(global)),
                        global.sourceName(),
                        local ? Kind.LOCAL : Kind.GLOBAL,
                        global.size(),
                        place,
                        0,
                        global.isReadOnly()));
    }

    private void placeArgument(Param param, Parameter parameter, Variant.Fact fact) {
        long content =
                switch (parameter.kind()) {
                    case Parameter.ByValue value -> value.layout().size();
                    case Parameter.Image _ -> 4L * ImageField.values().length;
                    default -> 0;
                };
        long slot = newSlot(LaunchBlock.CONTENT + content);
        slots[param.index()] = slot;
        if (!param.type().isPointer() && !(param.type() instanceof Type.Image)) return;
        boolean local = param.type().equals(Type.pointer(AddressSpace.LOCAL));
        add(
                param,
                new Allocation(
                        argumentNumber(param.index()),
                        parameter.name(),
                        local
                                ? Kind.LOCAL_ARGUMENT
                                : fact instanceof Variant.Counters
                                        ? Kind.PRIVATISED
                                        : Kind.ARGUMENT,
                        fact instanceof Variant.Room(long size) ? size : 0,
                        slot,
                        0,
                        param.byValue() != null
                                || fact instanceof Variant.Regions
                                || fact instanceof Variant.ReadOnly));
        if (fact instanceof Variant.Regions) regionsSlot = slot;
    }

    private void placePrivate(Inst alloca, int number) {
        int granule = granuleOf(alloca);
        add(
                alloca,
                new Allocation(
                        number,
                        Objects.requireNonNullElse(alloca.name(), "temporary"),
                        Kind.PRIVATE,
                        alloca.size(),
                        frameSize,
                        granule,
                        false));
        frameSize = align(frameSize + Math.ceilDiv(alloca.size(), granule) * granule * lanes);
    }

    /** The size of all of a variable's accesses, if it has no other use and they agree. */
    private static int granuleOf(Inst alloca) {
        var sizes = new TreeSet<Integer>();
        var pending = new ArrayDeque<>(List.of(alloca));
        while (!pending.isEmpty()) {
            Inst pointer = pending.pop();
            for (Inst user : pointer.users()) {
                if (user.op() == Op.PTRADD || user.op() == Op.ADDRSPACECAST) pending.push(user);
                else if (Pointee.isOnlyAddressOf(pointer, user))
                    sizes.add(user.accessType().element().storeSize(64));
                else return WorkerBlock.COMMON_GRANULE;
            }
        }
        return sizes.size() == 1 ? sizes.first() : WorkerBlock.COMMON_GRANULE;
    }

    private void add(Value root, Allocation allocation) {
        byRoot.put(root, allocation);
        allocations.add(allocation);
    }

    private long newSlot(long size) {
        long slot = launchSize;
        launchSize += Math.ceilDiv(size, 8) * 8;
        return slot;
    }

    /** The end of the room that starts at {@code start} and holds local memory and its slack. */
    public static long afterLocal(long start, long size) {
        return align(start + size + 2 * LOCAL_SLACK);
    }

    /** Rounds up to a whole number of cache lines. */
    public static long align(long size) {
        return Math.ceilDiv(size, LINE) * LINE;
    }

    /** The allocation of a global, an alloca or one of the kernel's parameters; otherwise null. */
    public @Nullable Allocation of(Value root) {
        return byRoot.get(root);
    }

    public List<Allocation> allocations() {
        return allocations;
    }

    /** The variables outside functions that the kernel may reach. */
    public List<Global> globals() {
        return globals;
    }

    public Map<Global, Integer> globalNumbers() {
        return numbers;
    }

    public int argumentNumber(int index) {
        return firstArgument + index;
    }

    /** One more than the highest allocation number. The table has an empty entry for it. */
    public int numberLimit() {
        return numberLimit;
    }

    /** Where an argument lies in the launch block. */
    public long slot(int index) {
        return slots[index];
    }

    /** The same for the table of shared regions; negative if there is none. */
    public long regionsSlot() {
        return regionsSlot;
    }

    public long launchSize() {
        return launchSize;
    }

    /** Where in the worker's block the private frames start. */
    public long framesStart() {
        return localsEnd;
    }

    /** The bytes of one chunk's private variables. */
    public long frameSize() {
        return frameSize;
    }
}
