package dev.quern.back.vulkan.write;

import static org.lwjgl.util.spvc.Spv.SpvCapabilityDotProduct;
import static org.lwjgl.util.spvc.Spv.SpvCapabilityDotProductInput4x8BitPacked;
import static org.lwjgl.util.spvc.Spv.SpvCapabilityGroupNonUniformArithmetic;
import static org.lwjgl.util.spvc.Spv.SpvCapabilityGroupNonUniformBallot;
import static org.lwjgl.util.spvc.Spv.SpvCapabilityGroupNonUniformClustered;
import static org.lwjgl.util.spvc.Spv.SpvCapabilityGroupNonUniformShuffle;
import static org.lwjgl.util.spvc.Spv.SpvCapabilityShaderClockKHR;
import static org.lwjgl.util.spvc.Spv.SpvDecorationNoContraction;
import static org.lwjgl.util.spvc.Spv.SpvGroupOperationClusteredReduce;
import static org.lwjgl.util.spvc.Spv.SpvLoopControlDontUnrollMask;
import static org.lwjgl.util.spvc.Spv.SpvLoopControlUnrollMask;
import static org.lwjgl.util.spvc.Spv.SpvOpAccessChain;
import static org.lwjgl.util.spvc.Spv.SpvOpBranch;
import static org.lwjgl.util.spvc.Spv.SpvOpBranchConditional;
import static org.lwjgl.util.spvc.Spv.SpvOpCompositeExtract;
import static org.lwjgl.util.spvc.Spv.SpvOpFunction;
import static org.lwjgl.util.spvc.Spv.SpvOpFunctionCall;
import static org.lwjgl.util.spvc.Spv.SpvOpFunctionEnd;
import static org.lwjgl.util.spvc.Spv.SpvOpFunctionParameter;
import static org.lwjgl.util.spvc.Spv.SpvOpGroupNonUniformBallot;
import static org.lwjgl.util.spvc.Spv.SpvOpGroupNonUniformShuffle;
import static org.lwjgl.util.spvc.Spv.SpvOpLabel;
import static org.lwjgl.util.spvc.Spv.SpvOpLine;
import static org.lwjgl.util.spvc.Spv.SpvOpLoad;
import static org.lwjgl.util.spvc.Spv.SpvOpLoopMerge;
import static org.lwjgl.util.spvc.Spv.SpvOpPhi;
import static org.lwjgl.util.spvc.Spv.SpvOpReadClockKHR;
import static org.lwjgl.util.spvc.Spv.SpvOpReturn;
import static org.lwjgl.util.spvc.Spv.SpvOpReturnValue;
import static org.lwjgl.util.spvc.Spv.SpvOpSDot;
import static org.lwjgl.util.spvc.Spv.SpvOpSMulExtended;
import static org.lwjgl.util.spvc.Spv.SpvOpSUDotAccSat;
import static org.lwjgl.util.spvc.Spv.SpvOpSelectionMerge;
import static org.lwjgl.util.spvc.Spv.SpvOpSwitch;
import static org.lwjgl.util.spvc.Spv.SpvOpTypeStruct;
import static org.lwjgl.util.spvc.Spv.SpvOpUMulExtended;
import static org.lwjgl.util.spvc.Spv.SpvOpUnreachable;
import static org.lwjgl.util.spvc.Spv.SpvPackedVectorFormatPackedVectorFormat4x8Bit;
import static org.lwjgl.util.spvc.Spv.SpvSelectionControlDontFlattenMask;

import dev.quern.back.spirv.Section;
import dev.quern.back.spirv.SpirvModule;
import dev.quern.back.vulkan.flow.Construct;
import dev.quern.back.vulkan.group.Combiner;
import dev.quern.back.vulkan.model.Intrinsic;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.builtin.Mangler;
import dev.quern.ir.Block;
import dev.quern.ir.Constant;
import dev.quern.ir.Flags;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Location;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.TargetException;
import dev.quern.ir.Type;
import dev.quern.options.VulkanFeature;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Writes one function. */
final class FunctionWriter {
    private static final int MAX_PARAMETERS = 255;
    private static final int MAX_CASES = 16_383;

    /**
     * A function in the module.
     *
     * @param used the module-scope variables that it and its callees use
     */
    record Written(int id, Set<Integer> used) {}

    private final Shader shader;
    private final Function fn;
    private final Body body;
    private final SpirvModule out;

    private final HostBlocks host;
    private final Map<Function, Written> callees;
    private final OperationWriter operations;
    private final MemoryWriter memory;
    private final ImageWriter images;
    private final int[] labels;
    private @Nullable Location marked;

