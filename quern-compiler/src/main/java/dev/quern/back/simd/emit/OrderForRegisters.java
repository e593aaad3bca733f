package dev.quern.back.simd.emit;

import dev.quern.back.simd.isa.Processor;
import dev.quern.ir.Block;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;
import dev.quern.transform.FunctionPass;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;

/**
 * Reorders long blocks whose vectors do not fit the registers. Code in {@code float16} takes one
 * step for every component before the next, so each step reloads its operands, and LLVM keeps that
 * order. Here the components that are in registers go on, and others start as room is made.
 */
public record OrderForRegisters(Processor processor) implements FunctionPass {
    private static final int SHORTEST_BLOCK = 64;

    /** The reloads that a new order must save, for each register that the block computes. */
    private static final double LEAST_GAIN = 0.5;

    /** How many ready instructions are looked at, which keeps the time linear. */
    private static final int MOST_CANDIDATES = 64;

    @Override
    public boolean run(Function fn) {
        boolean changed = false;
        for (Block block : fn.blocks()) {
            var body = new ArrayList<Inst>();
            int work = 0;
            for (Inst inst : block) {
                if (inst.is(Op.PHI) || inst.op().isTerminator()) continue;
                body.add(inst);
                work += registersOf(inst);
            }
            if (body.size() < SHORTEST_BLOCK) continue;
            double mostReloads = reloadsOf(body) - LEAST_GAIN * work;
            if (mostReloads <= 0) continue;
            List<Inst> order = schedule(body);
            if (reloadsOf(order) >= mostReloads) continue;
            for (Inst inst : order) {
                inst.detach();
                block.insert(inst, block.terminator());
            }
            changed = true;
        }
        return changed;
    }

    private int registersOf(Value value) {
        if (!value.type().isVector() || value instanceof Constant) return 0;
        return Math.ceilDiv(value.type().storeSize(64), processor.registerBytes());
    }

    private int reloadsOf(List<Inst> order) {
        var registers = new Registers(order);
        order.forEach(registers::run);
        return registers.reloads;
    }

    /** Takes the earliest ready instruction that evicts nothing, or else just the earliest. */
    private List<Inst> schedule(List<Inst> body) {
        var places = new HashMap<Value, Integer>();
        var followers = new ArrayList<List<Integer>>();
        var waitsFor = new int[body.size()];
        var ready = new BitSet();
        int lastImpure = -1;
        for (Inst inst : body) {
            int place = followers.size();
            var before = new ArrayList<Integer>();
            for (Value operand : inst.operands()) {
                Integer source = places.get(operand);
                if (source != null) before.add(source);
            }
            if (!inst.op().isPure()) {
                if (lastImpure >= 0) before.add(lastImpure);
                lastImpure = place;
            }
            for (int source : before) followers.get(source).add(place);
            waitsFor[place] = before.size();
            ready.set(place, before.isEmpty());
            places.put(inst, place);
            followers.add(new ArrayList<>());
        }
        var registers = new Registers(body);
        var order = new ArrayList<Inst>();
        while (!ready.isEmpty()) {
            int next =
                    ready.stream()
                            .limit(MOST_CANDIDATES)
                            .filter(place -> registers.haveRoomFor(body.get(place)))
                            .findFirst()
                            .orElse(ready.nextSetBit(0));
            ready.clear(next);
            registers.run(body.get(next));
            order.add(body.get(next));
            for (int follower : followers.get(next)) {
                if (--waitsFor[follower] == 0) ready.set(follower);
            }
        }
        return order;
    }

    /** The vectors in registers as a block runs. The one that was used longest ago gives way. */
    private final class Registers {
        private final Map<Value, Integer> usesLeft = new HashMap<>();
        private final LinkedHashSet<Value> held = new LinkedHashSet<>();
        private int free = processor.registers();

        /** Of floats only: LLVM's own order for integers is as fast. */
        int reloads;

        Registers(List<Inst> body) {
            for (Inst inst : body) {
                for (Value operand : vectorsOf(inst)) usesLeft.merge(operand, 1, Integer::sum);
            }
        }

        private List<Value> vectorsOf(Inst inst) {
            var vectors = new ArrayList<Value>();
            for (Value operand : inst.operands()) {
                if (registersOf(operand) > 0 && !vectors.contains(operand)) vectors.add(operand);
            }
            return vectors;
        }

        boolean haveRoomFor(Inst inst) {
            int loaded = 0;
            int freed = 0;
            for (Value operand : vectorsOf(inst)) {
                if (!held.contains(operand)) loaded += registersOf(operand);
                if (usesLeft.getOrDefault(operand, 0) == 1) freed += registersOf(operand);
            }
            return loaded + Math.max(0, registersOf(inst) - freed) <= free;
        }

        void run(Inst inst) {
            for (Value operand : vectorsOf(inst)) {
                if (held.remove(operand)) free += registersOf(operand);
                else if (operand.type().isFloat()) reloads += registersOf(operand);
                usesLeft.computeIfPresent(operand, (_, uses) -> uses > 1 ? uses - 1 : null);
                if (usesLeft.containsKey(operand)) hold(operand);
            }
            if (usesLeft.containsKey(inst)) hold(inst);
            while (free < 0) free += registersOf(held.removeFirst());
        }

        private void hold(Value value) {
            held.add(value);
            free -= registersOf(value);
        }
    }
}
