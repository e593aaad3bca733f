package dev.quern.back.vulkan.group;

import static org.lwjgl.util.spvc.Spv.SpvOpGroupNonUniformBallot;
import static org.lwjgl.util.spvc.Spv.SpvOpGroupNonUniformShuffle;
import static org.lwjgl.util.spvc.Spv.SpvScopeSubgroup;

import dev.quern.back.vulkan.model.EntryPoint;
import dev.quern.back.vulkan.model.Intrinsic;
import dev.quern.back.vulkan.model.Lanes;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.options.VulkanFeature;
import dev.quern.transform.legalize.InstructionPass;

import java.util.ArrayList;
import java.util.List;

/** Does the operations of a sub-group that is one of the driver's, or an aligned piece of one. */
record DriverLanes(Shader shader, EntryPoint entry) implements InstructionPass {
    static final Value SCOPE = Constant.i32(SpvScopeSubgroup);

    @Override
    public Value rewrite(Builder b, Inst inst) {
        var ids = new GroupIds(shader, entry, b);
        return switch (inst.op()) {
            case SUB_GROUP_BALLOT -> ballot(b, ids, inst.operand(0));
            case SUB_GROUP_SHUFFLE -> shuffle(b, ids, inst.operand(0), inst.operand(1));
            case SUB_GROUP_BARRIER -> barrier(b, inst);
            default -> inst;
        };
    }

    /** The driver's lane that the piece starts at. */
    private static Value first(Builder b, GroupIds ids) {
        return b.and(ids.driversLane(), b.sub(Constant.i32(0), ids.size()));
    }

    private Value ballot(Builder b, GroupIds ids, Value vote) {
        Value first = first(b, ids);
        Value word = b.extract(wholeBallot(b, vote), b.op(Op.LSHR, first, 5));
        Value mask = b.op(Op.LSHR, Constant.i32(-1), b.sub(Constant.i32(Integer.SIZE), ids.size()));
        return b.and(b.op(Op.LSHR, word, b.op(Op.AND, first, Integer.SIZE - 1)), mask);
    }

    /** The votes of all the driver's lanes, in four words. */
    Value wholeBallot(Builder b, Value vote) {
        var ballot = new Intrinsic.Core(SpvOpGroupNonUniformBallot, false);
        return shader.call(b, ballot, Type.I32.withLanes(4), SCOPE, vote);
    }

    /** Moves words, since other widths need a device feature. */
    private Value shuffle(Builder b, GroupIds ids, Value value, Value lane) {
        Value source = b.or(first(b, ids), b.and(lane, b.op(Op.SUB, ids.size(), 1)));
        var shuffle = new Intrinsic.Core(SpvOpGroupNonUniformShuffle, false);
        var moved = new ArrayList<Value>();
        for (Value word : Lanes.regroup(b, List.of(value), Type.I32))
            moved.add(shader.call(b, shuffle, Type.I32, SCOPE, word, source));
        return Lanes.assemble(b, moved, value.type());
    }

    /**
     * A driver that takes this for a barrier of the whole work-group would leave work undone
     * wherever sub-groups pass it unequally often.
     */
    private Value barrier(Builder b, Inst barrier) {
        if (shader.has(VulkanFeature.NO_MEMORY_BARRIERS)) return Constant.undefined(Type.VOID);
        if (shader.has(VulkanFeature.NO_SUB_GROUP_BARRIERS)) return b.emit(Op.FENCE, Type.VOID);
        return barrier;
    }
}
