package dev.quern.eval;

import dev.quern.ir.Block;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Global;
import dev.quern.ir.Inst;
import dev.quern.ir.Local;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Gives each value of one function its registers, and each private variable its offset.
 *
 * <p>Unoptimised IR keeps every variable in an alloca. One that is only loaded and stored whole can
 * never be out of bounds, so it lives in registers here. Those and the constants come last in the
 * frame, where entry to the function sets them.
 */
final class Frame {
    private static final int NONE = -1;

    private record UnsetRegister(int number, long bits, @Nullable String variable) {}

    private final RegisterCode code;
    private final Function function;
    private final int[] registers;
    private final BitSet inRegisters = new BitSet();
    private final Map<Long, Integer> scalarConstants = new HashMap<>();
    private final Map<Constant, Integer> otherConstants = new HashMap<>();
    private final Map<Param, Integer> copies = new HashMap<>();
    private final Map<Integer, ArrayDeque<Integer>> freeByLanes = new HashMap<>();
    private final List<UnsetRegister> unset = new ArrayList<>();
    private final long privateStart;
    private final int parameters;
    private final int result;
    private final int presetStart;
    private long[] presets = new long[16];
    private int end;
    private long privateEnd;

    Frame(RegisterCode code, Function function, int firstRegister, long firstPrivateByte) {
        this.code = code;
        this.function = function;
        registers = new int[function.valueLimit()];
        end = firstRegister;
        privateStart = firstPrivateByte;
        privateEnd = firstPrivateByte;
        result = take(function.returnType().lanes());
        parameters = end;
        for (Param param : function.params()) registers[param.id()] = take(param.type().lanes());
        List<Inst> allocas = new ArrayList<>();
        for (Inst inst : function.entry()) {
            if (inst.op() != Op.ALLOCA) continue;
            allocas.add(inst);
            inRegisters.set(inst.id(), wholeType(inst) != null);
        }
        Map<Inst, Inst> borrowers = assignResults();
        presetStart = end;
        for (Inst alloca : allocas) placeVariable(alloca);
        for (Param param : function.params()) placeCopy(param);
        for (Map.Entry<Inst, Inst> borrower : borrowers.entrySet()) {
            registers[borrower.getKey().id()] = registers[borrower.getValue().id()];
        }
    }

    /** The one type as which an alloca is loaded and stored, if that is all that is done to it. */
    private @Nullable Type wholeType(Inst alloca) {
        Type whole = null;
        for (Inst user : alloca.users()) {
            boolean isStore = user.op() == Op.STORE && user.operand(1) != alloca;
            if (user.op() != Op.LOAD && !isStore) return null;
            Type type = user.accessType();
            if (whole != null && !whole.equals(type)) return null;
            whole = type;
        }
        if (whole == null) return Type.I8;
        return whole.storeSize(function.module().pointerBits()) <= alloca.size() ? whole : null;
    }

    /** Assigns instructions' registers. Returns the loads that share their variable's registers. */
    private Map<Inst, Inst> assignResults() {
        var borrowers = new HashMap<Inst, Inst>();
        var lastUse = new int[function.valueLimit()];
        var nextStore = new int[function.valueLimit()];
        Arrays.fill(lastUse, NONE);
        for (Block block : function.blocks()) {
            var insts = new ArrayList<Inst>();
            for (Inst inst : block) insts.add(inst);
            findLastUses(insts, lastUse);
            findBorrowers(insts, lastUse, nextStore, borrowers);
            for (int place = 0; place < insts.size(); place++) {
                Inst inst = insts.get(place);
                if (!borrowers.containsKey(inst)) assign(inst, lastUse[inst.id()] != NONE);
                release(inst, place, lastUse);
                for (Value operand : inst.operands()) release(operand, place, lastUse);
            }
        }
        return borrowers;
    }

    /** Finds the position of the last use of each value that does not outlive its block. */
    private static void findLastUses(List<Inst> insts, int[] lastUse) {
        for (int place = 0; place < insts.size(); place++) {
            Inst inst = insts.get(place);
            for (Value operand : inst.operands()) {
                if (operand instanceof Inst used && lastUse[used.id()] != NONE) {
                    lastUse[used.id()] = place;
                }
            }
            if (staysInBlock(inst)) lastUse[inst.id()] = place;
        }
    }

    private static boolean staysInBlock(Inst inst) {
        if (inst.type().isVoid() || inst.op() == Op.PHI || inst.op() == Op.ALLOCA) return false;
        for (Inst user : inst.users()) {
            if (user.op() == Op.PHI || user.parent() != inst.parent()) return false;
        }
        return true;
    }

    /** A load needs no copy if its variable does not change while the value is in use. */
    private void findBorrowers(
            List<Inst> insts, int[] lastUse, int[] nextStore, Map<Inst, Inst> borrowers) {
        for (Inst inst : insts) {
            if (isRegisterAccess(inst)) nextStore[((Inst) inst.operand(0)).id()] = insts.size();
        }
        for (int place = insts.size() - 1; place >= 0; place--) {
            Inst inst = insts.get(place);
            if (!isRegisterAccess(inst)) continue;
            var variable = (Inst) inst.operand(0);
            int last = lastUse[inst.id()];
            if (inst.op() == Op.STORE) {
                nextStore[variable.id()] = place;
            } else if (last != NONE && last <= nextStore[variable.id()]) {
                borrowers.put(inst, variable);
                lastUse[inst.id()] = NONE;
            }
        }
    }

