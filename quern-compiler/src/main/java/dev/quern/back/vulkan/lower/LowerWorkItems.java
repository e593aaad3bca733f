package dev.quern.back.vulkan.lower;

import static org.lwjgl.util.spvc.Spv.SpvBuiltInGlobalInvocationId;
import static org.lwjgl.util.spvc.Spv.SpvBuiltInLocalInvocationId;
import static org.lwjgl.util.spvc.Spv.SpvBuiltInLocalInvocationIndex;
import static org.lwjgl.util.spvc.Spv.SpvBuiltInNumWorkgroups;
import static org.lwjgl.util.spvc.Spv.SpvBuiltInWorkgroupId;

import dev.quern.back.vulkan.group.GroupIds;
import dev.quern.back.vulkan.model.EntryPoint;
import dev.quern.back.vulkan.model.Intrinsic;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.options.VulkanFeature;
import dev.quern.spirv.reflect.ReflectionOp;
import dev.quern.transform.Pass;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Computes ids and sizes from Vulkan's built-in variables and the host's constants.
 *
 * <p>A module with sub-groups launches each work-group as one row, since Vulkan only fills its
 * sub-groups along a row. {@link GroupIds} finds a work-item's place in it.
 */
public final class LowerWorkItems implements Pass {
    private final Shader shader;

    public LowerWorkItems(Shader shader) {
        this.shader = shader;
    }

    @Override
    public boolean run(Module module) {
        boolean hasSubGroups = shader.options().hasSubGroups();
        var found = new LinkedHashMap<EntryPoint, List<Inst>>();
        for (EntryPoint entry : shader.entryPoints()) {
            // The host counts on its layout, even if the optimiser has left no use of it.
            if (shader.subGroups() != null) shader.noteSubGroups(entry);
            var insts = new ArrayList<Inst>();
            for (Function fn : entry.functions()) {
                for (Inst inst : fn.instructions()) {
                    boolean isLanes = concernsSubGroup(inst.op());
                    if (isLanes && hasSubGroups) shader.noteSubGroups(entry);
                    if ((isLanes && !hasSubGroups) || inst.op().kind() == Op.Kind.WORK_ITEM)
                        insts.add(inst);
                }
            }
            found.put(entry, insts);
        }
        for (Map.Entry<EntryPoint, List<Inst>> kernel : found.entrySet()) {
            for (Inst inst : kernel.getValue())
                inst.replaceWith(new Site(kernel.getKey(), Builder.before(inst)).lower(inst));
        }
        return true;
    }

    private static boolean concernsSubGroup(Op op) {
        return switch (op) {
            case SUB_GROUP_ID,
                    SUB_GROUP_LOCAL_ID,
                    MAX_SUB_GROUP_SIZE,
                    SUB_GROUP_SHUFFLE,
                    SUB_GROUP_BALLOT,
                    SUB_GROUP_BARRIER ->
                    true;
            default -> false;
        };
    }

    /** Builds the replacement for one instruction. */
    private final class Site {
        private final GroupIds ids;
        private final Builder b;
        private final boolean isSplit = shader.has(VulkanFeature.NON_UNIFORM_GROUPS);

        Site(EntryPoint entry, Builder b) {
            ids = new GroupIds(shader, entry, b);
            this.b = b;
        }

        Value lower(Inst inst) {
            if (inst.op() == Op.WORK_DIM) return workDim();
            if (concernsSubGroup(inst.op())) {
                return shader.options().hasSubGroups() ? amongLanes(inst) : alone(inst);
            }
            int axis = (int) ((Constant.Scalar) inst.operand(0)).bits();
            return b.resize(alongAxis(inst.op(), axis), inst.type(), false);
        }

        private Value workDim() {
            if (!shader.has(VulkanFeature.WORK_DIM)) return Constant.i32(3);
            return specConstant(shader.specIds(ReflectionOp.SPEC_CONSTANT_WORK_DIM, 1), 3);
        }

        private Value alongAxis(Op op, int axis) {
            if (op == Op.LOCAL_ID) return localId(axis);
            if (op == Op.LOCAL_SIZE) return ids.side(axis);
            if (op == Op.GLOBAL_OFFSET) return globalOffset(axis);
            return isSplit ? ofSplitRange(op, axis) : ofWholeRange(op, axis);
        }

