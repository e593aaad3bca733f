package dev.quern.fuzz.kernel;

import java.util.function.Function;

/**
 * A variable or array, and how a work-item may pick an element of it.
 *
 * @param space the address space as a qualifier: empty for generic
 * @param isArray whether its name is a pointer that a function can be given
 */
record Storage(
        String name,
        String space,
        Layout element,
        Use use,
        boolean isArray,
        Function<Scope, Code> pick) {
    enum Use {
        /** Read and written by one work-item. */
        OWNED,
        /** Only read. */
        INPUT,
        /** A variable with one value in the whole group. */
        UNIFORM,
        /** Read by the whole group, and written between barriers. */
        TILE,
        /** A pointer variable, through which its owner reads and writes. */
        POINTER,
        /** Reached only by atomics. */
        COUNTER
    }

    static Storage variable(String name, Layout layout, Use use) {
        return new Storage(name, "private", layout, use, false, _ -> Code.fixed(name));
    }

    static Storage pointer(String name, String space, Layout target) {
        return new Storage(name, space, target, Use.POINTER, false, _ -> Code.fixed("(*$0)", name));
    }

    static Storage array(
            String name, String space, Layout element, Use use, Function<Scope, Code> index) {
        return new Storage(
                name,
                space,
                element,
                use,
                true,
                scope -> Code.fixed("$0[$1]", name, index.apply(scope)));
    }

    boolean isWritable() {
        return use == Use.OWNED || use == Use.POINTER;
    }

    boolean isUniform() {
        return use == Use.INPUT || use == Use.UNIFORM || use == Use.TILE;
    }

    Storage in(String otherSpace) {
        return new Storage(name, otherSpace, element, use, isArray, pick);
    }

    String pointerDeclaration() {
        return (use == Use.INPUT ? "const " : "") + space + " " + element + " *" + name;
    }
}
