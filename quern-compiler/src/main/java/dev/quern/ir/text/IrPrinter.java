package dev.quern.ir.text;

import dev.quern.abi.AddressSpace;
import dev.quern.ir.Function;
import dev.quern.ir.Global;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Type;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/** Writes a module as LLVM's text. */
public final class IrPrinter {
    private static final String VECTOR_LAYOUT =
            "i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024";

    /** What the text is for. */
    enum Mode {
        FULL,
        /** No target, source locations or kernel interfaces. */
        BRIEF,
        /** For other compilers, without source locations. */
        EXPORT,
        EXPORT_WITH_LOCATIONS,
        JIT,
        JIT_WITH_LOCATIONS;

        boolean isJit() {
            return this == JIT || this == JIT_WITH_LOCATIONS;
        }

        boolean isExport() {
            return this == EXPORT || this == EXPORT_WITH_LOCATIONS;
        }

        boolean isSpir() {
            return this == FULL || isExport();
        }

        boolean hasLocations() {
            return this == FULL || this == EXPORT_WITH_LOCATIONS || this == JIT_WITH_LOCATIONS;
        }
    }

    final StringBuilder out = new StringBuilder();
    final MetadataPrinter metadata = new MetadataPrinter();
    final Mode mode;
    final boolean hasKernels;
    final String functionAttributes;

    /** The declarations of the intrinsics used so far, by name. */
    final Map<String, String> intrinsics = new LinkedHashMap<>();

    /** The names of the functions that have been printed. */
    final Set<String> declared = new HashSet<>();

    /** The functions that one unit of a module calls in another. */
    Set<Function> shared = Set.of();

    private final Module module;
    private final Set<String> exported;

    private IrPrinter(Module module, Mode mode, Set<String> exported, String functionAttributes) {
        this.module = module;
        this.mode = mode;
        hasKernels = mode.isSpir() && !module.kernels().isEmpty();
        this.exported = exported;
        this.functionAttributes = functionAttributes;
    }

    /** The whole module, for a SPIR target. Reading the text gives the module back. */
    public static String print(Module module) {
        return new IrPrinter(module, Mode.FULL, Set.of(), "").printModule();
    }

    /**
     * The module for another compiler, as clang would write it. It must have no {@code quern.}
     * intrinsic but the compare-exchange, and guarding integer division is up to the caller.
     */
    public static String printForExport(Module module, boolean withLocations) {
        Mode mode = withLocations ? Mode.EXPORT_WITH_LOCATIONS : Mode.EXPORT;
        return new IrPrinter(module, mode, Set.of(), "").printModule();
    }

    /** Some of a module's variables and functions, in as much detail as {@link #print(Module)}. */
    public static String printPart(Module module, List<Global> globals, List<Function> functions) {
        return new IrPrinter(module, Mode.FULL, Set.of(), "").printWith(globals, functions);
    }

    /** An intrinsic's name, with the suffixes for the types that it is overloaded on. */
    public static String intrinsicName(String stem, List<Type> overloaded) {
        var name = new StringBuilder(stem);
        for (Type type : overloaded) Syntax.suffix(name, type);
        return name.toString();
    }

    /** The module without its target, source locations and kernel interfaces. */
    public static String printBrief(Module module) {
        return new IrPrinter(module, Mode.BRIEF, Set.of(), "").printModule();
    }

    /** One function alone, in brief, for people to read. */
    public static String print(Function fn) {
        var printer = new IrPrinter(fn.module(), Mode.BRIEF, Set.of(), "");
        new FunctionPrinter(printer, fn).print();
        return printer.out.toString();
    }

    /**
     * The module for LLVM to compile for the host. No flag, conversion or lane index in it gives
     * poison, and undefined bits are zeros. Guarding integer division is up to the caller.
     *
     * @param exported the definitions that keep their names; all others become internal
     * @param attributes function attributes in LLVM's syntax, put on every definition
     */
    public static String printForJit(Module module, Set<String> exported, String attributes) {
        return new IrPrinter(module, Mode.JIT, exported, attributes).printModule();
    }

    /**
     * The same as several texts, which LLVM can compile apart and link.
     *
     * @param units the module's definitions, each in one unit; with several, it has no variables
     * @param withLocations whether to ask for line tables, for which every call needs a location.
     *     Each row's file is named {@code FILE:LINE}, and its own line is 0 or 1
     */
    public static List<String> printForJit(
            Module module,
            List<List<Function>> units,
            Set<String> exported,
            String attributes,
            boolean withLocations) {
        Mode mode = withLocations ? Mode.JIT_WITH_LOCATIONS : Mode.JIT;
        if (units.size() == 1)
            return List.of(new IrPrinter(module, mode, exported, attributes).printModule());
        if (!module.globals().isEmpty())
            throw new IllegalArgumentException("units cannot share variables");
        List<Set<Function>> imports = units.stream().map(IrPrinter::calledOutside).toList();
        var shared = new HashSet<Function>();
        imports.forEach(shared::addAll);
        var texts = new ArrayList<String>();
        for (int i = 0; i < units.size(); i++) {
            var printer = new IrPrinter(module, mode, exported, attributes);
            printer.shared = shared;
            for (Function fn : imports.get(i)) new FunctionPrinter(printer, fn).printDeclaration();
            texts.add(printer.printWith(List.of(), units.get(i)));
        }
        return texts;
    }

