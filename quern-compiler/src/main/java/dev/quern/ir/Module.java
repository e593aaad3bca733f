package dev.quern.ir;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A program: its globals and functions, in the order they were added. */
@SuppressWarnings("JavaLangClash") // It is LLVM's and SPIR-V's word for it.
public final class Module {
    private final int pointerBits;
    private final Map<String, Global> globals = new LinkedHashMap<>();
    private final Map<String, Function> functions = new LinkedHashMap<>();

    private final Map<String, Linkage> linkage = new LinkedHashMap<>();

    public Module(int pointerBits) {
        this.pointerBits = pointerBits;
    }

    /** 32 or 64. */
    public int pointerBits() {
        return pointerBits;
    }

    /** The type of {@code size_t} and of byte offsets. */
    public Type.Int sizeType() {
        return Type.integer(pointerBits);
    }

    /** A new list of the globals. */
    public List<Global> globals() {
        return new ArrayList<>(globals.values());
    }

    /** A new list of the functions, declarations included. */
    public List<Function> functions() {
        return new ArrayList<>(functions.values());
    }

    /** The functions that have bodies. */
    public List<Function> definitions() {
        List<Function> defined = functions();
        defined.removeIf(Function::isDeclaration);
        return defined;
    }

    public List<Function> kernels() {
        List<Function> kernels = functions();
        kernels.removeIf(function -> !function.isKernel());
        return kernels;
    }

    /** By name, the symbols that a separately compiled module shares. The map is modifiable. */
    public Map<String, Linkage> linkage() {
        return linkage;
    }

    public @Nullable Global global(String name) {
        return globals.get(name);
    }

    public @Nullable Function function(String name) {
        return functions.get(name);
    }

    public void addGlobal(Global global) {
        globals.put(requireFree(global.name()), global);
    }

    /** Declares a function. Adding a block makes it a definition. */
    public Function addFunction(String name, Type returnType, List<? extends Type> parameterTypes) {
        var function = new Function(this, name, returnType, parameterTypes);
        functions.put(requireFree(name), function);
        return function;
    }

    /** The function of this name, which is declared if there is none. */
    public Function declare(String name, Type returnType, List<? extends Type> parameterTypes) {
        Function known = functions.get(name);
        return known != null ? known : addFunction(name, returnType, parameterTypes);
    }

    public void remove(Function function) {
        functions.remove(function.name());
    }

    public void remove(Global global) {
        globals.remove(global.name());
    }

    /** {@code stem}, with a number added if a function or global already has that name. */
    public String freeName(String stem) {
        String name = stem;
        for (int i = globals.size() + functions.size(); isTaken(name); i++) name = stem + "." + i;
        return name;
    }

    private boolean isTaken(String name) {
        return globals.containsKey(name) || functions.containsKey(name);
    }

    private String requireFree(String name) {
        if (isTaken(name)) throw new IllegalArgumentException("@" + name + " is already defined");
        return name;
    }
}