    FunctionWriter(
            Shader shader,
            Function fn,
            Body body,
            HostBlocks host,
            Map<Function, Written> callees) {
        this.shader = shader;
        this.fn = fn;
        this.body = body;

        this.host = host;
        this.callees = callees;
        out = body.out;
        operations = new OperationWriter(shader, body);
        memory = new MemoryWriter(body);
        images = new ImageWriter(body, shader.has(VulkanFeature.RGBA32_IMAGES));
        labels = new int[fn.blockLimit()];
    }

    Written write(Map<Block, Construct> constructs) {
        Types types = body.types;
        types.setLocation(fn.location());
        if (fn.params().size() > MAX_PARAMETERS) {
            throw new TargetException(
                    fn.location(), "SPIR-V allows a function " + MAX_PARAMETERS + " parameters");
        }
        int id = out.newId();
        body.variables.name(id, Mangler.baseName(fn.name()));
        var parameters = new int[fn.params().size()];
        Arrays.setAll(parameters, i -> types.of(fn.param(i).type()));
        int result = types.of(fn.returnType());
        Section code = out.code();
        code.addValue(SpvOpFunction, result, id, 0, out.functionType(result, parameters));
        for (Param param : fn.params()) {
            code.addValue(SpvOpFunctionParameter, parameters[param.index()], body.id(param));
            String name = param.name();
            if (name != null) body.variables.name(body.id(param), name);
        }
        for (Block block : fn.blocks()) labels[block.id()] = out.newId();
        for (Block block : fn.blocks()) {
            marked = null;
            if (block != fn.entry()) body.code.add(SpvOpLabel, label(block));
            for (Inst inst : block) {
                types.setLocation(inst.location());
                if (inst.op().isTerminator()) terminator(inst, constructs.get(block));
                else instruction(inst);
            }
        }
        code.add(SpvOpLabel, label(fn.entry()));
        code.addAll(body.locals);
        code.addAll(body.code);
        code.add(SpvOpFunctionEnd);
        return new Written(id, body.used);
    }

    private int label(Block block) {
        return labels[block.id()];
    }

    private void markLine(@Nullable Location location) {
        if (location == null || location.place().equals(marked)) return;
        body.code.add(SpvOpLine, out.string(location.file()), location.line(), location.column());
        marked = location.place();
    }

    private void instruction(Inst inst) {
        if (shader.hasLineNumbers() && inst.op() != Op.PHI) markLine(inst.location());
        switch (inst.op()) {
            case PHI -> body.define(inst, SpvOpPhi, inputs(inst));
            case CALL -> call(inst);
            case BARRIER, SUB_GROUP_BARRIER, FENCE -> memory.barrier(inst);
            default -> operations.write(inst);
        }
    }

    private int[] inputs(Inst phi) {
        var inputs = new int[2 * phi.operandCount()];
        for (int i = 0; i < phi.operandCount(); i++) {
            inputs[2 * i] = body.id(phi.operand(i));
            inputs[2 * i + 1] = label(phi.block(i));
        }
        return inputs;
    }

    private void call(Inst call) {
        Variables variables = body.variables;
        switch (shader.intrinsicOf(call)) {
            case null -> {
                Written callee = Objects.requireNonNull(callees.get(call.callee()));
                body.used.addAll(callee.used());
                int[] operands = Section.concat(new int[] {callee.id()}, body.operands(call));
                body.define(call, SpvOpFunctionCall, operands);
            }
            case Intrinsic.Core core when Combiner.of(core) != null -> combine(call, core.opcode());
            case Intrinsic.Core core -> core(call, core.opcode());
            case Intrinsic.Extended extended -> body.extended(call, extended.instruction());
            case Intrinsic.Input input -> {
                int variable = variables.input(input.builtIn(), call.type());
                body.define(call, SpvOpLoad, body.use(variable));
            }
            case Intrinsic.SpecConstant constant
                    when variables.isReadFromGroupSize(constant.id()) ->
                    body.define(call, SpvOpCompositeExtract, variables.groupSize(), constant.id());
            case Intrinsic.SpecConstant constant ->
                    body.alias(call, variables.specConstant(constant.id(), constant.initial()));
            case Intrinsic.Length length -> body.alias(call, variables.length(length.memory()));
            case Intrinsic.Size size -> memory.size(call, size.memory());
            case Intrinsic.Word word -> {
                HostBlocks.Member member = host.member(word);
                int type = out.pointerType(member.storageClass(), body.types.of(Type.I32));
                int[] path = {body.use(member.variable()), out.uint(member.index())};
                body.define(call, SpvOpLoad, body.step(SpvOpAccessChain, type, path));
            }
            case Intrinsic.ElementAccess access -> memory.access(call, access);
            case Intrinsic.ImageAccess access -> images.write(call, access);
            case Intrinsic.ByteAccess _, Intrinsic.Check _ ->
                    throw new IllegalStateException(call + " was not lowered");
        }
    }

