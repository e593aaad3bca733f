package dev.quern.builtin.table;

import dev.quern.abi.AddressSpace;
import dev.quern.builtin.Family;
import dev.quern.builtin.Mangler;
import dev.quern.builtin.Overload;
import dev.quern.builtin.Overloading;
import dev.quern.builtin.Resolution;
import dev.quern.builtin.Row;
import dev.quern.builtin.family.AtomicFamily;
import dev.quern.builtin.family.ClangAtomic;
import dev.quern.builtin.family.ClangFamily;
import dev.quern.builtin.family.ClangForm;
import dev.quern.builtin.family.CommonFamily;
import dev.quern.builtin.family.ConvertFamily;
import dev.quern.builtin.family.GeometricFamily;
import dev.quern.builtin.family.GroupFamily;
import dev.quern.builtin.family.ImageFamily;
import dev.quern.builtin.family.IntegerExtensionFamily;
import dev.quern.builtin.family.IntegerFamily;
import dev.quern.builtin.family.MathFamily;
import dev.quern.builtin.family.MemoryFamily;
import dev.quern.builtin.family.PipeFamily;
import dev.quern.builtin.family.RelationalFamily;
import dev.quern.builtin.family.ShuffleFamily;
import dev.quern.builtin.family.SubGroupExtensionFamily;
import dev.quern.builtin.family.VectorDataFamily;
import dev.quern.builtin.family.WorkItemFamily;
import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.DataModel;
import dev.quern.builtin.type.PointerType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.intel.builtin.AvcFamily;
import dev.quern.intel.builtin.IntelSubGroupFamily;
import dev.quern.intel.builtin.MediaFamily;
import dev.quern.ir.Flags;
import dev.quern.options.Features;
import dev.quern.options.LanguageVersion;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The builtins that one kind of code can call on one target. Threads may share an instance. */
public final class Builtins {
    private static final List<Family> FAMILIES =
            List.of(
                    // One family a line.
                    new MathFamily(),
                    new ImageFamily(),
                    new MediaFamily(),
                    new AvcFamily(),
                    new IntegerFamily(),
                    new IntegerExtensionFamily(),
                    new CommonFamily(),
                    new RelationalFamily(),
                    new GeometricFamily(),
                    new ConvertFamily(),
                    new VectorDataFamily(),
                    new ShuffleFamily(),
                    new ClangFamily(),
                    new AtomicFamily(),
                    new MemoryFamily(),
                    new PipeFamily(),
                    new GroupFamily(),
                    new IntelSubGroupFamily(),
                    new SubGroupExtensionFamily(),
                    new WorkItemFamily());

    private final Features features;
    private final LanguageVersion version;
    private final boolean insideLibrary;
    private final Map<String, List<Overload>> byName = new ConcurrentHashMap<>();
    private final Map<String, Overload> bySymbol = new ConcurrentHashMap<>();

    /** With {@code insideLibrary}, every row is visible, whatever the version and the target. */
    public Builtins(Features features, LanguageVersion version, boolean insideLibrary) {
        this.features = features;
        this.version = version;
        this.insideLibrary = insideLibrary;
    }

    /** The whole table, for code that starts from a symbol in the IR. */
    public static Builtins all(Features features) {
        return new Builtins(features, LanguageVersion.DEFAULT, true);
    }

    public boolean has(String name) {
        return !overloads(name).isEmpty();
    }

    /** Whether a name is one of clang's own builtins, and can be used. */
    public boolean hasFromClang(String name) {
        return ClangForm.named(name) != null
                || ClangAtomic.named(name) != null
                || (name.startsWith(ClangFamily.PREFIX) && has(name));
    }

    /** The visible overloads of a name; none if it is not a builtin. */
    public List<Overload> overloads(String name) {
        List<Overload> known = byName.get(name);
        if (known != null) return known;
        List<Overload> expanded = expand(name);
        List<Overload> raced = byName.putIfAbsent(name, expanded);
        return raced != null ? raced : expanded;
    }

    public Resolution<Overload> resolve(String name, List<CType> arguments) {
        return Overloading.best(overloads(name), arguments);
    }

    /** The overload with exactly these parameters, or null. */
    public @Nullable Overload exactly(String name, List<CType> parameters) {
        for (Overload overload : overloads(name)) {
            if (overload.parameters().equals(parameters)) return overload;
        }
        return null;
    }