        private Value ofWholeRange(Op op, int axis) {
            return switch (op) {
                case GLOBAL_ID -> b.add(idInDispatch(axis), globalOffset(axis));
                case GROUP_ID -> input(SpvBuiltInWorkgroupId, axis);
                case NUM_GROUPS -> input(SpvBuiltInNumWorkgroups, axis);
                case GLOBAL_SIZE -> b.mul(input(SpvBuiltInNumWorkgroups, axis), ids.side(axis));
                default -> ids.side(axis);
            };
        }

        /** The host runs a range with uneven groups as several dispatches, each at an offset. */
        private Value ofSplitRange(Op op, int axis) {
            return switch (op) {
                case GLOBAL_ID ->
                        b.add(
                                idInDispatch(axis),
                                pushed(ReflectionOp.PUSH_CONSTANT_REGION_OFFSET, axis));
                case GROUP_ID ->
                        b.add(
                                input(SpvBuiltInWorkgroupId, axis),
                                pushed(ReflectionOp.PUSH_CONSTANT_REGION_GROUP_OFFSET, axis));
                case NUM_GROUPS -> pushed(ReflectionOp.PUSH_CONSTANT_NUM_WORKGROUPS, axis);
                case GLOBAL_SIZE -> pushed(ReflectionOp.PUSH_CONSTANT_GLOBAL_SIZE, axis);
                default -> pushed(ReflectionOp.PUSH_CONSTANT_ENQUEUED_LOCAL_SIZE, axis);
            };
        }

        private Value globalOffset(int axis) {
            boolean hasOffset = shader.has(VulkanFeature.GLOBAL_OFFSET);
            if (shader.has(VulkanFeature.GLOBAL_OFFSET_PUSH_CONSTANT) || (hasOffset && isSplit)) {
                return pushed(ReflectionOp.PUSH_CONSTANT_GLOBAL_OFFSET, axis);
            }
            if (!hasOffset) return Constant.i32(0);
            return specConstant(
                    shader.specIds(ReflectionOp.SPEC_CONSTANT_GLOBAL_OFFSET, 3) + axis, 0);
        }

        private Value idInDispatch(int axis) {
            if (!shader.hasFlatGroups()) return input(SpvBuiltInGlobalInvocationId, axis);
            return b.add(b.mul(input(SpvBuiltInWorkgroupId, axis), ids.side(axis)), localId(axis));
        }

        private Value localId(int axis) {
            if (!shader.hasFlatGroups()) return input(SpvBuiltInLocalInvocationId, axis);
            Value id = ids.index();
            for (int i = 0; i < axis; i++) id = b.op(Op.UDIV, id, ids.side(i));
            return b.op(Op.UREM, id, ids.side(axis));
        }

        /** Without sub-groups on the device, each work-item is a sub-group of its own. */
        private Value alone(Inst inst) {
            return switch (inst.op()) {
                case SUB_GROUP_ID -> input(SpvBuiltInLocalInvocationIndex);
                case MAX_SUB_GROUP_SIZE -> Constant.i32(1);
                case SUB_GROUP_SHUFFLE -> inst.operand(0);
                case SUB_GROUP_BALLOT -> b.cast(Op.ZEXT, inst.operand(0), Type.I32);
                default -> Constant.i32(0);
            };
        }

        private Value amongLanes(Inst inst) {
            return switch (inst.op()) {
                case SUB_GROUP_ID -> b.op(Op.UDIV, ids.index(), ids.size());
                case SUB_GROUP_LOCAL_ID -> ids.lane();
                default -> ids.size();
            };
        }

        private Value input(int builtIn) {
            return shader.call(b, new Intrinsic.Input(builtIn), Type.I32);
        }

        private Value input(int builtIn, int axis) {
            return shader.input(b, builtIn, axis);
        }

        private Value specConstant(int id, int initial) {
            return shader.call(b, new Intrinsic.SpecConstant(id, initial), Type.I32);
        }

        private Value pushed(ReflectionOp report, int axis) {
            return shader.word(b, shader.pushConstant(report, 3 * Integer.BYTES), axis);
        }
    }
}