    private void assign(Inst inst, boolean isTemporary) {
        if (inst.type().isVoid() || inst.op() == Op.ALLOCA) return;
        int lanes = inst.type().lanes();
        Integer reused = isTemporary ? free(lanes).poll() : null;
        // A phi has a second set of registers, which its predecessors write.
        registers[inst.id()] =
                reused != null ? reused : take(inst.op() == Op.PHI ? 2 * lanes : lanes);
    }

    private void release(Value value, int place, int[] lastUse) {
        if (value instanceof Inst inst && lastUse[inst.id()] == place) {
            lastUse[inst.id()] = NONE;
            free(inst.type().lanes()).push(registers[inst.id()]);
        }
    }

    private ArrayDeque<Integer> free(int lanes) {
        return freeByLanes.computeIfAbsent(lanes, _ -> new ArrayDeque<>());
    }

    private int take(int count) {
        end += count;
        return end - count;
    }

    private void placeVariable(Inst alloca) {
        Type whole = wholeType(alloca);
        registers[alloca.id()] =
                whole != null
                        ? presetUndefined(whole, alloca.name())
                        : preset(reserve(alloca, false, alloca.size()));
    }

    private int presetUndefined(Type type, @Nullable String variable) {
        int first = preset(new long[type.lanes()]);
        for (int lane = 0; lane < type.lanes(); lane++) markUndefined(first + lane, type, variable);
        return first;
    }

    private void markUndefined(int register, Type type, @Nullable String variable) {
        unset.add(
                new UnsetRegister(
                        register, Arithmetic.mask(OperationDecoder.width(type)), variable));
    }

    private void placeCopy(Param param) {
        Param.ByValue byValue = param.byValue();
        if (byValue == null) return;
        copies.put(param, preset(reserve(param, function.isKernel(), byValue.size())));
    }

    private long reserve(Local variable, boolean isArgument, long size) {
        String name = Objects.requireNonNullElse(variable.name(), "(unnamed)");
        long address = code.addPrivate(name, isArgument, privateEnd, size);
        privateEnd += Math.min(size, Long.MAX_VALUE / 2 - privateEnd);
        return address;
    }

    private int preset(long... values) {
        int first = take(values.length);
        int count = end - presetStart;
        if (count > presets.length) presets = Arrays.copyOf(presets, 2 * count);
        System.arraycopy(values, 0, presets, first - presetStart, values.length);
        return first;
    }

    /** Whether this is a load or store of a variable that lives in registers. */
    boolean isRegisterAccess(Inst inst) {
        return (inst.op() == Op.LOAD || inst.op() == Op.STORE)
                && inst.operand(0) instanceof Inst pointer
                && inRegisters.get(pointer.id());
    }

    /** The value's first register. For an alloca that lives in registers, its contents' first. */
    int of(Value value) {
        if (value instanceof Local local) return copies.getOrDefault(local, incoming(local));
        if (value instanceof Global global) return scalar(code.use(global));
        var constant = (Constant) value;
        if (constant instanceof Constant.Scalar scalar) return scalar(scalar.bits());
        Integer known = otherConstants.get(constant);
        if (known != null) return known;
        var lanes = new long[constant.type().lanes()];
        for (int i = 0; i < lanes.length; i++) lanes[i] = Constant.bitsOf(constant, i);
        int first = preset(lanes);
        for (int i = 0; i < lanes.length; i++) {
            if (constant.lane(i) instanceof Constant.Undefined)
                markUndefined(first + i, constant.type(), null);
        }
        otherConstants.put(constant, first);
        return first;
    }

    /** As {@link #of}, but for a struct passed by value, the pointer to the caller's own. */
    int incoming(Local local) {
        return registers[local.id()];
    }

    /** Where a phi's predecessors leave its next value. */
    int pending(Inst phi) {
        return registers[phi.id()] + phi.type().lanes();
    }

    private int scalar(long bits) {
        Integer known = scalarConstants.get(bits);
        if (known != null) return known;
        int register = preset(bits);
        scalarConstants.put(bits, register);
        return register;
    }

    int parameters() {
        return parameters;
    }

    int result() {
        return result;
    }

    int presetStart() {
        return presetStart;
    }

    long[] presets() {
        return Arrays.copyOf(presets, end - presetStart);
    }

    Step.Unset unset() {
        var bits = new long[end - presetStart];
        @Nullable String[] names = new String[bits.length];
        for (UnsetRegister register : unset) {
            bits[register.number() - presetStart] = register.bits();
            names[register.number() - presetStart] = register.variable();
        }
        return new Step.Unset(bits, names, privateStart, privateEnd);
    }

    int end() {
        return end;
    }

    long privateEnd() {
        return privateEnd;
    }
}
