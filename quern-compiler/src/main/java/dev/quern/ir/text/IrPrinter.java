package dev.quern.ir.text;

import dev.quern.abi.AddressSpace;
import dev.quern.ir.Function;
import dev.quern.ir.Global;
import dev.quern.ir.Module;
import dev.quern.ir.Type;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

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
        JIT;

        boolean isExport() {
            return this == EXPORT || this == EXPORT_WITH_LOCATIONS;
        }

        boolean isSpir() {
            return this == FULL || isExport();
        }

        boolean hasLocations() {
            return this == FULL || this == EXPORT_WITH_LOCATIONS;
        }
    }

    final StringBuilder out = new StringBuilder();
    final MetadataPrinter metadata = new MetadataPrinter();
    final Mode mode;
    final boolean hasKernels;
    final String functionAttributes;

    /** The declarations of the intrinsics used so far, by name. */
    final Map<String, String> intrinsics = new LinkedHashMap<>();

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

    private String printModule() {
        if (mode.isSpir()) printTarget();
        if (!module.globals().isEmpty()) startParagraph();
        for (Global global : module.globals()) printGlobal(global);
        for (Function fn : module.functions()) {
            startParagraph();
            new FunctionPrinter(this, fn).print();
        }
        if (!intrinsics.isEmpty()) startParagraph();
        for (Map.Entry<String, String> intrinsic : intrinsics.entrySet()) {
            if (module.function(intrinsic.getKey()) == null) out.append(intrinsic.getValue());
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
        return mode == Mode.JIT && !exported.contains(name);
    }

    StringBuilder symbol(Function fn) {
        return symbol(fn.name(), !fn.isDeclaration() && isInternal(fn.name()));
    }

    StringBuilder symbol(Global global) {
        return symbol(global.name(), isInternal(global.name()));
    }

    /** The prefix keeps a user's {@code memcpy} from capturing the calls that LLVM itself makes. */
    private StringBuilder symbol(String name, boolean internal) {
        return out.append('@').append(Syntax.name(internal ? "q.".concat(name) : name));
    }

    private void printGlobal(Global global) {
        boolean isHidden =
                isInternal(global.name())
                        || (mode.isExport() && global.space() != AddressSpace.GLOBAL);
        symbol(global).append(isHidden ? " = internal" : " =");
        Syntax.space(out, global.space()).append(global.isReadOnly() ? " constant " : " global ");
        List<Piece> pieces = pieces(global);
        if (pieces.size() == 1 && pieces.getFirst() instanceof Bytes) {
            printPiece(global, pieces.getFirst(), true);
        } else {
            printPieces(global, pieces, false).append(' ');
            printPieces(global, pieces, true);
        }
        out.append(", align ").append(global.alignment());
        if (mode.isSpir() && !global.sourceName().equals(global.name())) {
            out.append(", !quern.name !{").append(MetadataPrinter.text(global.sourceName()));
            out.append('}');
        }
        out.append('\n');
    }

    /** A field of the packed struct that stands for a global's contents. */
    private sealed interface Piece {}

    private record Bytes(long from, long to) implements Piece {}

    private record Pointer(Global.Address address) implements Piece {}

    private List<Piece> pieces(Global global) {
        var pieces = new ArrayList<Piece>();
        var addresses = new ArrayList<>(global.addresses());
        if (addresses.size() > 1) addresses.sort(Comparator.comparingLong(Global.Address::at));
        long at = 0;
        for (Global.Address address : addresses) {
            addBytes(pieces, global, at, address.at());
            pieces.add(new Pointer(address));
            at = address.at() + module.pointerBits() / 8;
        }
        addBytes(pieces, global, at, global.size());
        return pieces;
    }

    /** The zeros past the end of the data are a piece of their own, however many they are. */
    private static void addBytes(List<Piece> pieces, Global global, long from, long to) {
        if (from >= to) return;
        long split = Math.clamp(global.data().length, from, to);
        if (from < split) pieces.add(new Bytes(from, split));
        if (split < to) pieces.add(new Bytes(split, to));
    }

    private StringBuilder printPieces(Global global, List<Piece> pieces, boolean withValues) {
        out.append("<{");
        for (int i = 0; i < pieces.size(); i++) {
            out.append(i == 0 ? " " : ", ");
            printPiece(global, pieces.get(i), withValues);
        }
        return out.append(" }>");
    }

    private void printPiece(Global global, Piece piece, boolean withValue) {
        if (piece instanceof Bytes(long from, long to)) {
            out.append('[').append(to - from).append(" x i8]");
            if (withValue) printBytes(global, from, to);
        } else if (piece instanceof Pointer(Global.Address address)) {
            Syntax.type(out, address.target().type());
            if (withValue) printAddress(address);
        }
    }

    private void printBytes(Global global, long from, long to) {
        if (from < global.data().length) {
            Syntax.quote(out.append(" c"), global.data(), (int) from, (int) to);
        } else {
            boolean undefined = global.space() == AddressSpace.LOCAL && mode != Mode.JIT;
            out.append(undefined ? " undef" : " zeroinitializer");
        }
    }

    private void printAddress(Global.Address address) {
        out.append(' ');
        if (address.offset() == 0) {
            symbol(address.target());
            return;
        }
        Syntax.type(out.append("getelementptr (i8, "), address.target().type()).append(' ');
        symbol(address.target()).append(", i64 ").append(address.offset()).append(')');
    }
}
