package dev.quern.front.spirv;

import static org.lwjgl.util.spvc.Spv.*;

import dev.quern.abi.AddressSpace;
import dev.quern.builtin.Family;
import dev.quern.builtin.IrTypes;
import dev.quern.builtin.Overload;
import dev.quern.builtin.table.Builtins;
import dev.quern.builtin.type.CType;
import dev.quern.ir.Linkage;
import dev.quern.ir.syntax.FunctionSyntax;
import dev.quern.ir.syntax.FunctionSyntax.Formal;
import dev.quern.ir.syntax.GlobalSyntax;
import dev.quern.ir.syntax.LlvmType;
import dev.quern.ir.syntax.Metadata;
import dev.quern.ir.syntax.MetadataTable;
import dev.quern.ir.syntax.ModuleSyntax;
import dev.quern.ir.syntax.Name;
import dev.quern.ir.syntax.Operand;
import dev.quern.options.Features;
import dev.quern.source.BuildException;
import dev.quern.spirv.Instruction;

import org.jspecify.annotations.Nullable;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Names a module's functions and variables, and translates those that are reached. */
final class ModuleTranslator {
    /** Those whose instructions are translated, or that only add hints. */
    private static final List<String> EXTENSIONS =
            Family.words(
                    """
                    EXT_arithmetic_fence EXT_optnone EXT_relaxed_printf_string_address_space
                    EXT_shader_atomic_float_add EXT_shader_atomic_float_min_max
                    GOOGLE_decorate_string GOOGLE_hlsl_functionality1 GOOGLE_user_type
                    INTEL_arbitrary_precision_integers INTEL_arithmetic_fence INTEL_cache_controls
                    INTEL_fp_fast_math_mode INTEL_fpga_loop_controls INTEL_kernel_attributes
                    INTEL_media_block_io INTEL_memory_access_aliasing INTEL_optnone INTEL_subgroups
                    INTEL_unstructured_loop_controls
                    KHR_bit_instructions KHR_expect_assume KHR_float_controls KHR_integer_dot_product
                    KHR_linkonce_odr KHR_no_integer_wrap_decoration KHR_non_semantic_info KHR_subgroup_rotate
                    """);

    final Declarations declared;
    final Types types;
    final Constants constants;
    final Builtins builtins;
    final MetadataTable metadata = new MetadataTable();

    private final Map<Integer, Long> specialization;
    private final Map<Integer, String> symbols = new HashMap<>();
    private final Set<String> taken = new HashSet<>();
    private final Map<String, Linkage> shared = new LinkedHashMap<>();
    private final Set<Integer> reached = new HashSet<>();
    private final Deque<Instruction> pending = new ArrayDeque<>();
    private final List<GlobalSyntax> globals = new ArrayList<>();
    private final Map<String, Instruction> variables = new HashMap<>();
    private final Map<String, String> constantCopies = new HashMap<>();
    private final Map<String, FunctionSyntax> functions = new LinkedHashMap<>();
    private boolean isLinked;

    ModuleTranslator(Declarations declared, Map<Integer, Long> specialization, Features features) {
        this.declared = declared;
        this.specialization = specialization;
        types = new Types(this, declared);
        constants = new Constants(this, declared, specialization);
        builtins = Builtins.all(features.withPointerBits(declared.pointerBits()));
    }

    /** With {@code linked}, exports are translated too, and other modules may define imports. */
    ModuleSyntax translate(boolean linked) {
        isLinked = linked;
        checkRequirements();
        var kernels = new Kernels(this);
        for (Instruction entryPoint : declared.entryPoints) {
            String name = entryPoint.string(3);
            if (name.isEmpty() || isReserved(name) || !taken.add(name))
                throw declared.unsupported(
                        entryPoint, "a kernel with an empty, a reserved or a repeated name");
            symbols.putIfAbsent(entryPoint.word(2), name);
            reached.add(entryPoint.word(2));
        }
        for (Map.Entry<Integer, Instruction> each : declared.definitions().entrySet())
            readLinkage(each.getKey(), each.getValue());
        for (Instruction entryPoint : declared.entryPoints) add(kernels.translate(entryPoint));
        while (!pending.isEmpty()) {
            Instruction in = pending.remove();
            String name = symbolOf(in);
            if (in.opcode() == SpvOpVariable)
                globals.add(variable(in, name, types.space(in.word(3), in)));
            else add(new FunctionTranslator(this, in, kernels.mayContract()).translate(name));
        }
        globals.addAll(kernels.constructors());
        return tree(globals, List.copyOf(functions.values()));
    }

    private void checkRequirements() {
        for (String extension : declared.extensions) {
            if (!EXTENSIONS.contains(extension.replaceFirst("^SPV_", "")))
                throw new BuildException(
                        declared.listing
                                + " needs the extension "
                                + extension
                                + ", which is not supported");
        }
        if (specialization.isEmpty()) return;
        Set<Integer> known = constants.specializationSizes().keySet();
        for (int id : specialization.keySet()) {
            if (!known.contains(id))
                throw new BuildException(
                        declared.listing + " has no specialization constant " + id);
        }
    }

    ModuleSyntax tree(List<GlobalSyntax> data, List<FunctionSyntax> code) {
        return new ModuleSyntax(
                declared.listing,
                "",
                declared.pointerBits(),
                types.structs(),
                data,
                Map.of(),
                code,
                metadata);
    }

    /** By name, how other modules see what has been translated. */
    Map<String, Linkage> shared() {
        return shared;
    }

