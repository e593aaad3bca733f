package dev.quern.front.spirv;

import static org.lwjgl.util.spvc.Spv.*;

import dev.quern.abi.AddressSpace;
import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.ir.Type;
import dev.quern.ir.syntax.FunctionSyntax;
import dev.quern.ir.syntax.GlobalSyntax;
import dev.quern.ir.syntax.LlvmType;
import dev.quern.ir.syntax.Metadata;
import dev.quern.ir.syntax.Operand;
import dev.quern.spirv.Instruction;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;

/** Turns entry points into kernels, with the metadata that clang would have given them. */
final class Kernels {
    /** A label, a call and a return, each perhaps after a line. */
    private static final int WRAPPER_INSTRUCTIONS = 6;

    private static final String TYPES = "kernel_arg_type.";
    private static final String QUALIFIERS = "kernel_arg_type_qual.";

    private final ModuleTranslator module;
    private final Declarations declared;
    private final DebugInfo debug;
    private final Map<Integer, List<Instruction>> modes = new HashMap<>();

    /** What producers say of parameters in strings, as {@code kernel_arg_type.KERNEL.A,B,}. */
    private final NavigableSet<String> descriptions;

    private final List<Operand> constructors = new ArrayList<>();
    private boolean mayContract;

    Kernels(ModuleTranslator module) {
        this.module = module;
        declared = module.declared;
        debug = new DebugInfo(module);
        descriptions = new TreeSet<>(declared.strings().values());
        mayContract = !declared.entryPoints.isEmpty();
        for (Instruction mode : declared.executionModes) {
            modes.computeIfAbsent(mode.word(1), _ -> new ArrayList<>()).add(mode);
            if (mode.word(2) == SpvExecutionModeContractionOff) mayContract = false;
        }
    }

    /** Whether products and sums may be fused. Kernels share functions, so all must allow it. */
    boolean mayContract() {
        return mayContract;
    }

    /** LLVM's list of the kernels that initialize the program, if there are any. */
    List<GlobalSyntax> constructors() {
        if (constructors.isEmpty()) return List.of();
        var type = new LlvmType.Array(constructors.getFirst().type(), constructors.size());
        var value = new Operand(type, new Operand.Elements(constructors), 0);
        return List.of(new GlobalSyntax("llvm.global_ctors", 0, true, type, value, 1, Map.of(), 0));
    }

    FunctionSyntax translate(Instruction entryPoint) {
        if (entryPoint.word(1) != SpvExecutionModelKernel)
            throw declared.unsupported(entryPoint, "an entry point that is not a kernel");
        Instruction function = declared.definition(entryPoint.word(2), entryPoint);
        if (function.opcode() != SpvOpFunction) throw entryPoint.malformed("names no function");
        String name = entryPoint.string(3);
        var attachments = new HashMap<String, Metadata>();
        describeParameters(name, function, attachments);
        for (Instruction mode : modes.getOrDefault(entryPoint.word(2), List.of()))
            apply(mode, name, attachments);
        return new FunctionTranslator(module, function, mayContract)
                .translateKernel(name, attachments);
    }

    private void apply(Instruction mode, String kernel, Map<String, Metadata> attachments) {
        switch (mode.word(2)) {
            case SpvExecutionModeLocalSize, SpvExecutionModeLocalSizeId ->
                    attachments.put("reqd_work_group_size", numbers(mode, 3));
            case SpvExecutionModeLocalSizeHint, SpvExecutionModeLocalSizeHintId ->
                    attachments.put("work_group_size_hint", numbers(mode, 3));
            case SpvExecutionModeSubgroupSize ->
                    attachments.put("intel_reqd_sub_group_size", numbers(mode, 1));
            case SpvExecutionModeInitializer -> {
                int at = mode.index();
                var address =
                        new Operand(
                                module.types.pointer(AddressSpace.PRIVATE),
                                new Operand.Symbol(kernel),
                                at);
                var type = new LlvmType.Struct("", List.of(Types.I32, address.type()), false);
                constructors.add(
                        new Operand(
                                type,
                                new Operand.Elements(
                                        List.of(Constants.bits(Types.I32, 0, at), address)),
                                at));
            }
            // These are hints, or ask for what Quern does anyway.
            case SpvExecutionModeVecTypeHint,
                    SpvExecutionModeContractionOff,
                    SpvExecutionModeFinalizer,
                    SpvExecutionModeDenormPreserve,
                    SpvExecutionModeSignedZeroInfNanPreserve,
                    SpvExecutionModeRoundingModeRTE,
                    SpvExecutionModeMaxWorkgroupSizeINTEL,
                    SpvExecutionModeMaxWorkDimINTEL,
                    SpvExecutionModeNoGlobalOffsetINTEL,
                    SpvExecutionModeNumSIMDWorkitemsINTEL -> {}
            default -> throw declared.unsupported(mode, "execution mode " + mode.word(2));
        }
    }

    private Metadata numbers(Instruction mode, int count) {
        var numbers = new ArrayList<String>();
        for (int i = 3; i < 3 + count; i++) {
            boolean isId = mode.opcode() == SpvOpExecutionModeId;
            numbers.add(
                    Long.toString(
                            isId
                                    ? module.constants.number(mode.word(i), mode)
                                    : mode.number(i, Integer.SIZE)));
        }
        return tuple(numbers);
    }

