package dev.quern.front.c.tree;

import dev.quern.abi.KernelInfo;
import dev.quern.builtin.Mangler;
import dev.quern.builtin.Overload;
import dev.quern.builtin.Overloading;
import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.FunctionType;
import dev.quern.source.Span;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** A function of the program, with what all its declarations say about it. */
public final class FunctionSymbol implements Overloading.Candidate {
    /** What specifiers and attributes can say of a function. */
    public enum Property {
        KERNEL,
        STATIC,
        INLINE,
        OVERLOADABLE,
        ALWAYS_INLINE,
        NO_INLINE
    }

    /** A function's parameters and body. */
    public record Definition(List<Variable> parameters, Stmt body, Span start, Span end) {}

    private final String name;
    private FunctionType type;
    private final Span span;
    private final @Nullable Overload builtin;
    private final Set<Property> properties = EnumSet.noneOf(Property.class);
    private final List<Expr.Call> calls = new ArrayList<>();
    private final List<Variable> unsetVariables = new ArrayList<>(0);
    private @Nullable String label;
    private @Nullable Definition definition;
    private @Nullable KernelInfo kernelInfo;

    public FunctionSymbol(String name, FunctionType type, @Nullable Overload builtin, Span span) {
        this.name = name;
        this.type = type;
        this.builtin = builtin;
        this.span = span;
    }

    public String name() {
        return name;
    }

    /** The name that other sources and the host know it by. */
    public String linkName() {
        if (label != null) return label;
        if (!is(Property.OVERLOADABLE) || is(Property.KERNEL)) return name;
        String mangled = Mangler.mangle(name, parameters());
        // A program's own version of a builtin must not be taken for the builtin.
        return builtin == null ? mangled : mangled + ".own";
    }

    /** Gives the function the link name that an {@code asm} label asks for. */
    public void setLabel(String label) {
        this.label = label;
    }

    public FunctionType type() {
        return type;
    }

    /** Gives a block's function its type, which only its body tells. */
    public void setType(FunctionType type) {
        this.type = type;
    }

    public Span span() {
        return span;
    }

    /**
     * The builtin of the same name and parameters, which a prototype with no definition refers to.
     */
    public @Nullable Overload builtin() {
        return builtin;
    }

    @Override
    public List<CType> parameters() {
        return type.parameters();
    }

    @Override
    public boolean variadic() {
        return type.variadic();
    }

    public boolean is(Property property) {
        return properties.contains(property);
    }

    public void add(Property property) {
        properties.add(property);
    }

    /** The modifiable list of the calls in the body to other functions of the program. */
    public List<Expr.Call> calls() {
        return calls;
    }

    /**
     * The modifiable list of the body's private variables that can be named before they are set.
     */
    public List<Variable> unsetVariables() {
        return unsetVariables;
    }

    public @Nullable Definition definition() {
        return definition;
    }

    public void define(Definition definition) {
        this.definition = definition;
    }

    public @Nullable KernelInfo kernelInfo() {
        return kernelInfo;
    }

    public void setKernelInfo(KernelInfo kernelInfo) {
        this.kernelInfo = kernelInfo;
    }

    @Override
    public String toString() {
        return type.prototype(name);
    }
}
