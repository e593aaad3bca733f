package dev.quern.ir.text;

import dev.quern.abi.AddressSpace;
import dev.quern.analysis.CallGraph;
import dev.quern.ir.Function;
import dev.quern.ir.Function.Trait;
import dev.quern.ir.Inst;
import dev.quern.ir.Location;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.ir.syntax.FunctionSyntax;
import dev.quern.ir.syntax.FunctionSyntax.Formal;
import dev.quern.ir.syntax.GlobalSyntax;
import dev.quern.ir.syntax.LlvmType;
import dev.quern.ir.syntax.Metadata;
import dev.quern.ir.syntax.MetadataTable;
import dev.quern.ir.syntax.ModuleParser;
import dev.quern.ir.syntax.ModuleSyntax;
import dev.quern.ir.syntax.Operand;
import dev.quern.ir.verify.Verifier;
import dev.quern.ir.verify.Violation;
import dev.quern.source.BuildException;
import dev.quern.source.Diagnostic;
import dev.quern.source.Source;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Turns LLVM's text into IR, as literally as the IR allows. An intrinsic that is not an operation
 * stays a call of a declared function.
 */
public final class IrReader {
    final ModuleSyntax syntax;
    final Module module;
    final MetadataTable metadata;
    final GlobalReader globals;

    /** Where each instruction was written. */
    final IdentityHashMap<Inst, Integer> instOffsets = new IdentityHashMap<>();

    private final boolean locatesInText;
    private final Map<String, Integer> symbolOffsets = new HashMap<>();
    private final Map<String, FunctionSyntax> functions = new HashMap<>();

    private IrReader(ModuleSyntax syntax, boolean locatesInText) {
        this.syntax = syntax;
        this.locatesInText = locatesInText;
        module = new Module(syntax.pointerBits());
        metadata = syntax.metadata();
        globals = new GlobalReader(this);
        for (GlobalSyntax global : syntax.globals())
            symbolOffsets.put(global.name(), global.offset());
        for (FunctionSyntax function : syntax.functions()) {
            functions.put(function.name(), function);
            symbolOffsets.put(function.name(), function.offset());
        }
    }

    /**
     * Reads and verifies a module.
     *
     * @throws BuildException at the first fault of syntax or the first thing that the IR cannot
     *     represent, or with every violation of the IR's rules
     */
    public static Module read(Source source) {
        return read(ModuleParser.parse(source), false);
    }

    /**
     * As {@link #read(Source)}, from the tree.
     *
     * @param locatesInText whether code with no debug information gets its place in the text as its
     *     location
     */
    public static Module read(ModuleSyntax syntax, boolean locatesInText) {
        var reader = new IrReader(syntax, locatesInText);
        try {
            reader.translate();
        } catch (Unsupported e) {
            throw reader.error(e.offset, String.valueOf(e.getMessage()));
        }
        var violations = new ArrayList<>(Verifier.verify(reader.module));
        violations.addAll(recursion(reader.module));
        if (!violations.isEmpty()) throw new BuildException(reader.explain(violations));
        return reader.module;
    }

    /**
     * The faults that make a module invalid for LLVM too. If the IR cannot represent it, only its
     * names, control flow and SSA form are checked.
     */
    public static List<Diagnostic> faults(ModuleSyntax syntax) {
        var reader = new IrReader(syntax, false);
        try {
            reader.translate();
            var violations = new ArrayList<>(Verifier.verify(reader.module));
            // LLVM allows an alloca in any block.
            violations.removeIf(
                    violation -> violation.inst() != null && violation.inst().op() == Op.ALLOCA);
            return reader.explain(violations);
        } catch (BuildException e) {
            return e.diagnostics();
        } catch (Unsupported _) {
            return Skeleton.faults(syntax);
        }
    }

    private void translate() {
        if (!syntax.triple().isEmpty() && !syntax.triple().startsWith("spir")) {
            int at = Math.max(0, syntax.source().text().indexOf("target triple"));
            throw new Unsupported(at, "a target other than spir and spir64");
        }
        globals.read();
        var kernels = new KernelReader(this);
        for (FunctionSyntax function : syntax.functions()) {
            if (!CallReader.isIntrinsic(function.name())) declare(function, kernels);
            else if (!function.blocks().isEmpty())
                throw error(function.offset(), "an intrinsic cannot be defined");
        }
        for (FunctionSyntax function : syntax.functions()) {
            Function fn = module.function(function.name());
            if (fn != null && !function.blocks().isEmpty())
                new FunctionReader(this, function, fn).read();
        }
    }

