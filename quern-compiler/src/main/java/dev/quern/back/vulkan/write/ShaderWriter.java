package dev.quern.back.vulkan.write;

import static org.lwjgl.util.spvc.Spv.SpvAddressingModelLogical;
import static org.lwjgl.util.spvc.Spv.SpvAddressingModelPhysicalStorageBuffer64;
import static org.lwjgl.util.spvc.Spv.SpvBuiltInWorkgroupSize;
import static org.lwjgl.util.spvc.Spv.SpvCapabilityDenormFlushToZero;
import static org.lwjgl.util.spvc.Spv.SpvCapabilityDenormPreserve;
import static org.lwjgl.util.spvc.Spv.SpvCapabilityPhysicalStorageBufferAddresses;
import static org.lwjgl.util.spvc.Spv.SpvCapabilityRoundingModeRTE;
import static org.lwjgl.util.spvc.Spv.SpvCapabilityShader;
import static org.lwjgl.util.spvc.Spv.SpvCapabilitySignedZeroInfNanPreserve;
import static org.lwjgl.util.spvc.Spv.SpvDecorationBuiltIn;
import static org.lwjgl.util.spvc.Spv.SpvExecutionModeDenormFlushToZero;
import static org.lwjgl.util.spvc.Spv.SpvExecutionModeDenormPreserve;
import static org.lwjgl.util.spvc.Spv.SpvExecutionModeLocalSize;
import static org.lwjgl.util.spvc.Spv.SpvExecutionModeRoundingModeRTE;
import static org.lwjgl.util.spvc.Spv.SpvExecutionModeSignedZeroInfNanPreserve;
import static org.lwjgl.util.spvc.Spv.SpvExecutionModelGLCompute;
import static org.lwjgl.util.spvc.Spv.SpvMemoryModelGLSL450;
import static org.lwjgl.util.spvc.Spv.SpvOpFunction;
import static org.lwjgl.util.spvc.Spv.SpvOpFunctionEnd;
import static org.lwjgl.util.spvc.Spv.SpvOpIMul;
import static org.lwjgl.util.spvc.Spv.SpvOpLabel;
import static org.lwjgl.util.spvc.Spv.SpvOpReturn;
import static org.lwjgl.util.spvc.Spv.SpvOpSpecConstantComposite;

import dev.quern.analysis.CallGraph;
import dev.quern.back.spirv.Section;
import dev.quern.back.spirv.SpirvModule;
import dev.quern.back.vulkan.flow.Construct;
import dev.quern.back.vulkan.flow.LoopResults;
import dev.quern.back.vulkan.flow.Structurizer;
import dev.quern.back.vulkan.model.EntryPoint;
import dev.quern.back.vulkan.model.Shader;
import dev.quern.ir.Block;
import dev.quern.ir.Function;
import dev.quern.ir.Location;
import dev.quern.ir.TargetException;
import dev.quern.ir.Type;
import dev.quern.options.VulkanFeature;
import dev.quern.options.VulkanOptions;
import dev.quern.source.InternalCompilerException;

import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Writes a whole module. */
public final class ShaderWriter {
    private static final int MAX_ID = 4_194_302;

    private final Shader shader;
    private final SpirvModule out;
    private final Types types;
    private final Variables variables;
    private final LoopResults loopResults;
    private final Map<Function, FunctionWriter.Written> written = new HashMap<>();

    private ShaderWriter(Shader shader) {
        this.shader = shader;
        boolean isPhysical = shader.has(VulkanFeature.PHYSICAL_STORAGE_BUFFERS);
        int addressing =
                isPhysical ? SpvAddressingModelPhysicalStorageBuffer64 : SpvAddressingModelLogical;
        out = new SpirvModule(shader.options().spirvMinor(), addressing, SpvMemoryModelGLSL450);
        out.capability(SpvCapabilityShader);
        if (isPhysical) {
            out.capability(SpvCapabilityPhysicalStorageBufferAddresses);
            out.extension("SPV_KHR_physical_storage_buffer", 5);
        }
        loopResults = new LoopResults(shader);
        types = new Types(shader, out);
        variables = new Variables(shader, out, types);
    }

    /** Structures each function and writes it. */
    public static byte[] write(Shader shader) {
        return new ShaderWriter(shader).write();
    }

    private byte[] write() {
        var kernels = new LinkedHashMap<EntryPoint, Integer>();
        for (EntryPoint entry : shader.entryPoints()) kernels.put(entry, kernel(entry));
        if (kernels.isEmpty()) placeholder();
        if (!shader.hasFixedGroupSizes()) specializeGroupSize();
        kernels.forEach(this::declareModes);
        new ReflectionWriter(shader, out).write(kernels, variables.localSizes());
        if (out.newId() > MAX_ID) {
            throw new TargetException(
                    (Location) null,
                    "the program needs more than the " + MAX_ID + " ids that SPIR-V allows");
        }
        return out.bytes();
    }