    private static Metadata tuple(List<String> items) {
        return new Metadata.Tuple(items.stream().<Metadata>map(Metadata.Text::new).toList());
    }

    private void describeParameters(
            String kernel, Instruction function, Map<String, Metadata> attachments) {
        List<Instruction> parameters = FunctionTranslator.parameters(declared.body(function));
        Instruction body = unwrapped(function, parameters);
        List<Instruction> named = FunctionTranslator.parameters(declared.body(body));
        Metadata scope = FunctionTranslator.scope(declared, body);
        attachments.put("dbg", scope);
        List<String> written = listed(TYPES + kernel + ".", parameters.size());
        List<String> qualified = listed(QUALIFIERS + kernel + ".", parameters.size());
        var names = new ArrayList<String>();
        var types = new ArrayList<String>();
        var baseTypes = new ArrayList<String>();
        var qualifiers = new ArrayList<String>();
        for (int i = 0; i < parameters.size(); i++) {
            Instruction parameter = parameters.get(i);
            Metadata variable = debug.parameter(body, i, scope);
            String name = module.metadata.text(variable, "name");
            if (name.isEmpty()) name = declared.name(named.get(i).word(2), "arg" + i);
            names.add(declared.name(parameter.word(2), name));
            baseTypes.add(baseType(parameter, written.get(i), !debug.isUnsigned(variable)));
            types.add(written.get(i).isEmpty() ? baseTypes.getLast() : written.get(i));
            qualifiers.add(qualified.get(i) + qualifiers(parameter.word(2)));
        }
        attachments.put("kernel_arg_name", tuple(names));
        attachments.put("kernel_arg_type", tuple(types));
        attachments.put("kernel_arg_base_type", tuple(baseTypes));
        attachments.put("kernel_arg_type_qual", tuple(qualifiers));
    }

    /** Khronos's translator wraps a kernel's body, and may describe only the body's parameters. */
    private Instruction unwrapped(Instruction function, List<Instruction> own) {
        List<Instruction> code = declared.body(function);
        // A kernel that does anything else, such as ask for its id, only happens to pass everything
        // on.
        if (code.size() > own.size() + WRAPPER_INSTRUCTIONS) return function;
        for (Instruction in : code) {
            if (in.opcode() != SpvOpFunctionCall || in.length() != 4 + own.size()) continue;
            Instruction callee = declared.definition(in.word(3), in);
            boolean passesAll = callee.opcode() == SpvOpFunction;
            for (int i = 0; i < own.size(); i++) passesAll &= in.word(4 + i) == own.get(i).word(2);
            if (!passesAll) continue;
            List<Instruction> inner = FunctionTranslator.parameters(declared.body(callee));
            return inner.size() == own.size() ? callee : function;
        }
        return function;
    }

    /** The items of the string with a prefix, each of which ends in a comma; or else blanks. */
    private List<String> listed(String prefix, int count) {
        String text = descriptions.ceiling(prefix);
        var items = new ArrayList<String>();
        int depth = 0;
        for (int i = prefix.length(), start = i;
                text != null && text.startsWith(prefix) && i < text.length();
                i++) {
            char c = text.charAt(i);
            if (c == '<' || c == '(') depth++;
            if (c == '>' || c == ')') depth--;
            if (c != ',' || depth != 0) continue;
            items.add(text.substring(start, i));
            start = i + 1;
        }
        return items.size() == count ? items : Collections.nCopies(count, "");
    }

    /** The type without typedefs. SPIR-V's integers have no sign, so a written number is kept. */
    private String baseType(Instruction parameter, String written, boolean isSigned) {
        Types types = module.types;
        LlvmType type = types.ofValue(parameter.word(1), parameter);
        Type handle = types.handle(type);
        if (handle instanceof Type.Image image) return image.shape().keyword();
        if (Type.Handle.SAMPLER.equals(handle)) return "sampler_t";
        boolean isByValue =
                declared.decorations.hasAttribute(
                        parameter.word(2), SpvFunctionParameterAttributeByVal);
        String star = type instanceof LlvmType.Pointer && !isByValue ? "*" : "";
        if (type instanceof LlvmType.Pointer) type = types.pointee(parameter.word(1), parameter);
        if (ScalarType.named(written.replaceFirst("\\d*\\*?$", "")) != null) return written;
        if (type instanceof LlvmType.Struct struct)
            return struct.name().replaceFirst("\\.", " ") + star;
        CType number = Types.inOpenCl(type, isSigned);
        return (number == null ? "void" : number) + star;
    }

    private String qualifiers(int id) {
        Decorations decorations = declared.decorations;
        boolean isRestrict =
                decorations.has(id, SpvDecorationRestrict)
                        || decorations.hasAttribute(id, SpvFunctionParameterAttributeNoAlias);
        return (decorations.hasAttribute(id, SpvFunctionParameterAttributeNoWrite) ? " const" : "")
                + (isRestrict ? " restrict" : "")
                + (decorations.has(id, SpvDecorationVolatile) ? " volatile" : "");
    }
}
