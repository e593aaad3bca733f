package dev.quern.back.vulkan.group;

import static org.lwjgl.util.spvc.Spv.SpvBuiltInLocalInvocationId;
import static org.lwjgl.util.spvc.Spv.SpvBuiltInLocalInvocationIndex;
import static org.lwjgl.util.spvc.Spv.SpvBuiltInNumSubgroups;
import static org.lwjgl.util.spvc.Spv.SpvBuiltInSubgroupId;
import static org.lwjgl.util.spvc.Spv.SpvBuiltInSubgroupLocalInvocationId;
import static org.lwjgl.util.spvc.Spv.SpvBuiltInSubgroupSize;

import dev.quern.back.vulkan.model.EntryPoint;
import dev.quern.back.vulkan.model.Intrinsic;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.back.vulkan.model.SubGroupLayout;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.options.VulkanFeature;

import java.util.List;

/**
 * Builds an invocation's place in its work-group and its sub-group.
 *
 * <p>Vulkan relates neither a sub-group's members nor their lanes to their local ids. It only
 * promises that full sub-groups number the invocations without gaps, so that number is the
 * work-item's.
 */
public record GroupIds(Shader shader, EntryPoint entry, Builder b) {
    /** The work-items along one axis of the group. */
    public Value side(int axis) {
        List<Integer> required = entry.info().requiredGroupSize();
        if (shader.has(VulkanFeature.NON_UNIFORM_GROUPS) || required.isEmpty())
            return shader.call(b, new Intrinsic.SpecConstant(axis, 1), Type.I32);
        return Constant.i32(required.get(axis));
    }

    /** The work-items in the group. */
    Value items() {
        return b.mul(b.mul(side(0), side(1)), side(2));
    }

    /** The invocations in a row of the group, as the driver sees it. */
    public Value width() {
        if (!shader.runsGroupsAsRows()) return side(0);
        int multiple = shader.widthMultiple();
        if (multiple == 1) return items();
        return b.op(Op.AND, b.op(Op.ADD, items(), multiple - 1), -multiple);
    }

    /** Whether the work-items of every group are known to be a multiple of a number. */
    boolean itemsAreMultipleOf(int factor) {
        // A host that settles the layout names a size only if all its groups have it.
        boolean mayBeSmaller =
                shader.has(VulkanFeature.NON_UNIFORM_GROUPS) && shader.subGroups() == null;
        int items = requiredItems(entry);
        return !mayBeSmaller && items != 0 && items % factor == 0;
    }

    /** The work-items in the group that the kernel requires, or 0. */
    static int requiredItems(EntryPoint entry) {
        List<Integer> sides = entry.info().requiredGroupSize();
        return sides.isEmpty() ? 0 : sides.get(0) * sides.get(1) * sides.get(2);
    }

    /** The linear local id in a flat group. Invocations that pad the group have the highest. */
    public Value index() {
        SubGroupLayout layout = shader.subGroups();
        if (layout != null && !layout.isEmulated()) return byLanes(Constant.i32(layout.lanes()));
        Value given =
                shader.runsGroupsAsRows()
                        ? shader.input(b, SpvBuiltInLocalInvocationId, 0)
                        : input(SpvBuiltInLocalInvocationIndex);
        if (layout != null || !shader.usesSubGroups(entry) || lanesFollowIds()) return given;
        return b.select(areDriversFull(), byLanes(driversSize()), given);
    }

    private Value byLanes(Value lanes) {
        return b.add(b.mul(input(SpvBuiltInSubgroupId), lanes), driversLane());
    }

    /** The work-items in a full sub-group, or 0 if that is up to the driver. */
    int fixedSize() {
        SubGroupLayout layout = shader.subGroups();
        return layout != null ? layout.size() : entry.info().requiredSubGroupSize();
    }

    /** The work-items in a full sub-group. */
    public Value size() {
        if (fixedSize() != 0) return Constant.i32(fixedSize());
        if (lanesFollowIds()) return b.op(Op.UMIN, driversSize(), SubGroupLayout.MAX_SIZE);
        // Some drivers state their widest size, and run narrower sub-groups. The count tells.
        Value count = driversCount();
        Value others = b.op(Op.UDIV, b.op(Op.SUB, items(), 1), count);
        Value bits = b.sub(Constant.i32(Integer.SIZE), b.op(Op.CTLZ, others));
        Value running = b.op(Op.SHL, Constant.i32(1), bits);
        Value lanes = b.select(b.compare(Comparison.EQ, count, 1), driversSize(), running);
        return b.op(Op.UMIN, lanes, SubGroupLayout.MAX_SIZE);
    }

    /** The work-item's place in its sub-group. */
    public Value lane() {
        return b.and(fixedSize() != 0 ? index() : driversLane(), b.op(Op.SUB, size(), 1));
    }

    boolean lanesFollowIds() {
        return shader.has(VulkanFeature.LANES_FOLLOW_IDS);
    }

    Value areDriversFull() {
        return b.compare(Comparison.EQ, b.mul(driversCount(), driversSize()), items());
    }

    Value driversSize() {
        return input(SpvBuiltInSubgroupSize);
    }

    Value driversCount() {
        return input(SpvBuiltInNumSubgroups);
    }

    Value driversLane() {
        return input(SpvBuiltInSubgroupLocalInvocationId);
    }

    private Value input(int builtIn) {
        return shader.call(b, new Intrinsic.Input(builtIn), Type.I32);
    }
}
