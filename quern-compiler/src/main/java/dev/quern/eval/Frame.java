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

    /** A register that entry sets, with its undefined bits and the variable that it holds. */
    private record Preset(long value, long undefined, @Nullable String variable) {}

    private final RegisterCode code;
    private final Function function;
    private final int[] registers;
    private final BitSet inRegisters = new BitSet();
    private final Map<Constant, Integer> constants = new HashMap<>();
    private final Map<Param, Integer> copies = new HashMap<>();
    private final Map<Integer, ArrayDeque<Integer>> freeByLanes = new HashMap<>();
    private final List<Preset> presets = new ArrayList<>();
    private final long privateStart;
    private final int parameters;
    private final int result;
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
                        ? preset(Constant.undefined(whole), alloca.name())
                        : reserve(alloca, false, alloca.size());
    }

    private void placeCopy(Param param) {
        Param.ByValue byValue = param.byValue();
        if (byValue == null) return;
        copies.put(param, reserve(param, function.isKernel(), byValue.size()));
    }

    /** Gives a variable private memory, and returns the register that holds its address. */
    private int reserve(Local variable, boolean isArgument, long size) {
        String name = Objects.requireNonNullElse(variable.name(), "(unnamed)");
        long address = code.addPrivate(name, isArgument, privateEnd, size);
        privateEnd += Math.min(size, Long.MAX_VALUE / 2 - privateEnd);
        return preset(Constant.i64(address), null);
    }

    /** Gives a constant its registers. All presets lie together at the end of the frame. */
    private int preset(Constant constant, @Nullable String variable) {
        long all = Arithmetic.mask(OperationDecoder.width(constant.type()));
        for (int lane = 0; lane < constant.type().lanes(); lane++) {
            long undefined = constant.lane(lane) instanceof Constant.Undefined ? all : 0;
            presets.add(new Preset(Constant.bitsOf(constant, lane), undefined, variable));
        }
        return take(constant.type().lanes());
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
        Constant constant =
                value instanceof Global global ? Constant.i64(code.use(global)) : (Constant) value;
        // Scalars with the same bits share a register, whatever their types.
        if (constant instanceof Constant.Scalar scalar) constant = Constant.i64(scalar.bits());
        if (!constants.containsKey(constant)) constants.put(constant, preset(constant, null));
        return constants.get(constant);
    }

    /** As {@link #of}, but for a struct passed by value, the pointer to the caller's own. */
    int incoming(Local local) {
        return registers[local.id()];
    }

    /** Where a phi's predecessors leave its next value. */
    int pending(Inst phi) {
        return registers[phi.id()] + phi.type().lanes();
    }

    int result() {
        return result;
    }

    /** Fills in the step that sets the presets, once all constants have their registers. */
    void fillEntry(Step enter) {
        enter.to = end - presets.size();
        enter.values = new long[presets.size()];
        var undefined = new long[presets.size()];
        @Nullable String[] names = new String[presets.size()];
        for (int i = 0; i < presets.size(); i++) {
            enter.values[i] = presets.get(i).value();
            undefined[i] = presets.get(i).undefined();
            names[i] = presets.get(i).variable();
        }
        enter.unset = new Step.Unset(undefined, names, privateStart, privateEnd);
    }

    Routine routine(int entry, int depth, boolean usesSubGroups) {
        return new Routine(entry, parameters, result, end, privateEnd, depth, usesSubGroups);
    }
}