    /** A result of several parts is returned through a hidden first parameter, as by sret. */
    private void declare(FunctionSyntax function, KernelReader kernels) {
        boolean defines = !function.blocks().isEmpty();
        boolean isKernel = defines && function.attributes().contains("spir_kernel");
        var types = new ArrayList<Type>();
        if (!Part.isWhole(function.result())) types.add(Type.pointer(AddressSpace.PRIVATE));
        var byValue = new HashMap<Integer, Param.ByValue>();
        for (int i = 0; i < function.parameters().size(); i++) {
            Formal formal = function.parameters().get(i);
            LlvmType copied = formal.byValue();
            if (copied != null) {
                int alignment = formal.alignment() != 0 ? formal.alignment() : copied.alignment();
                byValue.put(types.size(), new Param.ByValue(copied.size(), alignment));
            }
            if (isKernel) types.add(kernels.parameterType(function, i));
            else types.addAll(Part.types(formal.type(), formal.name().offset()));
        }
        Type result = resultType(function.result(), function.offset());
        Function fn = module.addFunction(function.name(), result, types);
        for (Param param : fn.params()) param.setByValue(byValue.get(param.index()));
        addTraits(function, fn);
        if (!defines) return;
        Metadata subprogram = function.attachments().get("dbg");
        Metadata column = metadata.item(function.attachments().get("quern.column"), 0);
        Location debug = metadata.place(subprogram, metadata.field(subprogram, "line"), column);
        fn.setLocation(located(debug, function.offset()));
        if (isKernel) fn.setKernelInfo(kernels.read(function, fn));
    }

    static Type resultType(LlvmType result, int at) {
        return result.isVoid() || !Part.isWhole(result) ? Type.VOID : Part.whole(result, at);
    }

    private static void addTraits(FunctionSyntax function, Function fn) {
        Set<String> words = function.attributes();
        if (function.isVariadic()) fn.traits().add(Trait.VARIADIC);
        // A definition's body shows whether it is convergent.
        if (words.contains("convergent") && function.blocks().isEmpty())
            fn.traits().add(Trait.CONVERGENT);
        // At -O0 clang puts both words on every function, whatever the source says.
        if (words.contains("noinline") && !words.contains("optnone"))
            fn.traits().add(Trait.NO_INLINE);
        if (words.contains("alwaysinline")) fn.traits().add(Trait.ALWAYS_INLINE);
        if (words.contains("quern-pure")) fn.traits().add(Trait.PURE);
        if (words.contains("quern-library")) fn.traits().add(Trait.LIBRARY);
    }

    /** The declaration of an intrinsic that is not an operation. It is made at the first call. */
    Function intrinsic(String name, Type result, List<Value> arguments, int at) {
        if (module.global(name) != null) throw error(at, "@" + name + " is not a function");
        Function fn = module.declare(name, result, Value.types(arguments));
        FunctionSyntax declared = functions.get(name);
        if (declared != null) addTraits(declared, fn);
        return fn;
    }

    /** What a name stands for, if it is an alias of another; otherwise the name itself. */
    String unaliased(String name) {
        Operand target = syntax.aliases().get(name);
        return target != null && target.term() instanceof Operand.Symbol(String other)
                ? other
                : name;
    }

    boolean isFunction(String name) {
        return functions.containsKey(name);
    }

    @Nullable Location located(@Nullable Location debug, int offset) {
        if (debug != null || !locatesInText) return debug;
        Source source = syntax.source();
        return new Location(source.name(), source.line(offset), source.column(offset));
    }

    BuildException error(int offset, String message) {
        return new BuildException(Diagnostic.error(syntax.span(offset), message));
    }

    private static List<Violation> recursion(Module module) {
        var violations = new ArrayList<Violation>();
        var finished = new HashSet<Function>();
        for (Function fn : CallGraph.calleesFirst(module.functions())) {
            for (Inst call : CallGraph.calls(fn)) {
                if (!finished.contains(call.callee()))
                    violations.add(new Violation(fn.name(), call, "is recursive"));
            }
            finished.add(fn);
        }
        return violations;
    }

    private List<Diagnostic> explain(List<Violation> violations) {
        var errors = new ArrayList<Diagnostic>();
        for (Violation violation : violations) {
            int symbol = symbolOffsets.getOrDefault(violation.symbol(), 0);
            Inst inst = violation.inst();
            String subject = inst == null ? "" : "this " + inst.op().text() + " ";
            Diagnostic error =
                    Diagnostic.error(
                            syntax.span(instOffsets.getOrDefault(inst, symbol)),
                            "in @" + violation.symbol() + ": " + subject + violation.message());
            Location location = violation.location();
            boolean elsewhere = location != null && !location.file().equals(syntax.source().name());
            errors.add(elsewhere ? error.note("it was compiled from " + location) : error);
        }
        return errors;
    }
}
