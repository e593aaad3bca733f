package dev.quern.back.vulkan.lower;

import static org.lwjgl.util.spvc.Spv.SpvBuiltInGlobalInvocationId;
import static org.lwjgl.util.spvc.Spv.SpvBuiltInLocalInvocationId;
import static org.lwjgl.util.spvc.Spv.SpvBuiltInLocalInvocationIndex;
import static org.lwjgl.util.spvc.Spv.SpvBuiltInNumWorkgroups;
import static org.lwjgl.util.spvc.Spv.SpvBuiltInSubgroupLocalInvocationId;
import static org.lwjgl.util.spvc.Spv.SpvBuiltInSubgroupSize;
import static org.lwjgl.util.spvc.Spv.SpvBuiltInWorkgroupId;
import static org.lwjgl.util.spvc.Spv.SpvOpGroupNonUniformBallot;
import static org.lwjgl.util.spvc.Spv.SpvOpGroupNonUniformShuffle;
import static org.lwjgl.util.spvc.Spv.SpvScopeSubgroup;

import dev.quern.abi.KernelInfo;
import dev.quern.back.vulkan.model.EntryPoint;
import dev.quern.back.vulkan.model.Intrinsic;
import dev.quern.back.vulkan.model.Lanes;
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
 * Computes ids and sizes from Vulkan's built-in variables and the host's constants, and replaces
 * sub-group operations.
 *
 * <p>A sub-group has at most 32 lanes, so a wider one of the device's is cut into pieces. OpenCL's
 * are runs of consecutive work-items, which Vulkan only gives in a group that is one row. So a
 * module that uses them launches its groups flat.
 */
public final class LowerWorkItems implements Pass {
    private static final int MAX_LANES = 32;
    private static final Value SUBGROUP = Constant.i32(SpvScopeSubgroup);

    private final Shader shader;

    public LowerWorkItems(Shader shader) {
        this.shader = shader;
    }

    @Override
    public boolean run(Module module) {
        var found = new LinkedHashMap<EntryPoint, List<Inst>>();
        for (EntryPoint entry : shader.entryPoints()) {
            var insts = new ArrayList<Inst>();
            for (Function fn : entry.functions()) {
                for (Inst inst : fn.instructions()) {
                    boolean isLanes = concernsSubGroup(inst.op());
                    if (isLanes && shader.options().hasSubGroups()) shader.flattenGroups();
                    if (isLanes || inst.op().kind() == Op.Kind.WORK_ITEM) insts.add(inst);
                }
            }
            found.put(entry, insts);
        }
        for (Map.Entry<EntryPoint, List<Inst>> kernel : found.entrySet()) {
            for (Inst inst : kernel.getValue()) {
                inst.replaceWith(
                        new Site(kernel.getKey().info(), Builder.before(inst)).lower(inst));
            }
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
        private final KernelInfo kernel;
        private final Builder b;
        private final boolean isSplit = shader.has(VulkanFeature.NON_UNIFORM_GROUPS);

        Site(KernelInfo kernel, Builder b) {
            this.kernel = kernel;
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
            if (op == Op.LOCAL_SIZE) return localSize(axis);
            if (op == Op.GLOBAL_OFFSET) return globalOffset(axis);
            return isSplit ? ofSplitRange(op, axis) : ofWholeRange(op, axis);
        }

        private Value ofWholeRange(Op op, int axis) {
            return switch (op) {
                case GLOBAL_ID -> b.add(idInDispatch(axis), globalOffset(axis));
                case GROUP_ID -> input(SpvBuiltInWorkgroupId, axis);
                case NUM_GROUPS -> input(SpvBuiltInNumWorkgroups, axis);
                case GLOBAL_SIZE -> b.mul(input(SpvBuiltInNumWorkgroups, axis), localSize(axis));
                default -> localSize(axis);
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
            return b.add(b.mul(input(SpvBuiltInWorkgroupId, axis), localSize(axis)), localId(axis));
        }

        private Value localId(int axis) {
            if (!shader.hasFlatGroups()) return input(SpvBuiltInLocalInvocationId, axis);
            Value id = input(SpvBuiltInLocalInvocationId, 0);
            for (int i = 0; i < axis; i++) id = b.op(Op.UDIV, id, localSize(i));
            return b.op(Op.UREM, id, localSize(axis));
        }

        private Value localSize(int axis) {
            if (isSplit || kernel.requiredGroupSize().isEmpty()) return specConstant(axis, 1);
            return Constant.i32(kernel.requiredGroupSize().get(axis));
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
            if (inst.op() == Op.SUB_GROUP_BARRIER) return b.emitLike(inst, Type.VOID);
            int most =
                    kernel.requiredSubGroupSize() == 0 ? MAX_LANES : kernel.requiredSubGroupSize();
            Value size = b.op(Op.UMIN, input(SpvBuiltInSubgroupSize), most);
            Value lane = input(SpvBuiltInSubgroupLocalInvocationId);
            Value inPiece = b.op(Op.SUB, size, 1);
            Value first = b.and(lane, b.not(inPiece));
            return switch (inst.op()) {
                case MAX_SUB_GROUP_SIZE -> size;
                case SUB_GROUP_ID -> b.op(Op.UDIV, input(SpvBuiltInLocalInvocationId, 0), size);
                case SUB_GROUP_LOCAL_ID -> b.and(lane, inPiece);
                case SUB_GROUP_BALLOT -> ballot(inst.operand(0), first, size);
                default -> shuffle(inst.operand(0), b.or(first, b.and(inst.operand(1), inPiece)));
            };
        }

        private Value ballot(Value vote, Value first, Value size) {
            var ballot = new Intrinsic.Core(SpvOpGroupNonUniformBallot, false);
            Value words = shader.call(b, ballot, Type.I32.withLanes(4), SUBGROUP, vote);
            Value word = b.extract(words, b.op(Op.LSHR, first, 5));
            Value mask = b.op(Op.LSHR, Constant.i32(-1), b.sub(Constant.i32(MAX_LANES), size));
            return b.and(b.op(Op.LSHR, word, b.op(Op.AND, first, MAX_LANES - 1)), mask);
        }

        /** Moves words, since other widths need a device feature. */
        private Value shuffle(Value value, Value lane) {
            var shuffle = new Intrinsic.Core(SpvOpGroupNonUniformShuffle, false);
            var moved = new ArrayList<Value>();
            for (Value word : Lanes.regroup(b, List.of(value), Type.I32)) {
                moved.add(shader.call(b, shuffle, Type.I32, SUBGROUP, word, lane));
            }
            return Lanes.assemble(b, moved, value.type());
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
