package dev.quern.back.simd.plan;

import dev.quern.abi.AddressSpace;
import dev.quern.analysis.Address;
import dev.quern.analysis.PointerOrigins;
import dev.quern.ir.Flags;
import dev.quern.ir.Function;
import dev.quern.ir.Global;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.Value;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** What the instructions of a kernel's functions do to memory, calls included. */
public final class MemoryEffects {
    /**
     * The origins of the pointers that code reads and writes through.
     *
     * @param listens whether it uses an atomic or volatile read of memory that work-items share
     */
    record Footprint(Set<Value> reads, Set<Value> writes, boolean listens) {
        static final Footprint NONE = new Footprint(Set.of(), Set.of(), false);
    }

    private final Map<Function, PointerOrigins> origins = new HashMap<>();
    private final Map<Function, Footprint> callees = new HashMap<>();

    /** Whether an instruction is atomic or volatile, whatever memory it touches. */
    public static boolean isOrdered(Inst inst) {
        return inst.op() == Op.ATOMIC_RMW
                || inst.op() == Op.CMPXCHG
                || (inst.flags() & (Flags.ATOMIC | Flags.VOLATILE)) != 0;
    }

    /** Whether a kernel uses an atomic or volatile read of memory that work-items share. */
    public static boolean listens(Function kernel) {
        return kernel.module().functions().stream()
                        .anyMatch(
                                fn -> fn.instructions().stream().anyMatch(MemoryEffects::isOrdered))
                && new MemoryEffects().of(kernel).listens;
    }

    /** The same for one instruction, or the function that it calls. */
    public boolean listens(Inst inst) {
        return of(inst).listens;
    }

    /**
     * Tells which of a kernel's instructions may not be run twice: those that change memory outside
     * the work-group, unless with plain stores to an argument that the kernel does not read.
     */
    public Predicate<Inst> lastingIn(Function kernel, boolean argumentsAreApart) {
        Set<Value> reads = of(kernel).reads;
        boolean knowsReads =
                argumentsAreApart
                        && reads.stream().allMatch(read -> isInGroup(read) || isBuffer(read));
        Set<Value> read = reads.stream().map(MemoryEffects::ownerOf).collect(Collectors.toSet());
        return inst -> {
            for (Value written : of(inst).writes) {
                if (isInGroup(written)) continue;
                Value owner = ownerOf(written);
                // An atomic update reads too.
                if (!knowsReads || !(owner instanceof Param) || read.contains(owner)) return true;
            }
            return false;
        };
    }

    private static boolean isInGroup(Value origin) {
        AddressSpace space = Address.spaceOf(origin);
        return space == AddressSpace.PRIVATE || space == AddressSpace.LOCAL;
    }

    /** The image whose texels an origin is; any other origin itself. */
    private static Value ownerOf(Value origin) {
        return origin.is(Op.IMAGE_DATA) ? ((Inst) origin).operand(0) : origin;
    }

    Footprint of(Inst inst) {
        return switch (inst.op()) {
            case LOAD -> reading(inst, 0, Set.of(), inst.useCount() > 0);
            case ATOMIC_RMW, CMPXCHG ->
                    reading(inst, 0, Set.of(originOf(inst, 0)), inst.useCount() > 0);
            case MEMCPY -> reading(inst, 1, Set.of(originOf(inst, 0)), true);
            case STORE, MEMSET -> new Footprint(Set.of(), Set.of(originOf(inst, 0)), false);
            case CALL -> {
                Footprint inside = of(inst.callee());
                yield new Footprint(
                        passed(inside.reads, inst), passed(inside.writes, inst), inside.listens);
            }
            default -> Footprint.NONE;
        };
    }

    private Footprint reading(Inst inst, int operand, Set<Value> writes, boolean isUsed) {
        Value origin = originOf(inst, operand);
        AddressSpace space = Address.spaceOf(origin);
        boolean isShared = space != AddressSpace.PRIVATE && space != AddressSpace.CONSTANT;
        return new Footprint(Set.of(origin), writes, isUsed && isShared && isOrdered(inst));
    }

    private Value originOf(Inst inst, int operand) {
        return origins.computeIfAbsent(inst.parent().function(), PointerOrigins::new)
                .of(inst.operand(operand));
    }

    private Footprint of(Function callee) {
        Footprint known = callees.get(callee);
        if (known != null) return known;
        var reads = new HashSet<Value>();
        var writes = new HashSet<Value>();
        boolean listens = false;
        for (Inst inst : callee.instructions()) {
            Footprint own = of(inst);
            reads.addAll(own.reads);
            writes.addAll(own.writes);
            listens |= own.listens;
        }
        known = new Footprint(reads, writes, listens);
        callees.put(callee, known);
        return known;
    }

    /** A callee's origins, as its caller sees them. */
    private Set<Value> passed(Set<Value> inside, Inst call) {
        var outside = new HashSet<Value>();
        for (Value origin : inside) {
            if (origin instanceof Param param) outside.add(originOf(call, param.index()));
            else if (!origin.is(Op.ALLOCA)) outside.add(origin);
        }
        return outside;
    }

    /**
     * Whether a write through one origin may be read back through the other. Two distinct buffer
     * arguments are assumed not to alias here.
     */
    static boolean mayMeet(Value a, Value b) {
        if (a.equals(b)) return true;
        if (isBuffer(a) && isBuffer(b)) return false;
        return Address.of(a).mayOverlap(1, Address.of(b), 1);
    }

    private static boolean isBuffer(Value origin) {
        AddressSpace space = Address.spaceOf(origin);
        return (origin instanceof Param || origin instanceof Global || origin.is(Op.IMAGE_DATA))
                && (space == AddressSpace.GLOBAL || space == AddressSpace.CONSTANT);
    }
}