    private static Set<Function> calledOutside(List<Function> unit) {
        var callees = new LinkedHashSet<Function>();
        for (Function fn : unit) {
            for (Inst inst : fn.instructions()) {
                if (inst.op() == Op.CALL) callees.add(inst.callee());
            }
        }
        unit.forEach(callees::remove);
        return callees;
    }

    private String printModule() {
        return printWith(module.globals(), module.functions());
    }

    private String printWith(List<Global> globals, List<Function> functions) {
        if (mode.isSpir()) printTarget();
        if (!globals.isEmpty()) startParagraph();
        for (Global global : globals) printGlobal(global);
        for (Function fn : functions) {
            startParagraph();
            new FunctionPrinter(this, fn).print();
        }
        if (!intrinsics.isEmpty()) startParagraph();
        for (Map.Entry<String, String> intrinsic : intrinsics.entrySet()) {
            if (!declared.contains(intrinsic.getKey())) out.append(intrinsic.getValue());
        }
        metadata.print(out, hasKernels);
        return out.toString();
    }

    private void startParagraph() {
        if (!out.isEmpty()) out.append('\n');
    }

    private void printTarget() {
        boolean wide = module.pointerBits() == 64;
        out.append("target datalayout = \"e-").append(wide ? "" : "p:32:32-").append(VECTOR_LAYOUT);
        out.append("\"\ntarget triple = \"spir").append(wide ? "64" : "");
        out.append("-unknown-unknown\"\n");
    }

    /** Whether the definition of this name is hidden from the JIT's users. */
    boolean isInternal(String name) {
        return mode.isJit() && !exported.contains(name);
    }

    String symbol(Function fn) {
        return symbol(fn.name(), !fn.isDeclaration() && isInternal(fn.name()));
    }

    String symbol(Global global) {
        return symbol(global.name(), isInternal(global.name()));
    }

    /** The prefix keeps a user's {@code memcpy} from capturing the calls that LLVM itself makes. */
    private String symbol(String name, boolean internal) {
        return "@".concat(Syntax.name(internal ? "q.".concat(name) : name));
    }

    private void printGlobal(Global global) {
        boolean isHidden =
                isInternal(global.name())
                        || (mode.isExport() && global.space() != AddressSpace.GLOBAL);
        out.append(symbol(global)).append(isHidden ? " = internal" : " =");
        Syntax.space(out, global.space()).append(global.isReadOnly() ? " constant " : " global ");
        printContents(global);
        out.append(", align ").append(global.alignment());
        if (mode.isSpir() && !global.sourceName().equals(global.name())) {
            out.append(", !quern.name !{").append(MetadataPrinter.text(global.sourceName()));
            out.append('}');
        }
        out.append('\n');
    }

    /** A field of the packed struct that stands for a global's contents, as text. */
    private record Field(String type, String value) {}

    private void printContents(Global global) {
        List<Field> fields = fields(global);
        if (fields.size() == 1 && global.addresses().isEmpty()) {
            out.append(fields.getFirst().type()).append(' ').append(fields.getFirst().value());
            return;
        }
        var types = new StringJoiner(", ", "<{ ", " }>").setEmptyValue("<{ }>");
        var values = new StringJoiner(", ", "<{ ", " }>").setEmptyValue("<{ }>");
        for (Field field : fields) {
            types.add(field.type());
            values.add(String.join(" ", field.type(), field.value()));
        }
        out.append(types).append(' ').append(values);
    }

    private List<Field> fields(Global global) {
        var fields = new ArrayList<Field>();
        var addresses = new ArrayList<>(global.addresses());
        if (addresses.size() > 1) addresses.sort(Comparator.comparingLong(Global.Address::at));
        long at = 0;
        for (Global.Address address : addresses) {
            addBytes(fields, global, at, address.at());
            fields.add(pointer(address.target(), address.offset()));
            at = address.at() + module.pointerBits() / 8;
        }
        addBytes(fields, global, at, global.size());
        return fields;
    }

    /** The zeros past the end of the data are a field of their own, however many they are. */
    private void addBytes(List<Field> fields, Global global, long from, long to) {
        if (from >= to) return;
        long split = Math.clamp(global.data().length, from, to);
        if (from < split) {
            String bytes = Syntax.quote(global.data(), (int) from, (int) split);
            fields.add(new Field(byteArray(split - from), "c".concat(bytes)));
        }
        boolean undefined = global.space() == AddressSpace.LOCAL && !mode.isJit();
        String fill = undefined ? "undef" : "zeroinitializer";
        if (split < to) fields.add(new Field(byteArray(to - split), fill));
    }

    private static String byteArray(long length) {
        return "[".concat(Long.toString(length)).concat(" x i8]");
    }

    private Field pointer(Global target, long offset) {
        String type = target.type().toString();
        if (offset == 0) return new Field(type, symbol(target));
        return new Field(
                type,
                "getelementptr (i8, " + type + " " + symbol(target) + ", i64 " + offset + ")");
    }
}