    private int kernel(EntryPoint entry) {
        var host = new HostBlocks(shader, entry, out, variables);
        for (Function fn : CallGraph.calleesFirst(List.of(entry.function()))) {
            if (fn.isDeclaration() || written.containsKey(fn)) continue;
            written.put(fn, function(fn, host));
        }
        FunctionWriter.Written kernel = Objects.requireNonNull(written.get(entry.function()));
        int[] used = {};
        for (int variable : kernel.used()) {
            if (out.isAtLeast(4) || variables.isInput(variable))
                used = Section.concat(used, variable);
        }
        out.entryPoint(SpvExecutionModelGLCompute, kernel.id(), entry.info().name(), used);
        return kernel.id();
    }

    private FunctionWriter.Written function(Function fn, HostBlocks host) {
        try {
            Map<Block, Construct> constructs = Structurizer.run(fn, loopResults.falseExits(fn));
            var body = new Body(out, types, variables, fn);
            return new FunctionWriter(shader, fn, body, host, written).write(constructs);
        } catch (TargetException e) {
            throw e;
        } catch (RuntimeException e) {
            throw InternalCompilerException.blame("the SPIR-V writer", fn.name(), e);
        }
    }

    /** Vulkan wants an entry point even in a program with no kernel. Reflection leaves it out. */
    private void placeholder() {
        Section code = out.code();
        int id =
                out.value(code, SpvOpFunction, out.voidType(), 0, out.functionType(out.voidType()));
        code.add(SpvOpLabel, out.newId());
        code.add(SpvOpReturn);
        code.add(SpvOpFunctionEnd);
        out.entryPoint(SpvExecutionModelGLCompute, id, "no.kernel");
        out.executionMode(id, SpvExecutionModeLocalSize, 1, 1, 1);
    }

    private void specializeGroupSize() {
        var size = new int[3];
        Arrays.setAll(size, axis -> variables.specConstant(axis, 1));
        if (shader.runsGroupsAsRows()) {
            int width = variables.groupItems();
            int multiple = shader.widthMultiple();
            if (multiple > 1) {
                int count = variables.ceilDiv(width, multiple);
                width = variables.specOperation(SpvOpIMul, count, out.uint(multiple));
            }
            size = new int[] {width, out.uint(1), out.uint(1)};
        }
        int id = out.constant(SpvOpSpecConstantComposite, types.of(Type.I32.withLanes(3)), size);
        out.decorate(id, SpvDecorationBuiltIn, SpvBuiltInWorkgroupSize);
    }

    private void declareModes(EntryPoint entry, int function) {
        if (shader.hasFixedGroupSizes()) {
            var size = new int[3];
            Arrays.setAll(size, entry.info().requiredGroupSize()::get);
            if (shader.runsGroupsAsRows()) {
                int multiple = shader.widthMultiple();
                int count = Math.ceilDiv(size[0] * size[1] * size[2], multiple);
                size = new int[] {count * multiple, 1, 1};
            }
            out.executionMode(function, SpvExecutionModeLocalSize, size);
        }
        for (Type real : List.of(Type.F16, Type.F32, Type.F64)) {
            for (VulkanOptions.FloatMode.Kind kind : VulkanOptions.FloatMode.Kind.values()) {
                if (types.isUsed(real) && shader.options().has(kind, real.bits()))
                    declareMode(function, kind, real.bits());
            }
        }
    }

    private void declareMode(int function, VulkanOptions.FloatMode.Kind kind, int bits) {
        int mode =
                switch (kind) {
                    case DENORM_PRESERVE -> SpvExecutionModeDenormPreserve;
                    case DENORM_FLUSH_TO_ZERO -> SpvExecutionModeDenormFlushToZero;
                    case SIGNED_ZERO_INF_NAN_PRESERVE -> SpvExecutionModeSignedZeroInfNanPreserve;
                    case ROUND_TO_NEAREST_EVEN -> SpvExecutionModeRoundingModeRTE;
                };
        out.executionMode(function, mode, bits);
        out.capability(
                switch (kind) {
                    case DENORM_PRESERVE -> SpvCapabilityDenormPreserve;
                    case DENORM_FLUSH_TO_ZERO -> SpvCapabilityDenormFlushToZero;
                    case SIGNED_ZERO_INF_NAN_PRESERVE -> SpvCapabilitySignedZeroInfNanPreserve;
                    case ROUND_TO_NEAREST_EVEN -> SpvCapabilityRoundingModeRTE;
                });
        out.extension("SPV_KHR_float_controls", 4);
    }
}