    /** For an alias, the overload that it calls if that is visible; else the argument itself. */
    public Overload original(Overload overload) {
        String name = overload.row().callee();
        Overload original = name == null ? null : exactly(name, overload.parameters());
        return original != null ? original : overload;
    }

    /** The overload whose body serves a call that has these fast-math {@link Flags}. */
    public Overload serving(Overload overload, int flags) {
        String name = overload.row().relaxedForm();
        if (name == null || (flags & Flags.APPROXIMATE) == 0) return overload;
        Overload relaxed = exactly(name, overload.parameters());
        return relaxed != null ? relaxed : overload;
    }

    /** The overload that an IR function of this name stands for, or null. */
    public @Nullable Overload forSymbol(String symbol) {
        Overload known = bySymbol.get(symbol);
        if (known != null) return known;
        for (Overload overload : overloads(Mangler.baseName(symbol))) {
            if (!overload.mangledName().equals(symbol)) continue;
            bySymbol.put(symbol, overload);
            return overload;
        }
        return null;
    }

    /** The names to offer for a misspelt one. */
    public List<String> names() {
        var names = new ArrayList<String>();
        for (Family family : FAMILIES) {
            for (String name : family.names()) {
                if (family.rows(name).stream().anyMatch(this::isVisible)) names.add(name);
            }
        }
        return names;
    }

    /** Why a builtin of OpenCL C is hidden or unsupported here; null for any other name. */
    public @Nullable String whyUnavailable(String name) {
        String unsupported = UnsupportedBuiltins.featureOf(name);
        if (unsupported != null) return "'" + name + "': " + unsupported + " is not supported";
        if (has(name)) return null;
        for (Row row : rows(name)) {
            if (row.isInternal()) continue;
            String lack = row.lack(features, version);
            return "'"
                    + name
                    + "' needs "
                    + (lack != null ? lack : "a type that this target lacks");
        }
        return null;
    }

    /** What the target lacks for a call that only a hidden overload suits; null for any other. */
    public @Nullable String lackFor(String name, List<CType> arguments) {
        for (Overload overload : overloads(name)) {
            if (Overloading.suits(overload, arguments)) return null;
        }
        for (Row row : rows(name)) {
            if (row.isInternal() || isVisible(row)) continue;
            for (Overload overload : row.expand(name, sizeType())) {
                if (Overloading.suits(overload, arguments)) return row.lack(features, version);
            }
        }
        return null;
    }

    private ScalarType sizeType() {
        return DataModel.ofPointerBits(features.pointerBits()).sizeType();
    }

    private static List<Row> rows(String name) {
        var rows = new ArrayList<Row>();
        for (Family family : FAMILIES) rows.addAll(family.rows(name));
        return rows;
    }

    private List<Overload> expand(String name) {

        var overloads = new ArrayList<Overload>();
        for (Row row : rows(name)) {
            if (!isVisible(row)) continue;
            for (Overload overload : row.expand(name, sizeType())) {
                if (insideLibrary || hasTypes(overload)) overloads.add(overload);
            }
        }
        return List.copyOf(overloads);
    }

    private boolean isVisible(Row row) {
        return insideLibrary || (!row.isInternal() && row.lack(features, version) == null);
    }

    private boolean hasTypes(Overload overload) {
        for (CType parameter : overload.parameters()) {
            if (!hasType(parameter)) return false;
        }
        return hasType(overload.result());
    }

    private boolean hasType(CType type) {
        if (type instanceof PointerType pointer) {
            if (pointer.space() == AddressSpace.GENERIC && !hasGeneric()) return false;
            // Half is a storage format everywhere.
            return pointer.target() == ScalarType.HALF || hasType(pointer.target());
        }
        ScalarType scalar = type.withoutAtomic().scalar();
        if (scalar == ScalarType.DOUBLE) return features.hasDouble();
        if (scalar == ScalarType.HALF) return features.hasHalf();
        boolean wide = scalar == ScalarType.LONG || scalar == ScalarType.ULONG;
        return !wide || features.hasInt64() || features.pointerBits() == 64;
    }

    private boolean hasGeneric() {
        return version.number() >= 200 && features.hasGenericAddressSpace();
    }
}