    /**
     * Khronos's translator exports a kernel's body under the kernel's name, and wraps it. The name
     * then stays with the kernel.
     */
    private void readLinkage(int id, Instruction in) {
        Instruction linkage = declared.decorations.find(id, SpvDecorationLinkageAttributes);
        if (linkage == null
                || symbols.containsKey(id)
                || declared.decorations.has(id, SpvDecorationBuiltIn)) return;
        if (in.opcode() != SpvOpFunction && in.opcode() != SpvOpVariable) return;
        // An object lists its symbols with spaces between them.
        String name = linkage.string(3).replaceAll("[\\s\\p{Cntrl}]", "_");
        int type = linkage.word(linkage.afterString(3));
        boolean isImported = type == SpvLinkageTypeImport;
        boolean mayBeReserved = isImported && in.opcode() == SpvOpFunction && !hasBlocks(in);
        if (name.isEmpty() || (isReserved(name) && !mayBeReserved) || !taken.add(name)) return;
        symbols.put(id, name);
        if (!isLinked) return;
        // The translator exports its own helpers from every module that needs them.
        boolean isUnique = type == SpvLinkageTypeExport && !name.startsWith("spirv.");
        Linkage.Kind kind = isUnique ? Linkage.Kind.EXPORTED : Linkage.Kind.INLINE;
        shared.put(name, new Linkage(isImported ? Linkage.Kind.IMPORTED : kind, name));
        if (!isImported) reach(in);
    }

    private boolean hasBlocks(Instruction function) {
        return declared.body(function).stream().anyMatch(in -> in.opcode() == SpvOpLabel);
    }

    private boolean isReserved(String name) {
        return name.startsWith("llvm.")
                || name.startsWith("quern.")
                || builtins.forSymbol(name) != null;
    }

    /** The name of a function or a variable, which is then translated in its turn. */
    String reach(Instruction definition) {
        if (reached.add(definition.word(2))) pending.add(definition);
        return symbolOf(definition);
    }

    private String symbolOf(Instruction definition) {
        int id = definition.word(2);
        return symbols.computeIfAbsent(id, _ -> freeName(declared.name(id, "unnamed"), id));
    }

    private String freeName(String wanted, int id) {
        String name = isReserved(wanted) ? "own." + wanted : wanted;
        while (!taken.add(name)) name += "." + Integer.toUnsignedString(id);
        return name;
    }

    private void add(FunctionSyntax function) {
        functions.put(function.name(), function);
    }

    /** Declares a builtin, and gives its symbol. */
    String declare(Overload overload, int at) {
        String name = overload.mangledName();
        if (functions.containsKey(name)) return name;
        var formals = new ArrayList<Formal>();
        for (CType parameter : overload.parameters())
            formals.add(
                    new Formal(new Name("", true, at), types.of(IrTypes.of(parameter)), null, 0));
        LlvmType result = types.of(IrTypes.of(overload.result()));
        add(
                new FunctionSyntax(
                        name,
                        result,
                        formals,
                        overload.variadic(),
                        Set.of(),
                        Map.of(),
                        List.of(),
                        at));
        return name;
    }

    Operand addressOf(Instruction variable) {
        if (declared.decorations.has(variable.word(2), SpvDecorationBuiltIn))
            throw declared.unsupported(
                    variable, "the address of a built-in variable as a constant");
        String symbol = reach(variable);
        variables.put(symbol, variable);
        return new Operand(
                types.pointer(types.space(variable.word(3), variable)),
                new Operand.Symbol(symbol),
                variable.index());
    }

    /** The address of a copy of a variable in constant memory; null if the variable may change. */
    @Nullable Operand inConstantMemory(String symbol) {
        Instruction variable = Objects.requireNonNull(variables.get(symbol));
        if (!declared.decorations.has(variable.word(2), SpvDecorationConstant)
                || variable.length() <= 4) return null;
        String copy = constantCopies.get(symbol);
        if (copy == null) {
            copy = freeName(symbol, variable.word(2));
            constantCopies.put(symbol, copy);
            globals.add(variable(variable, copy, AddressSpace.CONSTANT));
        }
        return new Operand(
                types.pointer(AddressSpace.CONSTANT), new Operand.Symbol(copy), variable.index());
    }

    private GlobalSyntax variable(Instruction in, String symbol, AddressSpace space) {
        int id = in.word(2);
        LlvmType type = types.pointee(in.word(1), in);
        Code code = Code.forConstant(this, in);
        Operand value =
                in.length() > 4
                        ? code.typed(constants.initial(in.word(4), in), type)
                        : code.zero(type);
        if (space == AddressSpace.LOCAL && !Constants.isBlank(value))
            throw declared.unsupported(in, "an initial value in local memory");
        Instruction linkage = declared.decorations.find(id, SpvDecorationLinkageAttributes);
        if (linkage != null
                && linkage.word(linkage.afterString(3)) == SpvLinkageTypeImport
                && !shared.containsKey(symbol))
            throw new BuildException("'" + linkage.string(3) + "' is used but never defined");
        boolean isConstant =
                space == AddressSpace.CONSTANT
                        || declared.decorations.has(id, SpvDecorationConstant);
        var name = new Metadata.Tuple(List.of(new Metadata.Text(declared.name(id, symbol))));
        return new GlobalSyntax(
                symbol,
                space.number(),
                isConstant,
                type,
                value,
                constants.alignment(id, type, in),
                Map.of("quern.name", name),
                in.index());
    }
}
