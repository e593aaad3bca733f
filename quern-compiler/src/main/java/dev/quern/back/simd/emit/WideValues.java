package dev.quern.back.simd.emit;

import dev.quern.back.simd.plan.LaneAnalysis;
import dev.quern.back.simd.plan.MemoryPlan;
import dev.quern.back.simd.plan.Shape;
import dev.quern.eval.Pointers;
import dev.quern.ir.Block;
import dev.quern.ir.Constant;
import dev.quern.ir.Global;
import dev.quern.ir.Inst;
import dev.quern.ir.Local;
import dev.quern.ir.Op;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Maps the scalar function's values to what stands for them, as seen from the current block. */
final class WideValues {
    private final MemoryPlan plan;
    final LaneAnalysis analysis;
    private final LaneBuilder lanes;
    private final @Nullable Wide[] values;

    // A value that outlives its loop goes through a variable, since the emitted code may reach its
    // use along a path that skips its definition.
    private final Map<Inst, WideVariable> afterUniformExit = new HashMap<>();
    private final Map<Inst, WideVariable> afterDivergentExit = new HashMap<>();

    /** The scalar block being emitted. */
    Block block;

    WideValues(MemoryPlan plan, LaneAnalysis analysis, LaneBuilder lanes) {
        this.plan = plan;
        this.analysis = analysis;
        this.lanes = lanes;
        values = new Wide[analysis.fn().valueLimit()];
        block = analysis.fn().entry();
    }

    void define(Local local, Wide value) {
        values[local.id()] = value;
        if (!(local instanceof Inst inst) || analysis.order().loops().of(block) == null) return;
        for (Inst user : inst.users()) keepForUser(inst, value, user);
    }

    private void keepForUser(Inst inst, Wide value, Inst user) {
        if (user.op() != Op.PHI) {
            keepFor(inst, value, user.parent());
            return;
        }
        for (int i = 0; i < user.operandCount(); i++) {
            if (user.operand(i) == inst) keepFor(inst, value, user.block(i));
        }
    }

    private void keepFor(Inst inst, Wide value, Block use) {
        if (analysis.order().outermostLeft(block, use) == null) return;
        boolean divergent = analysis.shapes().leavesDivergently(inst, use);
        Map<Inst, WideVariable> kept = divergent ? afterDivergentExit : afterUniformExit;
        if (kept.containsKey(inst)) return;
        var variable = new WideVariable(lanes, inst.type(), analysis.shapes().at(inst, use));
        // Lanes that have left keep the value from their last iteration.
        variable.set(value, divergent ? lanes.mask : null);
        kept.put(inst, variable);
    }

    Wide get(Value value) {
        return get(value, block);
    }

    /** The value as an instruction in {@code use} sees it. */
    Wide get(Value value, Block use) {
        return switch (value) {
            case Inst inst when analysis.order().outermostLeft(inst.parent(), use) != null ->
                    Objects.requireNonNull(
                                    (analysis.shapes().leavesDivergently(inst, use)
                                                    ? afterDivergentExit
                                                    : afterUniformExit)
                                            .get(inst))
                            .get();
            case Local local -> Objects.requireNonNull(values[local.id()]);
            case Global global -> pointerTo(global);
            case Constant constant -> {
                var parts = new ArrayList<Wide>();
                for (int i = 0; i < constant.type().lanes(); i++)
                    parts.add(
                            Wide.uniform(
                                    Constant.of(
                                            Wide.laneType(constant.type()),
                                            Constant.bitsOf(constant, i))));
                yield Wide.of(parts);
            }
        };
    }

    Wide pointerTo(Value variable) {
        return Wide.uniform(
                Constant.i64(Pointers.of(Objects.requireNonNull(plan.of(variable)).number(), 0)));
    }

    List<Wide> operands(Inst inst) {
        var operands = new ArrayList<Wide>(inst.operandCount());
        for (int i = 0; i < inst.operandCount(); i++) operands.add(get(inst.operand(i)));
        return operands;
    }

    Shape shape(Value value) {
        return analysis.shapes().at(value, block);
    }

    /** Whether an instruction's operands still have, in the current block, the values it saw. */
    boolean seesOperandsOf(Inst inst) {
        return analysis.order().outermostLeft(inst.parent(), block) == null;
    }
}
