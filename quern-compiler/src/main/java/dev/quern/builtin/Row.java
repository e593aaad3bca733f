package dev.quern.builtin;

import dev.quern.abi.AddressSpace;
import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.ir.Op;
import dev.quern.options.Features;
import dev.quern.options.LanguageVersion;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One entry of the builtin table: a signature that is generic over the type variables {@code T} and
 * {@code U}, and where its body comes from. Families build rows; all others only read them.
 */
public final class Row {
    private final Effect effect;
    private final TypeSet first;
    private TypeSet second = TypeSet.ONCE;
    private List<AddressSpace> spaces = List.of(AddressSpace.PRIVATE);
    private List<Slot> parameters = List.of();
    private Slot result = Slot.VOID;
    private boolean variadic;
    private boolean mangled = true;
    private boolean internal;
    private LanguageVersion since = LanguageVersion.CL1_0;
    private @Nullable String earlierWith;
    private final List<String> needs = new ArrayList<>();
    private @Nullable Emitter emitter;
    private @Nullable String file;
    private @Nullable String callee;
    private final Map<String, String> macros = new LinkedHashMap<>();
    private boolean elementWise;
    private boolean halfViaFloat;
    private @Nullable String relaxedForm;
    private UlpBound ulpBound = UlpBound.NONE;

    private Row(Effect effect, TypeSet first) {
        this.effect = effect;
        this.first = first;
    }

    public static Row pure(TypeSet types) {
        return new Row(Effect.PURE, types);
    }

    public static Row reads(TypeSet types) {
        return new Row(Effect.READS, types);
    }

    public static Row writes(TypeSet types) {
        return new Row(Effect.WRITES, types);
    }

    public static Row collective(TypeSet types) {
        return new Row(Effect.COLLECTIVE, types);
    }

    /** Lets {@code U} range over a second set, independently of {@code T}. */
    public Row and(TypeSet types) {
        second = types;
        return this;
    }

    /** The address spaces that the row's pointers range over, all together. */
    public Row in(AddressSpace... choices) {
        spaces = List.of(choices);
        return this;
    }

    public Row inWritableSpaces() {
        return in(
                AddressSpace.PRIVATE,
                AddressSpace.GLOBAL,
                AddressSpace.LOCAL,
                AddressSpace.GENERIC);
    }

    public Row inAllSpaces() {
        return in(AddressSpace.values());
    }

    public Row takes(Slot... slots) {
        parameters = List.of(slots);
        return this;
    }

    /** The result, which is otherwise void. */
    public Row gives(Slot slot) {
        result = slot;
        return this;
    }

    public Row variadic() {
        variadic = true;
        return this;
    }

    /** The function's symbol is its plain name. */
    public Row unmangled() {
        mangled = false;
        return this;
    }

    /** Only library code may call it. */
    public Row internal() {
        internal = true;
        return this;
    }

    /** Hides the row from programs that ask for an earlier version. */
    public Row since(LanguageVersion version) {
        since = version;
        return this;
    }

    /** On a target with this feature, programs of any version see the row. */
    public Row orWith(String feature) {
        earlierWith = feature;
        return this;
    }

    /**
     * Hides the row where the target lacks an extension or feature. Missing types hide overloads
     * anyway.
     */
    public Row needs(String feature) {
        needs.add(feature);
        return this;
    }

    /** The body is one IR operation. For arithmetic, scalar arguments are splatted. */
    public Row as(Op op) {
        return as(op, op);
    }

    /** The body is one of two IR operations, by the sign of {@code T}. */
    public Row as(Op signed, Op unsigned) {
        return emits(new OpEmitter(signed, unsigned));
    }

    public Row emits(Emitter body) {
        emitter = body;
        return this;
    }

    /** The body is in a library file, such as {@code "math/exp.cl"}. */
    public Row definedIn(String path) {
        file = path;
        return this;
    }

    /**
     * The body is an expression of OpenCL C, in which the parameters are {@code x} and {@code y}.
     */
    public Row returns(String expression) {
        return definedIn("expression.cl").with("EXPRESSION", expression);
    }

    /** The body is a call of the builtin of another name that has the same parameters. */
    public Row calls(String name) {
        callee = name;
        return this;
    }

    /** Defines a macro for the library file. */
    public Row with(String macro, Object body) {
        macros.put(macro, body.toString());
        return this;
    }

    /** Defines a macro as 1 or 0. */
    public Row with(String macro, boolean flag) {
        return with(macro, flag ? "1" : "0");
    }

    /**
     * Only the overloads on scalars and private pointers have bodies. The others call those, lane
     * by lane; a pointer is taken to be a second result.
     */
    public Row elementWise() {
        elementWise = true;
        return this;
    }

    /** The half overloads call the float ones and round the results. */
    public Row halfViaFloat() {
        halfViaFloat = true;
        return this;
    }

    /** Under relaxed math, calls go to this builtin instead, if it has the same parameters. */
    public Row relaxedTo(String name) {
        relaxedForm = name;
        return this;
    }

    public Row ulps(double forFloat, double forDouble, double forHalf) {
        ulpBound = new UlpBound(forFloat, forDouble, forHalf);
        return this;
    }

    /** The result is exact, or correctly rounded. */
    public Row exact() {
        ulpBound = UlpBound.EXACT;
        return this;
    }

    public UlpBound ulpBound() {
        return ulpBound;
    }

    public Effect effect() {
        return effect;
    }

    /** The body that replaces calls, or null if the body is in a library file. */
    public @Nullable Emitter emitter() {
        return emitter;
    }

    /** The library file with the body, or null if the body is emitted. */
    public @Nullable String file() {
        return file;
    }

    /** False for a builtin that only another compiler can implement. Its calls are never linked. */
    public boolean hasBody() {
        return emitter != null || callee != null || file != null;
    }

    public Map<String, String> macros() {
        return Collections.unmodifiableMap(macros);
    }

    public boolean isElementWise() {
        return elementWise;
    }

    public boolean isHalfViaFloat() {
        return halfViaFloat;
    }

    public @Nullable String relaxedForm() {
        return relaxedForm;
    }

    public @Nullable String callee() {
        return callee;
    }

    boolean isVariadic() {
        return variadic;
    }

    boolean isMangled() {
        return mangled;
    }

    public boolean isInternal() {
        return internal;
    }

    /** What a program would need in order to see this row, or null if it has all of it. */
    public @Nullable String lack(Features features, LanguageVersion version) {
        for (String feature : needs) {
            if (!features.has(feature)) return feature + ", which this target does not have";
        }
        if (version.number() >= since.number()) return null;
        if (earlierWith != null && features.has(earlierWith)) return null;
        return "-cl-std=" + since.name().replace('_', '.') + " or later";
    }

    public List<Overload> expand(String name, ScalarType sizeType) {
        var overloads = new ArrayList<Overload>();
        List<CType> seconds = second.members();
        for (CType t : first.members()) {
            for (CType u : seconds) {
                for (AddressSpace space : spaces) {
                    overloads.add(bind(name, new Binding(t, u, space, sizeType)));
                }
            }
        }
        return overloads;
    }

    private Overload bind(String name, Binding binding) {
        var types = new CType[parameters.size()];
        for (int i = 0; i < types.length; i++) types[i] = parameters.get(i).resolve(binding);
        return new Overload(name, List.of(types), result.resolve(binding), this, binding);
    }
}
