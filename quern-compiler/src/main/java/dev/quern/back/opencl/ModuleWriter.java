package dev.quern.back.opencl;

import static org.lwjgl.util.spvc.Spv.*;

import dev.quern.abi.AddressSpace;
import dev.quern.abi.KernelInfo;
import dev.quern.abi.Parameter;
import dev.quern.analysis.CallGraph;
import dev.quern.back.spirv.SpirvModule;
import dev.quern.builtin.Overload;
import dev.quern.builtin.table.Builtins;
import dev.quern.ir.Flags;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.options.BuildOptions;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;

/** Writes a legalised module: the functions that its kernels reach, and their interfaces. */
final class ModuleWriter {
    final SpirvModule out;
    final Types types;
    final Variables variables;
    final Builtins builtins;
    final BuildOptions options;
    private final Module module;
    private final List<Function> functions;
    private final Map<Function, Integer> ids = new HashMap<>();

    ModuleWriter(Module module, BuildOptions options, Builtins builtins) {
        this.module = module;
        this.options = options;
        this.builtins = builtins;
        functions = CallGraph.calleesFirst(module.kernels());
        int addressing =
                module.pointerBits() == 64
                        ? SpvAddressingModelPhysical64
                        : SpvAddressingModelPhysical32;
        out = new SpirvModule(minorVersion(), addressing, SpvMemoryModelOpenCL);
        types = new Types(out);
        variables = new Variables(out, types, module);
    }

    /** The oldest version that will do, since the most drivers take it. */
    private int minorVersion() {
        int minor = 0;
        for (Function fn : functions) {
            if (fn.isKernel() && fn.kernelInfo().requiredSubGroupSize() != 0) minor = 1;
            Overload overload = fn.isDeclaration() ? builtins.forSymbol(fn.name()) : null;
            if (overload != null && NonUniformCalls.find(overload) != null) return 3;
        }
        return minor;
    }

    byte[] write() {
        out.capability(SpvCapabilityAddresses);
        out.capability(SpvCapabilityKernel);
        // Only a library may have no entry points.
        if (functions.isEmpty()) out.capability(SpvCapabilityLinkage);
        for (Function fn : functions) {
            if (!fn.isDeclaration()) define(fn);
        }
        for (Function kernel : module.kernels()) addEntryPoint(kernel);
        int version = options.version().number();
        int encoded = version / 100 * 100_000 + version / 10 % 10 * 1000;
        out.strings().add(SpvOpSource, SpvSourceLanguageOpenCL_C, encoded);
        return out.bytes();
    }

    int idOf(Function fn) {
        return Objects.requireNonNull(ids.get(fn));
    }

    /** A parameter's type, which for a struct or a kernel's pointer is not that of its value. */
    int typeOf(Function fn, Param param) {
        Param.ByValue struct = param.byValue();
        if (struct != null)
            return types.pointer(param.type(), types.struct(struct.size(), struct.alignment()));
        if (fn.isKernel() && parameter(fn, param).kind() instanceof Parameter.Pointer pointer) {
            return types.pointer(param.type(), types.pointee(pointer.element()));
        }
        return types.of(param.type());
    }

    private static Parameter parameter(Function kernel, Param param) {
        return kernel.kernelInfo().parameters().get(param.index());
    }

    private void define(Function fn) {
        int[] parameters = fn.params().stream().mapToInt(param -> typeOf(fn, param)).toArray();
        int result = types.of(fn.returnType());
        int control = fn.has(Function.Trait.NO_INLINE) ? SpvFunctionControlDontInlineMask : 0;
        int signature = out.functionType(result, parameters);
        int id = out.value(out.code(), SpvOpFunction, result, control, signature);
        out.name(id, fn.name());
        ids.put(fn, id);
        for (Param param : fn.params()) {
            int i = param.index();
            parameters[i] = out.value(out.code(), SpvOpFunctionParameter, parameters[i]);
            describe(fn, param, parameters[i]);
        }
        new FunctionWriter(this, fn).write(parameters);
        out.code().add(SpvOpFunctionEnd);
    }

    private void describe(Function fn, Param param, int id) {
        Param.ByValue struct = param.byValue();
        if (struct != null) {
            out.decorate(id, SpvDecorationFuncParamAttr, SpvFunctionParameterAttributeByVal);
            out.decorate(id, SpvDecorationAlignment, struct.alignment());
        }
        if (!fn.isKernel()) return;
        Parameter parameter = parameter(fn, param);
        out.name(id, parameter.name());
        if (parameter.kind() instanceof Parameter.Pointer pointer) {
            if (pointer.isVolatile()) out.decorate(id, SpvDecorationVolatile);
            if (pointer.isRestrict()) {
                out.decorate(id, SpvDecorationFuncParamAttr, SpvFunctionParameterAttributeNoAlias);
            }
        }
    }

    private void addEntryPoint(Function kernel) {
        KernelInfo info = kernel.kernelInfo();
        int id = idOf(kernel);
        out.entryPoint(SpvExecutionModelKernel, id, info.name(), variables.interfaces());
        int[] size = info.requiredGroupSize().stream().mapToInt(side -> side).toArray();
        if (size.length > 0) out.executionMode(id, SpvExecutionModeLocalSize, size);
        if (info.requiredSubGroupSize() != 0) {
            out.capability(SpvCapabilitySubgroupDispatch);
            out.executionMode(id, SpvExecutionModeSubgroupSize, info.requiredSubGroupSize());
        }
        if (!mayContract(kernel)) out.executionMode(id, SpvExecutionModeContractionOff);
        addArgumentInfo(info);
    }

    /** A driver may fuse operations throughout a kernel, or nowhere in it. */
    private static boolean mayContract(Function kernel) {
        for (Function fn : CallGraph.calleesFirst(List.of(kernel))) {
            for (Inst inst : fn.instructions()) {
                boolean fusable = inst.is(Op.FMUL) || inst.is(Op.FADD) || inst.is(Op.FSUB);
                if (fusable && !inst.has(Flags.CONTRACT)) return false;
            }
        }
        return true;
    }

    /** Drivers answer {@code clGetKernelArgInfo} from strings of this form. */
    private void addArgumentInfo(KernelInfo info) {
        var names = new StringBuilder("kernel_arg_type." + info.name() + ".");
        var qualifiers = new StringBuilder("kernel_arg_type_qual." + info.name() + ".");
        for (Parameter parameter : info.parameters()) {
            names.append(parameter.typeName()).append(',');
            qualifiers.append(qualifiers(parameter.kind())).append(',');
        }
        out.string(names.toString());
        out.string(qualifiers.toString());
    }

    private static String qualifiers(Parameter.Kind kind) {
        if (kind instanceof Parameter.Pipe) return "pipe";
        var words = new StringJoiner(" ");
        if (kind instanceof Parameter.Pointer pointer) {
            if (pointer.isRestrict()) words.add("restrict");
            if (pointer.isConst() || pointer.space() == AddressSpace.CONSTANT) words.add("const");
            if (pointer.isVolatile()) words.add("volatile");
        }
        return words.toString();
    }
}