    private void core(Inst call, int opcode) {
        if (opcode == SpvOpUMulExtended || opcode == SpvOpSMulExtended) {
            // Of the product's two words, the call stands for the upper.
            int word = body.types.of(call.type());
            int pair = out.type(SpvOpTypeStruct, word, word);
            int product = body.step(opcode, pair, body.operands(call));
            body.define(call, SpvOpCompositeExtract, product, 1);
            return;
        }
        if (opcode >= SpvOpSDot && opcode <= SpvOpSUDotAccSat) {
            out.capability(SpvCapabilityDotProduct);
            out.capability(SpvCapabilityDotProductInput4x8BitPacked);
            out.extension("SPV_KHR_integer_dot_product");
            int[] format = {SpvPackedVectorFormatPackedVectorFormat4x8Bit};
            body.define(call, opcode, Section.concat(body.operands(call), format));
            return;
        }
        if (opcode == SpvOpReadClockKHR) {
            out.capability(SpvCapabilityShaderClockKHR);
            out.extension("SPV_KHR_shader_clock");
        }
        if (opcode == SpvOpGroupNonUniformBallot)
            out.capability(SpvCapabilityGroupNonUniformBallot);
        if (opcode == SpvOpGroupNonUniformShuffle)
            out.capability(SpvCapabilityGroupNonUniformShuffle);
        body.define(call, opcode, body.operands(call));
        if (call.type().isFloat()) out.decorate(body.id(call), SpvDecorationNoContraction);
    }

    /** A sub-group's reduction or scan. Which of them it is goes as a literal. */
    private void combine(Inst call, int opcode) {
        int operation = (int) ((Constant.Scalar) call.operand(1)).bits();
        out.capability(
                operation == SpvGroupOperationClusteredReduce
                        ? SpvCapabilityGroupNonUniformClustered
                        : SpvCapabilityGroupNonUniformArithmetic);
        int[] operands = body.operands(call);
        operands[1] = operation;
        body.define(call, opcode, operands);
    }

    private void terminator(Inst inst, @Nullable Construct construct) {
        Section code = body.code;
        if (construct != null) {
            int merge = label(construct.merge());
            Block latch = construct.latch();
            if (latch == null) code.add(SpvOpSelectionMerge, merge, selectionControl(inst));
            else code.add(SpvOpLoopMerge, merge, label(latch), loopControl(construct.flags()));
        }
        switch (inst.op()) {
            case JUMP -> code.add(SpvOpBranch, label(inst.block(0)));
            case BRANCH -> {
                int test = body.id(inst.operand(0));
                code.add(SpvOpBranchConditional, test, label(inst.block(0)), label(inst.block(1)));
            }
            case SWITCH -> code.add(SpvOpSwitch, cases(inst));
            case RET -> {
                if (inst.operandCount() == 0) code.add(SpvOpReturn);
                else code.add(SpvOpReturnValue, body.id(inst.operand(0)));
            }
            default -> code.add(SpvOpUnreachable);
        }
    }

    /** What is rarely run is not to be turned into selects, which every lane would pay for. */
    private static int selectionControl(Inst branch) {
        return branch.has(Flags.LIKELY) ? SpvSelectionControlDontFlattenMask : 0;
    }

    private static int loopControl(int flags) {
        if ((flags & Flags.NO_UNROLL) != 0) return SpvLoopControlDontUnrollMask;
        return (flags & Flags.UNROLL) != 0 ? SpvLoopControlUnrollMask : 0;
    }

    private int[] cases(Inst inst) {
        if (inst.operandCount() - 1 > MAX_CASES)
            throw new TargetException(inst, "SPIR-V allows a switch " + MAX_CASES + " cases");
        int words = inst.operand(0).type().bits() / Integer.SIZE;
        var operands = new int[2 + (inst.operandCount() - 1) * (words + 1)];
        operands[0] = body.id(inst.operand(0));
        operands[1] = label(inst.block(0));
        for (int i = 1, at = 2; i < inst.operandCount(); i++) {
            long bits = ((Constant.Scalar) inst.operand(i)).bits();
            for (int word = 0; word < words; word++)
                operands[at++] = (int) (bits >>> (word * Integer.SIZE));
            operands[at++] = label(inst.block(i));
        }
        return operands;
    }
}
